#include "host/toolkit/research/solver.hpp"

#include "host/toolkit/plugin/plugin.hpp"

namespace isoforge::strategy {
namespace {

auto* load_solver() { return plugin_function<decltype(isoforge_solve)>("cbc", "isoforge_solve"); }

}  // namespace

bool has_solver() try { return load_solver() != nullptr; } catch (const MissingPlugin&) {
    return false;
}

Solution solve(const BinaryProgram& program, double cutoff, const Effort& effort) {
    Solution solution;
    load_solver()(solution, program, cutoff, effort, effort.clock == wall_seconds);
    return solution;
}

}  // namespace isoforge::strategy
