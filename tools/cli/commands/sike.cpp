#include <fmt/format.h>

#include <charconv>
#include <isoforge/sike.hpp>

#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"
#include "tools/cli/support/planner_option.hpp"

namespace isoforge::cli {
namespace {

using Bytes = Sike::Bytes;

std::string write_bytes(const Bytes& bytes) { return fmt::format("{:02X}", fmt::join(bytes, "")); }

Bytes read_bytes(const Job& job, const std::string& key, std::size_t length) {
    std::string hex = job.word(key);
    std::erase_if(hex, [](unsigned char c) { return std::isspace(c) != 0; });
    if (hex.starts_with("0x")) hex.erase(0, 2);
    if (const auto at = hex.find_first_not_of("0123456789abcdef"); at != std::string::npos) {
        throw InputError("{}: character {} is not a hexadecimal digit", key, at + 1);
    }
    if (hex.size() != 2 * length) {
        throw InputError("{}: its length is {} hexadecimal digits, and this set needs {} ({} bytes)", key,
                         hex.size(), 2 * length, length);
    }
    Bytes bytes(length);
    for (std::size_t i = 0; i < length; ++i) std::from_chars(&hex[2 * i], &hex[2 * i + 2], bytes[i], 16);
    return bytes;
}

// Empty for the system's generator.
Bytes read_random(const Job& job, std::size_t length) {
    return job.has("random") ? read_bytes(job, "random", length) : Bytes();
}

std::string read_preset(const Job& job) {
    const Preset* const preset = find_preset(job.word("params"));
    if (preset == nullptr || !preset->name.starts_with("sike-"))
        throw InputError("params: {} is not one of p434, p503, p610, p751", excerpt(job.text("params")));
    return std::string(preset->name);
}

class SikeCommand : public Command {
public:
    void declare(Options& options) override {
        // The seed of a file of known answers is not the random bytes, but that of the generator behind them.
        const KeySpellings random{
            "random", {"randomness", "rand", "coins"}, {"seed", "m", "msg", "message", "s", "secret"}};
        jobs_.declare(options, {{{"params", {"p", "prime", "param", "parameters", "preset", "set"}},
                                 "p434, p503, p610 or p751"},
                                {{"op", {"operation"}}, "keygen, encaps or decaps"},
                                {random,
                                 "in hexadecimal: s and the scalar for keygen, the message for encaps "
                                 "(default: from the system)"},
                                {{"pk", {"publickey"}}, "the public key, for encaps"},
                                {{"sk", {"secretkey", "privatekey"}}, "the secret key, for decaps"},
                                {{"ct", {"ciphertext"}}, "the ciphertext, for decaps"}});
        fields_.declare(options);
        declare_planner(options, options_.planner);
        options.threads(options_.threads);
    }

    int run(Format /*format*/) override {
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    JsonObject solve(const Job& job) {
        const std::string op = job.word("op");
        if (op != "keygen" && op != "encaps" && op != "decaps") {
            throw InputError("op: {} is not one of keygen, encaps, decaps", excerpt(op));
        }
        Sike& sike = prepare(read_preset(job));
        const isoforge_sike_sizes& sizes = sike.sizes();
        if (op == "keygen") {
            const Sike::Keys keys = sike.keygen(read_random(job, sizes.keygen_random));
            return {{"pk", write_bytes(keys.public_key)}, {"sk", write_bytes(keys.secret_key)}};
        }
        const std::string key_name = op == "encaps" ? "pk" : "sk";
        const Bytes key = read_bytes(job, key_name, op == "encaps" ? sizes.public_key : sizes.secret_key);
        try {
            if (op == "decaps")
                return {{"ss", write_bytes(sike.decaps(key, read_bytes(job, "ct", sizes.ciphertext)))}};
            const Sike::Encapsulation sent = sike.encaps(key, read_random(job, sizes.encaps_random));
            return {{"ct", write_bytes(sent.ciphertext)}, {"ss", write_bytes(sent.shared_secret)}};
        } catch (const Error& error) {
            throw Error(error.status(), fmt::format("{}: {}", key_name, error.what()));
        }
    }

    // The cache of fields has room for all four, so they outlive their schemes.
    Sike& prepare(const std::string& preset) {
        const Field field = Field::borrow(fields_.field_of(preset, 2).get());
        return schemes_.try_emplace(preset, field, options_).first->second;
    }

    JobRunner jobs_;
    FieldCache fields_;
    SikeOptions options_;
    std::map<std::string, Sike> schemes_;
};

const Registration<SikeCommand> sike_command(
    "sike", "Run SIKE, which is broken and here as a benchmark only: one JSON line for each job",
    "isoforge sike --params p434 --op keygen");

}  // namespace
}  // namespace isoforge::cli
