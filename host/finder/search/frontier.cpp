#include "host/finder/search/frontier.hpp"

#include <algorithm>

namespace isoforge::search {

Frontier::Frontier(const Estimator& estimator, const std::vector<Region>& regions) : estimator_(estimator) {
    for (std::size_t i = regions.size(); i-- > 0;) push(regions[i]);
}

std::optional<Piece> Frontier::take(double size) {
    while (!pending_.empty()) {
        Piece piece = std::move(pending_.back());
        pending_.pop_back();
        sums_.pop_back();
        if (piece.candidates <= std::max(size, least_piece) || piece.region.is_single()) return piece;
        auto [lower, upper] = halves(space(), piece.region);
        push(std::move(upper));
        push(std::move(lower));
    }
    return std::nullopt;
}

void Frontier::push(Region region) {
    const double candidates = estimator_.candidates(region);
    pending_.push_back({std::move(region), candidates});
    sums_.push_back(sums_.back() + candidates);
}

}  // namespace isoforge::search
