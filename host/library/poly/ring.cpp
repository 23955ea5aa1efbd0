#include "host/library/poly/ring.hpp"

#include <cmath>
#include <utility>

#include "host/library/field/montgomery.hpp"

namespace isoforge::core {
namespace {

// Up to this many terms, a reciprocal is found term by term.
constexpr std::size_t recurrence_limit = 8;

// Terms [0, size) of a polynomial can reach the window [first, first + count) of its product with one of
// `other` terms. Returns how many at the front cannot, and drops those at both ends from `size`.
std::size_t trim(std::size_t& size, std::size_t other, std::size_t first, std::size_t count) {
    const std::size_t skipped = first >= other ? first - (other - 1) : 0;
    size = std::min(size, first + count) - skipped;
    return skipped;
}

bool are_prepared(Polynomial a, Polynomial b) { return a.residues != nullptr && b.residues != nullptr; }

}  // namespace

// Measured on Zen 3 with generated kernels. A product of Fp2 is three of Fp, and a sum is two.
double cost_of_sum(const Field& f) {
    return (f.degree() == 1 ? 1.8 : 0.9) / static_cast<double>(f.modulus().size());
}

// Karatsuba's step on two terms trades a product for four sums. On more terms it saves more for each sum.
PolynomialRing::PolynomialRing(const Field& field)
    : f_(field),
      n_(field.limbs()),
      wide_(field.wide_limbs()),
      schoolbook_limit_(cost_of_sum(field) < 0.15 ? 1 : static_cast<std::size_t>(16 * cost_of_sum(field))),
      rns_(rns_of(field)),
      rns_from_(least_size_for_rns(2, 2)),
      prepared_from_(least_size_for_rns(1.2, 1)) {}

// From this size on, the Rns beats Karatsuba's method on a square with so many coefficients in and out for
// each of its rows.
std::size_t PolynomialRing::least_size_for_rns(double inputs, double outputs) const {
    const double sums = 8 * cost_of_sum(f_);
    for (std::size_t size = 2; rns_ != nullptr && size <= 64; ++size) {
        const auto n = static_cast<double>(size);
        const double karatsuba = std::pow(n, std::log2(3)) * (1 + sums) - n * sums + 1.2 * n * outputs;
        if (rns_->cost(n * inputs, n * outputs, n * n) < karatsuba) return size;
    }
    return Rns::most_terms + 1;
}

// A recursion halves its size at each level, and rounds up by a few terms.
std::size_t PolynomialRing::scratch_limbs(std::size_t size) const {
    const std::size_t for_rns = size < std::min(rns_from_, prepared_from_) || rns_ == nullptr
                                    ? 0
                                    : 2 * rns_->polynomial_limbs(size) + rns_->scratch_limbs(size);
    return (4 * size + 4 * static_cast<std::size_t>(std::bit_width(size)) + 8) * (2 * n_ + wide_) + for_rns;
}

Polynomial PolynomialRing::gather(Limb* r, Polynomial a, std::size_t first, std::size_t step) const {
    std::size_t count = 0;
    for (std::size_t i = first; i < a.size; i += step) f_.copy(r + n_ * count++, a.data + n_ * i);
    return {r, count};
}

void PolynomialRing::add_to(Limb* r, Polynomial a) const { add_elements(r, r, a.data, a.size); }

void PolynomialRing::add_elements(Limb* r, const Limb* a, const Limb* b, std::size_t count) const {
    for (std::size_t at = 0; at < count * n_; at += n_) f_.add(r + at, a + at, b + at);
}

void PolynomialRing::add_wides(Limb* w, const Limb* a, std::size_t count) const {
    for (std::size_t at = 0; at < count * wide_; at += wide_) f_.add_wide(w + at, w + at, a + at);
}

void PolynomialRing::reduce_all(Limb* r, const Limb* w, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) f_.reduce(r + i * n_, w + i * wide_);
}

