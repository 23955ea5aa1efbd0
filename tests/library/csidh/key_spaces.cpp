// CSIDH on any prime, CTIDH's key spaces, and the keys of other libraries, through <isoforge/csidh.hpp>.
#include <cmath>
#include <map>
#include <set>

#include "host/library/protocols/csidh/space_planner.hpp"
#include "tests/library/csidh/seeded_chance.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using Secret = Csidh::Secret;

template <class Call>
isoforge_status status_of_call(const Call& call) try {
    static_cast<void>(call());
    return ISOFORGE_OK;
} catch (const Error& error) {
    return error.status();
}

Field csidh_field(const char* prime) { return Field(bytes_of(parse_prime(prime))); }

// What validation must say of A, by counting points.
isoforge_status verdict_by_counting(int a, int p) {
    const auto symbol = [modulus = Integer(p)](long n) { return mpz_si_kronecker(n, modulus.get_mpz_t()); };
    if (a == 2 || a == p - 2) return ISOFORGE_SINGULAR_CURVE;
    int trace = 0;
    for (long x = 0; x < p; ++x) trace += symbol(((x + a) * x + 1) * x);
    if (trace != 0) return ISOFORGE_NOT_SUPERSINGULAR;
    return symbol(a * a - 4) == 1 ? ISOFORGE_OUTSIDE_ORBIT : ISOFORGE_OK;
}

TEST_CASE("on tiny primes of any shape, the valid keys are the orbit, and every walk agrees") {
    std::map<isoforge_status, int> verdicts;
    for (const int p : {11, 19, 23, 47, 59, 71, 107, 179, 191, 239, 419, 431, 599, 659, 839}) {
        const Field field(bytes_of(p));
        Csidh fast(field, {ISOFORGE_CSIDH_FAST});
        Csidh constant_time(field);
        const auto count = static_cast<std::uint32_t>(fast.primes().size());
        Csidh batched(field, {}, {.batch_sizes = {count}, .bounds = {5}});
        SeededChance chance;
        for (int a = 0; a < p; ++a) {
            const Bytes key = bytes_of(a, field.encoded_size());
            INFO("p = " << p << ", A = " << a);
            const isoforge_status verdict = verdict_by_counting(a, p);
            ++verdicts[verdict];
            REQUIRE(isoforge_csidh_validate(fast, key.data(), key.size()) == verdict);
            if (verdict != ISOFORGE_OK) continue;
            Secret secret(count);
            csidh::KeySpace(count, std::array{count}, {}, 5).sample(secret, chance);
            const Csidh::Key result = fast.act(key, secret);
            REQUIRE(constant_time.act(key, secret) == result);
            REQUIRE(batched.act(key, secret) == result);
            for (std::int16_t& exponent : secret) exponent = static_cast<std::int16_t>(-exponent);
            REQUIRE(fast.act(result, secret) == key);
        }
    }
    CHECK(verdicts[ISOFORGE_OUTSIDE_ORBIT] > 0);
}

TEST_CASE("an action on a large prime refuses what validation does") {
    const Field field = csidh_field("2^300*3^4*5*7^2*11*433-1");
    const auto variant = GENERATE(ISOFORGE_CSIDH_CONSTANT_TIME, ISOFORGE_CSIDH_FAST);
    const std::uint32_t bound = GENERATE(0, 2);
    const std::uint32_t first_size = GENERATE(1, 4);
    Csidh csidh(field, {variant}, {.batch_sizes = {first_size, 5 - first_size}, .bounds = {bound, bound}});
    const Secret secret = csidh.generate_secret();
    std::set<isoforge_status> verdicts;
    for (int a = 0; a < 40; ++a) {
        const Bytes key = bytes_of(a, csidh.key_size());
        const isoforge_status verdict = isoforge_csidh_validate(csidh, key.data(), key.size());
        CHECK(status_of_call([&] { return csidh.act(key, secret); }) == verdict);
        verdicts.insert(verdict);
    }
    // A = 6 is supersingular, and 32 is a square where 8 divides p + 1.
    CHECK(verdicts ==
          std::set{ISOFORGE_OK, ISOFORGE_SINGULAR_CURVE, ISOFORGE_NOT_SUPERSINGULAR, ISOFORGE_OUTSIDE_ORBIT});
    CHECK_NOTHROW(csidh.act(csidh.public_key(secret), secret));
}

