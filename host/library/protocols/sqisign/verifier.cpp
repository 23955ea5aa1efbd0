#include "host/library/protocols/sqisign/verifier.hpp"

#include <algorithm>

#include "host/library/protocols/sqisign/shake.hpp"

namespace isoforge::sqisign {

// One chain of the greatest length serves every challenge, whose curve is then found along the way.
Verifier::Verifier(const Field& field, const SecurityLevel& level, const SqisignOptions& options)
    : f_(field),
      curves_(f_),
      level_(level),
      challenge_chain_(
          f_, std::array{PrimePower{2, level.two_power}},
          {.threads = options.threads, .scalar_bits = level.challenge_bits(), .walks = options.signatures}),
      response_chain_(f_, level.response_bits, {.threads = options.threads, .lanes = options.lanes}),
      threads_(std::min({options.threads, core::available_cores(), 2U})),
      claim_(f_, level),
      columns_(f_, 2),
      kernel_(f_, 4),
      points_(f_, 5),
      doubled_(f_),
      codomain_(f_, 2),
      x_(f_) {}

isoforge_status Verifier::verify(const isoforge_sqisign_job& job) {
    if (const isoforge_status status = claim_.open(job); status != ISOFORGE_OK) return status;
    if (!walk_challenge()) return ISOFORGE_INVALID_SIGNATURE;
    std::array<bool, 2> has_basis{};
    in_two_parts([&](std::size_t part) {
        const auto half = static_cast<ResponseHalf>(part);
        const bool is_unused = half == auxiliary_half && claim_.signature().steps == 0;
        has_basis[half] =
            is_unused || (claim_.find_basis(half, claim_.torsion_bits(half)) && claim_.lift_basis(half));
    });
    return has_basis[0] && has_basis[1] && accepts_response(claim_) ? ISOFORGE_OK
                                                                    : ISOFORGE_INVALID_SIGNATURE;
}

bool Verifier::walk_challenge() {
    if (isoforge_chain_walk_scalar(challenge_chain_, nullptr, nullptr, 0, claim_.signature().challenge.data(),
                                   claim_.basis(challenge_half), claim_.key()) != ISOFORGE_OK ||
        challenge_chain_.kernel_has_origin() ||
        isoforge_chain_partial_codomain(challenge_chain_, codomain_[0], claim_.challenge_length()) !=
            ISOFORGE_OK) {
        return false;
    }
    claim_.set_challenge_curve(codomain_[0]);
    return true;
}

bool Verifier::accepts_response(Claim& claim) {
    const Signature& signature = claim.signature();
    in_two_parts([&](std::size_t column) {
        isoforge_full_point_combine_vartime(f_, columns_[column], claim.lift(challenge_half, 0),
                                            claim.lift(challenge_half, 1), signature.matrix[0][column].data(),
                                            signature.matrix[1][column].data(), signature.matrix_bits(),
                                            claim.curve(challenge_half));
    });
    if (signature.short_steps > 0 && !walk_short_steps(claim)) return false;
    if (signature.steps == 0)
        return is_basis_of_four_torsion(claim) && hashes_to_challenge(claim, claim.curve(challenge_half));
    return walk_surfaces(claim) && hashes_to_challenge(claim, codomain_[0]);
}

// An honest signature has very few of these, so they take no strategy.
bool Verifier::walk_short_steps(Claim& claim) {
    const Signature& signature = claim.signature();
    isoforge_curve* const curve = claim.curve(challenge_half);
    isoforge_point* const generator = points_[3];
    isoforge_point* const kernel = points_[4];
    isoforge_project_basis(f_, points_[0], columns_[0], curve);
    const bool is_first_column_even = (signature.matrix[0][0][0] | signature.matrix[1][0][0]) % 2 == 0;
    curves_.copy(generator, points_[is_first_column_even ? 1 : 0]);
    double_times(generator, signature.steps + 2, curve);
    for (std::uint32_t left = signature.short_steps; left-- > 0;) {
        curves_.copy(kernel, generator);
        double_times(kernel, left, curve);
        const bool is_first = left + 1 == signature.short_steps;
        if (is_first && (!has_order_two(kernel, curve) || !curves_.x(x_, kernel) || f_.is_zero(x_)))
            return false;
        two_isogeny(f_, curve, kernel, points_[0], 4);
    }
    return isoforge_lift_basis(f_, columns_[0], points_[0], curve) == ISOFORGE_OK;
}

bool Verifier::is_basis_of_four_torsion(Claim& claim) {
    const isoforge_curve* const curve = claim.curve(challenge_half);
    for (const std::size_t i : {0, 1}) {
        isoforge_project(f_, points_[i], columns_[i]);
        double_times(points_[i], 1, curve);
        if (!has_order_two(points_[i], curve)) return false;
    }
    return !curves_.equal(points_[0], points_[1]);
}

// The walk checks that the generators give a basis on each curve. In any other splitting, or on the second
// factor, a forger would have more curves to choose from.
bool Verifier::walk_surfaces(Claim& claim) {
    const std::size_t size = isoforge_full_point_size(f_);
    for (const std::size_t i : {0, 1}) {
        std::memcpy(kernel_[2 * i + challenge_half], columns_[i], size);
        std::memcpy(kernel_[2 * i + auxiliary_half], claim.lift(auxiliary_half, i), size);
    }
    if (isoforge_surface_chain_walk(response_chain_, nullptr, nullptr, 0, kernel_[0], claim.signature().steps,
                                    2, claim.curve(challenge_half)) != ISOFORGE_OK)
        return false;
    isoforge_surface_chain_codomain(response_chain_, codomain_[0]);
    return response_chain_.is_kani_split();
}

bool Verifier::hashes_to_challenge(const Claim& claim, const isoforge_curve* commitment) {
    std::array<std::uint8_t, 4 * max_part_bytes> room{};
    const std::span invariants = std::span(room).first(4 * level_.part_bytes);
    isoforge_curve_j_invariant(f_, x_, claim.key());
    f_.encode(invariants.first(2 * level_.part_bytes), x_);
    isoforge_curve_j_invariant(f_, x_, commitment);
    f_.encode(invariants.last(2 * level_.part_bytes), x_);

    const std::span digest = invariants.first(level_.part_bytes);
    shake256(digest, {invariants, claim.signature().message});
    for (std::uint32_t i = 1; i < level_.hashes; ++i) shake256(digest, {digest});
    const std::uint32_t bits = level_.challenge_bits();
    digest[bits / 8] &= (1U << bits % 8) - 1;
    std::ranges::fill(digest.subspan(bits / 8 + 1), 0);
    return std::ranges::equal(claim.signature().challenge, digest.first(level_.challenge_bytes));
}

void Verifier::double_times(isoforge_point* p, std::uint32_t times, const isoforge_curve* curve) const {
    for (std::uint32_t i = 0; i < times; ++i) curves_.xdbl(p, p, curve);
}

bool Verifier::has_order_two(const isoforge_point* p, const isoforge_curve* curve) {
    curves_.xdbl(doubled_, p, curve);
    return !curves_.is_infinity(p) && curves_.is_infinity(doubled_);
}

void Verifier::in_two_parts(core::FunctionRef<void(std::size_t part)> work) {
    if (threads_ > 1)
        return adaptive_threads_.for_each_index(2, threads_,
                                                [&](std::size_t part, unsigned /*thread*/) { work(part); });
    work(0);
    work(1);
}

}  // namespace isoforge::sqisign
