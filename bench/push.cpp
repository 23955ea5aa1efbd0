// Points a second through a walked chain, from host memory to host memory, on the CPU and on a GPU.
#include "bench/support/gpu_options.hpp"
#include "bench/support/timing.hpp"
#include "host/library/chain/factors.hpp"
#include "host/library/push/point_map.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/open_gpu.hpp"

namespace isoforge::bench {
namespace {

using cli::Cell;
using core::Action;
using core::Limb;
using Limbs = std::vector<Limb>;

struct Case {
    std::string prime;
    unsigned ext;
    std::string degree;
};

// The points repeat after so many, which lets the CPU check every image. It is a prime, so no tile repeats
// another.
constexpr std::size_t period = 127;
constexpr std::size_t cpu_points_a_thread = 256;
constexpr std::size_t simulated_points = 33;
constexpr std::size_t max_point_bytes = std::size_t{1} << 31;

// A chain from y^2 = x^3 + x, which is supersingular for p = 3 mod 4, and the images that it should give.
class WalkedChain {
public:
    WalkedChain(const Case& wanted, unsigned threads)
        : field_(cli::FieldCache().field_of(wanted.prime, wanted.ext)), size_(core::point_limbs(*field_)) {
        const core::Field& f = *field_;
        const Integer order = parse_prime(wanted.prime) + 1;
        const Integer degree = parse_natural(wanted.degree);
        if (order % 4 != 0 || degree < 2 || order % degree != 0) {
            throw InputError("--degree: {} must divide p + 1, for a prime that is 3 mod 4",
                             excerpt(wanted.degree));
        }
        const core::Factorisation found = core::factor_vartime(limbs_of(degree));
        if (!found.is_complete) throw InputError("--degree: it has a prime factor past the limit of 2^26");
        Limbs curve(size_);
        static_cast<void>(core::set_curve(f, curve.data(), f.zero()));
        const Limbs kernel = point_of_order(found.factors, order / degree, curve);
        chain_.emplace(f, found.factors, core::ChainOptions{.threads = threads});
        static_cast<void>(chain_->walk(nullptr, nullptr, 0, kernel.data(), curve.data()));

        points_.resize(period * size_);
        for (std::size_t i = 0; i < period; ++i) static_cast<void>(sample(&points_[i * size_], curve));
        images_.resize(points_.size());
        chain_->evaluate(images_.data(), points_.data(), period);
    }

    [[nodiscard]] core::Chain& chain() { return *chain_; }

    // The least time of push(images, points, count), whose images are then checked.
    template <class Push>
    double seconds(std::size_t count, int runs, const Push& push) const {
        if (count > max_point_bytes / (size_ * sizeof(Limb)))
            throw InputError("--size: {} points are over 2 GiB", count);
        Limbs points(count * size_);
        for (std::size_t i = 0; i < points.size(); ++i) points[i] = points_[i % points_.size()];
        Limbs images(points.size());
        const double least = least_seconds(runs, [&] { push(images.data(), points.data(), count); });
        for (std::size_t i = 0; i < count; ++i) {
            if (core::points_equal(*field_, &images[i * size_], &images_[i % period * size_]) == 0) {
                throw std::runtime_error(fmt::format("the image of point {} is wrong", i));
            }
        }
        return least;
    }

private:
    bool sample(Limb* point, const Limbs& curve) {
        return core::sample_point_vartime(*field_, point, curve.data(), false, seed_);
    }

    Limbs point_of_order(std::span<const core::PrimePower> order, const Integer& cofactor,
                         const Limbs& curve) {
        std::vector<std::uint8_t> scalar((bit_length(cofactor) + 7) / 8);
        core::limbs_to_bytes(scalar, limbs_of(cofactor).data());
        Limbs point(size_);
        for (int tries = 0; tries < 200 && sample(point.data(), curve); ++tries) {
            core::ladder(*field_, point.data(), point.data(), {scalar.data(), bit_length(cofactor)},
                         curve.data());
            if (core::has_order_vartime(*field_, point.data(), order, curve.data())) return point;
        }
        throw InputError("--degree: found no point of that order on y^2 = x^3 + x");
    }

    std::shared_ptr<const core::Field> field_;
    std::size_t size_;
    std::uint64_t seed_ = 1;
    std::optional<core::Chain> chain_;
    Limbs points_;
    Limbs images_;
};

class PushSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.text("--prime", "P", own_.prime, "A preset or an expression, 3 mod 4; needs --degree");
        options.number("--ext", own_.ext, 1, 2, "1 for Fp, 2 for Fp2 (the default)");
        options.text("--degree", "N", own_.degree, "A smooth divisor of p + 1");
        options.add(
            "--size", "N", "Points for the GPU; may be repeated (default: 2^10, 2^14 and 2^18)",
            [this](const std::string& text) { sizes_.push_back(parse_bounded(text, 1, max_point_bytes)); },
            cli::Options::repeated);
        declare_small(options, small_);
        options.threads(threads_);
        cli::declare_backend(options, backend_);
    }

