// Chains in the library. The known answers are in tests/library/isogeny/command.cpp.
#include "host/library/chain/chain.hpp"

#include <omp.h>

#include <isoforge/chain.hpp>
#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>
#include <random>

#include "host/library/curve/boundary.hpp"
#include "host/library/strategy/planners.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using Degree = std::vector<PrimePower>;

Integer product_of(const Degree& degree) {
    Integer product = 1;
    for (const auto [prime, exponent] : degree) product *= power(prime, exponent);
    return product;
}

template <class Work>
isoforge_status status_of(const Work& work) {
    return core::guard(work);
}

// A kernel P + [k]Q, some points, and what the plainest chain makes of them.
class Walk : public Supersingular {
public:
    Walk(Degree factors, std::size_t count, isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO)
        : Supersingular(parse_prime("2^23*3^9*5^4*7^2*23-1"), {2, kernels}),
          degree(std::move(factors)),
          basis(curves.torsion_basis_vartime(degree, bytes_of((p + 1) / product_of(degree)), curve, false,
                                             seed)),
          k(bytes_of(product_of(degree) * 1000 / 7)),
          kernel(field),
          points(field, count),
          images_(points),
          codomain_(field) {
        curves.ladder3(kernel, basis[0], basis[1], basis[2], k, curve);
        for (std::size_t i = 0; i < count; ++i) curves.copy(points[i], i == 1 ? kernel : sample(i % 3 == 0));
        Chain plain(field, degree, {.planner = ISOFORGE_PLANNER_OPTIMAL});
        plain.walk(kernel, curve);
        for (std::size_t i = 0; i < count; ++i) plain.evaluate(images_[i], points[i]);
        codomain_ = plain.codomain();
    }

    [[nodiscard]] Basis fixed_basis() const { return {field, basis, curve, 8 * k.size()}; }

    // Tries each start, and needs exactly one to suit the chain.
    void check_repeated_by(isoforge_chain* chain) const {
        Points images(field, points.size());
        const std::size_t count = points.size();
        const std::array statuses{
            isoforge_chain_walk(chain, images[0], points[0], count, kernel, curve),
            isoforge_chain_walk_scalar(chain, images[0], points[0], count, k.data(), basis[0], curve),
            isoforge_chain_walk_scalar(chain, images[0], points[0], count, k.data(), nullptr, nullptr)};
        CAPTURE(statuses);
        CHECK(std::ranges::count(statuses, ISOFORGE_WRONG_START) == 2);
        REQUIRE(std::ranges::count(statuses, ISOFORGE_OK) == 1);
        Curve codomain(field);
        REQUIRE(isoforge_chain_codomain(chain, codomain) == ISOFORGE_OK);
        CHECK(field.encode(curves.coefficient(codomain)) == field.encode(curves.coefficient(codomain_)));
        for (std::size_t i = 0; i < count; ++i) {
            CAPTURE(i);
            CHECK(curves.equal(images[i], images_[i]));
            CHECK(curves.is_infinity(images[i]) == (i == 1));
        }
    }

    void check_repeated_with(const ChainOptions& options) const {
        Chain chain(field, degree, options);
        for (const char* const which : {"first walk", "second walk"}) {
            INFO(which << ", " << options.scalar_bits << " scalar bits, fixed basis "
                       << options.basis.has_value());
            check_repeated_by(chain);
        }
    }

    Degree degree;
    Points basis;
    Bytes k;
    Point kernel;
    Points points;

private:
    Points images_;
    Curve codomain_;
};

const Degree mixed{{2, 23}, {3, 9}, {5, 4}, {7, 2}};
const isoforge_step_cost step_costs[] = {{4, 3, 2}, {3, 3, 1.5}, {5, 4, 3}, {7, 6, 4}};
const isoforge_costs costs{step_costs, 4, 0.1, 50};

