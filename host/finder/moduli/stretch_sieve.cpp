#include "host/finder/moduli/stretch_sieve.hpp"

#include <algorithm>

#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {
namespace {

// The roots modulo one prime cost as much as some 40 candidates, and about one number in ten is a prime.
constexpr std::uint64_t places_for_each_unit_of_bound = 4;
constexpr std::uint64_t shortest_sieved_stretch = 1024;

std::optional<RationalPolynomial> polynomial_if_known(const Expression& value,
                                                      std::span<const RationalPolynomial> variables) {
    for (std::size_t i = variables.size(); i < value.variables().size(); ++i) {
        if (value.uses(i)) return std::nullopt;
    }
    return value.polynomial_at(variables);
}

}  // namespace

std::vector<StretchSieve::SmoothCall> StretchSieve::calls_in(const Expression& value,
                                                             std::span<const RationalPolynomial> variables,
                                                             std::uint64_t length) {
    if (length < shortest_sieved_stretch) return {};
    const mpq_class most =
        std::min<std::uint64_t>(length / places_for_each_unit_of_bound, trial_division_bound);
    const auto all = value.calls_of("smooth");
    std::vector<SmoothCall> calls;
    for (std::size_t i = 0; i < all.size() && calls.size() < 2; ++i) {
        auto argument = polynomial_if_known(all[i][0], variables);
        const auto bound = polynomial_if_known(all[i][1], variables);
        if (!argument || argument->size() == 1 || !bound || bound->size() > 1) continue;
        if (const mpq_class& b = bound->front(); b.get_den() == 1 && b >= 2 && b <= most)
            calls.push_back({i, std::move(*argument), static_cast<std::uint32_t>(b.get_num().get_ui())});
    }
    return calls;
}

StretchSieve::StretchSieve(Expression value, std::span<const SmoothCall> calls, std::uint64_t length,
                           const std::atomic<bool>& stop)
    : value_(std::move(value)) {
    for (const SmoothCall& call : calls) {
        positions_.push_back(call.position);
        sieves_.emplace_back(call.argument, call.bound, length, stop);
    }
}

// Finds the most bits that are shown to be too few, by steps that double and then halve.
std::uint32_t StretchSieve::least_logarithm(const Block& block, const Wanted& is_wanted,
                                            std::vector<SmoothCap> caps) const {
    caps.push_back({positions_.back(), 1});
    const auto are_too_few = [&](unsigned bits) {
        caps.back().most = sieves_.back().most_at(bits);
        const std::optional<Bounds> bounds = value_.bounds_at(block.variables, caps);
        return bounds && !is_wanted(*bounds);
    };
    if (!are_too_few(0)) return 0;
    unsigned bits = 0;
    unsigned step = 64;
    for (; bits < Expression::max_bits && are_too_few(bits + step); step *= 2) bits += step;
    while ((step /= 2) > 0) bits += are_too_few(bits + step) ? step : 0;
    return bits * SmoothnessSieve::units_in_a_bit + 1;
}

void StretchSieve::strike(Block& block, const Wanted& is_wanted) const {
    if (block.offsets.empty()) return;
    thread_local std::array<std::vector<std::uint32_t>, 2> logarithms;
    for (std::size_t i = 0; i < sieves_.size(); ++i) {
        logarithms[i].resize(block.offsets.back() + 1);
        sieves_[i].fill(logarithms[i], block.first);
    }
    const std::span<const std::uint32_t> first = logarithms[0];
    if (sieves_.size() == 1) {
        const std::uint32_t least = least_logarithm(block, is_wanted, {});
        std::erase_if(block.offsets, [&](std::uint32_t offset) { return first[offset] < least; });
        return;
    }
    const std::span<const std::uint32_t> second = logarithms[1];
    constexpr unsigned bits_a_grade = 8;              // with single bits, a scan took six times as long
    std::vector<std::optional<std::uint32_t>> least;  // by the grade of the first, as those come up
    std::erase_if(block.offsets, [&](std::uint32_t offset) {
        const unsigned grade = first[offset] / (bits_a_grade * SmoothnessSieve::units_in_a_bit) + 1;
        if (grade >= least.size()) least.resize(grade + 1);
        std::optional<std::uint32_t>& known = least[grade];
        if (!known)
            known = least_logarithm(block, is_wanted,
                                    {{positions_[0], sieves_[0].most_at(grade * bits_a_grade)}});
        return second[offset] < *known;
    });
}

}  // namespace isoforge::moduli
