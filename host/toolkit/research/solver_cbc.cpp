#include <CbcEventHandler.hpp>
#include <CbcModel.hpp>
#include <CbcSolver.hpp>
#include <ClpEventHandler.hpp>
#include <CoinPackedMatrix.hpp>
#include <OsiClpSolverInterface.hpp>

#include <algorithm>
#include <array>
#include <limits>

#include "host/toolkit/research/solver.hpp"

namespace isoforge::strategy {
namespace {

class StopRequest final : public CbcEventHandler {
public:
    explicit StopRequest(const std::atomic<bool>* flag) : flag_(flag) {}
    CbcEventHandler* clone() const override { return new StopRequest(flag_); }
    using CbcEventHandler::event;
    CbcAction event(CbcEvent /*event*/) override { return flag_ != nullptr && *flag_ ? stop : noAction; }

private:
    const std::atomic<bool>* flag_;
};

// The same inside a linear program, which CBC's own events do not reach.
class SimplexStopRequest final : public ClpEventHandler {
public:
    explicit SimplexStopRequest(const std::atomic<bool>* flag) : flag_(flag) {}
    ClpEventHandler* clone() const override { return new SimplexStopRequest(*this); }
    int event(Event event) override {
        constexpr int stop = 0;
        constexpr int carry_on = -1;
        return event == endOfIteration && flag_ != nullptr && *flag_ ? stop : carry_on;
    }

private:
    const std::atomic<bool>* flag_;
};

void load(OsiSolverInterface& solver, const BinaryProgram& program) {
    std::vector<int> rows;
    std::vector<int> columns;
    std::vector<double> coefficients;
    std::vector<double> limits;
    for (const auto& [terms, limit] : program.constraints) {
        for (const auto& [variable, coefficient] : terms) {
            rows.push_back(static_cast<int>(limits.size()));
            columns.push_back(variable);
            coefficients.push_back(coefficient);
        }
        limits.push_back(limit);
    }
    const CoinPackedMatrix matrix(true, rows.data(), columns.data(), coefficients.data(),
                                  static_cast<int>(rows.size()));
    const std::vector<double> ones(program.costs.size(), 1);
    solver.loadProblem(matrix, nullptr, ones.data(), program.costs.data(), nullptr, limits.data());
    for (int variable = 0; variable < solver.getNumCols(); ++variable) solver.setInteger(variable);
}

bool satisfies(const std::vector<bool>& values, const BinaryProgram& program) {
    return std::ranges::all_of(program.constraints, [&](const BinaryProgram::Constraint& constraint) {
        double sum = 0;
        for (const auto& [variable, coefficient] : constraint.terms)
            sum += values[variable] ? coefficient : 0;
        return sum <= constraint.limit;
    });
}

Solution run_cbc(const BinaryProgram& program, double cutoff, const Effort& effort, bool wall_clock) {
    OsiClpSolverInterface relaxation;
    relaxation.messageHandler()->setLogLevel(0);
    load(relaxation, program);
    const SimplexStopRequest simplex_stop_request(effort.stop);
    relaxation.getModelPtr()->passInEventHandler(&simplex_stop_request);

    // CBC looks at the clock only between linear programs, and one of those can take minutes. So they get a
    // limit of their own, a little later. One that meets it passes for infeasible, which voids the bound.
    Effort with_grace = effort;
    if (effort.seconds > 0) {
        with_grace.seconds = std::min(1.05 * effort.seconds + 0.1, effort.seconds + 0.5);
        (relaxation.getModelPtr()->*(wall_clock ? &ClpModel::setMaximumWallSeconds
                                                : &ClpModel::setMaximumSeconds))(with_grace.seconds + 0.01);
    }
    const Budget budget(effort, 0);
    const Budget grace(with_grace, 0);

    CbcModel model(relaxation);
    CbcSolverUsefulData settings;
    CbcMain0(model, settings);
    const StopRequest stop_request(effort.stop);
    model.passInEventHandler(&stop_request);
    model.setCutoff(cutoff);
    if (effort.seconds > 0) model.setMaximumSeconds(effort.seconds);
    if (effort.iterations > 0) {
        model.setMaximumNodes(std::min<std::uint64_t>(effort.iterations, std::numeric_limits<int>::max()));
    }
    // Preprocessing that runs out of time also passes for infeasible.
    std::array arguments{"cbc",
                         "-log",
                         "0",
                         "-slog",
                         "0",
                         "-preprocess",
                         "off",
                         "-presolve",
                         "off",
                         "-timeMode",
                         wall_clock ? "elapsed" : "cpu",
                         "-solve",
                         "-quit"};
    CbcMain1(arguments.size(), arguments.data(), model, [](CbcModel*, int) { return 0; }, settings);

    Solution solution{{}, 0};
    if (const double* values = model.bestSolution()) {
        for (int variable = 0; variable < model.getNumCols(); ++variable)
            solution.values.push_back(values[variable] > 0.5);
        // A linear program that met its limit can leave any values behind.
        if (!satisfies(solution.values, program)) return {{}, 0};
    }
    if (grace.expired() || model.isAbandoned()) return solution;
    if (model.isProvenInfeasible()) {
        solution.bound = budget.expired() ? 0 : cutoff;
    } else {
        solution.bound =
            model.isProvenOptimal() ? model.getObjValue() : std::min(model.getBestPossibleObjValue(), cutoff);
    }
    return solution;
}

}  // namespace

void isoforge_solve(Solution& solution, const BinaryProgram& program, double cutoff, const Effort& effort,
                    bool wall_clock) {
    solution = run_cbc(program, cutoff, effort, wall_clock);
}

}  // namespace isoforge::strategy
