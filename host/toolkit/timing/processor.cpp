#include "host/toolkit/timing/processor.hpp"

#include <fstream>

#include "host/toolkit/number/pasted.hpp"

namespace isoforge {

std::string processor_name() {
    std::ifstream description("/proc/cpuinfo");
    for (std::string line; std::getline(description, line);) {
        if (line.starts_with("model name")) return std::string(trimmed(line.substr(line.find(':') + 1)));
    }
    return "an unnamed processor";
}

}  // namespace isoforge
