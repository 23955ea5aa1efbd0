// <isoforge/surface.h>.
#include <isoforge/chain.hpp>
#include <map>
#include <set>

#include "host/library/field/boundary.hpp"
#include "host/library/strategy/blocks.hpp"
#include "host/library/surface/surface_chain.hpp"
#include "tests/library/surface/known_chain.hpp"
#include "tests/support/allocations.hpp"

namespace isoforge::test {
namespace {

// Lanes that the processor lacks give way to the next.
constexpr isoforge_lanes every_engine[] = {ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_AVX2,
                                           ISOFORGE_LANES_AVX512_IFMA};

core::SurfaceOptions insisting_on(isoforge_lanes lanes, std::size_t points = 0) {
    return {.points = points, .lanes = lanes, .insists_on_lanes = true};
}

CurveArray codomain_of(const Field& f, const isoforge_surface_chain* chain) {
    CurveArray r(f, 2);
    isoforge_surface_chain_codomain(chain, r[0]);
    return r;
}

// Returns the answer as bytes.
Bytes check_walk(const KnownChain& known, isoforge_surface_chain* chain) {
    INFO(known.job.at("name"));
    const Curves curves(known.field);
    Points images(known.field, known.points.size());
    REQUIRE(known.walk(chain, images) == known.status());
    if (known.status() != ISOFORGE_OK) return {};
    const CurveArray codomain = codomain_of(known.field, chain);
    known.check(codomain, images);
    Bytes answer = known.field.encode(curves.coefficient(codomain[0]));
    for (std::size_t i = 0; i < images.size(); ++i) {
        Element x(known.field);
        curves.x(x, images[i]);
        std::ranges::copy(known.field.encode(x), std::back_inserter(answer));
    }
    return answer;
}

void check_on_every_engine(const std::vector<nlohmann::json>& jobs) {
    for (const nlohmann::json& job : jobs) {
        const KnownChain known(job);
        std::set<Bytes> answers;
        for (const isoforge_lanes lanes : every_engine) {
            core::SurfaceChain chain(core::unwrap(known.field), known.n, insisting_on(lanes, 3));
            INFO(chain.engine().name());
            answers.insert(check_walk(known, &chain));
        }
        CHECK(answers.size() == 1);
    }
}

TEST_CASE("every engine gives the known answers and statuses") { check_on_every_engine(surface_jobs()); }

TEST_CASE("every engine gives all the known answers", "[shared]") {
    const auto path = shared_path("vectors/surface.jsonl");
    check_on_every_engine(surface_jobs(path));
}

TEST_CASE("the answer depends on no planner, thread or spare step", "[threads]") {
    for (const char* name : {"p13-n2", "p13-n3-exact", "p39-n30", "p39-n32-exact", "p64-n54-not-isotropic"}) {
        const KnownChain known(surface_job(name));
        std::set<Bytes> answers;
        for (const auto planner : {ISOFORGE_PLANNER_AUTO, ISOFORGE_PLANNER_QUICK, ISOFORGE_PLANNER_PCP}) {
            for (const std::uint32_t threads : {1, 2, 3}) {
                const isoforge_step_cost step{2, 2, 1};
                const isoforge_costs costs{.steps = &step, .count = 1, .sync = 0, .ladder = 0};
                SurfaceChain chain(known.field, known.n + 2 * (threads - 1) + planner % 2,
                                   {.threads = threads,
                                    .points = 5 * (threads - 1),
                                    .planner = planner,
                                    .costs = planner == ISOFORGE_PLANNER_AUTO ? nullptr : &costs});
                if (planner != ISOFORGE_PLANNER_AUTO && known.n > 3) CHECK(chain.threads() == threads);
                answers.insert(check_walk(known, chain));
                answers.insert(check_walk(known, chain));
            }
        }
        CHECK(answers.size() == 1);
    }
}

TEST_CASE("plans in blocks are valid, and keep to one core where a hand-over is dear", "[threads]") {
    for (const char* name : {"p39-n32-exact", "p127-n125"}) {
        const KnownChain known(surface_job(name));
        for (const int cores : {2, 3, 8}) {
            strategy::Problem problem =
                strategy::basic_problem(static_cast<int>(known.n) + cores - 2, 2, 1, cores);
            problem.pushed = cores - 2;
            problem.sync = 1;
            const strategy::Plan plan = strategy::plan_in_blocks(problem, 2);
            CHECK(plan.problem.cores == cores);
            core::SurfaceChain chain(core::unwrap(known.field), problem.leaves(),
                                     {.threads = 3, .plan = &plan});
            check_walk(known, &chain);

            problem.sync = 1000;
            const strategy::Plan alone = strategy::plan_in_blocks(problem, 2);
            CHECK(alone.problem.cores == 1);
            CHECK(plan.cost < alone.cost);
        }
    }
}

TEST_CASE("a chain keeps few values, since it reuses their memory") {
    const KnownChain known(surface_job("p127-n125"));
    const core::SurfaceChain chain(core::unwrap(known.field), known.n);
    CHECK(chain.schedule().values < 30);
}

TEST_CASE("points may follow a walk, and nothing allocates after set-up") {
    const KnownChain known(surface_job("p39-n32-exact"));
    for (const std::uint32_t threads : {1, 2}) {
        SurfaceChain chain(known.field, known.n, {.threads = threads});
        Points images(known.field, known.points.size());
        CurveArray codomain(known.field, 2);
        const auto work = [&] {
            chain.walk(known.kernel, known.n, known.extra, known.domain);
            chain.evaluate(images, known.points);
            isoforge_surface_chain_codomain(chain, codomain[0]);
        };
        CHECK(bytes_allocated_by(work) == 0);
        known.check(codomain, images);
    }
}

TEST_CASE("each bad input has its status") {
    KnownChain known(surface_job("p39-n30"));
    const Field& f = known.field;
    const CurveGroup first(f, Curves(f).curve(known.element(known.job.at("A")[0])));
    const CurveGroup second(f, Curves(f).curve(known.element(known.job.at("A")[1])));
    SurfaceChain chain(f, known.n + 1);
    Points images(f, known.points.size());
    FullPoints& kernel = known.kernel;
    const auto expect = [&](isoforge_status status) { CHECK(known.walk(chain, images) == status); };

    SECTION("lengths") {
        for (const auto& [n, extra, status] : {std::tuple{1, 2, ISOFORGE_CHAIN_NOT_COVERED},
                                               {2, 0, ISOFORGE_CHAIN_NOT_COVERED},
                                               {30, 1, ISOFORGE_INVALID_OPTION},
                                               {32, 2, ISOFORGE_CHAIN_TOO_LONG},
                                               {31, 2, ISOFORGE_WRONG_ORDER},
                                               {29, 2, ISOFORGE_WRONG_ORDER},
                                               {30, 0, ISOFORGE_WRONG_ORDER}}) {
            known.n = n;
            known.extra = extra;
            expect(status);
        }
    }
    SECTION("a generator off its curve") {
        first.copy(kernel[0], kernel[1]);
        expect(ISOFORGE_NOT_ON_CURVE);
    }
    SECTION("a point off its curve") {
        chain.walk(kernel, known.n, known.extra, known.domain);
        first.copy(known.points[known.points.size() - 1], kernel[0]);
        CHECK(isoforge_surface_chain_evaluate(chain, images[0], known.points[0], images.size() / 2) ==
              ISOFORGE_NOT_ON_CURVE);
        expect(ISOFORGE_NOT_ON_CURVE);
    }
    SECTION("dependent generators") {
        first.negate(kernel[2], kernel[0]);
        second.negate(kernel[3], kernel[1]);
        expect(ISOFORGE_WRONG_ORDER);
    }
    SECTION("a half of the wrong sign") {
        first.negate(kernel[0], kernel[0]);
        expect(ISOFORGE_NOT_ISOTROPIC);
    }
    SECTION("a first step that is no gluing") {
        first.copy(kernel[1], first.infinity());
        first.copy(kernel[2], first.infinity());
        expect(ISOFORGE_CHAIN_NOT_COVERED);
    }
    SECTION("a domain that was never set") {
        known.domain = CurveArray(f, 2);
        expect(ISOFORGE_SINGULAR_CURVE);
    }
    SECTION("pointers and options") {
        CHECK(known.walk(nullptr, images) == ISOFORGE_NULL_POINTER);
        CHECK_THROWS_WITH(SurfaceChain(f, 1), mentions("too short"));
        CHECK_THROWS_AS(SurfaceChain(f, ISOFORGE_MAX_CHAIN_STEPS + 1), Error);
        CHECK_THROWS_AS(SurfaceChain(f, 8, {.lanes = static_cast<isoforge_lanes>(7)}), Error);
        CHECK_THROWS_WITH(SurfaceChain(Field(f.modulus()), 8), mentions("Fp2"));
    }
}

Points basis_of(Supersingular& e, const Integer& order) {
    return e.curves.torsion_basis_vartime(factor_vartime(bytes_of(order)), bytes_of((e.p + 1) / order),
                                          e.curve, false, e.seed);
}

Chain random_isogeny(Supersingular& e, std::uint32_t degree) {
    Chain isogeny(e.field, factor_vartime(bytes_of(degree)));
    isogeny.walk(basis_of(e, degree)[0], e.curve);
    return isogeny;
}

// The points ([a]P, g(P)) and ([a]Q, g(Q)).
FullPoints kani_kernel(const Supersingular& e, Points basis, std::uint32_t a, Chain& g) {
    const CurveGroup source(e.field, e.curve);
    const FullPoints before = source.lift_basis(basis);
    g.evaluate(basis[0], basis[0], 3);
    const FullPoints after = CurveGroup(e.field, g.codomain()).lift_basis(basis);
    FullPoints kernel(e.field, 4);
    for (const std::size_t k : {0, 1}) {
        source.mul(kernel[2 * k], before[k], bytes_of(a));
        source.copy(kernel[2 * k + 1], after[k]);
    }
    return kernel;
}

// For g: E -> E' of degree 2^n - a^2, Kani's isogeny sends (R, 0) to ([a]R, g(R)) on E x E'.
TEST_CASE("on tiny primes, where chains often meet products, an answer is right or is refused as that") {
    constexpr int trials = 60;
    int refused = 0;
    for (const auto& [prime, n, extra, a] : {std::tuple{"479", 4U, 0U, 1U},
                                             {"167", 3U, 0U, 1U},
                                             {"47", 2U, 2U, 1U},
                                             {"223", 5U, 0U, 5U},
                                             {"223", 3U, 2U, 1U},
                                             {"383", 2U, 2U, 1U},
                                             {"105*2^6-1", 4U, 2U, 3U},
                                             {"105*2^6-1", 6U, 0U, 7U}}) {
        INFO(prime << ", n = " << n);
        Supersingular e(prime, 2);
        const Field& f = e.field;
        std::map<isoforge_status, int> outcomes;
        for (int trial = 0; trial < trials; ++trial) {
            e.curve = random_isogeny(e, 8).codomain();
            Chain g = random_isogeny(e, (1U << n) - a * a);
            const FullPoints kernel = kani_kernel(e, basis_of(e, 1U << (n + extra)), a, g);
            CurveArray domain(f, 2);
            e.curves.select(domain[0], e.curve, e.curve, true);
            isoforge_chain_codomain(g, domain[1]);
            const CurveGroup source(f, e.curve);
            const Point r = e.sample();
            FullPoints point(f, 2);
            source.copy(point[0], source.lift(r));
            source.copy(point[1], source.infinity());
            Points wanted(f, 2);
            e.curves.copy(wanted[0], e.times(r, a));
            g.evaluate(wanted[1], r);

            core::SurfaceChain chain(core::unwrap(f), n, insisting_on(every_engine[trial % 3]));
            Points image(f, 2);
            const isoforge_status status =
                isoforge_surface_chain_walk(&chain, image[0], point[0], 1, kernel[0], n, extra, domain[0]);
            ++outcomes[status];
            if (status != ISOFORGE_OK) continue;
            const CurveArray codomain = codomain_of(f, &chain);
            // At j = 0 and 1728 an automorphism may move x.
            const auto matches = [&](std::size_t got, std::size_t k) {
                const Element j = e.curves.j_invariant(domain[k]);
                if (!f.equal(j, e.curves.j_invariant(codomain[got]))) return false;
                Point moved(f);
                e.curves.isomorphism_vartime(moved, image[got], 1, codomain[got], domain[k]);
                return e.curves.equal(moved, wanted[k]) || f.is_zero(j) || f.equal(j, f.element(1728));
            };
            CHECK(((matches(0, 0) && matches(1, 1)) || (extra == 0 && matches(0, 1) && matches(1, 0))));
            if (extra == 2) CHECK(isoforge_surface_chain_is_kani_split(&chain) == 1);
        }
        refused += outcomes[ISOFORGE_CHAIN_NOT_COVERED];
        CHECK(outcomes[ISOFORGE_OK] > 0);
        CHECK(outcomes[ISOFORGE_OK] + outcomes[ISOFORGE_CHAIN_NOT_COVERED] == trials);
    }
    CHECK(refused > 0);
}

}  // namespace
}  // namespace isoforge::test
