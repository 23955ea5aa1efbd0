#include "tools/cli/support/job_input.hpp"

#include <poll.h>
#include <unistd.h>

namespace isoforge::cli {

bool JobInput::refill() {
    // A writer that is only between two writes has not fallen silent.
    constexpr int silence_ms = 2;
    if (has_ended_) return false;
    pollfd input{fileno(file_.get()), POLLIN, 0};
    if (on_pause_ && poll(&input, 1, silence_ms) <= 0) on_pause_();

    const ssize_t count = TEMP_FAILURE_RETRY(read(input.fd, buffer_.data(), buffer_.size()));
    if (count < 0) throw InputError("cannot read the jobs: {}", std::strerror(errno));
    at_ = 0;
    end_ = static_cast<std::size_t>(count);
    has_ended_ = count == 0;
    return !has_ended_;
}

}  // namespace isoforge::cli
