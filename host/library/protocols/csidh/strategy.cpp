#include "host/library/protocols/csidh/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isoforge::csidh {
namespace {

// Costs are in multiplications.
constexpr double legendre_cost_a_bit = 1.1;
constexpr double chain_cost_a_bit = 9;
constexpr double ladder_cost_a_bit = 11.5;

// By Vélu's method or, fitted to our counts, by its square-root form.
double evaluation_cost(double prime) { return std::min(2 * prime, 40 + 4 * std::pow(prime, 0.76)); }

}  // namespace

RoundStrategy::RoundStrategy(const Parameters& parameters, std::vector<std::size_t> primes,
                             bool is_constant_time)
    : primes_(std::move(primes)),
      width_(std::min(primes_.size(), longest_round)),
      splits_(primes_.size() * width_) {
    const std::size_t count = primes_.size();
    const double cost_a_bit = is_constant_time ? ladder_cost_a_bit : chain_cost_a_bit;
    const double points = is_constant_time ? 2 : 1;

    // Running totals of the cost of multiplying a point, and of pushing one.
    std::vector<double> multiply{0};
    std::vector<double> push{0};
    for (const std::size_t i : primes_) {
        const double prime = parameters.primes()[i];
        multiply.push_back(multiply.back() + cost_a_bit * std::log2(prime));
        push.push_back(push.back() + points * evaluation_cost(prime));
    }
    // A single prime needs only the point that is its kernel.
    const auto points_for = [&](std::size_t kept) { return kept == 1 ? 1 : points; };

    std::vector<double> costs(splits_.size());
    for (std::size_t size = 2; size <= width_; ++size) {
        for (std::size_t first = 0, end = size; end <= count; ++first, ++end) {
            double least = std::numeric_limits<double>::infinity();
            for (std::size_t at = first + 1; at < end; ++at) {
                double cost = costs[cell({first, at})] + costs[cell({at, end})] + push[at] - push[first] +
                              points_for(at - first) * (multiply[end] - multiply[at]);
                if (is_constant_time) {
                    cost += points_for(end - at) * (multiply[at] - multiply[first]) * chain_cost_a_bit /
                            cost_a_bit;
                }
                if (cost >= least) continue;
                least = cost;
                splits_[cell({first, end})] = at;
            }
            costs[cell({first, end})] = least;
        }
    }

    // The cheapest rounds for each prefix. A round finds its points, and clears every other prime from them.
    const double bits = 8.0 * static_cast<double>(parameters.field().encoded_size());
    const double sampling = (is_constant_time ? 3 : 1.5) * legendre_cost_a_bit * bits;
    std::vector<double> prefix(count + 1, std::numeric_limits<double>::infinity());
    std::vector<std::size_t> last_round(count + 1);
    prefix[0] = 0;
    for (std::size_t end = 1; end <= count; ++end) {
        for (std::size_t first = end - std::min(end, width_); first < end; ++first) {
            const double clearing = cost_a_bit * bits - (multiply[end] - multiply[first]);
            const double cost =
                prefix[first] + sampling + points_for(end - first) * clearing + costs[cell({first, end})];
            if (cost >= prefix[end]) continue;
            prefix[end] = cost;
            last_round[end] = first;
        }
    }
    for (std::size_t end = count; end > 0; end = last_round[end]) rounds_.push_back({last_round[end], end});
}

RoundStrategy::Run RoundStrategy::take_round() {
    const Run round = rounds_.back();
    rounds_.pop_back();
    return round;
}

}  // namespace isoforge::csidh
