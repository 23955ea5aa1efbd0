#include "host/library/poly/product_tree.hpp"

namespace isoforge::core {

void multiply_all(const PolynomialRing& ring, Limb* r, FactorRow factors, Scratch scratch) {
    const std::size_t n = ring.field().limbs();
    if (factors.count == 1) {
        std::copy_n(factors.data, factors.product_size() * n, r);
        return;
    }
    const auto product_of = [&](std::size_t first, std::size_t count) -> Polynomial {
        const FactorRow some{factors.data + first * (factors.degree + 1) * n, count, factors.degree};
        if (count == 1) return {some.data, some.product_size()};
        Limb* const product = scratch.take(some.product_size() * n);
        multiply_all(ring, product, some, scratch);
        return {product, some.product_size()};
    };
    const Polynomial left = product_of(0, factors.count / 2);
    const Polynomial right = product_of(factors.count / 2, factors.count - factors.count / 2);
    ring.multiply(r, left, right, scratch);
}

SharedProduct::SharedProduct(const PolynomialRing& ring, const Team& team, std::size_t count,
                             std::size_t degree, Scratch& shared)
    : ring_(ring),
      team_(team),
      count_(count),
      degree_(degree),
      groups_(std::min<std::size_t>(team.size(), count)),
      products_(shared.take(offset_of(groups_) * ring.field().limbs())),
      thirds_(shared.take(merging_limbs(ring, groups_, offset_of(groups_)))) {}

std::size_t SharedProduct::shared_limbs(const PolynomialRing& ring, unsigned threads,
                                        std::size_t product_size) {
    return (product_size + threads) * ring.field().limbs() +
           merging_limbs(ring, threads, product_size + threads);
}

// For `size` coefficients in all the groups.
std::size_t SharedProduct::merging_limbs(const PolynomialRing& ring, std::size_t groups, std::size_t size) {
    if (groups == 1) return 0;
    const Rns* const rns = ring.rns();
    return std::max(3 * size * ring.field().wide_limbs(),
                    rns == nullptr ? 0 : rns->polynomial_limbs(size) + groups * rns->polynomial_limbs(0));
}

// The product of a run of groups lies where that of its first group did.
std::size_t SharedProduct::offset_of(std::size_t group) const {
    return count_ * group / groups_ * degree_ + group;
}

Limb* SharedProduct::place_of(std::size_t group) const {
    return products_ + offset_of(group) * ring_.field().limbs();
}

Polynomial SharedProduct::product_of(std::size_t group, std::size_t width) const {
    const std::size_t end = std::min(group + width, groups_);
    return {place_of(group), offset_of(end) - offset_of(group) - (end - group) + 1};
}

Limb* SharedProduct::third_of(std::size_t group, std::size_t third) const {
    return thirds_ + (third * offset_of(groups_) + offset_of(group)) * ring_.field().wide_limbs();
}

// Multiplies neighbouring runs of `width` groups. Karatsuba's step on even and odd terms, which suits any two
// lengths, gives three products for each pair, and then each coefficient is joined on its own.
void SharedProduct::merge(std::size_t width) {
    const std::size_t pairs = (groups_ + width - 1) / (2 * width);
    const std::size_t size = product_of(0, width).size;  // no run has more than one factor more
    if (ring_.uses_rns(size) && ring_.uses_rns(size + degree_)) return merge_in_rns(width, pairs);
    team_.share(3 * pairs, [&](std::size_t task, Scratch scratch) {
        multiply_third(task / 3 * 2 * width, width, task % 3, scratch);
    });
    const std::size_t slices = (team_.size() + pairs - 1) / pairs;
    team_.share(slices * pairs, [&](std::size_t task, Scratch scratch) {
        const std::size_t group = task / slices * 2 * width;
        join_thirds(group, Slice(product_of(group, 2 * width).size, slices, task % slices), scratch);
    });
}

// Each factor is converted by one thread, and then all share out the coefficients of the products.
void SharedProduct::merge_in_rns(std::size_t width, std::size_t pairs) {
    const Rns& rns = *ring_.rns();
    const auto room_of = [&](std::size_t group) {
        const std::size_t each = rns.polynomial_limbs(1) - rns.polynomial_limbs(0);
        return thirds_ + offset_of(group) * each + group * rns.polynomial_limbs(0);
    };
    team_.share(2 * pairs, [&](std::size_t run, Scratch scratch) {
        const Polynomial factor = product_of(run * width, width);
        rns.convert(room_of(run * width), factor.data, factor.size, scratch);
    });
    const std::size_t slices = (team_.size() + pairs - 1) / pairs;
    team_.share(slices * pairs, [&](std::size_t task, Scratch scratch) {
        const std::size_t group = task / slices * 2 * width;
        const auto factor = [&](std::size_t first) {
            return Rns::polynomial_in(room_of(first), product_of(first, width).size);
        };
        const Slice terms(product_of(group, 2 * width).size, slices, task % slices);
        rns.multiply(place_of(group) + terms.first * ring_.field().limbs(), factor(group),
                     factor(group + width), terms.first, terms.count, scratch);
    });
}

// The thirds are even times even, odd times odd, and sum times sum, each padded with zeros to one length.
void SharedProduct::multiply_third(std::size_t group, std::size_t width, std::size_t third,
                                   Scratch scratch) const {
    const Field& f = ring_.field();
    const auto operand = [&](Polynomial a) {
        Limb* const terms = scratch.take((a.size + 1) / 2 * f.limbs());
        const Polynomial half = ring_.gather(terms, a, third % 2, 2);
        if (third < 2) return half;
        for (std::size_t i = 1; i < a.size; i += 2) {
            ring_.add_to(terms + i / 2 * f.limbs(), ring_.part(a, i, 1));
        }
        return half;
    };
    const Polynomial a = operand(product_of(group, width));
    const Polynomial b = operand(product_of(group + width, width));
    Limb* const w = third_of(group, third);
    std::fill_n(w, (product_of(group, 2 * width).size + 1) / 2 * f.wide_limbs(), 0);
    ring_.multiply_wide(w, a, b, scratch);
}

void SharedProduct::join_thirds(std::size_t group, Slice terms, Scratch scratch) const {
    const Field& f = ring_.field();
    Limb* const w = scratch.take(f.wide_limbs());
    const auto term = [&](std::size_t third, std::size_t k) {
        return third_of(group, third) + k * f.wide_limbs();
    };
    for (std::size_t k = terms.first; k < terms.end(); ++k) {
        if (k % 2 == 1) {
            f.sub_wide(w, term(2, k / 2), term(0, k / 2));
            f.sub_wide(w, w, term(1, k / 2));
        } else {
            f.copy_wide(w, term(0, k / 2));
            if (k > 0) f.add_wide(w, w, term(1, k / 2 - 1));
        }
        f.reduce(place_of(group) + k * f.limbs(), w);
    }
}

}  // namespace isoforge::core
