#include "host/finder/emit/cuda/columns.hpp"

#include <utility>

namespace isoforge::emit::cuda {

EmittedColumns::EmittedColumns(Ptx& code, std::size_t words, const Number& initial)
    : code_(code), by_parity_{initial} {
    for (Number* part : {&by_parity_[0], &by_parity_[1], &stray_carries_}) part->resize(words + 1);
}

void EmittedColumns::move_to(std::size_t column) {
    if (code_.has_carry() && carry_column_ != column) {
        PtxWord& above = by_parity_[carry_column_ % 2][carry_column_];
        PtxWord& home = above.most < full_word ? above : stray_carries_[carry_column_];
        home = code_.add(home, {});
    }
    carry_column_ = column;
}

void EmittedColumns::add_product(std::size_t column, const PtxWord& a, const PtxWord& b) {
    if (a.most == 0 || b.most == 0) return;
    move_to(column);
    Number& sum = by_parity_[column % 2];
    code_.multiply_add(sum[column], sum[column + 1], a, b);
    carry_column_ += 2;
}

void EmittedColumns::add_row(std::size_t column, const PtxWord& a, const Number& b) {
    const std::size_t first = carry_column_ == column + 1 ? 1 : 0;
    for (const std::size_t start : {first, 1 - first}) {
        for (std::size_t j = start; j < b.size(); j += 2) add_product(column + j, a, b[j]);
    }
}

Number EmittedColumns::read(std::size_t first, std::size_t count) {
    Number& sum = by_parity_[first % 2];
    move_to(first);
    for (Number* part : {&by_parity_[1 - first % 2], &stray_carries_}) {
        for (std::size_t column = first; column < first + count; ++column) {
            if ((*part)[column].most == 0 && carry_column_ != column) continue;
            move_to(column);
            sum[column] = code_.add(sum[column], std::exchange((*part)[column], {}));
            ++carry_column_;
        }
    }
    return {sum.begin() + first, sum.begin() + first + count};
}

}  // namespace isoforge::emit::cuda
