// The kernels of octet_kernels.hpp, written once over a lane type. A lane type gives:
//   Lane, Digits, Signed    a digit, eight of them, and the same as signed numbers
//   Columns                 64-bit lanes for sums of products: all eight, or every other one
//   rows                    how many rows of a product fit in its registers at once
//   splits_products         whether a product is added as two halves, of unsigned factors of exactly 52 bits
//   add_low(sum, a, b)      sum + a * b, or its low half
//   add_high(sum, a, b)     sum + its high half
//   permute(a, b, sources)  lanes from either vector
#pragma once

#include "host/library/surface/lanes/octet_kernels.hpp"

#define ISOFORGE_UNROLLED _Pragma("GCC unroll 64")

namespace isoforge::core {

// Products of numbers of n digits. Each part of a result is reduced once.
template <class Lanes, std::size_t n>
class OctetMultiplier {
    using Word = std::uint64_t;
    using Lane = typename Lanes::Lane;
    using Digits = typename Lanes::Digits;
    using Signed = typename Lanes::Signed;
    using Columns = typename Lanes::Columns;
    static constexpr bool splits = Lanes::splits_products;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): with AVX-512 they are one type
    static constexpr std::size_t passes = sizeof(Word) / sizeof(Lane);

public:
    static constexpr OctetProducts kernels() { return {n, &mul, &sqr, &to_residues, &zeros}; }

private:
    struct Number {
        Digits digit[n];
    };
    struct Element {
        Number real, imaginary;
    };
    struct Wide {
        Columns column[2 * n];
    };

    explicit OctetMultiplier(const OctetModulus& p) : p_(p), bits_(splits ? 52 : p.radix_bits) {}

    static const Element& element(const Word* words) { return *reinterpret_cast<const Element*>(words); }
    static Element& element(Word* words) { return *reinterpret_cast<Element*>(words); }

