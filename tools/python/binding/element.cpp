#include "tools/python/binding/element.hpp"

#include <structmember.h>

#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

using core::Limb;
using ElementRoom = std::array<Limb, 2 * ISOFORGE_MAX_MODULUS_BITS / 64>;

// What the package's FiniteField inherits.
struct ParentObject {
    FieldObject field;
};

struct NewElement {
    NewElement(PyTypeObject* type, PyObject* parent, const FieldObject& field)
        : object(nb::steal(type->tp_alloc(type, static_cast<Py_ssize_t>(field->limbs())))) {
        if (!object.is_valid()) nb::raise_python_error();
        auto* const element = reinterpret_cast<ElementObject*>(object.ptr());
        element->parent = Py_NewRef(parent);
        element->field = &field;
        limbs = element->limbs();
    }
    explicit NewElement(ElementObject* like) : NewElement(Py_TYPE(&like->head), like->parent, *like->field) {}

    nb::object object;
    Limb* limbs;
};

void free_element(PyObject* self) {
    PyTypeObject* const type = Py_TYPE(self);
    Py_XDECREF(reinterpret_cast<ElementObject*>(self)->parent);
    type->tp_free(self);
    Py_DECREF(type);
}

// No exception may leave a slot.
template <class Body>
PyObject* in_slot(const Body& body) noexcept {
    try {
        return body().release().ptr();
    } catch (nb::python_error& error) {
        error.restore();
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
    return nullptr;
}

// The limbs of an element of the same field, or of an integer. Otherwise null.
const Limb* operand_for(ElementObject* element, PyObject* value, ElementRoom& room) {
    if (ElementObject* other = as_element(value))
        return other->parent == element->parent ? other->limbs() : nullptr;
    if (!PyLong_Check(value)) return nullptr;
    ElementRoom residues;
    element->field->read_residues(residues.data(), value);
    (*element->field)->from_residues(room.data(), residues.data());
    return room.data();
}

// Calls apply(an operand that is an element, a, b) on limbs. The package finds a common field for the rare
// mixtures.
template <class Apply>
nb::object with_operands(PyObject* left, PyObject* right, const Apply& apply) {
    ElementObject* const element = as_element(left) != nullptr ? as_element(left) : as_element(right);
    ElementRoom room;
    const Limb* const a = operand_for(element, left, room);
    const Limb* const b = operand_for(element, right, room);
    if (a != nullptr && b != nullptr) return apply(element, a, b);

    const nb::object pair =
        nb::handle(element->parent).attr("_in_one_field")(nb::handle(left), nb::handle(right));
    return pair.is_none() ? nb::not_implemented() : with_operands(pair[0].ptr(), pair[1].ptr(), apply);
}

template <void (core::Field::*operation)(Limb*, const Limb*, const Limb*) const>
PyObject* arithmetic_slot(PyObject* left, PyObject* right) {
    return in_slot([&] {
        return with_operands(left, right, [](ElementObject* like, const Limb* a, const Limb* b) {
            NewElement r(like);
            ((**like->field).*operation)(r.limbs, a, b);
            return std::move(r.object);
        });
    });
}

void invert_nonzero(const core::Field& f, Limb* r, const Limb* a) {
    if (f.invert(r, a) != 0) return;
    PyErr_SetString(PyExc_ZeroDivisionError, "zero has no inverse");
    nb::raise_python_error();
}

PyObject* divide_slot(PyObject* left, PyObject* right) {
    return in_slot([&] {
        return with_operands(left, right, [](ElementObject* like, const Limb* a, const Limb* b) {
            NewElement r(like);
            invert_nonzero(**like->field, r.limbs, b);
            (*like->field)->mul(r.limbs, r.limbs, a);
            return std::move(r.object);
        });
    });
}

PyObject* compare_slot(PyObject* left, PyObject* right, int relation) {
    return in_slot([&] {
        if (relation != Py_EQ && relation != Py_NE)
            return nb::handle(left).attr("_compare")(nb::handle(right), relation);
        return with_operands(left, right,
                             [&](ElementObject* like, const Limb* a, const Limb* b) -> nb::object {
                                 return nb::bool_(((*like->field)->equal(a, b) != 0) == (relation == Py_EQ));
                             });
    });
}

PyObject* negate_slot(PyObject* self) {
    return in_slot([a = as_element(self)] {
        NewElement r(a);
        (*a->field)->negate(r.limbs, a->limbs());
        return std::move(r.object);
    });
}

// Formulas are full of squares and cubes, which would not repay the table of a long exponent.
PyObject* power_slot(PyObject* base, PyObject* exponent, PyObject* modulus) {
    return in_slot([&]() -> nb::object {
        ElementObject* const a = as_element(base);
        if (a == nullptr || modulus != Py_None || PyIndex_Check(exponent) == 0) return nb::not_implemented();
        const FieldObject& field = *a->field;
        NewElement r(a);
        const Py_ssize_t small = PyNumber_AsSsize_t(exponent, nullptr);
        if (small == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
        field->copy(r.limbs, a->limbs());
        if (small < 0) invert_nonzero(*field, r.limbs, r.limbs);
        if (small > 0 && small < (1 << 16)) {
            for (auto bit = std::bit_floor(static_cast<std::size_t>(small)) / 2; bit != 0; bit /= 2) {
                field->sqr(r.limbs, r.limbs);
                if ((small & bit) != 0) field->mul(r.limbs, r.limbs, a->limbs());
            }
        } else if (small != -1) {
            const Integer e = to_integer(exponent);
            const auto work = [e,
                               x = Limbs(r.limbs, r.limbs + field->limbs())](const core::Field& f) mutable {
                f.pow_vartime(x.data(), x.data(), limbs_of(e));
                return x;
            };
            field->copy(r.limbs, field.compute(bit_length(e), work).data());
        }
        return std::move(r.object);
    });
}

int truth_slot(PyObject* self) {
    ElementObject* const a = as_element(self);
    return static_cast<int>((*a->field)->is_zero(a->limbs()) == 0);
}

PyObject* plain_value(PyObject* self, PyObject* /*arguments*/) {
    return in_slot([a = as_element(self)] { return a->field->write(a->limbs()); });
}

nb::object make_element_type() {
    static std::array members{
        PyMemberDef{"_parent", T_OBJECT_EX, offsetof(ElementObject, parent), READONLY, nullptr},
        PyMemberDef{}};
    static std::array methods{PyMethodDef{"_plain", plain_value, METH_NOARGS, nullptr}, PyMethodDef{}};
    const auto slot = [](int number, auto* value) {
        return PyType_Slot{number, reinterpret_cast<void*>(value)};
    };
    std::array slots{slot(Py_tp_dealloc, free_element),
                     slot(Py_tp_members, members.data()),
                     slot(Py_tp_methods, methods.data()),
                     slot(Py_tp_richcompare, compare_slot),
                     slot(Py_nb_add, arithmetic_slot<&core::Field::add>),
                     slot(Py_nb_subtract, arithmetic_slot<&core::Field::sub>),
                     slot(Py_nb_multiply, arithmetic_slot<&core::Field::mul>),
                     slot(Py_nb_true_divide, divide_slot),
                     slot(Py_nb_negative, negate_slot),
                     slot(Py_nb_power, power_slot),
                     slot(Py_nb_bool, truth_slot),
                     PyType_Slot{}};
    PyType_Spec spec{"isoforge._core.Element", sizeof(ElementObject), sizeof(Limb),
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                     slots.data()};
    nb::object type = nb::steal(PyType_FromSpec(&spec));
    if (!type.is_valid()) nb::raise_python_error();
    return type;
}

bool is_element_type(const PyTypeObject* type) {
    while (type != nullptr && type->tp_dealloc != free_element) type = type->tp_base;
    return type != nullptr;
}

nb::object make_element(nb::pointer_and_handle<ParentObject> parent, const nb::type_object& kind,
                        nb::handle value) {
    auto* const type = reinterpret_cast<PyTypeObject*>(kind.ptr());
    if (!is_element_type(type)) throw nb::type_error("a subclass of Element is needed");
    const FieldObject& field = parent.p->field;
    ElementRoom residues;
    field.read_residues(residues.data(), value);
    NewElement r(type, parent.h.ptr(), field);
    field->from_residues(r.limbs, residues.data());
    return std::move(r.object);
}

}  // namespace

ElementObject* as_element(nb::handle value) {
    return is_element_type(Py_TYPE(value.ptr())) ? reinterpret_cast<ElementObject*>(value.ptr()) : nullptr;
}

void bind_elements(nb::module_& module) {
    module.attr("Element") = make_element_type();
    nb::class_<ParentObject>(module, "Parent")
        .def("__init__",
             [](ParentObject* self, const FieldObject& field) {
                 new (self) ParentObject{field.in_montgomery_form()};
             })
        .def("_element", make_element);
}

}  // namespace isoforge::python
