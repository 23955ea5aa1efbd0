#include <fmt/format.h>

#include <isoforge/program.hpp>

#include "host/library/chain/chain.hpp"
#include "host/library/chain/factors.hpp"
#include "host/toolkit/curves/point_order.hpp"
#include "tools/cli/support/bulk_jobs.hpp"
#include "tools/cli/support/chain_strategy.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/gpu_pusher.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// Keeps the memory flat on a stream of ever new degrees.
constexpr std::size_t max_cached_chains = 8;

// By the counts of products, square-root Vélu saves more from about here on than vector lanes gain.
constexpr std::uint32_t largest_prime_for_lanes = 1 << 13;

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

// Nothing for a degree that a program cannot take, or that has a prime past `largest`.
std::optional<Program> program_for_chain(const Field& field, const Integer& degree, std::uint32_t largest,
                                         std::size_t points) try {
    const core::Factorisation found = core::factor_vartime(limbs_of(degree), largest);
    return found.is_complete ? std::optional(Program::chain(field, found.factors, points)) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

// The columns are A, the kernel and the points.
GroupAnswers walk_group(const JobGroup& group, std::span<const Batch> batches, const Integer& degree,
                        std::uint32_t largest_prime) {
    const std::size_t points = group.columns.size() - 2;
    GroupAnswers answers(group.size);
    const std::optional<Program> program =
        program_for_chain(batches.front().field(), degree, largest_prime, points);
    if (!program) return answers;

    ByteColumn a = group.new_elements();
    ByteColumn j = group.new_elements();
    std::vector<ByteColumn> xs(points, a);
    std::vector<ByteColumn> is_infinity(points, ByteColumn(group.size));
    std::vector<Program::Output> outputs{a, j};
    for (std::size_t k = 0; k < points; ++k) outputs.insert(outputs.end(), {xs[k], is_infinity[k]});
    std::vector<isoforge_status> statuses(group.size);
    program->run(batches, outputs, {group.columns.begin(), group.columns.end()}, group.size, statuses);

    for (std::size_t i = 0; i < group.size; ++i) {
        if (statuses[i] != ISOFORGE_OK) continue;
        JsonList images;
        for (std::size_t k = 0; k < points; ++k)
            images.push_back(group.write_point(xs[k], is_infinity[k], i));
        answers[i] = {{"j", group.write_element(j, i)}, {"A", group.write_element(a, i)}, {"images", images}};
    }
    return answers;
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
        bulk_.declare(options);
    }

    int run(Format /*format*/) override {
        strategy_.check();
        options_.planner = strategy_.planner();
        options_.plan = strategy_.saved_plan();
        gpu_.emplace(bulk_.backend, options_.threads);
        const auto alone = [this](const Job& job) { return solve(job); };
        const auto read = [this](const Job& job) { return read_for_bulk(job); };
        return bulk_.is_flagged ? bulk_.run(jobs_, options_.threads, read, alone) : jobs_.run(alone);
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

    // A program has Vélu's formulas and a strategy of its own.
    std::optional<BulkJob> read_for_bulk(const Job& job) {
        if (options_.method == ISOFORGE_METHOD_SQRT_VELU || options_.planner || options_.plan != nullptr)
            return std::nullopt;
        const JobCurve domain(job, fields_);
        JobCurve::Limbs points = domain.read_point(job, "kernel");
        std::ranges::copy(domain.read_points(job, "push"), std::back_inserter(points));
        auto operands = domain.operands(points);
        if (!operands || operands->size() > 2 + ISOFORGE_MAX_PROGRAM_POINTS) return std::nullopt;

        const Integer degree = read_degree(job, domain, points.data());
        const std::uint32_t largest =
            options_.method == ISOFORGE_METHOD_VELU || bulk_.backend == Backend::cuda
                ? ISOFORGE_MAX_VELU_DEGREE
                : largest_prime_for_lanes;
        if (degree == 1 || bit_length(degree) > domain.field()->degree() * domain.field()->modulus_bits() + 1)
            return std::nullopt;
        const std::string kind = fmt::format("{} {}", to_hex(degree), operands->size());
        const auto solve_group = [degree, largest](JobGroup& group, std::span<const Batch> batches) {
            return walk_group(group, batches, degree, largest);
        };
        return BulkJob{domain.field(), kind, std::move(*operands), solve_group};
    }

    JobRunner jobs_;
    FieldCache fields_;
    BulkOptions bulk_;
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
