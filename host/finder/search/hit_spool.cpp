#include "host/finder/search/hit_spool.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace isoforge::search {
namespace {

Exponents exponents_in(std::string_view record) {
    driver::ByteReader in(record);
    Exponents exponents(record.size() / 2);
    for (std::uint16_t& exponent : exponents) exponent = in.fixed(2);
    return exponents;
}

}  // namespace

void HitSpool::add(const Exponents& hit) {
    driver::ByteWriter out;
    for (const std::uint16_t exponent : hit) out.fixed(exponent, 2);
    records_.push_back(out.bytes);
}

// A position has the same pairs of bytes as a record, the other way round.
void HitSpool::add_positions(const driver::PositionList& positions) {
    std::string record;
    for (const std::string_view position : positions) {
        record.resize(position.size());
        for (std::size_t i = 0; i + 2 <= position.size(); i += 2)
            position.copy(&record[record.size() - 2 - i], 2, i);
        records_.push_back(record);
    }
}

Exponents HitSpool::at(std::size_t index) const { return exponents_in(records_.at(index)); }

void HitSpool::put_in_order() {
    if (!std::exchange(is_in_order_, true)) records_.sort();
}

std::vector<Exponents> HitSpool::first(std::size_t count) const {
    std::vector<Exponents> hits;
    if (is_in_order_) {
        while (hits.size() < std::min(count, size())) hits.push_back(at(hits.size()));
        return hits;
    }
    std::set<std::string> least;
    records_.for_each([&](std::string_view record) {
        if (least.size() < count || (count > 0 && record < *least.rbegin())) least.emplace(record);
        if (least.size() > count) least.erase(std::prev(least.end()));
    });
    std::ranges::transform(least, std::back_inserter(hits), exponents_in);
    return hits;
}

}  // namespace isoforge::search
