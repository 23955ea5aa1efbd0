#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace isoforge::test {

// Ends the case. Unless another case fails, the process ends with the status that ctest reports as a skip.
// Inside a CHECK it would count as a failure.
constexpr int skipped = 77;
[[noreturn]] void skip(const std::string& reason);

// A file of the source tree, such as "tests/finder/search/spaces.jsonl". $ISOFORGE_SOURCE_DIR moves the tree.
std::filesystem::path source_path(const std::string& relative);

// A file of the full vectors in ../shared, such as "vectors/field.jsonl". Where it is absent, the case
// is skipped, so tag the cases that call this [shared].
std::filesystem::path shared_path(const std::string& relative);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& contents);

// The lines that are not empty.
std::vector<std::string> lines_of(const std::string& text);

// A new directory, removed with its contents.
class ScratchDirectory {
public:
    ScratchDirectory();
    ~ScratchDirectory();
    ScratchDirectory(const ScratchDirectory&) = delete;
    ScratchDirectory& operator=(const ScratchDirectory&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace isoforge::test
