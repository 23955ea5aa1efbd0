// Montgomery arithmetic in a reduced radix, written once over a lane type. A lane type gives:
//   Vector                 64-bit lanes, with the operators of GCC's vector extension
//   rows                   how many rows of a product fit in its registers at once
//   register_limbs         the longest number whose whole product does
//   splits_products        whether a product is added as two halves
//   add_low(sum, a, b)     sum + a * b, or its low half; only the radix's bits of a and b need be right
//   add_high(sum, a, b)    sum + its high half
#pragma once

#include "host/library/batch/lanes/lane_kernels.hpp"

namespace isoforge::core {

template <class Lanes>
class LaneArithmetic {
    using Vector = typename Lanes::Vector;
    using Word = std::uint64_t;

public:
    static constexpr LaneKernels kernels(isoforge_lanes kind, const char* name) {
        return {kind,
                name,
                lanes,
                Lanes::rows,
                Lanes::splits_products,
                &binary<&LaneArithmetic::add>,
                &binary<&LaneArithmetic::sub>,
                &binary<&LaneArithmetic::mul>,
                &unary<&LaneArithmetic::sqr>,
                &binary<&LaneArithmetic::mul_quadratic>,
                &unary<&LaneArithmetic::sqr_quadratic>,
                &unary<&LaneArithmetic::tighten>,
                &select,
                &swap_if};
    }

private:
    static constexpr std::size_t lanes = sizeof(Vector) / sizeof(Word);
    static constexpr std::size_t max_limbs = max_lane_number / (Lanes::splits_products ? 8 : 4);

    explicit LaneArithmetic(const LaneModulus& p)
        : p_(p),
          n_(p.limbs),
          bits_(Lanes::splits_products ? Vector{} + 52 : *vectors(p.radix_in_lanes)),
          mask_(Vector{} + ((Word{1} << p.radix_bits) - 1)) {}

    static const Vector* vectors(const Word* words) { return reinterpret_cast<const Vector*>(words); }

    template <auto operation>
    [[gnu::flatten]] static void unary(const LaneModulus& p, Word* r, const Word* a) {
        (LaneArithmetic(p).*operation)(reinterpret_cast<Vector*>(r), vectors(a));
    }

    template <auto operation>
    [[gnu::flatten]] static void binary(const LaneModulus& p, Word* r, const Word* a, const Word* b) {
        (LaneArithmetic(p).*operation)(reinterpret_cast<Vector*>(r), vectors(a), vectors(b));
    }

    static void select(Word* r, const Word* a, const Word* b, const Word* masks, std::size_t count) {
        Vector mask;
        __builtin_memcpy(&mask, masks, sizeof mask);
        for (std::size_t i = 0; i < count; ++i) {
            reinterpret_cast<Vector*>(r)[i] = vectors(b)[i] ^ ((vectors(a)[i] ^ vectors(b)[i]) & mask);
        }
    }

    static void swap_if(Word* a, Word* b, const Word* masks, std::size_t count) {
        Vector mask;
        __builtin_memcpy(&mask, masks, sizeof mask);
        for (std::size_t i = 0; i < count; ++i) {
            const Vector difference = (vectors(a)[i] ^ vectors(b)[i]) & mask;
            reinterpret_cast<Vector*>(a)[i] ^= difference;
            reinterpret_cast<Vector*>(b)[i] ^= difference;
        }
    }

    void add_unreduced(Vector* r, const Vector* a, const Vector* b) const {
        Vector carry{};
        for (std::size_t i = 0; i < n_; ++i) r[i] = digit(a[i] + b[i], carry);
        r[n_ - 1] += carry << bits_;
    }

    // The leading bits of a + b show how many times p it surely exceeds, so one chain of carries is enough.
    void add(Vector* r, const Vector* a, const Vector* b) const {
        const Vector sum = leading_bits(a) + leading_bits(b);
        const Vector twice = is_negative(leading_bits(vectors(p_.twice_p)) - sum);
        const Vector once = is_negative(leading_bits(vectors(p_.p)) - sum) & ~twice;
        Vector carry{};
        for (std::size_t i = 0; i < n_; ++i) {
            const Vector correction =
                (vectors(p_.minus_p)[i] & once) | (vectors(p_.minus_twice_p)[i] & twice);
            r[i] = digit(a[i] + b[i] + correction, carry);
        }
    }

    // Likewise: a + (R - b), and p or 2p where the difference may be negative without.
    void sub(Vector* r, const Vector* a, const Vector* b) const {
        const Vector least = leading_bits(a) - leading_bits(b) - 1;
        const Vector twice = is_negative(least + leading_bits(vectors(p_.p)));
        const Vector once = is_negative(least) & ~twice;
        Vector carry = Vector{} + 1;
        for (std::size_t i = 0; i < n_; ++i) {
            const Vector correction = (vectors(p_.p)[i] & once) | (vectors(p_.twice_p)[i] & twice);
            r[i] = digit(a[i] + (b[i] ^ mask_) + correction, carry);
        }
    }

