#include "host/finder/hunt/smooth_filter.hpp"

#include <bit>

namespace isoforge::hunt {
namespace {

// Visits n, and its multiples by these primes.
template <class Visit>
void visit_smooth(std::uint64_t n, std::span<const std::uint32_t> primes, std::uint32_t end, Visit& visit) {
    visit(static_cast<std::uint32_t>(n));
    for (; !primes.empty() && n * primes.front() < end; primes = primes.subspan(1))
        visit_smooth(n * primes.front(), primes, end, visit);
}

}  // namespace

std::vector<std::uint32_t> SmoothFilter::build(std::span<const std::uint32_t> primes, std::uint32_t end) {
    constexpr std::size_t most_numbers_a_word = 4;
    std::size_t count = 0;
    auto tally = [&](std::uint32_t /*q*/) { ++count; };
    visit_smooth(1, primes, end, tally);

    std::vector<std::uint32_t> built(std::bit_ceil(count / most_numbers_a_word + 2));
    auto mark = [&, index_shift = over(built).shift](std::uint32_t q) {
        built[q * hash_factor >> index_shift] |= 1U << (q >> 1 & 31) | 1U << (q >> 6 & 31);
    };
    visit_smooth(1, primes, end, mark);
    return built;
}

SmoothFilter SmoothFilter::over(std::span<const std::uint32_t> built) {
    if (built.empty()) return {};
    return {built.data(), 32U - std::countr_zero(built.size())};
}

}  // namespace isoforge::hunt
