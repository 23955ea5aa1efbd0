#include "host/library/builder/point_stack.hpp"

#include "host/library/isogeny/formulas.hpp"

namespace isoforge::core {
namespace {

// What the work pairs hold in a step.
enum StepPair : std::size_t { coefficients, kernel_products, powers };

}  // namespace

PointStack::PointStack(const ProgramArithmetic& f, const Place* a, std::size_t height, bool has_odd_steps)
    : f_(f),
      height_(height),
      first_cell_(f.builder().add_cells(2 * (work(work_pairs) + (has_odd_steps ? 2 * height : 0)))),
      curve_{f.element(), f.small(4)},
      takes_steps_(f.always()),
      tape_(f.builder()) {
    f.add(curve_.a24, a, f.small(2));
    copy_ = tape_.define([this](Linear to, Linear from) { core::copy(f_, (*this)[to], (*this)[from]); });
    double_ = tape_.define([this](Linear to, Linear from, Linear count) {
        const auto point = f_.view<PointView>();
        core::copy(f_, point, (*this)[from]);
        for ([[maybe_unused]] const Linear turn : f_.loop(count))
            xdbl(f_, point, point, curve_, f_.temporaries<2>());
        core::copy(f_, (*this)[to], point);
    });
    if (has_odd_steps) define_odd_steps();
}

PointView<Place> PointStack::operator[](Linear position) const {
    const Linear x = position * 2 + first_cell_;
    return {f_.builder().cell(x), f_.builder().cell(x + 1)};
}

EdwardsView<Place> PointStack::edwards_of(Linear position) const {
    const auto [sum, difference] = (*this)[position + work(work_pairs)];
    return {sum, difference};
}

ProgramMask PointStack::is_singular() const {
    const ProgramMask is_minus_two = f_.is_zero(curve_.a24);
    return is_minus_two | f_.equal(curve_.a24, curve_.c24);
}

ProgramMask PointStack::is_true_infinity(Linear position) const {
    const ProgramMask has_no_z = f_.is_zero((*this)[position].z);
    return has_no_z & ~f_.is_zero((*this)[position].x);
}

void PointStack::define_odd_steps() {
    add_ = tape_.define([this](Linear r, Linear p, Linear q, Linear difference) {
        const auto [p_edwards, q_edwards, rest] = carve<EdwardsView, EdwardsView>(f_.temporaries<6>());
        to_edwards(f_, p_edwards, (*this)[p]);
        to_edwards(f_, q_edwards, (*this)[q]);
        xadd_edwards(f_, (*this)[r], p_edwards, q_edwards, (*this)[difference], rest);
    });
    square_pair_ = tape_.define([this](Linear r) {
        for (Place* const part : {(*this)[r].x, (*this)[r].z}) f_.sqr(part, part);
    });
    multiply_pair_ = tape_.define([this](Linear r, Linear a) {
        f_.mul((*this)[r].x, (*this)[r].x, (*this)[a].x);
        f_.mul((*this)[r].z, (*this)[r].z, (*this)[a].z);
    });
    run_through_kernel_ = tape_.define([this](Linear height, Linear doublings, Linear additions) {
        run_through_kernel(height, doublings, additions);
    });
    finish_step_ = tape_.define([this](Linear height) { finish_step(height); });
}

void PointStack::multiply_by_chain(std::size_t position, std::uint64_t chain) const {
    // Where a, b and b - a are. A sum goes to a pair that holds none of them.
    std::size_t a = position;
    std::size_t b = work(0);
    std::size_t gap = position;
    double_(b, a, 1);
    for (;; chain >>= 1) {
        std::size_t sum = work(0);
        while (sum == a || sum == b || sum == gap) ++sum;
        if (chain <= 1 && gap != position) return add_(position, a, b, gap);
        add_(sum, a, b, gap);
        if (chain <= 1) return copy(position, sum);
        if ((chain & 1) == 0) std::swap(a, b);
        gap = std::exchange(b, sum);
    }
}

void PointStack::multiply_by_ladder(std::size_t position, std::uint64_t k) const {
    if (k == 1) return;
    const std::size_t low = work(0);
    const std::size_t high = work(1);
    copy(low, position);
    double_(high, position, 1);
    for (std::uint64_t bit = std::bit_floor(k) / 2; bit > 1; bit /= 2) {
        const auto [doubled, added] = (k & bit) != 0 ? std::pair(high, low) : std::pair(low, high);
        add_(added, low, high, position);
        double_times(doubled, 1);
    }
    add_(low, low, high, position);
    copy(position, low);
}

// The powers are those of velu_coefficient(), for both coefficients at once.
void PointStack::step(std::size_t height, std::uint32_t degree) const {
    run_through_kernel_(height, degree > 3 ? 1 : 0, std::max(degree / 2, 2U) - 2);
    const std::uint32_t top = std::max(std::bit_floor(degree), 8U);
    copy(work(powers), work(degree < 8 ? kernel_products : coefficients));
    for (std::uint32_t bit = top; bit != 0; bit /= 2) {
        if (bit < top) square_pair_(work(powers));
        if (bit < top && (degree & bit) != 0) multiply_pair_(work(powers), work(coefficients));
        if (bit == 8 && degree >= 8) multiply_pair_(work(powers), work(kernel_products));
    }
    finish_step_(height);
}

// Each multiple of the kernel is used as soon as it is made, so the memory does not grow with the degree.
void PointStack::run_through_kernel(Linear height, Linear doublings, Linear additions) const {
    const auto [previous, current, next, generator, multiple, rest] =
        carve<PointView, PointView, PointView, EdwardsView, EdwardsView>(f_.temporaries<12>());
    const auto [a, d] = (*this)[work(coefficients)];
    to_edwards_curve(f_, {a, d}, curve_);
    core::copy(f_, previous, (*this)[height]);
    to_edwards(f_, generator, previous);
    take_in(generator, height, true);
    for ([[maybe_unused]] const Linear once : f_.loop(doublings)) {
        xdbl_edwards(f_, current, generator, curve_, rest);
        to_edwards(f_, multiple, current);
        take_in(multiple, height, false);
        for ([[maybe_unused]] const Linear turn : f_.loop(additions)) {
            xadd_edwards(f_, next, multiple, generator, previous, rest);
            core::copy(f_, previous, current);
            core::copy(f_, current, next);
            to_edwards(f_, multiple, current);
            take_in(multiple, height, false);
        }
    }
}

// Multiplies one multiple of the kernel into the products of the codomain, and into those of each point.
void PointStack::take_in(EdwardsView<const Place> multiple, Linear height, bool is_first) const {
    const auto gather = [&](PointView<Place> products, const Place* first, const Place* second) {
        is_first ? f_.copy(products.x, first) : f_.mul(products.x, products.x, first);
        is_first ? f_.copy(products.z, second) : f_.mul(products.z, products.z, second);
    };
    gather((*this)[work(kernel_products)], multiple.sum, multiple.difference);
    const std::array kernel{*multiple.sum, *multiple.difference};
    for (const Linear i : f_.loop(height)) {
        const auto [factors, rest] = carve<PointView>(f_.temporaries<4>());
        if (is_first) to_edwards(f_, edwards_of(i), (*this)[i]);
        velu_products(f_, factors, edwards_of(i), row_at<EdwardsView>(f_, kernel.data()), 1, rest);
        gather(products_of(i), factors.x, factors.z);
    }
}

void PointStack::finish_step(Linear height) const {
    const auto [a, d] = (*this)[work(powers)];
    f_.sub(d, a, d);
    f_.select(curve_.a24, a, curve_.a24, takes_steps_);
    f_.select(curve_.c24, d, curve_.c24, takes_steps_);
    for (const Linear i : f_.loop(height)) {
        const auto image = f_.view<PointView>();
        velu_image(f_, image, (*this)[i], products_of(i));
        select(f_, (*this)[i], image, (*this)[i], takes_steps_);
    }
}

}  // namespace isoforge::core