TEST_CASE("chosen primes with their own bounds act as they do among all") {
    const Field field = csidh_field("2^3*3*5^2*7*11*13*17*41-1");
    Csidh all(field, {ISOFORGE_CSIDH_FAST});
    Secret padded(all.primes().size());
    padded[1] = -3, padded[3] = 1;
    for (const auto variant : {ISOFORGE_CSIDH_FAST, ISOFORGE_CSIDH_CONSTANT_TIME}) {
        Csidh some(field, {variant}, {.primes = {5, 11, 17}, .bounds = {3, 2, 0}});
        CHECK(some.public_key(Secret{-3, 1, 0}) == all.public_key(padded));
        CHECK(std::abs(some.key_bits() - std::log2(7 * 5)) < 1e-9);
        CHECK(status_of_call([&] { return some.public_key(Secret{0, 0, 1}); }) ==
              ISOFORGE_EXPONENT_OUT_OF_RANGE);
    }
}

TEST_CASE("a space that does not fit the primes is refused, and a secret outside its space") {
    const Field field(bytes_of(419));
    const CsidhSpace misfits[] = {{.primes = {3, 11}},
                                  {.primes = {5, 3}},
                                  {.primes = {2, 3}},
                                  {.primes = {3, 3}},
                                  {.bounds = {1, 1}},
                                  {.bounds = {1, 1, 1001}},
                                  {.batch_sizes = {2, 2}, .bounds = {1, 1}},
                                  {.batch_sizes = {3, 0}, .bounds = {1, 1}},
                                  {.batch_sizes = {2, 1}, .bounds = {1}}};
    for (const CsidhSpace& space : misfits)
        CHECK(status_of_call([&] { return Csidh(field, {}, space); }) == ISOFORGE_INVALID_BATCHES);
    CHECK(status_of_call([&] { return Csidh::ctidh(field, 512); }) == ISOFORGE_INVALID_BATCHES);
    CHECK(status_of_call([] { return Csidh::ctidh(513); }) == ISOFORGE_INVALID_OPTION);

    Csidh csidh(field, {}, {.batch_sizes = {2, 1}, .bounds = {3, 1}});
    CHECK_NOTHROW(csidh.public_key(Secret{-2, 1, -1}));
    for (const Secret& secret : {Secret{-2, 2, 0}, {0, 0, 2}, {-32768, -32768, 0}})
        CHECK(status_of_call([&] { return csidh.public_key(secret); }) == ISOFORGE_OUTSIDE_KEY_SPACE);
}

TEST_CASE("keys are uniform on their space") {
    const std::array<std::uint32_t, 2> sizes{3, 1};
    const std::array<std::uint32_t, 2> bounds{3, 1};
    const csidh::KeySpace space(4, sizes, bounds, 0);
    constexpr int keys = 63 * 3;
    constexpr int draws_of_each = 100;
    CHECK(std::abs(space.bits() - std::log2(keys)) < 1e-9);

    SeededChance chance;
    std::map<Secret, int> counts;
    for (int draw = 0; draw < keys * draws_of_each; ++draw) {
        Secret secret(4);
        space.sample(secret, chance);
        space.require(secret, chance);
        ++counts[secret];
    }
    REQUIRE(counts.size() == keys);
    double chi_squared = 0;
    for (const auto& entry : counts) chi_squared += std::pow(entry.second - draws_of_each, 2) / draws_of_each;
    CHECK(chi_squared < keys + 4 * std::sqrt(2 * keys));
}

// Valgrind shows that a secret steers nothing but the revealed coins. This shows that they say nothing of it.
TEST_CASE("a step fails as often for every prime of its batch, real or dummy") {
    const Field field(bytes_of(419));
    const csidh::Parameters parameters(field);
    const csidh::KeySpace space(3, std::array{3U}, {}, 1);
    for (const Secret& secret : {Secret{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, 0}}) {
        // A try draws one fraction for its toss, and only that has 8 bytes.
        struct CountedTries : SeededChance {
            void fill(std::span<std::uint8_t> bytes) override {
                tries += bytes.size() == 8 ? 1 : 0;
                SeededChance::fill(bytes);
            }
            double tries = 0;
        } chance;
        csidh::GroupAction action(parameters, space, {}, chance);
        constexpr int walks = 2000;
        Curve curve = parameters.curves().curve(field.element(0));
        for (int walk = 0; walk < walks; ++walk) action.apply(curve, secret);
        // Without the toss, the primes 5 and 7 would take 1.25 and 1.17.
        CHECK(std::abs(chance.tries / walks - 1.5) < 0.08);
    }
}

