#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <isoforge/csidh_bulk.hpp>
#include <list>

#include "host/library/parallel/loops.hpp"
#include "tools/cli/support/bulk_jobs.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/csidh_keys.hpp"
#include "tools/cli/support/csidh_spaces.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

std::vector<JobKey> csidh_job_keys() {
    return {
        {{"params", {"p", "prime", "modulus", "param", "parameters", "preset"}},
         "the prime, as a preset or an expression (default: csidh-512, or ctidh-512 for highctidh's keys)"},
        {{"op", {"operation"}}, "act (the default), keygen, validate, space, import or export"},
        {public_key_spellings(ISOFORGE_KEYS_NATIVE), "the public key (default: 0, the starting curve)"},
        {{"exponents", {"exponent", "secret", "sk", "secretkey", "privatekey"}},
         "the secret key: a list with one for each odd prime of p + 1"},
        {public_key_spellings(ISOFORGE_KEYS_HIGHCTIDH), "with --keys, the public key in hexadecimal"},
        {{"secret", {"sk", "secretkey", "privatekey"}}, "with --keys, the secret key in hexadecimal"},
        {{"bound", {"maxexponent"}}, "the public bound on the exponents (default: 5, or their largest)"},
        {{"bounds", {"batchbounds"}}, "a bound for each batch, or for each prime"},
        {{"batches", {"batchsizes", "batchsize", "batch"}}, "how many primes each batch has, as in CTIDH"},
        {{"primes", {"ells", "degrees"}}, "the odd primes of p + 1 that take steps (default: all)"},
        {{"bits", {"keybits"}}, "for space: find fast batches and bounds for 2^bits keys"}};
}

class CsidhCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options, csidh_job_keys());
        fields_.declare(options);
        options.choice("--keys", format_,
                       {{"native", ISOFORGE_KEYS_NATIVE},
                        {"highctidh", ISOFORGE_KEYS_HIGHCTIDH},
                        {"circl", ISOFORGE_KEYS_CIRCL}},
                       "Read and write keys as that library's bytes");
        options.choice("--variant", options_.variant,
                       {{"fast", ISOFORGE_CSIDH_FAST}, {"constant-time", ISOFORGE_CSIDH_CONSTANT_TIME}},
                       "The time of fast, the default, reveals the exponents");
        options.choice("--method", options_.method,
                       {{"auto", ISOFORGE_METHOD_AUTO},
                        {"velu", ISOFORGE_METHOD_VELU},
                        {"sqrt-velu", ISOFORGE_METHOD_SQRT_VELU}},
                       "How to compute each isogeny; auto uses only the threads that pay");
        options.threads(options_.threads);
        bulk_.declare(options);
    }

    int run(Format /*format*/) override {
        const auto alone = [this](const Job& job) { return solve(job); };
        const auto read = [this](const Job& job) { return read_for_bulk(job); };
        return bulk_.is_wanted() ? bulk_.run(jobs_, options_.threads, read, alone) : jobs_.run(alone);
    }

