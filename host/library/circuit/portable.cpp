// The plain twin of ifma.cpp, one lane after another.
#include "host/library/circuit/code.hpp"
#include "host/library/circuit/radix.hpp"

namespace isoforge::core {
namespace {

void add_split_product(Limb* columns, Limb a, Limb b) {
    const DoubleLimb product = DoubleLimb{a} * b;
    columns[0] += static_cast<Limb>(product) & circuit_digit_mask;
    columns[1] += static_cast<Limb>(product >> circuit_radix);
}

void multiply_in_one_lane(const CircuitModulus& p, Limb* r, const Limb* a, const Limb* b) {
    const std::size_t n = p.digits;
    Limb columns[2 * most_circuit_digits] = {};
    for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) add_split_product(columns + i + j, a[j], b[i]);
        const Limb q = columns[i] * p.inverse & circuit_digit_mask;
        for (std::size_t j = p.shift; j < n; ++j) add_split_product(columns + i + j, q, p.multiplier[j]);
        columns[i + 1] += columns[i] >> circuit_radix;
    }
    std::fill(std::copy_n(columns + n, n, r), r + p.slot_words, 0);
}

}  // namespace

// A product is below 2p, where zero has the two forms 0 and p.
void write_zero_mask(const CircuitModulus& p, Limb* mask, const Limb* product) {
    constexpr CircuitModulus::Digits no_bias = {};
    CircuitModulus::Digits digits;
    carry_digits(digits, product, no_bias, p.digits);
    Limb unlike_p = 0;
    for (std::size_t i = 0; i < p.digits; ++i) unlike_p |= digits[i] ^ p.p[i];
    std::fill_n(mask, p.slot_words, limbs_are_zero(digits, p.digits) | mask_of_zero(unlike_p));
}

void run_circuit_portable(const CircuitModulus& p, Limb* slots, const Gate* gates, const ProductRound* rounds,
                          std::size_t count) {
    const auto slot = [&](SlotIndex index) { return slots + index * p.slot_words; };
    for (const ProductRound& round : std::span(rounds, count)) {
        for (const auto [r, a, b, operation] : std::span(gates, round.gates)) {
            if (operation == Gate::is_zero) {
                write_zero_mask(p, slot(r), slot(a));
            } else if (operation >= Gate::first_mask) {
                select_limbs(slot(r), slot(a), slot(b), p.slot_words, *slot(operation));
            } else {
                for (std::size_t i = 0; i < p.slot_words; ++i)
                    slot(r)[i] = operation == Gate::add ? slot(a)[i] + slot(b)[i] : slot(a)[i] - slot(b)[i];
            }
        }
        gates += round.gates;

        CircuitModulus::Digits a[circuit_lanes];
        CircuitModulus::Digits b[circuit_lanes];
        for (std::size_t lane = 0; lane < circuit_lanes; ++lane) {
            carry_digits(a[lane], slot(round.a[lane]), p.bias, p.digits);
            carry_digits(b[lane], slot(round.b[lane]), p.bias, p.digits);
        }
        for (std::size_t lane = 0; lane < circuit_lanes; ++lane)
            multiply_in_one_lane(p, slot(round.r[lane]), a[lane], b[lane]);
    }
}

}  // namespace isoforge::core
