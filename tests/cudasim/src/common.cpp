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

// CUDA_VISIBLE_DEVICES lists devices up to its first invalid entry. They are all alike, so only the count
// matters.
static int visible(int devices) {
    const char* list = getenv("CUDA_VISIBLE_DEVICES");
    if (!list) return devices;
    u32 seen = 0;
    for (char* end;; list = end + 1) {
        long index = strtol(list, &end, 10);
        if (end == list || index < 0 || index >= devices) break;
        seen |= 1 << index;
        if (*end != ',') break;
    }
    return __builtin_popcount(seen);
}

const Options& options() {
    static const Options& all =
        *new Options{.sms = int(number("CUDASIM_SMS", 132, 1, 1024)),
                     .devices = visible(number("CUDASIM_DEVICES", 1, 0, kMaxDevices)),
                     .memory = number("CUDASIM_MEMORY", u64(80) << 30, 1, u64(1) << 40),
                     .reverse = number("CUDASIM_REVERSE", 0, 0, 1) != 0,
                     .eager = number("CUDASIM_EAGER", 0, 0, 1) != 0,
                     .races = number("CUDASIM_RACES", 0, 0, 1) != 0,
                     .allowErrors = number("CUDASIM_ALLOW_ERRORS", 0, 0, 1) != 0,
                     .stats = getenv("CUDASIM_STATS") ? getenv("CUDASIM_STATS") : ""};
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
