#include <cmath>
#include <isoforge/error.hpp>

#include "bench/batch/plot.hpp"
#include "bench/support/gpu_options.hpp"
#include "host/library/batch/lanes/lane_field.hpp"
#include "host/toolkit/timing/processor.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/open_gpu.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::bench::bulk {
namespace {

using cli::Cell;
using cli::Format;
using cli::Table;

// The last is a general prime of 768 bits, with no spare bit and no shape to use.
constexpr const char* default_primes[] = {"sike-p434", "sike-p503",     "csidh-512",  "pmns-p736",
                                          "sike-p751", "zero-word-765", "csidh-9216", "3^484+1486"};

// In the order of isoforge_operation.
constexpr const char* operation_names[] = {"add", "sub", "mul", "sqr", "scale", "pow", "inv"};

constexpr std::uint64_t max_operand_bytes = std::uint64_t{1} << 31;

class BatchSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.texts("--prime", "P", primes_, "A preset or an expression; may be repeated");
        options.number("--ext", degree_, 1, 2, "1 for Fp (the default), 2 for Fp2");
        std::vector<std::pair<std::string, isoforge_operation>> operations;
        for (const char* name : operation_names) {
            operations.emplace_back(name, static_cast<isoforge_operation>(operations.size()));
        }
        options.choice("--op", operation_, operations, "The operation (default: mul)");
        options.add(
            "--exponent", "N", "For pow (default: 65537)",
            [this](const std::string& text) { exponent_ = parse_natural(text); }, cli::Options::optional);
        options.add(
            "--size", "N", "Elements in a batch; may be repeated (default: one that suits each device)",
            [this](const std::string& text) { sizes_.push_back(parse_bounded(text, 1, max_operand_bytes)); },
            cli::Options::repeated);
        options.choice("--lanes", machine_.lanes,
                       {{"auto", ISOFORGE_LANES_AUTO},
                        {"avx2", ISOFORGE_LANES_AVX2},
                        {"ifma", ISOFORGE_LANES_AVX512_IFMA},
                        {"portable-29", ISOFORGE_LANES_PORTABLE_29},
                        {"portable-52", ISOFORGE_LANES_PORTABLE_52}},
                       "The CPU's vector lanes");
        options.text("--svg", "FILE", svg_path_, "Plot the rate against the batch size");
        declare_small(options, small_);
        options.threads(machine_.threads);
        cli::declare_backend(options, backend_);
    }

    int run(Format format) override {
        if (small_ && primes_.empty()) primes_ = {"2^127-1"};
        if (small_ && sizes_.empty()) sizes_ = {33};
        if (primes_.empty()) primes_.assign(std::begin(default_primes), std::end(default_primes));
        std::vector<Workload> workloads;
        workloads.reserve(primes_.size());
        for (const std::string& prime : primes_) workloads.push_back(workload_of(prime));
        if (!svg_path_.empty()) cli::check_writable(svg_path_);
        open_machine(workloads.front().field());
        if (machine_.is_simulated() && !svg_path_.empty()) {
            throw InputError("--svg: the simulator gives no times to plot; use --backend cpu");
        }

        // Smaller sizes are measured only for the plot, and to find where a GPU starts to win.
        const bool sweep = !svg_path_.empty() || !(machine_.gpus.empty() || machine_.is_simulated());
        std::vector<Comparison> comparisons;
        comparisons.reserve(workloads.size());
        for (std::size_t i = 0; i < workloads.size(); ++i) {
            comparisons.push_back({fmt::format("{} in {}, {}", operation_names[operation_],
                                               degree_ == 1 ? "Fp" : "Fp2", primes_[i]),
                                   measure_all(workloads[i], machine_, sizes_, sweep)});
        }
        if (machine_.is_simulated()) {
            counts(comparisons).print(format);
            return cli::done;
        }
        if (format != Format::csv) limits().print(format);
        rates(comparisons, format).print(format);
        if (!svg_path_.empty()) cli::write_output(svg_path_, plot(comparisons, devices()));
        return cli::done;
    }

