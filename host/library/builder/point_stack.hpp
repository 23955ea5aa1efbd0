// A curve and a stack of points for each job, and the calls on a tape that walk isogenies with them.
#pragma once

#include "host/library/builder/tape.hpp"
#include "host/library/curve/formulas.hpp"

namespace isoforge::core {

class PointStack {
public:
    // The curve is y^2 = x^3 + a x^2 + x. Without `has_odd_steps`, the code has no room for multiply() and
    // step().
    PointStack(const ProgramArithmetic& f, const Place* a, std::size_t height, bool has_odd_steps = true);
    PointStack(const PointStack&) = delete;
    PointStack& operator=(const PointStack&) = delete;

    // For the caller's own statements and routines.
    [[nodiscard]] Tape& tape() { return tape_; }
    [[nodiscard]] CurveView<Place> curve() const { return curve_; }
    [[nodiscard]] PointView<Place> operator[](Linear position) const;
    // Where this is false, step() leaves the curve and the points as they are.
    [[nodiscard]] ProgramMask takes_steps() const { return takes_steps_; }
    [[nodiscard]] ProgramMask is_singular() const;
    // Z = 0, but not the (0 : 0) that a failed addition leaves.
    [[nodiscard]] ProgramMask is_true_infinity(Linear position) const;

    // These add calls to the tape.
    void copy(std::size_t to, std::size_t from) const { copy_(to, from); }
    void double_times(std::size_t position, std::size_t count) const { double_(position, position, count); }
    // By a differential addition chain, as xmul_by_chain(), or by a ladder for an odd k, as xmul_public().
    void multiply_by_chain(std::size_t position, std::uint64_t chain) const;
    void multiply_by_ladder(std::size_t position, std::uint64_t k) const;
    // Vélu's isogeny of an odd degree with its kernel at `height`, which is lost. The points below are
    // pushed.
    void step(std::size_t height, std::uint32_t degree) const;

private:
    // Pairs of cells: the stack, the work of a call, and two for each point in a step.
    static constexpr std::size_t work_pairs = 4;
    [[nodiscard]] std::size_t work(std::size_t index) const { return height_ + index; }
    [[nodiscard]] EdwardsView<Place> edwards_of(Linear position) const;
    [[nodiscard]] PointView<Place> products_of(Linear position) const {
        return (*this)[position + work(work_pairs) + height_];
    }

    void define_odd_steps();
    void run_through_kernel(Linear height, Linear doublings, Linear additions) const;
    void take_in(EdwardsView<const Place> multiple, Linear height, bool is_first) const;
    void finish_step(Linear height) const;

    const ProgramArithmetic& f_;
    std::size_t height_;
    std::size_t first_cell_;
    CurveView<Place> curve_;
    ProgramMask takes_steps_;
    Tape tape_;
    Tape::Routine copy_, double_, add_, square_pair_, multiply_pair_, run_through_kernel_, finish_step_;
};

}  // namespace isoforge::core
