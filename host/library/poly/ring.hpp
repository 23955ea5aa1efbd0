// Polynomials and power series over a Field, as arrays of elements. Products use Karatsuba's method on wide
// values, and reduce each coefficient once, at the end. Longer ones use the field's Rns, if it has one. Only
// sizes steer the work.
#pragma once

#include "host/library/field/rns/rns.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

// `size` coefficients, lowest first.
struct Polynomial {
    const Limb* data;
    std::size_t size;
    RnsVector* residues = nullptr;  // see PolynomialRing::prepare()
};

// The time of a sum, as a share of that of a wide product.
double cost_of_sum(const Field& f);

// A level of Karatsuba's method at most quadruples the products in a wide value, so Field::wide_capacity
// allows 2^14 coefficients.
//
// No output may overlap an input. A series with the constant term 1 is given by its tail, the other terms.
class PolynomialRing {
public:
    explicit PolynomialRing(const Field& field);

    [[nodiscard]] const Field& field() const { return f_; }
    // Products with no more coefficients than this are done term by term.
    [[nodiscard]] std::size_t schoolbook_limit() const { return schoolbook_limit_; }
    // Null if it has none.
    [[nodiscard]] const Rns* rns() const { return rns_; }
    // Whether that takes a product whose shorter factor has `size` coefficients, or one of prepared factors.
    [[nodiscard]] bool uses_rns(std::size_t size) const {
        return size >= rns_from_ && size <= Rns::most_terms;
    }
    [[nodiscard]] bool prepares(std::size_t size) const {
        return size >= prepared_from_ && size < Rns::most_terms;
    }
    // Enough for any operation of this folder on polynomials of up to `size` coefficients, results included.
    [[nodiscard]] std::size_t scratch_limbs(std::size_t size) const;

    [[nodiscard]] Polynomial part(Polynomial a, std::size_t first, std::size_t count) const {
        return {a.data + first * n_, count};
    }
    [[nodiscard]] Polynomial from(Polynomial a, std::size_t first) const {
        return part(a, first, a.size - first);
    }
    // Copies the coefficients first, first + step, … to r.
    Polynomial gather(Limb* r, Polynomial a, std::size_t first, std::size_t step) const;
    // r += a, over the length of a.
    void add_to(Limb* r, Polynomial a) const;

    // A factor of several windows can keep its residues, in room of rns()->polynomial_limbs(a.size).
    [[nodiscard]] Polynomial prepare(Limb* room, Polynomial a, Scratch scratch) const {
        return {a.data, a.size, rns_->convert(room, a.data, a.size, scratch).rows};
    }

    // All a.size + b.size - 1 coefficients of a b, for sizes above zero: as wide values, and as elements.
    void multiply_wide(Limb* w, Polynomial a, Polynomial b, Scratch scratch) const;
    void multiply(Limb* r, Polynomial a, Polynomial b, Scratch scratch) const;

    // The coefficients [first, first + count) of a b, for any sizes: a truncated product, a middle product,
    // or any mix. The n middle terms of a 2n - 1 by n product cost as much as a whole n by n one.
    void multiply_window(Limb* r, Polynomial a, Polynomial b, std::size_t first, std::size_t count,
                         Scratch scratch) const;
    // The same window of a times the series with this tail.
    void multiply_by_tail(Limb* r, Polynomial a, Polynomial tail, std::size_t first, std::size_t count,
                          Scratch scratch) const;

    // The a.size + b.size terms of the tail of the product of two series.
    void multiply_tails(Limb* r, Polynomial a, Polynomial b, Scratch scratch) const;
    // `count` terms of the tail of the reciprocal of a series.
    void reciprocal(Limb* r, Polynomial tail, std::size_t count, Scratch scratch) const;

private:
    void add_elements(Limb* r, const Limb* a, const Limb* b, std::size_t count) const;
    void add_wides(Limb* w, const Limb* a, std::size_t count) const;
    void reduce_all(Limb* r, const Limb* w, std::size_t count) const;
    [[nodiscard]] Polynomial fold(Limb* r, Polynomial a, std::size_t half) const;

    [[nodiscard]] std::size_t least_size_for_rns(double inputs, double outputs) const;
    void multiply_in_rns(Limb* r, Polynomial a, Polynomial b, std::size_t first, std::size_t count,
                         Scratch scratch) const;
    void schoolbook(Limb* w, Polynomial a, Polynomial b) const;
    void multiply_three(Limb* w, const Limb* a, const Limb* b, Scratch scratch) const;
    void add_window(Limb* w, Polynomial a, Polynomial b, std::size_t first, std::size_t count,
                    Scratch scratch) const;
    void add_schoolbook(Limb* w, Polynomial a, Polynomial b, std::size_t first, std::size_t count) const;
    void add_middle(Limb* w, const Limb* a, const Limb* b, std::size_t size, Scratch scratch) const;
    void add_small_middle(Limb* w, const Limb* a, const Limb* b, std::size_t size, Scratch scratch) const;

    const Field& f_;
    std::size_t n_;     // limbs of an element
    std::size_t wide_;  // and of a wide value
    std::size_t schoolbook_limit_;
    const Rns* rns_;
    std::size_t rns_from_;
    std::size_t prepared_from_;
};

}  // namespace isoforge::core
