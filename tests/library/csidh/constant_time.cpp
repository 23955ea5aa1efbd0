#include <array>
#include <random>

#include "host/library/protocols/csidh/action.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

// Seeded. Valgrind is told that what the action reveals is public, and nothing else.
class TrackedChance : public csidh::Chance {
public:
    void fill(std::span<std::uint8_t> bytes) override { std::ranges::generate(bytes, std::ref(random_)); }
    bool reveal(bool condition) override {
        std::array<bool, 1> copy{condition};
        mark_public(copy);
        return copy[0];
    }

private:
    std::mt19937 random_{1};
};

unsigned leaks_of(isoforge_csidh_variant variant, const char* prime, isoforge_kernels kernels) {
    const Field field(bytes_of(parse_prime(prime)), {1, kernels, true});
    const csidh::Parameters parameters(field);
    Csidh::Secret secret;
    for (const std::uint32_t l : parameters.primes()) secret.push_back(static_cast<std::int16_t>(l % 5 - 2));
    Bytes result(field.encoded_size());
    const Bytes wanted = Csidh(field, {ISOFORGE_CSIDH_FAST}).public_key(secret);

    mark_secret(secret);
    TrackedChance chance;
    Curve curve = parameters.curves().curve(field.element(0));
    const unsigned leaks = leaks_in([&] {
        csidh::GroupAction(parameters, {variant, 2}, chance).apply(curve, secret);
        field.encode(result, parameters.curves().coefficient(curve));
    });
    mark_public(result);
    CHECK(result == wanted);
    return leaks;
}

TEST_CASE("the exponents steer nothing but through the revealed coins") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        CHECK(leaks_of(ISOFORGE_CSIDH_CONSTANT_TIME, "csidh-512", kernels) == 0);
    }
    CHECK(leaks_of(ISOFORGE_CSIDH_FAST, "419", ISOFORGE_KERNELS_PORTABLE) > 0);
}

TEST_CASE("a new secret is initialised throughout") {
    Csidh csidh{Field(bytes_of(419))};
    CHECK(leaks_in([&] { csidh.validate(csidh.public_key(csidh.generate_secret())); }) == 0);
}

}  // namespace
}  // namespace isoforge::test
