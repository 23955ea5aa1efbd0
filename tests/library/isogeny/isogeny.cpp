// <isoforge/isogeny.hpp>.
#include <array>
#include <isoforge/isogeny.hpp>
#include <thread>

#include "host/toolkit/number/primes.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

// A prime of about `bits` bits, with this degree in p + 1.
Integer prime_for(std::uint32_t degree, unsigned bits) {
    Integer p = (Integer(degree) << bits) - 1;
    while (!is_probable_prime(p)) p += 4 * degree;
    return p;
}

// A kernel, and points of both sides to push through it, with the special ones.
class Problem {
public:
    Problem(Supersingular& on, std::uint32_t order, bool on_twist)
        : e(on), degree(order), kernel(e.point_of_order(degree, on_twist)), points(e.field, 7) {
        const Point q = e.sample();
        std::size_t i = 0;
        for (const Point& p :
             {q, e.times(q, 11), e.sample(true), e.times(kernel, 2), e.infinity(), e.point(0), e.point(1)}) {
            e.curves.copy(points[i++], p);
        }
    }

    // The codomain and the images, as bytes. It calls nothing of Catch2, so any thread may run it.
    [[nodiscard]] std::vector<Bytes> solve(const IsogenyOptions& options) const {
        return solve_by(Isogeny(e.field, degree, options));
    }
    [[nodiscard]] std::vector<Bytes> solve_by(Isogeny isogeny) const {
        isogeny.set_degree(degree);
        Curve codomain = e.curve;
        Points images = points;
        isogeny.set_kernel(points[0], codomain);  // which must leave no trace
        isogeny.set_kernel(kernel, codomain);
        isogeny.codomain(codomain);
        isogeny.evaluate(images[0], images[0], images.size());
        std::vector<Bytes> answer{e.field.encode(e.curves.coefficient(codomain))};
        Element x(e.field);
        for (std::size_t i = 0; i < images.size(); ++i) {
            answer.push_back(e.curves.x(x, images[i]) ? e.field.encode(x) : Bytes());
        }
        return answer;
    }

    // The isogeny commutes with [11], sends its kernel to infinity, and fixes 0 and 1.
    void check(const std::vector<Bytes>& answer) const {
        const Curve codomain = e.curves.curve(e.field.decode(answer[0]));
        Point multiple = e.curves.point(e.field.decode(answer[1]));
        e.curves.ladder(multiple, multiple, Bytes{11}, codomain);
        REQUIRE(e.curves.equal(multiple, e.curves.point(e.field.decode(answer[2]))));
        REQUIRE(answer[4].empty());
        REQUIRE(answer[5].empty());
        REQUIRE(answer[6] == e.field.encode(e.field.element(0)));
        REQUIRE(answer[7] == e.field.encode(e.field.element(1)));
    }

    Supersingular& e;
    std::uint32_t degree;
    Point kernel;
    Points points;
};

TEST_CASE("the methods agree for every prime degree below 600, and commute with multiplication") {
    for (const std::uint32_t degree : primes_up_to(600)) {
        if (degree == 2) continue;
        for (const std::uint32_t extension : {1, 2}) {
            INFO("degree " << degree << " over the field of degree " << extension);
            Supersingular e(prime_for(degree, extension == 1 ? 700 : 64), {.degree = extension});
            const Problem problem(e, degree, extension == 1 && degree % 4 == 1);
            const auto answer = problem.solve({ISOFORGE_METHOD_VELU});
            problem.check(answer);
            REQUIRE(problem.solve({ISOFORGE_METHOD_SQRT_VELU}) == answer);
            REQUIRE(problem.solve({ISOFORGE_METHOD_SQRT_VELU, 3 + degree / 2 % 7, degree % 5}) == answer);
        }
    }
}

TEST_CASE("they agree where the polynomials are multiplied in residues") {
    constexpr std::uint32_t degree = 20011;
    // Asking for generated kernels by name turns IFMA off.
    for (const isoforge_kernels kernels : {ISOFORGE_KERNELS_AUTO, Field(bytes_of(419)).kernels()}) {
        Supersingular e(prime_for(degree, 1000), {.kernels = kernels});
        const Problem problem(e, degree, false);
        const auto answer = problem.solve({ISOFORGE_METHOD_VELU});
        problem.check(answer);
        for (const std::uint32_t threads : {1, 2, 3, 5})
            REQUIRE(problem.solve({ISOFORGE_METHOD_SQRT_VELU, threads}) == answer);
    }
}

