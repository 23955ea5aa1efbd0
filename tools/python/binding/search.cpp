#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "host/finder/driver/cores.hpp"
#include "host/finder/hunt/forecast.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/run.hpp"
#include "host/finder/hunt/unit_word.hpp"
#include "host/finder/search/count.hpp"
#include "host/finder/search/run.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/gpus.hpp"
#include "tools/python/binding/integers.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

using search::Space;

// Hits on their way from the driver's thread to the caller's.
class HitQueue {
public:
    void post(Integer m) {
        const std::scoped_lock lock(mutex_);
        hits_.push_back(std::move(m));
    }

    std::vector<Integer> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(hits_, {});
    }

private:
    std::mutex mutex_;
    std::vector<Integer> hits_;
};

// Runs find(queue, stop), and calls on_hit(m) for all that it posts.
template <class Find>
void deliver(const nb::callable& on_hit, const Find& find) {
    const auto queue = std::make_shared<HitQueue>();
    watched([queue, find](StopFlag& stop) { return find(*queue, stop); },
            [&] {
                for (const Integer& m : queue->take()) on_hit(m);
            });
}

search::Searchers searchers_for(const Space& space, bool brute, const std::string& backend,
                                unsigned threads) {
    return make_searchers(brute ? search::Method::brute : search::Method::sieve, space.word_bits,
                          gpus_for(backend), threads);
}

hunt::Hunters hunters_for(const hunt::Goal& goal, std::uint64_t seed, double seconds,
                          const std::string& backend, unsigned threads) {
    if (goal.unit_word) return hunt::unit_word_hunters(goal, seed, threads);
    const std::vector<gpu::DeviceInfo> gpus = gpus_for(backend);
    const hunt::Sampling sampling = hunt::best_sampling(goal);
    if (seconds >= driver::no_time_limit)
        hunt::check_within_reach(goal, sampling, threads, [&] { return gpus.size(); });
    return make_hunters(std::make_shared<const hunt::SamplingPlan>(goal, seed, sampling), gpus, threads);
}

std::uint64_t count(const Space& space, unsigned threads) {
    return watched([=](StopFlag& /*stop*/) {
        const search::Estimator estimator(space);
        if (estimator.candidates() > search::most_counted) {
            throw InputError(
                "about {:.2g} numbers are too many to count, as the limit is {:.2g}; use estimate()",
                estimator.candidates(), search::most_counted);
        }
        return search::count_exactly(estimator, threads);
    });
}

// Candidates, hits and seconds.
std::tuple<double, double, double> estimate(const Space& space, bool brute, const std::string& backend,
                                            unsigned threads) {
    return watched([=](StopFlag& stop) {
        const search::Estimator estimator(space);
        return std::tuple(
            estimator.candidates(), estimator.expected_hits(),
            search::predict_seconds(estimator, searchers_for(space, brute, backend, threads), stop));
    });
}

void search_space(const Space& space, bool brute, const std::string& backend, unsigned threads,
                  const nb::callable& on_hit) {
    deliver(on_hit, [=](HitQueue& queue, StopFlag& stop) {
        return search::run_search(space, searchers_for(space, brute, backend, threads), stop,
                                  [&](const search::Exponents& hit) { queue.post(space.value(hit)); });
    });
}

void hunt_space(const Space& space, unsigned zero_words, bool unit_word, std::optional<unsigned> two_power,
                std::uint64_t hits, double seconds, std::uint64_t seed, const std::string& backend,
                unsigned threads, const nb::callable& on_hit) {
    deliver(on_hit, [=](HitQueue& queue, StopFlag& stop) {
        const hunt::Goal goal{space, zero_words, unit_word, two_power};
        hunt::check_feasible(goal, search::Estimator(space));
        return hunt::run_hunt(goal, hunters_for(goal, seed, seconds, backend, threads), {hits, seconds}, stop,
                              [&](const Integer& m) { queue.post(m); });
    });
}

}  // namespace

void bind_searches(nb::module_& module) {
    module.attr("LIMITS")["bits"] = Space::most_bits;
    module.attr("LIMITS")["zero_words"] = hunt::Goal::most_zero_bits / 8;
    nb::class_<Space>(module, "Space")
        .def_static("of", search::make_space)
        .def("description", &Space::description);
    module.def("odd_primes_up_to", search::odd_primes_up_to)
        .def("usable_cores", driver::usable_cores)
        .def("count", count)
        .def("estimate", estimate)
        .def("search", search_space)
        .def("hunt", hunt_space);
}

}  // namespace isoforge::python
