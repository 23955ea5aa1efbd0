// Full points, pairings and logarithms. As in curve.cpp, a curve is its coefficient. A full point is (x, y),
// or None.
#include <isoforge/error.hpp>

#include "host/library/chain/factors.hpp"
#include "host/library/curve/models.hpp"
#include "host/library/curve/two_torsion.hpp"
#include "host/library/pairing/pairing.hpp"
#include "tools/python/binding/field.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

constexpr double ladder_products = 12;  // for each bit

// For Pohlig and Hellman's method, with baby and giant steps at each prime.
double logarithm_products(const Integer& order, std::span<const core::PrimePower> factors) {
    double products = 2 * ladder_products * bit_length(order);
    for (const auto [prime, exponent] : factors) products += 4 * exponent * std::sqrt(prime);
    return products;
}

nb::object multiply_point(const FieldObject& field, nb::handle a, const Integer& k, nb::handle point) {
    auto work = [curve = field.read_curve(a), p = field.read_full_point(point),
                 k](const core::Field& f) mutable {
        core::multiply_full_point(f, p.data(), p.data(), {bytes_of(k).data(), bit_length(k)}, curve.data());
        if (k < 0) core::negate_full_point(f, p.data(), p.data());
        return p;
    };
    return field.write_full_point(field.compute(ladder_products * bit_length(k), std::move(work)).data());
}

// Zero unless the order divides `multiple`.
Integer order_dividing(const FieldObject& field, nb::handle a, nb::handle x, const Integer& multiple) {
    const auto work = [curve = field.read_curve(a), p = field.read_point(x),
                       factors = prime_powers_of(multiple)](const core::Field& f) {
        std::vector<std::uint32_t> exponents(factors.size());
        Integer order =
            core::find_order_vartime(f, exponents.data(), p.data(), factors, curve.data()) ? 1 : 0;
        for (std::size_t i = 0; i < factors.size(); ++i)
            order *= isoforge::power(factors[i].prime, exponents[i]);
        return order;
    };
    return field.compute(4 * ladder_products * bit_length(multiple), work);
}

template <auto pairing>
nb::object pair_points(const FieldObject& field, nb::handle a, nb::handle first, nb::handle second,
                       const Integer& order) {
    const auto work = [curve = field.read_curve(a), p = field.read_full_point(first),
                       q = field.read_full_point(second), order](const core::Field& f) {
        Limbs r(f.limbs());
        pairing(f, r.data(), p.data(), q.data(), limbs_of(order), curve.data());
        return r;
    };
    return field.write(
        field.compute(5 * ladder_products * bit_length(order) + 3.0 * field->modulus_bits(), work).data());
}

Integer logarithm(const FieldObject& field, nb::handle value, nb::handle base, const Integer& order) {
    const auto factors = prime_powers_of(order);
    return field.compute(logarithm_products(order, factors),
                         [factors, v = field.read(value), b = field.read(base)](const core::Field& f) {
                             return integer_of(core::logarithm_vartime(f, v.data(), b.data(), factors));
                         });
}

nb::tuple coordinates(const FieldObject& field, nb::handle a, nb::handle point, nb::handle basis,
                      const Integer& order) {
    const auto factors = prime_powers_of(order);
    const auto work = [factors, curve = field.read_curve(a), r = field.read_full_point(point),
                       pq = field.read_full_points(basis, 2)](const core::Field& f) {
        return core::coordinates_vartime(f, r.data(), pq.data(), factors, curve.data());
    };
    const auto [j, k] = field.compute(8 * logarithm_products(order, factors), work);
    return nb::make_tuple(from_limbs(j), from_limbs(k));
}

// A root of x^3 + a x + b if that curve has a Montgomery model, and otherwise None.
nb::object model_root(const FieldObject& field, nb::handle a, nb::handle b) {
    const auto work = [a4 = field.read(a), a6 = field.read(b)](const core::Field& f) {
        Limbs curve(core::point_limbs(f));
        Limbs root(f.limbs());
        Limbs scale(f.limbs());
        core::curve_from_weierstrass_vartime(f, curve.data(), root.data(), scale.data(), a4.data(),
                                             a6.data());
        return root;
    };
    try {
        return field.write(field.compute(200.0 * field->modulus_bits(), work).data());
    } catch (const Error& error) {
        if (error.status() != ISOFORGE_NO_MONTGOMERY_MODEL) throw;
        return nb::none();
    }
}

bool is_supersingular(const FieldObject& field, nb::handle a) {
    return field.compute(8 * ladder_products * field->modulus_bits(),
                         [curve = field.read_curve(a)](const core::Field& f) {
                             return core::is_supersingular_vartime(f, curve.data());
                         });
}

nb::list two_torsion_basis(const FieldObject& field, nb::handle a, std::uint32_t e) {
    return field.write_points(field.compute(
        3 * ladder_products * field->modulus_bits(), [e, curve = field.read_curve(a)](const core::Field& f) {
            Limbs basis(3 * core::point_limbs(f));
            std::uint8_t hint = 0;
            throw_if_failed(core::find_two_torsion_vartime(f, basis.data(), hint, e, curve.data()));
            return basis;
        }));
}

nb::dict small_factors(const Integer& n, std::uint32_t bound) {
    const auto work = [=] { return core::factor_vartime(limbs_of(n), bound).factors; };
    nb::dict exponents;
    for (const auto [prime, exponent] : compute(1.0 * bound * bit_length(n), work))
        exponents[nb::int_(prime)] = exponent;
    return exponents;
}

}  // namespace

void bind_points(nb::module_& module) {
    const auto any = nb::arg().none();
    module.def("multiply_point", multiply_point)
        .def("order_dividing", order_dividing)
        .def("weil", pair_points<core::weil_vartime>, nb::arg(), any, any, any, nb::arg())
        .def("tate", pair_points<core::tate_vartime>, nb::arg(), any, any, any, nb::arg())
        .def("logarithm", logarithm)
        .def("coordinates", coordinates, nb::arg(), any, any, any, nb::arg())
        .def("model_root", model_root)
        .def("is_supersingular", is_supersingular)
        .def("two_torsion_basis", two_torsion_basis)
        .def("small_factors", small_factors);
}

}  // namespace isoforge::python
