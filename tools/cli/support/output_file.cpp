#include "tools/cli/support/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <system_error>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {
namespace {

namespace fs = std::filesystem;

// /dev/stdout and /dev/fd/N lead here. What such a link names may be a file that is already being written.
bool is_own_descriptor(const fs::path& path) {
    std::error_code absent;
    return fs::equivalent(path.parent_path(), "/proc/self/fd", absent) && fs::is_symlink(path, absent);
}

// The end of a chain of links, which need not exist.
fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;  // as in Linux
    std::error_code absent;
    for (int i = 0; i < most_links && fs::is_symlink(path, absent) && !is_own_descriptor(path); ++i) {
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

// Closes the file, which may be null. Returns 0 or an errno.
int write_and_close(std::FILE* file, std::string_view text, bool to_disk) {
    if (file == nullptr) return errno;
    const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                            std::fflush(file) == 0 && (!to_disk || fsync(fileno(file)) == 0);
    const int error = is_written ? 0 : errno;
    return std::fclose(file) != 0 && is_written ? errno : error;
}

int replace_file(const fs::path& path, fs::file_status old, std::string_view text) {
    const fs::path copy = path.parent_path() / fmt::format(".isoforge-{:08x}", std::random_device()());
    std::FILE* const file = std::fopen(copy.c_str(), "wbx");
    if (file == nullptr) return errno;
    std::error_code unsupported;
    if (fs::exists(old)) fs::permissions(copy, old.permissions(), unsupported);
    int error = write_and_close(file, text, true);
    if (error == 0 && std::rename(copy.c_str(), path.c_str()) != 0) error = errno;
    if (error != 0) std::remove(copy.c_str());
    return error;
}

int write_to(const fs::path& path, std::string_view text) {
    if (is_own_descriptor(path)) {
        flush_results();
        return write_and_close(fdopen(dup(std::stoi(path.filename())), "wb"), text, false);
    }
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    if (old.type() == fs::file_type::not_found) return replace_file(path, old, text);
    if (fs::is_regular_file(old) && access(path.c_str(), W_OK) == 0) {
        // These say that the directory is not ours, or that the file is mounted by itself.
        const int error = replace_file(path, old, text);
        if (error != EACCES && error != EPERM && error != EROFS && error != EBUSY) return error;
    }
    return write_and_close(std::fopen(path.c_str(), "wb"), text, false);
}

}  // namespace

void check_writable(const std::string& path) {
    const fs::path file = follow_links(path);
    const fs::path directory = file.parent_path() / ".";
    int error = access(file.c_str(), W_OK) == 0 ? 0 : errno;
    if (error == 0 && fs::is_directory(file)) error = EISDIR;
    if (error == ENOENT && file.has_filename()) error = access(directory.c_str(), W_OK) == 0 ? 0 : errno;
    if (error != 0) throw InputError("cannot write {}: {}", excerpt(path), std::strerror(error));
}

void write_output(const std::string& path, std::string_view text) {
    if (const int error = write_to(follow_links(path), text); error != 0)
        throw std::system_error(error, std::generic_category(), "cannot write " + excerpt(path));
}

void flush_results() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the results");
}

}  // namespace isoforge::cli
