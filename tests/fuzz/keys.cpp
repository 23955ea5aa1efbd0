// The first byte chooses a decoder. Tiny primes let random bytes be valid keys, which reach past the checks.
#include <isoforge/csidh.hpp>
#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>

#include "host/toolkit/number/presets.hpp"
#include "tests/fuzz/target.hpp"

namespace isoforge::fuzz {
namespace {

using Bytes = std::span<const std::uint8_t>;

// The sanitizers see into portable kernels only, but SIKE would take seconds on those.
Field field_of(const char* prime, std::uint32_t degree) {
    const Integer p = parse_prime(prime);
    return Field({reinterpret_cast<const std::uint8_t*>(limbs_of(p).data()), (bit_length(p) + 7) / 8},
                 {.degree = degree,
                  .kernels = bit_length(p) < 64 ? ISOFORGE_KERNELS_PORTABLE : ISOFORGE_KERNELS_AUTO});
}

Bytes take(Bytes& bytes, std::size_t most) {
    const Bytes front = bytes.first(std::min(most, bytes.size()));
    bytes = bytes.subspan(front.size());
    return front;
}

void feed_csidh(Bytes key) {
    static Csidh csidh(field_of("419", 1));
    using Secret = Csidh::Secret;
    const Csidh::Key moved = csidh.act(key, Secret{1, -2, 0});
    require(std::ranges::equal(csidh.act(moved, Secret{-1, 2, 0}), key), "an action can be undone");
}

void feed_foreign_csidh(Bytes bytes, unsigned choice) {
    static Csidh csidh(field_of("419", 1));
    const auto format = static_cast<isoforge_key_format>(choice % 3);
    const Csidh::Bytes again = choice % 2 == 0
                                   ? csidh.export_key(csidh.import_key(bytes, format), format)
                                   : csidh.export_secret(csidh.import_secret(bytes, format), format);
    require(std::ranges::equal(again, bytes), "a key has one encoding in each format");
}

void feed_sidh(Bytes bytes, unsigned choice) {
    static std::array handles{
        Sidh(field_of("2^4*3^3-1", 2)),
        Sidh(field_of("2^4*3^3*5^2-1", 2), {.variant = ISOFORGE_SIDH_EXTENDED_PARALLEL}),
        Sidh(field_of("2^4*3^3*5^2-1", 2), {.variant = ISOFORGE_SIDH_EXTENDED_CRT})};
    Sidh& sidh = handles[choice / 2 % handles.size()];
    const auto party = static_cast<isoforge_party>(choice % 2);
    const Bytes secret = take(bytes, sidh.secret_size(party));
    require(sidh.agree(party, bytes, secret) == sidh.agree(party, bytes, secret),
            "a walk leaves nothing behind");
}

void feed_sike(Bytes bytes, unsigned choice) {
    static Sike sike(field_of("sike-p434", 2));
    static const Sike::Keys keys = sike.keygen(Sike::Bytes(sike.sizes().keygen_random, 1));
    const Sike::Bytes message(sike.sizes().encaps_random, 2);
    static const Sike::Encapsulation sent = sike.encaps(keys.public_key, message);
    // The input is a pattern of flipped bits, so that most of each key stays valid.
    const auto flipped = [&](Sike::Bytes valid) {
        valid.resize(std::max(valid.size(), bytes.size()));
        for (std::size_t i = 0; i < bytes.size(); ++i) valid[i] ^= bytes[i];
        return valid;
    };
    if (choice % 3 == 0) {
        const Sike::Bytes ciphertext = flipped(sent.ciphertext);
        require((sike.decaps(keys.secret_key, ciphertext) == sent.shared_secret) ==
                    (ciphertext == sent.ciphertext),
                "only the true ciphertext gives the shared secret");
    } else if (choice % 3 == 1) {
        std::ignore = sike.encaps(flipped(keys.public_key), message);
    } else {
        std::ignore = sike.decaps(flipped(keys.secret_key), sent.ciphertext);
    }
}

}  // namespace

void feed(std::string_view input) try {
    if (input.empty()) return;
    const unsigned choice = static_cast<std::uint8_t>(input.front());
    const Bytes bytes(reinterpret_cast<const std::uint8_t*>(input.data()) + 1, input.size() - 1);
    // SIKE is a thousand times slower than the others, so it gets few of the choices.
    if (choice < 3) return feed_sike(bytes, choice);
    if (choice >= 224) return feed_foreign_csidh(bytes, choice);
    return choice < 64 ? feed_csidh(bytes) : feed_sidh(bytes, choice);
} catch (const Error& error) {
    const isoforge_status status = error.status();
    require(status == ISOFORGE_WRONG_LENGTH || status == ISOFORGE_VALUE_OUT_OF_RANGE ||
                status == ISOFORGE_SINGULAR_CURVE || status == ISOFORGE_NOT_SUPERSINGULAR ||
                status == ISOFORGE_OTHER_KEY_ENCODING || status == ISOFORGE_EXPONENT_OUT_OF_RANGE ||
                status == ISOFORGE_INVALID_PUBLIC_KEY || status == ISOFORGE_SECRET_OUT_OF_RANGE,
            error.what());
}

}  // namespace isoforge::fuzz
