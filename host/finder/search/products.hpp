#pragma once

#include <cstdint>
#include <vector>

#include "host/finder/search/kernel/tables.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::search {

Size size_of(double number);

// The first `count` powers of prime^stride, which is below 2^32.
struct Progression {
    std::size_t index;  // among the primes of the space
    unsigned stride;
    unsigned count;
    std::uint32_t factor;
    Size size;

    Progression(std::size_t prime_index, std::uint32_t prime, unsigned exponent_stride, unsigned powers);
};

// How many products of these progressions have a size of at most `room`. Stops counting past `limit`.
std::size_t count_products(std::span<const Progression> progressions, Size room, std::size_t limit);

// Those products, depth first. Each is an earlier one times the factor of one progression, and until it is
// listed, no product comes between them but those that add earlier progressions.
class Products {
public:
    struct Entry {
        std::uint32_t parent;
        std::uint32_t progression;
        Size size;
    };

    Products() = default;
    Products(std::vector<Progression> progressions, Size room);

    const std::vector<Progression>& progressions() const { return progressions_; }
    const std::vector<Entry>& entries() const { return entries_; }  // entry 0 is the empty product
    std::size_t size() const { return entries_.size(); }

    // Each product times `first`, mod 2^(32 * words). `first` must fit.
    std::vector<std::uint32_t> values(const Integer& first, unsigned words) const;

    void add_exponents(std::size_t entry, Exponents& exponents) const;

private:
    void add_multiples(std::uint32_t of, std::uint32_t progressions, Size room);

    std::vector<Progression> progressions_;
    std::vector<Entry> entries_;
};

}  // namespace isoforge::search