// Counts the kernels of the right order, and checks the isogeny of each as a homomorphism.
int walk_from_every_point(const Supersingular& e, const Curve& curve, isoforge_chain* chain,
                          const Degree& degree) {
    int kernels = 0;
    for (std::uint32_t x = 0; x < e.p; ++x) {
        const Point kernel = e.point(x);
        Points points(e.field, 3);
        e.curves.copy(points[0], kernel);
        e.curves.copy(points[1], e.point(x + 5));
        e.curves.ladder(points[2], points[1], Bytes{11}, curve);
        const isoforge_status status = isoforge_chain_walk(chain, points[0], points[0], 3, kernel, curve);
        REQUIRE(status ==
                (e.curves.has_order_vartime(kernel, degree, curve) ? ISOFORGE_OK : ISOFORGE_WRONG_ORDER));
        if (status != ISOFORGE_OK) continue;
        ++kernels;
        REQUIRE(e.curves.is_infinity(points[0]));
        Curve codomain(e.field);
        if (isoforge_chain_codomain(chain, codomain) != ISOFORGE_OK) continue;
        e.curves.ladder(points[1], points[1], Bytes{11}, codomain);
        REQUIRE(e.curves.equal(points[1], points[2]));
    }
    return kernels;
}

TEST_CASE("a walk takes exactly the kernels of its order, on every curve over a small field") {
    const Supersingular e("47");
    for (const Degree& degree : std::vector<Degree>{{{2, 1}},
                                                    {{2, 2}},
                                                    {{2, 3}},
                                                    {{2, 4}},
                                                    {{3, 2}},
                                                    {{5, 1}},
                                                    {{2, 1}, {3, 1}},
                                                    {{2, 2}, {5, 1}},
                                                    {{2, 3}, {3, 1}},
                                                    {{2, 1}, {7, 1}}}) {
        Chain chain(e.field, degree, {.points = 2});
        int kernels = 0;
        for (std::uint32_t a = 0; a < 47; ++a) {
            if (a != 2 && a != 45)
                kernels += walk_from_every_point(e, e.curves.curve(e.field.element(a)), chain, degree);
        }
        CHECK(kernels > 0);
    }
}

TEST_CASE("the kernel (0, 0) leads to a Montgomery model whenever there is one") {
    for (const std::uint32_t p : {47, 53}) {
        const Supersingular e(p, {});
        std::vector<Curve> all;
        std::vector<Bytes> invariants;
        for (std::uint32_t a = 0; a < p; ++a) {
            if (a == 2 || a == p - 2) continue;
            all.push_back(e.curves.curve(e.field.element(a)));
            invariants.push_back(e.field.encode(e.curves.j_invariant(all.back())));
        }
        Chain chain(e.field, Degree{{2, 1}});
        int without = 0;
        for (const Curve& curve : all) {
            chain.walk(e.point(0), curve);
            const Bytes j = e.field.encode(chain.j_invariant());
            const bool has_model = status_of([&] { (void)chain.codomain(); }) != ISOFORGE_NO_MONTGOMERY_MODEL;
            without += has_model ? 0 : 1;
            // These two have twists that are not quadratic.
            if (j[0] != 0 && j[0] != 1728 % p) CHECK(has_model == (std::ranges::count(invariants, j) > 0));
        }
        CHECK((without > 0) == (p % 4 == 3));
    }
}

TEST_CASE("every start, planner and number of threads gives the same isogeny", "[threads]") {
    const Walk walk(mixed, 4, ISOFORGE_KERNELS_PORTABLE);
    for (const std::uint32_t threads : {1, 2, 3, 8}) {
        for (const auto planner : {ISOFORGE_PLANNER_AUTO, ISOFORGE_PLANNER_QUICK, ISOFORGE_PLANNER_PCP}) {
            INFO(threads << " threads, planner " << planner);
            ChainOptions options{.threads = threads, .points = 3, .planner = planner};
            walk.check_repeated_with(options);
            options.scalar_bits = 8 * walk.k.size();
            options.method = ISOFORGE_METHOD_SQRT_VELU;
            walk.check_repeated_with(options);
            options = {.threads = threads,
                       .points = 6,
                       .planner = planner,
                       .basis = walk.fixed_basis(),
                       .costs = &costs};
            walk.check_repeated_with(options);
        }
    }
}

