// Polynomials, against term-by-term arithmetic.
#include "host/library/field/make_field.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/poly/product_tree.hpp"
#include "host/library/poly/remainder_tree.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using core::Limb;
using core::Polynomial;
using Limbs = std::vector<Limb>;

class Polynomials {
public:
    // One field for each base case of Karatsuba's method.
    Polynomials()
        : f(core::make_field(limbs_of(parse_prime(GENERATE("2^127-1", "csidh-512", "csidh-1024"))))),
          ring(*f),
          n(f->limbs()),
          last_(f->one(), f->one() + n) {}

    Limbs sample(std::size_t size) {
        Limbs terms;
        for (std::size_t i = 0; i < size; ++i) {
            f->sqr(last_.data(), last_.data());
            f->add(last_.data(), last_.data(), f->one());
            terms.insert(terms.end(), last_.begin(), last_.end());
        }
        return terms;
    }

    [[nodiscard]] Polynomial view(const Limbs& a) const { return {a.data(), a.size() / n}; }

    // Exactly as much as the ring asks for.
    core::Scratch scratch(std::size_t size) {
        memory_.assign(core::Scratch::room_for(ring.scratch_limbs(size)), ~Limb{0});
        return core::Scratch(memory_);
    }

    // With `spare` zeros after it.
    [[nodiscard]] Limbs product(const Limbs& a, const Limbs& b, std::size_t spare = 0) const {
        Limbs r(a.size() + b.size() - n + spare * n);
        Limbs t(n);
        for (std::size_t i = 0; i < a.size(); i += n) {
            for (std::size_t j = 0; j < b.size(); j += n) {
                f->mul(t.data(), &a[i], &b[j]);
                f->add(&r[i + j], &r[i + j], t.data());
            }
        }
        return r;
    }

    [[nodiscard]] Limbs series(Limbs tail) const {
        tail.insert(tail.begin(), f->one(), f->one() + n);
        return tail;
    }

    // Whether `a` is the terms of `b` from `first` on.
    [[nodiscard]] bool matches(Polynomial a, const Limbs& b, std::size_t first = 0) const {
        for (std::size_t i = 0; i < a.size; ++i) {
            if (f->equal(a.data + i * n, &b.at((first + i) * n)) == 0) return false;
        }
        return true;
    }

    std::unique_ptr<core::Field> f;
    core::PolynomialRing ring;
    std::size_t n;

private:
    Limbs last_;
    Limbs memory_;
};

constexpr std::size_t sizes[] = {1, 2, 3, 4, 5, 7, 12, 13, 14, 29, 41};

TEST_CASE("whole, truncated and middle products") {
    Polynomials p;
    for (const std::size_t a_size : sizes) {
        for (const std::size_t b_size : sizes) {
            const Limbs a = p.sample(a_size);
            const Limbs b = p.sample(b_size);
            const std::size_t size = a_size + b_size - 1;
            const Limbs wanted = p.product(a, b, size + 1);
            Limbs r(size * p.n);
            p.ring.multiply(r.data(), p.view(a), p.view(b), p.scratch(size));
            INFO(a_size << " by " << b_size);
            REQUIRE(p.matches(p.view(r), wanted));
            for (const std::size_t first : {std::size_t{0}, b_size / 2, b_size - 1, a_size, size}) {
                for (const std::size_t count : {std::size_t{1}, (a_size + 1) / 2, b_size, size}) {
                    p.ring.multiply_window(r.data(), p.view(a), p.view(b), first, count, p.scratch(size));
                    REQUIRE(p.matches({r.data(), count}, wanted, first));
                }
            }
        }
    }
}

TEST_CASE("a series times its reciprocal is one") {
    Polynomials p;
    for (const std::size_t size : sizes) {
        for (const std::size_t count : sizes) {
            const Limbs tail = p.sample(size);
            Limbs r(count * p.n);
            p.ring.reciprocal(r.data(), p.view(tail), count, p.scratch(std::max(size, count)));
            const Limbs zeros(r.size());
            REQUIRE(p.matches(p.view(zeros), p.product(p.series(tail), p.series(r)), 1));
        }
    }
}

TEST_CASE("a remainder tree agrees with Horner's rule") {
    Polynomials p;
    for (const std::size_t count : sizes) {
        const Limbs points = p.sample(count);
        core::RemainderTree tree(p.ring, count, 41);
        tree.set_points(points.data(), p.scratch(41));
        for (const std::size_t size : sizes) {
            const Limbs g = p.sample(size);
            Limbs wanted(points.size());
            for (std::size_t at = 0; at < points.size(); at += p.n) {
                for (std::size_t term = 0; term < g.size(); term += p.n) {
                    p.f->mul(&wanted[at], &wanted[at], &points[at]);
                    p.f->add(&wanted[at], &wanted[at], &g[term]);
                }
            }
            Limbs values = points;
            tree.evaluate(values.data(), p.view(g), p.scratch(std::max(count, size)));
            REQUIRE(p.matches(p.view(values), wanted));
        }
    }
}

TEST_CASE("a team of any size finds the same product") {
    Polynomials p;
    const std::size_t degree = GENERATE(1, 2);
    for (const std::size_t count : {1, 2, 3, 7, 20}) {
        const std::size_t stride = (degree + 1) * p.n;
        const Limbs factors = p.sample(count * (degree + 1));
        Limbs wanted = p.series({});
        for (auto factor = factors.begin(); factor != factors.end(); factor += stride) {
            wanted = p.product(wanted, Limbs(factor, factor + stride));
        }
        for (const unsigned threads : {1, 2, 3, 5, 8}) {
            const std::size_t size = count * degree + 1;
            core::ScratchMemory own(p.ring.scratch_limbs(size), threads);
            core::ScratchMemory memory(core::SharedProduct::shared_limbs(p.ring, threads, size));
            const core::Scratch all = own.scratch_for_team(threads);
            const core::Team team(threads, all);
            core::Scratch shared = memory.scratch();
            const Polynomial r = core::SharedProduct(p.ring, team, count, degree, shared)
                                     .multiply([&](std::size_t first, std::size_t some, Limb* out) {
                                         std::copy_n(&factors[first * stride], some * stride, out);
                                     });
            REQUIRE(r.size == size);
            REQUIRE(p.matches(r, wanted));
        }
    }
}

}  // namespace
}  // namespace isoforge::test