// The sum of the first `half` terms and the rest, which are no more.
Polynomial PolynomialRing::fold(Limb* r, Polynomial a, std::size_t half) const {
    const std::size_t rest = a.size - half;
    add_elements(r, a.data, a.data + half * n_, rest);
    std::copy_n(a.data + rest * n_, (half - rest) * n_, r + rest * n_);
    return {r, half};
}

void PolynomialRing::schoolbook(Limb* w, Polynomial a, Polynomial b) const {
    for (std::size_t j = 0; j < b.size; ++j) {
        for (std::size_t i = 0; i < a.size; ++i) {
            if (j == 0 || i + 1 == a.size) {
                f_.mul_wide(w + (i + j) * wide_, a.data + i * n_, b.data + j * n_);
            } else {
                f_.mul_add_wide(w + (i + j) * wide_, a.data + i * n_, b.data + j * n_);
            }
        }
    }
}

// Six products, where halving needs seven: a_i b_j + a_j b_i = (a_i - a_j)(b_j - b_i) + a_i b_i + a_j b_j.
void PolynomialRing::multiply_three(Limb* w, const Limb* a, const Limb* b, Scratch scratch) const {
    const auto [left, right] = scratch.take<2>(n_);
    const auto term = [&](std::size_t k) { return w + k * wide_; };
    for (std::size_t i = 0; i < 3; ++i) f_.mul_wide(term(2 * i), a + i * n_, b + i * n_);
    f_.add_wide(term(1), term(0), term(2));
    f_.add_wide(term(3), term(2), term(4));
    f_.add_wide(term(2), term(1), term(4));
    for (std::size_t j = 1; j < 3; ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            f_.sub(left, a + i * n_, a + j * n_);
            f_.sub(right, b + j * n_, b + i * n_);
            f_.mul_add_wide(term(i + j), left, right);
        }
    }
}

void PolynomialRing::multiply_wide(Limb* w, Polynomial a, Polynomial b, Scratch scratch) const {
    if (a.size < b.size) std::swap(a, b);
    if (b.size <= schoolbook_limit_) return schoolbook(w, a, b);
    if (a.size == 3 && b.size == 3) return multiply_three(w, a.data, b.data, scratch);

    const std::size_t half = (a.size + 1) / 2;
    if (b.size <= half) {
        // Two products in a row, which overlap in b.size - 1 terms.
        const std::size_t overlap = b.size - 1;
        multiply_wide(w, part(a, 0, half), b, scratch);
        Limb* const kept = scratch.take(overlap * wide_);
        std::copy_n(w + half * wide_, overlap * wide_, kept);
        multiply_wide(w + half * wide_, from(a, half), b, scratch);
        return add_wides(w + half * wide_, kept, overlap);
    }

    const std::size_t low_size = 2 * half - 1;
    const std::size_t high_size = a.size + b.size - 1 - 2 * half;
    Limb* const high = w + 2 * half * wide_;
    multiply_wide(w, part(a, 0, half), part(b, 0, half), scratch);
    multiply_wide(high, from(a, half), from(b, half), scratch);
    Limb* const middle = scratch.take(low_size * wide_);
    const auto [a_sum, b_sum] = scratch.take<2>(half * n_);
    multiply_wide(middle, fold(a_sum, a, half), fold(b_sum, b, half), scratch);
    for (std::size_t k = 0; k < low_size; ++k) {
        // The middle term fills the gap between the low product and the high one.
        Limb* const term = k + 1 == half ? high - wide_ : middle + k * wide_;
        f_.sub_wide(term, middle + k * wide_, w + k * wide_);
        if (k < high_size) f_.sub_wide(term, term, high + k * wide_);
    }
    add_wides(w + half * wide_, middle, half - 1);
    add_wides(high, middle + half * wide_, std::min(half - 1, high_size));
}

void PolynomialRing::multiply(Limb* r, Polynomial a, Polynomial b, Scratch scratch) const {
    const std::size_t size = a.size + b.size - 1;
    if (size == 1) return f_.mul(r, a.data, b.data);
    if (uses_rns(std::min(a.size, b.size)) || are_prepared(a, b))
        return multiply_in_rns(r, a, b, 0, size, scratch);
    Limb* const w = scratch.take(size * wide_);
    multiply_wide(w, a, b, scratch);
    reduce_all(r, w, size);
}

