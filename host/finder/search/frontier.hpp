#pragma once

#include <optional>
#include <vector>

#include "host/finder/search/estimate.hpp"

namespace isoforge::search {

// A region, and about how many candidates it has.
struct Piece {
    Region region;
    double candidates;
};

// The regions still to be handed out. It cuts them only as far as each taker asks, so it stays about as
// small as the tree is deep.
class Frontier {
public:
    // Milliseconds of work even where most numbers are hits of 4,096 bits.
    static constexpr double least_piece = 256;

    explicit Frontier(const Estimator& estimator) : Frontier(estimator, {whole_region(estimator.space())}) {}
    Frontier(const Estimator& estimator, const std::vector<Region>& regions);

    const Space& space() const { return estimator_.space(); }
    double candidates_left() const { return sums_.back(); }

    // The next region of at most `size` candidates, or least_piece if that is more.
    std::optional<Piece> take(double size);

private:
    void push(Region region);

    const Estimator& estimator_;
    std::vector<Piece> pending_;   // the next one last
    std::vector<double> sums_{0};  // [i]: the candidates of the first i pending pieces
};

}  // namespace isoforge::search