TEST_CASE("a walk in C++ writes its images apart or in place, from each start") {
    const Walk walk({{3, 6}}, 1);
    Chain from_kernel(walk.field, walk.degree);
    Chain from_basis(walk.field, walk.degree, {.scalar_bits = 8 * walk.k.size()});
    Chain from_fixed(walk.field, walk.degree, {.basis = walk.fixed_basis()});
    Points images(walk.field, 6);
    from_kernel.walk(images[0], walk.points[0], 1, walk.kernel, walk.curve);
    from_basis.walk(images[1], walk.points[0], 1, walk.k, walk.basis, walk.curve);
    from_fixed.walk(images[2], walk.points[0], 1, walk.k);
    for (std::size_t i = 3; i < 6; ++i) walk.curves.copy(images[i], walk.points[0]);
    from_kernel.walk(walk.kernel, walk.curve, images[3], 1);
    from_basis.walk(walk.k, walk.basis, walk.curve, images[4], 1);
    from_fixed.walk(walk.k, images[5], 1);
    CHECK(!walk.curves.equal(images[0], walk.points[0]));
    for (std::size_t i = 1; i < 6; ++i) {
        CAPTURE(i);
        CHECK(walk.curves.equal(images[i], images[0]));
    }
}

TEST_CASE("the searching planners give it too") {
    const Walk walk({{3, 6}}, 3);
    for (const auto planner : {ISOFORGE_PLANNER_CCP, ISOFORGE_PLANNER_PCS, ISOFORGE_PLANNER_BEST}) {
        walk.check_repeated_with(
            {.threads = 3, .points = 3, .planner = planner, .basis = walk.fixed_basis()});
    }
}

TEST_CASE("a fixed basis overlaps its two ladders", "[threads]") {
    for (const Degree& degree : {mixed, Degree{{2, 22}}, Degree{{3, 9}}}) {
        const Walk walk(degree, 3, ISOFORGE_KERNELS_PORTABLE);
        const Basis basis = walk.fixed_basis();
        Point kernel(walk.field);
        basis.ladder(kernel, walk.k);
        CHECK(walk.curves.equal(kernel, walk.kernel));

        Chain chain(walk.field, degree,
                    {.threads = 2, .planner = ISOFORGE_PLANNER_QUICK, .basis = basis, .costs = &costs});
        CHECK(static_cast<core::Chain*>(static_cast<isoforge_chain*>(chain))->plan().schedule.ladder_row > 0);
        walk.check_repeated_by(chain);
    }
}

TEST_CASE("a chain finishes on fewer threads than it planned for", "[threads]") {
    const Walk walk(mixed, 3, ISOFORGE_KERNELS_PORTABLE);
    Chain chain(walk.field, mixed,
                {.threads = 8, .points = 3, .planner = ISOFORGE_PLANNER_QUICK, .costs = &costs});
    CHECK(chain.threads() == 8);
    // A region inside another is granted one thread.
    omp_set_max_active_levels(1);
    core::on_threads(2, [&](unsigned thread, unsigned /*granted*/) {
        if (thread == 0) walk.check_repeated_by(chain);
    });
}

TEST_CASE("the lanes give the same images, in a schedule and after it", "[threads]") {
    for (const std::size_t count : {9, 150}) {
        const Walk walk({{2, 23}, {3, 3}, {5, 2}}, count, ISOFORGE_KERNELS_PORTABLE);
        for (const auto lanes :
             {ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_PORTABLE_52}) {
            core::Chain chain(core::unwrap(walk.field), walk.degree,
                              {.threads = 2, .points = count, .lanes = lanes});
            CHECK(std::ranges::max(chain.schedule().instructions, {}, &core::Instruction::together).together >
                  1);
            walk.check_repeated_by(&chain);
        }
    }
}

TEST_CASE("a circuit gives the same walk from each start, and leaves its links for later points") {
    for (const Degree& degree : {mixed, Degree{{2, 22}}, Degree{{3, 9}}, Degree{{23, 1}}}) {
        const Walk walk(degree, 5);
        const core::Field& f = core::unwrap(walk.field);
        const core::Basis basis(f, 8 * walk.k.size(), core::unwrap(walk.basis[0]), core::unwrap(walk.curve));
        for (core::ChainOptions options : {core::ChainOptions{.threads = 2, .points = 5},
                                           {.points = 2, .scalar_bits = basis.bits()},
                                           {.points = 7, .basis = &basis}}) {
            for (const auto lanes : {core::CircuitLanes::portable, core::CircuitLanes::ifma}) {
                if (lanes == core::CircuitLanes::ifma && !f.allows_ifma()) continue;
                options.circuit = lanes;
                core::Chain chain(f, degree, options);
                REQUIRE(chain.circuit() != nullptr);
                walk.check_repeated_by(&chain);
                walk.check_repeated_by(&chain);
            }
        }
    }
}

