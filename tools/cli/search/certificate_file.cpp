#include "tools/cli/search/certificate_file.hpp"

#include "host/finder/moduli/certificate_json.hpp"
#include "host/toolkit/json/record.hpp"
#include "tools/cli/support/input_file.hpp"
#include "tools/cli/support/json_stream.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {

void write_certificate(const std::string& path, const moduli::Certificate& certificate) {
    write_output(path, moduli::certificate_to_json(certificate) + '\n');
}

std::vector<moduli::Certificate> read_certificates(const std::string& path) {
    const InputFile file = open_input(path);
    JsonStream stream(file.get());
    std::vector<moduli::Certificate> certificates;
    std::set<std::string> ignored;
    while (const auto text = stream.next()) {
        try {
            if (!text->fault.empty()) throw InputError("{}", text->fault);
            certificates.push_back(moduli::certificate_from_json(text->text, ignored));
        } catch (const InputError& error) {
            throw InputError("line {}: {}", text->line, error.what());
        }
    }
    if (certificates.empty())
        throw InputError("there is no certificate; `isoforge inspect P --certificate FILE` writes one");
    if (!ignored.empty())
        fmt::print(stderr, "isoforge: {}{}\n", path.empty() ? "" : path + ": ", warning_about_keys(ignored));
    return certificates;
}

}  // namespace isoforge::cli
