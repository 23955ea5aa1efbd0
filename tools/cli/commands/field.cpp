#include <string_view>

#include "tools/cli/support/bulk_jobs.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_bytes.hpp"

namespace isoforge::cli {
namespace {

using core::Limb;

// Each operation starts from "a", which it may overwrite.
using Operation = JsonValue (*)(const core::Field& field, Limb* a, const Job& job);

template <auto method>
JsonValue unary(const core::Field& field, Limb* a, const Job& /*job*/) {
    (field.*method)(a, a);
    return write_element(field, a);
}

template <auto method>
JsonValue binary(const core::Field& field, Limb* a, const Job& job) {
    (field.*method)(a, a, read_element(field, job.at("b"), "b").data());
    return write_element(field, a);
}

JsonValue inverse(const core::Field& field, Limb* a, const Job& /*job*/) {
    if (field.invert(a, a) == 0) throw InputError("a: zero has no inverse");
    return write_element(field, a);
}

JsonValue power_of(const core::Field& field, Limb* a, const Job& job) {
    const Integer exponent = job.integer("b");
    field.pow_vartime(a, a, limbs_of(exponent));
    return exponent < 0 ? inverse(field, a, job) : write_element(field, a);
}

JsonValue square_root(const core::Field& field, Limb* a, const Job& /*job*/) {
    if (field.sqrt(a, a) == 0) throw InputError("a is not a square; the op is_square tells without an error");
    return write_element(field, a);
}

JsonValue square_test(const core::Field& field, Limb* a, const Job& /*job*/) {
    return field.is_square(a) != 0;
}

constexpr std::pair<std::string_view, Operation> operations[] = {
    {"add", binary<&core::Field::add>},
    {"sub", binary<&core::Field::sub>},
    {"mul", binary<&core::Field::mul>},
    {"sqr", unary<&core::Field::sqr>},
    {"neg", unary<&core::Field::negate>},
    {"halve", unary<&core::Field::halve>},
    {"conj", unary<&core::Field::conjugate>},
    {"inv", inverse},
    {"pow", power_of},
    {"sqrt", square_root},
    {"is_square", square_test},
};

std::string operation_names() {
    std::string names;
    for (const auto& entry : operations) names.append(names.empty() ? "" : ", ").append(entry.first);
    return names;
}

Operation operation_named(const std::string& name) {
    for (const auto& [known, operation] : operations) {
        if (known == name) return operation;
    }
    throw InputError("op: {} is not one of {}", excerpt(name), operation_names());
}

// The exponent is that of a power, which is negative if `then_invert`.
GroupAnswers apply_to_group(JobGroup& group, std::span<const Batch> batches, isoforge_operation operation,
                            const ByteColumn& exponent, bool then_invert) {
    ByteColumn& a = group.columns.front();
    isoforge::apply(batches, operation, a, a, group.columns.size() == 2 ? group.columns.back() : exponent);
    if (then_invert) isoforge::apply(batches, ISOFORGE_OPERATION_INVERT, a, a);
    GroupAnswers answers(group.size);
    for (std::size_t i = 0; i < group.size; ++i) answers[i] = {{"result", group.write_element(a, i)}};
    return answers;
}

// Nothing for the operations that batches lack, and for the inverse of zero.
std::optional<BulkJob> read_field_job(const Job& job, FieldCache& fields) {
    const auto field = fields.field_of(job);
    const auto operand = [&](const char* key) {
        return operand_of(*field, read_element(*field, job.at(key), key).data());
    };
    const auto as = [&](isoforge_operation operation, const std::vector<ByteColumn>& operands,
                        const Integer& exponent = 0) {
        const ByteColumn bytes =
            operation == ISOFORGE_OPERATION_POW_VARTIME ? little_endian_bytes(exponent) : ByteColumn();
        const auto solve = [operation, bytes, is_negative = exponent < 0](JobGroup& group,
                                                                          std::span<const Batch> batches) {
            return apply_to_group(group, batches, operation, bytes, is_negative);
        };
        const std::string kind = fmt::format("{} {}", static_cast<int>(operation), exponent.get_str(16));
        return BulkJob{field, kind, operands, solve};
    };
    const std::string name = job.word("op");
    const ByteColumn a = operand("a");
    const ByteColumn zero(a.size());
    const ByteColumn b = name == "add" || name == "sub" || name == "mul" ? operand("b") : ByteColumn();
    if (name == "add") return as(ISOFORGE_OPERATION_ADD, {a, b});
    if (name == "sub") return as(ISOFORGE_OPERATION_SUB, {a, b});
    if (name == "mul") return as(ISOFORGE_OPERATION_MUL, {a, b});
    if (name == "neg") return as(ISOFORGE_OPERATION_SUB, {zero, a});
    if (name == "sqr") return as(ISOFORGE_OPERATION_SQR, {a});
    if (name == "inv" && a != zero) return as(ISOFORGE_OPERATION_INVERT, {a});
    if (name != "pow") return std::nullopt;
    const Integer exponent = job.integer("b");
    if (exponent < 0 && a == zero) return std::nullopt;
    return as(ISOFORGE_OPERATION_POW_VARTIME, {a}, exponent);
}

class FieldCommand : public Command {
public:
    void declare(Options& options) override {
        JobKey extension = extension_key();
        extension.spellings.understood.emplace_back("degree");  // as the library calls it
        jobs_.declare(options, {prime_key(),
                                extension,
                                {{"op", {"operation"}}, operation_names()},
                                {{"a"}, "an element; in Fp2, REAL,IMAGINARY or a + b*i"},
                                {{"b"}, "the second element, or the exponent of pow"}});
        fields_.declare(options);
        declare_backend(options, backend_);
    }

    int run(Format /*format*/) override {
        const auto on_host = [this](const Job& job) { return solve(job); };
        const auto gpus = choose_gpus(backend_);
        if (gpus.empty()) return jobs_.run(on_host);
        const auto read = [this](const Job& job) { return read_field_job(job, fields_); };
        return answer_in_bulk(jobs_, {gpus}, read, on_host).status;
    }

private:
    JsonObject solve(const Job& job) {
        const auto field = fields_.field_of(job);
        const Operation operation = operation_named(job.word("op"));
        std::vector<Limb> a = read_element(*field, job.at("a"), "a");
        return {{"result", operation(*field, a.data(), job)}};
    }

    JobRunner jobs_;
    FieldCache fields_;
    Backend backend_ = Backend::automatic;
};

const Registration<FieldCommand> field_command(
    "field", "Compute in Fp or Fp2: one JSON line for each job",
    "isoforge field --p sike-p434 --ext 2 --op mul --a 1,2 --b 3,4");

}  // namespace
}  // namespace isoforge::cli
