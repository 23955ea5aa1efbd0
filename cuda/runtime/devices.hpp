#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace isoforge::gpu {

struct DeviceInfo {
    int ordinal = 0;
    std::string name;
    int capability = 0;  // 90 for sm_90
    int multiprocessors = 0;
    std::size_t memory_bytes = 0;
    std::string uuid;  // as nvidia-smi prints it; the same in every process, unlike the ordinal

    // The PTX simulator of the tests, whose times mean nothing.
    bool simulated() const { return name.find("cudasim") != std::string::npos; }
};

struct Inventory {
    std::vector<DeviceInfo> devices;
    std::string why_none;  // the runtime's reason, where there is no device
};

Inventory visible_devices();

// Makes a device current on this thread, and restores the one before.
class DeviceScope {
public:
    explicit DeviceScope(int ordinal);
    ~DeviceScope();
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;

private:
    int previous_ = 0;
};

}  // namespace isoforge::gpu
