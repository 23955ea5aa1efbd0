// How the C++ interface reports a status other than ISOFORGE_OK.
#pragma once

#include <isoforge/status.h>

#include <stdexcept>
#include <string>

namespace isoforge {

class Error : public std::runtime_error {
public:
    explicit Error(isoforge_status status) : Error(status, isoforge_status_message(status)) {}
    Error(isoforge_status status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    [[nodiscard]] isoforge_status status() const noexcept { return status_; }

private:
    isoforge_status status_;
};

// Turns the result of a call to the C interface into an exception.
inline void throw_if_failed(isoforge_status status) {
    if (status != ISOFORGE_OK) throw Error(status);
}

}  // namespace isoforge
