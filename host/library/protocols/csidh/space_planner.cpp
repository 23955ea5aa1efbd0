// Fix the number of rounds and a price for each bit of key, and the batches no longer interact: each takes
// steps while they bring bits worth more than they cost, and the best partition is a shortest path. Bisection
// finds the price that buys enough bits, and simulated walks choose among the numbers of rounds.
#include "host/library/protocols/csidh/space_planner.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace isoforge::csidh {
namespace {

using Partition = std::vector<PrimeBatch>;

// The published spaces have at most 15 primes in a batch.
constexpr std::size_t widest_batch = 32;
constexpr std::uint32_t most_steps = ISOFORGE_CSIDH_MAX_EXPONENT;
// At least this many steps of each batch are simulated.
constexpr std::uint32_t simulated_steps = 200;

class PartitionSearch {
public:
    // In the strategies of the published spaces, a step pushes about 2.2 points, and its prime is cleared
    // from 6. More batches need more, which `crowding` stands for.
    PartitionSearch(const Parameters& parameters, const ActionCosts& costs, double crowding)
        : primes_(parameters.primes()), bits_(widest_batch), step_costs_(primes_.size()) {
        for (std::size_t size = 1; size <= std::min(widest_batch, primes_.size()); ++size) {
            for (std::uint32_t bound = 0; bound <= most_steps; ++bound) {
                bits_[size - 1].push_back(batch_bits(size, bound));
            }
            for (PrimeBatch batch{0, size, 0}; batch.end <= primes_.size(); ++batch.first, ++batch.end) {
                const PrimeCosts step = costs.step(batch);
                const double tries = 1 / (1 - 1.0 / primes_[batch.first]);
                step_costs_[batch.first].push_back(costs.kernel_and_codomain(batch) +
                                                   crowding * (2.2 * step.push + 6 * tries * step.clear));
            }
        }
    }

    // Empty if these rounds are too few.
    [[nodiscard]] Partition cheapest(double bits, std::uint32_t rounds) const {
        std::vector<std::uint32_t> caps;
        caps.reserve(primes_.size());
        for (const std::uint32_t prime : primes_) caps.push_back(steps_within(rounds, prime));
        double low = step_costs_.front().front() / 16;
        double high = step_costs_.back().front() * 1e9;
        if (bits_of(at_price(high, caps)) < bits) return {};
        while (high > 1.001 * low) {
            const double price = std::sqrt(low * high);
            (bits_of(at_price(price, caps)) < bits ? low : high) = price;
        }
        return trimmed(at_price(high, caps), bits);
    }

private:
    // The steps that a batch with this least prime usually finishes: the mean of its tries, and half a
    // deviation.
    static std::uint32_t steps_within(std::uint32_t rounds, double prime) {
        std::uint32_t steps = std::min(rounds, most_steps);
        while ((steps + std::sqrt(steps / prime) / 2) / (1 - 1 / prime) > rounds + 0.5) --steps;
        return steps;
    }

    [[nodiscard]] double bits_of(const PrimeBatch& batch) const {
        return bits_[batch.size() - 1][batch.bound];
    }
    [[nodiscard]] double bits_of(const Partition& batches) const {
        double bits = 0;
        for (const PrimeBatch& batch : batches) bits += bits_of(batch);
        return bits;
    }
    [[nodiscard]] double step_cost(const PrimeBatch& batch) const {
        return step_costs_[batch.first][batch.size() - 1];
    }
    // What a batch's last step brings. Each brings less than the one before.
    [[nodiscard]] double last_gain(const PrimeBatch& batch) const {
        return bits_of(batch) - bits_of({batch.first, batch.end, batch.bound - 1});
    }

    [[nodiscard]] PrimeBatch with_best_bound(PrimeBatch batch, double price, std::uint32_t cap) const {
        for (std::uint32_t stride = std::bit_floor(cap); stride > 0; stride /= 2) {
            const PrimeBatch more{batch.first, batch.end, batch.bound + stride};
            if (more.bound <= cap && price * last_gain(more) > step_cost(more)) batch = more;
        }
        return batch;
    }

