#include "host/library/poly/costs.hpp"

#include <utility>

namespace isoforge::core {

PolynomialCosts::PolynomialCosts(const PolynomialRing& ring, std::size_t longest)
    : sum(cost_of_sum(ring.field())),
      reduction((ring.field().degree() == 1 ? 1.1 : 0.5) + sum),
      multiplication(1 + reduction - sum),
      ring_(ring),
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
        tails_[size] = tails_[low] + tails_[high] + n * sum;
        descent_[size] = descent_[low] + descent_[high] + 2 * n * sum;
        if (ring.prepares(low)) {
            tails_[size] += in_rns(size, size - 1, low * high);
            descent_[size] += in_rns(size, size, 2 * low * high);
        } else {
            tails_[size] += rectangle(low, high) + (n - 1) * reduction;
            descent_[size] += 2 * rectangle(low, high) + n * reduction;
        }
    }
    for (std::size_t degree = 1; degree <= 2; ++degree) {
        std::vector<double>& tree = factors_[degree - 1];
        for (std::size_t count = 2; count * degree < longest; ++count) {
            const std::size_t low = count / 2 * degree + 1;
            const std::size_t high = (count - count / 2) * degree + 1;
            tree[count] = tree[count / 2] + tree[count - count / 2] +
                          (ring.uses_rns(low) ? in_rns(low + high, low + high - 1, low * high)
                                              : static_cast<double>(low + high - 1) * reduction +
                                                    (square_[low] + square_[high]) / 2);
        }
    }
}

double PolynomialCosts::in_rns(std::size_t inputs, std::size_t outputs, std::size_t terms) const {
    return ring_.rns()->cost(static_cast<double>(inputs), static_cast<double>(outputs),
                             static_cast<double>(terms));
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
        if (const std::size_t size = std::min(each * width, count) * degree + 1; ring_.uses_rns(size)) {
            cost += in_rns(size, 2 * size * pairs / threads, size * size * pairs / threads);
            continue;
        }
        const std::size_t rounds = (3 * pairs + threads - 1) / threads;
        cost += static_cast<double>(rounds) * square_[std::min(each * width, count) * degree / 2 + 1] +
                static_cast<double>(count * degree) * reduction / threads;
    }
    return cost;
}

double PolynomialCosts::set_points(std::size_t count, std::size_t longest) const {
    if (const std::size_t shorter = std::min(count, longest); ring_.uses_rns(shorter / 2))
        return tails_[count] + in_rns(5 * longest, 2 * longest, longest * shorter / 2);
    const double reciprocal =
        longest > count ? square_[count] + 1.3 * rectangle(count, longest - count) : square_[longest];
    return tails_[count] + reciprocal + static_cast<double>(longest) * 1.5 * reduction;
}

double PolynomialCosts::evaluate(std::size_t count, std::size_t size) const {
    const std::size_t terms = std::min(count, size);
    if (ring_.uses_rns(std::min(terms, size - 1)) && ring_.uses_rns(size - 1))
        return in_rns(size, terms, terms * size - terms * terms / 2) + descent_[count];
    return triangle(terms - 1) + rectangle(terms, size - terms) + static_cast<double>(terms) * reduction +
           descent_[count];
}

}  // namespace isoforge::core
