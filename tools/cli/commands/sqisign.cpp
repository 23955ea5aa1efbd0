#include <fmt/format.h>

#include <isoforge/sqisign.hpp>

#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_bytes.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

constexpr std::array<std::string_view, 3> sqisign_presets{"sqisign-248", "sqisign-376", "sqisign-500"};

// With --bulk, jobs wait until there are so many for each thread, or their text is so long.
constexpr std::size_t signatures_for_a_thread = 256;
constexpr std::size_t most_waiting_bytes = std::size_t{1} << 22;

// Levels 1, 3 and 5 are 0, 1 and 2.
std::size_t read_level_index(const Job& job) {
    const std::string word = plain_spelling(job.text("level"));
    for (std::size_t i = 0; i < sqisign_presets.size(); ++i) {
        const std::string digit = std::to_string(2 * i + 1);
        if (word == digit || word == "lvl" + digit || word == plain_spelling(sqisign_presets[i])) return i;
    }
    throw InputError("level: {} is not one of 1, 3, 5", excerpt(job.text("level")));
}

struct SignedMessage {
    SignedMessage(const Job& job, FieldCache& fields)
        : level(read_level_index(job)),
          field(Field::borrow(fields.field_of(std::string(sqisign_presets[level]), 2).get())),
          key(read_hex(job, "pk")),
          is_detached(!job.has("sm") && job.has("sig")),
          bytes(read_hex(job, is_detached ? "sig" : "sm")),
          message(is_detached ? read_hex(job, "msg") : std::vector<std::uint8_t>()) {
        if (is_detached) return;
        // NIST's files have both, and a caller must not think that its own message was verified.
        const SqisignJob whole = parts();
        require_same(job, "sig", {whole.signature, whole.signature_length});
        require_same(job, "msg", {whole.message, whole.message_length});
    }

    static void require_same(const Job& job, const char* name, std::span<const std::uint8_t> part) {
        if (job.has(name) && !std::ranges::equal(read_hex(job, name), part))
            throw InputError("{}: it differs from that part of \"sm\"; give only one of them", name);
    }

    [[nodiscard]] SqisignJob parts() const {
        return is_detached ? sqisign_job(key, bytes, message) : sqisign_job(field, key, bytes);
    }

    std::size_t level;
    Field field;  // the cache has room for all three, so it outlives the verifiers
    std::vector<std::uint8_t> key;
    bool is_detached;
    std::vector<std::uint8_t> bytes, message;
};

class SqisignCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options,
                      {{{"level", {"lvl", "securitylevel", "params", "set"}}, "1, 3 or 5"},
                       {{"pk", {"publickey", "key"}}, "the public key, in hexadecimal"},
                       {{"sm", {"signedmessage"}}, "the signature and then the message, in hexadecimal"},
                       {{"sig", {"signature"}}, "in place of sm, the signature alone"},
                       {{"msg", {"message", "m"}}, "with sig, the message"}});
        options.flag("--bulk", is_bulk_,
                     "Give each thread, and with AVX-512 IFMA each lane, its own signatures. It uses no GPU");
        options.threads(options_.threads);
    }

    int run(Format /*format*/) override {
        const int status = is_bulk_ ? run_in_bulk() : jobs_.run([this](const Job& job) {
            const SignedMessage given(job, fields_);
            return verdict(job, given, verifier_for(given, verifiers_).status(given.parts()));
        });
        return status == done && has_refused_ ? failure : status;
    }

private:
    struct WaitingSignature {
        Job job;
        std::optional<SignedMessage> given;  // or else the fault of the job
        std::exception_ptr fault;
        isoforge_status status = ISOFORGE_INTERNAL_ERROR;
    };

    template <class Verifier>
    Verifier& verifier_for(const SignedMessage& given, std::map<std::size_t, Verifier>& verifiers) {
        return verifiers.try_emplace(given.level, given.field, options_).first->second;
    }

    JsonObject verdict(const Job& job, const SignedMessage& given, isoforge_status status) {
        const SqisignJob parts = given.parts();
        if (status == ISOFORGE_OK)
            return {{"valid", true}, {"msg", write_hex({parts.message, parts.message_length})}};
        if (status == ISOFORGE_WRONG_LENGTH) {
            const isoforge_sqisign_sizes& sizes = *isoforge_sqisign_get_sizes(given.field);
            job.warn(fmt::format("a key of this level has {} bytes and a signature {}, not {} and {}",
                                 sizes.public_key, sizes.signature, parts.public_length,
                                 parts.signature_length));
        } else if (status != ISOFORGE_INVALID_PUBLIC_KEY && status != ISOFORGE_INVALID_SIGNATURE) {
            throw Error(status);
        }
        has_refused_ = true;
        return {{"valid", false}};
    }

    int run_in_bulk() {
        return jobs_.gather([this](Job job) { take(std::move(job)); }, [this] { answer_waiting(); });
    }

    void take(Job job) {
        waiting_bytes_ += job.text_length();
        WaitingSignature& last = waiting_.emplace_back(WaitingSignature{std::move(job), {}, {}});
        try {
            last.given.emplace(last.job, fields_);
        } catch (const std::exception&) {
            last.fault = std::current_exception();
        }
        if (waiting_.size() == signatures_for_a_thread * options_.threads ||
            waiting_bytes_ > most_waiting_bytes)
            answer_waiting();
    }

    void answer_waiting() {
        std::vector<WaitingSignature> all = std::exchange(waiting_, {});
        waiting_bytes_ = 0;
        for (std::size_t level = 0; level < sqisign_presets.size(); ++level) {
            std::vector<WaitingSignature*> alike;
            std::vector<SqisignJob> parts;
            for (WaitingSignature& one : all) {
                if (one.given && one.given->level == level)
                    parts.push_back(alike.emplace_back(&one)->given->parts());
            }
            if (alike.empty()) continue;
            const std::vector<isoforge_status> statuses =
                verifier_for(*alike[0]->given, bulk_verifiers_).statuses(parts);
            for (std::size_t i = 0; i < alike.size(); ++i) alike[i]->status = statuses[i];
        }
        for (const WaitingSignature& one : all) {
            jobs_.answer(one.job, [&](const Job& job) {
                if (!one.given) std::rethrow_exception(one.fault);
                return verdict(job, *one.given, one.status);
            });
        }
    }

    JobRunner jobs_;
    FieldCache fields_;
    SqisignOptions options_;
    bool is_bulk_ = false;
    bool has_refused_ = false;
    std::map<std::size_t, Sqisign> verifiers_;
    std::map<std::size_t, SqisignBulk> bulk_verifiers_;
    std::vector<WaitingSignature> waiting_;
    std::size_t waiting_bytes_ = 0;
};

const Registration<SqisignCommand> sqisign_command(
    "sqisign", "Verify SQIsign signatures: one JSON line for each job, and status 1 if any is not valid",
    "isoforge sqisign --bulk signatures.jsonl");

}  // namespace
}  // namespace isoforge::cli
