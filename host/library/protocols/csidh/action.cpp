// What the two walks share.
#include "host/library/protocols/csidh/action.hpp"

#include "host/library/protocols/csidh/validation.hpp"

namespace isoforge::csidh {
namespace {

// Where the prime times the bytes of an element times the number of isogenies is larger than this, keeping
// them would take much memory, and building one again costs little beside using it.
constexpr std::size_t largest_isogeny_to_keep = 1 << 26;

}  // namespace

GroupAction::GroupAction(const Parameters& parameters, const KeySpace& space, const CsidhOptions& options,
                         Chance& chance)
    : parameters_(parameters),
      space_(space),
      options_(options),
      chance_(chance),
      costs_(ActionCosts::counted(parameters)),
      isogenies_(parameters.primes().size()) {}

void GroupAction::apply(isoforge_curve* curve, std::span<const std::int16_t> exponents) {
    if (options_.variant == ISOFORGE_CSIDH_FAST) return apply_vartime(curve, exponents);
    apply_in_constant_time(curve, exponents, true);
}

// The constant-time walk multiplies a random point by nearly all of p + 1 anyway, if it has a step to take.
Curve GroupAction::apply_to_key(const isoforge_element* a, std::span<const std::int16_t> exponents) {
    if (options_.variant == ISOFORGE_CSIDH_CONSTANT_TIME && space_.bits() > 0 &&
        lacks_only_spot_check_vartime(parameters_, a)) {
        Curve curve = parameters_.curves().curve(a);
        apply_in_constant_time(curve, exponents, false);
        return curve;
    }
    Curve curve = valid_curve_vartime(parameters_, a, &chance_);
    apply(curve, exponents);
    return curve;
}

GroupAction::Side GroupAction::sample(isoforge_point* p, const isoforge_curve* curve) {
    parameters_.sample(p, chance_);
    return chance_.reveal(parameters_.curves().is_on_curve(p, curve)) ? on_curve : on_twist;
}

void GroupAction::step(isoforge_curve* codomain, isoforge_point* images, const PrimeBatch& batch,
                       std::uint32_t prime, const Points& stack, std::size_t height,
                       const isoforge_curve* curve) {
    const bool is_fast = options_.variant == ISOFORGE_CSIDH_FAST;
    const DegreeRange degrees(parameters_.primes()[batch.first], parameters_.primes()[batch.end - 1]);
    // On busy cores, every wait for a thread could lose a time slice.
    const bool stands_down = !threads_.would_pay();
    std::optional<Isogeny>& isogeny = isogenies_[batch.first][stands_down ? 1 : 0];
    if (!isogeny) {
        const std::uint32_t usual_points = is_fast ? 2 : 3;
        isogeny.emplace(parameters_.field(), degrees,
                        IsogenyOptions{options_.method, stands_down ? 1 : options_.threads, usual_points});
    }
    const auto compute = [&] {
        isogeny->set_degree(prime);
        isogeny->set_kernel(stack[height], curve);
        isogeny->evaluate(images, stack[0], height);
        isogeny->codomain(codomain);
    };
    stands_down ? threads_.alone(compute) : compute();
    const std::size_t count = is_fast ? isogenies_.size() : space_.batches().size();
    if (degrees.most * parameters_.field().encoded_size() * count > largest_isogeny_to_keep) isogeny.reset();
}

}  // namespace isoforge::csidh
