#include "tools/cli/support/job_points.hpp"

#include "tools/cli/support/job_curves.hpp"

namespace isoforge::cli {
namespace {

const isoforge_element* public_element(const std::vector<core::Limb>& limbs) {
    return reinterpret_cast<const isoforge_element*>(limbs.data());
}

}  // namespace

CurveGroup read_group(const core::Field& field, const JsonValue& a, const std::string& name) {
    Curve curve(&field);
    const isoforge_status status =
        isoforge_curve_set(&field, curve, public_element(read_element(field, a, name)));
    if (status != ISOFORGE_OK) throw InputError("{}: {}", name, isoforge_status_message(status));
    return {Field::borrow(&field), std::move(curve)};
}

FullPoint read_full_point(const core::Field& field, const CurveGroup& group, const JsonValue& value,
                          const std::string& name) {
    if (names_infinity(value)) return group.infinity();
    const JsonList* const xy = value.list();
    if (xy == nullptr || xy->size() != 2) throw InputError(R"({}: a point is [x, y] or "inf")", name);
    const std::vector<core::Limb> x = read_element(field, xy->front(), name + "[0]");
    const std::vector<core::Limb> y = read_element(field, xy->back(), name + "[1]");
    FullPoint point(&field);
    const isoforge_status status =
        isoforge_full_point_set(&field, point, public_element(x), public_element(y), group.curve());
    if (status != ISOFORGE_OK) throw InputError("{}: {}", name, isoforge_status_message(status));
    return point;
}

}  // namespace isoforge::cli
