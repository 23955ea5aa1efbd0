#pragma once

#include <isoforge/error.hpp>

namespace isoforge::test {

template <class Work>
isoforge_status status_from(const Work& work) try {
    static_cast<void>(work());
    return ISOFORGE_OK;
} catch (const Error& error) {
    return error.status();
}

}  // namespace isoforge::test
