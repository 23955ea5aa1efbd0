// With N(j, x) the number of products of the first j primes below x,
//     N(j, x) = N(j - 1, x) + N(j, x / p_j).
// Nearly all of the recursion's calls have a small x, so a sorted table of the smallest logarithms, for
// each j, cuts it short. A table does not answer where one of its entries is too close to call: the
// recursion then goes on down to that one number, which GMP compares.
#include "host/finder/search/count.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "host/library/parallel/loops.hpp"

namespace isoforge::search {
namespace {

using Log = std::int64_t;  // in units of 2^-50 bits, so that 4096 bits fit
constexpr Log log_of_two = Log{1} << 50;
constexpr Log log_error = 4096;  // over one unit for each factor of m

// All the logarithms up to some limit of the products of some primes.
class LogTable {
public:
    LogTable() : logs_{0, INT64_MAX}, limit_(INT64_MAX), starts_{0, 1} {}

    // The table with one more prime, of at most `capacity` entries up to `limit`.
    LogTable with_prime(Log prime, std::size_t capacity, Log limit) const {
        LogTable table;
        table.limit_ = std::min(limit, limit_);
        table.logs_ = {0};
        table.logs_.reserve(capacity + 1);
        for (std::size_t without = 1, with = 0;;) {
            const Log multiple = table.logs_[with] + prime;
            const Log next = std::min(logs_[without], multiple);
            if (table.logs_.size() == capacity) table.limit_ = std::min(table.limit_, next - 1);
            if (next > table.limit_) break;
            ++(next == multiple ? with : without);
            table.logs_.push_back(next);
        }
        table.index();
        return table;
    }

    Log limit() const { return limit_; }

    std::optional<std::uint64_t> count_below(Log bound) const {
        if (bound > limit_ - log_error) return std::nullopt;
        const Log surely = bound - log_error;
        std::size_t count = starts_[std::clamp<Log>(surely >> shift_, 0, std::ssize(starts_) - 1)];
        while (logs_[count] < surely) ++count;
        return logs_[count] > bound + log_error ? std::optional(count) : std::nullopt;
    }

private:
    void index() {
        shift_ = std::bit_width(static_cast<std::uint64_t>(logs_.back()) / logs_.size()) + 1;
        starts_.assign((logs_.back() >> shift_) + 2, 0);
        for (const Log log : logs_) ++starts_[(log >> shift_) + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        logs_.push_back(INT64_MAX);
    }

    std::vector<Log> logs_;  // ascending, then a sentinel
    Log limit_;
    unsigned shift_ = 0;
    std::vector<std::uint32_t> starts_;  // [b]: entries below b << shift_
};

// Building the tables should not outlast the lookups, and all of them fit in about 160 MB.
std::size_t table_capacity(const Estimator& estimator) {
    constexpr double all_entries = 1 << 24;
    const double worthwhile = std::sqrt(estimator.candidates()) + 1024;
    return static_cast<std::size_t>(
        std::min(worthwhile, all_entries / (estimator.space().primes.size() + 1)));
}

class Counter {
public:
    Counter(const Space& space, std::size_t capacity) : space_(space), tables_(1) {
        for (const std::uint32_t prime : space.primes)
            logs_.push_back(std::llround(std::log2l(prime) * log_of_two));
        least_ = std::inner_product(logs_.begin(), logs_.end(), space.required.begin(), Log{0});
        const Log longest = (space.max_bits + 1) * log_of_two - least_;
        for (const Log prime : logs_) tables_.push_back(tables_.back().with_prime(prime, capacity, longest));
    }

    // The numbers of at most `bits` bits.
    std::uint64_t up_to(unsigned bits, unsigned threads) const {
        std::uint64_t count = 0;
        const std::vector<Call> calls =
            first_calls({logs_.size(), bits * log_of_two - least_, space_.required}, count, bits);
        std::atomic<std::uint64_t> total = count;
        core::for_each_index(calls.size(), threads, [&](std::size_t i, unsigned /*thread*/) {
            Exponents exponents = calls[i].exponents;
            total += below(calls[i].primes, calls[i].bound, exponents, bits);
        });
        return total;
    }

private:
    struct Call {
        std::size_t primes;
        Log bound;
        Exponents exponents;  // of the factor already divided out
    };

    // Unfolds the largest calls until there are enough to share out. Adds those that end to `count`.
    std::vector<Call> first_calls(Call root, std::uint64_t& count, unsigned bits) const {
        constexpr std::size_t enough = 1 << 14;
        const auto lighter = [](const Call& a, const Call& b) {
            return a.primes * 1.0 * a.bound < b.primes * 1.0 * b.bound;
        };
        std::vector<Call> calls{std::move(root)};
        while (!calls.empty() && calls.size() < enough) {
            std::ranges::pop_heap(calls, lighter);
            Call call = std::move(calls.back());
            calls.pop_back();
            if (call.bound <= tables_[call.primes].limit()) {
                count += below(call.primes, call.bound, call.exponents, bits);
                continue;
            }
            calls.push_back({call.primes - 1, call.bound, call.exponents});
            std::ranges::push_heap(calls, lighter);
            ++call.exponents[call.primes - 1];
            calls.push_back({call.primes, call.bound - logs_[call.primes - 1], std::move(call.exponents)});
            std::ranges::push_heap(calls, lighter);
        }
        return calls;
    }

    std::uint64_t below(std::size_t primes, Log bound, Exponents& exponents, unsigned bits) const {
        if (const auto count = tables_[primes].count_below(bound)) return *count;
        if (primes == 0) return bit_length(space_.value(exponents)) <= bits ? 1 : 0;
        const std::size_t j = primes - 1;
        const std::uint16_t before = exponents[j];
        std::optional<std::uint64_t> tail;
        std::uint64_t count = 0;
        while (!tail) {
            count += below(j, bound, exponents, bits);
            ++exponents[j];
            bound -= logs_[j];
            tail = tables_[primes].count_below(bound);
        }
        exponents[j] = before;
        return count + *tail;
    }

    const Space& space_;
    std::vector<Log> logs_;
    Log least_ = 0;
    std::vector<LogTable> tables_;  // [j]: over the first j primes
};

}  // namespace

std::uint64_t count_exactly(const Estimator& estimator, unsigned threads) {
    const Space& space = estimator.space();
    const Counter counter(space, table_capacity(estimator));
    return counter.up_to(space.max_bits, threads) - counter.up_to(space.min_bits - 1, threads);
}

}  // namespace isoforge::search