    [[nodiscard]] Vector leading_bits(const Vector* a) const {
        if (n_ == 1) return a[0];
        return a[n_ - 1] << p_.leading_shift | a[n_ - 2] >> (p_.radix_bits - p_.leading_shift);
    }
    static Vector is_negative(Vector a) { return -(a >> 63); }

    void tighten(Vector* r, const Vector* a) const { subtract_if_possible(r, a, p_.minus_p); }

    // Whether mul_in_registers() applies. It has no use for a shift.
    [[nodiscard]] bool fits_registers() const {
        return n_ <= Lanes::register_limbs && p_.shift == 0 && p_.has_two_spare_bits;
    }

    // The rows of the product and of the reduction take turns on one sum, which moves down a limb each time.
    template <std::size_t n>
    void mul_in_registers(Vector* r, const Vector* a, const Vector* b) const {
        if constexpr (n > 1) {
            if (n_ < n) return mul_in_registers<n - 1>(r, a, b);
        }
        const Vector* p = vectors(p_.multiplier);
        Vector sum[n + 1] = {};
#pragma GCC unroll 1
        for (std::size_t i = 0; i < n; ++i) {
#pragma GCC unroll 16
            for (std::size_t j = 0; j < n; ++j) add_product(sum + j, a[j], b[i]);
            const Vector q = Lanes::add_low(Vector{}, sum[0], Vector{} + p_.inverse);
#pragma GCC unroll 16
            for (std::size_t j = 0; j < n; ++j) add_product(sum + j, p[j], q);
            sum[1] += sum[0] >> bits_;
#pragma GCC unroll 16
            for (std::size_t j = 0; j < n; ++j) sum[j] = sum[j + 1];
            sum[n] = Vector{};
        }
        Vector carry{};
#pragma GCC unroll 16
        for (std::size_t j = 0; j < n; ++j) r[j] = digit(sum[j], carry);
    }

    void mul(Vector* r, const Vector* a, const Vector* b) const {
        if constexpr (Lanes::register_limbs > 0) {
            if (fits_registers()) return mul_in_registers<Lanes::register_limbs>(r, a, b);
        }
        Vector wide[2 * max_limbs];
        mul_wide(wide, a, b);
        reduce(r, wide);
    }

    // Whole products leave room for one step of Karatsuba's method with no carries: the sums have 31 bits at
    // most, and the columns come out right modulo 2^64.
    void mul_wide(Vector* wide, const Vector* a, const Vector* b) const {
        const std::size_t half = Lanes::splits_products ? 0 : p_.karatsuba_half;
        const std::size_t products = half > 0 ? 3 : 1;
        Vector sums[2][max_limbs / 2];
        Vector middle[max_limbs];
        for (std::size_t i = 0; i < half; ++i) {
            sums[0][i] = a[i] + a[half + i];
            sums[1][i] = b[i] + b[half + i];
        }
#pragma GCC unroll 1
        for (std::size_t k = 0; k < products; ++k) {
            schoolbook(k < 2 ? wide + k * n_ : middle, k < 2 ? a + k * half : sums[0],
                       k < 2 ? b + k * half : sums[1], n_ - half);
        }
        for (std::size_t i = 0; i < half; ++i) {
            const Vector shared = wide[half + i] - wide[n_ + i];
            wide[half + i] = middle[i] - wide[i] + shared;
            wide[n_ + i] = middle[half + i] - wide[n_ + half + i] - shared;
        }
    }

    void schoolbook(Vector* wide, const Vector* a, const Vector* b, std::size_t length) const {
        in_blocks(length == n_ ? p_.product_blocks : p_.half_blocks, length,
                  [&]<std::size_t rows>(std::size_t i) {
                      if (i == 0) {
                          add_rows<rows, Held::nothing>(wide, a, length, b);
                      } else {
                          add_rows<rows, Held::low_part>(wide + i, a, length, b + i);
                      }
                  });
    }

