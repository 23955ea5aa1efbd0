#include "host/finder/hunt/smooth.hpp"

#include <algorithm>
#include <numeric>

namespace isoforge::hunt {

Random random_stream(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq sequence{seed & UINT32_MAX, seed >> 32, stream & UINT32_MAX, stream >> 32};
    return Random(sequence);
}

std::vector<Size> random_parts(std::size_t parts, Size total, Random& random) {
    std::vector<Size> cuts(parts, total);
    std::generate(cuts.begin(), cuts.end() - 1,
                  [&] { return static_cast<Size>((random() >> 32) * total >> 32); });
    std::ranges::sort(cuts);
    std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
    return cuts;
}

Integer random_smooth(const search::Space& space, Size size, Random& random) {
    const std::vector<Size> parts = random_parts(space.primes.size(), std::max(size, 0), random);
    search::Exponents exponents(parts.size());
    Size unspent = 0;  // passes down to the smaller primes
    for (std::size_t j = parts.size(); j-- > 0;) {
        const Size prime = search::size_of(space.primes[j]);
        exponents[j] = (unspent + parts[j]) / prime;
        unspent = (unspent + parts[j]) % prime;
    }
    return space.value(exponents);
}

std::vector<std::uint64_t> random_list(std::size_t most, std::size_t step,
                                       const std::function<Integer()>& draw) {
    std::vector<std::uint64_t> list(most + most / 4);
    std::ranges::generate(list, [&] { return draw().get_ui(); });
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    list.erase(list.begin(), list.end() - std::min(most, list.size()));
    list.resize((list.size() + step - 1) / step * step, list.back());
    return list;
}

}  // namespace isoforge::hunt
