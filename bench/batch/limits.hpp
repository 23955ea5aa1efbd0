// The ceilings of a device, measured on it.
#pragma once

#include <isoforge/batch.h>

#include <cstddef>

namespace isoforge::bench::bulk {

// Each is a rate a second, or zero where it does not apply.
struct Limits {
    double word_products = 0;  // by a bare multiply-add loop
    double memory_bytes = 0;   // by a large copy, counting bytes read and written
    double bus_bytes = 0;      // from pinned memory to the device
};

// Portable lanes have no one instruction to measure, and so no arithmetic limit.
double cpu_product_limit(isoforge_lanes lanes, unsigned threads);
Limits cpu_limits(isoforge_lanes lanes, unsigned threads);
Limits gpu_limits(int ordinal);

}  // namespace isoforge::bench::bulk
