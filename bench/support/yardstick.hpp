#pragma once

// What the machine can do right now, so that timings from different days and machines compare.
namespace isoforge::bench {

// The least time of GMP's mpn_mul_n at this size, in ns.
double yardstick_ns(int limbs);

// How much more work two independent threads finish than one: 2 on idle cores, near 1 on shared ones.
double two_thread_capacity();

}  // namespace isoforge::bench
