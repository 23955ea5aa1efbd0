#include "host/finder/emit/armv7/routine.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace isoforge::emit::armv7 {
namespace {

std::size_t number_of(Word word) { return static_cast<std::size_t>(word); }

std::string name_of(Word word) {
    return word == Word::sp ? "sp" : word == Word::lr ? "lr" : fmt::format("r{}", number_of(word));
}

}  // namespace

Routine::Routine(int arguments) : busy_((1U << arguments) - 1) { busy_.set(number_of(Word::sp)); }

void Routine::line(std::string_view instruction) { body_ += fmt::format("\n        \"{}\\n\"", instruction); }

void Routine::emit(std::string_view operation, std::initializer_list<Word> registers, std::string_view rest) {
    std::string operands;
    for (const Word word : registers) operands += ", " + name_of(word);
    if (!rest.empty()) operands.append(", ").append(rest);
    line(fmt::format("{} {}", operation, operands.substr(2)));
}

Word Routine::take() {
    for (std::size_t number = 0; number < busy_.size(); ++number) {
        if (busy_[number]) continue;
        busy_[number] = ever_used_[number] = true;
        return static_cast<Word>(number);
    }
    throw std::logic_error("an ARMv7 kernel ran out of registers");
}

Word Routine::in_register(Word word) { return word == Word::zero ? constant(0) : word; }

void Routine::release(Word word) {
    if (word != Word::zero) busy_.reset(number_of(word));
}

void Routine::release(const Number& number) {
    for (const Word word : number) release(word);
}

void Routine::move_to_stack(Word argument) {
    line(fmt::format("push {{{}}}", name_of(argument)));
    release(argument);
    uses_stack_ = true;
}

Word Routine::constant(std::uint32_t value) {
    const Word word = take();
    emit("movw", {word}, fmt::format("#{:#x}", value & 0xffff));
    if (value > 0xffff) emit("movt", {word}, fmt::format("#{:#x}", value >> 16));
    return word;
}

Word Routine::load(Word base, std::size_t index) {
    const Word word = take();
    emit("ldr", {word}, fmt::format("[{}, #{}]", name_of(base), 4 * index));
    return word;
}

Number Routine::load(Word base, std::size_t first, std::size_t count) {
    Number number;
    while (number.size() < count) number.push_back(load(base, first + number.size()));
    return number;
}

void Routine::store(Word base, std::size_t index, Word word) {
    word = in_register(word);
    emit("str", {word}, fmt::format("[{}, #{}]", name_of(base), 4 * index));
    release(word);
}

void Routine::multiply_add(Word& low, Word& high, Word a, Word b) {
    const bool adds_nothing = low == Word::zero && high == Word::zero;
    low = adds_nothing ? take() : in_register(low);
    high = adds_nothing ? take() : in_register(high);
    emit(adds_nothing ? "umull" : "umaal", {low, high, a, b});
}

void Routine::add(Word& x, Word y) {
    if (x != Word::zero && y != Word::zero) {
        emit(std::exchange(carry_pending_, true) ? "adcs" : "adds", {x, x, y});
    } else if (x != Word::zero) {
        if (carry_pending_) emit("adcs", {x, x}, "#0");
    } else if (y != Word::zero) {
        x = take();
        emit(carry_pending_ ? "adcs" : "mov", {x, y}, carry_pending_ ? "#0" : "");
    } else {
        x = take_carry();
    }
}

void Routine::add(Number& x, const Number& y) {
    for (std::size_t i = 0; i < x.size(); ++i) add(x[i], i < y.size() ? y[i] : Word::zero);
    carry_pending_ = false;
}

Word Routine::take_carry() {
    if (!std::exchange(carry_pending_, false)) return Word::zero;
    const Word bit = constant(0);
    emit("adc", {bit, bit}, "#0");
    return bit;
}

void Routine::restore_carry(Word bit) {
    emit("cmp", {bit}, "#1");
    release(bit);
    carry_pending_ = true;
}

std::string Routine::finish(Word result) {
    emit("mov", {Word::r0, in_register(result)});
    return finish();
}

std::string Routine::finish() {
    std::string saved;
    for (std::size_t number = 4; number <= 11; ++number) {
        if (ever_used_[number]) saved += fmt::format("r{}, ", number);
    }
    const std::string middle = std::exchange(body_, "");
    line(".syntax unified");
    line(fmt::format("push {{{}lr}}", saved));
    body_ += middle;
    if (uses_stack_) emit("add", {Word::sp, Word::sp}, "#4");
    line(fmt::format("pop {{{}pc}}", saved));
    return fmt::format("    __asm__({});\n", body_);
}

}  // namespace isoforge::emit::armv7
