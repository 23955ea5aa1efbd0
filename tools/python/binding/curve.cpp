// A curve is its field and its coefficient, and a point is its x, so each call reads all that it needs.
#include "host/library/curve/curve.hpp"

#include <isoforge/error.hpp>

#include "host/toolkit/curves/montgomery_model.hpp"
#include "host/toolkit/curves/point_order.hpp"
#include "tools/python/binding/field.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

using core::Limb;

constexpr double ladder_products_a_bit = 12;

// Both are of y^2 = x^3 + a x^2 + c x.
nb::object j_invariant(const FieldObject& field, nb::handle a, nb::handle c) {
    Limbs curve(core::point_limbs(*field));
    core::set_curve(*field, curve.data(), field.read(a).data());
    Limbs j(field->limbs());
    core::j_invariant(*field, j.data(), curve.data(), field.read(c).data());
    return field.write(j.data());
}

nb::tuple model_of(const FieldObject& field, nb::handle a, nb::handle c) {
    const MontgomeryModel model = field.compute(10.0 * field->modulus_bits(),
                                                [a = field.read(a), c = field.read(c)](const core::Field& f) {
                                                    return montgomery_model(f, a.data(), c.data());
                                                });
    return nb::make_tuple(
        field.write(model.coefficient.data()), field.write(model.root.data()),
        field.write(model.scale.data()), model.is_imaginary,
        nb::make_tuple(model.has_imaginary_codomain(true), model.has_imaginary_codomain(false)));
}

// In its reduced form, or None.
nb::object point(const FieldObject& field, nb::handle x) {
    return names_infinity(x) ? nb::none() : field.write(field.read(x).data());
}

Limbs curve_through(const core::Field& f, const Limbs& basis) {
    const std::size_t size = core::point_limbs(f);
    Limbs curve(size);
    if (core::curve_through(f, curve.data(), basis.data(), &basis[size], &basis[2 * size]) == 0) {
        throw std::invalid_argument("no curve has these as P, Q and P - Q, none of which may be None or 0");
    }
    return curve;
}

nb::object coefficient_through(const FieldObject& field, nb::handle p, nb::handle q, nb::handle difference) {
    return field.write_curve(
        curve_through(*field, field.read_points(nb::make_tuple(p, q, difference))).data());
}

nb::object difference(const FieldObject& field, nb::handle a, nb::handle first, nb::handle second) {
    const auto work = [curve = field.read_curve(a), p = field.read_point(first),
                       q = field.read_point(second)](const core::Field& f) {
        Limbs r(p.size());
        if (core::is_infinity(f, p.data()) != 0 || core::is_infinity(f, q.data()) != 0 ||
            core::points_equal(f, p.data(), q.data()) != 0 ||
            core::sum_or_difference(f, r.data(), p.data(), q.data(), curve.data()) == 0) {
            throw std::invalid_argument(
                "the points must be finite, distinct, and both on the curve or on its twist");
        }
        return r;
    };
    return field.write_point(field.compute(2.0 * field->modulus_bits(), work).data());
}

nb::object multiply(const FieldObject& field, nb::handle a, const Integer& k, nb::handle x) {
    const auto work = [curve = field.read_curve(a), p = field.read_point(x),
                       k](const core::Field& f) mutable {
        core::ladder(f, p.data(), p.data(), {bytes_of(k).data(), bit_length(k)}, curve.data());
        return p;
    };
    return field.write_point(field.compute(ladder_products_a_bit * bit_length(k), work).data());
}

// [m]P + [n]Q.
nb::object combine(const FieldObject& field, nb::handle a, const Integer& m, const Integer& n,
                   nb::handle first, nb::handle second, nb::handle third) {
    const std::size_t bits = std::max(bit_length(m), bit_length(n));
    const auto work = [=, curve = field.read_curve(a),
                       basis =
                           field.read_points(nb::make_tuple(first, second, third))](const core::Field& f) {
        const std::size_t size = core::point_limbs(f);
        const Limb* const p = basis.data();
        const Limb* const q = p + size;
        const Limb* const difference = q + size;
        Limbs sum(size);
        core::add_points(f, sum.data(), p, q, difference);
        if (core::points_equal(f, curve_through(f, basis).data(), curve.data()) == 0 ||
            core::is_infinity(f, sum.data()) != 0 || f.is_zero(sum.data()) != 0) {
            throw std::invalid_argument("these are not P, Q and P - Q of a basis on this curve");
        }
        std::array scalars{bytes_of(m), bytes_of(n)};
        for (auto& scalar : scalars) scalar.resize(bits / 8 + 1);
        Limbs r(size);
        core::ladder2d(f, r.data(), p, q, (m < 0) == (n < 0) ? difference : sum.data(),
                       {scalars[0].data(), bits}, {scalars[1].data(), bits}, curve.data());
        return r;
    };
    return field.write_point(field.compute(2 * ladder_products_a_bit * bits, work).data());
}

