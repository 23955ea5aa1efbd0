#include "host/toolkit/json/value.hpp"
#include "tools/cli/search/certificate_file.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

class VerifyCommand : public Command {
public:
    void declare(Options& options) override {
        options.texts("FILE", "PATH", paths_, "Files of one or more certificates (default: standard input)");
    }

    int run(Format format) override {
        const ExitOnSignal signals;
        if (paths_.size() <= 1) return verify(paths_.empty() ? "" : paths_.front(), format);
        int status = done;
        for (const std::string& path : paths_) {
            try {
                status = std::max(status, verify(path, format));
            } catch (const InputError& error) {
                fmt::print(stderr, "isoforge: {}: {}\n", path, error.what());
                status = bad_input;
            }
        }
        return status;
    }

private:
    int verify(const std::string& path, Format format) const {
        const bool names_files = paths_.size() > 1;
        int status = done;
        for (const moduli::Certificate& certificate : read_certificates(path)) {
            const std::optional<std::string> flaw = moduli::find_flaw(certificate);
            const std::string p = certificate.n < 0 ? certificate.n.get_str() : to_hex(certificate.n);
            if (flaw) status = failure;
            if (format == Format::json) {
                JsonObject line{{"p", p}, {"proved", !flaw}};
                if (flaw) line.emplace_back("error", *flaw);
                if (names_files) line.emplace_back("file", path);
                fmt::print("{}\n", JsonValue(line).dump());
            } else {
                fmt::print("{}{}: {}\n", names_files ? path + ": " : "",
                           flaw ? "NOT PROVED, as " + *flaw : "proved prime", p);
            }
            flush_results();  // a signal may come during the next
        }
        return status;
    }

    std::vector<std::string> paths_;
};

const Registration<VerifyCommand> verify_command(
    "verify", "Check certificates of primality",
    "isoforge inspect sike-p751 --certificate p.json && isoforge verify p.json");

}  // namespace
}  // namespace isoforge::cli
