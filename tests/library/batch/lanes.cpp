#include "host/toolkit/number/presets.hpp"
#include "tests/library/batch/checks.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

// The portable lanes, and whichever others this processor has.
std::vector<Target> all_lanes() {
    const Reference reference("431", 1);
    std::vector<Target> targets{{{}, {.lanes = ISOFORGE_LANES_PORTABLE_29}},
                                {{}, {.lanes = ISOFORGE_LANES_PORTABLE_52}}};
    for (const auto lanes : {ISOFORGE_LANES_AVX2, ISOFORGE_LANES_AVX512_IFMA}) {
        const Target target{{}, {.lanes = lanes}};
        if (status_of([&] { target.open(reference); }) != ISOFORGE_NO_SUCH_LANES) targets.push_back(target);
    }
    return targets;
}

void check_all_lanes(const Integer& p) {
    for (const Target& target : all_lanes()) {
        check_arithmetic(target, Reference(p, 1), 27);
        if (p % 4 == 3) check_arithmetic(target, Reference(p, 2), 27);
    }
}

}  // namespace

TEST_CASE("lanes match GMP on every preset") {
    for (const Preset& preset : presets()) check_all_lanes(parse_prime(preset.name));
}

TEST_CASE("lanes match GMP with up to three spare bits in a limb") {
    for (const unsigned radix : {29, 52}) {
        for (unsigned limbs = 1; limbs <= 17; ++limbs) {
            for (const unsigned spare : {0, 1, 2, 3}) check_all_lanes(prime_below(radix * limbs - spare));
        }
    }
    for (const int p : {3, 5, 7, 431}) check_all_lanes(p);
}

TEST_CASE("sums in the lanes are right where their leading bits say least") {
    // Within a few units of the low limbs from 0, p and 2p, whichever form each operand has.
    for (const unsigned bits : {5, 29, 52, 58, 104, 127, 520}) {
        const Reference reference(prime_below(bits), 1);
        const Bytes a = reference.sample(64, 1);
        for (const Target& target : all_lanes()) {
            const Vector x(target.open(reference), a);
            Vector zero(x.batch(), x.size());
            Vector sum = x.clone();
            for (int turn = 0; turn < 8; ++turn) {
                zero.sub(turn % 2 == 0 ? sum : x, sum);
                zero.add(zero, zero);
                sum.sub(sum, zero);
                sum.add(zero, sum);
                sum.sub(sum, zero);
            }
            CHECK(sum.store() == a);
            CHECK(zero.store() == Bytes(a.size()));
        }
    }
}

TEST_CASE("columns do not overflow at the last size of each radix") {
    // These are not all prime, which products do not need. Nearly all their bits are ones.
    for (const unsigned bits : {860, 898, 899, 3555, 3556, 13796, 13797, 16384})
        check_all_lanes(power(2, bits) - 5);
}

TEST_CASE("every operation works at every length, on any threads, with aliased outputs") {
    for (Target target : all_lanes()) {
        for (const unsigned degree : {1, 2}) {
            const Reference reference("sike-p751", degree);
            for (const std::size_t length : {0, 1, 31, 33}) check_operations(target, reference, length);
        }
        target.options.threads = 3;
        check_operations(target, Reference("sike-p434", 1), 3001);
    }
}

TEST_CASE("powers take any exponent") { check_exponents({}); }
TEST_CASE("a million elements") { check_a_million({{}, {.threads = 2}}); }
TEST_CASE("bad input is refused and changes nothing") { check_refusals({}); }

TEST_CASE("words are imported and exported in the documented layout") {
    const Reference reference("2^61-1", 2);
    Vector x(Batch(reference.field()), 2);
    std::vector<std::uint32_t> words{1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8, 0};
    x.import_words(words.data(), 3);
    CHECK(x.store() == reference.encode({0x200000001, 0x400000003, 0x600000005, 0x800000007}));
    std::vector<std::uint32_t> exported(words.size(), 9);
    x.export_words(exported.data(), 3);
    CHECK(exported == words);
    words.back() = 1;
    CHECK_THROWS_WITH(x.import_words(words.data(), 3), "element 1 is not below p");
}

TEST_CASE("lanes give the known answers", "[shared]") {
    for (const Target& target : all_lanes()) {
        const auto field_jobs = shared_path("vectors/field.jsonl");
        CHECK(check_known_answers(target, field_jobs) == 1937);
        const auto reported_jobs = shared_path("vectors/reported.jsonl");
        CHECK(check_known_answers(target, reported_jobs) == 30);
    }
}
