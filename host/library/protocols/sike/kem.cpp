#include "host/library/protocols/sike/kem.hpp"

#include <openssl/evp.h>

#include <charconv>

#include "host/library/protocols/common/natural.hpp"
#include "host/library/protocols/common/run_both.hpp"

namespace isoforge::sike {
namespace {

using protocols::first_failure;
using protocols::Mask;
using protocols::SecretBytes;

void shake256(Bytes digest, std::initializer_list<ConstBytes> parts) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    const auto absorb = [&](ConstBytes part) {
        return EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
    };
    if (!context || EVP_DigestInit_ex(context.get(), EVP_shake256(), nullptr) != 1 ||
        !std::ranges::all_of(parts, absorb) ||
        EVP_DigestFinalXOF(context.get(), digest.data(), digest.size()) != 1) {
        throw Error(ISOFORGE_INTERNAL_ERROR);
    }
}

// r = text ^ H(j), which both encrypts and decrypts.
void mask_with(Bytes r, ConstBytes text, ConstBytes j) {
    shake256(r, {j});
    for (std::size_t i = 0; i < r.size(); ++i) r[i] ^= text[i];
}

Mask are_equal(ConstBytes a, ConstBytes b) {
    unsigned difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
    return core::mask_of_zero(difference);
}

const Set& set_of(const Field& field) {
    for (const Set& set : sets) {
        const PrimePower factors[] = {{2, set.e2}, {3, set.e3}};
        if (field.degree() == 2 && protocols::product_of(factors) == protocols::group_exponent(field))
            return set;
    }
    throw Error(ISOFORGE_NOT_A_SIKE_PRIME);
}

sidh::Torsion read_torsion(const Field& field, PrimePower degree, const Set::Basis& basis) {
    std::vector<std::uint8_t> bytes;
    for (const std::string_view hex : basis) {
        protocols::Natural part;
        for (const char& digit : hex) {
            std::uint32_t value = 0;
            std::from_chars(&digit, &digit + 1, value, 16);
            protocols::multiply_add(part, 16, value);
        }
        part.resize(field.encoded_size() / 2);
        bytes.insert(bytes.end(), part.begin(), part.end());
    }
    sidh::Key key(field);
    throw_if_failed(read_key(field, key, bytes));
    return {{degree}, std::move(key.points)};
}

}  // namespace

Kem::Kem(const Field& field, std::uint32_t threads, isoforge_planner planner) : field_(field) {
    const Set& set = set_of(field);
    const sidh::Torsion two = read_torsion(field, {2, set.e2}, set.basis2);
    const sidh::Torsion three = read_torsion(field, {3, set.e3}, set.basis3);
    alice_.emplace(sidh::Setting{field, two, three, threads, planner});
    bob_.emplace(sidh::Setting{field, three, two, threads, planner});
    // At 751 bits, a chain needs four cores to take half its time.
    splits_encaps_ = std::min(threads, core::available_cores()) > 1 && alice_->threads() == 1;
    if (alice_->threads() == 2 || alice_->threads() == 3) {
        serial_alice_.emplace(sidh::Setting{field, two, three, 1, planner});
        splits_encaps_ = true;
    }
    const std::size_t key = 3 * field.encoded_size();
    const std::size_t seed = set.message_bytes + bob_->secret_size();
    sizes_ = {.public_key = key,
              .secret_key = seed + key,
              .ciphertext = key + set.message_bytes,
              .shared_secret = set.message_bytes,
              .keygen_random = seed,
              .encaps_random = set.message_bytes};
}

SecretBytes Kem::ephemeral_secret(ConstBytes message, ConstBytes public_key) const {
    SecretBytes secret(alice_->secret_size());
    shake256(secret.bytes(), {message, public_key});
    alice_->clear_excess_bits(secret.bytes());
    return secret;
}

// A secret key is the value for rejections, Bob's scalar, and the public key.
isoforge_status Kem::keygen(Bytes public_key, Bytes secret_key, ConstBytes random) {
    std::ranges::copy(random, secret_key.begin());
    const Bytes scalar = secret_key.subspan(sizes_.shared_secret, bob_->secret_size());
    bob_->clear_excess_bits(scalar);
    const isoforge_status status = bob_->public_key(public_key, scalar);
    std::ranges::copy(public_key, secret_key.last(public_key.size()).begin());
    return status;
}

// A ciphertext is Alice's public key, and the masked message.
isoforge_status Kem::encaps(Bytes ciphertext, Bytes shared, ConstBytes public_key, ConstBytes message) {
    SecretBytes secret = ephemeral_secret(message, public_key);
    SecretBytes j(field_.encoded_size());
    sidh::Party& alice = serial_alice_ ? *serial_alice_ : *alice_;
    const auto [agreed, published] = protocols::run_both(splits_encaps_, [&](std::size_t which) {
        return which == 0 ? alice.agree(j.bytes(), public_key, secret.bytes())
                          : alice.public_key(ciphertext.first(public_key.size()), secret.bytes());
    });
    mask_with(ciphertext.last(message.size()), message, j.bytes());
    shake256(shared, {message, ciphertext});
    return first_failure(agreed, published);
}

// Encrypting the message again catches every fault of the ciphertext, so those are not looked for.
isoforge_status Kem::decaps(Bytes shared, ConstBytes secret_key, ConstBytes ciphertext) {
    const ConstBytes rejection = secret_key.first(shared.size());
    const ConstBytes scalar = secret_key.subspan(shared.size(), bob_->secret_size());
    const ConstBytes public_key = secret_key.last(sizes_.public_key);
    const ConstBytes sent = ciphertext.first(sizes_.public_key);
    sidh::Key own(field_);
    throw_if_failed(read_key(field_, own, public_key));

    SecretBytes j(field_.encoded_size());
    SecretBytes decrypted(shared.size());
    SecretBytes expected(sent.size());
    const Bytes message = decrypted.bytes();
    bob_->agree(j.bytes(), sent, scalar);
    mask_with(message, ciphertext.last(message.size()), j.bytes());
    alice_->public_key(expected.bytes(), ephemeral_secret(message, public_key).bytes());

    const Mask is_forged = ~are_equal(expected.bytes(), sent);
    for (std::size_t i = 0; i < message.size(); ++i) message[i] ^= (message[i] ^ rejection[i]) & is_forged;
    shake256(shared, {message, ciphertext});
    return bob_->check_range(scalar);
}

}  // namespace isoforge::sike
