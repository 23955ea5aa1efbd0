// Tries other values for each of a GPU's settings in turn, and keeps those that are faster.
#include <fmt/format.h>

#include <chrono>

#include "bench/support/gpu_options.hpp"
#include "bench/tune/loads.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

class TuneSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.positive("--seconds", "T", seconds_, "For all the trials together (default: 120)");
        declare_small(options, small_);
        options.threads(threads_);
        cli::declare_backend(options, backend_);
    }

    int run(cli::Format format) override {
        start_ = std::chrono::steady_clock::now();
        const std::vector<gpu::DeviceInfo> gpus = cli::choose_gpus(backend_, 1);
        if (gpus.empty()) {
            fmt::print(stderr, "isoforge-bench: skipped: tune, since there is no GPU\n");
            return cli::done;
        }
        device_ = gpus.front();
        best_ = device_.tuning;
        if (device_.simulated()) {
            fmt::print(
                stderr,
                "isoforge-bench: the simulator's times mean nothing, nor do the values that they choose\n");
            small_ = true;
        }

        const std::vector<TuningSubject> subjects = tuning_subjects(device_, threads_, small_);
        std::size_t trials_left = 0;
        for (const TuningSubject& subject : subjects) trials_left += trials_in(subject);
        for (const TuningSubject& subject : subjects) {
            // Half of a trial's time goes into setting it up. A subject that overruns leaves less to the
            // next.
            const double share = (seconds_ - elapsed()) / static_cast<double>(trials_left);
            const double deadline = elapsed() + 1.25 * share * static_cast<double>(trials_in(subject));
            tune(subject, small_ ? 0 : std::max(share / 2, 0.01),
                 small_ ? seconds_ : std::min(deadline, seconds_));
            trials_left -= trials_in(subject);
        }
        if (untried_ > 0) {
            fmt::print(stderr, "isoforge-bench: skipped: {} trials, for lack of time; raise --seconds\n",
                       untried_);
        }
        trials_.print(format);
        print_result(format);
        return cli::done;
    }

private:
    // With three for sizing the work and timing the start.
    static std::size_t trials_in(const TuningSubject& subject) {
        std::size_t trials = 3;
        for (const TuningRange& range : subject.ranges) trials += range.values.size();
        return trials;
    }

    void tune(const TuningSubject& subject, double trial_seconds, double deadline) {
        TimedLoad load;
        double at_start = 0;
        double least = 0;
        for (const auto& [setting, values] : subject.ranges) {
            const char* const name =
                std::ranges::find(gpu::tuning_settings, setting, &gpu::TuningSetting::value)->name;
            const unsigned given = best_.*setting;
            for (const unsigned value : values) {
                if (value == given) continue;
                if (elapsed() > deadline) {
                    ++untried_;
                    continue;
                }
                if (!load) {
                    load = subject.prepare(best_, trial_seconds);
                    least = at_start = std::min(load(best_), load(best_));
                }
                gpu::Tuning tried = best_;
                tried.*setting = value;
                // A gain must stand clear of the noise, and do so twice.
                constexpr double margin = 1.02;
                double seconds = load(tried);
                if (seconds * margin < least) seconds = std::max(seconds, load(tried));
                const bool is_better = seconds * margin < least;
                if (is_better) {
                    best_ = tried;
                    least = seconds;
                }
                trials_.add({subject.name, name, value,
                             device_.simulated() ? cli::Cell() : cli::Cell(at_start / seconds, "{:.3f}"),
                             is_better ? "yes" : "no"});
            }
        }
    }

    void print_result(cli::Format format) const {
        std::vector<std::string> values;
        values.reserve(gpu::tuning_settings.size());
        for (const gpu::TuningSetting& setting : gpu::tuning_settings)
            values.push_back(fmt::format("{}={}", setting.name, best_.*setting.value));
        const std::string assignment = fmt::format("{}={}", gpu::tuning_variable, fmt::join(values, ","));
        if (format == cli::Format::text) return fmt::print("For {}:\nexport {}\n", device_.name, assignment);
        cli::Table result("tune result",
                          {{"device", "device"}, {"untried", "untried"}, {"setting", "setting"}});
        result.add({device_.name, untried_, assignment});
        result.print(format);
    }

    double elapsed() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    double seconds_ = 120;
    bool small_ = false;
    unsigned threads_ = 1;
    cli::Backend backend_ = cli::Backend::automatic;

    std::chrono::steady_clock::time_point start_;
    gpu::DeviceInfo device_;
    gpu::Tuning best_;
    std::size_t untried_ = 0;
    cli::Table trials_{"tune",
                       {{"work", "work"},
                        {"setting", "setting"},
                        {"value", "value"},
                        {"speed", "speed, over the start's"},
                        {"best_so_far", "best so far"}}};
};

const cli::Registration<TuneSuite> tune_registration(
    "tune", "The best block sizes, streams and capacities for the first GPU",
    "isoforge-bench tune --seconds 300");

}  // namespace
}  // namespace isoforge::bench
