#include "tools/cli/support/exit_on_signal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace isoforge::cli {
namespace {

std::atomic<bool> is_held = false;
std::atomic<int> pending_status = 0;

void exit_if_pending(int /*signal*/ = 0) {
    if (pending_status != 0) _exit(pending_status);
}

void exit_unless_held(int signal) {
    pending_status = 128 + signal;
    if (!is_held) exit_if_pending();
    std::signal(SIGALRM, exit_if_pending);
    alarm(1);
}

}  // namespace

ExitOnSignal::ExitOnSignal() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, exit_unless_held);
}

ExitOnSignal::~ExitOnSignal() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

void ExitOnSignal::hold_during(const std::function<void()>& write) const {
    is_held = true;
    write();
    is_held = false;
    exit_if_pending();
}

}  // namespace isoforge::cli