bool has_order(const FieldObject& field, nb::handle a, nb::handle x, const Integer& order) {
    const auto work = [curve = field.read_curve(a), p = field.read_point(x),
                       factors = prime_powers_of(order)](const core::Field& f) {
        return core::has_order_vartime(f, p.data(), factors, curve.data());
    };
    return field.compute(4 * ladder_products_a_bit * bit_length(order), work);
}

Integer order(const FieldObject& field, nb::handle a, nb::handle x) {
    // At worst it factors p + 1 and p - 1, or tries all of Hasse's interval.
    const double bits = field->modulus_bits();
    return field.compute(ladder_products_a_bit * (2000 + 8 * bits * std::exp2(bits * field->degree() / 2)),
                         [curve = field.read_curve(a), p = field.read_point(x)](const core::Field& f) {
                             return point_order(f, p.data(), curve.data());
                         });
}

nb::object sample(const FieldObject& field, nb::handle a, bool on_twist, std::uint64_t seed) {
    const auto work = [=, curve = field.read_curve(a)](const core::Field& f) mutable {
        Limbs p(core::point_limbs(f));
        if (!core::sample_point_vartime(f, p.data(), curve.data(), on_twist, seed))
            throw Error(ISOFORGE_NO_SUCH_POINT);
        return p;
    };
    return field.write_point(field.compute(4.0 * field->modulus_bits(), work).data());
}

nb::list torsion_basis(const FieldObject& field, nb::handle a, const Integer& order, const Integer& cofactor,
                       bool on_twist, std::uint64_t seed) {
    const auto factors = prime_powers_of(order);
    const auto work = [=, curve = field.read_curve(a)](const core::Field& f) mutable {
        Limbs basis(3 * core::point_limbs(f));
        if (!core::torsion_basis_vartime(f, basis.data(), factors,
                                         {bytes_of(cofactor).data(), bit_length(cofactor)}, curve.data(),
                                         on_twist, seed)) {
            throw std::invalid_argument("found no basis: the group must be (Z / (cofactor * order))^2");
        }
        return basis;
    };
    constexpr double tries = 1024;  // which a wrong order takes
    double products = ladder_products_a_bit * (bit_length(cofactor) + 4.0 * bit_length(order));
    for (const core::PrimePower& factor : factors) products += 4.0 * factor.prime;
    return field.write_points(field.compute(tries * products, work));
}

nb::list isomorphism(const FieldObject& field, nb::handle a, nb::handle b, nb::handle xs) {
    Limbs points = field.read_points(xs);
    const std::size_t count = points.size() / core::point_limbs(*field);
    const auto work = [count, from = field.read_curve(a), to = field.read_curve(b),
                       points = std::move(points)](const core::Field& f) mutable {
        if (!core::map_isomorphic_vartime(f, points.data(), points.data(), count, from.data(), to.data()))
            throw Error(ISOFORGE_NOT_ISOMORPHIC);
        return points;
    };
    return field.write_points(field.compute(8.0 * (field->modulus_bits() + count), work));
}

}  // namespace

void bind_curves(nb::module_& module) {
    const auto any = nb::arg().none();
    module
        .def("check_curve",
             [](const FieldObject& field, nb::handle a) { return !field.read_curve(a).empty(); })
        .def("j_invariant", j_invariant)
        .def("coefficient_through", coefficient_through, nb::arg(), any, any, any)
        .def("montgomery_model", model_of)
        .def("point", point, nb::arg(), any)
        .def("order", order, nb::arg(), any, any)
        .def("difference", difference, nb::arg(), any, any, any)
        .def("multiply", multiply, nb::arg(), any, nb::arg(), any)
        .def("combine", combine, nb::arg(), any, nb::arg(), nb::arg(), any, any, any)
        .def("has_order", has_order, nb::arg(), any, any, nb::arg())
        .def("sample", sample)
        .def("torsion_basis", torsion_basis)
        .def("isomorphism", isomorphism);
}

}  // namespace isoforge::python