TEST_CASE("the sets of highctidh have their primes and sizes") {
    for (const auto& [set, bits] : {std::pair{511U, 220}, {512, 256}, {1024, 256}, {2048, 220}}) {
        const Csidh csidh = Csidh::ctidh(set);
        Integer product = 4;
        for (const std::uint32_t prime : csidh.primes()) product *= prime;
        CHECK(product - 1 == parse_prime("ctidh-" + std::to_string(set)));
        CHECK(static_cast<int>(csidh.key_bits()) == bits);
    }
}

TEST_CASE("a planned space has its keys, and costs no more than the published one") {
    const Csidh published = Csidh::ctidh(512);
    const csidh::Parameters parameters(csidh_field("csidh-512"));
    const auto costs = csidh::ActionCosts::counted(parameters);
    const auto space_of = [](const CsidhSpace& lists) {
        return csidh::KeySpace(74, lists.batch_sizes, lists.bounds, 0);
    };
    const csidh::KeySpace ours = space_of(plan_key_space(parameters, costs, 256));
    CHECK(ours.bits() >= 256);
    CHECK(expected_cost(parameters, costs, ours.batches()) <
          1.02 * expected_cost(parameters, costs, space_of(published.space()).batches()));

    const Csidh small(csidh_field("2^3*3*5^2*7*11*13*17*41-1"));
    Csidh planned = small.planned(20);
    CHECK(planned.key_bits() >= 20);
    CHECK_NOTHROW(planned.validate(planned.public_key(planned.generate_secret())));
    for (const double bits : {0.0, 100.0, std::nan("")})
        CHECK(status_of_call([&] { return small.planned(bits); }) == ISOFORGE_INVALID_OPTION);
}

TEST_CASE("secrets are signed bytes for highctidh, and signed nibbles for CIRCL") {
    Csidh csidh{Field(bytes_of(419))};
    const Secret secret{1, -2, -8};
    for (const auto& [format, bytes] : {std::pair{ISOFORGE_KEYS_NATIVE, Bytes{1, 0, 0xfe, 0xff, 0xf8, 0xff}},
                                        {ISOFORGE_KEYS_HIGHCTIDH, {1, 0xfe, 0xf8}},
                                        {ISOFORGE_KEYS_CIRCL, {0x1e, 0x80}}}) {
        CHECK(csidh.export_secret(secret, format) == bytes);
        CHECK(csidh.import_secret(bytes, format) == secret);
    }
    const auto import = [&](const Bytes& bytes) {
        return status_of_call([&] { return csidh.import_secret(bytes, ISOFORGE_KEYS_CIRCL); });
    };
    CHECK(import({1, 0xfe, 0xf8}) == ISOFORGE_OTHER_KEY_ENCODING);
    CHECK(import({}) == ISOFORGE_WRONG_LENGTH);
    CHECK(import({0x1e, 0x81}) == ISOFORGE_EXPONENT_OUT_OF_RANGE);
    CHECK_THROWS_WITH(csidh.export_secret(Secret{8, 0, 0}, ISOFORGE_KEYS_CIRCL), mentions("bound"));
}

TEST_CASE("a key in another encoding is refused as that") {
    Csidh csidh = Csidh::ctidh(512);
    const Bytes plain = bytes_of(6, 64);
    const Bytes theirs = bytes_of((Integer(6) << 512) % parse_prime("ctidh-512"), 64);
    const auto import = [&](const Bytes& bytes, isoforge_key_format format) {
        return status_of_call([&] { return csidh.import_key(bytes, format); });
    };
    for (const auto format : {ISOFORGE_KEYS_HIGHCTIDH, ISOFORGE_KEYS_CIRCL}) {
        CHECK(csidh.export_key(plain, format) == theirs);
        CHECK(csidh.import_key(theirs, format) == plain);
        CHECK(import(plain, format) == ISOFORGE_OTHER_KEY_ENCODING);
        CHECK(import({theirs.rbegin(), theirs.rend()}, format) == ISOFORGE_OTHER_KEY_ENCODING);
        CHECK(import(bytes_of(5, 64), format) == ISOFORGE_NOT_SUPERSINGULAR);
        CHECK(import(bytes_of(6, 63), format) == ISOFORGE_WRONG_LENGTH);
    }
    CHECK(import(theirs, ISOFORGE_KEYS_NATIVE) == ISOFORGE_OTHER_KEY_ENCODING);
}

}  // namespace
}  // namespace isoforge::test
