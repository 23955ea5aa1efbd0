// <isoforge/csidh.h>.
#include "host/library/protocols/csidh/ctidh_sets.hpp"
#include "host/library/protocols/csidh/handle.hpp"
#include "host/library/protocols/csidh/key_formats.hpp"
#include "host/library/protocols/csidh/space_planner.hpp"
#include "host/library/protocols/csidh/validation.hpp"

using namespace isoforge;
using core::guard;
using core::require_pointers;
using protocols::buffer;

namespace {

CsidhOptions read_csidh_options(const isoforge_csidh_options* tagged) {
    const isoforge_csidh_options given = core::read_options(tagged);
    if (given.variant > ISOFORGE_CSIDH_FAST || given.bound > ISOFORGE_CSIDH_MAX_EXPONENT ||
        given.method > ISOFORGE_METHOD_SQRT_VELU) {
        throw Error(ISOFORGE_INVALID_OPTION);
    }
    CsidhOptions options{.variant = static_cast<isoforge_csidh_variant>(given.variant),
                         .method = static_cast<isoforge_method>(given.method)};
    if (given.bound != 0) options.bound = given.bound;
    if (given.threads != 0) options.threads = given.threads;
    return options;
}

std::vector<std::uint32_t> read_space_list(const std::uint32_t* values, std::size_t count) {
    if (values == nullptr) return {};
    if (count == 0 || count > ISOFORGE_MAX_MODULUS_BITS) throw Error(ISOFORGE_INVALID_BATCHES);
    return {values, values + count};
}

template <class Make>
isoforge_status create_csidh(isoforge_csidh** csidh, const Make& make) {
    return guard([&] {
        require_pointers(csidh);
        *csidh = nullptr;
        *csidh = make();
    });
}

// Null is A = 0.
Element read_key(const Field& field, const std::uint8_t* key, std::size_t length) {
    if (length != field.encoded_size()) throw Error(ISOFORGE_WRONG_LENGTH);
    return key == nullptr ? Element(field) : field.decode({key, length});
}

template <class Exponent>
std::span<Exponent> exponents_of(const isoforge_csidh* csidh, Exponent* secret, std::size_t count) {
    require_pointers(csidh);
    return buffer(secret, count, isoforge_csidh_prime_count(csidh));
}

void require_format(const isoforge_csidh* csidh, isoforge_key_format format) {
    require_pointers(csidh);
    if (isoforge_csidh_key_size(csidh, format) == 0) throw Error(ISOFORGE_INVALID_OPTION);
}

// Bytes of any size, which may be empty.
protocols::ConstBytes foreign_bytes(const std::uint8_t* bytes, std::size_t size) {
    if (size > 0) require_pointers(bytes);
    return {bytes, size};
}

}  // namespace

isoforge_status isoforge_csidh_create(isoforge_csidh** csidh, const isoforge_field* field,
                                      const isoforge_csidh_options* options) {
    return create_csidh(csidh, [&] {
        require_pointers(field);
        auto* const handle = new isoforge_csidh(Field::borrow(field), {}, read_csidh_options(options));
        handle->takes_any_secret = handle->options.variant == ISOFORGE_CSIDH_FAST;
        return handle;
    });
}

isoforge_status isoforge_csidh_create_in(isoforge_csidh** csidh, const isoforge_field* field,
                                         const isoforge_csidh_space* space,
                                         const isoforge_csidh_options* options) {
    return create_csidh(csidh, [&] {
        require_pointers(field, space);
        const CsidhSpace lists{read_space_list(space->primes, space->prime_count),
                               read_space_list(space->batch_sizes, space->batch_count),
                               read_space_list(space->bounds, space->batch_count)};
        return new isoforge_csidh(Field::borrow(field), lists, read_csidh_options(options));
    });
}

isoforge_status isoforge_ctidh_create(isoforge_csidh** csidh, const isoforge_field* field, uint32_t set,
                                      const isoforge_csidh_options* options) {
    return create_csidh(csidh, [&] {
        const auto [modulus, space] = csidh::ctidh_set(set);
        const Field own =
            field != nullptr ? Field::borrow(field) : Field(modulus, {.skip_primality_test = true});
        if (own.modulus() != modulus) throw Error(ISOFORGE_INVALID_BATCHES);
        return new isoforge_csidh(own, space, read_csidh_options(options));
    });
}

