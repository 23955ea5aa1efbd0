// A long sum of word products. Those that start in even columns and those that start in odd ones are summed
// apart, so that every product lands on a pair of registers, and a row is two unbroken carry chains.
#pragma once

#include <array>

#include "host/finder/emit/cuda/ptx.hpp"

namespace isoforge::emit::cuda {

class EmittedColumns {
public:
    // The sum starts as `initial`, and always fits in `words` words.
    EmittedColumns(Ptx& code, std::size_t words, const Number& initial = {});

    // sum += a * b * 2^(32 * column)
    void add_product(std::size_t column, const PtxWord& a, const PtxWord& b);
    void add_row(std::size_t column, const PtxWord& a, const Number& b);

    // These words of the sum. The columns below them must have been read before, or no longer matter.
    [[nodiscard]] Number read(std::size_t first, std::size_t count);

private:
    void move_to(std::size_t column);

    Ptx& code_;
    std::array<Number, 2> by_parity_;
    Number stray_carries_;          // those that ended a chain at a word that had no room for them
    std::size_t carry_column_ = 0;  // of the pending carry, which a chain that starts there takes for free
};

}  // namespace isoforge::emit::cuda
