#include "host/library/chain/dual.hpp"

#include <isoforge/error.hpp>

namespace isoforge::core {
namespace {

// Each search below succeeds with a chance of 1/10 or more, if it can at all.
constexpr int max_trials = 256;

std::vector<PrimePower> degree_of(const Chain& chain) {
    std::vector<PrimePower> degree;
    for (const Link& link : chain.links()) {
        const std::uint32_t prime = link.degree() == 4 ? 2 : link.degree();
        auto found = std::ranges::find(degree, prime, &PrimePower::prime);
        if (found == degree.end()) found = degree.insert(found, {prime, 0});
        found->exponent += link.degree() == 4 ? 2 : 1;
    }
    return degree;
}

std::vector<std::uint8_t> degree_bytes_of(const Chain& chain) {
    std::vector<Limb> product{1};
    for (const Link& link : chain.links()) {
        const Limb carry = add_row(product.data(), product.data(), product.size(), link.degree() - 1);
        if (carry != 0) product.push_back(carry);
    }
    std::vector<std::uint8_t> bytes((bit_length_vartime(product) + 7) / 8);
    limbs_to_bytes(bytes, product.data());
    return bytes;
}

Scalar whole_scalar(const std::vector<std::uint8_t>& bytes) { return {bytes.data(), 8 * bytes.size()}; }

}  // namespace

isoforge_status evaluate_full_vartime(Chain& chain, Limb* images, const Limb* points, std::size_t count,
                                      const Limb* domain) {
    if (chain.is_montgomery() == 0) return ISOFORGE_NO_MONTGOMERY_MODEL;
    return push_full_points_vartime(chain.field(), images, points, count, domain, chain.codomain(),
                                    [&](Limb* xs, std::size_t n) { chain.evaluate(xs, xs, n); });
}

DualChain::DualChain(Chain& forward, const Limb* complement, const Limb* domain)
    : f_(forward.field()),
      degree_(degree_of(forward)),
      degree_bytes_(degree_bytes_of(forward)),
      back_(f_, degree_),
      from_(point_limbs(f_)),
      to_(point_limbs(f_)),
      kernel_(point_limbs(f_)),
      slope_(f_.limbs()),
      offset_(f_.limbs()) {
    if (forward.is_montgomery() == 0) throw Error(ISOFORGE_NO_MONTGOMERY_MODEL);
    copy_point(f_, from_.data(), forward.codomain());
    copy_point(f_, to_.data(), domain);
    if (complement != nullptr) {
        if (!has_order_vartime(f_, complement, degree_, domain)) throw Error(ISOFORGE_WRONG_ORDER);
        forward.evaluate(kernel_.data(), complement, 1);
    } else if (!find_kernel(forward)) {
        throw Error(ISOFORGE_NO_SUCH_POINT);
    }
    if (back_.walk(nullptr, nullptr, 0, kernel_.data(), from_.data()) == 0) throw Error(ISOFORGE_NOT_A_BASIS);
    if (!find_isomorphism(forward)) throw Error(ISOFORGE_NOT_ISOMORPHIC);
    find_sign(forward);
}

// The N-torsion lies on the curve or its twist if N divides p + 1, and on the twist if it divides p - 1.
bool DualChain::find_kernel(Chain& forward) {
    std::vector<Limb> cofactor(f_.modulus().size() + 1);
    std::vector<Limb> bytes(cofactor.size());
    std::vector<Limb> complement(point_limbs(f_));
    for (const bool is_above : {true, false}) {
        group_exponent(f_, cofactor.data());
        if (!is_above) {
            std::ranges::fill(cofactor, 0);
            std::ranges::copy(f_.modulus(), cofactor.begin());
            --cofactor[0];
        }
        const bool divides = std::ranges::all_of(forward.links(), [&](const Link& link) {
            return remainder_vartime(cofactor, link.degree(), cofactor.data()) == 0;
        });
        const Scalar scalar = scalar_of(bytes.data(), cofactor);
        std::uint64_t seed = 0;
        for (int i = 0; divides && i < max_trials; ++i) {
            const bool on_twist = f_.degree() == 1 ? i % 2 != 0 : !is_above;
            if (!sample_point_vartime(f_, complement.data(), to_.data(), on_twist, seed)) continue;
            ladder(f_, complement.data(), complement.data(), scalar, to_.data());
            forward.evaluate(kernel_.data(), complement.data(), 1);
            if (has_order_vartime(f_, kernel_.data(), degree_, from_.data()) &&
                has_order_vartime(f_, complement.data(), degree_, to_.data())) {
                return true;
            }
        }
    }
    return false;
}

// There and back is [N], so two points give the line through (x there and back, x of [N]P). Unlike a search
// by the coefficients, that also picks the right automorphism at j = 0 and 1728.
bool DualChain::find_isomorphism(Chain& forward) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * point_limbs(f_) + 4 * f_.limbs());
    const auto [point, multiple] = scratch.take<2>(point_limbs(f_));
    const auto [first_x, first_image, x, image] = scratch.take<4>(f_.limbs());
    std::uint64_t seed = 0;
    bool has_first = false;
    for (int i = 0; i < max_trials; ++i) {
        if (!sample_element_vartime(f_, x, seed)) continue;
        set_point(f_, point, x);
        ladder(f_, multiple, point, whole_scalar(degree_bytes_), to_.data());
        forward.evaluate(point, point, 1);
        back_.evaluate(point, point, 1);
        if ((affine_x(f_, x, point) & affine_x(f_, image, multiple)) == 0) continue;
        if (!std::exchange(has_first, true)) {
            f_.copy(first_x, x);
            f_.copy(first_image, image);
        }
        f_.sub(x, x, first_x);
        if (f_.invert(x, x) == 0) continue;
        f_.sub(image, image, first_image);
        f_.mul(slope_.data(), image, x);
        f_.mul(x, first_x, slope_.data());
        f_.sub(offset_.data(), first_image, x);
        // A caller's wrong domain shows here.
        back_.j_invariant(x);
        j_invariant(f_, image, to_.data());
        return f_.equal(x, image) != 0;
    }
    return false;
}