    // Three products and two reductions. Each part is below twice the largest product, and so below pR.
    void mul_quadratic(Vector* r, const Vector* a, const Vector* b) const {
        Vector tight[2][2 * max_limbs];
        Vector sums[2][max_limbs];
        const Vector* factors[2] = {a, b};
        for (int k = 0; k < 2; ++k) {
            if (!p_.has_three_spare_bits) {
                for (std::size_t at = 0; at < 2 * n_; at += n_) tighten(tight[k] + at, factors[k] + at);
                factors[k] = tight[k];
            }
            if constexpr (Lanes::splits_products) {
                add_unreduced(sums[k], factors[k], factors[k] + n_);
            } else {  // a limb may take one more bit, and then no imaginary column is negative
                for (std::size_t i = 0; i < n_; ++i) sums[k][i] = factors[k][i] + factors[k][n_ + i];
            }
        }

        Vector wide[3][2 * max_limbs];
#pragma GCC unroll 1
        for (std::size_t k = 0; k < 3; ++k)
            mul_wide(wide[k], k < 2 ? factors[0] + k * n_ : sums[0], k < 2 ? factors[1] + k * n_ : sums[1]);

        // A column that may be negative borrows 2^63 from the next, so that no chain of carries is needed.
        // Whole products leave no room for the reduction's, so their high bits move up a column.
        const Vector loan = Vector{} + (Word{1} << 63);
        Vector debt{};
        Vector high[2] = {};
        for (std::size_t i = 0; i < 2 * n_; ++i) {
            const Vector balance = i + 1 < 2 * n_ ? loan - debt : -debt;
            debt = loan >> bits_;
            const Vector columns[2] = {wide[0][i] - wide[1][i] + vectors(p_.largest_product)[i] + balance,
                                       wide[2][i] - wide[0][i] - wide[1][i]};
            if constexpr (Lanes::splits_products) {
                wide[0][i] = columns[0];
                wide[1][i] = columns[1] + balance;
            } else {
                for (std::size_t k = 0; k < 2; ++k) {
                    wide[k][i] = (i + 1 < 2 * n_ ? columns[k] & mask_ : columns[k]) + high[k];
                    high[k] = columns[k] >> bits_;
                }
            }
        }
#pragma GCC unroll 1
        for (std::size_t k = 0; k < 2; ++k) reduce(r + k * n_, wide[k]);
    }

    // (a0 + a1) (a0 - a1) and (a0 + a0) a1. With three spare bits, one factor of each may reach 4p.
    void sqr_quadratic(Vector* r, const Vector* a) const {
        Vector sums[2][max_limbs];
        Vector difference[max_limbs];
        for (std::size_t k = 0; k < 2; ++k) {
            add_unreduced(sums[k], a, k == 0 ? a + n_ : a);
            if (!p_.has_three_spare_bits) subtract_if_possible(sums[k], sums[k], p_.minus_twice_p);
        }
        sub(difference, a, a + n_);
#pragma GCC unroll 1
        for (std::size_t k = 0; k < 2; ++k) mul(r + k * n_, sums[k], k == 0 ? difference : a + n_);
    }

    // The products between different blocks are made once, and doubled.
    void sqr(Vector* r, const Vector* a) const {
        if constexpr (Lanes::register_limbs > 0) {
            if (fits_registers()) return mul_in_registers<Lanes::register_limbs>(r, a, a);
        }
        Vector wide[2 * max_limbs];
        in_blocks(p_.product_blocks, n_, [&]<std::size_t rows>(std::size_t i) {
            if (i == 0) {
                for (std::size_t k = 0; k < rows; ++k) wide[k] = Vector{};
                add_rows<rows, Held::nothing>(wide + rows, a + rows, n_ - rows, a);
            } else {
                add_rows<rows, Held::low_part>(wide + 2 * i + rows, a + i + rows, n_ - i - rows, a + i);
            }
            double_and_add_square<rows>(wide + 2 * i, a + i);
        });
        reduce(r, wide);
    }

    void reduce(Vector* r, Vector* wide) const {
        const Vector* multiplier = vectors(p_.multiplier);
        const std::size_t shift = p_.shift;
        Vector carry{};
        in_blocks(p_.reduction_blocks, n_, [&]<std::size_t rows>(std::size_t i) {
            Vector q[rows];
            if (shift == 0) {
                find_quotient<rows>(q, wide + i, carry);
            } else {
                for (std::size_t k = 0; k < rows; ++k) q[k] = digit(wide[i + k], carry);
            }
            add_rows<rows, Held::everything>(wide + i + shift, multiplier, n_ - shift, q);
        });
        const Vector* high = wide + n_;
        if (p_.has_two_spare_bits) {
            for (std::size_t i = 0; i < n_; ++i) r[i] = digit(high[i], carry);
            return;
        }
        // The result is below 3p. Its top limb alone shows either that it is above p or that it is below 2p.
        const Vector* minus_p = vectors(p_.minus_p);
        const Vector top = high[n_ - 1] + (n_ > 1 ? high[n_ - 2] >> bits_ : carry);
        const Vector is_above = -((top + minus_p[n_ - 1]) >> bits_);
        for (std::size_t i = 0; i < n_; ++i) r[i] = digit(high[i] + (minus_p[i] & is_above), carry);
    }