private:
    Workload workload_of(const std::string& prime) const {
        std::shared_ptr<const core::Field> field;
        try {
            field = cli::FieldCache().field_of(prime, degree_);
        } catch (const Error& error) {
            throw InputError("--prime: {}", error.what());
        }
        for (const std::size_t size : sizes_) {
            const std::size_t most = max_operand_bytes / field->encoded_size();
            if (size > most)
                throw InputError("--size: {} is too many for {}; use at most {}", size, excerpt(prime), most);
        }
        return {field, operation_, exponent_};
    }

    void open_machine(const core::Field& field) {
        try {
            machine_.lanes = core::LaneField(field, machine_.lanes).kind();
        } catch (const Error& error) {
            throw InputError("--lanes: {}", error.what());
        }
        machine_.gpus = cli::choose_gpus(backend_);
        for (const gpu::DeviceInfo& gpu : machine_.gpus) machine_.devices.push_back(cli::open_gpu(gpu));
        if (machine_.is_simulated()) return;
        machine_.cpu = cpu_limits(machine_.lanes, machine_.threads);
        if (!machine_.gpus.empty()) machine_.gpu = gpu_limits(machine_.gpus.front().ordinal);
    }

    std::string cpu_name() const {
        return fmt::format("{}, {} thread{}", processor_name(), machine_.threads,
                           machine_.threads == 1 ? "" : "s");
    }

    std::string devices() const {
        return "CPU: " + cpu_name() + (machine_.gpus.empty() ? "" : "; GPU: " + machine_.gpus.front().name);
    }

    Table limits() const {
        Table table("batch limits", {{"device", "device"},
                                     {"word_products_per_second", "word products/s"},
                                     {"memory_bytes_per_second", "memory B/s"},
                                     {"bus_bytes_per_second", "bus B/s"}});
        const auto add = [&](const std::string& device, const Limits& limits) {
            const auto cell = [](double rate) { return rate > 0 ? Cell(rate) : Cell(); };
            table.add(
                {device, cell(limits.word_products), cell(limits.memory_bytes), cell(limits.bus_bytes)});
        };
        add(cpu_name(), machine_.cpu);
        if (!machine_.gpus.empty()) add(machine_.gpus.front().name, machine_.gpu);
        return table;
    }

    // Those that are plotted, or else those asked for, or else the largest.
    std::vector<std::size_t> printed_sizes(const Series& series) const {
        if (svg_path_.empty()) return sizes_.empty() ? std::vector{series.rates.rbegin()->first} : sizes_;
        std::vector<std::size_t> plotted(series.rates.size());
        std::ranges::transform(series.rates, plotted.begin(), [](const auto& point) { return point.first; });
        return plotted;
    }

    // A row for each series at each size. `finish` gives the last columns.
    template <class Finish>
    Table table_of(const std::string& title, const std::vector<Comparison>& comparisons,
                   const std::vector<Table::Column>& last_columns, const Finish& finish) const {
        std::vector<Table::Column> columns{{"prime", "prime"},
                                           {"ext", "ext"},
                                           {"op", "op"},
                                           {"device", "device"},
                                           {"kernels", "kernels"},
                                           {"mode", "mode"},
                                           {"elements", "elements"},
                                           {"word_products", "products"}};
        columns.insert(columns.end(), last_columns.begin(), last_columns.end());
        Table table(title, columns);
        for (std::size_t i = 0; i < comparisons.size(); ++i) {
            for (const Series& series : comparisons[i].series) {
                const double products = series.needs.word_products;
                for (const std::size_t size : printed_sizes(series)) {
                    std::vector<Cell> row{primes_[i],
                                          degree_,
                                          operation_names[operation_],
                                          series.device,
                                          series.kernels,
                                          series.mode,
                                          size,
                                          products > 0 ? Cell(std::llround(products)) : Cell()};
                    std::ranges::copy(finish(comparisons[i], series, size), std::back_inserter(row));
                    table.add(row);
                }
            }
        }
        return table;
    }

    // For people, the processor stands once, above the limits.
    Table rates(const std::vector<Comparison>& comparisons, Format format) const {
        const std::string processor = cpu_name();
        const auto finish = [&](const Comparison& comparison, const Series& series, std::size_t size) {
            const Rate rate = series.rates.at(size);
            const auto ceiling = series.ceiling(size);
            const auto wins_from = comparison.wins_from(series);
            const auto gain_over = [&](std::size_t i) {
                return Cell(rate.best / comparison.series[i].rate_near(size), "{:.2f}");
            };
            return std::vector<Cell>{Cell(rate.best, "{:.3e}"),
                                     Cell(100 * rate.spread(), "{:.1f}"),
                                     ceiling ? Cell(ceiling->name) : Cell(),
                                     ceiling ? Cell(rate.best / ceiling->rate, "{:.2f}") : Cell(),
                                     gain_over(0),
                                     gain_over(1),
                                     wins_from ? Cell(*wins_from) : Cell(),
                                     processor};
        };
        std::vector<Table::Column> columns{
            {"per_second", "results/s"},   {"spread_percent", "spread %"}, {"limit", "limit"},
            {"share_of_limit", "share"},   {"times_gmp", "x GMP"},         {"times_scalar", "x scalar"},
            {"gpu_wins_from", "wins from"}};
        if (format != Format::text) columns.push_back({"processor", "processor"});
        return table_of("batch", comparisons, columns, finish);
    }

    Table counts(const std::vector<Comparison>& comparisons) const {
        const auto finish = [](const Comparison& /*comparison*/, const Series& series, std::size_t /*size*/) {
            return std::vector<Cell>{std::llround(series.needs.memory_bytes),
                                     std::llround(series.needs.bus_bytes)};
        };
        return table_of("batch counts", comparisons, {{"memory_bytes", "memory B"}, {"bus_bytes", "bus B"}},
                        finish);
    }

    std::vector<std::string> primes_;
    unsigned degree_ = 1;
    isoforge_operation operation_ = ISOFORGE_OPERATION_MUL;
    Integer exponent_ = 65537;
    std::vector<std::size_t> sizes_;
    std::string svg_path_;
    bool small_ = false;
    cli::Backend backend_ = cli::Backend::automatic;
    Machine machine_;
};

const cli::Registration<BatchSuite> batch_suite(
    "batch", "Bulk field arithmetic on GPUs and in vector lanes, beside their limits and GMP",
    "isoforge-bench batch --prime sike-p751 --op sqr --size 2^20 --svg p751.svg");

}  // namespace
}  // namespace isoforge::bench::bulk
