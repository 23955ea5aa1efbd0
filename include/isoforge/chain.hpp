// Chains in C++: ownership, spans and exceptions over <isoforge/chain.h>, which states each contract.
#pragma once

#include <isoforge/chain.h>

#include <isoforge/point.hpp>
#include <optional>

namespace isoforge {

// The prime factors of a little-endian degree.
[[nodiscard]] inline std::vector<PrimePower> factor_vartime(std::span<const std::uint8_t> n) {
    std::vector<PrimePower> factors(n.size() + 16);
    std::size_t count = factors.size();
    throw_if_failed(isoforge_factor_vartime(factors.data(), &count, n.data(), n.size(), ISOFORGE_MAX_DEGREE));
    factors.resize(count);
    return factors;
}

// One step of degree 2. The images replace the points.
inline void two_isogeny(const Field& field, isoforge_curve* codomain, const isoforge_point* kernel,
                        isoforge_point* points = nullptr, std::size_t count = 0) noexcept {
    isoforge_two_isogeny(field, codomain, points, points, count, kernel);
}

// Copies share one immutable table.
class Basis {
public:
    // `points` are P, Q and P - Q.
    Basis(Field field, const Points& points, const isoforge_curve* curve, std::size_t scalar_bits)
        : field_(std::move(field)), scalar_bits_(scalar_bits) {
        if (points.size() != 3) throw Error(ISOFORGE_WRONG_LENGTH);
        isoforge_basis* basis = nullptr;
        throw_if_failed(isoforge_basis_create(&basis, field_, points[0], curve, scalar_bits));
        handle_.reset(basis, isoforge_basis_destroy);
    }

    operator const isoforge_basis*() const noexcept { return handle_.get(); }
    [[nodiscard]] std::size_t scalar_bits() const noexcept { return scalar_bits_; }

    void ladder(isoforge_point* r, std::span<const std::uint8_t> k) const {
        isoforge_basis_ladder(*this, r, Scalar(k, scalar_bits_).bytes);
    }

private:
    Field field_;
    std::size_t scalar_bits_;
    std::shared_ptr<const isoforge_basis> handle_;
};

struct ChainOptions {
    isoforge_method method = ISOFORGE_METHOD_AUTO;
    std::uint32_t threads = 1;
    std::uint32_t points = 0;
    isoforge_planner planner = ISOFORGE_PLANNER_AUTO;
    std::size_t scalar_bits = 0;
    std::optional<Basis> basis = std::nullopt;
    const isoforge_costs* costs = nullptr;
    const isoforge_schedule* schedule = nullptr;
    std::size_t walks = 0;
};

class Chain {
public:
    Chain(Field field, std::span<const PrimePower> degree, const ChainOptions& options = {})
        : field_(std::move(field)),
          basis_(options.basis),
          scalar_bits_(basis_ ? basis_->scalar_bits() : options.scalar_bits) {
        const isoforge_basis* const basis = basis_ ? static_cast<const isoforge_basis*>(*basis_) : nullptr;
        const isoforge_chain_options tagged{
            sizeof tagged,       options.method, options.threads, options.points,   options.planner,
            options.scalar_bits, basis,          options.costs,   options.schedule, options.walks};
        isoforge_chain* chain = nullptr;
        throw_if_failed(isoforge_chain_create(&chain, field_, degree.data(), degree.size(), &tagged));
        handle_.reset(chain);
    }

    operator isoforge_chain*() noexcept { return handle_.get(); }
    operator const isoforge_chain*() const noexcept { return handle_.get(); }

    [[nodiscard]] std::uint32_t threads() const noexcept { return isoforge_chain_threads(*this); }

    // Each walk pushes `count` points, which may be none. `images` may be `points`.
    void walk(isoforge_point* images, const isoforge_point* points, std::size_t count,
              const isoforge_point* kernel, const isoforge_curve* curve) {
        throw_if_failed(isoforge_chain_walk(*this, images, points, count, kernel, curve));
    }
    // From P + [k]Q on the fixed basis.
    void walk(isoforge_point* images, const isoforge_point* points, std::size_t count,
              std::span<const std::uint8_t> k) {
        throw_if_failed(isoforge_chain_walk_scalar(*this, images, points, count,
                                                   Scalar(k, scalar_bits_).bytes, nullptr, nullptr));
    }
    // The same where `basis` is P, Q and P - Q.
    void walk(isoforge_point* images, const isoforge_point* points, std::size_t count,
              std::span<const std::uint8_t> k, const Points& basis, const isoforge_curve* curve) {
        if (basis.size() != 3) throw Error(ISOFORGE_WRONG_LENGTH);
        throw_if_failed(isoforge_chain_walk_scalar(*this, images, points, count,
                                                   Scalar(k, scalar_bits_).bytes, basis[0], curve));
    }

    // The same three for the codomain alone, or for points that their images replace.
    void walk(const isoforge_point* kernel, const isoforge_curve* curve, isoforge_point* points = nullptr,
              std::size_t count = 0) {
        walk(points, points, count, kernel, curve);
    }
    void walk(std::span<const std::uint8_t> k, isoforge_point* points = nullptr, std::size_t count = 0) {
        walk(points, points, count, k);
    }
    void walk(std::span<const std::uint8_t> k, const Points& basis, const isoforge_curve* curve,
              isoforge_point* points = nullptr, std::size_t count = 0) {
        walk(points, points, count, k, basis, curve);
    }

    void evaluate(isoforge_point* images, const isoforge_point* points, std::size_t count = 1) noexcept {
        isoforge_chain_evaluate(*this, images, points, count);
    }
    void evaluate_full_vartime(isoforge_full_point* images, const isoforge_full_point* points,
                               std::size_t count, const isoforge_curve* domain) {
        throw_if_failed(isoforge_chain_evaluate_full_vartime(*this, images, points, count, domain));
    }
    [[nodiscard]] Curve partial_codomain(std::uint32_t e) const {
        Curve r(field_);
        throw_if_failed(isoforge_chain_partial_codomain(*this, r, e));
        return r;
    }
    [[nodiscard]] bool kernel_has_origin() const noexcept {
        return isoforge_chain_kernel_has_origin(*this) != 0;
    }
    [[nodiscard]] const Field& field() const noexcept { return field_; }
    [[nodiscard]] Element j_invariant() const {
        Element j(field_);
        isoforge_chain_j_invariant(*this, j);
        return j;
    }
    [[nodiscard]] Curve codomain() const {
        Curve r(field_);
        throw_if_failed(isoforge_chain_codomain(*this, r));
        return r;
    }
    void coefficients(isoforge_element* a, isoforge_element* c) const noexcept {
        isoforge_chain_coefficients(*this, a, c);
    }

private:
    struct Destroy {
        void operator()(isoforge_chain* chain) const noexcept { isoforge_chain_destroy(chain); }
    };

    Field field_;
    std::optional<Basis> basis_;
    std::size_t scalar_bits_;
    std::unique_ptr<isoforge_chain, Destroy> handle_;
};

}  // namespace isoforge