isoforge_status isoforge_csidh_create_planned(isoforge_csidh** csidh, const isoforge_csidh* like,
                                              double bits) {
    return create_csidh(csidh, [&] {
        require_pointers(like);
        const auto costs = csidh::ActionCosts::measured(like->parameters, like->options.method);
        const CsidhSpace space = plan_key_space(like->parameters, costs, bits);
        return new isoforge_csidh(like->parameters.field(), space, like->options);
    });
}

void isoforge_csidh_destroy(isoforge_csidh* csidh) { delete csidh; }

size_t isoforge_csidh_prime_count(const isoforge_csidh* csidh) { return csidh->lists.prime_count; }
const uint32_t* isoforge_csidh_primes(const isoforge_csidh* csidh) { return csidh->lists.primes; }
const isoforge_field* isoforge_csidh_field(const isoforge_csidh* csidh) { return csidh->parameters.field(); }
const isoforge_csidh_space* isoforge_csidh_key_space(const isoforge_csidh* csidh) { return &csidh->lists; }
double isoforge_csidh_key_bits(const isoforge_csidh* csidh) { return csidh->space.bits(); }

isoforge_status isoforge_csidh_generate_secret(isoforge_csidh* csidh, int16_t* secret, size_t count) {
    return guard([&] {
        const std::span exponents = exponents_of(csidh, secret, count);
        csidh->space.sample(exponents, csidh->chance);
    });
}

isoforge_status isoforge_csidh_validate(isoforge_csidh* csidh, const uint8_t* key, size_t length) {
    return guard([&] {
        require_pointers(csidh, key);
        valid_curve_vartime(csidh->parameters, read_key(csidh->parameters.field(), key, length));
    });
}

isoforge_status isoforge_csidh_act(isoforge_csidh* csidh, uint8_t* result, const uint8_t* key, size_t length,
                                   const int16_t* secret, size_t count) {
    return guard([&] {
        const std::span exponents = exponents_of(csidh, secret, count);
        require_pointers(result);
        const Element a = read_key(csidh->parameters.field(), key, length);
        csidh->require_in_space(exponents);
        const Curve curve = csidh->action.apply_to_key(a, exponents);
        csidh->parameters.field().encode({result, length}, csidh->parameters.curves().coefficient(curve));
    });
}

size_t isoforge_csidh_key_size(const isoforge_csidh* csidh, isoforge_key_format format) {
    return csidh::key_size(csidh->parameters.field(), format);
}

size_t isoforge_csidh_secret_size(const isoforge_csidh* csidh, isoforge_key_format format) {
    return csidh::secret_size(isoforge_csidh_prime_count(csidh), format);
}

isoforge_status isoforge_csidh_import_key(isoforge_csidh* csidh, uint8_t* key, size_t length,
                                          const uint8_t* bytes, size_t size, isoforge_key_format format) {
    return guard([&] {
        require_format(csidh, format);
        const Field& field = csidh->parameters.field();
        const std::span result = buffer(key, length, field.encoded_size());
        field.encode(
            result, import_key_vartime(csidh->parameters, foreign_bytes(bytes, size), format, csidh->chance));
    });
}

isoforge_status isoforge_csidh_export_key(isoforge_csidh* csidh, uint8_t* bytes, size_t size,
                                          const uint8_t* key, size_t length, isoforge_key_format format) {
    return guard([&] {
        require_format(csidh, format);
        const Field& field = csidh->parameters.field();
        export_key(buffer(bytes, size, csidh::key_size(field, format)), field,
                   buffer(key, length, field.encoded_size()), format, csidh->chance);
    });
}

isoforge_status isoforge_csidh_import_secret(isoforge_csidh* csidh, int16_t* secret, size_t count,
                                             const uint8_t* bytes, size_t size, isoforge_key_format format) {
    return guard([&] {
        require_format(csidh, format);
        import_secret(exponents_of(csidh, secret, count), foreign_bytes(bytes, size), format, csidh->chance);
    });
}

isoforge_status isoforge_csidh_export_secret(isoforge_csidh* csidh, uint8_t* bytes, size_t size,
                                             const int16_t* secret, size_t count,
                                             isoforge_key_format format) {
    return guard([&] {
        require_format(csidh, format);
        export_secret(buffer(bytes, size, isoforge_csidh_secret_size(csidh, format)),
                      exponents_of(csidh, secret, count), format, csidh->chance);
    });
}
