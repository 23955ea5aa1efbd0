#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cuda/runtime/tuning.hpp"

namespace isoforge::gpu {

struct DeviceInfo {
    int ordinal = 0;
    std::string name;
    int capability = 0;  // 90 for sm_90
    int multiprocessors = 0;
    std::size_t memory_bytes = 0;
    std::string uuid;  // as nvidia-smi prints it; the same in every process, unlike the ordinal
    bool has_memory_pools = false;
    Tuning tuning;

    // The PTX simulator of the tests, whose times mean nothing.
    bool simulated() const { return name.find("cudasim") != std::string::npos; }
};

struct Inventory {
    std::vector<DeviceInfo> devices;
    std::string why_none;             // where there is no device
    bool is_driver_at_fault = false;  // there is a driver, and so presumably a GPU, but CUDA does not start
};

// Creates no context, so these may yet prove unusable. Throws std::invalid_argument for a bad tuning
// variable.
Inventory visible_devices();

// As "13.0". The driver's is the newest CUDA that it supports, and is empty where there is no driver.
std::string driver_version();
std::string runtime_version();

// For the threads of our own programs. It restores nothing, since CUDA creates a context on any device that
// is made current, and a new thread's is device 0.
void make_current(int ordinal);
// The same for a destructor, which has no one to tell of a failure.
void try_to_make_current(int ordinal) noexcept;

// For a caller's thread: makes a device current, and restores the one before.
class DeviceScope {
public:
    explicit DeviceScope(int ordinal);
    ~DeviceScope() { try_to_make_current(previous_); }
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;

private:
    int previous_ = 0;
};

}  // namespace isoforge::gpu
