#include "tools/cli/search/certificate_file.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::cli {
namespace {

class VerifyCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("FILE", "PATH", path_, "One or more certificates (default: standard input)");
    }

    int run(Format format) override {
        int status = done;
        for (const moduli::Certificate& certificate : read_certificates(path_)) {
            const std::optional<std::string> flaw = moduli::find_flaw(certificate);
            const std::string p = to_hex(certificate.n);
            if (flaw) status = failure;
            if (format == Format::json) {
                print_line(flaw ? Json{{"p", p}, {"proved", false}, {"error", *flaw}}
                                : Json{{"p", p}, {"proved", true}});
            } else {
                fmt::print("{}: {}\n", flaw ? "NOT PROVED, as " + *flaw : "proved prime", p);
            }
        }
        return status;
    }

private:
    std::string path_;
};

const Registration<VerifyCommand> registration(
    "verify", "Check a certificate of primality",
    "isoforge inspect sike-p751 --certificate p.json && isoforge verify p.json");

}  // namespace
}  // namespace isoforge::cli
