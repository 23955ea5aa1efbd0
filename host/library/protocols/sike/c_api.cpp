// <isoforge/sike.h>.
#include "host/library/protocols/common/random.hpp"
#include "host/library/protocols/sike/kem.hpp"

using namespace isoforge;
using core::require_pointers;
using protocols::buffer;
using protocols::guard_secret;

struct isoforge_sike {
    sike::Kem kem;
};

namespace {

const isoforge_sike_sizes& sizes_of(const isoforge_sike* sike) {
    require_pointers(sike);
    return sike->kem.sizes();
}

protocols::SecretBytes given_or_fresh(const std::uint8_t* random, std::size_t length, std::size_t required) {
    protocols::SecretBytes secret(required);
    if (random == nullptr && length == 0) {
        protocols::fill_random(secret.bytes());
    } else {
        std::ranges::copy(buffer(random, length, required), secret.bytes().begin());
    }
    return secret;
}

}  // namespace

isoforge_status isoforge_sike_create(isoforge_sike** sike, const isoforge_field* field,
                                     const isoforge_sike_options* options) {
    return core::guard([&] {
        require_pointers(sike);
        *sike = nullptr;
        require_pointers(field);
        const isoforge_sike_options given = core::read_options(options);
        if (given.planner > ISOFORGE_PLANNER_BEST) throw Error(ISOFORGE_INVALID_OPTION);
        *sike = new isoforge_sike{
            {Field::borrow(field), given.threads, static_cast<isoforge_planner>(given.planner)}};
    });
}

void isoforge_sike_destroy(isoforge_sike* sike) { delete sike; }

const isoforge_sike_sizes* isoforge_sike_get_sizes(const isoforge_sike* sike) { return &sike->kem.sizes(); }

isoforge_status isoforge_sike_keygen(isoforge_sike* sike, uint8_t* public_key, size_t public_length,
                                     uint8_t* secret_key, size_t secret_length, const uint8_t* random,
                                     size_t random_length) {
    return guard_secret([&] {
        const isoforge_sike_sizes& sizes = sizes_of(sike);
        return sike->kem.keygen(buffer(public_key, public_length, sizes.public_key),
                                buffer(secret_key, secret_length, sizes.secret_key),
                                given_or_fresh(random, random_length, sizes.keygen_random).bytes());
    });
}

isoforge_status isoforge_sike_encaps(isoforge_sike* sike, uint8_t* ciphertext, size_t ciphertext_length,
                                     uint8_t* shared, size_t shared_length, const uint8_t* public_key,
                                     size_t public_length, const uint8_t* random, size_t random_length) {
    return guard_secret([&] {
        const isoforge_sike_sizes& sizes = sizes_of(sike);
        return sike->kem.encaps(buffer(ciphertext, ciphertext_length, sizes.ciphertext),
                                buffer(shared, shared_length, sizes.shared_secret),
                                buffer(public_key, public_length, sizes.public_key),
                                given_or_fresh(random, random_length, sizes.encaps_random).bytes());
    });
}

isoforge_status isoforge_sike_decaps(isoforge_sike* sike, uint8_t* shared, size_t shared_length,
                                     const uint8_t* secret_key, size_t secret_length,
                                     const uint8_t* ciphertext, size_t ciphertext_length) {
    return guard_secret([&] {
        const isoforge_sike_sizes& sizes = sizes_of(sike);
        return sike->kem.decaps(buffer(shared, shared_length, sizes.shared_secret),
                                buffer(secret_key, secret_length, sizes.secret_key),
                                buffer(ciphertext, ciphertext_length, sizes.ciphertext));
    });
}
