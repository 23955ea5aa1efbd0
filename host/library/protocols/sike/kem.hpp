#pragma once

#include <isoforge/sike.h>

#include "host/library/protocols/sidh/party.hpp"
#include "host/library/protocols/sike/sets.hpp"

namespace isoforge::sike {

using protocols::Bytes;
using protocols::ConstBytes;

// SIDH under the transform of Hofheinz, Hövelmanns and Kiltz. Bob holds the key, and Alice encapsulates.
// The buffers have the right lengths, and nothing branches on a secret or on a status that came from one.
class Kem {
public:
    // Throws Error.
    Kem(const Field& field, std::uint32_t threads, isoforge_planner planner);

    [[nodiscard]] const isoforge_sike_sizes& sizes() const { return sizes_; }

    isoforge_status keygen(Bytes public_key, Bytes secret_key, ConstBytes random);
    isoforge_status encaps(Bytes ciphertext, Bytes shared, ConstBytes public_key, ConstBytes message);
    isoforge_status decaps(Bytes shared, ConstBytes secret_key, ConstBytes ciphertext);

private:
    [[nodiscard]] protocols::SecretBytes ephemeral_secret(ConstBytes message, ConstBytes public_key) const;

    Field field_;
    isoforge_sike_sizes sizes_{};
    std::optional<sidh::PlainParty> alice_;
    std::optional<sidh::PlainParty> bob_;
    std::optional<sidh::PlainParty> serial_alice_;  // where the other has threads of its own
    bool splits_encaps_ = false;                    // into her two chains, side by side
};

}  // namespace isoforge::sike
