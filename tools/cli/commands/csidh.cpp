#include <algorithm>
#include <cctype>

#include <isoforge/csidh.hpp>

#include "host/toolkit/number/pasted.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

constexpr unsigned usual_bound = CsidhOptions{}.bound;

// Without commas, 1 -2 3 is one expression.
std::string_view hint_of_commas(const Job& job) {
    const std::string* text = job.has("exponents") ? job.at("exponents").text() : nullptr;
    const bool may_be_list = text != nullptr && text->find_first_of(" \t;") != text->npos;
    return may_be_list ? "; a list needs commas, as in [1,-2,3]" : "";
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
    throw InputError("{}{}", error.what(), hint_of_commas(job));
}

// The job's "bound", or else the least that holds the secret and the usual keys.
unsigned read_bound(const Job& job, const Csidh::Secret& secret) {
    int largest = 0;
    for (const int exponent : secret) largest = std::max(largest, std::abs(exponent));
    if (!job.has("bound")) return std::max<unsigned>(usual_bound, largest);
    const Integer bound = job.integer("bound");
    if (bound < 1 || bound > ISOFORGE_CSIDH_MAX_EXPONENT) {
        throw InputError("bound: {} is not from 1 to {}", excerpt(job.text("bound")),
                         ISOFORGE_CSIDH_MAX_EXPONENT);
    }
    if (bound < largest)
        throw InputError("exponents: one of size {} is past the bound, {}", largest, bound.get_ui());
    return static_cast<unsigned>(bound.get_ui());
}

// A public key by any other name may be the sender's own, or a peer's bytes.
KeySpellings public_key_spellings() {
    return {"A",
            {},
            {"pk", "key", "publickey", "pubkey", "public", "pub", "peer", "peerkey", "peerpk", "curve",
             "coefficient"}};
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

// For a job without "A", whose answer is the sender's own public key: that must not pass for a shared secret.
void refuse_stray_public_key(const Job& job) {
    const KeySpellings spellings = public_key_spellings();
    for (const auto& [name, value] : job.members()) {
        if (!suggests_public_key(name) && std::ranges::count(spellings.refused, plain_spelling(name)) == 0)
            continue;
        if (value.is_null()) {
            throw InputError("the key {} is null: give the public key as \"A\", or 0 for the starting curve",
                             excerpt(name));
        }
        const bool is_label = value.text() != nullptr && std::ranges::none_of(*value.text(), is_digit);
        if (is_label) continue;
        throw InputError(
            "the key {} is ambiguous: call it \"A\" if that is what it is, or else remove it or set \"A\" to "
            "0",
            excerpt(name));
    }
}

// An answer of `isogeny` may name its curve by both A and c.
Csidh::Key read_key(const core::Field& field, const Job& job, bool is_required) {
    if (job.has("c") && job.integer("c") != 1)
        throw InputError("c: a public key is a Montgomery curve y^2 = x^3 + A x^2 + x, so c is 1");
    if (!job.has("A")) refuse_stray_public_key(job);
    Csidh::Key key(field.encoded_size());
    if (is_required || job.has("A")) field.encode(key.data(), read_element(field, job.at("A"), "A").data());
    return key;
}

JsonValue write_key(const Csidh::Key& key) {
    Integer a;
    mpz_import(a.get_mpz_t(), key.size(), -1, 1, 0, 0, key.data());
    return to_hex(a);
}

class CsidhCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options, {{{"params", {"p", "prime", "modulus", "param", "parameters", "preset"}},
                                 "the prime, as a preset or an expression (default: csidh-512)"},
                                {{"op", {"operation"}}, "act (the default), keygen or validate"},
                                {public_key_spellings(), "the public key (default: 0, the starting curve)"},
                                {{"exponents", {"exponent", "secret", "sk", "secretkey", "privatekey"}},
                                 "the secret key: a list with one for each odd prime of p + 1"},
                                {{"bound", {"bounds", "maxexponent"}},
                                 "the public bound on the exponents (default: 5, or their largest)"}});
        fields_.declare(options);
        options.choice("--variant", options_.variant,
                       {{"fast", ISOFORGE_CSIDH_FAST}, {"constant-time", ISOFORGE_CSIDH_CONSTANT_TIME}},
                       "The time of fast, the default, reveals the exponents");
        options.choice("--method", options_.method,
                       {{"auto", ISOFORGE_METHOD_AUTO},
                        {"velu", ISOFORGE_METHOD_VELU},
                        {"sqrt-velu", ISOFORGE_METHOD_SQRT_VELU}},
                       "How to compute each isogeny; auto uses only the threads that pay");
        options.threads(options_.threads);
    }

    int run(Format /*format*/) override {
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    JsonObject solve(const Job& job) {
        const std::string op = job.has("op") ? job.word("op") : "act";
        if (op != "act" && op != "keygen" && op != "validate") {
            throw InputError("op: {} is not one of act, keygen, validate", excerpt(op));
        }
        const auto field = fields_.field_of(job.has("params") ? job.text("params") : "csidh-512", 1);
        Csidh::Secret secret = op == "act" ? read_exponents(job) : Csidh::Secret();
        Csidh& csidh = prepare(field, read_bound(job, secret));
        if (op == "keygen") {
            secret = csidh.generate_secret();
            return {{"exponents", JsonList(secret.begin(), secret.end())},
                    {"result", write_key(csidh.public_key(secret))}};
        }
        const Csidh::Key key = read_key(*field, job, op == "validate");
        if (op == "validate") {
            csidh.validate(key);
            return {{"result", write_key(key)}};
        }
        if (secret.size() != csidh.primes().size()) {
            throw InputError("exponents: there are {}, and this prime needs {}{}", secret.size(),
                             csidh.primes().size(), hint_of_commas(job));
        }
        return {{"result", write_key(csidh.act(key, secret))}};
    }

    Csidh& prepare(const std::shared_ptr<const core::Field>& field, unsigned bound) {
        if (!csidh_ || field != field_ || bound != options_.bound) {
            csidh_.reset();
            field_ = field;
            options_.bound = bound;
            csidh_.emplace(Field::borrow(field.get()), options_);
        }
        return *csidh_;
    }

    JobRunner jobs_;
    FieldCache fields_;
    CsidhOptions options_{ISOFORGE_CSIDH_FAST};
    // What the last job used.
    std::shared_ptr<const core::Field> field_;
    std::optional<Csidh> csidh_;
};

const Registration<CsidhCommand> csidh_command(
    "csidh", "Generate, validate and apply CSIDH keys: one JSON line for each job",
    "isoforge csidh --params 419 --A 0 --exponents 1,-2,3");

}  // namespace
}  // namespace isoforge::cli
