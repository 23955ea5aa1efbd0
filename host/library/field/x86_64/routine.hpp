// Straight-line x86-64 code over an unlimited supply of values. The kernels are written in it, and the
// Assembler gives the values their registers. It has no branch and no computed address, so whatever is
// written in it takes constant time.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <span>
#include <vector>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core::x86_64 {

// An operand. One in memory is read when an instruction uses it, not when it is named: mind the stores
// between.
struct Word {
    enum class Kind : std::uint8_t {
        constant,    // `number`
        value,       // the result `id` of an instruction, or an argument
        memory,      // limb `number` behind the pointer that is value `id`
        stack,       // limb `number` of the frame
        multiplier,  // rdx, the implicit operand of mulx
    };

    Kind kind = Kind::constant;
    std::uint32_t id = 0;
    Limb number = 0;

    bool operator==(const Word&) const = default;
    [[nodiscard]] bool is(Limb constant) const { return kind == Kind::constant && number == constant; }
    [[nodiscard]] bool uses_value() const { return kind == Kind::value || kind == Kind::memory; }
};

constexpr Word constant(Limb number) { return {Word::Kind::constant, 0, number}; }
inline constexpr Word zero = constant(0);
inline constexpr Word multiplier{Word::Kind::multiplier};

// Words, low first. Past its end, a number reads as zero.
using Number = std::vector<Word>;

Number constants(std::span<const Limb> limbs);
Number slice(const Number& number, std::size_t from, std::size_t count);

enum class Op : std::uint8_t {
    load,
    store,
    add,
    adc,
    adcx,
    adox,
    sub,
    sbb,
    select,  // a if the carry flag is clear, b if it is set
    imul,
    shrd,
    set_multiplier,
    scale_multiplier,
    mulx,
    clear_flags,
    begin_call,
    pass_address,
    call,
};

struct MachineInstruction {
    Op op;
    std::uint32_t result;  // the high half of a mulx is the value after it
    std::uint32_t immediate;
    Word a, b;
};

// Assembled code that other routines may call.
struct Callee {
    std::uint32_t index;
};

class Routine {
public:
    // Arguments follow the field, which generated code does not need, in the System V order.
    static constexpr std::uint32_t max_arguments = 4;

    [[nodiscard]] static Word argument(std::uint32_t index) { return {Word::Kind::value, index, 0}; }
    [[nodiscard]] static Number behind_argument(std::uint32_t index, std::size_t limbs);
    [[nodiscard]] Number reserve_stack(std::size_t limbs);

    // Appends an instruction, and returns its result.
    Word emit(Op op, const Word& a = zero, const Word& b = zero, std::uint32_t immediate = 0);

    struct Product {
        Word low, high;
    };
    Product mulx(const Word& factor);

    // Copies each word that is not there already, and returns `destination`.
    Number store(const Number& destination, const Number& source);

    // Passes the address of each number. One that does not lie in memory in one piece goes to the stack
    // first.
    void call(Callee callee, std::initializer_list<Number> arguments);

    [[nodiscard]] const std::deque<MachineInstruction>& instructions() const { return instructions_; }
    [[nodiscard]] std::uint32_t values() const { return values_; }
    [[nodiscard]] std::size_t stack_limbs() const { return stack_limbs_; }

private:
    std::deque<MachineInstruction> instructions_;  // a growing vector would touch twice the fresh pages
    std::uint32_t values_ = max_arguments;
    std::size_t stack_limbs_ = 0;
};

}  // namespace isoforge::core::x86_64
