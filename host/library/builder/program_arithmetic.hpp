// An arithmetic for the formulas that computes nothing, but writes a program. So the lanes and the devices
// run the very formulas of the scalar field, with other values and masks in each job.
#pragma once

#include <utility>

#include "host/library/builder/builder.hpp"
#include "host/library/curve/arithmetic.hpp"

namespace isoforge::core {

class ProgramMask {
public:
    // A new mask, from a statement.
    ProgramMask(ProgramBuilder& builder, Opcode opcode, Place a, Place b = {})
        : builder_(&builder), place_(*builder.variable(Place::mask)) {
        builder.emit(opcode, place_, a, b);
    }

    [[nodiscard]] Place place() const { return place_; }
    // Changes this mask and its copies, as a loop needs.
    void assign(ProgramMask other) const { builder_->emit(Opcode::both, place_, other.place_, other.place_); }

    ProgramMask operator&(ProgramMask other) const { return {*builder_, Opcode::both, place_, other.place_}; }
    ProgramMask operator|(ProgramMask other) const {
        return {*builder_, Opcode::either, place_, other.place_};
    }
    ProgramMask operator^(ProgramMask other) const {
        return {*builder_, Opcode::differ, place_, other.place_};
    }
    ProgramMask operator~() const { return {*builder_, Opcode::negate, place_}; }

private:
    ProgramBuilder* builder_;
    Place place_;
};

// A scalar for each job.
struct ProgramScalar {
    ProgramBuilder& builder;
    std::size_t bits;
    std::size_t first = builder.input_scalar(bits);

    [[nodiscard]] ProgramMask bit(Linear index) const {
        return {builder, Opcode::get_bit, {Place::number, index + first}};
    }
    [[nodiscard]] ProgramMask flip(Linear index) const {
        const ProgramMask above = bit(index);
        return above ^ bit(index - 1);
    }
};

// A range of one turn, whose body becomes that of a loop.
class ProgramLoop {
public:
    ProgramLoop(ProgramBuilder& builder, Linear count)
        : builder_(&builder), counter_(builder.begin_loop(count)) {}

    [[nodiscard]] ProgramLoop begin() const { return *this; }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
    Linear operator*() const { return counter_; }
    void operator++() { std::exchange(builder_, nullptr)->end_block(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return builder_ == nullptr; }

private:
    ProgramBuilder* builder_;
    Linear counter_;
};

// Its operations are those of Field, where they share a name.
class ProgramArithmetic {
public:
    using Word = Place;
    using Condition = ProgramMask;

    explicit ProgramArithmetic(ProgramBuilder& builder) : builder_(builder) {}

    [[nodiscard]] ProgramBuilder& builder() const { return builder_; }
    [[nodiscard]] static std::size_t limbs() { return 1; }

    // New variables.
    [[nodiscard]] Place* element() const { return builder_.variable(); }
    template <template <class> class View>
    [[nodiscard]] View<Place> view() const {
        return make_view<View<Place>>([this](std::size_t) { return element(); });
    }
    template <std::size_t count>
    [[nodiscard]] Room<Place, count> temporaries() const {
        return make_view<Room<Place, count>>([this](std::size_t) { return element(); });
    }
    [[nodiscard]] Place* input() const;
    [[nodiscard]] Place* small(std::uint32_t value) const;
    [[nodiscard]] const Place* zero() const { return small(0); }
    [[nodiscard]] const Place* one() const { return small(1); }
    [[nodiscard]] ProgramMask always() const { return is_zero(zero()); }

    [[nodiscard]] ProgramLoop loop(Linear count) const { return {builder_, count}; }

    void set_small(Place* r, std::uint32_t value) const;
    void set_zero(Place* r) const { set_small(r, 0); }
    void set_one(Place* r) const { set_small(r, 1); }
    void copy(Place* r, const Place* a) const {
        if (*r != *a) builder_.emit(Opcode::copy, *r, *a);
    }

    void add(Place* r, const Place* a, const Place* b) const { builder_.emit(Opcode::add, *r, *a, *b); }
    void sub(Place* r, const Place* a, const Place* b) const { builder_.emit(Opcode::sub, *r, *a, *b); }
    void add_sub(Place* sum, Place* difference, const Place* a, const Place* b) const;
    void negate(Place* r, const Place* a) const { sub(r, zero(), a); }
    void mul(Place* r, const Place* a, const Place* b) const { builder_.emit(Opcode::mul, *r, *a, *b); }
    void sqr(Place* r, const Place* a) const { builder_.emit(Opcode::sqr, *r, *a); }
    void mul_small(Place* r, const Place* a, std::uint32_t factor) const { mul(r, a, small(factor)); }
    // The exponent is little-endian.
    void pow_vartime(Place* r, const Place* a, std::span<const std::uint8_t> exponent) const;
    // r = a^floor(p / 2^bits).
    void pow_of_shifted_modulus(Place* r, const Place* a, std::size_t bits) const;

    [[nodiscard]] ProgramMask is_zero(const Place* a) const { return {builder_, Opcode::is_zero, *a}; }
    [[nodiscard]] ProgramMask equal(const Place* a, const Place* b) const;
    void select(Place* r, const Place* a, const Place* b, ProgramMask condition) const {
        builder_.emit(Opcode::select, *r, *a, *b, condition.place());
    }
    void swap_if(Place* a, Place* b, ProgramMask condition) const {
        builder_.emit(Opcode::swap, *a, *b, {}, condition.place());
    }

private:
    ProgramBuilder& builder_;
};

}  // namespace isoforge::core