TEST_CASE("only a chain that expects many walks becomes a circuit, and it knows its partial codomains") {
    Supersingular e(parse_prime("sqisign-248"), {2});
    const Degree degree{{2, 21}};
    Chain once(e.field, degree);
    Chain often(e.field, degree, {.walks = 64});
    const auto has_circuit = [](const isoforge_chain* chain) {
        return static_cast<const core::Chain*>(chain)->circuit() != nullptr;
    };
    CHECK_FALSE(has_circuit(once));
    CHECK(has_circuit(often) == core::unwrap(e.field).allows_ifma());
    for (int walk = 0; walk < 2; ++walk) {
        Point kernel(e.field);
        do {
            kernel = e.times(e.sample(), 5 * power(2, 227));
        } while (e.curves.is_infinity(e.times(kernel, 1 << 20)));
        for (Chain* const chain : {&once, &often}) chain->walk(nullptr, nullptr, 0, kernel, e.curve);
        CHECK(once.kernel_has_origin() == often.kernel_has_origin());
        for (const std::uint32_t length : {2, 7, 20, 21}) {
            Curve wanted = e.curve;
            Curve found = e.curve;
            REQUIRE(isoforge_chain_partial_codomain(once, wanted, length) == ISOFORGE_OK);
            REQUIRE(isoforge_chain_partial_codomain(often, found, length) == ISOFORGE_OK);
            CHECK(e.field.encode(e.curves.coefficient(found)) ==
                  e.field.encode(e.curves.coefficient(wanted)));
        }
    }
}

TEST_CASE("a circuit takes exactly the kernels of its order, also above (0, 0)") {
    const Supersingular e("47");
    for (const Degree& degree : {Degree{{2, 3}}, Degree{{2, 2}, {3, 1}}}) {
        core::Chain chain(core::unwrap(e.field), degree,
                          {.points = 2, .circuit = core::CircuitLanes::portable});
        int kernels = 0;
        for (const std::uint32_t a : {0, 6, 8, 12, 41})
            kernels += walk_from_every_point(e, e.curves.curve(e.field.element(a)), &chain, degree);
        CHECK(kernels > 0);
    }
}

TEST_CASE("a caller's schedule runs, and a bad one is named", "[threads]") {
    const Walk walk({{3, 5}, {5, 4}}, 2, ISOFORGE_KERNELS_PORTABLE);
    strategy::Problem problem = strategy::basic_problem(9, 3, 2, 4);
    problem.pushed = 2;
    problem.ladder = 30;
    const strategy::Schedule planned = plan_quick(problem).schedule;
    std::vector<isoforge_schedule_entry> entries;
    for (std::uint32_t round = 0; round < planned.steps.size(); ++round) {
        for (const auto [kind, column, row, core] : planned.steps[round]) {
            const auto narrow = [](auto n) { return static_cast<std::uint32_t>(n); };
            entries.push_back({round, narrow(core), narrow(kind), narrow(column), narrow(row)});
        }
    }
    std::uint32_t degrees[] = {5, 3, 3, 5, 3, 5, 5, 3, 3};
    isoforge_schedule schedule{
        9, 4, 2, static_cast<std::uint32_t>(planned.ladder_row), degrees, entries.data(), entries.size()};
    for (const std::uint32_t threads : {1, 3, 4}) {
        walk.check_repeated_with({.threads = threads, .schedule = &schedule});
        walk.check_repeated_with({.threads = threads, .basis = walk.fixed_basis(), .schedule = &schedule});
    }

    const auto status = [&] {
        return status_of([&] { Chain(walk.field, walk.degree, {.schedule = &schedule}); });
    };
    degrees[0] = 3;
    CHECK(status() == ISOFORGE_WRONG_SCHEDULE);
    schedule.degrees = nullptr;
    CHECK(status() == ISOFORGE_OK);
    // No single wrong number gets past the checks and into the executor.
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        isoforge_schedule_entry& entry = entries[random() % entries.size()];
        const isoforge_schedule_entry right = entry;
        std::uint32_t* const members[] = {&entry.round, &entry.core, &entry.kind, &entry.column, &entry.row};
        *members[trial % 5] = trial % 7 == 0 ? UINT32_MAX : random() % 10;
        if (status() != ISOFORGE_INVALID_SCHEDULE) walk.check_repeated_with({.schedule = &schedule});
        entry = right;
    }
    --schedule.count;
    CHECK(status() == ISOFORGE_INVALID_SCHEDULE);
    schedule.leaves = 8;
    CHECK(status() == ISOFORGE_WRONG_SCHEDULE);
}

