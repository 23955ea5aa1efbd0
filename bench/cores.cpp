// What square-root Vélu and the chains gain from more threads, measured on the cores that this machine has.
#include <deque>
#include <isoforge/chain.hpp>

#include "bench/support/turns.hpp"
#include "bench/velu/workload.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

std::vector<std::uint8_t> little_endian(const Integer& n) {
    std::vector<std::uint8_t> bytes((bit_length(n) + 7) / 8);
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

class CoresSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 1000,
                       "Runs of each isogeny, and a tenth of a chain's (default: 5)");
        options.number("--degree", degree_, 587, 321193, "The largest degree of square-root Vélu");
    }

    int run(cli::Format format) override {
        for (unsigned threads = 1; threads <= std::min(8U, core::available_cores()); threads *= 2)
            thread_counts_.push_back(threads);
        for (const std::uint32_t degree : {587, 9173, 100057, 321193}) {
            if (degree <= degree_) time_isogeny(degree);
        }
        time_chain({2, 372});
        time_chain({3, 239});
        table_.print(format);
        return cli::done;
    }

private:
    void time_isogeny(std::uint32_t degree) {
        const auto field = preset_field("velu-1792");
        std::vector<double> seconds(thread_counts_.size(), std::numeric_limits<double>::infinity());
        for (int run = 0; run < runs_; ++run) {
            for (std::size_t i = 0; i < seconds.size(); ++i)
                seconds[i] = std::min(seconds[i], time_stages(*field, degree, thread_counts_[i]).total());
        }
        add_rows(fmt::format("square-root Vélu, degree {}, 1792 bits", degree), seconds, thread_counts_);
    }

    // With the default planner, which may leave threads idle, and the three points of a public key.
    void time_chain(PrimePower degree) {
        const Integer p = parse_prime("sike-p751");
        const Field field(little_endian(p), {.degree = 2});
        const Curves curves(field);
        const Curve curve = curves.curve(field.element(6));
        std::uint64_t seed = 1;
        const Points basis = curves.torsion_basis_vartime(
            {&degree, 1}, little_endian((p + 1) / power(degree.prime, degree.exponent)), curve, false, seed);

        std::deque<Chain> chains;
        std::vector<unsigned> used;
        std::vector<std::function<void()>> walks;
        for (const unsigned threads : thread_counts_) {
            Chain& chain = chains.emplace_back(field, std::span(&degree, 1),
                                               ChainOptions{.threads = threads, .points = 3});
            used.push_back(chain.threads());
            walks.emplace_back([&] {
                Points images = basis;
                chain.walk(basis[0], curve, images[0], images.size());
            });
        }
        add_rows(fmt::format("chain, degree {}^{}, p751", degree.prime, degree.exponent),
                 least_seconds_in_turns(10 * runs_, walks), used);
    }

    void add_rows(const std::string& work, const std::vector<double>& seconds,
                  const std::vector<unsigned>& used) {
        for (std::size_t i = 0; i < seconds.size(); ++i)
            table_.add(
                {work, thread_counts_[i], used[i], 1e3 * seconds[i], {seconds[0] / seconds[i], "{:.2f}"}});
    }

    int runs_ = 5;
    std::uint32_t degree_ = 321193;
    std::vector<unsigned> thread_counts_;
    cli::Table table_{"Latency on 1, 2, 4 and 8 threads, as far as there are cores",
                      {{"work", "work"},
                       {"threads", "threads"},
                       {"threads_used", "used"},
                       {"ms", "ms"},
                       {"speed_up", "speed-up"}}};
};

const cli::Registration<CoresSuite> cores_suite("cores", "Square-root Vélu and chains on up to eight threads",
                                                "isoforge-bench cores --runs 10");

}  // namespace
}  // namespace isoforge::bench
