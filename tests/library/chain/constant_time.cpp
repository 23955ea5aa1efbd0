#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>

#include "host/library/chain/chain.hpp"
#include "host/library/curve/boundary.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

constexpr const char* small_prime = "2^23*3^9*5^4*7^2*23-1";

Field field_of(const char* prime, isoforge_kernels kernels) {
    return Field(bytes_of(parse_prime(prime)), {2, kernels, true});
}

TEST_CASE("a kernel, a curve and the points steer no branch and no address of a walk") {
    using Degree = std::vector<PrimePower>;
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        const Supersingular e(parse_prime(small_prime), {2, kernels, true});
        for (const Degree& degree : {Degree{{2, 23}, {3, 3}, {7, 1}}, Degree{{2, 1}, {5, 2}}}) {
            for (const std::string_view way : {"plain", "lanes", "circuit"}) {
                core::ChainOptions options{.threads = 2, .points = 3};
                if (way == "lanes") options.lanes = ISOFORGE_LANES_AUTO;
                if (way == "circuit") options.circuit = core::CircuitLanes::portable;
                core::Chain chain(core::unwrap(e.field), degree, options);
                Points points(e.field, 7);
                Curve curve = e.curve;
                mark_secret(
                    std::span(reinterpret_cast<const char*>(points[0]), 7 * isoforge_point_size(e.field)));
                mark_secret(std::span(core::unwrap(curve), core::point_limbs(chain.field())));
                CHECK(leaks_in([&] {
                          isoforge_chain_walk(&chain, points[1], points[1], 6, points[0], curve);
                          isoforge_chain_codomain(&chain, curve);
                      }) == 0);
            }
        }
    }
}

TEST_CASE("a scalar steers none in a circuit") {
    const Supersingular e(parse_prime(small_prime), {2, ISOFORGE_KERNELS_PORTABLE, true});
    const core::Field& f = core::unwrap(e.field);
    Points points(e.field, 3);
    const core::Basis basis(f, 16, core::unwrap(points[0]), core::unwrap(e.curve));
    const PrimePower degree[] = {{3, 9}};
    core::Chain own(f, degree, {.scalar_bits = 16, .circuit = core::CircuitLanes::portable});
    core::Chain fixed(f, degree, {.basis = &basis, .circuit = core::CircuitLanes::portable});
    const Bytes k(2);
    mark_secret(k);
    CHECK(leaks_in([&] {
              isoforge_chain_walk_scalar(&own, nullptr, nullptr, 0, k.data(), points[0], e.curve);
              isoforge_chain_walk_scalar(&fixed, points[0], points[0], 3, k.data(), nullptr, nullptr);
          }) == 0);
}

TEST_CASE("the secrets of SIDH and eSIDH steer none") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        const Field field = field_of(small_prime, kernels);
        for (const auto variant :
             {ISOFORGE_SIDH_PLAIN, ISOFORGE_SIDH_EXTENDED_PARALLEL, ISOFORGE_SIDH_EXTENDED_CRT}) {
            Sidh sidh(field, {variant, 2, ISOFORGE_PLANNER_QUICK});
            for (const auto& sides :
                 {std::pair{ISOFORGE_ALICE, ISOFORGE_BOB}, {ISOFORGE_BOB, ISOFORGE_ALICE}}) {
                const isoforge_party party = sides.first;
                const Bytes other = sidh.public_key(sides.second, sidh.generate_secret(sides.second));
                const Bytes secret = sidh.generate_secret(party);
                Bytes out(other.size());
                mark_secret(secret);
                std::array<isoforge_status, 2> statuses{};
                CHECK(leaks_in([&] {
                          statuses = {
                              isoforge_sidh_public_key(sidh, party, out.data(), out.size(), secret.data(),
                                                       secret.size()),
                              isoforge_sidh_agree(sidh, party, out.data(), out.size() / 3, other.data(),
                                                  other.size(), secret.data(), secret.size())};
                      }) == 0);
                mark_public(statuses);
                CHECK(statuses == std::array{ISOFORGE_OK, ISOFORGE_OK});
                mark_public(out);
            }
        }
    }
}

TEST_CASE("the secrets of SIKE steer none, and neither does a rejection") {
    Sike sike(field_of("sike-p434", kernels_under_valgrind[std::size(kernels_under_valgrind) - 1]));
    const isoforge_sike_sizes& sizes = sike.sizes();
    const Bytes seed(sizes.keygen_random, 0x5a);
    const Bytes message(sizes.encaps_random, 0xc3);
    Bytes pk(sizes.public_key);
    Bytes sk(sizes.secret_key);
    Bytes ct(sizes.ciphertext);
    Bytes sent(sizes.shared_secret);
    Bytes received(sizes.shared_secret);
    const auto decapsulate = [&] {
        isoforge_sike_decaps(sike, received.data(), received.size(), sk.data(), sk.size(), ct.data(),
                             ct.size());
    };
    mark_secret(seed);
    mark_secret(message);
    CHECK(leaks_in([&] {
              isoforge_sike_keygen(sike, pk.data(), pk.size(), sk.data(), sk.size(), seed.data(),
                                   seed.size());
              mark_public(pk);
              mark_public(std::span(sk).last(pk.size()));
              mark_secret(std::span(sk).first(seed.size()));
              isoforge_sike_encaps(sike, ct.data(), ct.size(), sent.data(), sent.size(), pk.data(), pk.size(),
                                   message.data(), message.size());
              mark_public(ct);
              decapsulate();
          }) == 0);
    mark_public(sent);
    mark_public(received);
    CHECK(received == sent);
    ct[0] ^= 1;
    CHECK(leaks_in(decapsulate) == 0);
    // The test can fail: the C++ interface branches on the status, which reveals whether the key is in range.
    CHECK(leaks_in([&] { (void)sike.decaps(sk, ct); }) > 0);
}

}  // namespace
}  // namespace isoforge::test
