#include "host/library/strategy/seed.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/library/strategy/builder.hpp"
#include "host/library/strategy/min_plus.hpp"
#include "host/library/strategy/random.hpp"

namespace isoforge::strategy {
namespace {

constexpr int knots = 4;

// Those that must be positive are logarithms.
enum Parameter {
    log_shear,  // at each of the knots
    offset = log_shear + knots,
    log_mul_weight,
    log_head,  // with a ladder: the share of the leaves that do not wait for it
    log_first_pace,
    log_last_pace,
    log_packing,
    eagerness,
    crowding,
    log_width,
    parameter_count
};
using Parameters = std::array<double, parameter_count>;

struct Distribution {
    Parameters mean;
    Parameters deviation;
};

// Each row is the end of a cross-entropy search for the least mean cost over chains like SIKE's: 108 to
// 239 leaves (from 16 cores, to 700), a multiplication at 1.1 to 1.7 evaluations, some with a ladder.
using Presets = std::array<Parameters, 6>;
constexpr std::array<double, 6> preset_cores{2, 3, 4, 8, 16, 64};
constexpr Presets presets_without_pushed{{
    {-2.13, -1.38, -1.11, -0.22, -3.4, 0.29, -1.22, 1.80, 0.90, 2.4, 9.8, -5.0},
    {-2.21, -0.86, -0.67, 0.35, -2.9, 0.59, -0.98, 1.32, 0.20, 4.2, 7.5, -3.5},
    {-0.91, -0.61, -0.38, 0.49, -1.7, 0.85, -0.86, 1.03, -0.17, 3.6, 11.1, -3.5},
    {0.36, 0.22, 0.34, 1.09, -0.6, 1.26, -0.71, 0.39, -1.05, 2.1, 13.6, 0.5},
    {0.41, 0.75, 0.88, 1.45, 0.2, 1.82, -0.70, -0.26, -1.85, 4.9, 13.6, 1.4},
    {1.15, 2.12, 2.06, 3.82, 5.7, 2.96, -0.69, -2.05, -3.46, 0.8, 1.3, 2.1},
}};
constexpr Presets presets_with_three_pushed{{
    {-3.19, -3.65, -3.95, -3.27, -6.6, 0.22, -1.25, 2.27, 1.53, 2.5, 15.1, -4.0},
    {-2.48, -1.20, -1.40, -1.08, -7.8, 0.40, -1.10, 1.59, 1.00, 4.7, 9.3, -3.6},
    {-1.76, -0.92, -0.46, -1.12, -4.7, 0.76, -0.96, 1.13, 0.69, 2.5, 9.2, -7.3},
    {0.36, 0.34, 0.22, 0.78, -2.0, 0.94, -0.72, 0.42, -0.71, 1.0, 10.4, 0.5},
    {0.50, 0.60, 0.72, 1.18, -0.0, 1.85, -0.70, -0.10, -1.50, 3.9, 19.9, 0.7},
    {1.05, 1.95, 1.97, 3.76, 7.1, 2.98, -0.69, -1.55, -2.90, 3.8, 1.0, 1.8},
}};
constexpr Parameters first_deviation{0.5, 0.5, 0.5, 0.5, 1, 0.3, 0.3, 0.3, 0.3, 1.2, 4, 2.5, 1};

Parameters blend(Parameters from, const Parameters& to, double share) {
    for (int p = 0; p < parameter_count; ++p) from[p] = std::lerp(from[p], to[p], share);
    return from;
}

Parameters preset(const Problem& problem) {
    const double cores = std::clamp<double>(problem.cores, preset_cores.front(), preset_cores.back());
    const auto row =
        std::lower_bound(preset_cores.begin() + 1, preset_cores.end(), cores) - preset_cores.begin();
    const double share =
        std::log(cores / preset_cores[row - 1]) / std::log(preset_cores[row] / preset_cores[row - 1]);
    const auto at_cores = [&](const Presets& presets) {
        return blend(presets[row - 1], presets[row], share);
    };
    const double load = problem.pushed / (problem.pushed + 2.0) / 0.6;  // 1 for three points
    Parameters parameters =
        blend(at_cores(presets_without_pushed), at_cores(presets_with_three_pushed), load);

    // Corrections outside the table, from fits at cost ratios of 1:20 to 20:1.
    const double more_cores = std::max(std::log(problem.cores / cores), 0.0);
    double evenness = 0;  // 1 if both operations cost the same
    double tilt = 0;      // above 0 if multiplications are much dearer, below if evaluations are
    for (const LinkCost& link : problem.chain) {
        const double log_ratio = std::clamp(std::log(link.mul / link.iso), -3.0, 3.0);
        evenness += std::exp(-std::abs(log_ratio)) / problem.leaves();
        tilt += (log_ratio - std::clamp(log_ratio, -0.5, 0.5)) / problem.leaves();
    }
    for (int knot = 0; knot < knots; ++knot) parameters[log_shear + knot] += more_cores + 0.45 * tilt;
    parameters[offset] += 1.2 * tilt;
    parameters[log_mul_weight] -= 0.35 * tilt;
    parameters[log_first_pace] -= more_cores + 0.1 * tilt;
    parameters[log_last_pace] -= more_cores + 0.15 * tilt;
    // The table's chains have an evenness of 0.75. Below that, holding dear operations back soon pays.
    const double unevenness = std::clamp(0.75 - evenness, -0.05, 0.25);
    parameters[eagerness] -= 65 * unevenness;
    parameters[crowding] += 8 * unevenness;
    parameters[log_packing] += 7 * unevenness;
    parameters[log_width] = 0.5;
    return parameters;
}

double bounded_exp(double x) { return std::exp(std::clamp(x, -8.0, 8.0)); }

// Leaves a..b part in column S(a, b) = a - shear * (b - a), and the subtree a..h is multiplied down there:
//   F(a, b) = min over h of  F(a, h) + F(h+1, b) + iso(S..h-1) + mul(h+1..b).
// The multiplications of column 0 count for nothing, as every strategy does them all.
class ShearedTable {
public:
    ShearedTable(const Problem& problem, const Parameters& parameters, const Deadline* deadline)
        : leaves_(problem.leaves()),
          offset_(parameters[offset]),
          shear_(leaves_),
          muls_(leaves_),
          isos_(leaves_),
          toll_(leaves_),
          table_(column(leaves_)) {
        double dearest = 0;
        for (const LinkCost& link : problem.chain) {
            dearest = std::max({dearest, link.mul, link.iso});
        }
        const double mul_weight = bounded_exp(parameters[log_mul_weight]);
        double muls = 0;
        double isos = 0;
        for (int i = 0; i < leaves_; ++i) {
            muls_[i] = static_cast<float>(muls += mul_weight * problem.chain[i].mul / dearest);
            isos_[i] = static_cast<float>(isos);
            isos += problem.chain[i].iso / dearest;
            toll_[i] = isos_[i] - muls_[i];
            const double position = (knots - 1.0) * i / leaves_;
            const int knot = log_shear + static_cast<int>(position);
            shear_[i] =
                bounded_exp(std::lerp(parameters[knot], parameters[knot + 1], std::fmod(position, 1)));
        }
        if (overlaps_ladder(problem)) {
            head_ = std::min(static_cast<int>(leaves_ * bounded_exp(parameters[log_head])), leaves_ - 2);
        }
        fill(deadline);
    }

