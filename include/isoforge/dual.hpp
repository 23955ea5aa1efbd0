// Duals in C++: ownership and exceptions over <isoforge/dual.h>, which states each contract.
#pragma once

#include <isoforge/dual.h>

#include <isoforge/chain.hpp>

namespace isoforge {

class Dual {
public:
    // Its time depends on the curves and the kernel.
    Dual(Chain& chain, const isoforge_curve* domain, const isoforge_point* complement = nullptr)
        : field_(chain.field()) {
        isoforge_dual* dual = nullptr;
        throw_if_failed(isoforge_dual_create_vartime(&dual, chain, complement, domain));
        handle_.reset(dual);
    }

    operator isoforge_dual*() noexcept { return handle_.get(); }

    [[nodiscard]] Point kernel() const {
        Point r(field_);
        isoforge_dual_kernel(handle_.get(), r);
        return r;
    }
    void evaluate(isoforge_point* images, const isoforge_point* points, std::size_t count = 1) noexcept {
        isoforge_dual_evaluate(*this, images, points, count);
    }
    void evaluate_full_vartime(isoforge_full_point* images, const isoforge_full_point* points,
                               std::size_t count = 1) {
        throw_if_failed(isoforge_dual_evaluate_full_vartime(*this, images, points, count));
    }

private:
    struct Destroy {
        void operator()(isoforge_dual* dual) const noexcept { isoforge_dual_destroy(dual); }
    };

    Field field_;
    std::unique_ptr<isoforge_dual, Destroy> handle_;
};

}  // namespace isoforge
