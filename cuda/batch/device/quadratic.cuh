// Fp2 = Fp[i] / (i^2 + 1) over either kind of base field. Both parts of a value are below p.
#pragma once

#include "cuda/batch/device/tile.cuh"

namespace isoforge::gpu {

template <class Base>
class Quadratic {
public:
    using Part = typename Base::Element;
    using Element = Pair<Part>;

    ISOFORGE_DEVICE explicit Quadratic(const Modulus& modulus) : f_(modulus) {}

    // Karatsuba's three products, with two reductions where the base field has double-width values.
    ISOFORGE_DEVICE Element multiply(const Element& a, const Element& b) const {
        if constexpr (requires { typename Base::Wide; }) {
            auto mixed = f_.multiply_wide(sum_of_parts(a), sum_of_parts(b));
            const auto reals = f_.multiply_wide(a.real, b.real);
            remove(mixed, reals);
            const auto imaginaries = f_.multiply_wide(a.imaginary, b.imaginary);
            remove(mixed, imaginaries);
            return {f_.tighten(f_.reduce(f_.subtract_wide(reals, imaginaries))),
                    f_.tighten(f_.reduce(mixed))};
        } else {
            const Part mixed = f_.multiply(f_.add(a.real, a.imaginary), f_.add(b.real, b.imaginary));
            const Part reals = f_.multiply(a.real, b.real);
            const Part imaginaries = f_.multiply(a.imaginary, b.imaginary);
            return {f_.subtract(reals, imaginaries), f_.subtract(mixed, f_.add(reals, imaginaries))};
        }
    }

    ISOFORGE_DEVICE Element square(const Element& a) const {
        const Part real = f_.multiply(f_.add(a.real, a.imaginary), f_.subtract(a.real, a.imaginary));
        const Part half = f_.tighten(f_.multiply(a.real, a.imaginary));
        return {f_.tighten(real), f_.add(half, half)};
    }

    ISOFORGE_DEVICE Element tighten(const Element& a) const { return a; }

private:
    // With a spare bit the sums stay unreduced. Then a0*b1 + a1*b0 comes out exactly, and is below 2p^2 < pR.
    ISOFORGE_DEVICE Part sum_of_parts(Element a) const {
        if constexpr (!Base::has_spare_bit) return f_.add(a.real, a.imaginary);
        add_to(a.real, a.imaginary);
        return a.real;
    }

    template <class Wide>
    ISOFORGE_DEVICE void remove(Wide& mixed, const Wide& product) const {
        if constexpr (Base::has_spare_bit) {
            subtract_from(mixed, product);
        } else {
            mixed = f_.subtract_wide(mixed, product);
        }
    }

    Base f_;
};

}  // namespace isoforge::gpu
