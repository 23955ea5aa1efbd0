// The kernel of a circuit in AVX-512 IFMA, for each number of digits. IFMA reads only the low 52 bits of a
// factor, so no digit is ever masked.
#include <immintrin.h>

#include "host/library/circuit/code.hpp"

namespace isoforge::core {
namespace {

using Digit8 [[gnu::vector_size(64), gnu::may_alias]] = long long;

Digit8 in_all_lanes(std::uint64_t word) { return Digit8{} + static_cast<long long>(word); }

// Exchanges the blocks off the diagonal, of one word, of two and of four.
[[gnu::always_inline]] inline void transpose(Digit8* rows) {
    const auto exchange = [rows](int distance, auto low, auto high) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) {
            if ((i & distance) != 0) continue;
            const Digit8 first = rows[i];
            rows[i] = low(first, rows[i + distance]);
            rows[i + distance] = high(first, rows[i + distance]);
        }
    };
    exchange(
        4, [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11); },
        [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15); });
    exchange(
        2, [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13); },
        [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15); });
    exchange(
        1, [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14); },
        [](Digit8 a, Digit8 b) { return __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15); });
}

template <std::size_t n>
class IfmaRounds {
public:
    IfmaRounds(const CircuitModulus& p, std::uint64_t* slots) : p_(p), slots_(slots) {}

    [[gnu::flatten]] void run(const Gate* gate, const ProductRound* round, std::size_t count) const {
        for (const ProductRound* const end = round + count; round != end; ++round) {
            for (const Gate* const last = gate + round->gates; gate != last; ++gate) pass(*gate);
            Digit8 a[n];
            Digit8 b[n];
            Digit8 columns[vectors * circuit_lanes] = {};
            gather(b, round->b);
            gather(a, round->a);
#pragma GCC unroll 1
            for (const Digit8& digit : b) add_row(columns, a, digit);
            scatter(round->r, columns);
        }
    }

private:
    static constexpr std::size_t vectors = (n + circuit_lanes - 1) / circuit_lanes;

    [[nodiscard]] std::uint64_t* words(SlotIndex index) const {
        return slots_ + index * vectors * circuit_lanes;
    }
    [[nodiscard]] Digit8* slot(SlotIndex index) const { return reinterpret_cast<Digit8*>(words(index)); }

    // Sums and differences follow no pattern that a branch could learn.
    void pass(const Gate& gate) const {
        Digit8* const r = slot(gate.r);
        const Digit8* const a = slot(gate.a);
        const Digit8* const b = slot(gate.b);
        if (gate.operation <= Gate::sub) [[likely]] {
            const auto subtracts = static_cast<__mmask8>(-gate.operation);
            for (std::size_t v = 0; v < vectors; ++v)
                r[v] = _mm512_mask_sub_epi64(a[v] + b[v], subtracts, a[v], b[v]);
        } else if (gate.operation == Gate::is_zero) {
            write_zero_mask(p_, words(gate.r), words(gate.a));
        } else {
            const Digit8 mask = *slot(gate.operation);
            for (std::size_t v = 0; v < vectors; ++v) r[v] = (a[v] & mask) | (b[v] & ~mask);
        }
    }

    void gather(Digit8* digits, const SlotIndex* from) const {
#pragma GCC unroll 4
        for (std::size_t v = 0; v < vectors; ++v) {
            Digit8 rows[circuit_lanes];
#pragma GCC unroll 8
            for (std::size_t lane = 0; lane < circuit_lanes; ++lane) rows[lane] = slot(from[lane])[v];
            transpose(rows);
#pragma GCC unroll 8
            for (std::size_t k = 0; k < circuit_lanes; ++k) {
                const std::size_t i = v * circuit_lanes + k;
                if (i >= n) break;
                digits[i] = rows[k] + in_all_lanes(p_.bias[i]);
                if (i > 0) digits[i] += digits[i - 1] >> circuit_radix;
            }
        }
    }

    void scatter(const SlotIndex* to, Digit8* columns) const {
#pragma GCC unroll 4
        for (std::size_t v = 0; v < vectors; ++v) {
            Digit8* const rows = columns + v * circuit_lanes;
            transpose(rows);
#pragma GCC unroll 8
            for (std::size_t lane = 0; lane < circuit_lanes; ++lane) slot(to[lane])[v] = rows[lane];
        }
    }

    // columns = (columns + a digit + q multiplier) / radix.
    void add_row(Digit8* columns, const Digit8* a, Digit8 digit) const {
        Digit8 lowest = _mm512_madd52lo_epu64(columns[0], a[0], digit);
#pragma GCC unroll 32
        for (std::size_t j = 0; j < n; ++j) {
            columns[j] = j + 1 < n ? _mm512_madd52lo_epu64(columns[j + 1], a[j + 1], digit) : Digit8{};
            columns[j] = _mm512_madd52hi_epu64(columns[j], a[j], digit);
        }
        Digit8 q = lowest;
        if (p_.shift == 0) {
            q = _mm512_madd52lo_epu64(Digit8{}, lowest, in_all_lanes(p_.inverse));
            lowest = _mm512_madd52lo_epu64(lowest, q, in_all_lanes(p_.multiplier[0]));
            columns[0] = _mm512_madd52hi_epu64(columns[0], q, in_all_lanes(p_.multiplier[0]));
        }
        columns[0] += lowest >> circuit_radix;
        add_multiplier<n - 1>(columns, q);
    }

    template <std::size_t j>
    void add_multiplier(Digit8* columns, Digit8 q) const {
        if constexpr (j > 0) {
            if (j < p_.shift) return;
            const Digit8 factor = in_all_lanes(p_.multiplier[j]);
            columns[j] = _mm512_madd52hi_epu64(columns[j], q, factor);
            columns[j - 1] = _mm512_madd52lo_epu64(columns[j - 1], q, factor);
            add_multiplier<j - 1>(columns, q);
        }
    }

    const CircuitModulus& p_;
    std::uint64_t* slots_;
};

template <std::size_t n>
void run_with_digits(const CircuitModulus& p, std::uint64_t* slots, const Gate* gates,
                     const ProductRound* rounds, std::size_t count) {
    if constexpr (n < most_circuit_digits) {
        if (p.digits > n) return run_with_digits<n + 1>(p, slots, gates, rounds, count);
    }
    IfmaRounds<n>(p, slots).run(gates, rounds, count);
}

}  // namespace

void run_circuit_ifma(const CircuitModulus& p, std::uint64_t* slots, const Gate* gates,
                      const ProductRound* rounds, std::size_t count) {
    run_with_digits<least_circuit_digits>(p, slots, gates, rounds, count);
}

}  // namespace isoforge::core
