#pragma once

#include <filesystem>
#include <string>

namespace isoforge::bench {

// Runs shell commands in a new folder, which is removed with it. They find our programs in "$BIN".
class ScratchShell {
public:
    struct Ran {
        bool succeeded;
        std::string last_line;  // of standard output
        long peak_megabytes;    // of its largest process, and no less than those of this one
    };

    explicit ScratchShell(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ~ScratchShell();
    ScratchShell(const ScratchShell&) = delete;
    ScratchShell& operator=(const ScratchShell&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

    Ran attempt(const std::string& command) const;
    // Throws if it fails.
    Ran run(const std::string& command) const;

private:
    std::filesystem::path folder_;
};

}  // namespace isoforge::bench
