#include <isoforge/csidh.hpp>

#include "bench/batch/limits.hpp"
#include "bench/batch/word_products.hpp"
#include "bench/bulk/loads.hpp"
#include "bench/support/gpu_options.hpp"
#include "host/library/batch/lanes/lane_field.hpp"
#include "host/library/builder/handle.hpp"
#include "host/library/field/boundary.hpp"
#include "host/toolkit/timing/clock.hpp"
#include "host/toolkit/timing/processor.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/open_gpu.hpp"

namespace isoforge::bench {
namespace {

// One way to do a load's jobs.
struct BulkEntrant {
    std::string device;
    std::string kernels;
    unsigned threads;
    std::size_t jobs;
    BulkLoad::Run run;
    std::optional<double> ceiling = std::nullopt;  // in jobs a second, by the multipliers alone
    std::vector<double> seconds = {};

    [[nodiscard]] double rate() const { return static_cast<double>(jobs) / std::ranges::min(seconds); }
    // By which the median run is longer than the fastest.
    [[nodiscard]] double spread() const {
        std::vector<double> sorted = seconds;
        std::ranges::sort(sorted);
        return sorted[sorted.size() / 2] / sorted.front() - 1;
    }
};

class BulkSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.choice("--work", work_,
                       {{"all", Work::all},
                        {"ladder", Work::ladder},
                        {"chain", Work::chain},
                        {"action", Work::action},
                        {"verification", Work::verification}},
                       "What to time (default: all, or with --prime ladders)");
        options.text("--formula", "EXPRESSION", formula_, "Time this instead; each variable is an input");
        options.text("--prime", "P", prime_, "For all but verification (default: sike-p751, and csidh-512)");
        options.number("--ext", degree_, 1, 2,
                       "For ladders on that prime, and a formula: 1 for Fp (the default), 2 for Fp2");
        options.number("--jobs", jobs_, 1, 1 << 22,
                       "Jobs in a run (default: as suits the work and the device)");
        options.number("--runs", runs_, 1, 1000, "Runs to take the fastest of (default: 3)");
        declare_small(options, small_);
        options.threads(threads_);
        cli::declare_backend(options, backend_);
    }

    int run(cli::Format format) override {
        gpus_ = cli::choose_gpus(backend_);
        for (const gpu::DeviceInfo& gpu : gpus_) devices_.emplace_back(cli::open_gpu(gpu));
        is_simulated_ = !gpus_.empty() && gpus_.front().simulated();
        if (formula_) {
            if (work_ != Work::all) throw InputError("--formula and --work exclude each other");
            const std::string prime = prime_or("sike-p751", "2^127-1");
            measure(prime, formula_load(field_of(prime, degree_.value_or(1)), *formula_));
        } else {
            measure_built_in();
        }
        table_.print(format);
        return cli::done;
    }

private:
    enum class Work { all, ladder, chain, action, verification };

    [[nodiscard]] bool wants(Work work) const { return work_ == Work::all || work_ == work; }

    [[nodiscard]] std::string prime_or(const char* usual, const char* small) const {
        return !prime_.empty() ? prime_ : small_ ? small : usual;
    }

    Field field_of(const std::string& prime, unsigned degree) try {
        return Field::borrow(fields_.field_of(prime, degree).get());
    } catch (const Error& error) {
        throw InputError("--prime: this work runs in {}, but {}", degree == 2 ? "Fp2" : "Fp", error.what());
    }

    void measure_ladders(const std::string& prime, unsigned degree) {
        const Field field = field_of(prime, degree);
        measure(prime, ladder_load(field, core::unwrap(field).modulus_bits()));
    }

