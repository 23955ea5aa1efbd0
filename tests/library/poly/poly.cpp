// Polynomials, against term-by-term arithmetic.
#include "host/library/field/generator.hpp"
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

// Without an Rns, with that of AVX2, and with the processor's best.
std::vector<isoforge_kernels> kernels_for_polynomials() {
    if (!core::processor_runs_generated_kernels()) return {ISOFORGE_KERNELS_PORTABLE};
    return {ISOFORGE_KERNELS_PORTABLE, ISOFORGE_KERNELS_GENERATED, ISOFORGE_KERNELS_AUTO};
}

// One field for each base case of Karatsuba's method. The longest takes each choice of kernels.
std::unique_ptr<core::Field> each_field() {
    const std::string_view prime = GENERATE("2^127-1", "csidh-512", "csidh-1024");
    const std::vector all =
        prime == "csidh-1024" ? kernels_for_polynomials() : std::vector{ISOFORGE_KERNELS_AUTO};
    return core::make_field(limbs_of(parse_prime(prime)), {.kernels = GENERATE_REF(from_range(all))});
}

class Polynomials {
public:
    explicit Polynomials(std::unique_ptr<core::Field> field = each_field())
        : f(std::move(field)), ring(*f), n(f->limbs()), last_(f->one(), f->one() + n) {}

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
            if (!f->is_in_range_vartime(a.data + i * n)) return false;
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

// With all terms alike, a coefficient is a count times one product. The arithmetic needs no prime.
TEST_CASE("residues hold the longest sums of the largest elements, at any length") {
    constexpr std::size_t terms = core::Rns::most_terms;
    for (const isoforge_kernels kernels : kernels_for_polynomials()) {
        // The moduli have the least to spare at 409 bits for IFMA, and at 425 for AVX2.
        for (const unsigned bits : {193, 256, 409, 425, 831, 832, 1792, 4094, 4096}) {
            const Integer modulus = power(2, bits) - 5;
            Polynomials p(
                core::make_field(limbs_of(modulus), {.kernels = kernels, .skip_primality_test = true}));
            if (p.ring.rns() == nullptr) continue;
            CAPTURE(kernels, bits);
            const auto element = [&](const Integer& value) {
                Limbs limbs(p.n + 1);
                std::ranges::copy(limbs_of(value), limbs.begin());
                return limbs;
            };
            Limbs largest = element(2 * modulus - 1);
            if (largest.back() != 0 || !p.f->is_in_range_vartime(largest.data()))
                largest = element(modulus - 1);
            Limbs a;
            for (std::size_t i = 0; i < terms; ++i) a.insert(a.end(), largest.begin(), largest.end() - 1);
            Limbs room(p.ring.rns()->polynomial_limbs(terms));
            const Polynomial prepared = p.ring.prepare(room.data(), p.view(a), p.scratch(terms));
            for (const std::size_t first : {std::size_t{0}, terms - 3, 2 * terms - 4}) {
                Limbs r(7 * p.n);
                Limbs wanted(r.size());
                p.ring.multiply_window(r.data(), prepared, prepared, first, 7, p.scratch(terms));
                for (std::size_t k = first; k < std::min(first + 7, 2 * terms); ++k) {
                    Limb* const term = &wanted[(k - first) * p.n];
                    p.f->sqr(term, largest.data());
                    p.f->mul_small(term, term,
                                   static_cast<std::uint32_t>(std::min(k + 1, 2 * terms - 1 - k)));
                }
                REQUIRE(p.matches(p.view(r), wanted));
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
    for (const std::size_t count : {1, 2, 3, 7, 20, 45}) {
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
