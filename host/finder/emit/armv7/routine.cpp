#include "host/finder/emit/armv7/routine.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace isoforge::emit::armv7 {
namespace {

std::size_t number_of(Register word) { return static_cast<std::size_t>(word); }

std::string name_of(Register word) {
    return word == Register::sp ? "sp" : word == Register::lr ? "lr" : fmt::format("r{}", number_of(word));
}

}  // namespace

ArmRoutine::ArmRoutine(int arguments) : busy_((1U << arguments) - 1) { busy_.set(number_of(Register::sp)); }

void ArmRoutine::line(std::string_view instruction) {
    body_ += fmt::format("\n        \"{}\\n\"", instruction);
}

void ArmRoutine::emit(std::string_view operation, std::initializer_list<Register> registers,
                      std::string_view rest) {
    std::string operands;
    for (const Register word : registers) operands += ", " + name_of(word);
    if (!rest.empty()) operands.append(", ").append(rest);
    line(fmt::format("{} {}", operation, operands.substr(2)));
}

Register ArmRoutine::take() {
    for (std::size_t number = 0; number < busy_.size(); ++number) {
        if (busy_[number]) continue;
        busy_[number] = ever_used_[number] = true;
        return static_cast<Register>(number);
    }
    throw std::logic_error("an ARMv7 kernel ran out of registers");
}

Register ArmRoutine::in_register(Register word) { return word == Register::zero ? constant(0) : word; }

void ArmRoutine::release(Register word) {
    if (word != Register::zero) busy_.reset(number_of(word));
}

void ArmRoutine::release(const Number& number) {
    for (const Register word : number) release(word);
}

void ArmRoutine::move_to_stack(Register argument) {
    line(fmt::format("push {{{}}}", name_of(argument)));
    release(argument);
    uses_stack_ = true;
}

Register ArmRoutine::constant(std::uint32_t value) {
    const Register word = take();
    emit("movw", {word}, fmt::format("#{:#x}", value & 0xffff));
    if (value > 0xffff) emit("movt", {word}, fmt::format("#{:#x}", value >> 16));
    return word;
}

Register ArmRoutine::load(Register base, std::size_t index) {
    const Register word = take();
    emit("ldr", {word}, fmt::format("[{}, #{}]", name_of(base), 4 * index));
    return word;
}

Number ArmRoutine::load(Register base, std::size_t first, std::size_t count) {
    Number number;
    while (number.size() < count) number.push_back(load(base, first + number.size()));
    return number;
}

void ArmRoutine::store(Register base, std::size_t index, Register word) {
    word = in_register(word);
    emit("str", {word}, fmt::format("[{}, #{}]", name_of(base), 4 * index));
    release(word);
}

void ArmRoutine::multiply_add(Register& low, Register& high, Register a, Register b) {
    const bool adds_nothing = low == Register::zero && high == Register::zero;
    low = adds_nothing ? take() : in_register(low);
    high = adds_nothing ? take() : in_register(high);
    emit(adds_nothing ? "umull" : "umaal", {low, high, a, b});
}

void ArmRoutine::add(Register& x, Register y) {
    if (x != Register::zero && y != Register::zero) {
        emit(std::exchange(carry_pending_, true) ? "adcs" : "adds", {x, x, y});
    } else if (x != Register::zero) {
        if (carry_pending_) emit("adcs", {x, x}, "#0");
    } else if (y != Register::zero) {
        x = take();
        emit(carry_pending_ ? "adcs" : "mov", {x, y}, carry_pending_ ? "#0" : "");
    } else {
        x = take_carry();
    }
}

void ArmRoutine::add(Number& x, const Number& y) {
    for (std::size_t i = 0; i < x.size(); ++i) add(x[i], i < y.size() ? y[i] : Register::zero);
    carry_pending_ = false;
}

Register ArmRoutine::take_carry() {
    if (!std::exchange(carry_pending_, false)) return Register::zero;
    const Register bit = constant(0);
    emit("adc", {bit, bit}, "#0");
    return bit;
}

void ArmRoutine::restore_carry(Register bit) {
    emit("cmp", {bit}, "#1");
    release(bit);
    carry_pending_ = true;
}

std::string ArmRoutine::finish(Register result) {
    emit("mov", {Register::r0, in_register(result)});
    return finish();
}

std::string ArmRoutine::finish() {
    std::string saved;
    for (std::size_t number = 4; number <= 11; ++number) {
        if (ever_used_[number]) saved += fmt::format("r{}, ", number);
    }
    const std::string middle = std::exchange(body_, "");
    line(".syntax unified");
    line(fmt::format("push {{{}lr}}", saved));
    body_ += middle;
    if (uses_stack_) emit("add", {Register::sp, Register::sp}, "#4");
    line(fmt::format("pop {{{}pc}}", saved));
    return fmt::format("    __asm__({});\n", body_);
}

}  // namespace isoforge::emit::armv7
