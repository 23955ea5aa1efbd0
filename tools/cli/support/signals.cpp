#include "tools/cli/support/signals.hpp"

#include <csignal>

namespace isoforge::cli {
namespace {

std::atomic<bool> stop = false;
std::atomic<int> received = 0;

void handle_both(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

void on_signal(int signal) {
    received = signal;
    stop = true;
    handle_both(SIG_DFL);
}

}  // namespace

StopOnSignal::StopOnSignal() { handle_both(on_signal); }
StopOnSignal::~StopOnSignal() { handle_both(SIG_DFL); }
std::atomic<bool>& StopOnSignal::flag() { return stop; }
int StopOnSignal::exit_status() { return received == 0 ? 0 : 128 + received; }

}  // namespace isoforge::cli
