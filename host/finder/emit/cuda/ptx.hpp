// One `asm` statement of PTX, so that no compiler can come between the links of a carry chain. Every word has
// a bound, which tells where a chain must go on and where it ends.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isoforge::emit::cuda {

inline constexpr std::uint64_t full_word = 0xffffffff;

// A register that is written once, or a constant.
struct PtxWord {
    std::string name = "0";
    std::uint64_t most = 0;
};

// Lowest word first.
using Number = std::vector<PtxWord>;

PtxWord constant(std::uint64_t value);

class Ptx {
public:
    // The statement sets array[0] to array[words - 1], and then the variable `top`.
    Ptx(const std::string& array, std::size_t words);

    [[nodiscard]] Number input(const std::string& array, std::size_t words);
    [[nodiscard]] PtxWord emit(const std::string& operation, const Number& operands);

    // These two take in the pending carry, and leave one pending unless the bounds rule it out.
    [[nodiscard]] PtxWord add(const PtxWord& a, const PtxWord& b);
    // (high, low) += a * b, which ptxas makes one IMAD.WIDE.
    void multiply_add(PtxWord& low, PtxWord& high, const PtxWord& a, const PtxWord& b);

    // a + b, a word longer than a.
    [[nodiscard]] Number add(const Number& a, const Number& b);

    [[nodiscard]] bool has_carry() const { return carry_pending_; }
    void drop_carry() { carry_pending_ = false; }

    // The C++ statement, volatile lest it move into a chain of the batch kernels' product.
    // Words of `result` beyond the outputs are ignored.
    [[nodiscard]] std::string finish(const Number& result) const;

private:
    std::string chained(const std::string& operation, const std::string& half, bool carries_out);

    std::vector<std::string> outputs_;
    std::vector<std::string> inputs_;
    std::size_t registers_ = 0;
    bool carry_pending_ = false;
    bool follows_product_ = false;  // the flag was last set by a product, and is zero
    std::string body_;
};

}  // namespace isoforge::emit::cuda
