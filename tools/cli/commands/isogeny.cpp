#include <fmt/format.h>

#include "host/library/chain/chain.hpp"
#include "host/library/chain/factors.hpp"
#include "host/toolkit/curves/point_order.hpp"
#include "tools/cli/support/chain_strategy.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/gpu_pusher.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// Keeps the memory flat on a stream of ever new degrees.
constexpr std::size_t max_cached_chains = 8;

Integer read_degree(const Job& job, const JobCurve& domain, const core::Limb* kernel) {
    if (job.has("degree")) {
        Integer degree = job.integer("degree");
        if (degree < 1) throw InputError("degree: {} is not positive", excerpt(job.text("degree")));
        return degree;
    }
    try {
        Integer order = point_order(*domain.field(), kernel, domain.curve());
        job.warn(fmt::format("there is no degree, so it is the order of the kernel, {}", order.get_str()));
        return order;
    } catch (const InputError& error) {
        throw InputError("the job has no \"degree\", and the kernel does not tell it: {}", error.what());
    }
}

// The job's own text is at hand whenever this throws, since an order that was found is within the limits.
std::vector<core::PrimePower> factor_degree(const core::Field& f, const Integer& degree, const Job& job) {
    if (bit_length(degree) > f.degree() * f.modulus_bits() + 1) {
        throw InputError("degree: {} is past the limit for the order of a point over this field",
                         excerpt(job.text("degree")));
    }
    core::Factorisation found = core::factor_vartime(limbs_of(degree));
    if (!found.is_complete)
        throw InputError("degree: {} has a prime factor past the limit of 2^26", excerpt(job.text("degree")));
    return std::move(found.factors);
}

class IsogenyCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options,
                      {prime_key(),
                       extension_key(),
                       coefficient_key(),
                       linear_coefficient_key(),
                       {{"kernel", {"ker", "generator"}}, "the x of the kernel's generator"},
                       {{"degree", {"deg", "order", "ell"}},
                        "the order of that point: any smooth number, factored or not (default: found)"},
                       {{"push", {"points", "point", "pushed", "pushes", "evaluate", "eval"}, {"x", "xs"}},
                        "a list of the x to push; in Fp2, [[REAL,IMAGINARY],...]"}});
        fields_.declare(options);
        options.choice("--method", options_.method,
                       {{"auto", ISOFORGE_METHOD_AUTO},
                        {"velu", ISOFORGE_METHOD_VELU},
                        {"sqrt-velu", ISOFORGE_METHOD_SQRT_VELU}},
                       "auto takes the faster for each degree, and only the threads that pay");
        strategy_.declare(options);
        options.threads(options_.threads);
        declare_backend(options, backend_);
    }

    int run(Format /*format*/) override {
        strategy_.check();
        options_.planner = strategy_.planner();
        options_.plan = strategy_.saved_plan();
        gpu_.emplace(backend_, options_.threads);
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    struct CachedChain {
        std::shared_ptr<const core::Field> field;
        std::unique_ptr<core::Chain> chain;
    };

    core::Chain& chain_for(const std::shared_ptr<const core::Field>& field, const Integer& degree,
                           std::size_t points, const Job& job) {
        const std::tuple key(field.get(), to_hex(degree), points);
        if (const auto found = chains_.find(key); found != chains_.end()) return *found->second.chain;
        if (chains_.size() == max_cached_chains) chains_.clear();
        options_.points = points;
        auto chain = std::make_unique<core::Chain>(*field, factor_degree(*field, degree, job), options_);
        return *(chains_[key] = {field, std::move(chain)}).chain;
    }

    JsonObject solve(const Job& job) {
        const JobCurve domain(job, fields_);
        const core::Field& f = *domain.field();
        const JobCurve::Limbs kernel = domain.read_point(job, "kernel");
        JobCurve::Limbs points = domain.read_points(job, "push");
        const Integer degree = read_degree(job, domain, kernel.data());
        const auto wrong_order = [&] {
            return InputError("kernel: its order is not the degree, {}", excerpt(job.text("degree")));
        };
        if (degree == 1) {
            if (core::is_infinity(f, kernel.data()) == 0) throw wrong_order();
            return domain.write_unchanged(points);
        }

        const bool is_for_gpu = gpu_->takes(points.size() / core::point_limbs(f));
        const std::size_t count = is_for_gpu ? 0 : points.size() / core::point_limbs(f);
        core::Chain& chain = chain_for(domain.field(), degree, count, job);
        if (chain.walk(points.data(), points.data(), count, kernel.data(), domain.curve()) == 0)
            throw wrong_order();
        if (is_for_gpu) gpu_->push(domain.field(), chain, points);
        return domain.write_codomain(chain.codomain(), chain.linear_coefficient(), points, degree % 2 == 0);
    }

    JobRunner jobs_;
    FieldCache fields_;
    Backend backend_ = Backend::automatic;
    std::optional<GpuPusher> gpu_;
    core::AdaptiveThreads adaptive_threads_;
    core::ChainOptions options_{.adaptive_threads = &adaptive_threads_};
    ChainStrategy strategy_;
    std::map<std::tuple<const core::Field*, std::string, std::size_t>, CachedChain> chains_;
};

const Registration<IsogenyCommand> isogeny_command(
    "isogeny",
    "Compute an isogeny of smooth degree from its kernel, and push points: one JSON line for each job",
    "isoforge isogeny --p 419 --A 0x127 --kernel 0xf0 --degree 3 --push 0x1a0,0x14d");

}  // namespace
}  // namespace isoforge::cli
