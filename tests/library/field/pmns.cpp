#include <isoforge/error.hpp>

#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tests/library/field/oracle.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

std::unique_ptr<core::Field> field_on(const Integer& p, const core::PmnsBasis& basis, unsigned degree,
                                      isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO) {
    return core::make_field(
        limbs_of(p), {.degree = degree, .kernels = kernels, .skip_primality_test = true, .pmns = basis});
}

template <class Check>
void for_each_basis(Check check) {
    for (const Preset& preset : presets()) {
        const Integer p = parse_prime(preset.name);
        for (const FoundPmnsBasis& found : find_pmns_bases(p)) {
            INFO(preset.name << " " << found.shape() << " of degree " << found.basis.degree);
            check(p, found);
        }
    }
}

bool has_basis(const char* prime, const std::string& shape, const std::string& g, unsigned e) {
    return std::ranges::any_of(find_pmns_bases(parse_prime(prime)), [&](const FoundPmnsBasis& found) {
        return found.shape() == shape && found.g == g && found.basis.e == e;
    });
}

void check_bounds(const core::Field& field, const Limbs& a, const Limbs& b, const FoundPmnsBasis& found) {
    for (const auto operation : {&core::Field::add, &core::Field::sub, &core::Field::mul}) {
        Limbs r(field.limbs());
        (field.*operation)(r.data(), a.data(), b.data());
        for (std::size_t at = 0; at < r.size(); at += found.basis.limbs) {
            REQUIRE(core::bit_length_vartime({&r[at], found.basis.limbs}) <= found.bounds.rho_bits);
        }
    }
}

TEST_CASE("the finder gives the four bases of Bouvier and Imbert") {
    CHECK(has_basis("sike-p503", "10x1", "2^25*3^16", 3));
    CHECK(has_basis("sike-p503", "3x3", "2^84*3^53", 4));
    CHECK(has_basis("sike-p503", "4x4", "-2^125*3^80", 3));
    CHECK(has_basis("pmns-p736", "4x3", "2^91*3^59", 8));
}

TEST_CASE("the finder gives bases for other primes") {
    CHECK(has_basis("sike-p434", "4x2", "2^54*3^35", 27));
    CHECK(has_basis("sike-p610", "4x3", "2^77*3^48", 8));
    CHECK(has_basis("sike-p751", "3x4", "2^124*3^80", 3));
    CHECK(has_basis("esidh-p443", "3x3", "2^74*3^25*5^15", 9));
    CHECK(has_basis("esidh-p508", "3x3", "2^86*3^25*5^19", 3));
    CHECK(has_basis("esidh-p765", "7x2", "2^56*3^17*5^12", 2000));
    for (const char* prime : {"csidh-512", "2^255-19", "431"}) {
        CHECK_THROWS_WITH(best_pmns_basis(parse_prime(prime)), mentions("no PMNS basis"));
    }
}

TEST_CASE("every basis computes as GMP does") {
    for_each_basis([](const Integer& p, const FoundPmnsBasis& found) {
        for (const isoforge_kernels kernels : kernels_here()) {
            for (unsigned degree = found.basis.degree; degree <= 2; ++degree) {
                const auto field = field_on(p, found.basis, degree, kernels);
                check_ring(*field, 3);
                if (degree == 2) check_field(*field, 1);
            }
        }
    });
}

TEST_CASE("coefficients stay below rho, even from the largest ones") {
    for_each_basis([](const Integer& p, const FoundPmnsBasis& found) {
        const std::size_t l = found.basis.limbs;
        const Limbs top = core::shifted_left(limbs_of((Integer(1) << found.bounds.rho_bits) - 1), 0, l);

        for (const isoforge_kernels kernels : kernels_here()) {
            const auto field = field_on(p, found.basis, 2, kernels);
            Limbs largest;
            while (largest.size() < field->limbs()) largest.insert(largest.end(), top.begin(), top.end());
            const Limbs zero(largest.size());
            if (found.basis.degree == 1) {
                const Limbs part(largest.data(), largest.data() + field->base().limbs());
                check_ring_operations(Oracle(field->base()), part, part);
            }
            for (const auto& [a, b] : {std::pair(largest, largest), {zero, largest}, {largest, zero}}) {
                check_ring_operations(Oracle(*field), a, b);
                check_bounds(*field, a, b, found);
                if (found.basis.degree == 1) check_bounds(field->base(), a, b, found);
            }
        }
    });
}

TEST_CASE("Algorithm 1, which is portable, and Algorithm 3, which is generated, give the same coefficients") {
    for_each_basis([](const Integer& p, const FoundPmnsBasis& found) {
        const auto first = field_on(p, found.basis, found.basis.degree, ISOFORGE_KERNELS_PORTABLE);
        const auto third = field_on(p, found.basis, found.basis.degree);
        Oracle oracle(*first);
        Limbs wide(first->wide_limbs());
        first->mul_wide(wide.data(), oracle.element(oracle.sample()).data(),
                        oracle.element(oracle.sample()).data());
        Limbs by_first(first->limbs());
        Limbs by_third(first->limbs());
        first->reduce(by_first.data(), wide.data());
        third->reduce(by_third.data(), wide.data());
        REQUIRE(by_first == by_third);
    });
}

TEST_CASE("a basis that does not fit is refused") {
    const Integer p = parse_prime("sike-p503");
    const core::PmnsBasis good = best_pmns_basis(p);
    const auto refuses = [&](const Integer& prime, auto change) {
        core::PmnsBasis basis = good;
        change(basis);
        CHECK_THROWS_WITH(field_on(prime, basis, 1), mentions("PMNS basis"));
    };
    refuses(parse_prime("sike-p434"), [](core::PmnsBasis&) {});
    refuses(p, [](core::PmnsBasis& basis) { basis.e *= 2; });
    refuses(p, [](core::PmnsBasis& basis) { basis.e = 0; });
    refuses(p, [](core::PmnsBasis& basis) { basis.g.clear(); });
    refuses(p, [](core::PmnsBasis& basis) { basis.coefficients = ~0U; });
    refuses(p, [](core::PmnsBasis& basis) { basis.degree = 0; });
    for (const unsigned limbs : {0U, good.limbs - 1, 8U, ~0U}) {
        refuses(p, [&](core::PmnsBasis& basis) { basis.limbs = limbs; });
    }
    refuses(p, [&](core::PmnsBasis& basis) { basis = find_pmns_bases(p).back().basis; });  // of Fp2 itself
}

}  // namespace
}  // namespace isoforge::test
