#include "host/library/field/x86_64/routine.hpp"

namespace isoforge::core::x86_64 {
namespace {

Number consecutive(Word first, std::size_t limbs) {
    Number number(limbs, first);
    for (std::size_t i = 0; i < limbs; ++i) number[i].number += i;
    return number;
}

bool has_address(const Number& number) {
    const Word& first = number.front();
    return (first.kind == Word::Kind::memory || first.kind == Word::Kind::stack) &&
           number == consecutive(first, number.size());
}

}  // namespace

Number constants(std::span<const Limb> limbs) {
    Number number(limbs.size());
    std::ranges::transform(limbs, number.begin(), constant);
    return number;
}

Number slice(const Number& number, std::size_t from, std::size_t count) {
    Number part(count);
    for (std::size_t i = 0; i < count && from + i < number.size(); ++i) part[i] = number[from + i];
    return part;
}

Number Routine::behind_argument(std::uint32_t index, std::size_t limbs) {
    return consecutive({Word::Kind::memory, index, 0}, limbs);
}

Number Routine::reserve_stack(std::size_t limbs) {
    stack_limbs_ += limbs;
    return consecutive({Word::Kind::stack, 0, stack_limbs_ - limbs}, limbs);
}

Word Routine::emit(Op op, const Word& a, const Word& b, std::uint32_t immediate) {
    instructions_.push_back({op, values_, immediate, a, b});
    return {Word::Kind::value, values_++, 0};
}

Routine::Product Routine::mulx(const Word& factor) {
    const Word low = emit(Op::mulx, factor);
    return {low, {Word::Kind::value, values_++, 0}};
}

Number Routine::store(const Number& destination, const Number& source) {
    for (std::size_t i = 0; i < destination.size(); ++i) {
        const Word& word = i < source.size() ? source[i] : zero;
        if (word != destination[i]) emit(Op::store, word, destination[i]);
    }
    return destination;
}

void Routine::call(Callee callee, std::initializer_list<Number> arguments) {
    Number addresses;
    for (const Number& number : arguments) {
        addresses.push_back(has_address(number) ? number.front()
                                                : store(reserve_stack(number.size()), number).front());
    }
    emit(Op::begin_call);
    for (std::uint32_t i = 0; i < addresses.size(); ++i) emit(Op::pass_address, addresses[i], zero, i);
    emit(Op::call, zero, zero, callee.index);
}

}  // namespace isoforge::core::x86_64
