#pragma once

#include <string>

namespace isoforge {

// As the kernel reports it, for the caption of a measurement.
std::string processor_name();

}  // namespace isoforge
