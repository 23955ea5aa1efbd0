// A leaf function of straight-line ARMv7 code. It hands out the registers, and spends nothing on words and
// carries that are known to be zero.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace isoforge::emit::armv7 {

// A register, or a zero that has none yet.
enum class Register { zero = -1, r0, r1, r2, sp = 13, lr };

// Lowest word first.
using Number = std::deque<Register>;

class ArmRoutine {
public:
    // The arguments keep r0, r1… until they are released.
    explicit ArmRoutine(int arguments);

    void emit(std::string_view operation, std::initializer_list<Register> registers,
              std::string_view rest = "");

    void release(Register word);
    void release(const Number& number);
    // Frees an argument's register; load(Word::sp, 0) brings it back. For one argument at most.
    void move_to_stack(Register argument);

    [[nodiscard]] Register constant(std::uint32_t value);
    [[nodiscard]] Register load(Register base, std::size_t index);
    [[nodiscard]] Number load(Register base, std::size_t first, std::size_t count);
    // Releases the word.
    void store(Register base, std::size_t index, Register word);

    // (high, low) = a * b + low + high. Leaves the flags alone, as do all of the above.
    void multiply_add(Register& low, Register& high, Register a, Register b);

    // x += y + the pending carry, which leaves a carry pending.
    void add(Register& x, Register y);
    // x += y, for a sum that fits in x.
    void add(Number& x, const Number& y);
    // The pending carry as a word, and back, which releases the word.
    [[nodiscard]] Register take_carry();
    void restore_carry(Register bit);

    // The body of a naked function, as a C statement.
    [[nodiscard]] std::string finish();
    [[nodiscard]] std::string finish(Register result);

private:
    Register take();
    Register in_register(Register word);
    void line(std::string_view instruction);

    std::bitset<15> busy_;
    std::bitset<15> ever_used_;
    bool carry_pending_ = false;
    bool uses_stack_ = false;
    std::string body_;
};

}  // namespace isoforge::emit::armv7