    // A prime of the user's gets only ladders unless --work asks for more, since few suit the rest.
    void measure_built_in() {
        const std::string sike = prime_or("sike-p751", "431");
        const std::string csidh = prime_or("csidh-512", "419");
        if (wants(Work::ladder)) {
            measure_ladders(sike, degree_.value_or(prime_.empty() ? 2 : 1));
            if (prime_.empty()) measure_ladders(csidh, 1);
        }
        if (work_ == Work::all && !prime_.empty()) return;
        if (wants(Work::chain)) measure(sike, chain_load(field_of(sike, 2)));
        if (wants(Work::action))
            measure(csidh, action_load(field_of(csidh, 1), small_ ? 1 : CsidhOptions{}.bound));
        if (!wants(Work::verification)) return;
        measure("sqisign-248", verification_load(1));
        if (small_) return;
        measure("sqisign-376", verification_load(3));
        measure("sqisign-500", verification_load(5));
    }

    // From the word products of a product, a square and a reduction in Fp. Sums count nothing.
    static std::optional<double> ceiling_of(const BulkLoad& load, double limit, double product,
                                            std::size_t words, std::size_t reduction) {
        if (!load.program || limit == 0) return std::nullopt;
        const auto* const handle =
            static_cast<const core::ProgramHandle*>(static_cast<isoforge_program*>(*load.program));
        const core::Bytecode::Work work = handle->finished.value().code.work();
        const bulk::WordProducts each(load.field.degree(), product,
                                      static_cast<double>(words * (words + 1)) / 2,
                                      static_cast<double>(reduction));
        const double needed = each.product * static_cast<double>(work.products) +
                              each.square * static_cast<double>(work.squares);
        return needed > 0 ? std::optional(limit / needed) : std::nullopt;
    }

    static BulkEntrant scalar_loop(const BulkLoad& load) {
        const auto answers = std::make_shared<std::vector<ByteRow>>(load.period);
        const auto run = [&load, answers] {
            for (std::size_t job = 0; job < load.period; ++job) (*answers)[job] = load.alone(job);
        };
        return {processor_name(), "scalar loop", 1, load.period, {run, [answers](std::size_t job) {
                                                                      return (*answers)[job];
                                                                  }}};
    }

    // AVX2 and IFMA, as far as the processor has them, or else the portable lanes.
    static std::vector<isoforge_lanes> kinds_of_lanes(const Field& field) {
        const isoforge_lanes best = core::LaneField(core::unwrap(field), ISOFORGE_LANES_AUTO).kind();
        if (best == ISOFORGE_LANES_AVX512_IFMA) return {ISOFORGE_LANES_AVX2, best};
        return {best};
    }

    [[nodiscard]] BulkEntrant in_lanes(const BulkLoad& load, isoforge_lanes kind, unsigned threads) const {
        const core::LaneField lanes(core::unwrap(load.field), kind);
        const BatchOptions options{.threads = threads, .lanes = kind};
        const std::size_t jobs = jobs_.value_or(small_ ? 9 : load.jobs_for_a_thread * threads);
        const double limit = load.program && !small_ ? bulk::cpu_product_limit(kind, threads) : 0;
        const std::size_t n = lanes.limbs();
        return {processor_name(),
                lanes.name(),
                threads,
                jobs,
                load.prepare({{Batch(load.field, {}, options)}, options}, jobs),
                ceiling_of(load, limit, static_cast<double>(n * n), n, lanes.reduction_products())};
    }

    // A first run compiles the kernels, and is not timed.
    [[nodiscard]] BulkEntrant on_gpus(const BulkLoad& load) const {
        constexpr std::size_t jobs_for_a_multiprocessor = 1024;
        const auto threads = static_cast<unsigned>(std::max<std::size_t>(threads_ / gpus_.size(), 1));
        BulkTarget target{{}, {.threads = threads, .specialise = best_specialisation()}};
        std::size_t filling = 0;
        double limit = 0;
        for (std::size_t i = 0; i < gpus_.size(); ++i) {
            target.batches.emplace_back(load.field, devices_[i], target.options);
            filling += jobs_for_a_multiprocessor * gpus_[i].multiprocessors;
            if (load.program && !is_simulated_) limit += bulk::gpu_limits(gpus_[i].ordinal).word_products;
        }
        const std::size_t jobs = jobs_.value_or(small_ || is_simulated_ ? 33
                                                : load.program          ? filling
                                                                        : filling / 4);
        const BulkLoad::Run run = load.prepare(target, jobs);
        run.run();
        const ReductionPlan plan = plan_reduction(core::unwrap(load.field).modulus(), 32);
        return {gpus_.size() == 1 ? gpus_.front().name : fmt::format("{} GPUs", gpus_.size()),
                isoforge_program_kernels(target.batches.front()),
                threads_,
                jobs,
                run,
                ceiling_of(load, limit, bulk::gpu_products_in_product(plan.words), plan.words,
                           plan.word_products())};
    }