    Starts starts() const {
        Starts starts(leaves_);
        choose(starts, 0, head_);
        choose(starts, head_ + 1, leaves_ - 1);
        return starts;
    }

private:
    static std::size_t column(std::size_t last) { return last * (last + 1) / 2; }

    // The root comes from the whole ladder, so only the head may hang from column 0.
    int fork(int first, int last) const {
        const int earliest = head_ >= 0 && first > head_ ? 1 : 0;
        return std::clamp(first - static_cast<int>(shear_[first] * (last - first) + offset_), earliest,
                          first);
    }

    void fill(const Deadline* deadline) {
        std::vector<float> row(leaves_);
        for (int first = leaves_ - 1; first >= 0; --first) {
            heed(deadline);
            row[first] = 0;
            for (int last = first + 1; last <= (first > head_ ? leaves_ - 1 : head_); ++last) {
                const int start = fork(first, last);
                const float* toll = start == 0 ? isos_.data() : toll_.data();
                row[last] = table_[column(last) + first] =
                    least_sum(row.data(), &table_[column(last) + 1], toll, first, last) - isos_[start] +
                    (start == 0 ? 0 : muls_[last]);
            }
        }
    }

    void choose(Starts& starts, int first, int last) const {
        while (first < last) {
            const int start = fork(first, last);
            const auto split_cost = [&](int h) {
                return table_[column(h) + first] + table_[column(last) + h + 1] +
                       (start == 0 ? isos_ : toll_)[h];
            };
            int middle = first;
            for (int h = first + 1; h < last; ++h) {
                middle = split_cost(h) < split_cost(middle) ? h : middle;
            }
            starts[middle] = start;
            choose(starts, first, middle);
            first = middle + 1;
        }
    }

