#include <isoforge/sidh.hpp>

#include "host/library/strategy/effort.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/planner_option.hpp"

namespace isoforge::cli {
namespace {

// Runs `work`, and lowers `least` to the time that it took.
template <class Work>
auto timed(double& least, Work work) {
    const double start = strategy::wall_seconds();
    auto result = work();
    least = std::min(least, 1e3 * (strategy::wall_seconds() - start));
    return result;
}

std::string describe(std::span<const PrimePower> degree) {
    std::string text;
    for (const auto [prime, exponent] : degree) {
        text += fmt::format("{}{}", text.empty() ? "" : "*", prime);
        if (exponent > 1) text += fmt::format("^{}", exponent);
    }
    return text;
}

struct ExchangeParty {
    const char* name;
    isoforge_party party;
    Sidh::Bytes secret{};
    Sidh::Bytes key{};
    Sidh::Bytes shared{};
    double keygen_ms = std::numeric_limits<double>::infinity();
    double agreement_ms = std::numeric_limits<double>::infinity();
};

class ExchangeCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("P", "PRIME", prime_, "An expression or a preset, with a smooth part of p + 1",
                     Options::required);
        options.choice("--variant", options_.variant,
                       {{"sidh", ISOFORGE_SIDH_PLAIN},
                        {"esidh-parallel", ISOFORGE_SIDH_EXTENDED_PARALLEL},
                        {"esidh-crt", ISOFORGE_SIDH_EXTENDED_CRT}},
                       "The protocol (default: sidh)");
        options.number("--runs", runs_, 1, 1'000'000,
                       "Exchanges to run; each time is the least (default: 5)");
        fields_.declare(options);
        declare_planner(options, options_.planner);
        options.threads(options_.threads);
        options.allow_csv();
    }

    int run(Format format) override {
        const ExitOnSignal exit_on_signal;
        Sidh sidh = prepare();
        std::array<ExchangeParty, 2> sides{{{"Alice", ISOFORGE_ALICE}, {"Bob", ISOFORGE_BOB}}};
        for (unsigned i = 0; i < runs_; ++i) exchange(sidh, sides);

        Table table("", {{"party", "party"},
                         {"degree", "degree"},
                         {"key_bytes", "key, bytes"},
                         {"keygen_ms", "keygen, ms"},
                         {"agreement_ms", "agreement, ms"},
                         {"agreed", "agreed"}});
        for (const ExchangeParty& side : sides) {
            table.add({side.name, describe(sidh.degree(side.party)), side.key.size(), side.keygen_ms,
                       side.agreement_ms, runs_});
        }
        table.print(format);
        return done;
    }

private:
    Sidh prepare() {
        try {
            return Sidh(Field::borrow(fields_.field_of(prime_, 2).get()), options_);
        } catch (const Error& error) {
            if (error.status() == ISOFORGE_OUT_OF_MEMORY) throw;
            throw InputError("{}", error.what());
        }
    }

    static void exchange(Sidh& sidh, std::array<ExchangeParty, 2>& sides) {
        for (ExchangeParty& side : sides) {
            side.secret = sidh.generate_secret(side.party);
            side.key = timed(side.keygen_ms, [&] { return sidh.public_key(side.party, side.secret); });
        }
        for (ExchangeParty& side : sides) {
            const Sidh::Bytes& other = sides[1 - side.party].key;
            side.shared =
                timed(side.agreement_ms, [&] { return sidh.agree(side.party, other, side.secret); });
        }
        if (sides[0].shared != sides[1].shared) throw std::logic_error("the two parties disagree");
    }

    std::string prime_;
    unsigned runs_ = 5;
    FieldCache fields_;
    SidhOptions options_;
};

const Registration<ExchangeCommand> exchange_command(
    "exchange", "Run and time SIDH or eSIDH on a prime; both are broken and here as benchmarks only",
    "isoforge exchange esidh-p443 --variant esidh-parallel");

}  // namespace
}  // namespace isoforge::cli
