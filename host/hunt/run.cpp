#include "host/hunt/run.hpp"

#include <omp.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "host/moduli/shape.hpp"
#include "host/number/primes.hpp"

namespace isoforge::hunt {
namespace {

constexpr double batch_seconds = 0.1;

// Remembers the last million or so numbers in fixed memory. An older one may pass as new.
class RecentNumbers {
public:
    bool insert(const Integer& n) {
        const auto bytes = std::as_bytes(limbs_of(n));
        const std::size_t hash =
            std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        Bucket& bucket = buckets_[hash % buckets_.size()];
        if (std::ranges::count(bucket, hash) > 0) return false;
        std::shift_right(bucket.begin(), bucket.end(), 1);
        bucket.front() = hash;
        return true;
    }

private:
    using Bucket = std::array<std::size_t, 8>;
    std::vector<Bucket> buckets_{std::size_t{1} << 18};
};

struct Batch {
    std::uint64_t rounds;
    std::vector<Hit> hits;
    std::vector<bool> wanted;  // for each hit, whether it gives the prime asked for
};

class Hunt {
public:
    Hunt(const Goal& goal, const Hunters& hunters, Limits limits, const std::atomic<bool>& stop,
         const Listener& listener)
        : goal_(goal), hunters_(hunters), limits_(limits), stop_(stop), listener_(listener) {}

    Outcome run() {
#pragma omp parallel num_threads(hunters_.size())
        try {
            work(*hunters_[omp_get_thread_num()]);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
            ending_ = Ending::stopped;
            turn_.notify_all();
        }
        if (failure_) std::rethrow_exception(failure_);
        tally_.seconds = omp_get_wtime() - start_;
        return {tally_, *ending_};
    }

private:
    void work(Hunter& hunter) {
        std::unique_lock lock(mutex_);
        for (std::uint64_t rounds = 1; !is_over() && next_round_ < last_round_;) {
            rounds = std::min(rounds, last_round_ - next_round_);
            const std::uint64_t first = std::exchange(next_round_, next_round_ + rounds);
            lock.unlock();
            const double start = omp_get_wtime();
            Batch batch{rounds, hunter.run(first, rounds), {}};
            batch.wanted = test_primality(batch.hits);
            rounds = std::clamp<double>(rounds * batch_seconds / (omp_get_wtime() - start), 1, 4 * rounds);
            lock.lock();

            // A finished batch waits for those before it, but its thread goes on, unless many are waiting.
            waiting_.emplace(first, std::move(batch));
            report_in_order(hunter.tries_a_round());
            turn_.notify_all();
            turn_.wait(lock, [&] { return waiting_.size() <= 2 * hunters_.size() || ending_; });
        }
        turn_.notify_all();
    }

    // Gives up when the hunt is cut short, after which no batch is reported.
    std::vector<bool> test_primality(const std::vector<Hit>& hits) const {
        std::vector<bool> wanted(hits.size(), !goal_.two_power);
        for (std::size_t i = 0; goal_.two_power && i < hits.size() && !is_cut_short(); ++i) {
            const Integer p = (hits[i].m << *goal_.two_power) - 1;
            if (!is_probable_prime(p)) continue;
            const moduli::Shape shape(*goal_.two_power, factors_of(hits[i].m), goal_.space.word_bits);
            wanted[i] = moduli::prove(p, shape.successor()).primality == moduli::Primality::proved;
        }
        return wanted;
    }

    void report_in_order(double tries_a_round) {
        while (waiting_.contains(reported_rounds_) && !is_over()) {
            const Batch batch = std::move(waiting_.extract(reported_rounds_).mapped());
            reported_rounds_ += batch.rounds;
            tally_.tries += batch.rounds * tries_a_round;
            for (std::size_t i = 0; i < batch.hits.size() && tally_.hits < limits_.hits && !only_repeats_;
                 ++i)
                report(batch.hits[i], batch.wanted[i]);
            tally_.seconds = omp_get_wtime() - start_;
            listener_.on_progress(tally_);
        }
    }

    void report(const Hit& hit, bool wanted) {
        if (families_.insert(hit.family)) {
            ++tally_.families;
            repeats_ = 0;
            last_fresh_round_ = hit.round;
        } else {
            // One round may repeat a family thousands of times, so the rounds count too.
            only_repeats_ = ++repeats_ > 1000 && hit.round > 1000 + 3 * last_fresh_round_;
        }
        if (!wanted || !seen_.insert(hit.m)) return;
        ++tally_.hits;
        listener_.on_hit(factors_of(hit.m));
    }

    Factors factors_of(const Integer& m) const {
        return factor(m, std::vector<std::uint64_t>(goal_.space.primes.begin(), goal_.space.primes.end()));
    }

    bool is_cut_short() const { return stop_ || omp_get_wtime() - start_ >= limits_.seconds; }

    // Apart from the clock and the signal, nothing here depends on how the rounds were batched.
    bool is_over() {
        const bool is_dry = only_repeats_ || reported_rounds_ == last_round_;
        if (!ending_ && tally_.hits >= limits_.hits) ending_ = Ending::enough_hits;
        if (!ending_ && is_cut_short()) ending_ = stop_ ? Ending::stopped : Ending::out_of_time;
        if (!ending_ && is_dry) ending_ = Ending::run_dry;
        return ending_.has_value();
    }

    const Goal& goal_;
    const Hunters& hunters_;
    const Limits limits_;
    const std::atomic<bool>& stop_;
    const Listener& listener_;
    // A space may hold no hit after all, so give up after a thousand tries for each of its numbers.
    const std::uint64_t last_round_ = std::clamp(
        1000 * search::Estimator(goal_.space).candidates() / hunters_.front()->tries_a_round(), 1.0, 1e18);
    const double start_ = omp_get_wtime();

    std::mutex mutex_;
    std::condition_variable turn_;
    std::uint64_t next_round_ = 0, reported_rounds_ = 0, repeats_ = 0, last_fresh_round_ = 0;
    bool only_repeats_ = false;               // for so long that what the sampling can reach has been found
    std::map<std::uint64_t, Batch> waiting_;  // by first round
    RecentNumbers seen_, families_;
    Tally tally_;
    std::optional<Ending> ending_;
    std::exception_ptr failure_;
};

}  // namespace

Outcome run_hunt(const Goal& goal, const Hunters& hunters, Limits limits, const std::atomic<bool>& stop,
                 const Listener& listener) {
    return Hunt(goal, hunters, limits, stop, listener).run();
}

}  // namespace isoforge::hunt
