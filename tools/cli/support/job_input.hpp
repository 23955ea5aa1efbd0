#pragma once

#include <array>
#include <functional>

#include "tools/cli/support/input_file.hpp"

namespace isoforge::cli {

// The bytes of a stream of jobs. It has a buffer of its own, since stdio does not tell when a read will wait.
class JobInput {
public:
    // `on_pause`, if there is one, is called whenever the writer has fallen silent, before waiting for it.
    JobInput(InputFile file, std::function<void()> on_pause)
        : file_(std::move(file)), on_pause_(std::move(on_pause)) {}

    // The next byte, or EOF. Throws InputError.
    int take() { return at_ < end_ || refill() ? buffer_[at_++] : EOF; }

private:
    bool refill();

    InputFile file_;
    std::function<void()> on_pause_;
    std::array<unsigned char, 1 << 16> buffer_{};
    std::size_t at_ = 0;
    std::size_t end_ = 0;
    bool has_ended_ = false;
};

}  // namespace isoforge::cli
