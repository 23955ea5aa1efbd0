#include "common.h"

#include <cxxabi.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace sim {

constexpr int kExitBug = 70, kExitUnsupported = 71;

static u64 number(const char* name, u64 fallback, u64 least, u64 most) {
    const char* text = getenv(name);
    if (!text || !*text) return fallback;
    char* end;
    u64 value = strtoull(text, &end, 10);
    size_t unit = Text("KMG").find(*end);
    if (end != text && unit != Text::npos) value <<= 10 * (unit + 1), ++end;
    if (*end || value < least || value > most) fatal(format("bad value '%s' for %s", text, name));
    return value;
}

static const char* variable(const char* name) { return getenv(name) ? getenv(name) : ""; }

constexpr Model kModels[] = {{70, "V100", 2048, 32, 96, 0},   {75, "T4", 1024, 16, 64, 0},
                             {80, "A100", 2048, 32, 164, 1},  {86, "RTX 3090", 1536, 16, 100, 1},
                             {89, "L4", 1536, 24, 100, 1},    {90, "H100", 2048, 32, 228, 1},
                             {100, "B200", 2048, 32, 228, 1}, {120, "RTX 5090", 1536, 24, 100, 1}};

// The last entry of CUDASIM_ARCH stands for all further devices.
static const Model* modelOf(int index) {
    const char* at = *variable("CUDASIM_ARCH") ? variable("CUDASIM_ARCH") : "90";
    while (index-- > 0 && strchr(at, ',')) at = strchr(at, ',') + 1;
    const Model* found = std::ranges::find(kModels, strtol(at, nullptr, 10), &Model::arch);
    if (found == std::end(kModels)) fatal(format("bad value '%s' for CUDASIM_ARCH", at));
    return found;
}

// CUDA_VISIBLE_DEVICES lists devices up to its first invalid entry.
static std::vector<Gpu> visible(int devices) {
    const char* list = getenv("CUDA_VISIBLE_DEVICES") ? getenv("CUDA_VISIBLE_DEVICES") : "0,1,2,3,4,5,6,7";
    std::vector<Gpu> gpus;
    for (char* end;; list = end + 1) {
        long index = strtol(list, &end, 10);
        if (end == list || index < 0 || index >= devices) break;
        if (!std::ranges::count(gpus, index, &Gpu::index)) gpus.push_back({int(index), modelOf(int(index))});
        if (*end != ',') break;
    }
    return gpus;
}

const Options& options() {
    static const Options& all = *[] {
        auto flag = [](const char* name) { return number(name, 0, 0, 1) != 0; };
        const std::vector<Gpu> gpus = visible(number("CUDASIM_DEVICES", 1, 0, kMaxDevices));
        return new Options{.sms = int(number("CUDASIM_SMS", 132, 1, 1024)),
                           .devices = int(gpus.size()),
                           .gpus = gpus,
                           .memory = number("CUDASIM_MEMORY", u64(80) << 30, 1, u64(1) << 40),
                           .reverse = flag("CUDASIM_REVERSE"),
                           .eager = flag("CUDASIM_EAGER"),
                           .races = flag("CUDASIM_RACES"),
                           .allowErrors = flag("CUDASIM_ALLOW_ERRORS"),
                           .oldJit = flag("CUDASIM_OLD_JIT"),
                           .oldDriver = flag("CUDASIM_OLD_DRIVER"),
                           .noPools = flag("CUDASIM_NO_POOLS"),
                           .stats = variable("CUDASIM_STATS"),
                           .exclusive = variable("CUDASIM_EXCLUSIVE")};
    }();
    return all;
}

std::string format(const char* pattern, ...) {
    va_list args;
    va_start(args, pattern);
    char* text;
    if (vasprintf(&text, pattern, args) < 0) abort();
    va_end(args);
    std::string result = text;
    free(text);
    return result;
}

std::string demangle(Text name) {
    std::string result(name);
    if (!name.starts_with("_Z")) return result;
    if (char* plain = abi::__cxa_demangle(result.c_str(), nullptr, nullptr, nullptr)) {
        result = plain;
        free(plain);
    }
    return result;
}

static bool reported = false;

void report(const std::string& text) {
    fprintf(stderr, "cudasim: error: %s\n", text.c_str());
    reported = true;
}

void failIfReported() {
    if (!reported || options().allowErrors) return;
    fflush(nullptr);
    _exit(kExitBug);
}

void fatal(const std::string& text) {
    fflush(nullptr);
    fprintf(stderr, "cudasim: fatal: %s\n", text.c_str());
    _exit(kExitUnsupported);
}

}  // namespace sim

// Called by the generated stub of every runtime function that cudasim lacks.
extern "C" void simUnsupported(const char* name) {
    sim::fatal(sim::format("unsupported runtime function %s", name));
}
