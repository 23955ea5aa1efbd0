// What field operations need of the multipliers, in products of words.
#pragma once

#include <cstddef>

namespace isoforge::bench::bulk {

struct WordProducts {
    // In Fp or Fp2, from those of a product and a square of integers, and of a reduction.
    WordProducts(unsigned degree, double wide_product, double wide_square, double reduction)
        : product(degree == 2 ? 3 * wide_product + 2 * reduction : wide_product + reduction),
          square(degree == 2 ? 2 * (wide_product + reduction) : wide_square + reduction) {}

    double product;
    double square;
};

// A thread that holds a whole value of 16 words or more takes one step of Karatsuba's method.
inline double gpu_products_in_product(std::size_t words) {
    const std::size_t low = (words + 1) / 2;
    const std::size_t high = words - low;
    return static_cast<double>(words < 16 || words > 32 ? words * words : 2 * low * low + high * high);
}

}  // namespace isoforge::bench::bulk
