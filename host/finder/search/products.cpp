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
      size(size_of(factor)),
      weight(size) {}

ProductCount::ProductCount(Size room, std::span<const Progression> progressions)
    : room_(room), cell_(room / 1024 + 1), within_(room / cell_ + 1, 1) {
    for (const Progression& progression : progressions) add(progression);
}

std::vector<std::size_t> ProductCount::shifts(const Progression& progression) const {
    std::vector<std::size_t> cells;
    for (Size weight = 0; cells.size() < progression.count && weight <= room_; weight += progression.weight)
        cells.push_back(weight / cell_);
    return cells;
}

double ProductCount::bound_with(const Progression& progression) const {
    double count = 0;
    for (const std::size_t shift : shifts(progression)) count += within_[within_.size() - 1 - shift];
    return count;
}

void ProductCount::add(const Progression& progression) {
    std::vector<float> sums(within_.size());
    for (const std::size_t shift : shifts(progression)) {
        for (std::size_t c = shift; c < sums.size(); ++c) sums[c] += within_[c - shift];
    }
    within_ = std::move(sums);
}

Products::Products(std::vector<Progression> progressions, ListBounds bounds, std::size_t expected)
    : progressions_(std::move(progressions)) {
    std::ranges::sort(progressions_, {}, &Progression::weight);
    entries_.reserve(expected);
    entries_.push_back({});
    add_multiples(0, progressions_.size(), bounds);
}

void Products::add_multiples(std::uint32_t of, std::uint32_t progressions, ListBounds bounds) {
    const auto has_room = [&](const ListEntry& entry, std::uint32_t j) {
        return entry.weight + (bounds.overhangs ? 0 : progressions_[j].weight) <= bounds.weight;
    };
    const ListEntry least = entries_[of];
    for (std::uint32_t j = 0; j < progressions && has_room(least, j); ++j) {
        const Progression& progression = progressions_[j];
        ListEntry entry = least;
        for (std::uint32_t k = 1, parent = of; k < progression.count && has_room(entry, j); ++k) {
            entry = {parent, j, entry.size + progression.size, entry.weight + progression.weight};
            if (entry.size > bounds.size) break;
            entries_.push_back(entry);
            parent = entries_.size() - 1;
            if (j > 0 && has_room(entry, 0)) add_multiples(parent, j, bounds);
        }
    }
}

std::vector<std::uint32_t> Products::values(const Integer& first, unsigned words) const {
    std::vector<std::uint32_t> values(size() * words);
    mpz_export(values.data(), nullptr, -1, sizeof(std::uint32_t), 0, 0, first.get_mpz_t());
    const unsigned first_bits = bit_length(first);
    for (std::size_t i = 1; i < size(); ++i) {
        const ListEntry& entry = entries_[i];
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
