#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/finder/search/sweep.hpp"

namespace isoforge::search {

using StopFlag = std::atomic<bool>;

// One thread's back end: a core, or a stream on a GPU.
class Searcher {
public:
    explicit Searcher(Method method) : method_(method) {}
    virtual ~Searcher() = default;

    // Every hit of the job, once and in order. Nothing if `stop` was raised.
    std::optional<std::vector<Exponents>> search(const SearchJob& job, const StopFlag& stop);

    // Throws std::runtime_error unless this back end finds a known hit.
    void check_known_hit(unsigned word_bits);

    // Candidates a second, within a factor of ten or so, until it is measured.
    virtual double expected_rate(const Space& space) const = 0;

protected:
    Method method() const { return method_; }

    // How much more dearly a brute search or a short word pays for a candidate than the 32-bit sieve at 512
    // bits.
    double relative_cost(const Space& space) const;

private:
    virtual Capacity capacity(const Space& space) const = 0;

    // Appends the sweep's hits, in any order and perhaps more than once. May end early once `stop` is raised.
    virtual void run(const Sweep& sweep, unsigned word_bits, const StopFlag& stop,
                     std::vector<Exponents>& hits) = 0;

    void collect(const SearchJob& job, const StopFlag& stop, std::vector<Exponents>& hits);

    Method method_;
};

using Searchers = std::vector<std::unique_ptr<Searcher>>;

}  // namespace isoforge::search
