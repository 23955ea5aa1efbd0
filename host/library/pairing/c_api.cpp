// <isoforge/pairing.h>.
#include <isoforge/pairing.h>

#include "host/library/curve/boundary.hpp"
#include "host/library/pairing/pairing.hpp"

using namespace isoforge::core;
using isoforge::Error;

namespace {

isoforge_status pair_points(decltype(weil_vartime) pairing, const isoforge_field* field, isoforge_element* r,
                            const isoforge_full_point* p, const isoforge_full_point* q,
                            std::span<const uint8_t> order, const isoforge_curve* curve) {
    return guard([&] {
        require_pointers(field, r, p, q, order.data(), curve);
        std::vector<Limb> limbs(limbs_for_bits(8 * order.size()));
        limbs_from_bytes(limbs, order);
        limbs.resize(limbs_for_bits(bit_length_vartime(limbs)));
        pairing(unwrap(field), unwrap(r), unwrap(p), unwrap(q), limbs, unwrap(curve));
    });
}

// The order of a group whose logarithms go into `length` bytes.
std::span<const PrimePower> read_smooth_order(const Field& f, const PrimePower* order, std::size_t count,
                                              std::size_t length) {
    const auto factors = read_factors(order, count);
    if (!could_be_an_order(f, factors)) throw Error(ISOFORGE_INVALID_ORDER);
    std::vector<Limb> largest = product_of_powers(factors);
    for (Limb& limb : largest) {
        if (limb-- != 0) break;
    }
    if ((bit_length_vartime(largest) + 7) / 8 > length) throw Error(ISOFORGE_WRONG_LENGTH);
    return factors;
}

void write_logarithm(std::span<uint8_t> bytes, const std::vector<Limb>& k) {
    std::ranges::fill(bytes, 0);
    limbs_to_bytes(bytes.first(std::min(bytes.size(), k.size() * sizeof(Limb))), k.data());
}

}  // namespace

isoforge_status isoforge_weil_vartime(const isoforge_field* field, isoforge_element* r,
                                      const isoforge_full_point* p, const isoforge_full_point* q,
                                      const uint8_t* order, size_t length, const isoforge_curve* curve) {
    return pair_points(weil_vartime, field, r, p, q, {order, length}, curve);
}

isoforge_status isoforge_tate_vartime(const isoforge_field* field, isoforge_element* r,
                                      const isoforge_full_point* p, const isoforge_full_point* q,
                                      const uint8_t* order, size_t length, const isoforge_curve* curve) {
    return pair_points(tate_vartime, field, r, p, q, {order, length}, curve);
}

isoforge_status isoforge_weil_x(const isoforge_field* field, isoforge_element* r,
                                const isoforge_point* points, uint32_t e, const isoforge_curve* curve) {
    if (is_any_null(field, r, points, curve)) return ISOFORGE_NULL_POINTER;
    return weil_x(unwrap(field), unwrap(r), unwrap(points), e, unwrap(curve));
}

isoforge_status isoforge_tate_x(const isoforge_field* field, isoforge_element* r,
                                const isoforge_point* points, uint32_t e, const isoforge_curve* curve) {
    if (is_any_null(field, r, points, curve)) return ISOFORGE_NULL_POINTER;
    return tate_x(unwrap(field), unwrap(r), unwrap(points), e, unwrap(curve));
}

isoforge_status isoforge_log_vartime(const isoforge_field* field, uint8_t* k, size_t length,
                                     const isoforge_element* value, const isoforge_element* base,
                                     const isoforge_prime_power* order, size_t count) {
    return guard([&] {
        require_pointers(field, k, value, base);
        const Field& f = unwrap(field);
        write_logarithm({k, length}, logarithm_vartime(f, unwrap(value), unwrap(base),
                                                       read_smooth_order(f, order, count, length)));
    });
}

isoforge_status isoforge_coordinates_vartime(const isoforge_field* field, uint8_t* j, uint8_t* k,
                                             size_t length, const isoforge_full_point* point,
                                             const isoforge_full_point* basis,
                                             const isoforge_prime_power* order, size_t count,
                                             const isoforge_curve* curve) {
    return guard([&] {
        require_pointers(field, j, k, point, basis, curve);
        const Field& f = unwrap(field);
        const auto found = coordinates_vartime(f, unwrap(point), unwrap(basis),
                                               read_smooth_order(f, order, count, length), unwrap(curve));
        write_logarithm({j, length}, found[0]);
        write_logarithm({k, length}, found[1]);
    });
}
