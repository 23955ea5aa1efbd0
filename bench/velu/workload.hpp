// What every figure of the suite measures: KPS, xISOG, and xEVAL at two points.
#pragma once

#include <memory>
#include <string_view>

#include "host/library/isogeny/isogeny.hpp"

namespace isoforge::bench {

std::unique_ptr<core::Field> preset_field(std::string_view name,
                                          isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO);
// The odd primes of p + 1, up to a bound.
std::vector<std::uint32_t> degrees_of(const core::Field& field, std::uint32_t bound);

// In seconds, or in multiplications. xEVAL is the mean of the two points.
struct Stages {
    double kps = 0;
    double xisog = 0;
    double xeval = 0;

    [[nodiscard]] double total() const { return kps + xisog + 2 * xeval; }
    Stages& operator+=(const Stages& other);
};

// One run of square-root Vélu on exactly this many threads. Its time does not depend on the points, so they
// are arbitrary: finding a real generator would take longer than all the rest.
Stages time_stages(const core::Field& field, std::uint32_t degree, unsigned threads);

// The multiplications on the longest path, if each task goes to the first of `cores` that is free. It runs
// the real code on a field that only counts, and so has no Rns. A wide product and a reduction count one half
// each, an inversion 40, and sums and waiting nothing.
Stages longest_path(const core::Field& field, std::uint32_t degree, unsigned cores);

// The speed-up that the paper's equations (5) and (6) expect.
double paper_speed_up(std::uint32_t degree, unsigned cores);

}  // namespace isoforge::bench