    int leaves_;
    int head_ = -1;  // the last leaf that the short ladder serves
    double offset_;
    std::vector<double> shear_;
    std::vector<float> muls_;   // degrees 0..i
    std::vector<float> isos_;   // isogenies 0..i-1
    std::vector<float> toll_;   // their difference
    std::vector<float> table_;  // F(a, b) at column(b) + a
};

Design design_for(const Problem& problem, const Parameters& parameters, const Deadline* deadline) {
    constexpr double slowest_pace = 60;
    const Policy policy{
        .first_pace = std::min(bounded_exp(parameters[log_first_pace]), slowest_pace),
        .last_pace = std::min(bounded_exp(parameters[log_last_pace]), slowest_pace),
        .packing = bounded_exp(parameters[log_packing]) - 1,
        .eagerness = parameters[eagerness],
        .crowding = parameters[crowding],
        .width =
            std::clamp(static_cast<int>(std::lround(bounded_exp(parameters[log_width]))), 1, problem.width()),
    };
    return {policy, ShearedTable(problem, parameters, deadline).starts()};
}

struct Sample {
    double cost;
    Parameters parameters;

    auto operator<=>(const Sample&) const = default;
};

void refit(Distribution& distribution, std::span<const Sample> elite) {
    constexpr double memory = 0.6;  // of the old variance, against a collapse onto the first lucky samples
    const auto count = static_cast<double>(elite.size());
    for (int p = 0; p < parameter_count; ++p) {
        double mean = 0;
        for (const Sample& sample : elite) {
            mean += sample.parameters[p] / count;
        }
        double variance = 0;
        for (const Sample& sample : elite) {
            variance += std::pow(sample.parameters[p] - mean, 2) / count;
        }
        distribution.mean[p] = mean;
        distribution.deviation[p] =
            std::sqrt(std::lerp(variance, std::pow(distribution.deviation[p], 2), memory));
    }
}

}  // namespace

Design preset_design(const Problem& problem, const Deadline* deadline) {
    return design_for(problem, preset(problem), deadline);
}

Design fitted_design(const Problem& problem, Design best, const Effort& effort) {
    constexpr std::size_t round_size = 40;
    constexpr std::size_t elite_size = 10;
    const Budget budget(effort, 20 * round_size);
    Random random(effort.seed);
    Distribution distribution{preset(problem), first_deviation};
    double least = StrandScheduler(problem, best, effort.deadline).cost();
    std::vector<Sample> samples;
    for (std::uint64_t done = 1; budget.allows(done); ++done) {
        Parameters parameters;
        for (int p = 0; p < parameter_count; ++p) {
            parameters[p] = distribution.mean[p] + distribution.deviation[p] * random.normal();
        }
        Design design = design_for(problem, parameters, effort.deadline);
        samples.push_back({StrandScheduler(problem, design, effort.deadline).cost(), parameters});
        if (samples.back().cost < least) {
            least = samples.back().cost;
            best = std::move(design);
        }
        if (samples.size() == round_size) {
            std::sort(samples.begin(), samples.end());
            refit(distribution, std::span(samples).first(elite_size));
            samples.clear();
        }
    }
    return best;
}

}  // namespace isoforge::strategy
