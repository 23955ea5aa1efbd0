// The keys of `csidh`, as jobs write them: "exponents" and "A", or another library's "secret" and "key".
#pragma once

#include <isoforge/csidh.hpp>

#include "host/library/field/field.hpp"
#include "tools/cli/support/job.hpp"

namespace isoforge::cli {

// "A" and "key". A public key by any other name may be the sender's own, or a peer's bytes.
KeySpellings public_key_spellings(isoforge_key_format format);

// The calls throw InputError, naming the job's key.
class CsidhKeys {
public:
    CsidhKeys(const core::Field& field, Csidh& csidh, isoforge_key_format format)
        : field_(field), csidh_(csidh), format_(format) {}

    // It has an exponent for each prime.
    [[nodiscard]] Csidh::Secret read_secret(const Job& job) const;
    // A = 0 if there is none and none is required. A native key is not yet validated.
    [[nodiscard]] Csidh::Key read_key(const Job& job, bool is_required) const;
    // For a job that has failed: throws if its "A" is a valid key in another encoding.
    void refuse_other_encoding(const Job& job) const;

    [[nodiscard]] JsonMember write_secret(const Csidh::Secret& secret) const;
    [[nodiscard]] JsonValue write_key(const Csidh::Key& key) const;
    [[nodiscard]] std::string key_name() const { return is_native() ? "A" : "key"; }

private:
    [[nodiscard]] bool is_native() const { return format_ == ISOFORGE_KEYS_NATIVE; }
    [[nodiscard]] const char* library() const {
        return format_ == ISOFORGE_KEYS_CIRCL ? "CIRCL" : "highctidh";
    }
    [[nodiscard]] Csidh::Secret import_secret(const Job& job) const;
    [[nodiscard]] Csidh::Key import_key(const Job& job) const;
    void refuse_stray_public_key(const Job& job) const;

    const core::Field& field_;
    Csidh& csidh_;
    isoforge_key_format format_;
};

}  // namespace isoforge::cli
