// One source of formulas on each arithmetic. The device's turn is in tests/library/batch/push.cpp.
#include "host/library/batch/lanes/tile_arithmetic.hpp"
#include "host/library/circuit/circuit.hpp"
#include "host/library/field/make_field.hpp"
#include "host/library/isogeny/isogeny.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/library/chain/any_arithmetic.hpp"
#include "tests/library/curve/supersingular.hpp"

namespace isoforge::test {
namespace {

struct TileMemory {
    TileMemory(const core::Field& field, isoforge_lanes kind)
        : lanes(field, kind),
          value_bytes(field.encoded_size() / field.degree()),
          arithmetic(lanes, allocate(1)) {}

    core::Limb* allocate(std::size_t count) {
        return rows.emplace_back(core::allocate_aligned(count * lanes.tile_words())).get();
    }
    void load(core::Limb* r, const Encoded& bytes) const {
        lanes.decode(r, bytes.data(), lanes.lanes(), value_bytes);
    }
    void store(Encoded& bytes, const core::Limb* a) const {
        lanes.encode(bytes.data(), lanes.lanes(), value_bytes, a);
    }

    core::LaneField lanes;
    std::size_t value_bytes;
    std::vector<std::unique_ptr<core::Limb, core::FreeAligned>> rows;
    core::TileArithmetic arithmetic;
};

// Each result is from a circuit of all that has been recorded so far.
struct CircuitMemory {
    core::CircuitRecorder arithmetic;
    core::CircuitLanes lanes;
    FieldMemory scalar{arithmetic.field()};
    std::vector<const core::Limb*> inputs = {};
    std::size_t outputs = 0;

    core::Limb* allocate(std::size_t count) { return scalar.allocate(count); }
    void load(core::Limb* r, const Encoded& bytes) {
        core::Limb* const value = allocate(1);
        scalar.load(value, bytes);
        inputs.push_back(value);
        arithmetic.input(r);
    }
    void store(Encoded& bytes, const core::Limb* a) {
        arithmetic.output(a);
        core::Circuit circuit(arithmetic, lanes);
        for (std::size_t i = 0; i < inputs.size(); ++i) circuit.set_input(i, inputs[i]);
        circuit.run();
        core::Limb* const value = allocate(1);
        circuit.get_output(value, outputs++);
        scalar.store(bytes, value);
    }
};

std::vector<core::CircuitLanes> circuit_lanes_for(const core::Field& field) {
    if (!field.allows_ifma()) return {core::CircuitLanes::portable};
    return {core::CircuitLanes::portable, core::CircuitLanes::ifma};
}

TEST_CASE("a circuit runs the ladders and steps of the scalar field") {
    // The second has the fewest spare bits that a circuit takes.
    const char* const prime = GENERATE("2^127-1", "2^200-75", "sqisign-248");
    const Integer p = parse_prime(prime);
    const auto field = core::make_field(limbs_of(p), {.degree = p % 4 == 3 ? 2U : 1U});
    for (const core::CircuitLanes lanes : circuit_lanes_for(*field)) {
        for (const std::size_t place : {1, 2, 3}) {
            CAPTURE(prime, lanes);
            CircuitMemory memory{core::CircuitRecorder(*field), lanes};
            check_against_field(memory, *field, place, 1);
        }
    }
}

// Doubling piles up terms of both signs, to the bounds of the digits and of the value.
template <class Memory>
Encoded run_long_sums(Memory memory, const core::Field& field, const Encoded& start) {
    const auto& f = memory.arithmetic;
    core::Limb* const x = memory.allocate(1);
    core::Limb* const y = memory.allocate(1);
    memory.load(x, start);
    for (int round = 0; round < 30; ++round) {
        f.sqr(y, x);
        for (int i = 0; i < round; ++i) round % 2 == 0 ? f.add(x, x, y) : f.sub(x, x, y);
        f.mul(x, x, x);
        f.sub(x, f.zero(), x);
    }
    Encoded result(field.encoded_size());
    memory.store(result, x);
    return result;
}

TEST_CASE("a circuit keeps long sums in range, with any number of digits and spare bits") {
    for (unsigned digits = core::least_circuit_digits; digits <= core::most_circuit_digits; ++digits) {
        for (const unsigned spare : {8, 13, 59}) {
            const Integer top = power(2, 52 * digits - spare);
            // The arithmetic needs no prime. These have no shift, one digit of it, and the most.
            for (const Integer& p : {Integer(top - 5), Integer(top - power(2, 52) - 1), Integer(top - 1)}) {
                const auto field =
                    core::make_field(limbs_of(p), {.degree = 1 + digits % 2, .skip_primality_test = true});
                Encoded start = bytes_of(p - 2);
                start.resize(field->encoded_size(), 1);
                start.back() = 0;
                const Encoded wanted = run_long_sums(FieldMemory{*field}, *field, start);
                for (const core::CircuitLanes lanes : circuit_lanes_for(*field)) {
                    CAPTURE(p, lanes);
                    CHECK(run_long_sums(CircuitMemory{core::CircuitRecorder(*field), lanes}, *field, start) ==
                          wanted);
                }
            }
        }
    }
}

TEST_CASE("the lanes and a batch run the ladders and steps of the scalar field") {
    const auto field = core::make_field(limbs_of(parse_prime("2^127-1")), {.degree = GENERATE(1U, 2U)});
    for (const auto kind : {ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_PORTABLE_52}) {
        TileMemory tiles(*field, kind);
        CAPTURE(kind, field->degree());
        for (std::size_t first = 0; first < 8; first += tiles.lanes.lanes()) {
            check_against_field(tiles, *field, first, tiles.lanes.lanes());
        }
    }
    core::Batch batch(*field, nullptr, {});
    JobMemory jobs{batch};
    check_against_field(jobs, *field, 0, 11);
}

TEST_CASE("xisog_velu gives the codomain that an isogeny shares among its threads") {
    const auto field = core::make_field(limbs_of(parse_prime("2^127-1")), {});
    const core::Field& f = *field;
    FieldMemory memory{f};
    const auto t =
        core::make_view<core::Temporaries<core::Field, 4>>([&](std::size_t) { return memory.allocate(1); });
    const auto pair = [&](std::uint32_t value) {
        core::Limb* const limbs = memory.allocate(2);
        f.set_small(limbs, value);
        core::set_point(f, limbs, limbs);
        return limbs;
    };
    core::Limb* const curve = pair(5);
    core::Limb* const wanted = pair(0);
    core::Isogeny isogeny(f, 11, {ISOFORGE_METHOD_VELU});
    isogeny.set_kernel(pair(9), curve);
    isogeny.codomain(wanted);
    xisog_velu(f, curve_at(f, curve), curve_at(f, curve),
               core::row_at<core::EdwardsView>(f, isogeny.kernel_points()), 11, t);
    CHECK(is_infinity(f, curve) == 0);
    CHECK(points_equal(f, curve, wanted) != 0);
}

}  // namespace
}  // namespace isoforge::test
