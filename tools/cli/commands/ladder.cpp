#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_bytes.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// As long as the order of a point can be, which is over Fp2 for the largest prime.
constexpr unsigned max_ladder_bits = 2 * ISOFORGE_MAX_MODULUS_BITS + 1;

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
    }

    int run(Format /*format*/) override {
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    JsonObject solve(const Job& job) {
        const JobCurve curve(job, fields_);
        JobCurve::Limbs point = curve.read_point(job, "x");
        const Integer k = job.integer("k");
        if (bit_length(k) > max_ladder_bits)
            throw InputError("k: it is past the limit of {} bits; reduce it modulo the order of the point",
                             max_ladder_bits);
        const std::vector<std::uint8_t> bytes = little_endian_bytes(k);
        core::ladder(*curve.field(), point.data(), point.data(), {bytes.data(), bit_length(k)},
                     curve.curve());
        return {{"result", curve.write_point(point)}};
    }

    JobRunner jobs_;
    FieldCache fields_;
};

const Registration<LadderCommand> ladder_command(
    "ladder", "Multiply a point by a scalar: one JSON line for each job, with the x of [k]P",
    "isoforge ladder --p 419 --A 0x127 --x 0x1a0 --k 5");

}  // namespace
}  // namespace isoforge::cli
