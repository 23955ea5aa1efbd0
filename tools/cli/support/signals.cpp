#include "tools/cli/support/signals.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace isoforge::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> received = 0;
std::atomic<std::int64_t> received_at = 0;  // in milliseconds
int holders = 0;

void handle_both(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

void on_signal(int signal) {
    constexpr std::int64_t repeat_window = 500;
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    if (std::int64_t first = 0; received_at.compare_exchange_strong(first, now)) {
        received = signal;
        stop_requested = true;
    } else if (now - first > repeat_window) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

}  // namespace

StopOnSignal::StopOnSignal() {
    ++holders;
    handle_both(on_signal);
}

// After a signal the handler stays, since its repeat may still be on its way.
StopOnSignal::~StopOnSignal() {
    if (--holders == 0 && !stop_requested) handle_both(SIG_DFL);
}

std::atomic<bool>& StopOnSignal::flag() { return stop_requested; }
int StopOnSignal::exit_status() { return received == 0 ? 0 : 128 + received; }

}  // namespace isoforge::cli