    // The next digits of the quotient, and the carry out of the columns that they clear.
    template <std::size_t rows>
    void find_quotient(Vector* q, const Vector* columns, Vector& carry) const {
        const Vector* p = vectors(p_.multiplier);
        Vector sum[rows + 1] = {};
#pragma GCC unroll 16
        for (std::size_t k = 0; k < rows; ++k) {
            sum[k] += columns[k] + carry;
            q[k] = Lanes::add_low(Vector{}, sum[k], Vector{} + p_.inverse) & mask_;
#pragma GCC unroll 16
            for (std::size_t j = 0; k + j < rows; ++j) add_product(sum + k + j, q[k], p[j]);
            carry = sum[k] >> bits_;
        }
    }

    // How much of a sum holds a value already: the rest is taken as zero. The low part is `length` vectors.
    enum class Held { nothing, low_part, everything };

    // sum[0, length + rows) += a[0, length) * b[0, rows). A window of columns slides along in registers, so a
    // step is `rows` products for two loads and a store, and no size need be known at compile time.
    template <std::size_t rows, Held held>
    static void add_rows(Vector* sum, const Vector* a, std::size_t length, const Vector* b) {
        __asm__("" : "+r"(sum), "+r"(length));  // or g++ keeps every address below in a spilled register
        if constexpr (held == Held::low_part) {
            for (std::size_t k = 0; k < rows; ++k) sum[length + k] = Vector{};
        }
        const auto column = [sum](std::size_t j) { return held == Held::nothing ? Vector{} : sum[j]; };
        Vector factor[rows];
        Vector window[rows];
#pragma GCC unroll 16
        for (std::size_t k = 0; k < rows; ++k) {
            factor[k] = b[k];
            window[k] = column(k);
        }
        for (std::size_t j = 0; j < length; ++j) {
            const Vector limb = a[j];
            sum[j] = Lanes::add_low(window[0], limb, factor[0]);
#pragma GCC unroll 16
            for (std::size_t k = 1; k < rows; ++k) window[k - 1] = Lanes::add_low(window[k], limb, factor[k]);
            window[rows - 1] = column(j + rows);
#pragma GCC unroll 16
            for (std::size_t k = 0; k < rows; ++k) window[k] = Lanes::add_high(window[k], limb, factor[k]);
        }
#pragma GCC unroll 16
        for (std::size_t k = 0; k < rows; ++k) sum[length + k] = window[k];
    }

    // sum[0, 2 * rows) = 2 * sum + a[0, rows)^2. No later row reaches these columns.
    template <std::size_t rows>
    static void double_and_add_square(Vector* sum, const Vector* a) {
        Vector square[2 * rows];
#pragma GCC unroll 32
        for (std::size_t k = 0; k < 2 * rows; ++k) square[k] = sum[k];
#pragma GCC unroll 16
        for (std::size_t k = 0; k < rows; ++k) {
#pragma GCC unroll 16
            for (std::size_t j = k + 1; j < rows; ++j) add_product(square + k + j, a[k], a[j]);
            square[2 * k] += square[2 * k];
            square[2 * k + 1] += square[2 * k + 1];
            add_product(square + 2 * k, a[k], a[k]);
            sum[2 * k] = square[2 * k];
            sum[2 * k + 1] = square[2 * k + 1];
        }
    }

    static void add_product(Vector* columns, Vector a, Vector b) {
        columns[0] = Lanes::add_low(columns[0], a, b);
        columns[1] = Lanes::add_high(columns[1], a, b);
    }

    // Calls body<rows>(first) on blocks that cover so many limbs.
    template <class Body>
    static void in_blocks(Blocks blocks, std::size_t length, const Body& body) {
        std::size_t first = 0;
        do {
            const std::size_t rows = first < blocks.wide_until ? blocks.rows + 1 : blocks.rows;
            with_rows<Lanes::rows>(rows, first, body);
            first += rows;
        } while (first < length);
    }

    template <std::size_t rows, class Body>
    static void with_rows(std::size_t wanted, std::size_t first, const Body& body) {
        if constexpr (rows > 1) {
            if (wanted < rows) return with_rows<rows - 1>(wanted, first, body);
        }
        body.template operator()<rows>(first);
    }

    Vector digit(Vector column, Vector& carry) const {
        column += carry;
        carry = column >> bits_;
        return column & mask_;
    }

    // r = a - m unless that is negative, given R - m.
    void subtract_if_possible(Vector* r, const Vector* a, const Word* minus_m) const {
        Vector less[max_limbs];
        Vector carry{};
        for (std::size_t i = 0; i < n_; ++i) less[i] = digit(a[i] + vectors(minus_m)[i], carry);
        const Vector take = -carry;
        for (std::size_t i = 0; i < n_; ++i) r[i] = a[i] ^ ((a[i] ^ less[i]) & take);
    }

    const LaneModulus& p_;
    std::size_t n_;
    Vector bits_;
    Vector mask_;
};

}  // namespace isoforge::core
