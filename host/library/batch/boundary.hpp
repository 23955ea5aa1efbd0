#pragma once

#include "host/library/batch/batch.hpp"
#include "host/library/field/boundary.hpp"

namespace isoforge::core {

inline Batch& unwrap(isoforge_batch* batch) { return *static_cast<Batch*>(batch); }
inline const Batch& unwrap(const isoforge_batch* batch) { return *static_cast<const Batch*>(batch); }
inline Vector& unwrap(isoforge_vector* vector) { return *static_cast<Vector*>(vector); }

inline const Vector& unwrap(const isoforge_vector* vector) {
    require_pointers(vector);
    return *static_cast<const Vector*>(vector);
}

inline std::vector<Batch*> unwrap(isoforge_batch* const* batches, std::size_t count) {
    std::vector<Batch*> all;
    for (isoforge_batch* batch : std::span(batches, count)) {
        require_pointers(batch);
        all.push_back(&unwrap(batch));
    }
    return all;
}

// An empty buffer may be null.
template <class Item>
std::span<Item> buffer(Item* items, std::size_t length) {
    if (length > 0) require_pointers(items);
    return {items, length};
}

// Like guard(), and leaves the details of a failure in the batch.
template <class Body>
isoforge_status guard_on(isoforge_batch* handle, const Body& body) noexcept {
    if (handle == nullptr) return ISOFORGE_NULL_POINTER;
    Batch& batch = *static_cast<Batch*>(handle);
    return guard([&] {
        try {
            body();
        } catch (const ErrorAtIndex& error) {
            batch.error_index = error.index();
            batch.error_message = error.what();
            throw;
        } catch (const std::bad_alloc&) {
            batch.error_message = isoforge_status_message(ISOFORGE_OUT_OF_MEMORY);
            throw;
        } catch (const std::exception& error) {
            batch.error_message = error.what();
            throw;
        }
    });
}

template <class Body>
isoforge_status guard_on(const isoforge_vector* vector, const Body& body) noexcept {
    return guard_on(vector != nullptr ? &unwrap(vector).batch() : nullptr, body);
}

}  // namespace isoforge::core
