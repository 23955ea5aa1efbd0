// The text of <isoforge/number.h>. Both throw Error. The programs' own grammar, in toolkit/number, adds
// variables and what people paste from papers, and needs GMP.
#pragma once

#include <string_view>

#include "host/library/field/field.hpp"
#include "host/library/text/whole_number.hpp"

namespace isoforge::core {

WholeNumber read_whole_number(std::string_view text);
void read_element(const Field& f, Limb* r, std::string_view text);

}  // namespace isoforge::core
