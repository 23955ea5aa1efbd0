// Products and reductions go in passes. A pass keeps a few words of one factor in registers, with a window
// of as many words of the sum, and slides along the other factor. The sum's next word in memory enters as the
// carry of a UMAAL chain, so a column of products costs two loads and a store, and no addition.
#include <algorithm>
#include <utility>

#include "host/finder/emit/armv7/routine.hpp"
#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"

namespace isoforge::emit {
namespace armv7 {
namespace {

// 14 registers: two pointers, the sliding word, the carry, and two for each row.
constexpr std::size_t rows_per_pass = 5;

constexpr Register output = Register::r0;

Register pop_lowest(Number& number) {
    const Register lowest = number.front();
    number.pop_front();
    return lowest;
}

// window += held * sliding + carry, which makes it a word longer. Releases the last two.
void add_product(ArmRoutine& code, Number& window, const Number& held, Register sliding, Register carry) {
    window.resize(held.size(), Register::zero);
    for (std::size_t i = 0; i < held.size(); ++i) code.multiply_add(window[i], carry, held[i], sliding);
    window.push_back(carry);
    code.release(sliding);
}

// The same for a constant, with no multiplication by 0 or 1.
void add_multiple(ArmRoutine& code, Number& window, const Number& held, std::uint64_t constant,
                  Register carry) {
    if (constant > 1) return add_product(code, window, held, code.constant(constant), carry);
    window.resize(held.size() + 1, Register::zero);
    if (constant == 1) code.add(window, held);
    code.add(window, {carry});
    code.release(carry);
}

std::string add_or_subtract(std::size_t words, bool subtracts) {
    ArmRoutine code(3);
    for (std::size_t i = 0; i < words; ++i) {
        const Register a = code.load(Register::r1, i);
        const Register b = code.load(Register::r2, i);
        code.emit(subtracts ? (i == 0 ? "subs" : "sbcs") : (i == 0 ? "adds" : "adcs"), {a, a, b});
        code.store(output, i, a);
        code.release(b);
    }
    const Register bit = code.constant(0);
    code.emit("adc", {bit, bit}, "#0");
    if (subtracts) code.emit("eor", {bit, bit}, "#1");  // the flag is the complement of the borrow
    return code.finish(bit);
}

// The pass of a product that holds these words of a, from `row` on. A square takes a[i] * a[j] for i < j
// only.
void product_pass(ArmRoutine& code, std::size_t words, std::size_t row, const Number& a, Register b,
                  bool is_square) {
    Number window;
    for (std::size_t j = is_square ? row + 1 : 0; j < words; ++j) {
        Number held = a;
        if (is_square) held.resize(std::min(a.size(), j - row));
        const Register sliding = code.load(b, j);
        add_product(code, window, held, sliding, row == 0 ? Register::zero : code.load(output, row + j));
        code.store(output, row + j, pop_lowest(window));
    }
    for (std::size_t column = row + words; !window.empty(); ++column) {
        code.store(output, column, pop_lowest(window));
    }
    code.release(a);
}

std::string multiply(std::size_t words) {
    ArmRoutine code(3);
    code.move_to_stack(Register::r1);
    for (std::size_t row = 0; row < words; row += rows_per_pass) {
        const Register pointer = code.load(Register::sp, 0);
        const Number a = code.load(pointer, row, std::min(rows_per_pass, words - row));
        code.release(pointer);
        product_pass(code, words, row, a, Register::r2, false);
    }
    return code.finish();
}

std::string square(std::size_t words) {
    ArmRoutine code(2);
    for (std::size_t row = 0; row + 1 < words; row += rows_per_pass) {
        const Number a = code.load(Register::r1, row, std::min(rows_per_pass, words - 1 - row));
        product_pass(code, words, row, a, Register::r1, true);
    }
    // The flags carry the doubling, so a second UMAAL, of zeros, carries the diagonal.
    const Register nothing = code.constant(0);
    Register carry = Register::zero;
    for (std::size_t column = 0; column < 2 * words; ++column) {
        Register word = column == 0 || column == 2 * words - 1 ? Register::zero : code.load(output, column);
        code.add(word, word);
        const Register factor = column % 2 == 0 ? code.load(Register::r1, column / 2) : nothing;
        code.multiply_add(word, carry, factor, factor);
        code.store(output, column, word);
        if (factor != nothing) code.release(factor);
    }
    return code.finish();
}

class Reduction {
public:
    explicit Reduction(const ReductionPlan& plan) : plan_(plan) {}

    // Algorithm 2 of Bos and Friedberger, summing in place. The carry out of a pass belongs to the first
    // column of the next one's tail, and waits in the flags, unless a word 0 or 1 of the multiplier needs
    // them.
    std::string by_rows() {
        const bool parks_carry = std::ranges::min(plan_.multiplier) <= 1;
        for (std::size_t row = 0; row < plan_.words; row += rows_per_pass) {
            Number window = code_.load(input, row, rows_from(row));
            const Number quotient = clear_window(window);
            std::size_t column = first_column(row);
            for (; column < row + plan_.words; ++column) {
                add_multiple(code_, window, quotient, multiplier(column - row), code_.load(input, column));
                put(row, column, pop_lowest(window));
            }
            code_.release(quotient);

            if (parks_carry && row > 0) code_.restore_carry(code_.load(input, 0));
            for (; !window.empty(); ++column) {
                Register word = code_.load(input, column);
                code_.add(word, window.front());
                code_.release(pop_lowest(window));
                put(row, column, word);
            }
            if (parks_carry && !is_last(row)) code_.store(input, 0, code_.take_carry());
        }
        return code_.finish(code_.take_carry());
    }

