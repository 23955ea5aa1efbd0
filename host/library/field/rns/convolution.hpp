// The kernel of an Rns, written once over a lane type. A lane type gives:
//   Vector, load(), store(), broadcast()   eight words, with add() for two of them
//   Sum, add_product(sum, a, b)            a sum of products of words below the radix, which starts as {}
//   reduce(sum, m, inverse)                sum / rho mod m, below the radix
//   store_columns(to, sum, has_carry)      the sum as digits in to[0], and its top carry in to[1], whence
//                                          the next call takes it
#pragma once

#include "host/library/field/rns/kernels.hpp"

namespace isoforge::core {

template <class Lanes>
class RnsConvolution {
    using Vector = typename Lanes::Vector;
    using Sum = typename Lanes::Sum;
    using Word = std::uint64_t;

public:
    static constexpr RnsKernels kernels(unsigned rho_bits, double product_ns) {
        return {Lanes::radix_bits, rho_bits, product_ns, convert, multiply};
    }

private:
    template <std::size_t size = rns_group, class Body>
    static void in_groups(std::size_t count, const Body& body, std::size_t first = 0) {
        for (; first + size <= count; first += size) body.template operator()<size>(first);
        if constexpr (size > 1) in_groups<size - 1>(count, body, first);
    }

    // sums[g] += the sum over i of words[g stride + i] rows[i].
    template <std::size_t size>
    static void add_rows(Sum* sums, const Word* words, std::size_t stride, const RnsVector* rows,
                         std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const Vector row = Lanes::load(rows[i]);
#pragma GCC unroll 4
            for (std::size_t g = 0; g < size; ++g)
                Lanes::add_product(sums[g], row, Lanes::broadcast(words[g * stride + i]));
        }
    }

    static Vector reduce(const Sum& sum, const RnsTables::Moduli& moduli) {
        return Lanes::reduce(sum, Lanes::load(moduli.m), Lanes::load(moduli.inverse));
    }

    static RnsVector* row_of(RnsPolynomial a, std::size_t v) {
        return a.rows + rns_group + v * (a.size + rns_group);
    }

    [[gnu::flatten]] static void convert(const RnsTables& tables, RnsPolynomial r, const Word* digits) {
        const std::size_t n = tables.digits;
        for (std::size_t v = 0; v <= tables.vectors; ++v) {
            for (std::size_t i = 1; i <= rns_group; ++i)
                Lanes::store(*(row_of(r, v) - i), Lanes::broadcast(0));
        }
        for (std::size_t v = 0; v < tables.vectors; ++v) {
            in_groups(r.size, [&]<std::size_t size>(std::size_t first) {
                Sum sums[size] = {};
                add_rows<size>(sums, digits + first * n, n, tables.powers + v * n, n);
#pragma GCC unroll 4
                for (std::size_t g = 0; g < size; ++g)
                    Lanes::store(row_of(r, v)[first + g], reduce(sums[g], tables.moduli[v]));
            });
        }
    }

    // The weighted residues of the coefficients from k on, `stride` apart. The zeros around a let all the
    // sums run over the same terms of b.
    template <std::size_t size>
    static void convolve(RnsVector* residues, std::size_t stride, RnsPolynomial a, RnsPolynomial b,
                         std::size_t k, std::size_t v, const RnsTables::Moduli& moduli) {
        const std::size_t end = k + size < b.size ? k + size : b.size;
        Sum sums[size] = {};
        for (std::size_t j = k < a.size ? 0 : k + 1 - a.size; j < end; ++j) {
            const Vector term = Lanes::load(row_of(b, v)[j]);
            const RnsVector* const others = row_of(a, v) + k - j;
#pragma GCC unroll 4
            for (std::size_t g = 0; g < size; ++g) Lanes::add_product(sums[g], term, Lanes::load(others[g]));
        }
#pragma GCC unroll 4
        for (std::size_t g = 0; g < size; ++g) {
            Sum weighted{};
            Lanes::add_product(weighted, reduce(sums[g], moduli), Lanes::load(moduli.weight));
            Lanes::store(residues[g * stride], reduce(weighted, moduli));
        }
    }

    // A coefficient is the sum of its weighted residues x times M / m, less M times the whole part of the sum
    // of the x / m. The fraction is below a half, and the radix stands in for each m with a total error below
    // a quarter.
    static void append_quotient(RnsVector* residues, std::size_t vectors) {
        RnsVector sums{{Word{1} << (Lanes::radix_bits - 2)}};
        for (std::size_t v = 0; v < vectors; ++v)
            Lanes::store(sums, Lanes::add(Lanes::load(sums), Lanes::load(residues[v])));
        Word total = 0;
        for (const Word sum : sums.lanes) total += sum;
        residues[vectors].lanes[0] = total >> Lanes::radix_bits;
    }

    [[gnu::flatten]] static void multiply(const RnsTables& tables, RnsVector* columns, RnsPolynomial a,
                                          RnsPolynomial b, std::size_t first, std::size_t count,
                                          RnsVector* residues) {
        const std::size_t stride = tables.vectors + 1;
        for (std::size_t v = 0; v < tables.vectors; ++v) {
            in_groups(count, [&]<std::size_t size>(std::size_t i) {
                convolve<size>(residues + i * stride + v, stride, a, b, first + i, v, tables.moduli[v]);
            });
        }
        for (std::size_t i = 0; i < count; ++i) append_quotient(residues + i * stride, tables.vectors);

        const std::size_t rows = tables.vectors * rns_lanes + 1;
        for (std::size_t d = 0; d < tables.digit_vectors; ++d) {
            in_groups(count, [&]<std::size_t size>(std::size_t i) {
                Sum sums[size] = {};
                add_rows<size>(sums, reinterpret_cast<const Word*>(residues + i * stride), stride * rns_lanes,
                               tables.cofactors + d * rows, rows);
#pragma GCC unroll 4
                for (std::size_t g = 0; g < size; ++g)
                    Lanes::store_columns(columns + (i + g) * (tables.digit_vectors + 1) + d, sums[g], d > 0);
            });
        }
    }
};

}  // namespace isoforge::core
