#include <string_view>

#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/gpu_field_jobs.hpp"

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
        return gpus.empty() ? jobs_.run(on_host) : run_field_jobs_on_gpus(jobs_, fields_, gpus, on_host);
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