    // Their Algorithm 1. Each quotient word takes the place of the word of the input that it clears.
    std::string by_columns() {
        Number sum(3, Register::zero);
        for (std::size_t column = plan_.shift; column < 2 * plan_.words; ++column) {
            for (std::size_t row = 0; row < std::min(column, plan_.words); ++row) {
                const std::uint64_t word = multiplier(column - row);
                if (word == 0) continue;
                const Register q = code_.load(input, row);
                accumulate(sum, q, word);
                code_.release(q);
            }
            const Register incoming = code_.load(input, column);
            code_.add(sum, {incoming});
            code_.release(incoming);

            if (column >= plan_.words) {
                code_.store(output, column - plan_.words, pop_lowest(sum));
            } else {
                const Register q = quotient_word(sum.front());
                accumulate(sum, q, multiplier(0));
                code_.store(input, column, q);
                code_.release(pop_lowest(sum));
            }
            sum.push_back(Register::zero);
        }
        return code_.finish(sum.front());
    }

private:
    static constexpr Register input = Register::r1;

    // The word that a row multiplies by, this many columns above the one that it clears.
    std::uint64_t multiplier(std::size_t offset) const {
        return offset >= plan_.shift && offset < plan_.words ? plan_.multiplier[offset - plan_.shift] : 0;
    }

    std::size_t rows_from(std::size_t row) const { return std::min(rows_per_pass, plan_.words - row); }
    bool is_last(std::size_t row) const { return row + rows_per_pass >= plan_.words; }
    std::size_t first_column(std::size_t row) const { return row + std::max(rows_from(row), plan_.shift); }

    // A word of the result that no later pass changes goes straight to the output.
    void put(std::size_t row, std::size_t column, Register word) {
        if (column >= plan_.words && (is_last(row) || column < first_column(row + rows_per_pass))) {
            code_.store(output, column - plan_.words, word);
        } else {
            code_.store(input, column, word);
        }
    }

    // With a large radix, the lowest word is its own quotient, and leaves a zero behind.
    Register quotient_word(Register& lowest) {
        if (plan_.is_large_radix()) return std::exchange(lowest, Register::zero);
        const Register q = code_.constant(plan_.inverse);
        code_.emit("mul", {q, lowest, q});
        return q;
    }

    // Finds a pass's quotient words, and slides the window past them. Only the words of the multiplier that
    // lie within the window take part: none at all, once the radix is as wide as a pass.
    Number clear_window(Number& window) {
        Number quotient;
        while (quotient.size() < window.size()) {
            const Register q = quotient.emplace_back(quotient_word(window.front()));
            Register carry = Register::zero;
            for (std::size_t j = plan_.shift; j < window.size(); ++j) {
                Number pair{window[j]};
                add_multiple(code_, pair, {q}, multiplier(j), carry);
                window[j] = pair[0];
                carry = pair[1];
            }
            code_.release(pop_lowest(window));
            window.push_back(carry);
        }
        return quotient;
    }

    void accumulate(Number& sum, Register q, std::uint64_t word) {
        if (word == 0) return;
        if (word == 1) return code_.add(sum, {q});
        Number product;
        add_multiple(code_, product, {q}, word, Register::zero);
        code_.add(sum, product);
        code_.release(product);
    }

    const ReductionPlan& plan_;
    ArmRoutine code_{2};
};

}  // namespace
}  // namespace armv7

Parts armv7_parts(const ReductionPlan& plan) {
    return {
        {"kernels", templates::armv7_kernels},
        {"add_words", armv7::add_or_subtract(plan.words, false)},
        {"sub_words", armv7::add_or_subtract(plan.words, true)},
        {"sub_wide_words", armv7::add_or_subtract(2 * plan.words, true)},
        {"mul_wide", armv7::multiply(plan.words)},
        {"sqr_wide", armv7::square(plan.words)},
        {"reduce_by_rows", armv7::Reduction(plan).by_rows()},
        {"reduce_by_columns", armv7::Reduction(plan).by_columns()},
    };
}

std::size_t armv7_instructions(const ReductionPlan& plan) {
    const auto count = [](const std::string& function) {
        return occurrences(function, "\\n\"") - occurrences(function, ".syntax");
    };
    const std::size_t selection = 6 * plan.words;  // two loads, three logical operations and a store
    return count(armv7::multiply(plan.words)) + count(armv7::Reduction(plan).by_rows()) +
           (plan.is_subtractionless() ? 0 : count(armv7::add_or_subtract(plan.words, true)) + selection);
}

}  // namespace isoforge::emit
