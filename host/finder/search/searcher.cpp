#include "host/finder/search/searcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "host/toolkit/number/expression.hpp"

namespace isoforge::search {

std::optional<std::vector<Exponents>> Searcher::search(const SearchJob& job, const StopFlag& stop) {
    std::vector<Exponents> hits;
    collect(job, stop, hits);
    if (stop) return std::nullopt;
    std::ranges::sort(hits);
    hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
    return hits;
}

void Searcher::collect(const SearchJob& job, const StopFlag& stop, std::vector<Exponents>& hits) {
    if (stop) return;
    if (const auto sweep = Sweep::plan(job, method_, capacity(job.space)))
        return run(*sweep, job.space.word_bits, stop, hits);
    const auto [lower, upper] = halves(job.space, job.region);
    collect({job.space, lower, job.budget}, stop, hits);
    if (job.budget == nullptr) return collect({job.space, upper}, stop, hits);

    const std::size_t j = job.region.cut_prime();
    WeightLimit rest = *job.budget;
    rest.limit -= rest.weights[j] * (upper.ranges[j].first - lower.ranges[j].first);
    if (rest.limit > 0) collect({job.space, upper, &rest}, stop, hits);
}

void Searcher::check_known_hit(unsigned word_bits) {
    // Its second 64-bit word is zero, so it is a hit at every word size.
    const Integer m = parse_natural(
        "5^13*7^6*11*13*19^5*23^3*29^4*31^2*37^17*41*43^2*47*53^3*59^2*61^2*67*71^7*73*79^2*83^3*89^2*97");
    const Space space =
        make_space(odd_primes_up_to(97), bit_length(m), bit_length(m), word_bits, m / (125 * 49 * 11));
    const auto hits = search({space, whole_region(space)}, StopFlag(false));
    if (std::ranges::none_of(*hits, [&](const Exponents& hit) { return space.value(hit) == m; })) {
        throw std::runtime_error("the back end missed a known hit, so its results cannot be trusted");
    }
}

double Searcher::relative_cost(const Space& space) const {
    const double words = std::max(space.max_bits, 128U) / 512.0;
    if (space.word_bits == 8) return 1e4 * words;  // confirming the hits takes all the time
    if (method_ == Method::brute) return 500 * words;
    return (space.word_bits == 16 ? 100 : 1) * words;
}

}  // namespace isoforge::search
