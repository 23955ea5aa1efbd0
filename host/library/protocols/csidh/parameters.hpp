#pragma once

#include <isoforge/isogeny.hpp>

#include "host/library/protocols/csidh/chance.hpp"

namespace isoforge::csidh {

// The field and the factors of p + 1: the primes that take steps, and the cofactor that is left.
class Parameters {
public:
    // An empty list chooses every odd prime. Throws Error unless p has the form and the primes are its own.
    explicit Parameters(const Field& field, std::span<const std::uint32_t> chosen = {});

    [[nodiscard]] const Field& field() const { return curves_.field(); }
    [[nodiscard]] const Curves& curves() const { return curves_; }
    [[nodiscard]] double bits() const { return bits_; }
    // Both ascending, so the first factor is the power of 2.
    [[nodiscard]] std::span<const PrimePower> factors() const { return factors_; }
    [[nodiscard]] const std::vector<std::uint32_t>& primes() const { return primes_; }
    // The addition chain of primes()[i].
    [[nodiscard]] std::uint64_t chain(std::size_t i) const { return chains_[positions_[i]]; }
    // That of the prime of factors()[k], for k > 0.
    [[nodiscard]] std::uint64_t factor_chain(std::size_t k) const { return chains_[k]; }

    // Each of these takes something out of the order of P, and is right for every point: primes()[i], one
    // copy of the prime of factors()[k], and all of p + 1 but one copy of each of primes().
    void clear_prime(isoforge_point* p, std::size_t i, const isoforge_curve* curve) const {
        clear_factor(p, positions_[i], curve);
    }
    void clear_factor(isoforge_point* p, std::size_t k, const isoforge_curve* curve) const;
    void clear_cofactor(isoforge_point* p, const isoforge_curve* curve) const;

    // A point with a uniform x, which lies on any curve or on its twist.
    void sample(isoforge_point* p, Chance& chance) const;

private:
    Curves curves_;
    std::vector<PrimePower> factors_;
    std::vector<std::uint64_t> chains_;  // of the factors
    std::vector<std::uint32_t> primes_;
    std::vector<std::size_t> positions_;  // of the primes among the factors
    double bits_ = 0;
};

}  // namespace isoforge::csidh