    void measure(const std::string& prime, const BulkLoad& load) {
        std::vector<BulkEntrant> entrants{scalar_loop(load)};
        const std::vector<isoforge_lanes> kinds = kinds_of_lanes(load.field);
        for (const isoforge_lanes kind : kinds) entrants.push_back(in_lanes(load, kind, 1));
        if (threads_ > 1) entrants.push_back(in_lanes(load, kinds.back(), threads_));
        const std::size_t timed = is_simulated_ ? entrants.size() : SIZE_MAX;
        if (!gpus_.empty() && load.runs_on_gpus) entrants.push_back(on_gpus(load));

        // They take turns, so that a busy second spoils no one of them.
        for (int run = 0; run < runs_.value_or(small_ ? 1 : 3); ++run) {
            for (std::size_t i = 0; i < std::min(entrants.size(), timed); ++i)
                entrants[i].seconds.push_back(seconds_of(entrants[i].run.run));
        }
        for (const BulkEntrant& entrant : entrants) {
            for (std::size_t job = 0; job < entrant.jobs; ++job) {
                if (entrant.run.answer(job) == entrants.front().run.answer(job % load.period)) continue;
                throw std::runtime_error(fmt::format("{} ({}) disagrees with the scalar loop on {} {}",
                                                     entrant.device, entrant.kernels, load.work, job));
            }
            report(prime, load, entrant, entrants.front().rate());
        }
    }

    void report(const std::string& prime, const BulkLoad& load, const BulkEntrant& entrant,
                double scalar_rate) {
        std::vector<cli::Cell> row{load.work,      prime,           load.field.degree(), load.detail,
                                   entrant.device, entrant.kernels, entrant.threads,     entrant.jobs};
        if (!entrant.seconds.empty()) {
            row.emplace_back(entrant.rate(), "{:.4g}");
            row.push_back(entrant.seconds.size() > 1 ? cli::Cell(100 * entrant.spread(), "{:.1f}")
                                                     : cli::Cell());
            row.emplace_back(entrant.rate() / scalar_rate, "{:.2f}");
            if (entrant.ceiling) row.emplace_back(entrant.rate() / *entrant.ceiling, "{:.2f}");
        }
        table_.add(row);
    }

    Work work_ = Work::all;
    std::optional<std::string> formula_;
    std::string prime_;
    std::optional<unsigned> degree_;
    std::optional<std::size_t> jobs_;
    std::optional<int> runs_;
    bool small_ = false;
    unsigned threads_ = 1;
    cli::Backend backend_ = cli::Backend::automatic;

    cli::FieldCache fields_;
    std::vector<gpu::DeviceInfo> gpus_;
    std::vector<Device> devices_;
    bool is_simulated_ = false;
    cli::Table table_{"bulk",
                      {{"work", "work"},
                       {"prime", "prime"},
                       {"ext", "ext"},
                       {"detail", "detail"},
                       {"device", "device"},
                       {"kernels", "kernels"},
                       {"threads", "threads"},
                       {"jobs", "jobs"},
                       {"per_second", "jobs/s"},
                       {"spread_percent", "spread %"},
                       {"times_scalar", "x scalar"},
                       {"share_of_limit", "share of limit"}}};
};

const cli::Registration<BulkSuite> bulk_suite(
    "bulk",
    "Ladders, chains, actions, verifications or your formula in lanes and on GPUs, beside the scalar loop",
    "isoforge-bench bulk --prime sike-p751 --ext 2 --formula 'x^3 + A*x^2 + x'");

}  // namespace
}  // namespace isoforge::bench
