// Writes listed routines for the GNU assembler, in Intel's syntax.
#pragma once

#include <string>
#include <vector>

#include "host/library/field/x86_64/listing.hpp"

namespace isoforge::emit::x86_64 {

// The name of the routine at each of some offsets.
using EntryNames = std::map<std::size_t, std::string>;

// The lines of these routines, and of the routines and constants that they use.
std::vector<std::string> assembly_lines(const core::InstructionListing& listing, const EntryNames& entries,
                                        bool are_global);

}  // namespace isoforge::emit::x86_64