private:
    // A handle, and what it was made for.
    struct Prepared {
        std::shared_ptr<const core::Field> field;
        SpaceRequest request;
        Csidh csidh;
    };

    static constexpr std::size_t most_prepared = 4;

    static std::string operation_of(const Job& job) { return job.has("op") ? job.word("op") : "act"; }

    Prepared& prepare_for(const Job& job) {
        const std::string usual = format_ == ISOFORGE_KEYS_HIGHCTIDH ? "ctidh-512" : "csidh-512";
        const std::string& params = job.has("params") ? job.text("params") : usual;
        return prepare(fields_.field_of(params, 1), SpaceRequest(job, params));
    }

    JsonObject solve(const Job& job) {
        const std::string op = operation_of(job);
        Prepared& set = prepare_for(job);
        if (op == "space") return describe(job, set.csidh);
        if (op == "keygen") return generate(job, set);
        if (op == "import" || op == "export") return convert(job, set, op == "import");
        if (op != "act" && op != "validate") {
            throw InputError("op: {} is not one of act, keygen, validate, space, import, export",
                             excerpt(op));
        }
        const CsidhKeys keys(*set.field, set.csidh, format_);
        return {{"result", keys.write_key(op == "act" ? act(job, set) : valid_key(job, keys, set.csidh))}};
    }

    // Another library's key is validated as it is read.
    std::optional<BulkJob> read_for_bulk(const Job& job) {
        const std::string op = operation_of(job);
        Prepared& set = prepare_for(job);
        SpaceRequest request = set.request;
        const bool is_action = op == "act";
        if (!is_action && (op != "validate" || format_ != ISOFORGE_KEYS_NATIVE)) return std::nullopt;

        const CsidhKeys keys(*set.field, set.csidh, format_);
        std::vector<ByteColumn> operands{keys.read_key(job, !is_action)};
        if (is_action) {
            const Csidh::Secret secret = keys.read_secret(job);
            holding(secret, set);
            request.widen_for(secret);
            std::memcpy(operands.emplace_back(std::span(secret).size_bytes()).data(), secret.data(),
                        std::span(secret).size_bytes());
        }
        const std::string kind = fmt::format(
            "{} {} {};{};{};{}", op, request.ctidh_set, request.bound, fmt::join(request.lists.primes, ","),
            fmt::join(request.lists.batch_sizes, ","), fmt::join(request.lists.bounds, ","));
        const auto solve_all = [this, request](JobGroup& group, std::span<const Batch> batches) {
            return solve_group(group, batches, prepare(group.field, request));
        };
        return BulkJob{set.field, kind, std::move(operands), solve_all};
    }

    // A program takes Vélu's formulas, and would give every prime of a batch all of that batch's steps. And
    // only IFMA's lanes beat the scalar walk: for CSIDH-512 on Zen 5, those of AVX2 reach 0.6 of its rate.
    [[nodiscard]] bool suits_batches(const Prepared& set, const Batch& batch) const {
        const bool is_on_gpu = batch.stream() != nullptr;
        return set.request.ctidh_set == 0 && set.request.lists.batch_sizes.empty() &&
               options_.method != ISOFORGE_METHOD_SQRT_VELU && (is_on_gpu || set.field->allows_ifma());
    }

    // As act_many(), or without secrets as validate_many(), with jobs and a handle for each thread.
    std::vector<isoforge_status> share_among_threads(const Prepared& set, ByteColumn& results,
                                                     const ByteColumn& keys,
                                                     const Csidh::Secret& secrets) const {
        const std::size_t size = set.csidh.key_size();
        const std::size_t count = set.csidh.primes().size();
        std::vector<isoforge_status> statuses(keys.size() / size);
        std::vector<std::optional<Csidh>> handles(options_.threads);
        CsidhOptions alone = options_;
        alone.threads = 1;
        core::for_each_index(statuses.size(), options_.threads, [&](std::size_t i, unsigned thread) {
            std::optional<Csidh>& own = handles[thread];
            if (!own) own = set.request.create(set.field.get(), alone);
            statuses[i] = secrets.empty() ? isoforge_csidh_validate(*own, &keys[i * size], size)
                                          : isoforge_csidh_act(*own, &results[i * size], &keys[i * size],
                                                               size, &secrets[i * count], count);
        });
        return statuses;
    }

    // The columns are the keys and, for an action, the secrets.
    GroupAnswers solve_group(const JobGroup& group, std::span<const Batch> batches, Prepared& set) const {
        Csidh& csidh = set.csidh;
        const ByteColumn& given = group.columns.front();
        ByteColumn results = given;
        Csidh::Secret secrets(group.columns.size() == 1 ? 0 : group.size * csidh.primes().size());
        if (!secrets.empty())
            std::memcpy(secrets.data(), group.columns.back().data(), group.columns.back().size());
        const std::vector<isoforge_status> statuses =
            !suits_batches(set, batches.front()) ? share_among_threads(set, results, given, secrets)
            : secrets.empty()                    ? validate_many(csidh, batches, given)
                                                 : act_many(csidh, batches, results, given, secrets);

        const CsidhKeys keys(*group.field, csidh, format_);
        GroupAnswers answers(group.size);
        for (std::size_t i = 0; i < group.size; ++i) {
            const std::span key = std::span(results).subspan(i * csidh.key_size(), csidh.key_size());
            if (statuses[i] == ISOFORGE_OK)
                answers[i] = {{"result", keys.write_key({key.begin(), key.end()})}};
        }
        return answers;
    }

    // Runs `work` on the job's public key, and explains a failure that another encoding has caused.
    template <class Work>
    static Csidh::Key with_key(const Job& job, const CsidhKeys& keys, bool is_required,
                               const Work& work) try {
        return work(keys.read_key(job, is_required));
    } catch (const std::exception&) {
        keys.refuse_other_encoding(job);
        throw;
    }

    static Csidh::Key valid_key(const Job& job, const CsidhKeys& keys, Csidh& csidh) {
        return with_key(job, keys, true, [&](const Csidh::Key& key) {
            csidh.validate(key);
            return key;
        });
    }

    Csidh::Key act(const Job& job, Prepared& set) {
        const CsidhKeys keys(*set.field, set.csidh, format_);
        const Csidh::Secret secret = keys.read_secret(job);
        Csidh& csidh = holding(secret, set);
        return with_key(job, keys, false, [&](const Csidh::Key& key) { return csidh.act(key, secret); });
    }

    JsonObject generate(const Job& job, Prepared& set) const {
        if (format_ == ISOFORGE_KEYS_HIGHCTIDH && set.request.ctidh_set == 0)
            job.warn("highctidh takes only the secrets of its own sets, such as ctidh-512");
        // Drawing until a secret fits would not be uniform on the key space.
        if (format_ == ISOFORGE_KEYS_CIRCL && std::ranges::max(set.csidh.space().bounds) > 7)
            throw InputError(
                "op: a secret of CIRCL holds exponents up to 7, so keygen needs bounds of at most 7");
        const CsidhKeys keys(*set.field, set.csidh, format_);
        const Csidh::Secret secret = set.csidh.generate_secret();
        return {keys.write_secret(secret), {"result", keys.write_key(set.csidh.public_key(secret))}};
    }

    JsonObject convert(const Job& job, Prepared& set, bool is_import) {
        if (format_ == ISOFORGE_KEYS_NATIVE)
            throw InputError("op: import and export need --keys highctidh or --keys circl");
        const CsidhKeys from(*set.field, set.csidh, is_import ? format_ : ISOFORGE_KEYS_NATIVE);
        const CsidhKeys to(*set.field, set.csidh, is_import ? ISOFORGE_KEYS_NATIVE : format_);
        JsonObject answer;
        if (job.has(is_import ? "secret" : "exponents")) {
            const Csidh::Secret secret = from.read_secret(job);
            holding(secret, set);
            answer.push_back(to.write_secret(secret));
        }
        if (job.has(from.key_name()) || answer.empty())
            answer.emplace_back(to.key_name(), to.write_key(valid_key(job, from, set.csidh)));
        return answer;
    }

    static JsonObject describe(const Job& job, const Csidh& csidh) {
        if (!job.has("bits")) return write_key_space(csidh);
        const auto most = static_cast<unsigned>(static_cast<double>(csidh.primes().size()) *
                                                std::log2(2 * ISOFORGE_CSIDH_MAX_EXPONENT + 1));
        const double bits = parse_real(job.text("bits"));
        if (bits < 1 || bits > most) {
            throw InputError("bits: {} is not from 1 to {}, the most that {} primes give",
                             excerpt(job.text("bits")), most, csidh.primes().size());
        }
        if (!job.has("bound") && !job.has("bounds") && !job.has("batches"))
            return write_key_space(csidh.planned(bits));
        // As when an answer is given back, which has rounded them.
        if (std::abs(bits - csidh.key_bits()) < 0.01) return write_key_space(csidh);
        throw InputError("bits: the bounds that are given make {:.2f}; leave out either them or \"bits\"",
                         csidh.key_bits());
    }

    // A handle like that of `set` that takes the secret.
    Csidh& holding(const Csidh::Secret& secret, const Prepared& set) {
        SpaceRequest request = set.request;
        request.widen_for(secret);
        Csidh& csidh = prepare(set.field, request).csidh;
        require_in_key_space(secret, csidh.space());
        return csidh;
    }

    // The result stays valid for a few more calls.
    Prepared& prepare(const std::shared_ptr<const core::Field>& field, const SpaceRequest& request) {
        const auto found = std::ranges::find_if(
            prepared_, [&](const Prepared& set) { return set.field == field && set.request == request; });
        if (found != prepared_.end()) {
            prepared_.splice(prepared_.begin(), prepared_, found);
        } else {
            prepared_.push_front({field, request, request.create(field.get(), options_)});
            if (prepared_.size() > most_prepared) prepared_.pop_back();
        }
        return prepared_.front();
    }

    JobRunner jobs_;
    FieldCache fields_;
    BulkOptions bulk_;
    CsidhOptions options_{ISOFORGE_CSIDH_FAST};
    isoforge_key_format format_ = ISOFORGE_KEYS_NATIVE;
    std::list<Prepared> prepared_;  // the latest first
};

const Registration<CsidhCommand> csidh_command(
    "csidh", "Generate, validate and apply CSIDH and CTIDH keys: one JSON line for each job",
    "isoforge csidh --params 419 --A 0 --exponents 1,-2,3");

}  // namespace
}  // namespace isoforge::cli
