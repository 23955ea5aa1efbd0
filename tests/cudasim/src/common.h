// Basic types, options and error reporting.
#pragma once
#include <driver_types.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sim {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using u128 = unsigned __int128;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = int64_t;
using s128 = __int128;
using Text = std::string_view;

constexpr int kMaxDevices = 8;
constexpr u8 kGarbage = 0xCD;  // every byte of uninitialised memory
constexpr u32 kGarbageWord = kGarbage * 0x01010101u;

// One generation of GPU. Sizes are in KiB, and limits for one SM.
struct Model {
    int arch;
    const char* name;
    int threads, blocks, shared, reservedShared;
};

// A visible device.
struct Gpu {
    int index;  // on the machine
    const Model* model;
};

struct Options {
    int sms, devices;
    std::vector<Gpu> gpus;
    u64 memory;
    bool reverse, eager, races, allowErrors, oldJit, oldDriver, noPools;
    std::string stats, exclusive;
};
const Options& options();
inline const Model& model(int device) { return *options().gpus.at(device).model; }

// An error that a GPU or the real runtime would give. With an empty text it is not a bug.
struct Fault {
    cudaError_t code;
    std::string text = {};
    int lane = -1;
};

std::string format(const char* pattern, ...) __attribute__((format(printf, 1, 2)));
std::string demangle(Text name);
void report(const std::string& text);              // a bug in the program; the run goes on
void failIfReported();                             // at exit: the program may have ignored its errors
void checkLinkage();                               // fatal if a loaded object would bypass cudasim
[[noreturn]] void fatal(const std::string& text);  // something cudasim cannot do

constexpr u64 roundUp(u64 n, u64 step) { return (n + step - 1) / step * step; }

}  // namespace sim
