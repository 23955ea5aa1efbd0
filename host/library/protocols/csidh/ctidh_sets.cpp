#include "host/library/protocols/csidh/ctidh_sets.hpp"

#include <algorithm>

namespace isoforge::csidh {
namespace {

// p + 1 is 4 times the odd primes up to `last`, without one of them, and one more.
CtidhSet set_of_primes(std::uint32_t last, std::uint32_t without, std::uint32_t extra, CsidhSpace space) {
    std::vector<std::uint32_t>& primes = space.primes;
    for (std::uint32_t n = 3; n <= last; n += 2) {
        if (std::ranges::none_of(primes, [n](std::uint32_t prime) { return n % prime == 0; }))
            primes.push_back(n);
    }
    std::erase(primes, without);
    primes.push_back(extra);

    protocols::Natural p{4};
    for (const std::uint32_t prime : primes) protocols::multiply_add(p, prime, 0);
    --p[0];  // 8 does not divide p + 1, so nothing is borrowed
    return {p, space};
}

}  // namespace

CtidhSet ctidh_set(std::uint32_t number) {
    switch (number) {
        case 511:
            return set_of_primes(373, 0, 587,
                                 {.batch_sizes = {2, 3, 4, 4, 5, 5, 5, 5, 5, 7, 7, 8, 7, 6, 1},
                                  .bounds = {6, 9, 11, 11, 12, 12, 12, 12, 12, 12, 12, 12, 8, 6, 1}});
        case 512:
            return set_of_primes(373, 0, 587,
                                 {.batch_sizes = {2, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 6, 8, 1},
                                  .bounds = {10, 14, 16, 17, 17, 17, 18, 18, 18, 18, 18, 13, 13, 1}});
        case 1024:
            return set_of_primes(
                733, 0, 983,
                {.batch_sizes = {2, 3, 5, 4, 6, 6, 6, 6, 6, 7, 7, 7, 6, 7, 7, 5, 6, 5, 10, 3, 10, 5, 1},
                 .bounds = {2, 4, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 5, 5, 3, 6, 2, 6, 2, 0}});
        case 2048:
            return set_of_primes(
                1459, 5, 3413,
                {.batch_sizes = {9, 10, 8,  8,  7,  10, 12, 11, 10, 15, 10, 9,
                                 8, 6,  10, 13, 10, 9,  12, 13, 10, 10, 10, 1},
                 .bounds = {1, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 0, 2, 0}});
        default: throw Error(ISOFORGE_INVALID_OPTION);
    }
}

}  // namespace isoforge::csidh
