// <isoforge/sidh.h>.
#include <isoforge/sidh.h>

#include "host/library/protocols/common/natural.hpp"
#include "host/library/protocols/common/random.hpp"
#include "host/library/protocols/sidh/extended.hpp"

using namespace isoforge;
using core::require_pointers;
using protocols::buffer;

struct isoforge_sidh {
    std::size_t element_bytes;
    std::unique_ptr<sidh::Party> alice;
    std::unique_ptr<sidh::Party> bob;
};

namespace {

// Checking a basis takes a time that grows with the primes.
constexpr std::uint32_t largest_prime = 1 << 16;

// The power of 2 comes first.
std::vector<PrimePower> factors_in_use(const Field& field, bool is_extended) {
    std::vector<PrimePower> factors =
        protocols::small_factors(protocols::group_exponent(field), largest_prime);
    if (field.degree() != 2 || factors.size() < (is_extended ? 3U : 2U)) {
        throw Error(is_extended ? ISOFORGE_NOT_AN_ESIDH_PRIME : ISOFORGE_NOT_A_SIDH_PRIME);
    }
    const auto is_smaller = [](const PrimePower& a, const PrimePower& b) {
        const protocols::Natural x = protocols::product_of({&a, 1});
        const protocols::Natural y = protocols::product_of({&b, 1});
        if (x.size() != y.size()) return x.size() < y.size();
        return std::lexicographical_compare(x.rbegin(), x.rend(), y.rbegin(), y.rend());
    };
    while (is_extended && factors.size() > 3) {
        factors.erase(std::min_element(factors.begin() + 1, factors.end(), is_smaller));
    }
    return factors;
}

sidh::Torsion find_torsion(const Field& field, std::span<const PrimePower> degree) {
    protocols::Natural cofactor = protocols::group_exponent(field);
    for (const auto [prime, exponent] : degree) {
        for (std::uint32_t i = 0; i < exponent; ++i) protocols::divide_exactly(cofactor, prime);
    }
    std::uint64_t seed = 0;
    Points basis = Curves(field).torsion_basis_vartime(degree, {cofactor, protocols::bit_length(cofactor)},
                                                       sidh::starting_curve(field), false, seed);
    return {{degree.begin(), degree.end()}, std::move(basis)};
}

std::unique_ptr<sidh::Party> make_party(const sidh::Setting& setting, std::uint32_t variant) {
    if (variant == ISOFORGE_SIDH_EXTENDED_PARALLEL) return make_parallel_party(setting);
    if (variant == ISOFORGE_SIDH_EXTENDED_CRT) return make_crt_party(setting);
    return std::make_unique<sidh::PlainParty>(setting);
}

sidh::Party& party_in(const isoforge_sidh* sidh, isoforge_party party) {
    return party == ISOFORGE_ALICE ? *sidh->alice : *sidh->bob;
}

sidh::Party& checked_party(const isoforge_sidh* sidh, isoforge_party party) {
    require_pointers(sidh);
    if (party != ISOFORGE_ALICE && party != ISOFORGE_BOB) throw Error(ISOFORGE_INVALID_OPTION);
    return party_in(sidh, party);
}

}  // namespace

isoforge_status isoforge_sidh_create(isoforge_sidh** sidh, const isoforge_field* field,
                                     const isoforge_sidh_options* options) {
    return core::guard([&] {
        require_pointers(sidh);
        *sidh = nullptr;
        require_pointers(field);
        const isoforge_sidh_options given = core::read_options(options);
        if (given.variant > ISOFORGE_SIDH_EXTENDED_CRT || given.planner > ISOFORGE_PLANNER_BEST ||
            given.reserved != 0) {
            throw Error(ISOFORGE_INVALID_OPTION);
        }
        const Field f = Field::borrow(field);
        const auto planner = static_cast<isoforge_planner>(given.planner);
        const std::vector<PrimePower> factors = factors_in_use(f, given.variant != ISOFORGE_SIDH_PLAIN);
        const sidh::Torsion even = find_torsion(f, std::span(factors).first(1));
        const sidh::Torsion odd = find_torsion(f, std::span(factors).subspan(1));
        auto alice = make_party({f, even, odd, given.threads, planner}, ISOFORGE_SIDH_PLAIN);
        auto bob = make_party({f, odd, even, given.threads, planner}, given.variant);
        *sidh = new isoforge_sidh{f.encoded_size(), std::move(alice), std::move(bob)};
    });
}

void isoforge_sidh_destroy(isoforge_sidh* sidh) { delete sidh; }

const isoforge_prime_power* isoforge_sidh_degree(const isoforge_sidh* sidh, isoforge_party party,
                                                 size_t* count) {
    const std::span<const PrimePower> degree = party_in(sidh, party).degree();
    *count = degree.size();
    return degree.data();
}

size_t isoforge_sidh_secret_size(const isoforge_sidh* sidh, isoforge_party party) {
    return party_in(sidh, party).secret_size();
}

isoforge_status isoforge_sidh_generate_secret(const isoforge_sidh* sidh, isoforge_party party,
                                              uint8_t* secret, size_t secret_length) {
    return core::guard([&] {
        const sidh::Party& own = checked_party(sidh, party);
        const protocols::Bytes bytes = buffer(secret, secret_length, own.secret_size());
        protocols::fill_random(bytes);
        own.clear_excess_bits(bytes);
    });
}

isoforge_status isoforge_sidh_public_key(isoforge_sidh* sidh, isoforge_party party, uint8_t* key,
                                         size_t key_length, const uint8_t* secret, size_t secret_length) {
    return protocols::guard_secret([&] {
        sidh::Party& own = checked_party(sidh, party);
        return own.public_key(buffer(key, key_length, 3 * sidh->element_bytes),
                              buffer(secret, secret_length, own.secret_size()));
    });
}

isoforge_status isoforge_sidh_agree(isoforge_sidh* sidh, isoforge_party party, uint8_t* shared,
                                    size_t shared_length, const uint8_t* key, size_t key_length,
                                    const uint8_t* secret, size_t secret_length) {
    return protocols::guard_secret([&] {
        sidh::Party& own = checked_party(sidh, party);
        return own.agree(buffer(shared, shared_length, sidh->element_bytes),
                         buffer(key, key_length, 3 * sidh->element_bytes),
                         buffer(secret, secret_length, own.secret_size()));
    });
}
