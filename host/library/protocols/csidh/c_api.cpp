// <isoforge/csidh.h>.
#include "host/library/field/boundary.hpp"
#include "host/library/protocols/csidh/action.hpp"

using namespace isoforge;
using core::guard;
using core::require_pointers;

struct isoforge_csidh {
    isoforge_csidh(const Field& field, const CsidhOptions& options)
        : parameters(field), bound(options.bound), action(parameters, options, chance) {}

    csidh::Parameters parameters;
    csidh::Chance chance;
    std::uint32_t bound;
    csidh::GroupAction action;
};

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

// The curve of a key, where null is A = 0. Throws Error if the key is not valid.
Curve read_key(const csidh::Parameters& parameters, const std::uint8_t* key, std::size_t length) {
    const Field& field = parameters.field();
    if (length != field.encoded_size()) throw Error(ISOFORGE_WRONG_LENGTH);
    const Element a = key == nullptr ? Element(field) : field.decode({key, length});
    Curve curve = parameters.curves().curve(a);
    if (!field.is_zero(a) && !is_supersingular_vartime(parameters, curve)) {
        throw Error(ISOFORGE_NOT_SUPERSINGULAR);
    }
    return curve;
}

void require_secret(const isoforge_csidh* csidh, const std::int16_t* secret, std::size_t count) {
    require_pointers(csidh);
    if (count != isoforge_csidh_prime_count(csidh)) throw Error(ISOFORGE_WRONG_LENGTH);
    require_pointers(secret);
}

}  // namespace

isoforge_status isoforge_csidh_create(isoforge_csidh** csidh, const isoforge_field* field,
                                      const isoforge_csidh_options* options) {
    return guard([&] {
        require_pointers(csidh);
        *csidh = nullptr;
        require_pointers(field);
        *csidh = new isoforge_csidh(Field::borrow(field), read_csidh_options(options));
    });
}

void isoforge_csidh_destroy(isoforge_csidh* csidh) { delete csidh; }

size_t isoforge_csidh_prime_count(const isoforge_csidh* csidh) { return csidh->parameters.primes().size(); }
const uint32_t* isoforge_csidh_primes(const isoforge_csidh* csidh) {
    return csidh->parameters.primes().data();
}

// Scaling 53 random bits needs neither a division nor a retry, and is off uniform by less than 2^-42.
isoforge_status isoforge_csidh_generate_secret(isoforge_csidh* csidh, int16_t* secret, size_t count) {
    return guard([&] {
        require_secret(csidh, secret, count);
        detail::Storage<std::uint64_t> storage(count * sizeof(std::uint64_t));
        std::uint64_t* const random = storage.at(0);
        csidh->chance.fill({reinterpret_cast<std::uint8_t*>(random), count * sizeof *random});
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t choice = (random[i] >> 11) * (2 * csidh->bound + 1) >> 53;
            secret[i] = static_cast<std::int16_t>(choice - csidh->bound);
        }
    });
}

isoforge_status isoforge_csidh_validate(isoforge_csidh* csidh, const uint8_t* key, size_t length) {
    return guard([&] {
        require_pointers(csidh, key);
        read_key(csidh->parameters, key, length);
    });
}

isoforge_status isoforge_csidh_act(isoforge_csidh* csidh, uint8_t* result, const uint8_t* key, size_t length,
                                   const int16_t* secret, size_t count) {
    return guard([&] {
        require_secret(csidh, secret, count);
        require_pointers(result);
        Curve curve = read_key(csidh->parameters, key, length);
        csidh->action.apply(curve, {secret, count});
        csidh->parameters.field().encode({result, length}, csidh->parameters.curves().coefficient(curve));
    });
}
