// The Montgomery fields against GMP, on every back end that runs here.
#include <isoforge/error.hpp>

#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/library/field/oracle.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

// Calls `check` with Fp and, if it exists, Fp2. The modulus is not tested.
template <class Check>
void for_each_field(const Integer& p, Check check) {
    for (const isoforge_kernels kernels : kernels_here()) {
        for (unsigned degree = 1; degree <= (p % 4 == 3 ? 2 : 1); ++degree) {
            INFO("kernels " << kernels);
            check(*core::make_field(limbs_of(p),
                                    {.degree = degree, .kernels = kernels, .skip_primality_test = true}));
        }
    }
}

bool is_accepted(const Integer& n) {
    try {
        return core::make_field(limbs_of(n), {.kernels = ISOFORGE_KERNELS_PORTABLE}) != nullptr;
    } catch (const Error& error) {
        REQUIRE(error.status() == ISOFORGE_COMPOSITE_MODULUS);
        return false;
    }
}

// An odd modulus of that length, whose `ones` lowest bits are set.
Integer random_modulus(gmp_randclass& random, unsigned bits, unsigned ones) {
    return random.get_z_bits(bits) | Integer(1) << (bits - 1) |
           ((Integer(1) << std::min(ones, bits - 1)) - 1);
}

TEST_CASE("ring operations are right at every limb count") {
    gmp_randclass random(gmp_randinit_default);
    for (unsigned limbs = 1; limbs <= ISOFORGE_MAX_MODULUS_BITS / 64; ++limbs) {
        const unsigned ones = limbs % 2 == 0 ? 2 : 64 * (limbs * 7 % 23 % limbs) + 2;
        // Past the lengths that fuse it, Fp2 is the same code throughout.
        const Integer modulus = random_modulus(random, 64 * limbs - limbs % 5, ones);
        for_each_field(modulus, [&](const core::Field& field) {
            if (field.degree() == 1 || limbs < 20 || limbs % 32 == 0) check_ring(field, 1);
        });
    }
}

TEST_CASE("ring operations are right for every radix and number of spare bits") {
    gmp_randclass random(gmp_randinit_default);
    for (unsigned limbs = 1; limbs <= 18; ++limbs) {
        for (unsigned shift = 0; shift < limbs; ++shift) {
            for (const unsigned spare : {0, 1, 2, 3, 4, 61}) {
                // The top bits are set, since the bounds are tightest there.
                const unsigned bits = 64 * limbs - spare;
                const Integer top = (Integer(0xff) << bits) >> 8;
                for_each_field(random_modulus(random, bits, 64 * shift + 2) | top,
                               [](const core::Field& field) { check_ring(field, 2); });
            }
        }
    }
}

TEST_CASE("words 0 and 1 of the multiplier may stand anywhere") {
    gmp_randclass random(gmp_randinit_default);
    for (const unsigned limbs : {2, 3, 4, 5, 7, 11, 12, 13, 17, 29}) {
        for (unsigned round = 0; round < 24; ++round) {
            Integer n = 1 + random.get_z_bits(round % 2 * (64 - round % 5));
            for (unsigned limb = 1; limb < limbs; ++limb) {
                const Integer kind = random.get_z_range(3);
                n = (n << 64) + (kind == 2 ? Integer(random.get_z_bits(64)) : kind);
            }
            for_each_field(n % 2 == 0 ? n - 1 : n, [](const core::Field& field) { check_ring(field, 2); });
        }
    }
}

TEST_CASE("the presets compute as GMP does") {
    for (const Preset& preset : presets()) {
        const Integer p = parse_prime(preset.name);
        const bool is_large = bit_length(p) > 1100;
        for_each_field(p, [&](const core::Field& field) {
            check_ring(field, is_large ? 2 : 20);
            if (bit_length(p) < 4200 || (field.is_generated() && field.degree() == 1))
                check_field(field, is_large ? 1 : 6);
        });
    }
}

TEST_CASE("inverses and roots are right on primes of other shapes") {
    // The least primes from these on. Among them are p = 1 modulo 4, 2^32, 2^96 and 2^534, whose roots need a
    // discrete logarithm.
    for (const char* p :
         {"2^61-1", "2^64-59", "2^64-2^32+1", "2^64+13", "2^127-1", "2^224-2^96+1", "2^255-19", "2^256-189",
          "2^256-2^224+2^192+2^96-1", "2^521-1", "3*2^534+1", "2^1983"}) {
        Integer prime = parse_prime(p) - 1;
        mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
        for_each_field(prime, [](const core::Field& field) {
            check_ring(field, 10);
            check_field(field, 10);
        });
    }
}

TEST_CASE("inverses are right at every length up to 40 limbs") {
    gmp_randclass random(gmp_randinit_default);
    for (unsigned bits = 8; bits <= 40 * 64; bits += 8) {
        const auto field =
            core::make_field(limbs_of(random_modulus(random, bits, 1)), {.skip_primality_test = true});
        Oracle oracle(*field);
        Value a = oracle.sample();
        while (gcd(a.real, oracle.p) != 1) a = oracle.sample();
        Limbs r = oracle.element(a);
        field->invert(r.data(), r.data());
        REQUIRE(oracle.mul(oracle.value(r), a) == Value{1});
    }
}

TEST_CASE("tiny fields are right on every element") {
    for (const unsigned p : {3, 5, 7, 11, 13, 17, 19, 31, 41, 97, 257}) {
        for_each_field(p, [&](const core::Field& field) {
            const Oracle oracle(field);
            std::vector<Value> all(field.degree() == 1 ? p : p * p);
            for (unsigned i = 0; i < all.size(); ++i) all[i] = {i % p, i / p};
            for (const Value& a : all) {
                check_field_operations(oracle, a);
                if (all.size() >= 50) continue;
                for (const Value& b : all)
                    check_ring_operations(oracle, oracle.element(a), oracle.element(b));
            }
        });
    }
}

TEST_CASE("the primality test agrees with GMP") {
    for (const Integer& start :
         {Integer(1), Integer(65001), Integer("18446744073709550001"), Integer(power(3, 200))}) {
        for (Integer n = start; n < start + 3000; n += 2) REQUIRE(is_accepted(n) == is_probable_prime(n));
    }
}

TEST_CASE("the primality test sees through pseudoprimes") {
    // Strong pseudoprimes to base 2, squares of Wieferich primes, and strong Lucas pseudoprimes. None has a
    // small factor, so each half of the test must catch what the other lets through.
    for (const char* n :
         {"1373653", "25326001", "3825123056546413051", "2^67-1", "2^128+1", "2^257-1", "1093^2", "3511^2",
          "161027", "176399", "189419", "192509", "231703", "(2^127-1)^2"}) {
        INFO(n);
        CHECK_FALSE(is_accepted(parse_prime(n)));
    }
    for (const char* p : {"sike-p751", "csidh-1792", "2^521-1", "3*2^534+1", "2^255-19"})
        CHECK(is_accepted(parse_prime(p)));
}

}  // namespace
}  // namespace isoforge::test
