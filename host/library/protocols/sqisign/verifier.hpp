#pragma once

#include <isoforge/chain.hpp>
#include <isoforge/sqisign.hpp>

#include "host/library/parallel/adaptive_threads.hpp"
#include "host/library/protocols/sqisign/claim.hpp"

namespace isoforge::sqisign {

// Only the constructor allocates or throws.
class Verifier {
public:
    Verifier(const Field& field, const SecurityLevel& level, const SqisignOptions& options);

    [[nodiscard]] isoforge_status verify(const isoforge_sqisign_job& job);
    // The last part of that, for a claim whose bases are lifted: whether the response leads to a commitment
    // that hashes to the challenge.
    [[nodiscard]] bool accepts_response(Claim& claim);

private:
    [[nodiscard]] bool walk_challenge();
    [[nodiscard]] bool walk_short_steps(Claim& claim);
    [[nodiscard]] bool is_basis_of_four_torsion(Claim& claim);
    [[nodiscard]] bool walk_surfaces(Claim& claim);
    [[nodiscard]] bool hashes_to_challenge(const Claim& claim, const isoforge_curve* commitment);

    void double_times(isoforge_point* p, std::uint32_t times, const isoforge_curve* curve) const;
    [[nodiscard]] bool has_order_two(const isoforge_point* p, const isoforge_curve* curve);
    void in_two_parts(core::FunctionRef<void(std::size_t part)> work);

    Field f_;
    Curves curves_;
    const SecurityLevel& level_;
    Chain challenge_chain_;
    SurfaceChain response_chain_;
    unsigned threads_;
    core::AdaptiveThreads adaptive_threads_;
    Claim claim_;
    FullPoints columns_;  // the matrix times the basis
    FullPoints kernel_;
    Points points_;  // a basis, a generator of the short steps, and a multiple of that
    Point doubled_;
    CurveArray codomain_;
    Element x_;
};

}  // namespace isoforge::sqisign
