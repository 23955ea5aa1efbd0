#include "bench/velu/workload.hpp"

#include <cmath>

#include "bench/support/timing.hpp"
#include "host/library/curve/curve.hpp"
#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::bench {
namespace {

using core::Limb;

// A curve, a generator and two points, and then room for the results.
constexpr std::size_t inputs = 4;
constexpr std::size_t outputs = 3;

core::IsogenyPlan plan_for(const core::Field& field, std::uint32_t degree, unsigned threads) {
    return core::plan_isogeny(field, degree, {ISOFORGE_METHOD_SQRT_VELU, threads});
}

// measure(work) does the work, and returns its cost.
template <class Measure>
Stages run_stages(core::Isogeny& isogeny, const core::Field& field, std::vector<Limb>& values,
                  Measure measure) {
    const auto at = [&](std::size_t i) { return &values[i * core::point_limbs(field)]; };
    return {measure([&] { isogeny.set_kernel(at(1), at(0)); }),
            measure([&] { isogeny.codomain(at(inputs)); }),
            measure([&] { isogeny.evaluate(at(inputs + 1), at(2), 2); }) / 2};
}

// A field of the given modulus that does no arithmetic, and threads that only keep time.
class CountingField final : public core::Field, public core::Dispatcher {
public:
    explicit CountingField(const core::Field& like) : core::Field(like.modulus(), 1, 1, 1) {
        constexpr auto free = [](const core::Field&, Limb*, const Limb*, const Limb*) {};
        set_kernels({.add = free,
                     .sub = free,
                     .mul_wide = [](const core::Field& f, Limb*, const Limb*, const Limb*) { count_half(f); },
                     .sqr_wide = [](const core::Field& f, Limb*, const Limb*) { count_half(f); },
                     .add_wide = free,
                     .sub_wide = free,
                     .reduce = [](const core::Field& f, Limb*, const Limb*) { count_half(f); }},
                    false);
    }

    template <class Work>
    double path_of(const Work& work) {
        clock_ = 0;
        work();
        return clock_;
    }

    // Each task starts when the first of the threads is free.
    void for_each_index(std::size_t count, unsigned threads, core::IndexBody body) override {
        std::vector<double> free_at(threads, clock_);
        for (std::size_t index = 0; index < count; ++index) {
            double& earliest = *std::ranges::min_element(free_at);
            clock_ = earliest;
            body(index, 0);
            earliest = clock_;
        }
        clock_ = std::ranges::max(free_at);
    }

    void halve(Limb* /*r*/, const Limb* /*a*/) const override {}
    [[nodiscard]] core::Mask is_zero(const Limb* /*a*/) const override { return 0; }
    void from_residues(Limb* /*r*/, const Limb* /*residues*/) const override {}
    // Only an inversion asks for this.
    void to_residues(Limb* residues, const Limb* /*a*/) const override {
        std::fill_n(residues, residue_limbs(), 0);
        clock_ += 40;
    }

private:
    static void count_half(const core::Field& f) { static_cast<const CountingField&>(f).clock_ += 0.5; }

    mutable double clock_ = 0;
};

}  // namespace

std::unique_ptr<core::Field> preset_field(std::string_view name, isoforge_kernels kernels) {
    return core::make_field(limbs_of(parse_prime(name)), {.kernels = kernels, .skip_primality_test = true});
}

std::vector<std::uint32_t> degrees_of(const core::Field& field, std::uint32_t bound) {
    std::vector<std::uint32_t> degrees = primes_up_to(bound);
    std::erase_if(degrees, [&](std::uint32_t prime) {
        return prime == 2 || core::remainder_vartime(field.modulus(), prime) != prime - 1;
    });
    return degrees;
}

Stages& Stages::operator+=(const Stages& other) {
    kps += other.kps;
    xisog += other.xisog;
    xeval += other.xeval;
    return *this;
}

Stages time_stages(const core::Field& field, std::uint32_t degree, unsigned threads) {
    core::Isogeny isogeny(field, plan_for(field, degree, threads));
    std::vector<Limb> values((inputs + outputs) * core::point_limbs(field));
    field.set_small(values.data(), 7);
    for (std::size_t at = field.limbs(); at < values.size(); at += field.limbs()) {
        field.sqr(&values[at], &values[at - field.limbs()]);
    }
    return run_stages(isogeny, field, values, [](auto work) { return seconds_of(work); });
}

Stages longest_path(const core::Field& field, std::uint32_t degree, unsigned cores) {
    CountingField counter(field);
    core::Isogeny isogeny(counter, plan_for(counter, degree, cores), &counter);
    std::vector<Limb> values((inputs + outputs) * core::point_limbs(counter));
    return run_stages(isogeny, counter, values, [&](auto work) { return counter.path_of(work); });
}

double paper_speed_up(std::uint32_t degree, unsigned cores) {
    const auto karatsuba = [](double size) { return std::pow(size, std::log2(3)); };
    const double n = cores;
    const double a = std::sqrt(degree - 1) / 2;
    const double b = std::sqrt((degree - 1) / (2 * n));
    const double serial = 52 * karatsuba(a) + 21 * a + 8 * std::log2(a) + 14;
    return serial / (62.0 / 3 * karatsuba(b) + 6 * (n * n - n + 2) * karatsuba(b / n) + 16 * b + 13 * b / n +
                     7 * std::log2(b) + 1.5 * std::log2(n) + 19.5 * n - 12.5);
}

}  // namespace isoforge::bench
