#include "host/research/solver.hpp"

namespace isoforge::strategy {

bool has_solver() { return false; }

Solution solve(const BinaryProgram& /*program*/, double /*cutoff*/, const Effort& /*effort*/) {
    return {{}, 0};
}

}  // namespace isoforge::strategy
