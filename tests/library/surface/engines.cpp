// The lanes against the plain engine, at the longest moduli that each of their kernels takes.
#include "host/library/field/make_field.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/surface/engine.hpp"
#include "host/toolkit/number/integer.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using core::Limb;

// Every operation, each on the results of others. Returns the residues of all the results, and the masks.
std::vector<Limb> engine_transcript(const core::Field& f, const core::ThetaEngine& engine,
                                    const std::vector<Limb>& inputs) {
    const std::size_t size = engine.octet_limbs();
    core::ScratchMemory memory(engine.scratch_limbs());
    core::Slots slots(4, 2 * size);
    Limb* const halves = slots[0];
    Limb* const pair = slots[1];
    Limb* const step = slots[2];
    Limb* const reciprocals = slots[3];
    for (std::size_t i = 0; i < 4; ++i)
        engine.load(slots[i / 2] + i % 2 * size, &inputs[i * core::octet_elements * f.limbs()]);

    std::vector<Limb> transcript;
    for (int round = 0; round < 2; ++round) engine.double_halves(halves, halves, memory.scratch());
    engine.embed(halves, halves, pair, memory.scratch());
    for (int round = 0; round < 2; ++round) {
        const core::StepFindings found = engine.find_step(step, pair, memory.scratch());
        transcript.insert(transcript.end(),
                          {found.has_zero_in_dual, found.has_zero_in_null, found.is_untested,
                           found.is_isotropic, engine.find_reciprocals(reciprocals, step)});
        engine.push(pair, halves, step);
        engine.double_pair(pair, pair, reciprocals);
    }
    std::vector<Limb> elements(core::octet_elements * f.limbs());
    for (const Limb* const octet : {halves, pair, step, reciprocals}) {
        engine.store(elements.data(), octet, memory.scratch());
        for (std::size_t at = 0; at < elements.size(); at += f.limbs()) {
            transcript.resize(transcript.size() + f.residue_limbs());
            f.to_residues(&transcript[transcript.size() - f.residue_limbs()], &elements[at]);
        }
    }
    return transcript;
}

// Returns how many kinds of lanes took the modulus, which need not be prime.
int compare_engines(const Integer& p, gmp_randclass& random) {
    INFO(to_hex(p));
    const auto f = core::make_field(
        limbs_of(p), {.degree = 2, .kernels = ISOFORGE_KERNELS_PORTABLE, .skip_primality_test = true});
    const auto plain = core::make_field_theta_engine(*f);
    int kinds = 0;
    for (const isoforge_lanes kind : {ISOFORGE_LANES_AVX2, ISOFORGE_LANES_AVX512_IFMA}) {
        const auto lanes = core::make_lane_theta_engine(*f, kind);
        if (!lanes) continue;
        ++kinds;
        for (const bool is_extreme : {false, true}) {
            std::vector<Limb> inputs(4 * core::octet_elements * f->limbs());
            for (std::size_t at = 0; at < inputs.size(); at += f->limbs()) {
                std::vector<Limb> residues(f->residue_limbs());
                for (const std::size_t part : {std::size_t{0}, f->modulus().size()}) {
                    const Integer value = (p - 1 + random.get_z_range(is_extreme ? 3 : p)) % p;
                    std::ranges::copy(limbs_of(value), &residues[part]);
                }
                f->from_residues(&inputs[at], residues.data());
            }
            INFO(lanes->name());
            REQUIRE(engine_transcript(*f, *lanes, inputs) == engine_transcript(*f, *plain, inputs));
        }
    }
    return kinds;
}

TEST_CASE("the lanes compute what the field does, for every length and shape of modulus") {
    gmp_randclass random(gmp_randinit_default);
    int compared = 0;
    for (const unsigned bits : {3, 64, 135, 146, 147, 250, 251, 354, 396, 406, 494, 510, 512, 666, 874}) {
        const Integer top = power(2, bits);
        for (const Integer& gap : {Integer(1), Integer(5), Integer(power(2, bits / 2 + 1) + 1)})
            compared += compare_engines(top - gap, random);
    }
    if (compared == 0) WARN("this processor has no lanes");
    CHECK(compare_engines(power(2, 875) - 1, random) == 0);
}

}  // namespace
}  // namespace isoforge::test
