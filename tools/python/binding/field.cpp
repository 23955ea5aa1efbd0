#include "tools/python/binding/field.hpp"

#include <nanobind/typing.h>

#include <isoforge/error.hpp>

#include "host/library/curve/full_point.hpp"
#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tools/python/binding/element.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {

using core::Limb;

namespace {

std::string_view text_of(nb::handle value) {
    Py_ssize_t size = 0;
    const char* const text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
    if (text == nullptr) nb::raise_python_error();
    return {text, static_cast<std::size_t>(size)};
}

// An integer, or a list of them.
nb::object parse_element(std::string_view text, unsigned degree) {
    nb::list parts;
    if (const auto entries =
            text.starts_with('(') || text.starts_with('[') ? split_list(text) : std::nullopt) {
        for (const std::string& entry : *entries) parts.append(from_integer(parse_integer(entry)));
    } else if (const auto gaussian = parse_gaussian(text)) {
        parts.append(from_integer(gaussian->real));
        parts.append(from_integer(gaussian->imaginary));
    } else {
        return from_integer(parse_integer(text));
    }
    if (degree == 1) throw nb::value_error("an element of Fp is one number; for a + b*i, use Fp2");
    return parts;
}

nb::object part_of(nb::handle pair, Py_ssize_t index) {
    const nb::handle part = PySequence_Fast_GET_ITEM(pair.ptr(), index);
    return PyUnicode_Check(part.ptr()) ? from_integer(parse_integer(text_of(part))) : nb::borrow(part);
}

}  // namespace

bool names_infinity(nb::handle x) { return x.is_none() || (PyUnicode_Check(x.ptr()) && text_of(x) == "inf"); }

void FieldObject::read_residues(Limb* residues, nb::handle value) const {
    if (PyUnicode_Check(value.ptr()))
        return read_residues(residues, parse_element(text_of(value), field_->degree()));
    const std::span<const Limb> p = field_->modulus();
    ElementObject* const element = as_element(value);
    if (element != nullptr && !std::ranges::equal((**element->field).modulus(), p))
        throw nb::type_error("the element is of another field");
    if (field_->degree() == 1) return to_residue(residues, value, p);
    if (!PyTuple_Check(value.ptr()) && !PyList_Check(value.ptr())) {
        if (element != nullptr) {
            const core::Field& own = **element->field;
            std::fill_n(residues + p.size(), p.size(), 0);
            return own.to_residues(residues, element->limbs());
        }
        if (PyIndex_Check(value.ptr()) == 0) {
            nb::raise_type_error("an element of Fp2 is a pair (real, imaginary) or an integer, not '%s'",
                                 Py_TYPE(value.ptr())->tp_name);
        }
        std::fill_n(residues + p.size(), p.size(), 0);
        return to_residue(residues, value, p);
    }
    if (PySequence_Fast_GET_SIZE(value.ptr()) != 2) {
        throw nb::value_error("an element of Fp2 has two parts: (real, imaginary)");
    }
    // Owned, since __index__ may change a list.
    const nb::object real = part_of(value, 0);
    const nb::object imaginary = part_of(value, 1);
    to_residue(residues, real, p);
    to_residue(residues + p.size(), imaginary, p);
}

nb::object FieldObject::write_residues(const Limb* residues) const {
    const std::size_t n = field_->modulus().size();
    if (field_->degree() == 1) return from_limbs({residues, n});
    return nb::make_tuple(from_limbs({residues, n}), from_limbs({residues + n, n}));
}

Limbs FieldObject::read(nb::handle value) const {
    Limbs residues(field_->residue_limbs());
    read_residues(residues.data(), value);
    Limbs element(field_->limbs());
    field_->from_residues(element.data(), residues.data());
    return element;
}

nb::object FieldObject::write(const Limb* element) const {
    Limbs residues(field_->residue_limbs());
    field_->to_residues(residues.data(), element);
    return write_residues(residues.data());
}

Limbs FieldObject::read_point(nb::handle x) const {
    Limbs point(core::point_limbs(*field_));
    if (names_infinity(x)) {
        core::set_infinity(*field_, point.data());
    } else {
        core::set_point(*field_, point.data(), read(x).data());
    }
    return point;
}

nb::object FieldObject::write_point(const Limb* point) const {
    Limbs x(field_->limbs());
    return core::affine_x(*field_, x.data(), point) != 0 ? write(x.data()) : nb::none();
}

Limbs FieldObject::read_points(nb::handle xs) const {
    Limbs points;
    Breaks breaks;
    for (const nb::handle x : xs) {
        breaks.offer();
        std::ranges::copy(read_point(x), std::back_inserter(points));
    }
    return points;
}

nb::list FieldObject::write_points(const Limbs& points) const {
    nb::list xs;
    Breaks breaks;
    for (std::size_t at = 0; at < points.size(); at += core::point_limbs(*field_)) {
        breaks.offer();
        xs.append(write_point(&points[at]));
    }
    return xs;
}

Limbs FieldObject::read_full_point(nb::handle xy) const {
    Limbs point(core::full_point_limbs(*field_));
    core::set_full_infinity(*field_, point.data());
    if (!xy.is_none()) core::set_full_point(*field_, point.data(), read(xy[0]).data(), read(xy[1]).data());
    return point;
}

