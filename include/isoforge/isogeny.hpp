// Isogenies in C++: ownership and exceptions over <isoforge/isogeny.h>, which states each contract.
#pragma once

#include <isoforge/isogeny.h>

#include <isoforge/point.hpp>

namespace isoforge {

struct IsogenyOptions {
    isoforge_method method = ISOFORGE_METHOD_AUTO;
    std::uint32_t threads = 1;
    std::uint32_t points = 2;
};

// The primes among which an isogeny hides its degree.
struct DegreeRange {
    DegreeRange(std::uint32_t least_prime, std::uint32_t most_prime) : least(least_prime), most(most_prime) {}

    std::uint32_t least;
    std::uint32_t most;
};

class Isogeny {
public:
    // What one of several threads needs to evaluate an isogeny.
    using Workspace = detail::Storage<void>;

    Isogeny(Field field, std::uint32_t degree, const IsogenyOptions& options = {})
        : Isogeny(std::move(field), DegreeRange(degree, degree), options) {}
    Isogeny(Field field, DegreeRange degrees, const IsogenyOptions& options = {}) : field_(std::move(field)) {
        const isoforge_isogeny_options tagged{sizeof tagged, options.method, options.threads, options.points,
                                              0};
        isoforge_isogeny* isogeny = nullptr;
        throw_if_failed(
            isoforge_isogeny_create_range(&isogeny, field_, degrees.least, degrees.most, &tagged));
        handle_.reset(isogeny);
    }

    operator isoforge_isogeny*() noexcept { return handle_.get(); }

    [[nodiscard]] isoforge_method method() const noexcept { return isoforge_isogeny_method(handle_.get()); }
    [[nodiscard]] std::uint32_t threads() const noexcept { return isoforge_isogeny_threads(handle_.get()); }

    void set_degree(std::uint32_t degree) noexcept { isoforge_isogeny_set_degree(handle_.get(), degree); }
    void set_kernel(const isoforge_point* generator, const isoforge_curve* curve) noexcept {
        isoforge_isogeny_set_kernel(handle_.get(), generator, curve);
    }
    void codomain(isoforge_curve* r) noexcept { isoforge_isogeny_codomain(handle_.get(), r); }
    void evaluate(isoforge_point* images, const isoforge_point* points, std::size_t count = 1) noexcept {
        isoforge_isogeny_evaluate(handle_.get(), images, points, count);
    }
    void evaluate_full_vartime(isoforge_full_point* images, const isoforge_full_point* points,
                               std::size_t count, const isoforge_curve* domain) {
        throw_if_failed(isoforge_isogeny_evaluate_full_vartime(handle_.get(), images, points, count, domain));
    }

    [[nodiscard]] Workspace workspace() const {
        return Workspace(isoforge_isogeny_workspace_size(handle_.get()));
    }
    void evaluate_in(isoforge_point* image, const isoforge_point* point,
                     Workspace& workspace) const noexcept {
        isoforge_isogeny_evaluate_in(handle_.get(), image, point, workspace.at(0));
    }

private:
    struct Destroy {
        void operator()(isoforge_isogeny* isogeny) const noexcept { isoforge_isogeny_destroy(isogeny); }
    };

    Field field_;
    std::unique_ptr<isoforge_isogeny, Destroy> handle_;
};

// A chain of addition_chain() that may be secret, between two public ones.
struct HiddenChain {
    std::uint64_t chain;
    std::uint64_t least;
    std::uint64_t most;
};

inline void clear_prime(const Field& field, isoforge_point* r, const isoforge_point* p, HiddenChain prime,
                        const isoforge_curve* curve) noexcept {
    isoforge_clear_prime(field, r, p, prime.chain, prime.least, prime.most, curve);
}

}  // namespace isoforge
