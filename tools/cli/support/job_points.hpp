// Full points, as jobs write them.
#pragma once

#include <isoforge/point.hpp>

#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {

// In these two, `name` stands for the value in a message. The group of the curve with this A borrows the
// field.
CurveGroup read_group(const core::Field& field, const JsonValue& a, const std::string& name);
// [x, y] or "inf". Throws InputError if it is not on the curve.
FullPoint read_full_point(const core::Field& field, const CurveGroup& group, const JsonValue& value,
                          const std::string& name);

}  // namespace isoforge::cli
