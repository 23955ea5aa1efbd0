// Square-root Vélu beside Chávez-Saab, Ortega and Pizarro-Madariaga, "On the parallelization of square-root
// Vélu's formulas": their code, their model, their Figure 5 and their Table 1.
#include <sys/resource.h>

#include <map>

#include "bench/support/yardstick.hpp"
#include "bench/velu/plot.hpp"
#include "bench/velu/workload.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::bench {
namespace {

using cli::Cell;
using cli::Format;
using cli::Table;

constexpr unsigned core_counts[] = {2, 4, 8};
constexpr std::uint32_t largest_degree = 321193;

// The least times of the authors' code on one thread and on two, in yardsticks of 28 limbs, on Zen 3.
struct PeerTime {
    const char* prime;
    std::uint32_t degree;
    double yardsticks[2];
};
constexpr PeerTime peer_times[] = {
    {"csidh-1792", 587, {8'540, 5'150}},         {"velu-1792", 3119, {31'600, 18'200}},
    {"velu-1792", 9173, {76'200, 43'000}},       {"velu-1792", 100057, {470'000, 275'000}},
    {"velu-1792", 321193, {1'163'000, 722'000}},
};

Cell ratio(double value) { return {value, "{:.2f}"}; }

struct Race {
    Stages serial;
    Stages parallel;

    [[nodiscard]] double speed_up() const { return serial.total() / parallel.total(); }
};

// The fastest runs of each degree, on one thread and on several. A run sweeps all the degrees and takes the
// two in turn, so that a burst of noise spoils one run of many degrees, and not every run of one.
std::map<std::uint32_t, Race> race(const core::Field& field, const std::vector<std::uint32_t>& degrees,
                                   unsigned threads, unsigned runs) {
    const auto keep = [](Stages& fastest, const Stages& run) {
        if (fastest.total() == 0 || run.total() < fastest.total()) fastest = run;
    };
    std::map<std::uint32_t, Race> races;
    for (unsigned run = 0; run < runs; ++run) {
        for (const std::uint32_t degree : degrees) {
            keep(races[degree].serial, time_stages(field, degree, 1));
            keep(races[degree].parallel, time_stages(field, degree, threads));
        }
    }
    return races;
}

double projected_speed_up(const core::Field& field, std::uint32_t degree, unsigned cores) {
    return longest_path(field, degree, 1).total() / longest_path(field, degree, cores).total();
}

void print_against_peer(Format format, unsigned runs, isoforge_kernels kernels) {
    Table table("KPS + xISOG + 2 xEVAL at 28 limbs", {{"degree", "degree"},
                                                      {"ms", "1 thread, ms"},
                                                      {"over_peer", "over the peer"},
                                                      {"ms_2", "2 threads, ms"},
                                                      {"over_peer_2", "over the peer"},
                                                      {"speed_up", "speed-up"},
                                                      {"share_of_capacity", "of capacity"}});
    // The machine's best moments are the ones to compare with, so they are sought between the rows too.
    double yardstick = 1;
    double capacity = 0;
    std::map<std::uint32_t, Race> races;
    for (const PeerTime& peer : peer_times) {
        // Short rows get more runs, as they need them to meet a quiet moment.
        races.merge(race(*preset_field(peer.prime, kernels), {peer.degree}, 2,
                         runs * (peer.degree < 10'000 ? 10 : 1)));
        yardstick = std::min(yardstick, yardstick_ns(28) * 1e-9);
        capacity = std::max(capacity, two_thread_capacity());
    }
    for (const PeerTime& peer : peer_times) {
        const auto& [serial, parallel] = races.at(peer.degree);
        const double speed_up = races.at(peer.degree).speed_up();
        table.add({peer.degree, serial.total() * 1e3, ratio(serial.total() / yardstick / peer.yardsticks[0]),
                   parallel.total() * 1e3, ratio(parallel.total() / yardstick / peer.yardsticks[1]),
                   ratio(speed_up), ratio(speed_up / capacity)});
    }
    table.print(format);

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    Table machine("This run", {{"yardstick_ns", "yardstick, ns"},
                               {"capacity", "capacity of 2 threads"},
                               {"peak_mb", "peak memory, MB"}});
    machine.add({yardstick * 1e9, ratio(capacity), usage.ru_maxrss / 1000});
    machine.print(format);
}

void print_projections(Format format) {
    const auto field = preset_field("velu-1792");
    Table table("Projection: multiplications on the longest path", {{"degree", "degree"},
                                                                    {"cores", "cores"},
                                                                    {"multiplications", "multiplications"},
                                                                    {"speed_up", "speed-up"},
                                                                    {"paper_speed_up", "the paper's model"}});
    for (const std::uint32_t degree : {9173U, largest_degree}) {
        const double serial = longest_path(*field, degree, 1).total();
        table.add({degree, 1, Cell(serial, "{:.0f}")});
        for (const unsigned cores : core_counts) {
            const double path = longest_path(*field, degree, cores).total();
            table.add({degree, cores, Cell(path, "{:.0f}"), ratio(serial / path),
                       ratio(paper_speed_up(degree, cores))});
        }
    }
    table.print(format);
}

void write_figure(const std::string& path, unsigned runs) {
    cli::check_writable(path);
    const auto field = preset_field("velu-1792");
    const std::vector<std::uint32_t> degrees = degrees_of(*field, largest_degree);
    std::vector<SpeedUps> all;
    const auto add = [&](unsigned cores, Provenance source, const auto& speed_up) {
        SpeedUps& series = all.emplace_back(SpeedUps{cores, source});
        for (const std::uint32_t degree : degrees) {
            series.speed_up_by_degree.emplace_back(degree, speed_up(degree));
        }
    };
    for (const unsigned cores : core_counts) {
        add(cores, Provenance::paper, [&](std::uint32_t degree) { return paper_speed_up(degree, cores); });
        add(cores, Provenance::projected,
            [&](std::uint32_t degree) { return projected_speed_up(*field, degree, cores); });
        if (cores > core::available_cores()) continue;
        const auto races = race(*field, degrees, cores, runs);
        add(cores, Provenance::measured, [&](std::uint32_t degree) { return races.at(degree).speed_up(); });
    }
    cli::write_output(path, plot_speed_ups(all));
}

void print_csidh_9216(Format format, unsigned runs) {
    const auto field = preset_field("csidh-9216");
    const bool has_four_cores = core::available_cores() >= 4;
    const std::vector<std::uint32_t> degrees = degrees_of(*field, 2243);
    const auto sum = [&](const auto& cost) {
        Stages total;
        for (const std::uint32_t degree : degrees) total += cost(degree);
        return std::array{total.kps, total.xisog, total.xeval, total.total()};
    };
    const auto path_on = [&](unsigned cores) {
        return sum([&](std::uint32_t degree) { return longest_path(*field, degree, cores); });
    };
    const auto on_two = race(*field, degrees, 2, runs);
    auto on_four = race(*field, degrees, 4, has_four_cores ? runs : 0);
    const auto one = sum([&](std::uint32_t degree) { return on_two.at(degree).serial; });
    const auto two = sum([&](std::uint32_t degree) { return on_two.at(degree).parallel; });
    const auto four = sum([&](std::uint32_t degree) { return on_four[degree].parallel; });
    const auto path_one = path_on(1);
    const auto path_two = path_on(2);
    const auto path_four = path_on(4);

    constexpr const char* names[] = {"KPS", "xISOG", "xEVAL", "total"};
    constexpr double paper_two[] = {1.23, 1.70, 1.92, 1.74};
    constexpr double paper_four[] = {1.42, 2.27, 3.02, 2.46};
    Table table("CSIDH-9216, summed over the degrees 3 to 2243", {{"stage", "stage"},
                                                                  {"seconds", "1 thread, s"},
                                                                  {"speed_up_2", "speed-up on 2"},
                                                                  {"projected_2", "projected"},
                                                                  {"paper_2", "the paper"},
                                                                  {"speed_up_4", "on 4"},
                                                                  {"projected_4", "projected"},
                                                                  {"paper_4", "the paper"}});
    for (std::size_t i = 0; i < one.size(); ++i) {
        table.add({names[i], one[i], ratio(one[i] / two[i]), ratio(path_one[i] / path_two[i]),
                   ratio(paper_two[i]), has_four_cores ? ratio(one[i] / four[i]) : Cell(),
                   ratio(path_one[i] / path_four[i]), ratio(paper_four[i])});
    }
    table.print(format);
}

class VeluSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 1000, "Runs of each timing, of which the fastest counts");
        options.flag("--no-ifma", avoids_ifma_, "Time the five degrees without AVX-512 IFMA");
        options.text("--svg", "FILE", figure_, "Instead, plot the speed-ups at all 108 degrees (a minute)");
        options.flag("--csidh-9216", wants_table_, "Instead, time the degrees of CSIDH-9216 (a minute)");
    }

    int run(Format format) override {
        if (!figure_.empty()) write_figure(figure_, runs_.value_or(3));
        if (wants_table_) print_csidh_9216(format, runs_.value_or(2));
        if (figure_.empty() && !wants_table_) {
            print_against_peer(format, runs_.value_or(10),
                               avoids_ifma_ ? ISOFORGE_KERNELS_GENERATED : ISOFORGE_KERNELS_AUTO);
            print_projections(format);
        }
        return cli::done;
    }

private:
    std::optional<unsigned> runs_;
    std::string figure_;
    bool wants_table_ = false;
    bool avoids_ifma_ = false;
};

const cli::Registration<VeluSuite> velu_suite("velu", "Square-root Vélu on one core and on several",
                                              "isoforge-bench velu --svg speed-up.svg");

}  // namespace
}  // namespace isoforge::bench
