#include <fmt/format.h>

#include <isoforge/error.hpp>

#include "host/library/curve/full_point.hpp"
#include "host/library/surface/surface_chain.hpp"
#include "tools/cli/support/chain_strategy.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/job_points.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// Keeps the memory flat on a stream of ever new lengths.
constexpr std::size_t max_cached_surface_chains = 8;

const JsonList& read_two(const JsonValue& value, const std::string& name, const char* what) {
    if (value.list() == nullptr || value.list()->size() != 2)
        throw InputError("{}: expected a list of two {}", name, what);
    return *value.list();
}

// The product of a job's two curves.
class JobProduct {
public:
    using Limbs = std::vector<core::Limb>;

    JobProduct(const Job& job, const core::Field& field) : f_(field) {
        for (const JsonValue& a : read_two(job.at("A"), "A", "coefficients, one for each curve")) {
            const CurveGroup& group =
                groups_.emplace_back(read_group(f_, a, fmt::format("A[{}]", groups_.size())));
            std::copy_n(core::unwrap(group.curve()), core::point_limbs(f_), std::back_inserter(curves_));
        }
    }

    [[nodiscard]] const core::Limb* curves() const { return curves_.data(); }

    // All their halves in a row.
    [[nodiscard]] Limbs read_points(std::span<const JsonValue> points, const char* key) const {
        Limbs row;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const std::string name = fmt::format("{}[{}]", key, i);
            const JsonList& halves = read_two(points[i], name, "points, one on each curve");
            for (const std::size_t k : {0, 1}) {
                const FullPoint half =
                    read_full_point(f_, groups_[k], halves[k], fmt::format("{}[{}]", name, k));
                std::copy_n(core::unwrap(half), core::full_point_limbs(f_), std::back_inserter(row));
            }
        }
        return row;
    }

private:
    const core::Field& f_;
    std::vector<CurveGroup> groups_;
    Limbs curves_;
};

struct SurfaceDegree {
    explicit SurfaceDegree(const Job& job) {
        const Integer given_extra = job.has("extra") ? job.integer("extra") : 2;
        if (given_extra != 0 && given_extra != 2)
            throw InputError("extra: {} is not 0 or 2", excerpt(job.text("extra")));
        extra = static_cast<std::uint32_t>(given_extra.get_ui());
        const Integer given = job.integer("n");
        if (given > ISOFORGE_MAX_CHAIN_STEPS) {
            throw InputError(
                "n: {} is past the limit of {} steps; it is the exponent of the degree (2^n, 2^n)",
                excerpt(job.text("n")), ISOFORGE_MAX_CHAIN_STEPS);
        }
        if (given < (extra == 0 ? 3 : 2)) {
            throw InputError("n: {} is too small; the formulas cover 2 steps or more, or 3 if extra is 0",
                             excerpt(job.text("n")));
        }
        n = static_cast<std::uint32_t>(given.get_ui());
    }

    std::uint32_t n = 0;
    std::uint32_t extra = 0;
};

JsonObject write_product(const core::Field& f, const core::SurfaceChain& chain,
                         const JobProduct::Limbs& images) {
    const std::size_t size = core::point_limbs(f);
    JobProduct::Limbs curves(2 * size);
    JobProduct::Limbs value(f.limbs());
    chain.codomain(curves.data());
    JsonList a;
    JsonList j;
    for (const std::size_t at : {std::size_t{0}, size}) {
        core::coefficient(f, value.data(), &curves[at]);
        a.push_back(write_element(f, value.data()));
        core::j_invariant(f, value.data(), &curves[at], f.one());
        j.push_back(write_element(f, value.data()));
    }
    const auto x_at = [&](std::size_t at) {
        return core::affine_x(f, value.data(), &images[at]) != 0 ? write_element(f, value.data())
                                                                 : JsonValue("inf");
    };
    JsonList pairs;
    for (std::size_t at = 0; at < images.size(); at += 2 * size)
        pairs.emplace_back(JsonList{x_at(at), x_at(at + size)});
    return {{"A", std::move(a)}, {"j", std::move(j)}, {"images", std::move(pairs)}};
}

class SurfaceCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(
            options,
            {prime_key(),
             {extension_key().spellings, "2, the default: surfaces need Fp2"},
             {coefficient_key().spellings, "A1,A2, for the two curves y^2 = x^3 + A x^2 + x"},
             {{"n", {"steps", "length"}, {"degree", "order"}}, "the degree is (2^n, 2^n)"},
             {{"extra", {"extratorsion"}}, "2, the default, or 0: T1 and T2 have order 2^(n + extra)"},
             {{"kernel", {"ker", "generators"}},
              "[T1,T2], each a point on either curve: [[X,Y],[X,Y]], or inf for one"},
             {{"push", {"points", "pushed", "pushes", "evaluate", "eval"}, {"point"}},
              "a list of such pairs of points to push"}});
        fields_.declare(options);
        strategy_.declare(options);
        options.threads(threads_);
    }

    int run(Format /*format*/) override {
        strategy_.check();
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    struct CachedChain {
        std::shared_ptr<const core::Field> field;
        std::unique_ptr<core::SurfaceChain> chain;
    };

    core::SurfaceChain& chain_for(const std::shared_ptr<const core::Field>& field, std::uint32_t n,
                                  std::size_t points) {
        const std::tuple key(field.get(), n, points);
        if (const auto found = chains_.find(key); found != chains_.end()) return *found->second.chain;
        if (chains_.size() == max_cached_surface_chains) chains_.clear();
        auto chain = std::make_unique<core::SurfaceChain>(
            *field, n,
            core::SurfaceOptions{.threads = threads_,
                                 .points = points,
                                 .planner = strategy_.planner(),
                                 .plan = strategy_.saved_plan(),
                                 .adaptive_threads = &adaptive_threads_});
        return *(chains_[key] = {field, std::move(chain)}).chain;
    }

    JsonObject solve(const Job& job) {
        if (job.has("ext") && job.integer("ext") != 2)
            throw InputError("ext: {} is not 2, and surfaces need Fp2", excerpt(job.text("ext")));
        const auto field = fields_.field_of(job.text("p"), 2);
        const JobProduct domain(job, *field);
        const auto [n, extra] = SurfaceDegree(job);
        const auto kernel = domain.read_points(read_two(job.at("kernel"), "kernel", "generators"), "kernel");
        const auto pushed = job.has("push") ? job.entries("push") : std::span<const JsonValue>();
        const auto points = domain.read_points(pushed, "push");

        core::SurfaceChain& chain = chain_for(field, n, pushed.size());
        JobProduct::Limbs images(2 * pushed.size() * core::point_limbs(*field));
        const isoforge_status status =
            chain.walk(images.data(), points.data(), pushed.size(), kernel.data(), n, extra, domain.curves());
        if (status == ISOFORGE_WRONG_ORDER) {
            throw InputError(
                "kernel: wrong order; T1 and T2 must be independent, and of order 2^(n + extra) = 2^{}",
                n + extra);
        }
        throw_if_failed(status);
        return write_product(*field, chain, images);
    }

    JobRunner jobs_;
    FieldCache fields_;
    ChainStrategy strategy_;
    unsigned threads_ = 1;
    core::AdaptiveThreads adaptive_threads_;
    std::map<std::tuple<const core::Field*, std::uint32_t, std::size_t>, CachedChain> chains_;
};

const Registration<SurfaceCommand> surface_command(
    "surface",
    "Compute a (2^n,2^n)-isogeny between products of curves, and push points: one JSON line for each job",
    "isoforge surface --p 6719 --n 2 --A '[[624,4013],[2377,6079]]' "
    "--kernel "
    "'[[[[6224,4246],[6455,1021]],[[1557,886],[1149,4002]]],[[[5797,6397],[6153,1063]],[[312,3419],[3707,"
    "1346]]]]'");

}  // namespace
}  // namespace isoforge::cli
