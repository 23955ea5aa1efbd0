#pragma once

#include <isoforge/curve.hpp>

namespace isoforge::csidh {

// Positions in the list of primes, ascending.
using Indices = std::span<const std::size_t>;

// The field, and the odd primes of p + 1.
class Parameters {
public:
    // Throws Error unless p has the form.
    explicit Parameters(const Field& field);

    [[nodiscard]] const Field& field() const { return curves_.field(); }
    [[nodiscard]] const Curves& curves() const { return curves_; }
    [[nodiscard]] const std::vector<std::uint32_t>& primes() const { return primes_; }
    [[nodiscard]] Indices all() const { return all_; }

    // Multiplies P by these primes, by addition chains. A chain fails on a point whose order is below its
    // prime, so now and then a point of small order turns into infinity.
    void multiply_or_lose(isoforge_point* p, Indices primes, const isoforge_curve* curve) const;
    // The same without loss, if the order of P has only these primes and those from position `kept` up.
    void multiply(isoforge_point* p, Indices primes, std::size_t kept, const isoforge_curve* curve) const;
    // The same for any point.
    void multiply_by_ladder(isoforge_point* p, Indices primes, const isoforge_curve* curve) const;
    // Multiplies P by 4.
    void clear_even_part(isoforge_point* p, const isoforge_curve* curve) const;

private:
    Curves curves_;
    std::vector<std::uint32_t> primes_;
    std::vector<std::uint64_t> chains_;
    std::vector<std::size_t> all_;
};

// Whether a nonsingular curve has p + 1 points.
bool is_supersingular_vartime(const Parameters& parameters, const isoforge_curve* curve);

}  // namespace isoforge::csidh
