// GMP's answers for driver.h, and the primes that they are asked for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge::test {

// Gives the driver's output for its input: records of little-endian integers, each as wide as p's words.
using Driver = std::function<std::string(const std::string& records)>;

// Tries every pair of edge values, in and out of Montgomery form, and random pairs. A few of the records also
// ask for inverses and roots, unless `with_powers` is false. Fp2 is expected where p = 3 mod 4, unless
// `with_extension` is false.
void check_driver(const Driver& driver, const Integer& p, unsigned word_bits, bool with_powers = true,
                  bool with_extension = true);

// One record, which asks for everything.
std::string driver_record(const Integer& p, unsigned word_bits, const Integer& a, const Integer& b);

// Published primes of every kind of plan, then seeded ones whose words are often 0, 1 or all ones.
std::vector<std::string> primes_of_all_shapes(unsigned word_bits, int seeded);

}  // namespace isoforge::test