    [[nodiscard]] Partition at_price(double price, std::span<const std::uint32_t> caps) const {
        std::vector<double> profits(primes_.size() + 1, -1);
        Partition last_batch(profits.size());
        profits[0] = 0;
        for (std::size_t end = 1; end <= primes_.size(); ++end) {
            for (std::size_t first = end - std::min(end, widest_batch); first < end; ++first) {
                const PrimeBatch batch = with_best_bound({first, end, 0}, price, caps[first]);
                const double profit =
                    profits[first] + price * bits_of(batch) - batch.bound * step_cost(batch);
                if (profit <= profits[end]) continue;
                profits[end] = profit;
                last_batch[end] = batch;
            }
        }
        Partition batches;
        for (std::size_t end = primes_.size(); end > 0; end = last_batch[end].first) {
            batches.push_back(last_batch[end]);
        }
        std::ranges::reverse(batches);
        return batches;
    }

    // Drops the dearest steps that are not needed.
    [[nodiscard]] Partition trimmed(Partition batches, double bits) const {
        while (true) {
            const double spare = bits_of(batches) - bits;
            const auto saving = [&](const PrimeBatch& batch) {
                return batch.bound > 0 && last_gain(batch) <= spare ? step_cost(batch) / last_gain(batch) : 0;
            };
            PrimeBatch& dearest = *std::ranges::max_element(batches, {}, saving);
            if (saving(dearest) == 0) return batches;
            --dearest.bound;
        }
    }

    std::span<const std::uint32_t> primes_;
    std::vector<std::vector<double>> bits_;        // by size and bound
    std::vector<std::vector<double>> step_costs_;  // by first prime and size
};

// Neighbours that take no steps become one batch.
CsidhSpace space_of(const Parameters& parameters, const Partition& batches) {
    CsidhSpace space{.primes = parameters.primes()};
    for (const PrimeBatch& batch : batches) {
        if (batch.bound != 0 || space.bounds.empty() || space.bounds.back() != 0) {
            space.batch_sizes.push_back(0);
            space.bounds.push_back(batch.bound);
        }
        space.batch_sizes.back() += static_cast<std::uint32_t>(batch.size());
    }
    return space;
}

}  // namespace

double expected_cost(const Parameters& parameters, const ActionCosts& costs,
                     std::span<const PrimeBatch> batches) {
    std::map<std::vector<std::size_t>, double> pass_costs;
    const auto cost_of_pass = [&](const std::vector<std::size_t>& pending) {
        const auto [entry, is_new] = pass_costs.try_emplace(pending);
        if (is_new) {
            std::vector<PrimeCosts> steps;
            steps.reserve(pending.size());
            for (const std::size_t b : pending) steps.push_back(costs.step(batches[b]));
            entry->second = RoundStrategy(steps, costs.round(true)).cost();
        }
        return entry->second;
    };

    const std::uint32_t walks =
        1 + simulated_steps / (1 + std::ranges::max(batches, {}, &PrimeBatch::bound).bound);
    std::minstd_rand random(walks);
    double total = 0;
    for (std::uint32_t walk = 0; walk < walks; ++walk) {
        for (Partition left(batches.begin(), batches.end());;) {
            std::vector<std::size_t> pending;
            for (std::size_t b = 0; b < left.size(); ++b) {
                if (left[b].bound == 0) continue;
                pending.push_back(b);
                if (random() % parameters.primes()[left[b].first] != 0) --left[b].bound;
            }
            if (pending.empty()) break;
            total += cost_of_pass(pending);
        }
    }
    double cost = total / walks;
    for (const PrimeBatch& batch : batches) cost += batch.bound * costs.kernel_and_codomain(batch);
    return cost;
}

CsidhSpace plan_key_space(const Parameters& parameters, const ActionCosts& costs, double bits) {
    const double most_bits = static_cast<double>(parameters.primes().size()) * batch_bits(1, most_steps);
    if (!(bits > 0) || bits > most_bits) throw Error(ISOFORGE_INVALID_OPTION);
    Partition best;
    double least = std::numeric_limits<double>::infinity();
    for (const double crowding : {1.0, 2.0}) {
        const PartitionSearch search(parameters, costs, crowding);
        // The cost falls with the rounds and then rises, or stays once no batch has a use for more.
        int misses = 0;
        double own_least = std::numeric_limits<double>::infinity();
        for (std::uint32_t rounds = 1; misses < 3 && rounds < 2 * most_steps; rounds += 1 + rounds / 16) {
            Partition batches = search.cheapest(bits, rounds);
            if (batches.empty()) continue;
            const double cost = expected_cost(parameters, costs, batches);
            misses = cost < own_least ? 0 : misses + 1;
            own_least = std::min(own_least, cost);
            if (cost >= least) continue;
            least = cost;
            best = std::move(batches);
        }
    }
    if (best.empty()) throw Error(ISOFORGE_INVALID_OPTION);
    return space_of(parameters, best);
}

}  // namespace isoforge::csidh
