// Arithmetic for CpuLanes as plain loops, which the compiler may put into whatever vectors the processor has.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "host/finder/search/kernel/box_tests.hpp"

namespace isoforge::search {

struct Portable : PlainBoxTests {
    static constexpr unsigned count = 4;
    using Word = std::array<std::uint32_t, count>;
    using Carry = Word;
    using Mask = Word;

    template <class Function>
    static Word each(Function function) {
        Word result;
        for (unsigned i = 0; i < count; ++i) result[i] = static_cast<std::uint32_t>(function(i));
        return result;
    }

    static Word load(const std::uint32_t* row) {
        return each([row](unsigned i) { return row[i]; });
    }
    static void store(std::uint32_t* row, Word x) { std::memcpy(row, x.data(), sizeof x); }

    static Word look_up(const std::uint32_t* table, Word indices) {
        return each([&](unsigned i) { return table[indices[i]]; });
    }

    static Word mul_add(Word x, Word k, Word y, Carry& carry) {
        return each([&](unsigned i) {
            const std::uint64_t sum = std::uint64_t{x[i]} * k[i] + y[i] + carry[i];
            carry[i] = sum >> 32;
            return sum;
        });
    }
    static Word mul_add(Word x, std::uint32_t k, Word y, Carry& carry) {
        return mul_add(x, {k, k, k, k}, y, carry);
    }
    static Word mul_add(Word x, std::uint32_t k, Carry& carry) { return mul_add(x, k, Word{}, carry); }

    static Word high_of_product(Word high, Word low, std::uint32_t k, std::uint32_t addend) {
        return each([&](unsigned i) { return high[i] * k + (std::uint64_t{low[i]} * k >> 32) + addend; });
    }
    static Word high_of_sum(Word x, std::uint32_t k, Word y, std::uint32_t l) {
        return each([&](unsigned i) { return (std::uint64_t{x[i]} * k + std::uint64_t{y[i]} * l) >> 32; });
    }
    static Word plus(Word x, Word y) {
        return each([&](unsigned i) { return x[i] + y[i]; });
    }
    static Word plus(Word x, std::uint32_t k) {
        return each([&](unsigned i) { return x[i] + k; });
    }
    static Word times(Word x, std::uint32_t k) {
        return each([&](unsigned i) { return x[i] * k; });
    }
    static Word shift_in(Word high, Word low, unsigned bits) {
        return each([&](unsigned i) { return (std::uint64_t{high[i]} << 32 | low[i]) << bits >> 32; });
    }
    static Word min(Word x, Word y) {
        return each([&](unsigned i) { return std::min<std::int32_t>(x[i], y[i]); });
    }

    static Mask less(Word x, std::int32_t k) {
        return each([&](unsigned i) { return static_cast<std::int32_t>(x[i]) < k ? UINT32_MAX : 0; });
    }
    static Mask either(Mask a, Mask b) {
        return each([&](unsigned i) { return a[i] | b[i]; });
    }
    static Word mark(Word marks, Mask mask) {
        return each([&](unsigned i) { return 2 * marks[i] - mask[i]; });
    }

    static unsigned nonzero_lanes(Word x) {
        unsigned lanes = 0;
        for (unsigned i = 0; i < count; ++i) lanes |= (x[i] != 0 ? 1U : 0U) << i;
        return lanes;
    }

    using Real = double;
    static constexpr unsigned reals_in_word = count;
    using Reals = std::array<Real, reals_in_word>;

    static Reals to_reals(Word x) {
        Reals reals;
        for (unsigned i = 0; i < count; ++i) reals[i] = static_cast<std::int32_t>(x[i]);
        return reals;
    }
    static Word to_word(const Reals& r) {
        return each([&](unsigned i) { return static_cast<std::int32_t>(r[i]); });
    }
    static Real rough_quotient(Real r, Real s, double least) {
        return std::abs(s) < least ? 0 : std::rint(r / s);
    }
    static bool any_both_reach(Real r, Real s, double least) {
        return std::min(std::abs(r), std::abs(s)) >= least;
    }
};

}  // namespace isoforge::search