    // Karatsuba: three products.
    [[gnu::flatten]] static void mul(const OctetModulus& p, Word* r, const Word* a, const Word* b,
                                     QuadChoice of_b) {
        const OctetMultiplier self(p);
        Number x[3];
        Number y[3];
        self.prepare(x, element(a), [](Digits d) { return d; });
        if (of_b == QuadChoice::own) {
            self.prepare(y, element(b), [](Digits d) { return d; });
        } else if (of_b == QuadChoice::first) {
            self.prepare(y, element(b),
                         [](Digits d) { return __builtin_shufflevector(d, d, 0, 0, 2, 2, 4, 4, 6, 6); });
        } else {
            self.prepare(y, element(b),
                         [](Digits d) { return __builtin_shufflevector(d, d, 1, 1, 3, 3, 5, 5, 7, 7); });
        }
        for (std::size_t pass = 0; pass < passes; ++pass) {
            Wide real;
            Wide minus;
            Wide mixed;
            multiply(real, x[0], y[0], pass);
            multiply(minus, x[1], y[1], pass);
            multiply(mixed, x[2], y[2], pass);
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < 2 * n; ++i) {
                mixed.column[i] -= real.column[i] + minus.column[i];
                real.column[i] -= minus.column[i];
            }
            self.reduce(element(r).real, real, pass);
            self.reduce(element(r).imaginary, mixed, pass);
        }
    }

    // (x + y)(x - y) + 2xy i: two products.
    [[gnu::flatten]] static void sqr(const OctetModulus& p, Word* r, const Word* a) {
        const OctetMultiplier self(p);
        Number x = self.summand(element(a).real);
        Number y = self.summand(element(a).imaginary);
        Number sum;
        Number difference;
        ISOFORGE_UNROLLED
        for (std::size_t i = 0; i < n; ++i) {
            sum.digit[i] = x.digit[i] + y.digit[i];
            difference.digit[i] = x.digit[i] - y.digit[i];
            if constexpr (splits) difference.digit[i] += 2 * p.four_p[i];
            y.digit[i] += y.digit[i];
        }
        self.to_factors(x, y, sum, difference);
        for (std::size_t pass = 0; pass < passes; ++pass) {
            Wide real;
            Wide imaginary;
            multiply(real, sum, difference, pass);
            multiply(imaginary, x, y, pass);
            self.reduce(element(r).real, real, pass);
            self.reduce(element(r).imaginary, imaginary, pass);
        }
    }

    [[gnu::flatten]] static void to_residues(const OctetModulus& p, Word* r, const Word* a) {
        const OctetMultiplier self(p);
        const auto convert = [&self](Number& residue, const Number& part) {
            const Number up_to_p = self.divide_by_r(part);
            const Digits is_kept = self.is_nonzero(up_to_p);
            for (std::size_t i = 0; i < n; ++i) residue.digit[i] = up_to_p.digit[i] & is_kept;
        };
        convert(element(r).real, element(a).real);
        convert(element(r).imaginary, element(a).imaginary);
    }

    [[gnu::flatten]] static unsigned zeros(const OctetModulus& p, const Word* a) {
        const OctetMultiplier self(p);
        const Digits any = self.is_nonzero(self.divide_by_r(element(a).real)) |
                           self.is_nonzero(self.divide_by_r(element(a).imaginary));
        Digits bits = ~any & Digits{1, 2, 4, 8, 16, 32, 64, 128};
        bits |= __builtin_shufflevector(bits, bits, 4, 5, 6, 7, 0, 1, 2, 3);
        bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1, 6, 7, 4, 5);
        return static_cast<unsigned>(bits[0] | bits[1]);
    }

    [[nodiscard]] Word mask() const { return (Word{1} << bits_) - 1; }

    // The top digit keeps the sign. IFMA ignores the bits above a digit, so its factors need no mask.
    template <bool masks>
    void carry(Number& a) const {
        Digits column = a.digit[0];
        ISOFORGE_UNROLLED
        for (std::size_t i = 0; i + 1 < n; ++i) {
            a.digit[i] = masks ? column & static_cast<Lane>(mask()) : column;
            column = a.digit[i + 1] + Digits(Signed(column) >> bits_);
        }
        a.digit[n - 1] = column;
    }

    // A factor is a sum of two summands at most. IFMA needs it positive and carried. Narrow lanes have room
    // for a sum only if its terms are carried, and then multiply it as it is.
    [[nodiscard]] Number summand(Number a) const {
        if constexpr (splits) {
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < n; ++i) a.digit[i] += p_.four_p[i];
        } else {
            carry<true>(a);
        }
        return a;
    }

    template <class... Numbers>
    void to_factors(Numbers&... sums) const {
        if constexpr (splits) (carry<false>(sums), ...);
    }

    // The two parts and their sum.
    template <class Shuffle>
    void prepare(Number* factors, const Element& a, const Shuffle& shuffle) const {
        ISOFORGE_UNROLLED
        for (std::size_t i = 0; i < n; ++i) {
            factors[0].digit[i] = shuffle(a.real.digit[i]);
            factors[1].digit[i] = shuffle(a.imaginary.digit[i]);
        }
        factors[0] = summand(factors[0]);
        factors[1] = summand(factors[1]);
        ISOFORGE_UNROLLED
        for (std::size_t i = 0; i < n; ++i) factors[2].digit[i] = factors[0].digit[i] + factors[1].digit[i];
        to_factors(factors[0], factors[1], factors[2]);
    }

    // Narrow lanes multiply the even ones, and in a second pass the odd ones.
    static Columns in_pass(Digits a, std::size_t pass) { return Columns(a) >> 32 * pass; }

    template <std::size_t first = 0>
    static void multiply(Wide& r, const Number& a, const Number& b, std::size_t pass) {
        constexpr std::size_t blocks = (n - first - 1) / Lanes::rows + 1;
        constexpr std::size_t rows = (n - first) / blocks;
        add_rows<rows, first == 0>(r.column + first, a, b.digit + first, pass);
        if constexpr (blocks > 1) multiply<first + rows>(r, a, b, pass);
    }

    // sum[0, n + rows) = sum[0, n) + a * b[0, rows). A window of columns slides along in registers.
    template <std::size_t rows, bool is_first>
    static void add_rows(Columns* sum, const Number& a, const Digits* b, std::size_t pass) {
        Columns factor[rows];
        Columns window[rows] = {};
        ISOFORGE_UNROLLED
        for (std::size_t k = 0; k < rows; ++k) factor[k] = in_pass(b[k], pass);
#pragma GCC unroll 1
        for (std::size_t j = 0; j < n; ++j) {
            const Columns digit = in_pass(a.digit[j], pass);
            sum[j] = Lanes::add_low(is_first ? window[0] : window[0] + sum[j], digit, factor[0]);
            ISOFORGE_UNROLLED
            for (std::size_t k = 1; k < rows; ++k)
                window[k - 1] = Lanes::add_low(window[k], digit, factor[k]);
            window[rows - 1] = Columns{};
            ISOFORGE_UNROLLED
            for (std::size_t k = 0; k < rows; ++k) window[k] = Lanes::add_high(window[k], digit, factor[k]);
        }
        ISOFORGE_UNROLLED
        for (std::size_t k = 0; k < rows; ++k) sum[n + k] = window[k];
    }

    static void add_product(Columns* columns, Columns a, Word b) {
        columns[0] = Lanes::add_low(columns[0], a, Columns{} + b);
        columns[1] = Lanes::add_high(columns[1], a, Columns{} + b);
    }

    // AVX2 has no signed shift of 64 bits. So its carries are too large by this, which keeps columns
    // positive.
    [[nodiscard]] Word excess() const { return splits ? 0 : Word{n + 1} << bits_; }
    [[nodiscard]] Columns carry_out(Columns column) const {
        if constexpr (splits) return Columns(Signed(column) >> bits_);
        return (column + excess() * mask()) >> (Columns{} + bits_);
    }

    // Montgomery's reduction, as w - q + q (p + 1). For p = c 2^f - 1 with a short c, q is the low half of w,
    // and p + 1 is one digit.
    void reduce(Number& r, Wide& w, std::size_t pass) const {
        Columns carried = Columns{} + excess();
        if (p_.shift == n - 1) {
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < n; ++i) {
                const Columns column = w.column[i] + carried;
                add_product(w.column + i + n - 1, splits ? column : column & mask(), p_.successor[n - 1]);
                carried = carry_out(column);
            }
        } else {
            Wide copy = w;  // so that w may stay in registers
            carried = clear_low_half(copy.column);
            w = copy;
        }
        if constexpr (splits) {
            w.column[n] += carried;
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < n; ++i) r.digit[i] = w.column[n + i];
        } else {
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < n; ++i) {
                const Columns column = w.column[n + i] + carried;
                const Columns digit = i + 1 < n ? column & mask() : (column - excess()) & UINT32_MAX;
                r.digit[i] = pass == 0 ? Digits(digit) : r.digit[i] | Digits(digit << 32);
                carried = carry_out(column);
            }
        }
    }

    // For any prime. Returns the carry.
    [[gnu::noinline]] Columns clear_low_half(Columns* w) const {
        Columns carried = Columns{} + excess();
        for (Columns* column = w; column != w + n; ++column) {
            *column += carried;
            const Columns q = Lanes::add_low(Columns{}, *column, Columns{} + p_.inverse) & mask();
            for (std::size_t j = p_.shift; j < n; ++j) add_product(column + j, q, p_.successor[j]);
            carried = carry_out(*column - q);
        }
        return carried;
    }

    // From 0 to p, and carried.
    [[nodiscard]] Number divide_by_r(const Number& a) const {
        Number r;
        for (std::size_t pass = 0; pass < passes; ++pass) {
            Wide w;
            ISOFORGE_UNROLLED
            for (std::size_t i = 0; i < n; ++i) {
                const Columns digit = in_pass(a.digit[i], pass);
                w.column[i] = splits ? digit : Lanes::add_low(Columns{}, digit, Columns{} + 1);
                w.column[n + i] = Columns{};
            }
            reduce(r, w, pass);
        }
        if constexpr (splits) carry<true>(r);
        return r;
    }

    // All ones in the lanes that hold neither 0 nor p.
    [[nodiscard]] Digits is_nonzero(const Number& a) const {
        Digits from_zero{};
        Digits from_p{};
        ISOFORGE_UNROLLED
        for (std::size_t i = 0; i < n; ++i) {
            from_zero |= a.digit[i];
            from_p |= a.digit[i] ^ static_cast<Lane>(p_.p[i]);
        }
        return Digits(from_zero != 0) & Digits(from_p != 0);
    }

    const OctetModulus& p_;
    unsigned bits_;
};

