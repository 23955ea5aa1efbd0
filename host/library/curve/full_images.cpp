// One anchor T fixes the sign of the isogeny, by a square root for its image. The y of any other image then
// follows from the images of x(P) and x(T - P).
#include "host/library/curve/full_images.hpp"

#include "host/library/curve/boundary.hpp"

namespace isoforge::core {
namespace {

// The points with an image of order 1 or 2 are a subgroup. If so many in a row are in it, it is the whole
// group, and every y is zero.
constexpr int max_anchors = 128;

// Returns whether the image lies on the codomain.
bool find_anchor(const Field& f, Limb* anchor, Limb* image, const Limb* domain, const Limb* codomain,
                 MapOfX map) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * point_limbs(f));
    const auto [x, mapped] = scratch.take<2>(point_limbs(f));
    std::uint64_t seed = 0;
    for (int i = 0; i < max_anchors; ++i) {
        if (!sample_point_vartime(f, x, domain, false, seed)) set_infinity(f, x);
        copy_point(f, mapped, x);
        map(mapped, 1);
        if (lift_point(f, image, mapped, codomain) == 0) return false;
        if (is_full_infinity(f, image) == 0 && f.is_zero(full_point_at(f, image).y) == 0) break;
    }
    lift_point(f, anchor, x, domain);
    return true;
}

}  // namespace

isoforge_status push_full_points_vartime(const Field& f, Limb* images, const Limb* points, std::size_t count,
                                         const Limb* domain, const Limb* codomain, MapOfX map) {
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 2 * full_point_limbs(f) + 3 * size);
    const auto [anchor, anchor_image] = scratch.take<2>(full_point_limbs(f));
    Limb* const xs = scratch.take(3 * size);
    if (!find_anchor(f, anchor, anchor_image, domain, codomain, map)) return ISOFORGE_NO_MONTGOMERY_MODEL;
    Mask fit = ~Mask{0};
    for (std::size_t at = 0; at < count * full_point_limbs(f); at += full_point_limbs(f)) {
        fit &= is_full_point_on_curve(f, points + at, domain);
        project_basis(f, xs, anchor, points + at, domain);
        map(xs + size, 2);
        recover_y(f, images + at, anchor_image, xs + size, xs + 2 * size, codomain);
        fit &= is_full_point_on_curve(f, images + at, codomain);
    }
    return status_unless(fit, ISOFORGE_NOT_ON_CURVE);
}

}  // namespace isoforge::core