    int run(cli::Format format) override {
        if (own_.prime.empty() != own_.degree.empty())
            throw InputError("give both --prime and --degree, or neither");
        std::vector<Case> cases{{"sike-p434", 2, "2^216"},
                                {"sike-p751", 2, "2^372"},
                                {"sike-p751", 2, "3^239"},
                                {"csidh-512", 1, "587"}};
        if (small_) cases = {{"431", 2, "2^4*3^3"}};
        if (!own_.prime.empty()) cases.assign(1, own_);
        if (const auto gpus = cli::choose_gpus(backend_, 1); !gpus.empty()) {
            gpu_ = gpus.front();
            device_ = cli::open_gpu(gpu_);
        }
        if (sizes_.empty()) {
            sizes_ = small_ || gpu_.simulated() ? std::vector{simulated_points}
                                                : std::vector<std::size_t>{1 << 10, 1 << 14, 1 << 18};
        }

        cli::Table table = empty_table();
        for (const Case& wanted : cases) {
            try {
                measure(wanted, table);
            } catch (const Error& error) {
                if (error.status() == ISOFORGE_DEVICE_FAILED) throw;
                throw InputError("{}: {}", excerpt(wanted.prime), error.what());
            }
        }
        table.print(format);
        return cli::done;
    }

private:
    [[nodiscard]] cli::Table empty_table() const {
        std::vector<cli::Table::Column> columns;
        for (const char* key : {"prime", "ext", "degree", "device", "kernels", "points"})
            columns.push_back({key, key});
        if (gpu_.simulated()) {
            for (const char* key : {"products", "squares", "sums", "moves"}) columns.push_back({key, key});
            return {"push counts", columns};
        }
        columns.insert(columns.end(), {{"per_second", "points/s"}, {"times_cpu", "x CPU"}});
        return {"push", columns};
    }

    void measure(const Case& wanted, cli::Table& table) const {
        WalkedChain walk(wanted, threads_);
        const auto add = [&](const std::string& device, const Cell& kernels, std::size_t points,
                             std::vector<Cell> row) {
            row.insert(row.begin(), {wanted.prime, wanted.ext, wanted.degree, device, kernels, points});
            table.add(row);
        };
        double cpu_rate = 0;
        if (!gpu_.simulated()) {
            const std::size_t count = cpu_points_a_thread * threads_;
            const auto on_cpu = [&](auto... arguments) { walk.chain().evaluate(arguments...); };
            cpu_rate = static_cast<double>(count) / walk.seconds(count, 3, on_cpu);
            add(fmt::format("CPU, {} threads", threads_), {}, count,
                {Cell(cpu_rate, "{:.3e}"), Cell(1.0, "{:.1f}")});
        }
        if (!device_) return;

        core::Batch batch(walk.chain().field(), device_.get(),
                          {0, threads_, 0, best_specialisation(), nullptr});
        const auto on_gpu = [&](auto... arguments) {
            core::PointMap(walk.chain()).push(batch, arguments...);
        };
        for (const std::size_t count : sizes_) {
            const double rate =
                static_cast<double>(count) / walk.seconds(count, gpu_.simulated() ? 1 : 3, on_gpu);
            const char* const kernels = batch.engine().kernels();
            if (gpu_.simulated()) {
                add(gpu_.name, kernels, count, counts_of(walk.chain()));
            } else {
                add(gpu_.name, kernels, count, {Cell(rate, "{:.3e}"), Cell(rate / cpu_rate, "{:.1f}")});
            }
        }
    }

    static std::vector<Cell> counts_of(const core::Chain& chain) {
        auto steps = core::PointMap(chain).count_steps();
        return {steps[Action::multiply], steps[Action::square], steps[Action::add] + steps[Action::subtract],
                steps[Action::load] + steps[Action::store]};
    }

    Case own_{"", 2, ""};
    std::vector<std::size_t> sizes_;
    bool small_ = false;
    unsigned threads_ = 1;
    cli::Backend backend_ = cli::Backend::automatic;
    gpu::DeviceInfo gpu_;
    std::shared_ptr<core::Device> device_;
};

const cli::Registration<PushSuite> push_suite(
    "push", "Points a second through a chain of isogenies, on the CPU and on a GPU",
    "isoforge-bench push --prime sike-p751 --degree 3^239 --size 2^16");

}  // namespace
}  // namespace isoforge::bench
