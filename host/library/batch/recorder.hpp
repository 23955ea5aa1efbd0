// An arithmetic for the formulas that computes nothing, but writes down the steps for an engine. So a device
// runs the very formulas of the CPU, in the kernel that it already has for each size and shape of p.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "host/library/batch/step.hpp"

namespace isoforge::core {

class FormulaRecorder {
public:
    // Where an element lies, as in a Step. To a formula it is the element's one limb.
    struct Place {
        const void* tiles = nullptr;
        short element = matching_element;

        bool operator==(const Place&) const = default;
    };

    using Word = Place;

    // Takes the steps in pieces, since a large degree has millions. No running value passes between two.
    using Sink = std::function<void(std::span<const Step>)>;

    explicit FormulaRecorder(Sink sink) : sink_(std::move(sink)) {}

    [[nodiscard]] static std::size_t limbs() { return 1; }

    void add(const Place* r, const Place* a, const Place* b) const { commuting(Action::add, *r, *a, *b); }
    void mul(const Place* r, const Place* a, const Place* b) const {
        commuting(Action::multiply, *r, *a, *b);
    }
    void sub(const Place* r, const Place* a, const Place* b) const {
        compute(*r, *a, {step(Action::subtract, *b)});
    }
    void sqr(const Place* r, const Place* a) const { compute(*r, *a, {step(Action::square, {})}); }
    void copy(const Place* r, const Place* a) const { compute(*r, *a, {}); }

    // The second result comes from the first and b, since a may be gone by then.
    void add_sub(const Place* sum, const Place* difference, const Place* a, const Place* b) const {
        if (*sum != *b) {
            add(sum, a, b);
            compute(*difference, *sum, {step(Action::subtract, *b), step(Action::subtract, *b)});
        } else {
            sub(difference, a, b);
            compute(*sum, *difference, {step(Action::add, *b), step(Action::add, *b)});
        }
    }

    void flush() const {
        if (!steps_.empty()) sink_(steps_);
        steps_.clear();
        running_ = {};
    }

private:
    static constexpr std::size_t piece_steps = 4096;

    static Step step(Action action, Place operand) { return {operand.tiles, action, operand.element}; }

    void commuting(Action action, Place r, Place a, Place b) const {
        if (b == running_) std::swap(a, b);
        compute(r, a, {step(action, b)});
    }

    void compute(Place r, Place start, std::initializer_list<Step> steps) const {
        if (steps_.size() >= piece_steps) flush();
        if (start != running_) {
            steps_.push_back(step(Action::load, start));
        } else if (r == running_ &&
                   std::ranges::none_of(steps, [r](const Step& s) { return s.tiles == r.tiles; })) {
            steps_.pop_back();  // a store that nothing would read
        }
        steps_.insert(steps_.end(), steps);
        steps_.push_back(step(Action::store, r));
        running_ = r;
    }

    Sink sink_;
    // The formulas take their arithmetic as a constant.
    mutable std::vector<Step> steps_;
    mutable Place running_;  // where the running value was last stored
};

}  // namespace isoforge::core