TEST_CASE("a degree that is hidden in a range gives the same answer") {
    for (const DegreeRange range : {DegreeRange(3, 7), DegreeRange(5, 31), DegreeRange(331, 373)}) {
        for (const std::uint32_t degree : primes_up_to(range.most)) {
            if (degree < range.least) continue;
            Supersingular e(prime_for(degree, 100), {});
            const Problem problem(e, degree, false);
            const auto answer = problem.solve({ISOFORGE_METHOD_VELU});
            for (const auto method : {ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU}) {
                INFO("degree " << degree << " from " << range.least << ", by method " << method);
                REQUIRE(problem.solve_by(Isogeny(e.field, range, {method, 1})) == answer);
                REQUIRE(problem.solve_by(Isogeny(e.field, range, {method, 3})) == answer);
            }
        }
    }
    const Field field(bytes_of(419));
    CHECK_THROWS_WITH(Isogeny(field, DegreeRange(7, 5)), mentions("degree"));
    CHECK_THROWS_WITH(Isogeny(field, DegreeRange(5, 9)), mentions("degree"));
}

TEST_CASE("clearing a prime takes it from the order of every point, and nothing else") {
    const Supersingular e("419");
    const auto order = [&](const Point& p) {
        int n = 1;
        while (420 % n != 0 || !e.curves.is_infinity(e.times(p, n))) ++n;
        return n;
    };
    for (std::uint32_t x = 0; x < 419; ++x) {
        for (const std::uint32_t prime : {3, 5, 7, 11, 37}) {
            const std::uint64_t chain = addition_chain(prime);
            for (const HiddenChain hidden :
                 {HiddenChain{chain, chain, chain}, {chain, addition_chain(3), addition_chain(587)}}) {
                Point p = e.point(x);
                clear_prime(e.field, p, p, hidden, e.curve);
                REQUIRE(order(p) == order(e.times(e.point(x), prime)));
            }
        }
    }
}

TEST_CASE("the answer is the same on any threads", "[threads]") {
    const std::uint32_t degree = GENERATE(5, 89, 3119);
    Supersingular e(prime_for(degree, 200), {.kernels = ISOFORGE_KERNELS_PORTABLE});
    const Problem problem(e, degree, false);
    const auto answer = problem.solve({ISOFORGE_METHOD_VELU});
    problem.check(answer);
    for (const std::uint32_t threads : {2, 3, 4, 8, 13}) {
        for (const auto method : {ISOFORGE_METHOD_AUTO, ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU}) {
            REQUIRE(problem.solve({method, threads}) == answer);
        }
    }

    std::array<std::vector<Bytes>, 3> nested;
#pragma omp parallel for num_threads(3)
    for (auto& own : nested) own = problem.solve({ISOFORGE_METHOD_SQRT_VELU, 4});
    for (const auto& own : nested) CHECK(own == answer);
}

TEST_CASE("many threads evaluate one isogeny", "[threads]") {
    Supersingular e(prime_for(587, 200), {.kernels = ISOFORGE_KERNELS_PORTABLE});
    const Problem problem(e, 587, false);
    Isogeny isogeny(e.field, 587, {GENERATE(ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU)});
    isogeny.set_kernel(problem.kernel, e.curve);
    Points images = problem.points;
    std::vector<std::thread> threads;
    threads.reserve(images.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
        threads.emplace_back([&, i] {
            Isogeny::Workspace workspace = isogeny.workspace();
            isogeny.evaluate_in(images[i], images[i], workspace);
        });
    }
    for (std::thread& thread : threads) thread.join();
    Point wanted(e.field);
    for (std::size_t i = 0; i < images.size(); ++i) {
        isogeny.evaluate(wanted, problem.points[i]);
        CHECK(e.curves.equal(images[i], wanted));
    }
}

TEST_CASE("a degree past Vélu's limit") {
    constexpr std::uint32_t degree = 1048583;
    Supersingular e(prime_for(degree, 40), {});
    const Problem problem(e, degree, true);
    problem.check(problem.solve({}));
    CHECK_THROWS_WITH(problem.solve({ISOFORGE_METHOD_VELU}), mentions("limit"));
}

TEST_CASE("auto picks the method and the threads by the degree") {
    const Supersingular e("velu-1792");
    const Isogeny small(e.field, 3, {.threads = 8});
    CHECK(small.method() == ISOFORGE_METHOD_VELU);
    CHECK(small.threads() == 1);
    CHECK(Isogeny(e.field, 9173).method() == ISOFORGE_METHOD_SQRT_VELU);
    CHECK(Isogeny(e.field, 9173).threads() == 1);
    CHECK(Isogeny(e.field, 9173, {ISOFORGE_METHOD_SQRT_VELU, 8}).threads() == 8);
}

TEST_CASE("bad degrees and options are refused") {
    const Supersingular e("419");
    for (const std::uint32_t degree : {0, 1, 2, 9, 587 * 587}) {
        CHECK_THROWS_WITH(Isogeny(e.field, degree), mentions("odd prime"));
    }
    CHECK_THROWS_WITH(Isogeny(e.field, 4294967291), mentions("limit"));
    CHECK_THROWS_WITH(Isogeny(e.field, 3, {static_cast<isoforge_method>(3)}), mentions("option"));
    CHECK(isoforge_isogeny_create(nullptr, e.field, 3, nullptr) == ISOFORGE_NULL_POINTER);
}

}  // namespace
}  // namespace isoforge::test
