#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "cuda/hunt/prober.hpp"
#include "cuda/search/searcher.hpp"
#include "host/hunt/cpu/prober.hpp"
#include "host/hunt/run.hpp"
#include "host/hunt/unit_word.hpp"
#include "host/number/input_error.hpp"
#include "host/search/count.hpp"
#include "host/search/cpu/searcher.hpp"
#include "host/search/run.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/gpus.hpp"
#include "tools/python/binding/integers.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

using search::Space;

// Hits on their way from the searching threads to the caller's.
class Mailbox {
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

// Runs find(mailbox, stop), and calls on_hit(m) for all that it posts.
template <class Find>
void deliver(const nb::callable& on_hit, const Find& find) {
    const auto mailbox = std::make_shared<Mailbox>();
    watched([mailbox, find](StopFlag& stop) { return find(*mailbox, stop); },
            [&] {
                for (const Integer& m : mailbox->take()) on_hit(m);
            });
}

search::Searchers make_searchers([[maybe_unused]] const Space& space, bool brute, const std::string& backend,
                                 unsigned threads) {
    const search::Method method = brute ? search::Method::brute : search::Method::sieve;
    [[maybe_unused]] const std::vector<gpu::DeviceInfo> gpus = gpus_for(backend);
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) {
        search::Searchers searchers = search::gpu_searchers(method, gpus);
        for (std::size_t i = 0; i < gpus.size(); ++i) searchers[i]->check_known_hit(space.word_bits);
        return searchers;
    }
#endif
    return search::cpu_searchers(method, threads);
}

hunt::Hunters make_hunters(const hunt::Goal& goal, std::uint64_t seed, const std::string& backend,
                           unsigned threads) {
    if (goal.unit_word) return hunt::unit_word_hunters(goal, seed, threads);
    [[maybe_unused]] const std::vector<gpu::DeviceInfo> gpus = gpus_for(backend);
    const auto plan = std::make_shared<const hunt::Plan>(goal, seed);
#ifdef ISOFORGE_HAS_CUDA
    if (!gpus.empty()) {
        hunt::check_against_cpu(gpus);
        return hunt::gpu_hunters(plan, gpus, threads);
    }
#endif
    return hunt::cpu_hunters(plan, threads);
}

std::uint64_t count(const Space& space, unsigned threads) {
    return watched([=](StopFlag& /*stop*/) {
        constexpr double most = 1.5e14;  // counting cannot be stopped, and this many take seconds
        const search::Estimator estimator(space);
        if (estimator.candidates() > most) {
            throw InputError(
                "about {:.2g} numbers are too many to count, as the limit is {:.2g}; use estimate()",
                estimator.candidates(), most);
        }
        return search::count_exactly(estimator, threads);
    });
}

// Candidates, hits and seconds.
std::tuple<double, double, double> estimate(const Space& space, bool brute, const std::string& backend,
                                            unsigned threads) {
    return watched([=](StopFlag& /*stop*/) {
        const search::Estimator estimator(space);
        return std::tuple(estimator.candidates(), estimator.expected_hits(),
                          search::predict_seconds(estimator, make_searchers(space, brute, backend, threads)));
    });
}

void search_space(const Space& space, bool brute, const std::string& backend, unsigned threads,
                  const nb::callable& on_hit) {
    deliver(on_hit, [=](Mailbox& mailbox, StopFlag& stop) {
        const search::Estimator estimator(space);
        search::Frontier frontier(estimator);
        const auto on_done = [&](const search::Piece& /*piece*/, const std::vector<search::Exponents>& hits) {
            for (const search::Exponents& hit : hits) mailbox.post(space.value(hit));
        };
        return search::run_search(frontier, make_searchers(space, brute, backend, threads), stop, on_done);
    });
}

void hunt_space(const Space& space, unsigned zero_words, bool unit_word, std::optional<unsigned> two_power,
                std::uint64_t hits, double seconds, std::uint64_t seed, const std::string& backend,
                unsigned threads, const nb::callable& on_hit) {
    deliver(on_hit, [=](Mailbox& mailbox, StopFlag& stop) {
        const hunt::Goal goal{space, zero_words, unit_word, two_power};
        hunt::check_feasible(goal, search::Estimator(space));
        const hunt::Listener listener{[&](const Factors& m) { mailbox.post(m.value()); },
                                      [](const hunt::Tally& /*tally*/) {}};
        return hunt::run_hunt(goal, make_hunters(goal, seed, backend, threads), {hits, seconds}, stop,
                              listener);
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
        .def("count", count)
        .def("estimate", estimate)
        .def("search", search_space)
        .def("hunt", hunt_space);
}

}  // namespace isoforge::python
