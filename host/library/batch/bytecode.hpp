// A finished program, as the engines take it. Every job takes the same path through it: only masks differ.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isoforge::core {

// r, a and b are slots of elements, unless a comment calls them masks.
enum class Opcode : std::uint8_t {
    input,     // r = input number a
    constant,  // r = constant number a
    output,    // output number r = a
    copy,
    add,
    sub,
    mul,
    sqr,
    select,  // r = mask c ? a : b
    swap,    // r and a, where mask c holds

    is_zero,  // mask r, from a
    is_odd,   // the same; of the real part, or of the imaginary part if that is zero
    get_bit,  // mask r = bit a of the job's scalars
    set_bit,  // bit r of the job's flags |= mask a
    both,     // these four take and give masks
    either,
    differ,
    negate,

    look_up,  // counter r = entry a of table number b
    loop,     // counter r runs from 0 to below a
    when,     // a equals b
    end,      // of a loop or a when
};

// base + stride * counter. Counter 0 is always zero.
struct Linear {
    std::int32_t base = 0;
    std::int32_t stride = 0;
    std::int32_t counter = 0;

    constexpr Linear() = default;
    constexpr Linear(std::size_t value) : base(static_cast<std::int32_t>(value)) {}
    constexpr Linear(std::int32_t first, std::int32_t step, std::int32_t of)
        : base(first), stride(step), counter(of) {}

    constexpr Linear operator+(std::size_t n) const { return {base + Linear(n).base, stride, counter}; }
    constexpr Linear operator-(std::size_t n) const { return {base - Linear(n).base, stride, counter}; }
    constexpr Linear operator*(std::size_t n) const {
        return {base * Linear(n).base, stride * Linear(n).base, counter};
    }
    friend constexpr Linear operator-(std::size_t n, Linear x) {
        return Linear(-x.base, -x.stride, x.counter) + n;
    }
    bool operator==(const Linear&) const = default;
};

// The two ends of a block have each other's position in c.
struct Statement {
    Opcode opcode;
    Linear r, a, b, c;
};

// A statement that computes, with its operands worked out.
struct Resolved {
    Opcode opcode;
    std::int32_t r, a, b, c;
};

struct Bytecode {
    // Scalars and flags are rows of 32-bit words, one row a job.
    using Word = std::uint32_t;
    static constexpr std::size_t word_bits = 32;
    // Of inputs, and of outputs. A kernel's arguments hold a pointer for each.
    static constexpr std::size_t max_columns = 160;

    std::vector<Statement> statements;
    std::vector<std::int32_t> tables;  // where each starts, and then the tables
    std::size_t cells = 0;  // the first slots, which counters may address; the others are registers
    std::size_t slots = 0;
    std::size_t masks = 0;
    std::size_t counters = 1;
    std::size_t scalar_words = 0;
    std::size_t flag_words = 0;

    // Follows the loops, and calls visit(Resolved) for all else.
    template <class Visit>
    void walk(const Visit& visit) const {
        std::vector<std::int32_t> counter(counters);
        const auto value = [&](Linear x) { return x.base + x.stride * counter[x.counter]; };
        for (std::size_t at = 0; at < statements.size(); ++at) {
            const auto& [opcode, r, a, b, c] = statements[at];
            if (opcode < Opcode::look_up) {
                visit(Resolved{opcode, value(r), value(a), value(b), c.base});
            } else if (opcode == Opcode::look_up) {
                counter[r.counter] = tables[tables[b.base] + value(a)];
            } else if (opcode == Opcode::loop) {
                counter[r.counter] = 0;
                if (value(a) <= 0) at = c.base;
            } else if (opcode == Opcode::when) {
                if (value(a) != b.base) at = c.base;
            } else if (const Statement& start = statements[c.base];
                       start.opcode == Opcode::loop && ++counter[start.r.counter] < value(start.a)) {
                at = c.base;
            }
        }
    }

    // What one job does.
    struct Work {
        std::uint64_t products = 0;
        std::uint64_t squares = 0;
        std::uint64_t sums = 0;
    };
    [[nodiscard]] Work work() const {
        Work counts;
        walk([&](Resolved statement) {
            counts.products += statement.opcode == Opcode::mul ? 1 : 0;
            counts.squares += statement.opcode == Opcode::sqr ? 1 : 0;
            counts.sums += statement.opcode == Opcode::add || statement.opcode == Opcode::sub ? 1 : 0;
        });
        return counts;
    }
};

// Whole tiles of jobs. The inputs are read before any output is written, so they may be the same tiles.
struct Execution {
    const Bytecode& code;
    std::size_t tiles;
    std::span<const std::byte* const> inputs;
    std::span<std::byte* const> outputs;
    const std::byte* constants;               // a tile for each, with it in every place
    std::span<const Bytecode::Word> scalars;  // host memory, as for Engine::read()
    std::span<Bytecode::Word> flags;          // host memory, as for Engine::write()
};

}  // namespace isoforge::core
