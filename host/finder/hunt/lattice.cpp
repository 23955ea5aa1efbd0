#include "host/finder/hunt/lattice.hpp"

#include <fplll/bkz.h>
#include <fplll/wrapper.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::hunt {
namespace {

struct Relation {
    std::vector<Integer> exponents;
    std::uint64_t product;  // mod 2^64
};

// Lifts the lattice a bit at a time. A product that is 1 mod 2^i has one bit to clear for 2^(i + 1), and
// multiplying it by another such product, or by itself, clears it.
std::vector<Relation> relations(std::span<const std::uint32_t> primes, unsigned word_bits) {
    std::vector<Relation> rows;
    for (const std::uint32_t prime : primes) {
        rows.push_back({std::vector<Integer>(primes.size()), prime});
        rows.back().exponents[rows.size() - 1] = 1;
    }
    for (unsigned bit = 1; bit < word_bits; ++bit) {
        const auto has_bit = [bit](const Relation& row) { return (row.product >> bit & 1) != 0; };
        const auto found = std::ranges::find_if(rows, has_bit);
        if (found == rows.end()) continue;
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the loop changes its row
        const Relation pivot = *found;
        for (Relation& row : rows) {
            if (!has_bit(row)) continue;
            row.product *= pivot.product;
            for (std::size_t j = 0; j < primes.size(); ++j) row.exponents[j] += pivot.exponents[j];
        }
    }
    return rows;
}

}  // namespace

void isoforge_unit_word_basis(std::vector<LatticeRow>& basis, std::span<const std::uint32_t> primes,
                              unsigned word_bits) {
    const int n = static_cast<int>(primes.size());
    std::vector<long> weights(n);
    std::ranges::transform(primes, weights.begin(),
                           [](std::uint32_t prime) { return std::lround(1024 * std::log2(prime)); });

    fplll::ZZ_mat<mpz_t> matrix(n, n + 1);
    const std::vector<Relation> rows = relations(primes, word_bits);
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) {
            mpz_mul_si(matrix[i][j].get_data(), rows[i].exponents[j].get_mpz_t(), weights[j]);
            matrix[i][n].add(matrix[i][n], matrix[i][j]);
        }
    }

    constexpr int block = 20;
    const bool failed = fplll::lll_reduction(matrix) != fplll::RED_SUCCESS ||
                        (n > 2 && fplll::bkz_reduction(matrix, std::min(n, block), fplll::BKZ_AUTO_ABORT) !=
                                      fplll::RED_SUCCESS);
    if (failed) throw std::runtime_error("fplll could not reduce the lattice of exponents");

    basis.assign(n, LatticeRow(n));
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) basis[i][j] = std::lround(matrix[i][j].get_d() / weights[j]);
    }
}

}  // namespace isoforge::hunt
