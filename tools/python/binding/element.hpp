// The elements of GF(). They stay in the field's representation, and their operators are slots of a plain
// CPython type, since a bound method would cost more than the product itself.
#pragma once

#include "tools/python/binding/field.hpp"

namespace isoforge::python {

// The limbs follow it in memory.
struct ElementObject {
    PyVarObject head;
    PyObject* parent;  // owned, and it owns the field
    const FieldObject* field;

    [[nodiscard]] core::Limb* limbs() { return reinterpret_cast<core::Limb*>(this + 1); }
};

// Null if it is none.
ElementObject* as_element(nb::handle value);

}  // namespace isoforge::python
