#pragma once

#include "host/library/batch/batch.hpp"
#include "host/library/field/boundary.hpp"

namespace isoforge::core {

// Like guard(), and leaves the details of a failure in the batch.
template <class Body>
isoforge_status guard_on(isoforge_batch* handle, const Body& body) noexcept {
    if (handle == nullptr) return ISOFORGE_NULL_POINTER;
    Batch& batch = *static_cast<Batch*>(handle);
    return guard([&] {
        try {
            body();
        } catch (const UnreducedElement& error) {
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

}  // namespace isoforge::core