// If [N] leaves only points of order 1 and 2, either sign is right.
void DualChain::find_sign(Chain& forward) {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f_) + 2 * full_point_limbs(f_));
    Limb* const x = scratch.take(point_limbs(f_));
    const auto [point, multiple] = scratch.take<2>(full_point_limbs(f_));
    std::uint64_t seed = 0;
    for (int i = 0; i < max_trials / 4 && sample_point_vartime(f_, x, to_.data(), false, seed); ++i) {
        lift_point(f_, point, x, to_.data());
        multiply_full_point(f_, multiple, point, whole_scalar(degree_bytes_), to_.data());
        if ((is_full_infinity(f_, multiple) | f_.is_zero(full_point_at(f_, multiple).y)) != 0) continue;
        is_negated_ = core::evaluate_full_vartime(forward, point, point, 1, to_.data()) == ISOFORGE_OK &&
                      evaluate_full_vartime(point, point, 1) == ISOFORGE_OK &&
                      full_points_equal(f_, point, multiple) == 0;
        return;
    }
}

void DualChain::evaluate(Limb* images, const Limb* points, std::size_t count) {
    ISOFORGE_STACK_TEMPORARIES(t, f_, 1);
    back_.evaluate(images, points, count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto [x, z] = row_at<PointView>(f_, images)[i];
        f_.mul(t[0], z, offset_.data());
        f_.mul(x, x, slope_.data());
        f_.add(x, x, t[0]);
    }
}

isoforge_status DualChain::evaluate_full_vartime(Limb* images, const Limb* points, std::size_t count) {
    const isoforge_status status =
        push_full_points_vartime(f_, images, points, count, from_.data(), to_.data(),
                                 [&](Limb* xs, std::size_t n) { evaluate(xs, xs, n); });
    for (std::size_t at = 0; is_negated_ && at < count * full_point_limbs(f_); at += full_point_limbs(f_)) {
        negate_full_point(f_, images + at, images + at);
    }
    return status;
}

}  // namespace isoforge::core