// Sums and shuffles, of any length.
template <class Lanes, std::size_t... sizes>
class OctetArithmetic {
    using Word = std::uint64_t;
    using Digits = typename Lanes::Digits;

public:
    static constexpr OctetKernels kernels(const char* name) {
        return {name,    sizeof(typename Lanes::Lane), products, sizeof...(sizes), &add, &sub, &hadamard,
                &permute};
    }

private:
    static constexpr OctetProducts products[] = {OctetMultiplier<Lanes, sizes>::kernels()...};

    template <class Operation>
    static void for_each_digit(const OctetModulus& p, Word* r, const Word* a, const Word* b,
                               const Operation& operation) {
        const auto* const x = reinterpret_cast<const Digits*>(a);
        const auto* const y = reinterpret_cast<const Digits*>(b);
        for (std::size_t i = 0, end = 2 * p.digits; i < end; ++i)
            reinterpret_cast<Digits*>(r)[i] = operation(x[i], y[i]);
    }

    static void add(const OctetModulus& p, Word* r, const Word* a, const Word* b) {
        for_each_digit(p, r, a, b, [](Digits x, Digits y) { return x + y; });
    }

    static void sub(const OctetModulus& p, Word* r, const Word* a, const Word* b) {
        for_each_digit(p, r, a, b, [](Digits x, Digits y) { return x - y; });
    }

    static void hadamard(const OctetModulus& p, Word* r, const Word* a) {
        for_each_digit(p, r, a, a, [](Digits x, Digits /*same*/) {
            Digits other = __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
            x = __builtin_shufflevector(other + x, other - x, 0, 1, 10, 11, 4, 5, 14, 15);
            other = __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
            return __builtin_shufflevector(other + x, other - x, 0, 1, 2, 3, 12, 13, 14, 15);
        });
    }

    static void permute(const OctetModulus& p, Word* r, const Word* a, const Word* b, std::uint32_t sources) {
        const Digits lanes = (Digits{} + sources) >> Digits{0, 4, 8, 12, 16, 20, 24, 28} & 15;
        for_each_digit(p, r, a, b, [lanes](Digits x, Digits y) { return Lanes::permute(x, y, lanes); });
    }
};

}  // namespace isoforge::core
