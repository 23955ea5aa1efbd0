#include <fmt/format.h>

#include <cmath>

#include "host/finder/moduli/inspection.hpp"
#include "host/finder/moduli/twist.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tools/cli/search/certificate_file.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"

namespace isoforge::cli {
namespace {

struct InspectedPrime {
    Integer p;
    moduli::Shape shape;
    std::vector<FoundPmnsBasis> bases;
    std::uint32_t twist_bound;

    bool prime() const { return shape.primality != moduli::Primality::composite; }
};

// Of a Montgomery reduction that knows nothing of the prime's shape.
std::size_t general_products(const moduli::Shape& shape) {
    const std::size_t words = (shape.bits + shape.spare_bits) / shape.word_bits;
    return words * words + words;
}

void print_json(const InspectedPrime& inspected) {
    Json object = to_json(inspected.shape);
    object["hex"] = to_hex(inspected.p);
    object["prime"] = inspected.prime();
    object["general_reduction_products"] = general_products(inspected.shape);
    object["twist_factors"] = to_json(moduli::twist_factors(inspected.p, inspected.twist_bound));
    object["smooth_bits"] = moduli::smooth_bits(inspected.p, inspected.twist_bound);
    object["pmns_bases"] = Json::array();
    for (const FoundPmnsBasis& found : inspected.bases) {
        object["pmns_bases"].push_back(
            {{"ext", found.basis.degree}, {"shape", found.shape()}, {"g", found.g}, {"e", found.basis.e}});
    }
    print_line(object);
}

std::string twist_text(const Factors& twist) {
    if (twist.powers.empty()) return "p - 1 has no small odd factor";
    const std::string known = Factors{twist.powers}.to_string();
    if (twist.complete()) return fmt::format("the odd part of p - 1 is {}", known);
    return fmt::format("{} divides p - 1, and leaves {} odd bits", known, bit_length(twist.rest));
}

void print_inspection(const InspectedPrime& inspected) {
    const moduli::Shape& shape = inspected.shape;
    const auto row = [](std::string_view label, const std::string& text) {
        fmt::print("{:<14}{}\n", label, text);
    };
    row("p", shape.short_expression());
    row("", to_hex(inspected.p));
    row("length", fmt::format("{} bits; m has {}", shape.bits, bit_length(shape.m.value())));
    row("primality", describe(shape));

    for (const unsigned word_bits : {8U, 16U, 32U, 64U}) {
        if (word_bits < 32 && word_bits != shape.word_bits) continue;
        const moduli::Shape at(shape.x, shape.m, word_bits);
        row(fmt::format("{}-bit words", word_bits),
            fmt::format("{} products a reduction ({} in general); {} spare bits; zero words of m: {}",
                        at.products, general_products(at), at.spare_bits,
                        at.zero_words.empty() ? "none" : fmt::format("{}", fmt::join(at.zero_words, ", "))));
    }
    row("odd isogeny",
        std::isfinite(shape.isogeny_cost)
            ? fmt::format("about {} field products, for degree m", Cell::rounded(shape.isogeny_cost).text)
            : fmt::format("not practical: {} bits of m have no factor below {}", bit_length(shape.m.rest),
                          trial_division_bound));
    const Factors twist = moduli::twist_factors(inspected.p, inspected.twist_bound);
    row("twist", twist_text(twist));
    row("smooth part",
        fmt::format("{:.1f} bits of p^2 - 1 are in primes up to {}",
                    moduli::smooth_bits(inspected.p, inspected.twist_bound), inspected.twist_bound));
    if (inspected.bases.empty()) row("PMNS bases", "none");
    for (const FoundPmnsBasis& found : inspected.bases) {
        row(&found == inspected.bases.data() ? "PMNS bases" : "",
            fmt::format("{} {}, g = {}, e = {}", found.basis.degree == 1 ? "Fp" : "Fp2", found.shape(),
                        found.g, found.basis.e));
    }
}

class InspectCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("P", "PRIME", text_, "An odd number, as an expression or a preset", Options::required);
        declare_word(options, word_bits_);
        options.number("--smooth", twist_bound_, 2, trial_division_bound,
                       "The largest prime to look for in p - 1 (default: 2^20)");
        options.text("--certificate", "FILE", certificate_path_,
                     "Write a proof of primality, which `isoforge verify` checks");
    }

    int run(Format format) override {
        const ExitOnSignal signals;
        const auto [shape, certificate] = moduli::inspect(text_, word_bits_);
        InspectedPrime inspected{shape.p(), shape, {}, twist_bound_};
        if (certificate_path_) {
            if (!certificate)
                throw InputError("there is no certificate: {} is {}", excerpt(text_), describe(shape));
            signals.hold_during([&, &proof = *certificate] { write_certificate(*certificate_path_, proof); });
        }
        if (inspected.prime()) inspected.bases = find_pmns_bases(inspected.p);
        (format == Format::json ? print_json : print_inspection)(inspected);
        return done;
    }

private:
    std::string text_;
    std::optional<std::string> certificate_path_;
    unsigned word_bits_ = moduli::default_word_bits;
    std::uint32_t twist_bound_ = trial_division_bound;
};

const Registration<InspectCommand> inspect_command("inspect",
                                                   "Prove a prime, and show its shape, zero words and costs",
                                                   "isoforge inspect '2^372*3^239-1'");

}  // namespace
}  // namespace isoforge::cli
