#include "bench/sqisign/samples.hpp"
#include "bench/support/turns.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

class SqisignSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 100'000, "Runs to take the least of (default: 20)");
        options.threads(threads_);
    }

    int run(cli::Format format) override {
        cli::Table table(fmt::format("SQIsign verification, on one thread and on {}", threads_),
                         {{"level", "level"},
                          {"create_ms", "set-up, ms"},
                          {"ms", "one thread, ms"},
                          {"threads_ms", "all threads, ms"},
                          {"many_ms", "set up for many, ms"},
                          {"per_second", "a loop, per s"},
                          {"bulk_per_second", "bulk, per s"},
                          {"bulk_gain", "over the loop"},
                          {"bulk_threads_per_second", "bulk on all threads, per s"}});
        for (const int level : {1, 3, 5}) measure(table, level);
        table.print(format);
        return cli::done;
    }

private:
    static constexpr std::size_t jobs_for_a_thread = 32;

    static void require_valid(bool is_valid) {
        if (!is_valid) throw std::logic_error("a valid signature was refused");
    }

    // The mean of each signature's least time.
    [[nodiscard]] double latency(Sqisign verifier, std::span<const SqisignJob> jobs) const {
        double sum = 0;
        for (const SqisignJob& job : jobs)
            sum += least_seconds(runs_, [&] { require_valid(verifier.verify(job)); });
        return sum / static_cast<double>(jobs.size());
    }

    [[nodiscard]] double rate(SqisignBulk verifier, std::span<const SqisignJob> jobs) const {
        return static_cast<double>(jobs.size()) / least_seconds((runs_ + 3) / 4, [&] {
                   require_valid(std::ranges::count(verifier.statuses(jobs), ISOFORGE_OK) ==
                                 std::ssize(jobs));
               });
    }

    void measure(cli::Table& table, int level) const {
        const Field field = sqisign_field(level);
        const std::vector<SignedSample> samples = sqisign_samples(level);
        std::vector<SqisignJob> jobs(jobs_for_a_thread * threads_);
        for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i] = samples[i % samples.size()].job(field);
        const auto distinct = std::span(jobs).first(samples.size());

        const double set_up = least_seconds(runs_, [&] { const Sqisign verifier(field); });
        const double alone = latency(Sqisign(field), distinct);
        const double together = latency(Sqisign(field, {threads_}), distinct);
        const double for_many = latency(Sqisign(field, {.signatures = 1000}), distinct);
        const double bulk = rate(SqisignBulk(field), std::span(jobs).first(jobs_for_a_thread));
        table.add({level,
                   set_up * 1e3,
                   alone * 1e3,
                   together * 1e3,
                   for_many * 1e3,
                   {1 / alone, "{:.0f}"},
                   {bulk, "{:.0f}"},
                   {bulk * alone, "{:.2f}"},
                   {rate(SqisignBulk(field, {threads_}), jobs), "{:.0f}"}});
    }

    int runs_ = 20;
    unsigned threads_ = 1;
};

const cli::Registration<SqisignSuite> sqisign_suite(
    "sqisign", "SQIsign verification: its latency, and verifications a second in bulk",
    "isoforge-bench sqisign --runs 50");

}  // namespace
}  // namespace isoforge::bench
