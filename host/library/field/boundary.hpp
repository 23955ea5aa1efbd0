// What the C entry points of every layer share.
#pragma once

#include <cstring>
#include <isoforge/error.hpp>
#include <new>
#include <stdexcept>

#include "host/library/field/field.hpp"

namespace isoforge::core {

// Runs `body`, and turns whatever it throws into a status.
template <class Body>
isoforge_status guard(Body&& body) noexcept {
    try {
        body();
        return ISOFORGE_OK;
    } catch (const Error& error) {
        return error.status();
    } catch (const std::bad_alloc&) {
        return ISOFORGE_OUT_OF_MEMORY;
    } catch (const std::length_error&) {
        return ISOFORGE_OUT_OF_MEMORY;
    } catch (...) {
        return ISOFORGE_INTERNAL_ERROR;
    }
}

template <class... Pointee>
void require_pointers(const Pointee*... pointers) {
    if ((!pointers || ...)) throw Error(ISOFORGE_NULL_POINTER);
}

// A caller's size-tagged options, where null means the defaults. A caller built against an older header
// passes fewer members, and the rest are zero. One built against a newer header may not set what we do not
// know.
template <class Options>
Options read_options(const Options* given) {
    Options options{};
    if (given == nullptr) return options;
    if (given->size < sizeof given->size) throw Error(ISOFORGE_INVALID_OPTION);
    const std::span bytes(reinterpret_cast<const unsigned char*>(given), given->size);
    const std::size_t known = std::min(bytes.size(), sizeof options);
    if (std::ranges::any_of(bytes.subspan(known), [](unsigned char byte) { return byte != 0; })) {
        throw Error(ISOFORGE_INVALID_OPTION);
    }
    std::memcpy(&options, given, known);
    return options;
}

// From the opaque types of the C interface to those of the core.
inline const Field& unwrap(const isoforge_field* field) { return *static_cast<const Field*>(field); }
inline Limb* unwrap(isoforge_element* a) { return reinterpret_cast<Limb*>(a); }
inline const Limb* unwrap(const isoforge_element* a) { return reinterpret_cast<const Limb*>(a); }
inline Limb* unwrap(isoforge_wide* a) { return reinterpret_cast<Limb*>(a); }
inline const Limb* unwrap(const isoforge_wide* a) { return reinterpret_cast<const Limb*>(a); }

// Between the conditions of the C interface and masks, without a branch.
inline int to_condition(Mask mask) { return static_cast<int>(mask & 1); }
inline Mask to_mask(int condition) { return mask_of_nonzero(static_cast<unsigned>(condition)); }

}  // namespace isoforge::core
