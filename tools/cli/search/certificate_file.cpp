#include "tools/cli/search/certificate_file.hpp"

#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/support/input_file.hpp"
#include "tools/cli/support/job.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

constexpr unsigned certificate_format = 1;

std::uint64_t read_word(const JsonValue& value, const std::string& name) {
    const Integer n = read_integer(value, name);
    if (!n.fits_ulong_p()) throw InputError("{}: {} is not from 0 to 2^64 - 1", name, excerpt(n.get_str()));
    return n.get_ui();
}

moduli::Certificate read_certificate(const Job& object) {
    if (object.integer("certificate") != certificate_format) {
        throw InputError("this is format {} of a certificate; it needs a newer isoforge",
                         excerpt(object.text("certificate")));
    }
    moduli::Certificate certificate{
        object.integer("p"), {}, read_word(object.at("lucas_parameter"), "lucas_parameter")};
    if (bit_length(certificate.n) > max_modulus_bits)
        throw InputError("p has more than {} bits", max_modulus_bits);
    if (object.at("primes").list() == nullptr) throw InputError("primes is not a list");
    for (const JsonValue& prime : object.entries("primes"))
        certificate.primes.push_back(read_word(prime, "primes"));
    return certificate;
}

}  // namespace

void write_certificate(const std::string& path, const moduli::Certificate& certificate) {
    JsonList primes;
    for (const std::uint64_t prime : certificate.primes) primes.emplace_back(std::to_string(prime));
    const JsonValue object = JsonObject{{"certificate", std::int64_t{certificate_format}},
                                        {"p", to_hex(certificate.n)},
                                        {"primes", primes},
                                        {"lucas_parameter", std::to_string(certificate.lucas_parameter)}};
    write_output(path, object.dump() + '\n');
}

std::vector<moduli::Certificate> read_certificates(const std::string& path) {
    const InputFile file = open_input(path);
    JsonStream stream(file.get());
    std::vector<moduli::Certificate> certificates;
    while (const auto text = stream.next()) {
        try {
            certificates.push_back(read_certificate(Job(*text)));
        } catch (const InputError& error) {
            throw InputError("line {}: {}", text->line, error.what());
        }
    }
    if (certificates.empty())
        throw InputError("there is no certificate; `isoforge inspect P --certificate FILE` writes one");
    return certificates;
}

}  // namespace isoforge::cli
