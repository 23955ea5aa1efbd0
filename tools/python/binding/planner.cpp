#include "tools/python/binding/planner.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "host/toolkit/schedule_io/schedule_io.hpp"
#include "tools/python/binding/calls.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

namespace nb = nanobind;
using namespace strategy;

// Each run is (degree, count, mul, iso).
Problem make_problem(const std::vector<std::tuple<std::uint32_t, int, double, double>>& runs, int cores,
                     int pushed, double sync, double ladder, const std::vector<double>& lanes) {
    Problem problem{{}, cores, pushed, sync, ladder, lanes};
    for (const auto& [degree, count, mul, iso] : runs) append(problem.chain, {{mul, iso, degree}, count});
    check(problem);
    return problem;
}

AssessedPlan plan(const Problem& problem, std::size_t method, bool keep_order, std::uint64_t seed,
                  std::uint64_t iterations, double seconds, int threads, bool ternary,
                  std::optional<int> population, bool online) {
    PlannerChoice request{static_cast<PlanningMethod>(method),
                          keep_order ? Order::given : Order::free,
                          {.seed = seed, .iterations = iterations, .seconds = seconds, .threads = threads},
                          {ternary ? Breeding::Encoding::ternary : Breeding::Encoding::binary, population},
                          online ? Update::online : Update::offline};

    static Turns solver;  // CBC keeps its state in globals
    if (request.method == PlanningMethod::ilp) solver.check_usable("the solver");
    AssessedPlan result = watched([problem, request](StopFlag& stop) mutable {
        std::unique_lock turn(solver, std::defer_lock);
        if (request.method == PlanningMethod::ilp) turn.lock();
        request.effort.stop = &stop;
        return AssessedPlan(plan_by(problem, request));
    });
    if (result.is_cut_short && PyErr_WarnEx(PyExc_RuntimeWarning, cut_short_warning, 2) != 0)
        throw nb::python_error();
    return result;
}

// The plan, and a warning that may be empty.
std::tuple<AssessedPlan, std::string> read_plan(const std::string& text) {
    return watched([text](StopFlag& /*stop*/) {
        std::string warning;
        AssessedPlan read({from_json(text, warning), 0});
        return std::tuple(std::move(read), warning);
    });
}

template <class Write>
auto writer(Write write) {
    return [write](const AssessedPlan& self) {
        const WithoutGil released;
        return write(self.plan);
    };
}

nb::list steps(const AssessedPlan& self) {
    nb::list all;
    for (const TimeStep& step : self.plan.schedule.steps) {
        nb::list operations;
        for (const auto& [kind, column, row, core] : step)
            operations.append(nb::make_tuple(name(kind), column, row, core));
        all.append(operations);
    }
    return all;
}

nb::list degrees(const AssessedPlan& self) {
    nb::list all;
    for (const LinkCost& link : self.plan.problem.chain) all.append(link.degree);
    return all;
}

}  // namespace

void bind_planners(nb::module_& module) {
    module.attr("LIMITS")["leaves"] = max_leaves;
    module.attr("LIMITS")["cores"] = max_cores;
    module.attr("LIMITS")["push"] = max_pushed;
    module.attr("METHODS") = std::vector<std::string>(method_names.begin(), method_names.end());
    nb::class_<Problem>(module, "Problem").def_static("of", make_problem);
    nb::class_<AssessedPlan>(module, "Plan")
        .def("cost", [](const AssessedPlan& self) { return self.plan.cost; })
        .def("cores", [](const AssessedPlan& self) { return self.plan.problem.cores; })
        .def("lower_bound", [](const AssessedPlan& self) { return self.assessment.bound.cost; })
        .def("degrees", degrees)
        .def("steps", steps)
        .def("json", writer([](const Plan& plan) { return to_json(plan); }))
        .def("svg", writer(to_svg))
        .def("c_array", writer(to_c_array));
    module.def("plan", plan).def("read_plan", read_plan);
}

}  // namespace isoforge::python
