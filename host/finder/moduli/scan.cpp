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
        range_sizes_.push_back(count.get_ui());
        candidates_ *= count.get_ui();
    }
}

std::optional<Shape> Scan::prime_at(std::uint64_t index, Counts& counts,
                                    const std::atomic<bool>& stop) const {
    std::vector<Integer> values(variables_.size());
    for (std::size_t i = values.size(); i-- > 0; index /= range_sizes_[i]) {
        values[i] = variables_[i].first + index % range_sizes_[i] * variables_[i].step;
    }
    const std::optional<Integer> value = form_.integer_at(values);
    if (!value) {
        ++counts.not_integers;
        return std::nullopt;
    }
    const Integer& p = *value;
    const unsigned bits = bit_length(p);
    if (p < 3 || (bits_ && (bits < bits_->least || bits > bits_->most))) return std::nullopt;
    if (bits > max_modulus_bits) {
        throw InputError("the form reaches {} bits, and a modulus has at most {}; bound it with --bits", bits,
                         max_modulus_bits);
    }
    if (-bits % filters_.word_bits < filters_.spare_bits) return std::nullopt;
    if (!is_probable_prime(p, stop)) return std::nullopt;

    // A large prime in a neighbour of p mostly comes up in the form.
    Shape shape = Shape::of(p, filters_.word_bits, form_.parts(values), Factoring::quick);
    shape.values = std::move(values);
    return shape;
}

double Scan::predict_seconds(unsigned threads, const std::atomic<bool>& stop) const {
    constexpr double trial_seconds = 0.1;
    const std::uint64_t most_trials = candidates_ / 50;
    std::mt19937_64 random(1);
    small_prime_groups();  // made once, which must not count for the first candidate
    const double start = omp_get_wtime();
    Counts counts;
    for (; counts.tried <= most_trials && omp_get_wtime() - start < trial_seconds; ++counts.tried)
        prime_at(random() % candidates_, counts, stop);
    return (omp_get_wtime() - start) / counts.tried * candidates_ / threads;
}

Scan::Counts Scan::run(Ranking& ranking, unsigned threads, const std::atomic<bool>& stop,
                       const std::function<void(std::uint64_t)>& on_progress) const {
    const std::uint64_t chunk = std::clamp<std::uint64_t>(candidates_ / (64 * threads), 1, 256);
    Counts total;
    std::mutex reporting;
    const auto try_chunk = [&](std::size_t number, unsigned /*thread*/) {
        const std::uint64_t first = number * chunk;
        Counts counts;
        for (std::uint64_t index = first; index < std::min(first + chunk, candidates_); ++index) {
            if (auto prime = prime_at(index, counts, stop)) ranking.admit(std::move(*prime));
            if (stop) break;  // perhaps in the middle of that test
            ++counts.tried;
        }
        const std::scoped_lock lock(reporting);
        total.not_integers += counts.not_integers;
        on_progress(total.tried += counts.tried);
    };
    core::for_each_index((candidates_ + chunk - 1) / chunk, threads, try_chunk, stop);
    return total;
}

}  // namespace isoforge::moduli
