#pragma once

#include "host/library/chain/chain.hpp"
#include "host/library/curve/full_images.hpp"

struct isoforge_dual {};

namespace isoforge::core {

// Pushes full points through the last walk of a chain.
isoforge_status evaluate_full_vartime(Chain& chain, Limb* images, const Limb* points, std::size_t count,
                                      const Limb* domain);

// A chain back from the codomain, and then the isomorphism onto the domain's own model. <isoforge/dual.h>
// states the contract. Only the constructor allocates or throws.
class DualChain final : public isoforge_dual {
public:
    DualChain(Chain& forward, const Limb* complement, const Limb* domain);

    void write_kernel(Limb* r) const { copy_point(f_, r, kernel_.data()); }
    void evaluate(Limb* images, const Limb* points, std::size_t count);
    isoforge_status evaluate_full_vartime(Limb* images, const Limb* points, std::size_t count);

private:
    [[nodiscard]] bool find_kernel(Chain& forward);
    [[nodiscard]] bool find_isomorphism(Chain& forward);
    void find_sign(Chain& forward);

    const Field& f_;
    std::vector<PrimePower> degree_;
    std::vector<std::uint8_t> degree_bytes_;
    Chain back_;
    SecretLimbs from_, to_;  // the curves
    SecretLimbs kernel_;
    SecretLimbs slope_, offset_;  // the isomorphism is x -> slope x + offset
    bool is_negated_ = false;
};

}  // namespace isoforge::core
