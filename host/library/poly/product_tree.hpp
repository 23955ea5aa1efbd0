// The product of many small polynomials, on one thread or on a team.
#pragma once

#include "host/library/parallel/team.hpp"
#include "host/library/poly/ring.hpp"

namespace isoforge::core {

// `count` >= 1 factors of degree + 1 coefficients each, in a row.
struct FactorRow {
    const Limb* data;
    std::size_t count;
    std::size_t degree;

    [[nodiscard]] std::size_t product_size() const { return count * degree + 1; }
};

void multiply_all(const PolynomialRing& ring, Limb* r, FactorRow factors, Scratch scratch);

// The same product, with its factors written on demand by write(first, count, out). Each thread takes a
// subtree, and each merge above those is three independent products, or slices of one in the ring's Rns.
class SharedProduct {
public:
    // Takes its memory from `shared`.
    SharedProduct(const PolynomialRing& ring, const Team& team, std::size_t count, std::size_t degree,
                  Scratch& shared);
    static std::size_t shared_limbs(const PolynomialRing& ring, unsigned threads, std::size_t product_size);

    template <class Write>
    Polynomial multiply(const Write& write) {
        team_.share(groups_, [&](std::size_t group, Scratch scratch) {
            const Slice slice(count_, groups_, group);
            Limb* const factors = scratch.take(slice.count * (degree_ + 1) * ring_.field().limbs());
            write(slice.first, slice.count, factors);
            multiply_all(ring_, place_of(group), {factors, slice.count, degree_}, scratch);
        });
        for (std::size_t width = 1; width < groups_; width *= 2) merge(width);
        return product_of(0, groups_);
    }

private:
    static std::size_t merging_limbs(const PolynomialRing& ring, std::size_t groups, std::size_t size);
    [[nodiscard]] std::size_t offset_of(std::size_t group) const;
    [[nodiscard]] Limb* place_of(std::size_t group) const;
    [[nodiscard]] Polynomial product_of(std::size_t group, std::size_t width) const;
    [[nodiscard]] Limb* third_of(std::size_t group, std::size_t third) const;
    void merge(std::size_t width);
    void merge_in_rns(std::size_t width, std::size_t pairs);
    void multiply_third(std::size_t group, std::size_t width, std::size_t third, Scratch scratch) const;
    void join_thirds(std::size_t group, Slice terms, Scratch scratch) const;

    const PolynomialRing& ring_;
    const Team& team_;
    std::size_t count_;
    std::size_t degree_;
    std::size_t groups_;
    Limb* products_;
    Limb* thirds_;  // or the residues of the factors
};

}  // namespace isoforge::core
