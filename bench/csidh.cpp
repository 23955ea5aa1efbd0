#include <isoforge/csidh.hpp>

#include "bench/support/timing.hpp"
#include "bench/support/yardstick.hpp"
#include "bench/velu/workload.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

// Medians on Zen 3, in yardsticks of 8 limbs. CTIDH draws its keys from a space that is cheaper to walk.
constexpr double original_action = 1'090'000;
constexpr double ctidh_action = 900'000;
constexpr double ctidh_validation = 28'800;

class CsidhSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--keys", keys_, 1, 100'000, "Random keys to time (default: 41)");
    }

    int run(cli::Format format) override {
        const auto field = preset_field("csidh-512");
        Csidh fast(Field::borrow(field.get()), {ISOFORGE_CSIDH_FAST});
        Csidh constant_time(Field::borrow(field.get()));
        Csidh::Key key = fast.public_key(fast.generate_secret());

        std::vector<double> seconds[3];
        double yardstick = 1;
        for (unsigned i = 0; i < keys_; ++i) {
            if (i % 10 == 0) yardstick = std::min(yardstick, yardstick_ns(8) * 1e-9);
            const Csidh::Secret secret = fast.generate_secret();
            Csidh::Key result;
            seconds[0].push_back(seconds_of([&] { result = fast.act(key, secret); }));
            seconds[1].push_back(seconds_of([&] { key = constant_time.act(key, secret); }));
            seconds[2].push_back(seconds_of([&] { fast.validate(key); }));
            if (result != key) throw std::logic_error("the two variants of CSIDH disagree");
        }

        cli::Table table("CSIDH-512, exponents in [-5, 5], one thread", {{"operation", "operation"},
                                                                         {"ms", "median, ms"},
                                                                         {"peer", "peer"},
                                                                         {"over_peer", "over the peer"}});

        const auto add = [&](const char* name, std::vector<double>& times, const char* peer, double theirs) {
            std::ranges::sort(times);
            const double median = times[times.size() / 2];
            table.add({name, median * 1e3, peer, {median / yardstick / theirs, "{:.2f}"}});
        };
        add("fast action, with validation", seconds[0], "the original code", original_action);
        add("constant-time action, with validation", seconds[1], "CTIDH", ctidh_action + ctidh_validation);
        add("validation", seconds[2], "CTIDH", ctidh_validation);
        table.print(format);
        return cli::done;
    }

private:
    unsigned keys_ = 41;
};

const cli::Registration<CsidhSuite> csidh_suite("csidh", "The CSIDH-512 action, fast and in constant time",
                                                "isoforge-bench csidh --keys 101");

}  // namespace
}  // namespace isoforge::bench
