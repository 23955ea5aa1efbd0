#include "tools/cli/support/csidh_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "tools/cli/support/job_bytes.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {
namespace {

bool is_plain_hex(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

// Without commas, 1 -2 3 is one expression.
std::string_view hint_for_exponents(const Job& job) {
    const std::string* text = job.has("exponents") ? job.at("exponents").text() : nullptr;
    if (text == nullptr) return "";
    if (text->find_first_of(" \t;") != text->npos) return "; a list needs commas, as in [1,-2,3]";
    return text->size() > 8 && is_plain_hex(*text) ? "; the bytes of another encoding need --keys" : "";
}

Csidh::Secret read_exponents(const Job& job) try {
    Csidh::Secret secret;
    for (const JsonValue& value : job.entries("exponents")) {
        const std::string name = fmt::format("exponents[{}]", secret.size());
        const Integer exponent = read_integer(value, name);
        if (abs(exponent) > ISOFORGE_CSIDH_MAX_EXPONENT) {
            throw InputError("{}: {} is past the limit of {} either way", name, excerpt(exponent.get_str()),
                             ISOFORGE_CSIDH_MAX_EXPONENT);
        }
        secret.push_back(static_cast<std::int16_t>(exponent.get_si()));
    }
    return secret;
} catch (const InputError& error) {
    throw InputError("{}{}", error.what(), hint_for_exponents(job));
}

// In lower case. Those of their_pkA2 are their, pk and a.
std::vector<std::string> words_of_name(std::string_view name) {
    std::vector<std::string> words;
    unsigned char last = 0;
    for (const unsigned char c : name) {
        if (std::isalpha(c) != 0) {
            if (std::isalpha(last) == 0 || (std::islower(last) != 0 && std::isupper(c) != 0))
                words.emplace_back();
            words.back() += static_cast<char>(std::tolower(c));
        }
        last = c;
    }
    return words;
}

bool suggests_public_key(std::string_view name) {
    constexpr std::string_view marks[] = {"pk", "pka", "pkb", "pub", "pubkey", "public", "publickey", "peer"};
    const std::vector<std::string> words = words_of_name(name);
    if (words.empty() || name.starts_with('_') || words.front() == "want" || words.front() == "expected")
        return false;
    return words.front() == "a" || words.back() == "a" ||
           std::ranges::find_first_of(words, marks) != words.end();
}

// In lower case, as highctidh writes it.
std::string plain_hex(const Csidh::Bytes& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

isoforge_status import_status(Csidh& csidh, const Csidh::Bytes& bytes) try {
    std::ignore = csidh.import_key(bytes, ISOFORGE_KEYS_NATIVE);
    return ISOFORGE_OK;
} catch (const Error& error) {
    return error.status();
}

}  // namespace

KeySpellings public_key_spellings(isoforge_key_format format) {
    const bool is_native = format == ISOFORGE_KEYS_NATIVE;
    return {is_native ? "A" : "key",
            {},
            {"pk", is_native ? "key" : "a", "publickey", "pubkey", "public", "pub", "peer", "peerkey",
             "peerpk", "curve", "coefficient"}};
}

Csidh::Secret CsidhKeys::read_secret(const Job& job) const {
    if (!is_native()) return import_secret(job);
    if (!job.has("exponents") && job.has("secret"))
        throw InputError("--secret needs --keys highctidh or --keys circl; a list goes under --exponents");
    Csidh::Secret secret = read_exponents(job);
    if (secret.size() != csidh_.primes().size()) {
        throw InputError("exponents: there are {}, and this key space needs {}{}", secret.size(),
                         csidh_.primes().size(), hint_for_exponents(job));
    }
    return secret;
}

Csidh::Secret CsidhKeys::import_secret(const Job& job) const {
    const Csidh::Bytes bytes = read_hex(job, "secret");
    const std::size_t size = csidh_.secret_size(format_);
    const bool is_circl = format_ == ISOFORGE_KEYS_CIRCL;
    if (bytes.size() == size) {
        if (is_circl && csidh_.primes().size() % 2 != 0 && bytes.back() % 16 != 0)
            throw InputError("secret: its last digit stands for no prime, and must be 0");
        return csidh_.import_secret(bytes, format_);
    }
    if (bytes.size() == csidh_.secret_size(is_circl ? ISOFORGE_KEYS_HIGHCTIDH : ISOFORGE_KEYS_CIRCL)) {
        throw InputError("secret: its {} bytes are valid only in another encoding, that of --keys {}",
                         bytes.size(), is_circl ? "highctidh" : "circl");
    }
    throw InputError(
        "secret: its length is {} bytes, and {}'s has {} on this prime; choose another with \"params\"",
        bytes.size(), library(), size);
}

// An answer of `isogeny` may name its curve by both A and c.
Csidh::Key CsidhKeys::read_key(const Job& job, bool is_required) const {
    if (job.has("c") && job.integer("c") != 1)
        throw InputError("c: a public key is a Montgomery curve y^2 = x^3 + A x^2 + x, so c is 1");
    Csidh::Key key(field_.encoded_size());
    if (!job.has(key_name())) {
        refuse_stray_public_key(job);
        if (!is_required) return key;
    }
    if (!is_native()) return import_key(job);
    field_.encode(key.data(), read_element(field_, job.at("A"), "A").data());
    return key;
}

Csidh::Key CsidhKeys::import_key(const Job& job) const {
    const Csidh::Bytes bytes = read_hex(job, "key");
    try {
        return csidh_.import_key(bytes, format_);
    } catch (const Error& error) {
        if (error.status() == ISOFORGE_OTHER_KEY_ENCODING) {
            throw InputError(
                "key: it is valid only in another encoding; {}'s is A * 2^{} mod p, as little-endian bytes, "
                "and "
                "a plain coefficient goes under \"A\", without --keys",
                library(), 8 * csidh_.key_size(format_));
        }
        if (error.status() != ISOFORGE_WRONG_LENGTH)
            throw Error(error.status(), fmt::format("key: {}", error.what()));
        throw InputError(
            "key: its length is {} bytes, and {}'s has {} on this prime; choose another with \"params\"",
            bytes.size(), library(), csidh_.key_size(format_));
    }
}

// The answer to a job without a public key is the sender's own: that must not pass for a shared secret.
void CsidhKeys::refuse_stray_public_key(const Job& job) const {
    const KeySpellings spellings = public_key_spellings(format_);
    for (const auto& [name, value] : job.members()) {
        const std::string plain = plain_spelling(name);
        if (!suggests_public_key(name) && plain != "key" && std::ranges::count(spellings.refused, plain) == 0)
            continue;
        if (value.is_null()) {
            throw InputError(
                "the key {} is null: give the public key as \"{}\", or {} for the starting curve",
                excerpt(name), key_name(), is_native() ? "0" : "leave it out");
        }
        const bool is_label = value.text() != nullptr && std::ranges::none_of(*value.text(), is_digit);
        if (is_label) continue;
        throw InputError("the key {} is ambiguous: call it \"{}\" if that is what it is, or else remove it{}",
                         excerpt(name), key_name(), is_native() ? " or set \"A\" to 0" : "");
    }
}

// Hexadecimal digits are taken as bytes if they have a key's length, and anything else as a number.
void CsidhKeys::refuse_other_encoding(const Job& job) const {
    if (!is_native() || !job.has("A") || job.at("A").text() == nullptr) return;
    const std::string text = job.word("A");
    const std::size_t size = csidh_.key_size(ISOFORGE_KEYS_HIGHCTIDH);
    const bool is_bytes = text.size() == 2 * size && is_plain_hex(text);
    Csidh::Bytes bytes(size);
    if (is_bytes) {
        bytes = read_hex(job, "A");
    } else if (const Integer a = job.integer("A"); a >= 0 && bit_length(a) <= 8 * size) {
        mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, a.get_mpz_t());
        if (bit_length(a) <= 8 * csidh_.key_size()) bytes.resize(csidh_.key_size());
    } else {
        return;
    }
    const isoforge_status status = import_status(csidh_, bytes);
    if (status == ISOFORGE_OTHER_KEY_ENCODING || (is_bytes && status == ISOFORGE_OK)) {
        throw InputError(
            "A: it is valid only in another encoding; \"A\" is the plain coefficient as a number, and the "
            "bytes "
            "of another library go under \"key\", with --keys highctidh or --keys circl");
    }
}

JsonMember CsidhKeys::write_secret(const Csidh::Secret& secret) const {
    if (is_native()) return {"exponents", JsonList(secret.begin(), secret.end())};
    try {
        return {"secret", plain_hex(csidh_.export_secret(secret, format_))};
    } catch (const Error&) {
        throw InputError("a secret of {} holds only exponents from {}", library(),
                         format_ == ISOFORGE_KEYS_CIRCL ? "-8 to 7" : "-128 to 127");
    }
}

JsonValue CsidhKeys::write_key(const Csidh::Key& key) const {
    return is_native() ? to_hex(integer_of_bytes(key)) : plain_hex(csidh_.export_key(key, format_));
}

}  // namespace isoforge::cli