TEST_CASE("the protocols run two ladders or two chains at once", "[threads]") {
    Sidh sidh(Walk({{3, 1}}, 0, ISOFORGE_KERNELS_PORTABLE).field,
              {ISOFORGE_SIDH_EXTENDED_PARALLEL, 2, ISOFORGE_PLANNER_QUICK});
    const Bytes alice = sidh.generate_secret(ISOFORGE_ALICE);
    const Bytes bob = sidh.generate_secret(ISOFORGE_BOB);
    CHECK(sidh.agree(ISOFORGE_ALICE, sidh.public_key(ISOFORGE_BOB, bob), alice) ==
          sidh.agree(ISOFORGE_BOB, sidh.public_key(ISOFORGE_ALICE, alice), bob));

    Sike sike(Supersingular("sike-p434", 2).field, {2, ISOFORGE_PLANNER_QUICK});
    const Sike::Keys keys = sike.keygen();
    const Sike::Encapsulation sent = sike.encaps(keys.public_key);
    CHECK(sike.decaps(keys.secret_key, sent.ciphertext) == sent.shared_secret);
}

TEST_CASE("creating a chain names what is wrong") {
    const Walk walk({{3, 4}}, 0);
    const auto status = [&](const Degree& degree, const ChainOptions& options = {}) {
        return status_of([&] { Chain(walk.field, degree, options); });
    };
    CHECK(status({}) == ISOFORGE_INVALID_FACTORS);
    CHECK(status({{4, 2}}) == ISOFORGE_INVALID_FACTORS);
    CHECK(status({{3, 4097}}) == ISOFORGE_CHAIN_TOO_LONG);
    CHECK(status({{2, UINT32_MAX}}) == ISOFORGE_CHAIN_TOO_LONG);
    CHECK(status({{3, 1}, {67108879, 1}}) == ISOFORGE_DEGREE_TOO_LARGE);
    CHECK(status({{3, 1}, {1048583, 1}}, {.method = ISOFORGE_METHOD_VELU}) == ISOFORGE_DEGREE_TOO_LARGE);
    CHECK(status({{11, 3}}, {.costs = &costs}) == ISOFORGE_INVALID_COSTS);
    const isoforge_costs negative{step_costs, 4, -1, 0};
    CHECK(status({{3, 3}}, {.costs = &negative}) == ISOFORGE_INVALID_COSTS);
    CHECK(status({{3, 4}}, {.scalar_bits = 8, .basis = walk.fixed_basis()}) == ISOFORGE_INVALID_OPTION);
    CHECK(status({{3, 4}}, {.basis = Walk({{3, 4}}, 0).fixed_basis()}) == ISOFORGE_MIXED_FIELDS);
}

TEST_CASE("a degree is factored up to the limit") {
    for (const Degree& degree : std::vector<Degree>{{},
                                                    {{2, 500}},
                                                    {{3, 154}, {5, 5}, {43, 1}},
                                                    {{32749, 2}, {32771, 3}, {1048583, 2}, {67108859, 1}}}) {
        const Degree found = factor_vartime(bytes_of(product_of(degree), 100));
        CHECK(found.size() == degree.size());
        CHECK(product_of(found) == product_of(degree));
    }
    CHECK(status_of([] { (void)factor_vartime(bytes_of(Integer(12) * 67108879)); }) ==
          ISOFORGE_DEGREE_TOO_LARGE);
    CHECK(status_of([] { (void)factor_vartime(Bytes{0}); }) == ISOFORGE_INVALID_FACTORS);
}

}  // namespace
}  // namespace isoforge::test
