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
    Size weight;  // positive; its size, unless a WeightLimit bounds the search

    Progression(std::size_t prime_index, std::uint32_t prime, unsigned exponent_stride, unsigned powers);
};

// Which products a list holds.
struct ListBounds {
    Size size, weight;
    bool overhangs = false;  // then the bound on the weight is for a product less its lightest factor
};

// Bounds how many products of some progressions have a weight of at most `room`, without listing them.
// Weights are rounded down to a grid, so it errs upwards, by a few percent.
class ProductCount {
public:
    explicit ProductCount(Size room, std::span<const Progression> progressions = {});

    double bound() const { return within_.back(); }
    double bound_with(const Progression& progression) const;
    void add(const Progression& progression);

private:
    // How many cells each power takes, of those that fit.
    std::vector<std::size_t> shifts(const Progression& progression) const;

    Size room_, cell_;
    std::vector<float> within_;  // [c]: the products of at most c cells; exact up to 2^24
};

// Those products, depth first, with the progressions by ascending weight. Each is an earlier one times the
// factor of one progression, and until it is listed, no product comes between them but those that add earlier
// progressions.
class Products {
public:
    Products() = default;
    // `expected` is how many entries to make room for.
    Products(std::vector<Progression> progressions, ListBounds bounds, std::size_t expected = 0);
    Products(std::vector<Progression> progressions, Size room)
        : Products(std::move(progressions), {room, room}) {}

    const std::vector<Progression>& progressions() const { return progressions_; }
    const std::vector<ListEntry>& entries() const { return entries_; }  // entry 0 is the empty product
    std::size_t size() const { return entries_.size(); }

    // Each product times `first`, mod 2^(32 * words). `first` must fit.
    std::vector<std::uint32_t> values(const Integer& first, unsigned words) const;

    void add_exponents(std::size_t entry, Exponents& exponents) const;

private:
    void add_multiples(std::uint32_t of, std::uint32_t progressions, ListBounds bounds);

    std::vector<Progression> progressions_;
    std::vector<ListEntry> entries_;
};

}  // namespace isoforge::search
