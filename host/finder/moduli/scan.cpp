#include "host/finder/moduli/scan.hpp"

#include <omp.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <utility>

#include "host/library/field/reduction_plan.hpp"
#include "host/library/parallel/loops.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {

Scan::Scan(Expression form, const std::vector<Variable>& ranges, std::optional<Range> bits,
           const Filters& filters)
    : form_(std::move(form)), bits_(bits), filters_(filters) {
    for (const Variable& range : ranges) {
        if (std::ranges::count(form_.variables(), range.name) == 0) {
            throw InputError("the form has no variable {}", excerpt(range.name));
        }
        if (std::ranges::count(ranges, range.name, &Variable::name) > 1)
            throw InputError("{} has two ranges", excerpt(range.name));
        if (range.first > range.last) throw InputError("the range of {} is reversed", excerpt(range.name));
        if (range.step < 1) throw InputError("the step of {} is not positive", excerpt(range.name));
    }
    for (const std::string& name : form_.variables()) {
        const auto range = std::ranges::find(ranges, name, &Variable::name);
        if (range == ranges.end())
            throw InputError("the variable {0} has no range; add --range {0}=LO:HI", name);
        const Integer count = (range->last - range->first) / range->step + 1;
        if (count * candidates_ > most_candidates) {
            throw InputError("with the range of {}, there are over {} candidates; narrow the ranges", name,
                             most_candidates);
        }
        variables_.push_back(*range);
        counts_.push_back(count.get_ui());
        candidates_ *= count.get_ui();
    }
}

std::optional<Shape> Scan::prime_at(std::uint64_t index) const {
    std::vector<Integer> values(variables_.size());
    for (std::size_t i = values.size(); i-- > 0; index /= counts_[i]) {
        values[i] = variables_[i].first + index % counts_[i] * variables_[i].step;
    }
    const Integer p = form_.evaluate(values);
    const unsigned bits = bit_length(p);
    if (p < 3 || (bits_ && (bits < bits_->least || bits > bits_->most))) return std::nullopt;
    if (bits > max_modulus_bits) {
        throw InputError("the form reaches {} bits, and a modulus has at most {}; bound it with --bits", bits,
                         max_modulus_bits);
    }
    if (-bits % filters_.word_bits < filters_.spare_bits || !is_probable_prime(p)) return std::nullopt;

    Integer odd_part = p + 1;
    const unsigned two_power = remove_factor(odd_part, 2);
    Shape shape(two_power, factor(odd_part, form_.parts(values), Factoring::quick), filters_.word_bits);
    shape.values = std::move(values);
    return shape;
}

double Scan::predict_seconds(unsigned threads) const {
    constexpr double trial_seconds = 0.1;
    const std::uint64_t most_trials = candidates_ / 50;
    std::mt19937_64 random(1);
    const double start = omp_get_wtime();
    std::uint64_t trials = 0;
    for (; trials <= most_trials && omp_get_wtime() - start < trial_seconds; ++trials)
        prime_at(random() % candidates_);
    return (omp_get_wtime() - start) / trials * candidates_ / threads;
}

std::uint64_t Scan::run(Ranking& ranking, unsigned threads, const std::atomic<bool>& stop,
                        const std::function<void(std::uint64_t)>& on_progress) const {
    const std::uint64_t chunk = std::clamp<std::uint64_t>(candidates_ / (64 * threads), 1, 256);
    std::uint64_t tried = 0;
    std::mutex reporting;
    const auto try_chunk = [&](std::size_t number, unsigned /*thread*/) {
        const std::uint64_t first = number * chunk;
        std::uint64_t index = first;
        for (; index < std::min(first + chunk, candidates_) && !stop; ++index) {
            if (auto prime = prime_at(index)) ranking.admit(std::move(*prime));
        }
        const std::scoped_lock lock(reporting);
        on_progress(tried += index - first);
    };
    core::for_each_index((candidates_ + chunk - 1) / chunk, threads, try_chunk, stop);
    return tried;
}

}  // namespace isoforge::moduli
