#include "host/toolkit/timing/processor.hpp"

#include <fmt/core.h>

#include <fstream>

#include "host/toolkit/number/pasted.hpp"

namespace isoforge {

std::string processor_name() {
    std::ifstream description("/proc/cpuinfo");
    std::string family;  // a virtual machine may give no more of a name than "AMD EPYC"
    for (std::string line; std::getline(description, line);) {
        const std::string value(trimmed(line.substr(line.find(':') + 1)));
        if (line.starts_with("cpu family")) family = fmt::format(" (family {})", value);
        if (line.starts_with("model name")) return value + family;
    }
    return "an unnamed processor";
}

}  // namespace isoforge
