#include <isoforge/program.hpp>

#include "tools/cli/support/bulk_jobs.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_bytes.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// As long as the order of a point can be, which is over Fp2 for the largest prime.
constexpr unsigned max_ladder_bits = 2 * ISOFORGE_MAX_MODULUS_BITS + 1;

// In bulk, scalars are padded to whole words of this size, so that those of about one length are alike.
constexpr std::size_t scalar_word_bytes = 4;

Integer read_multiplier(const Job& job) {
    Integer k = job.integer("k");
    if (bit_length(k) > max_ladder_bits)
        throw InputError("k: it is past the limit of {} bits; reduce it modulo the order of the point",
                         max_ladder_bits);
    return k;
}

// The columns are A, x and k.
GroupAnswers multiply_group(JobGroup& group, std::span<const Batch> batches) {
    const std::size_t bits = 8 * group.columns.back().size() / group.size;
    ByteColumn xs = group.new_elements();
    ByteColumn is_infinity(group.size);
    std::vector<isoforge_status> statuses(group.size);
    Program::ladder(batches.front().field(), bits)
        .run(batches, {xs, is_infinity}, {group.columns.begin(), group.columns.end()}, group.size, statuses);
    GroupAnswers answers(group.size);
    for (std::size_t i = 0; i < group.size; ++i) {
        if (statuses[i] == ISOFORGE_OK) answers[i] = {{"result", group.write_point(xs, is_infinity, i)}};
    }
    return answers;
}

class LadderCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options, {prime_key(),
                                extension_key(),
                                coefficient_key(),
                                linear_coefficient_key(),
                                {{"x", {"point", "xp"}}, "the x of a point P, on the curve or its twist"},
                                {{"k", {"scalar", "multiplier"}, {"n", "m"}}, "an integer"}});
        fields_.declare(options);
        bulk_.declare(options);
        options.threads(threads_);
    }

    int run(Format /*format*/) override {
        const auto alone = [this](const Job& job) { return solve(job); };
        const auto read = [this](const Job& job) { return read_for_bulk(job); };
        return bulk_.is_wanted() ? bulk_.run(jobs_, threads_, read, alone) : jobs_.run(alone);
    }

private:
    JsonObject solve(const Job& job) {
        const JobCurve curve(job, fields_);
        JobCurve::Limbs point = curve.read_point(job, "x");
        const Integer k = read_multiplier(job);
        const std::vector<std::uint8_t> bytes = little_endian_bytes(k);
        core::ladder(*curve.field(), point.data(), point.data(), {bytes.data(), bit_length(k)},
                     curve.curve());
        return {{"result", curve.write_point(point)}};
    }

    std::optional<BulkJob> read_for_bulk(const Job& job) {
        const JobCurve curve(job, fields_);
        auto operands = curve.operands(curve.read_point(job, "x"));
        if (!operands) return std::nullopt;
        ByteColumn& k = operands->emplace_back(little_endian_bytes(read_multiplier(job)));
        const std::size_t words = (k.size() + scalar_word_bytes - 1) / scalar_word_bytes;
        k.resize(words * scalar_word_bytes);
        return BulkJob{curve.field(), std::to_string(words), std::move(*operands), multiply_group};
    }

    JobRunner jobs_;
    FieldCache fields_;
    BulkOptions bulk_;
    unsigned threads_ = 1;
};

const Registration<LadderCommand> ladder_command(
    "ladder", "Multiply a point by a scalar: one JSON line for each job, with the x of [k]P",
    "isoforge ladder --p 419 --A 0x127 --x 0x1a0 --k 5");

}  // namespace
}  // namespace isoforge::cli
