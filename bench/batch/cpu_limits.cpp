#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "bench/batch/limits.hpp"
#include "bench/support/timing.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::bench::bulk {
namespace {

constexpr int sums = 12;  // enough to hide the latency of every multiplier
constexpr int rounds = 100'000;

#ifdef __x86_64__
// Each returns the limb products that it made. The empty statements keep the work in the loop.
[[gnu::target("avx2")]] double bare_avx2() {
    __m256i sum[sums] = {};
    __m256i factor = _mm256_set1_epi64x(0x1234567);
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
        for (__m256i& own : sum) {
            own = _mm256_add_epi64(own, _mm256_mul_epu32(factor, factor));
            __asm__ volatile("" : "+x"(own), "+x"(factor));
        }
    }
    return 4.0 * sums * rounds;
}

[[gnu::target("avx512f,avx512ifma")]] double bare_ifma() {
    __m512i sum[sums] = {};
    const __m512i factor = _mm512_set1_epi64(0x123456789abcd);
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
        for (__m512i& own : sum) {
            own = _mm512_madd52hi_epu64(_mm512_madd52lo_epu64(own, factor, factor), factor, factor);
            __asm__ volatile("" : "+v"(own));
        }
    }
    return 8.0 * sums * rounds;
}
#endif

}  // namespace

double cpu_product_limit([[maybe_unused]] isoforge_lanes lanes, [[maybe_unused]] unsigned threads) {
#ifdef __x86_64__
    if (lanes == ISOFORGE_LANES_AVX2 || lanes == ISOFORGE_LANES_AVX512_IFMA) {
        const auto bare = lanes == ISOFORGE_LANES_AVX2 ? bare_avx2 : bare_ifma;
        const auto on_every_thread = [&] { core::share_out(threads, 1, threads, [&](auto...) { bare(); }); };
        return threads * bare() / least_seconds(50, on_every_thread);
    }
#endif
    return 0;
}

Limits cpu_limits(isoforge_lanes lanes, unsigned threads) {
    const std::vector<char> from(std::size_t{128} << 20, 1);
    std::vector<char> to(from.size());
    const auto copy = [&](std::size_t first, std::size_t count) {
        std::memcpy(&to[first], &from[first], count);
    };
    const double seconds = least_seconds(3, [&] { core::share_out(from.size(), 1, threads, copy); });
    return {cpu_product_limit(lanes, threads), 2.0 * static_cast<double>(from.size()) / seconds};
}

}  // namespace isoforge::bench::bulk
