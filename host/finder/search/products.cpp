#include "host/finder/search/products.hpp"

#include <algorithm>
#include <cmath>

namespace isoforge::search {

Size size_of(double number) { return static_cast<Size>(std::lround(std::log2(number) * one_bit)); }

Progression::Progression(std::size_t prime_index, std::uint32_t prime, unsigned exponent_stride,
                         unsigned powers)
    : index(prime_index),
      stride(exponent_stride),
      count(powers),
      factor(power(prime, stride).get_ui()),
      size(size_of(factor)) {}

std::size_t count_products(std::span<const Progression> progressions, Size room, std::size_t limit) {
    if (progressions.empty()) return 1;
    const Progression& last = progressions.back();
    const std::size_t powers = std::min<std::size_t>(last.count, room / last.size + 1);
    if (progressions.size() == 1) return powers;
    std::size_t count = 0;
    for (std::size_t k = 0; k < powers && count <= limit; ++k, room -= last.size) {
        count += count_products(progressions.first(progressions.size() - 1), room, limit - count);
    }
    return count;
}

Products::Products(std::vector<Progression> progressions, Size room)
    : progressions_(std::move(progressions)) {
    entries_.push_back({0, 0, 0});
    add_multiples(0, progressions_.size(), room);
}

void Products::add_multiples(std::uint32_t of, std::uint32_t progressions, Size room) {
    for (std::uint32_t j = 0; j < progressions; ++j) {
        std::uint32_t parent = of;
        for (unsigned k = 1; k < progressions_[j].count; ++k) {
            const Size size = entries_[parent].size + progressions_[j].size;
            if (size > room) break;
            entries_.push_back({parent, j, size});
            parent = entries_.size() - 1;
            if (j > 0) add_multiples(parent, j, room);
        }
    }
}

std::vector<std::uint32_t> Products::values(const Integer& first, unsigned words) const {
    std::vector<std::uint32_t> values(size() * words);
    mpz_export(values.data(), nullptr, -1, sizeof(std::uint32_t), 0, 0, first.get_mpz_t());
    const unsigned first_bits = bit_length(first);
    for (std::size_t i = 1; i < size(); ++i) {
        const Entry& entry = entries_[i];
        const std::uint64_t factor = progressions_[entry.progression].factor;
        const unsigned length = std::min(words, (first_bits + entry.size / one_bit + 1) / 32 + 1);
        std::uint64_t carry = 0;
        for (unsigned word = 0; word < length; ++word, carry >>= 32) {
            carry += values[entry.parent * words + word] * factor;
            values[i * words + word] = static_cast<std::uint32_t>(carry);
        }
    }
    return values;
}

void Products::add_exponents(std::size_t entry, Exponents& exponents) const {
    for (; entry != 0; entry = entries_[entry].parent) {
        const Progression& progression = progressions_[entries_[entry].progression];
        exponents[progression.index] += progression.stride;
    }
}

}  // namespace isoforge::search
