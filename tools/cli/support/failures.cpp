#include "tools/cli/support/failures.hpp"

#include <fcntl.h>
#include <gmp.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

#include "tools/cli/support/command.hpp"

namespace isoforge::cli {
namespace {

const char* reporting_program = "";
std::terminate_handler usual_terminate = nullptr;

// Each is opened the wrong way round, so that its use fails as that of a closed one does.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

// A pipe that nobody reads raises SIGPIPE, which is held back and discarded here.
ssize_t write_message_or_drop_it(void* /*cookie*/, const char* bytes, std::size_t size) {
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    if (const timespec at_once{}; write(STDERR_FILENO, bytes, size) < 0)
        sigtimedwait(&broken_pipe, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return size;
}

void make_messages_harmless() {
    std::FILE* const messages =
        fopencookie(nullptr, "w", {nullptr, write_message_or_drop_it, nullptr, nullptr});
    if (messages == nullptr) throw std::bad_alloc();
    std::setvbuf(messages, nullptr, _IONBF, 0);
    stderr = messages;
}

// glibc reserves 64 MiB of addresses for each thread's arena, and a thread that cannot have one takes a whole
// page for each allocation. So under `ulimit -v` the threads share arenas, which get an eighth of the limit.
void fit_arenas_to_address_limit() {
#ifdef M_ARENA_MAX
    constexpr rlim_t arena_bytes = 64 << 20;
    constexpr rlim_t ample = 1024;
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 8 / arena_bytes < ample)
        mallopt(M_ARENA_MAX, static_cast<int>(1 + limit.rlim_cur / 8 / arena_bytes));
#endif
}

[[noreturn]] void end_with(const std::exception& error) {
    report_failure(error);
    std::fflush(stdout);
    std::_Exit(failure);
}

void* memory_or_end(void* memory) {
    if (memory == nullptr) end_with(std::bad_alloc());
    return memory;
}

// Any other cause is a fault of ours, and deserves its core dump.
void terminate_in_words() {
    try {
        if (std::current_exception()) throw;
    } catch (const std::bad_alloc& error) {
        end_with(error);
    } catch (const std::system_error& error) {
        end_with(error);
    } catch (...) {
        usual_terminate();
    }
    usual_terminate();
}

}  // namespace

void guard_against_failures(const char* program_name) {
    reporting_program = program_name;
    fit_arenas_to_address_limit();
    fill_closed_streams();
    make_messages_harmless();
    std::signal(SIGXFSZ, SIG_IGN);
    usual_terminate = std::set_terminate(terminate_in_words);
    mp_set_memory_functions(
        [](std::size_t size) { return memory_or_end(std::malloc(size)); },
        [](void* old, std::size_t, std::size_t size) { return memory_or_end(std::realloc(old, size)); },
        nullptr);
}

void report_failure(const std::exception& error) {
    const char* message = error.what();
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        message = "out of memory; raise the limit on it, or use fewer threads or a smaller job";
    // This is all that std::thread says.
    if (const auto* const refusal = dynamic_cast<const std::system_error*>(&error);
        refusal != nullptr && std::strcmp(message, std::strerror(EAGAIN)) == 0) {
        message = "cannot start a thread; raise the limit on memory or processes";
    }
    std::fprintf(stderr, "%s: %s\n", reporting_program, message);
}

}  // namespace isoforge::cli
