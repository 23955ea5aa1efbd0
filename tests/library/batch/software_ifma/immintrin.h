// Stands in for the compiler's header, so that the real source of the IFMA lanes runs on any processor. The
// compiler splits the other operations on 512-bit vectors by itself.
#pragma once

#include <cstdint>
#include <string_view>

#include "host/library/integer/limbs.hpp"

// NOLINTBEGIN: the names are Intel's and the compiler's
#define __builtin_cpu_supports(feature) (std::string_view(feature) == "avx512ifma")

using __m512i [[gnu::vector_size(64)]] = long long;

// Adds 52 bits of the 104-bit product of the low 52 bits of each lane of a and b.
inline __m512i add_half_products(__m512i sum, __m512i a, __m512i b, int shift) {
    constexpr std::uint64_t mask = (std::uint64_t{1} << 52) - 1;
    for (int lane = 0; lane < 8; ++lane) {
        const auto product = isoforge::core::DoubleLimb{a[lane] & mask} * (b[lane] & mask);
        sum[lane] = static_cast<long long>(sum[lane] + (static_cast<std::uint64_t>(product >> shift) & mask));
    }
    return sum;
}

inline __m512i _mm512_madd52lo_epu64(__m512i sum, __m512i a, __m512i b) {
    return add_half_products(sum, a, b, 0);
}
inline __m512i _mm512_madd52hi_epu64(__m512i sum, __m512i a, __m512i b) {
    return add_half_products(sum, a, b, 52);
}

inline __m512i _mm512_permutex2var_epi64(__m512i a, __m512i sources, __m512i b) {
    __m512i r;
    for (int lane = 0; lane < 8; ++lane) {
        const auto source = sources[lane] & 7;
        r[lane] = sources[lane] & 8 ? b[source] : a[source];
    }
    return r;
}
// NOLINTEND
