// Twins of the two instruction sets, with the same radix and the same results in every lane.
#include "host/library/batch/lanes/lane_arithmetic.hpp"
#include "host/library/integer/limbs.hpp"

namespace isoforge::core {
namespace {

struct PortableProducts {
    using Vector [[gnu::vector_size(16)]] = std::uint64_t;
    static constexpr std::size_t rows = 3;
};

struct Portable29 : PortableProducts {
    static constexpr std::size_t register_limbs = 0;
    static constexpr bool splits_products = false;

    static Vector add_low(Vector sum, Vector a, Vector b) {
        return sum + (a & UINT32_MAX) * (b & UINT32_MAX);
    }
    static Vector add_high(Vector sum, Vector /*a*/, Vector /*b*/) { return sum; }
};

struct Portable52 : PortableProducts {
    static constexpr std::size_t register_limbs = 3;
    static constexpr bool splits_products = true;
    static constexpr Limb mask = (Limb{1} << 52) - 1;

    static Limb high(Limb a, Limb b) { return static_cast<Limb>(DoubleLimb{a & mask} * (b & mask) >> 52); }
    static Vector add_low(Vector sum, Vector a, Vector b) { return sum + (a * b & mask); }
    static Vector add_high(Vector sum, Vector a, Vector b) {
        return sum + Vector{high(a[0], b[0]), high(a[1], b[1])};
    }
};

}  // namespace

constinit const LaneKernels portable_29_lanes =
    LaneArithmetic<Portable29>::kernels(ISOFORGE_LANES_PORTABLE_29, "portable");
constinit const LaneKernels portable_52_lanes =
    LaneArithmetic<Portable52>::kernels(ISOFORGE_LANES_PORTABLE_52, "portable");

}  // namespace isoforge::core
