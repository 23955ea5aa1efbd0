// Sizes in limbs at which the generator changes its method. The times are from an AMD Zen 3, where a row of k
// products takes about k + 2.6 cycles: long rows win, and so does code that stays in the micro-op cache.
#pragma once

#include <cstddef>

namespace isoforge::core::x86_64::tuning {

// Up to here a kernel is one run of code, spills and all. At 16 limbs a product takes 207 ns, against 228
// with calls.
inline constexpr std::size_t inline_limbs = 16;

// Past this, only products and reductions are generated. The rest costs under a fiftieth of a product even in
// portable code, and generating it would take the longest fields past 5 ms to build.
inline constexpr std::size_t linear_kernel_limbs = 160;

// Karatsuba's method from here on. It takes a product of 16 limbs from 108 to 104 ns, and one of 20 from 166
// to 153. A square of 28 limbs is still faster without it: 179 against 197 ns.
inline constexpr std::size_t karatsuba_limbs = 16;
inline constexpr std::size_t karatsuba_square_limbs = 29;

// Halves from this length on are padded to one size. That takes building a field of 255 limbs from 4.6 to 4.0
// ms.
inline constexpr std::size_t padded_half_limbs = 48;

// The sum that a step of a long reduction keeps in flight. It fits the registers up to 11 words.
inline constexpr std::size_t min_step_limbs = 7;
inline constexpr std::size_t max_step_limbs = 11;

// Fp2 products take three Fp products from here on, and below it two sums of products: 66 against 75 ns at 6
// limbs, but 32 against 31 at 4.
inline constexpr std::size_t fp2_karatsuba_limbs = 5;

// From here on Fp2 kernels call their Fp products. At 12 limbs that slows a loop over one kernel by 4%, but
// speeds up a mix of them, as in a curve formula, by 5%.
inline constexpr std::size_t fp2_sharing_limbs = 11;

}  // namespace isoforge::core::x86_64::tuning