void PolynomialRing::add_schoolbook(Limb* w, Polynomial a, Polynomial b, std::size_t first,
                                    std::size_t count) const {
    for (std::size_t k = first; k < first + count; ++k, w += wide_) {
        for (std::size_t j = k >= a.size ? k - a.size + 1 : 0; j < std::min(b.size, k + 1); ++j) {
            f_.mul_add_wide(w, a.data + (k - j) * n_, b.data + j * n_);
        }
    }
}

// With b reversed, the middle product is a symmetric matrix a_(i+j) times a vector v. Rows i and j share the
// product a_(i+j) (v_j - v_i), and what is left of row i is its sum times v_i.
void PolynomialRing::add_small_middle(Limb* w, const Limb* a, const Limb* b, std::size_t size,
                                      Scratch scratch) const {
    Limb* const t = scratch.take(n_);
    Limb* const product = scratch.take(wide_);
    const auto v = [&](std::size_t i) { return b + (size - 1 - i) * n_; };
    for (std::size_t i = 0; i < size; ++i) {
        f_.add(t, a + i * n_, a + (i + 1) * n_);
        if (size == 3) f_.add(t, t, a + (i + 2) * n_);
        f_.mul_add_wide(w + i * wide_, t, v(i));
        for (std::size_t j = i + 1; j < size; ++j) {
            f_.sub(t, v(j), v(i));
            f_.mul_wide(product, a + (i + j) * n_, t);
            f_.add_wide(w + i * wide_, w + i * wide_, product);
            f_.sub_wide(w + j * wide_, w + j * wide_, product);
        }
    }
}

// w += the middle terms of a b, where a has 2 size - 1 terms and b has `size`. Hanrot, Quercia and
// Zimmermann, "The middle product algorithm I".
void PolynomialRing::add_middle(Limb* w, const Limb* a, const Limb* b, std::size_t size,
                                Scratch scratch) const {
    if (size <= schoolbook_limit_) return add_schoolbook(w, {a, 2 * size - 1}, {b, size}, size - 1, size);
    if (size <= 3) return add_small_middle(w, a, b, size, scratch);
    const std::size_t low = size / 2;
    const std::size_t high = size - low;

    Limb* const sums = scratch.take((2 * size - 1 - high) * n_);
    add_elements(sums, a, a + high * n_, 2 * size - 1 - high);
    add_middle(w, sums, b + low * n_, high, scratch);
    add_middle(w + high * wide_, sums + high * n_, b, low, scratch);

    Limb* const difference = sums;
    if (high > low) f_.copy(difference, b + low * n_);
    for (std::size_t j = 0; j < low; ++j) {
        f_.sub(difference + (high - low + j) * n_, b + (high + j) * n_, b + j * n_);
    }
    Limb* const shared = scratch.take(high * wide_);
    std::fill_n(shared, high * wide_, 0);
    add_middle(shared, a + high * n_, difference, high, scratch);
    for (std::size_t at = 0; at < high * wide_; at += wide_) f_.sub_wide(w + at, w + at, shared + at);
    add_wides(w + high * wide_, shared, low);
}

