// <isoforge/field.h>.
#include <isoforge/field.h>

#include "host/library/field/boundary.hpp"
#include "host/library/field/make_field.hpp"

using namespace isoforge::core;

namespace {

// Leading zero bytes are allowed in any number, so they are dropped before memory is taken.
std::vector<Limb> read_number(const std::uint8_t* bytes, std::size_t length, isoforge_status too_large) {
    require_pointers(bytes);
    while (length > 0 && bytes[length - 1] == 0) --length;
    if (length > ISOFORGE_MAX_MODULUS_BITS / 8) throw isoforge::Error(too_large);
    std::vector<Limb> limbs(limbs_for_bits(8 * length));
    limbs_from_bytes(limbs, {bytes, length});
    return limbs;
}

FieldOptions read_field_options(const isoforge_field_options* tagged) {
    const isoforge_field_options given = read_options(tagged);
    if (given.kernels > ISOFORGE_KERNELS_GENERATED) throw isoforge::Error(ISOFORGE_INVALID_OPTION);
    FieldOptions options{.degree = std::max(given.degree, 1U),
                         .kernels = static_cast<isoforge_kernels>(given.kernels),
                         .skip_primality_test = given.skip_primality_test != 0};
    if (const isoforge_pmns_basis* basis = given.pmns) {
        options.pmns = {basis->degree, basis->coefficients, basis->limbs, basis->e,
                        read_number(basis->g, basis->g_length, ISOFORGE_INVALID_PMNS_BASIS)};
    }
    return options;
}

}  // namespace

isoforge_status isoforge_field_create(isoforge_field** field, const uint8_t* modulus, size_t length,
                                      const isoforge_field_options* options) {
    return guard([&] {
        require_pointers(field);
        *field = nullptr;
        if (length == 0) throw isoforge::Error(ISOFORGE_WRONG_LENGTH);
        const std::vector<Limb> p = read_number(modulus, length, ISOFORGE_MODULUS_TOO_LARGE);
        *field = make_field(p, read_field_options(options)).release();
    });
}

void isoforge_field_destroy(isoforge_field* field) { delete static_cast<Field*>(field); }

uint32_t isoforge_field_degree(const isoforge_field* field) { return unwrap(field).degree(); }

isoforge_kernels isoforge_field_kernels(const isoforge_field* field) {
    return unwrap(field).is_generated() ? ISOFORGE_KERNELS_GENERATED : ISOFORGE_KERNELS_PORTABLE;
}

isoforge_status isoforge_field_modulus(const isoforge_field* field, uint8_t* bytes, size_t length) {
    if (field == nullptr || bytes == nullptr) return ISOFORGE_NULL_POINTER;
    if (length != unwrap(field).base().encoded_size()) return ISOFORGE_WRONG_LENGTH;
    limbs_to_bytes({bytes, length}, unwrap(field).modulus().data());
    return ISOFORGE_OK;
}

size_t isoforge_element_size(const isoforge_field* field) { return unwrap(field).limbs() * sizeof(Limb); }
size_t isoforge_wide_size(const isoforge_field* field) { return unwrap(field).wide_limbs() * sizeof(Limb); }
size_t isoforge_encoded_size(const isoforge_field* field) { return unwrap(field).encoded_size(); }

isoforge_status isoforge_decode(const isoforge_field* field, isoforge_element* r, const uint8_t* bytes,
                                size_t length) {
    if (field == nullptr || r == nullptr || bytes == nullptr) return ISOFORGE_NULL_POINTER;
    if (length != unwrap(field).encoded_size()) return ISOFORGE_WRONG_LENGTH;
    return static_cast<isoforge_status>(~unwrap(field).decode(unwrap(r), bytes) &
                                        Limb{ISOFORGE_VALUE_OUT_OF_RANGE});
}

isoforge_status isoforge_encode(const isoforge_field* field, uint8_t* bytes, size_t length,
                                const isoforge_element* a) {
    if (field == nullptr || bytes == nullptr || a == nullptr) return ISOFORGE_NULL_POINTER;
    if (length != unwrap(field).encoded_size()) return ISOFORGE_WRONG_LENGTH;
    unwrap(field).encode(bytes, unwrap(a));
    return ISOFORGE_OK;
}

void isoforge_set_small(const isoforge_field* field, isoforge_element* r, uint32_t value) {
    unwrap(field).set_small(unwrap(r), value);
}

void isoforge_add(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                  const isoforge_element* b) {
    unwrap(field).add(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_sub(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                  const isoforge_element* b) {
    unwrap(field).sub(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_negate(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    unwrap(field).negate(unwrap(r), unwrap(a));
}

void isoforge_halve(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    unwrap(field).halve(unwrap(r), unwrap(a));
}

void isoforge_conjugate(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    unwrap(field).conjugate(unwrap(r), unwrap(a));
}

void isoforge_mul(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                  const isoforge_element* b) {
    unwrap(field).mul(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_mul_small(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                        uint32_t factor) {
    unwrap(field).mul_small(unwrap(r), unwrap(a), factor);
}

void isoforge_sqr(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    unwrap(field).sqr(unwrap(r), unwrap(a));
}

void isoforge_mul_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_element* a,
                       const isoforge_element* b) {
    unwrap(field).mul_wide(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_sqr_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_element* a) {
    unwrap(field).sqr_wide(unwrap(r), unwrap(a));
}

void isoforge_add_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_wide* a,
                       const isoforge_wide* b) {
    unwrap(field).add_wide(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_sub_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_wide* a,
                       const isoforge_wide* b) {
    unwrap(field).sub_wide(unwrap(r), unwrap(a), unwrap(b));
}

void isoforge_reduce(const isoforge_field* field, isoforge_element* r, const isoforge_wide* a) {
    unwrap(field).reduce(unwrap(r), unwrap(a));
}

int isoforge_invert(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    return to_condition(unwrap(field).invert(unwrap(r), unwrap(a)));
}

void isoforge_invert_many(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                          size_t count) {
    unwrap(field).invert_many(unwrap(r), unwrap(a), count);
}

void isoforge_pow(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                  const uint8_t* exponent, size_t length) {
    unwrap(field).pow(unwrap(r), unwrap(a), {exponent, length});
}

int isoforge_is_zero(const isoforge_field* field, const isoforge_element* a) {
    return to_condition(unwrap(field).is_zero(unwrap(a)));
}

int isoforge_equal(const isoforge_field* field, const isoforge_element* a, const isoforge_element* b) {
    return to_condition(unwrap(field).equal(unwrap(a), unwrap(b)));
}

int isoforge_is_square(const isoforge_field* field, const isoforge_element* a) {
    return to_condition(unwrap(field).is_square(unwrap(a)));
}

int isoforge_sqrt(const isoforge_field* field, isoforge_element* r, const isoforge_element* a) {
    return to_condition(unwrap(field).sqrt(unwrap(r), unwrap(a)));
}

void isoforge_select(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                     const isoforge_element* b, int condition) {
    unwrap(field).select(unwrap(r), unwrap(a), unwrap(b), to_mask(condition));
}

void isoforge_swap_if(const isoforge_field* field, isoforge_element* a, isoforge_element* b, int condition) {
    unwrap(field).swap_if(unwrap(a), unwrap(b), to_mask(condition));
}
