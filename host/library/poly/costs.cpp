#include "host/library/poly/costs.hpp"

#include <utility>

namespace isoforge::core {

PolynomialCosts::PolynomialCosts(const PolynomialRing& ring, std::size_t longest)
    : sum(cost_of_sum(ring.field())),
      reduction((ring.field().degree() == 1 ? 1.1 : 0.5) + sum),
      multiplication(1 + reduction - sum),
      square_(longest + 1),
      tails_(longest + 1),
      factors_{tails_, tails_},
      descent_(longest + 1) {
    for (std::size_t size = 1; size <= longest; ++size) {
        const auto n = static_cast<double>(size);
        const std::size_t low = size / 2;
        const std::size_t high = size - low;
        if (size <= ring.schoolbook_limit()) {
            square_[size] = n * n * (1 + sum / 2);
        } else {
            square_[size] = (size == 3 ? 6 : 2 * square_[high] + square_[low]) + 4 * n * sum;
        }
        if (size == 1) continue;
        tails_[size] = tails_[low] + tails_[high] + rectangle(low, high) + (n - 1) * reduction + n * sum;
        descent_[size] =
            descent_[low] + descent_[high] + 2 * rectangle(low, high) + n * (reduction + 2 * sum);
    }
    for (std::size_t degree = 1; degree <= 2; ++degree) {
        std::vector<double>& tree = factors_[degree - 1];
        for (std::size_t count = 2; count * degree < longest; ++count) {
            const std::size_t low = count / 2;
            tree[count] = tree[low] + tree[count - low] +
                          static_cast<double>(count * degree + 1) * reduction +
                          (square_[low * degree + 1] + square_[(count - low) * degree + 1]) / 2;
        }
    }
}

// Cut into squares, as by Euclid's algorithm.
double PolynomialCosts::rectangle(std::size_t rows, std::size_t columns) const {
    double cost = 0;
    for (; rows > 0; rows = std::exchange(columns, rows) % rows) {
        const std::size_t squares = columns / rows;
        cost += static_cast<double>(squares) * square_[rows];
    }
    return cost;
}

double PolynomialCosts::triangle(std::size_t size) const { return 0.8 * square_[size]; }

double PolynomialCosts::product(std::size_t count, std::size_t degree, unsigned threads) const {
    const std::size_t groups = std::min<std::size_t>(threads, count);
    const std::size_t each = (count + groups - 1) / groups;
    double cost = factors_[degree - 1][each];
    for (std::size_t width = 1; width < groups; width *= 2) {
        const std::size_t pairs = (groups + width - 1) / (2 * width);
        const std::size_t rounds = (3 * pairs + threads - 1) / threads;
        cost += static_cast<double>(rounds) * square_[std::min(each * width, count) * degree / 2 + 1] +
                static_cast<double>(count * degree) * reduction / threads;
    }
    return cost;
}

double PolynomialCosts::set_points(std::size_t count, std::size_t longest) const {
    const double reciprocal =
        longest > count ? square_[count] + 1.3 * rectangle(count, longest - count) : square_[longest];
    return tails_[count] + reciprocal + static_cast<double>(longest) * 1.5 * reduction;
}

double PolynomialCosts::evaluate(std::size_t count, std::size_t size) const {
    const std::size_t terms = std::min(count, size);
    return triangle(terms - 1) + rectangle(terms, size - terms) + static_cast<double>(terms) * reduction +
           descent_[count];
}

}  // namespace isoforge::core
