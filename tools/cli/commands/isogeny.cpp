#include <fmt/format.h>

#include <isoforge/error.hpp>

#include "host/library/chain/chain.hpp"
#include "host/library/chain/factors.hpp"
#include "host/toolkit/research/methods.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/gpu_pusher.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {
namespace {

using core::Field;
using core::Limb;
using Limbs = std::vector<Limb>;

// Keeps the memory flat on a stream of ever new degrees.
constexpr std::size_t max_cached_chains = 8;

void append_point(Limbs& points, const Field& f, const Json& x, const std::string& name) {
    points.resize(points.size() + core::point_limbs(f));
    Limb* const point = &points[points.size() - core::point_limbs(f)];
    if (x == "inf") return core::set_infinity(f, point);
    core::set_point(f, point, read_element(f, x, name).data());
}

// A single x in Fp needs no list around it.
Limbs read_pushed(const Field& f, const Job& job) {
    Limbs points;
    if (!job.has("push")) return points;
    const Json& push = job.at("push");
    for (const Json& x : push.is_array() ? push : Json::array({push})) {
        append_point(points, f, x, fmt::format("push[{}]", points.size() / core::point_limbs(f)));
    }
    return points;
}

Json write_points(const Field& f, const Limbs& points) {
    Json list = Json::array();
    Limbs x(f.limbs());
    for (std::size_t at = 0; at < points.size(); at += core::point_limbs(f)) {
        list.push_back(core::affine_x(f, x.data(), &points[at]) != 0 ? write_element(f, x.data()) : "inf");
    }
    return list;
}

Json write_answer(const core::Chain& chain, const Limbs& images) {
    const Field& f = chain.field();
    Limbs value(f.limbs());
    Json answer;
    chain.j_invariant(value.data());
    answer["j"] = write_element(f, value.data());
    core::coefficient(f, value.data(), chain.codomain());
    answer["A"] = write_element(f, value.data());
    if (chain.is_montgomery() == 0) answer["c"] = write_element(f, chain.linear_coefficient());
    answer["images"] = write_points(f, images);
    return answer;
}

std::vector<core::PrimePower> read_degree(const Field& f, const Job& job) {
    const Integer degree = job.integer("degree");
    const std::string text = excerpt(job.text("degree"));
    if (degree < 2) throw InputError("degree: {} is less than 2", text);
    if (bit_length(degree) > f.degree() * f.modulus_bits() + 1) {
        throw InputError("degree: {} is past the limit for the order of a point over this field", text);
    }
    core::Factorisation found = core::factor_vartime(limbs_of(degree));
    if (!found.is_complete) throw InputError("degree: {} has a prime factor past the limit of 2^26", text);
    return std::move(found.factors);
}

class IsogenyCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options, {{"p", "the prime, as an expression or a preset"},
                                {"ext", "1 for Fp (the default), 2 for Fp2"},
                                {"A", "the coefficient of y^2 = x^3 + A x^2 + x"},
                                {"kernel", "the x of the kernel's generator"},
                                {"degree", "the order of that point: any smooth number, factored or not"},
                                {"push", "a list of the x to push; in Fp2, [[REAL,IMAGINARY],...]"}});
        fields_.declare(options);
        options.choice("--method", options_.method,
                       {{"auto", ISOFORGE_METHOD_AUTO},
                        {"velu", ISOFORGE_METHOD_VELU},
                        {"sqrt-velu", ISOFORGE_METHOD_SQRT_VELU}},
                       "auto takes the faster for each degree, and only the threads that pay");
        options.add(
            "--strategy", "NAME|FILE",
            "A method of `isoforge strategy`, which plans for all the threads, or a schedule that it saved "
            "(default: quick, for as many threads as there are cores)",
            [this](const std::string& value) { read_strategy(value); }, Options::optional);
        options.number("--iterations", request_.effort.iterations, 1, UINT32_MAX,
                       "The effort of that method, as in `isoforge strategy`");
        options.threads(options_.threads);
        declare_backend(options, backend_);
    }

    int run(Format /*format*/) override {
        gpu_.emplace(backend_, options_.threads);
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    struct CachedChain {
        std::shared_ptr<const Field> field;
        std::unique_ptr<core::Chain> chain;
    };

    void read_strategy(const std::string& value) {
        const auto& names = strategy::method_names;
        if (const auto found = std::ranges::find(names, lower_case(value)); found != names.end()) {
            request_.method = static_cast<strategy::Method>(found - names.begin());
            options_.planner = [this](const strategy::Problem& problem) { return plan(problem); };
        } else if (std::filesystem::exists(value)) {
            options_.plan = &saved_plan_.emplace(strategy::load_plan(value));
        } else {
            throw InputError("{} is neither a file nor one of {}", excerpt(value), fmt::join(names, ", "));
        }
    }

    // Two research methods know no lanes, and one knows a single degree. A schedule is valid for any degrees.
    strategy::Plan plan(const strategy::Problem& problem) const {
        strategy::Problem simpler = problem;
        const bool is_ilp = request_.method == strategy::Method::ilp;
        if (is_ilp || request_.method == strategy::Method::rl) simpler.lanes = {1.0};
        if (is_ilp) std::ranges::fill(simpler.chain, problem.chain[problem.chain.size() / 2]);
        strategy::Plan result = plan_by(simpler, request_).plan;
        result.problem.chain = problem.chain;
        return result;
    }

    core::Chain& chain_for(const std::shared_ptr<const Field>& field, const Job& job, std::size_t points) {
        const std::tuple key(field.get(), job.text("degree"), points);
        if (const auto found = chains_.find(key); found != chains_.end()) return *found->second.chain;
        if (chains_.size() == max_cached_chains) chains_.clear();
        options_.points = points;
        auto chain = std::make_unique<core::Chain>(*field, read_degree(*field, job), options_);
        return *(chains_[key] = {field, std::move(chain)}).chain;
    }

    Json solve(const Job& job) {
        const auto field = fields_.field_of(job);
        const Field& f = *field;
        const Limbs a = read_element(f, job.at("A"), "A");
        Limbs kernel;
        append_point(kernel, f, job.at("kernel"), "kernel");
        Limbs points = read_pushed(f, job);
        const bool is_for_gpu = gpu_->takes(points.size() / core::point_limbs(f));
        const std::size_t count = is_for_gpu ? 0 : points.size() / core::point_limbs(f);
        Limbs curve(core::point_limbs(f));
        if (core::set_curve(f, curve.data(), a.data()) == 0) throw Error(ISOFORGE_SINGULAR_CURVE);

        core::Chain& chain = chain_for(field, job, count);
        if (chain.walk(points.data(), points.data(), count, kernel.data(), curve.data()) == 0) {
            throw InputError("kernel: its order is not the degree, {}", excerpt(job.text("degree")));
        }
        if (is_for_gpu) gpu_->push(field, chain, points);
        return write_answer(chain, points);
    }

    JobRunner jobs_;
    FieldCache fields_;
    Backend backend_ = Backend::automatic;
    std::optional<GpuPusher> gpu_;
    core::ChainOptions options_;
    strategy::PlannerChoice request_{.order = strategy::Order::given};
    std::optional<strategy::Plan> saved_plan_;
    std::map<std::tuple<const Field*, std::string, std::size_t>, CachedChain> chains_;
};

const Registration<IsogenyCommand> registration(
    "isogeny",
    "Compute an isogeny of smooth degree from its kernel, and push points: one JSON line for each job",
    "isoforge isogeny --p 419 --A 0x127 --kernel 0xf0 --degree 3 --push 0x1a0,0x14d");

}  // namespace
}  // namespace isoforge::cli
