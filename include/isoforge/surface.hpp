// Chains of surfaces in C++: ownership and exceptions over <isoforge/surface.h>, which states each contract.
#pragma once

#include <isoforge/surface.h>

#include <isoforge/point.hpp>

namespace isoforge {

// `CurveArray product(field, 2)` allocates. Set its curves before use.
using CurveArray = detail::Array<isoforge_curve, isoforge_curve_size>;

struct SurfaceOptions {
    std::uint32_t threads = 1;
    std::uint32_t points = 0;
    isoforge_planner planner = ISOFORGE_PLANNER_AUTO;
    isoforge_lanes lanes = ISOFORGE_LANES_AUTO;
    const isoforge_costs* costs = nullptr;
    const isoforge_schedule* schedule = nullptr;
};

class SurfaceChain {
public:
    SurfaceChain(Field field, std::uint32_t most_steps, const SurfaceOptions& options = {})
        : field_(std::move(field)) {
        const isoforge_surface_options tagged{sizeof tagged,   options.threads, options.points,
                                              options.planner, options.lanes,   options.costs,
                                              options.schedule};
        isoforge_surface_chain* chain = nullptr;
        throw_if_failed(isoforge_surface_chain_create(&chain, field_, most_steps, &tagged));
        handle_.reset(chain);
    }

    operator isoforge_surface_chain*() noexcept { return handle_.get(); }
    operator const isoforge_surface_chain*() const noexcept { return handle_.get(); }

    [[nodiscard]] std::uint32_t threads() const noexcept { return isoforge_surface_chain_threads(*this); }

    // `kernel` is the halves of T1, then those of T2. The second form pushes points, which come as halves
    // too.
    void walk(const FullPoints& kernel, std::uint32_t n, std::uint32_t extra, const CurveArray& domain) {
        check_sizes(kernel.size() == 4 && domain.size() == 2);
        throw_if_failed(
            isoforge_surface_chain_walk(*this, nullptr, nullptr, 0, kernel[0], n, extra, domain[0]));
    }
    void walk(Points& images, const FullPoints& points, const FullPoints& kernel, std::uint32_t n,
              std::uint32_t extra, const CurveArray& domain) {
        check_sizes(kernel.size() == 4 && domain.size() == 2);
        throw_if_failed(isoforge_surface_chain_walk(*this, images[0], points[0], count_pairs(images, points),
                                                    kernel[0], n, extra, domain[0]));
    }

    void evaluate(Points& images, const FullPoints& points) {
        throw_if_failed(
            isoforge_surface_chain_evaluate(*this, images[0], points[0], count_pairs(images, points)));
    }
    [[nodiscard]] CurveArray codomain() const {
        CurveArray r(field_, 2);
        isoforge_surface_chain_codomain(*this, r[0]);
        return r;
    }
    [[nodiscard]] bool is_kani_split() const noexcept {
        return isoforge_surface_chain_is_kani_split(*this) != 0;
    }

private:
    struct Destroy {
        void operator()(isoforge_surface_chain* chain) const noexcept {
            isoforge_surface_chain_destroy(chain);
        }
    };

    static void check_sizes(bool are_right) {
        if (!are_right) throw Error(ISOFORGE_WRONG_LENGTH);
    }
    static std::size_t count_pairs(const Points& images, const FullPoints& points) {
        check_sizes(images.size() == points.size() && points.size() % 2 == 0);
        return points.size() / 2;
    }

    Field field_;
    std::unique_ptr<isoforge_surface_chain, Destroy> handle_;
};

}  // namespace isoforge