// Cuts the window into squares, which are middle products. What is left at an edge goes term by term.
void PolynomialRing::add_window(Limb* w, Polynomial a, Polynomial b, std::size_t first, std::size_t count,
                                Scratch scratch) const {
    while (a.size > 0 && b.size > 0 && count > 0 && first + 1 < a.size + b.size) {
        count = std::min(count, a.size + b.size - 1 - first);
        for (int side = 0; side < 2; ++side) {
            const std::size_t skipped = trim(a.size, b.size, first, count);
            a.data += skipped * n_;
            first -= skipped;
            std::swap(a, b);
        }
        if (a.size < b.size) std::swap(a, b);
        if (std::min(b.size, count) <= schoolbook_limit_) return add_schoolbook(w, a, b, first, count);
        if (b.size == count && first + 1 == count && a.size == 2 * count - 1) {
            return add_middle(w, a.data, b.data, count, scratch);
        }

        if (b.size > count) {
            add_window(w, a, part(b, 0, count), first, count, scratch);
            const std::size_t early = count > first ? count - first : 0;
            first = first + early - count;
            b = from(b, count);
            w += early * wide_;
            count -= early;
        } else {
            const std::size_t rows = count > b.size ? b.size : count / 2;
            add_window(w, a, b, first, rows, scratch);
            first += rows;
            w += rows * wide_;
            count -= rows;
        }
    }
}

// A factor that is not prepared is converted as far as it reaches the window, which lies in the product.
void PolynomialRing::multiply_in_rns(Limb* r, Polynomial a, Polynomial b, std::size_t first,
                                     std::size_t count, Scratch scratch) const {
    for (int side = 0; side < 2; ++side, std::swap(a, b)) {
        if (a.residues != nullptr) continue;
        const std::size_t skipped = trim(a.size, b.size, first, count);
        first -= skipped;
        Limb* const room = scratch.take(rns_->polynomial_limbs(a.size));
        a = prepare(room, part(a, skipped, a.size), scratch);
    }
    rns_->multiply(r, {a.residues, a.size}, {b.residues, b.size}, first, count, scratch);
}

void PolynomialRing::multiply_window(Limb* r, Polynomial a, Polynomial b, std::size_t first,
                                     std::size_t count, Scratch scratch) const {
    if (count == 1 && b.size == 1 && first < a.size) return f_.mul(r, a.data + first * n_, b.data);
    const std::size_t shorter = std::min(a.size, b.size);
    const bool is_long = uses_rns(shorter) && count >= rns_from_ && first + 1 < a.size + b.size;
    if (is_long || are_prepared(a, b)) return multiply_in_rns(r, a, b, first, count, scratch);
    Limb* const w = scratch.take(count * wide_);
    std::fill_n(w, count * wide_, 0);
    add_window(w, a, b, first, count, scratch);
    reduce_all(r, w, count);
}

void PolynomialRing::multiply_by_tail(Limb* r, Polynomial a, Polynomial tail, std::size_t first,
                                      std::size_t count, Scratch scratch) const {
    if (first > 0) {
        multiply_window(r, a, tail, first - 1, count, scratch);
    } else if (count > 0) {
        f_.set_zero(r);
        multiply_window(r + n_, a, tail, 0, count - 1, scratch);
    }
    if (first < a.size) add_to(r, part(a, first, std::min(count, a.size - first)));
}

void PolynomialRing::multiply_tails(Limb* r, Polynomial a, Polynomial b, Scratch scratch) const {
    f_.set_zero(r);
    multiply(r + n_, a, b, scratch);
    add_to(r, a);
    add_to(r, b);
}

// If r is right in its first `known` terms, then (1 + z tail)(1 + z r) = 1 + z^(known + 1) error, and
// Newton's step appends -error (1 + z r). The error has no more terms than the tail.
void PolynomialRing::reciprocal(Limb* r, Polynomial tail, std::size_t count, Scratch scratch) const {
    if (count == 0) return;
    const bool term_by_term = std::min(count, tail.size) <= recurrence_limit;
    std::size_t known = term_by_term ? 0 : count / 2;
    reciprocal(r, tail, known, scratch);
    Limb* const error = scratch.take((count - known) * n_);
    while (known < count) {
        const std::size_t added = term_by_term ? 1 : count - known;
        const std::size_t terms = std::min(added, tail.size);
        multiply_by_tail(error, tail, {r, known}, known, terms, scratch);
        for (std::size_t at = 0; at < terms * n_; at += n_) f_.negate(error + at, error + at);
        multiply_by_tail(r + known * n_, {error, terms}, {r, known}, 0, added, scratch);
        known += added;
    }
}

}  // namespace isoforge::core
