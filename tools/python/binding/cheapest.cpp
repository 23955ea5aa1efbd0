#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include "host/finder/cheapest/feasibility.hpp"
#include "host/finder/cheapest/worker.hpp"
#include "host/finder/driver/driver.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/gpus.hpp"
#include "tools/python/binding/integers.hpp"
#include "tools/python/binding/module.hpp"
#include "tools/python/binding/moduli.hpp"

namespace isoforge::python {
namespace {

using Ends = std::pair<unsigned, unsigned>;

// The members of each Modulus, whether the list is complete, and the cost searched, or None for all.
nb::tuple find_cheapest(Ends bits, Ends two_power, bool aligned, unsigned word_bits,
                        const Integer& multiple_of, std::size_t top, std::optional<unsigned> max_cost,
                        double seconds, const std::string& backend, unsigned threads) {
    using cheapest::PrimeLimits;
    const cheapest::PrimeGoal goal = cheapest::make_goal(
        {bits.first, bits.second}, {two_power.first, two_power.second}, aligned, word_bits, multiple_of);
    const PrimeLimits limits{top, max_cost.value_or(PrimeLimits::any_cost)};
    const cheapest::CheapestPrimes found = watched([=](StopFlag& stop) {
        const search::Searchers searchers =
            make_searchers(search::Method::sieve, word_bits, gpus_for(backend), threads);
        cheapest::CheapestWorkList work(goal, limits);
        const cheapest::PrimeForecast expected = forecast(goal, limits, work);
        check_feasible(expected, cheapest::expected_rate(goal, searchers));
        const driver::Alarm alarm(stop, seconds);
        driver::drive(work, cheapest::workers_for(goal, searchers), alarm.flag());
        if (work.prime_count() == 0 && work.is_out_of_shells())
            refuse_as_empty(goal, expected, work.searched_cost());
        return work.result(threads, stop);
    });
    const bool is_everything = found.searched_cost == PrimeLimits::any_cost;
    return nb::make_tuple(list_of_moduli(found.primes), found.is_complete,
                          is_everything ? std::nullopt : std::optional(found.searched_cost));
}

}  // namespace

void bind_cheapest(nb::module_& module) {
    module.attr("LIMITS")["cheapest"] = cheapest::PrimeLimits::most_primes;
    module.attr("LIMITS")["cost"] = cheapest::PrimeLimits::any_cost - 1;
    module.def("cheapest", find_cheapest);
}

}  // namespace isoforge::python
