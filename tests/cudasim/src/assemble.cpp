// Gives PTX that is loaded at run time to ptxas, as the driver would. NVRTC does not check inline PTX.
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "module.h"

namespace sim {
namespace {

struct MemoryFile {
    const int fd = memfd_create("cudasim", MFD_CLOEXEC);

    explicit MemoryFile(Text text = {}) {
        if (fd < 0 || write(fd, text.data(), text.size()) != s64(text.size()))
            fatal("cannot create a memory file");
    }
    MemoryFile(const MemoryFile&) = delete;
    ~MemoryFile() { close(fd); }

    std::string contents() const {
        std::string bytes(lseek(fd, 0, SEEK_END), 0);
        if (pread(fd, bytes.data(), bytes.size(), 0) != s64(bytes.size())) fatal("cannot read a memory file");
        return bytes;
    }
};

}  // namespace

std::string assemble(const std::string& ptx, int arch) {
    const MemoryFile input(ptx), output, messages;
    const char* ptxas = getenv("CUDASIM_PTXAS") ? getenv("CUDASIM_PTXAS") : "ptxas";
    // Code for sm_90a runs on an H100 too, and that target takes everything that sm_90 does.
    const std::string target = format("-arch=sm_%d%s", arch, arch == 90 ? "a" : "");
    const char* args[] = {ptxas, target.c_str(), "-w", "-o", "/proc/self/fd/1", "/proc/self/fd/0", nullptr};
    char* noEnvironment[] = {nullptr};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input.fd, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output.fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages.fd, STDERR_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, ptxas, &files, nullptr, const_cast<char**>(args), noEnvironment);
    posix_spawn_file_actions_destroy(&files);
    if (error) fatal(format("cannot run %s: %s", ptxas, strerror(error)));
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }

    // The output decides, since a program that ignores SIGCHLD gets no exit status.
    std::string cubin = output.contents(), why = messages.contents();
    if (isCubin(cubin.c_str())) return cubin;
    why.erase(why.find_last_not_of('\n') + 1);
    throw Fault{cudaErrorInvalidPtx, format("sm_%d cannot load this PTX:\n", arch) + why};
}

}  // namespace sim