Limbs FieldObject::read_full_points(nb::handle list, std::size_t count) const {
    Limbs points;
    for (std::size_t i = 0; i < count; ++i)
        std::ranges::copy(read_full_point(list[i]), std::back_inserter(points));
    return points;
}

nb::object FieldObject::write_full_point(const core::Limb* point) const {
    Limbs x(field_->limbs());
    Limbs y(field_->limbs());
    if (core::affine_xy(*field_, x.data(), y.data(), point) == 0) return nb::none();
    return nb::make_tuple(write(x.data()), write(y.data()));
}

Limbs FieldObject::read_curve(nb::handle coefficient) const {
    Limbs curve(core::point_limbs(*field_));
    if (core::set_curve(*field_, curve.data(), read(coefficient).data()) == 0)
        throw Error(ISOFORGE_SINGULAR_CURVE);
    return curve;
}

nb::object FieldObject::write_curve(const Limb* curve) const {
    Limbs a(field_->limbs());
    core::coefficient(*field_, a.data(), curve);
    return write(a.data());
}

namespace {

void construct(FieldObject* self, const Integer& p, unsigned degree, bool pmns, bool known_prime) {
    const double words = limbs_of(p).size();  // a test of primality takes some four products a bit
    new (self) FieldObject(compute(pmns ? HUGE_VAL : 512 * words * words * words, [=] {
        const FieldObject::Pointer field =
            core::make_field(limbs_of(p), {.degree = degree, .skip_primality_test = known_prime});
        if (!pmns) return FieldObject(field, field);
        return FieldObject(
            core::make_field(limbs_of(p),
                             {.degree = degree, .skip_primality_test = true, .pmns = best_pmns_basis(p)}),
            field);
    }));
}

enum class Map { linear, product };

// An operation that is over sooner than the GIL could be released. A residue is also the Montgomery form of
// some element, so it needs no conversion. A product then lacks one factor R, which from_residues() supplies.
template <Map map, auto operation, class... Handles>
nb::object at_once(const FieldObject& field, Handles... values) {
    const core::Field& f = field.montgomery();
    std::array<std::array<Limb, 2 * ISOFORGE_MAX_MODULUS_BITS / 64>, 3> numbers;
    auto* next = numbers.data();
    Limb* result = next->data();
    const auto read = [&](nb::handle value) {
        field.read_residues((++next)->data(), value);
        return next->data();
    };
    std::apply([&](auto... operands) { (f.*operation)(result, operands...); }, std::array{read(values)...});
    if (map == Map::product) {
        f.from_residues(next->data(), result);
        result = next->data();
    }

    const std::span<const Limb> p = f.modulus();
    for (Limb* part = result; part != result + f.limbs(); part += p.size()) {  // below 2p so far
        if (mpn_cmp(part, p.data(), p.size()) >= 0) mpn_sub_n(part, part, p.data(), p.size());
    }
    return field.write_residues(result);
}

nb::object power(const FieldObject& field, nb::handle base, nb::handle exponent) {
    Limbs a = field.read(base);
    const Integer e = to_integer(exponent);
    if (e < 0 && field->is_zero(a.data()) != 0) {
        PyErr_SetString(PyExc_ZeroDivisionError, "zero has no inverse");
        nb::raise_python_error();
    }
    const auto work = [a = std::move(a), e](const core::Field& f) mutable {
        if (e < 0) f.invert(a.data(), a.data());
        if (e != -1) f.pow_vartime(a.data(), a.data(), limbs_of(e));
        return a;
    };
    return field.write(field.compute(64.0 * limbs_of(e).size(), work).data());
}

nb::object square_root(const FieldObject& field, nb::handle value) {
    const auto work = [a = field.read(value)](const core::Field& f) mutable {
        if (f.sqrt(a.data(), a.data()) == 0) throw std::invalid_argument("the element is not a square");
        return a;
    };
    return field.write(field.compute(2.0 * field->modulus_bits(), work).data());
}

bool is_square(const FieldObject& field, nb::handle value) {
    return field.compute(field->modulus_bits(), [a = field.read(value)](const core::Field& f) {
        return f.is_square(a.data()) != 0;
    });
}

}  // namespace

void bind_fields(nb::module_& module) {
    using F = core::Field;
    using H = nb::handle;
    nb::class_<FieldObject>(module, "Field", nb::is_generic())
        .def("__init__", construct)
        .def("__call__", at_once<Map::linear, &F::copy, H>, "The element in its reduced form.")
        .def("add", at_once<Map::linear, &F::add, H, H>, "a + b.")
        .def("sub", at_once<Map::linear, &F::sub, H, H>, "a - b.")
        .def("negate", at_once<Map::linear, &F::negate, H>, "-a.")
        .def("mul", at_once<Map::product, &F::mul, H, H>, "a * b.")
        .def("sqr", at_once<Map::product, &F::sqr, H>, "a * a.")
        .def("conjugate", at_once<Map::linear, &F::conjugate, H>, "a^p.")
        .def(
            "invert", [](const FieldObject& field, H a) { return power(field, a, nb::int_(-1)); },
            "1 / a. Raises ZeroDivisionError for zero.")
        .def("pow", power, "a^exponent, for an exponent of either sign, with 0^0 = 1.")
        .def("sqrt", square_root,
             "The root whose first nonzero part is even. Raises ValueError if there is none.")
        .def("is_square", is_square, "Whether a has a square root. Zero has.");
}

}  // namespace isoforge::python
