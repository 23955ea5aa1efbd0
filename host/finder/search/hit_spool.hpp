#pragma once

#include "host/finder/driver/coverage.hpp"
#include "host/finder/driver/record_list.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::search {

// The hits of a run, for listing and ranking. However many they are, they take a fixed amount of memory.
class HitSpool {
public:
    enum class Order { by_exponents, as_added };

    HitSpool(const Space& space, Order order)
        : records_(2 * space.primes.size()), is_in_order_(order == Order::as_added) {}

    void add(const Exponents& hit);
    // From a search's line.
    void add_positions(const driver::PositionList& positions);

    std::size_t size() const { return records_.size(); }

    // For any number of threads. The hits are in their order only after put_in_order().
    Exponents at(std::size_t index) const;
    void put_in_order();

    // The first few in their order, without the cost of sorting all.
    std::vector<Exponents> first(std::size_t count) const;

private:
    driver::RecordList records_;  // which sort as the exponents do
    bool is_in_order_;
};

}  // namespace isoforge::search
