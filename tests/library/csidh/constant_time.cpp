#include <array>

#include "host/library/protocols/csidh/key_formats.hpp"
#include "tests/library/csidh/seeded_chance.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

// Valgrind is told that every random byte is secret, and that only what the action reveals is public.
class TrackedChance : public SeededChance {
public:
    void fill(std::span<std::uint8_t> bytes) override {
        SeededChance::fill(bytes);
        mark_secret(bytes);
    }
    bool reveal(bool condition) override {
        std::array<bool, 1> copy{condition};
        mark_public(copy);
        return copy[0];
    }
};

// The life of a secret: drawn, stored, read, checked and applied, with its result encoded.
unsigned leaks_of(const Field& field, const CsidhOptions& options, const CsidhSpace& lists) {
    const csidh::Parameters parameters(field, lists.primes);
    Csidh::Secret secret(parameters.primes().size());
    const csidh::KeySpace space(secret.size(), lists.batch_sizes, lists.bounds, options.bound);
    Bytes result(field.encoded_size());
    TrackedChance chance;
    const unsigned leaks = leaks_in([&] {
        space.sample(secret, chance);
        mark_secret(secret);
        for (const auto format : {ISOFORGE_KEYS_NATIVE, ISOFORGE_KEYS_HIGHCTIDH, ISOFORGE_KEYS_CIRCL}) {
            Bytes stored(csidh::secret_size(secret.size(), format));
            export_secret(stored, secret, format, chance);
            import_secret(secret, stored, format, chance);
        }
        space.require(secret, chance);
        const Curve curve =
            csidh::GroupAction(parameters, space, options, chance).apply_to_key(field.element(0), secret);
        field.encode(result, parameters.curves().coefficient(curve));
        Bytes exported(csidh::key_size(field, ISOFORGE_KEYS_HIGHCTIDH));
        export_key(exported, field, result, ISOFORGE_KEYS_HIGHCTIDH, chance);
    });
    mark_public(secret);
    mark_public(result);
    CHECK(result == Csidh(field, {ISOFORGE_CSIDH_FAST, options.bound}, lists).public_key(secret));
    return leaks;
}

Field field_under_valgrind(const char* prime, isoforge_kernels kernels) {
    return Field(bytes_of(parse_prime(prime)), {1, kernels, true});
}

TEST_CASE("a secret steers nothing but through the revealed coins") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        const Field field = field_under_valgrind("csidh-512", kernels);
        CsidhSpace ctidh = Csidh::ctidh(field, 512).space();
        for (std::uint32_t& bound : ctidh.bounds) bound = std::min(bound, 3U);
        CHECK(leaks_of(field, {.bound = 1}, {}) == 0);
        CHECK(leaks_of(field, {}, ctidh) == 0);

        const Field other = field_under_valgrind("2^3*3*5^2*7*11*13*17*41-1", kernels);
        const CsidhSpace some{.primes = {3, 5, 11, 13, 17}, .batch_sizes = {2, 3}, .bounds = {4, 4}};
        CHECK(leaks_of(other, {.method = ISOFORGE_METHOD_SQRT_VELU}, some) == 0);
    }
    CHECK(leaks_of(field_under_valgrind("419", ISOFORGE_KERNELS_PORTABLE), {ISOFORGE_CSIDH_FAST}, {}) > 0);
}

TEST_CASE("a new secret is initialised throughout") {
    Csidh csidh{Field(bytes_of(419))};
    CHECK(leaks_in([&] { csidh.validate(csidh.public_key(csidh.generate_secret())); }) == 0);
}

}  // namespace
}  // namespace isoforge::test
