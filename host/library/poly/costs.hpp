#pragma once

#include <vector>

#include "host/library/poly/ring.hpp"

namespace isoforge::core {

// Estimates of the time of this folder's operations, in wide products, for choosing between sizes.
class PolynomialCosts {
public:
    // For up to `longest` coefficients.
    PolynomialCosts(const PolynomialRing& ring, std::size_t longest);

    double sum;
    double reduction;
    double multiplication;

    // multiply_all(), and SharedProduct on its longest path. The degree is 1 or 2.
    [[nodiscard]] double product(std::size_t count, std::size_t degree, unsigned threads) const;
    // RemainderTree.
    [[nodiscard]] double set_points(std::size_t count, std::size_t longest) const;
    [[nodiscard]] double evaluate(std::size_t count, std::size_t size) const;

private:
    [[nodiscard]] double in_rns(std::size_t inputs, std::size_t outputs, std::size_t terms) const;
    [[nodiscard]] double rectangle(std::size_t rows, std::size_t columns) const;
    [[nodiscard]] double triangle(std::size_t size) const;

    PolynomialRing ring_;
    // By size: a square product, unreduced; trees of tails, of linear and of quadratic factors; a descent.
    std::vector<double> square_;
    std::vector<double> tails_;
    std::vector<double> factors_[2];
    std::vector<double> descent_;
};

}  // namespace isoforge::core
