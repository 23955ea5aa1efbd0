#include <array>
#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>

#include "bench/support/timing.hpp"
#include "bench/support/yardstick.hpp"
#include "host/field/make_field.hpp"
#include "host/number/presets.hpp"
#include "host/pmns/bases.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

// Keygen, encaps and decaps on Zen 3, in yardsticks of the prime's size. Only the first peer validates a
// ciphertext.
struct Peer {
    const char* prime;
    std::uint32_t threads;
    const char* name;
    std::array<double, 3> yardsticks;
};

constexpr Peer peers[] = {{"sike-p434", 1, "PQCrypto-SIDH", {45'400, 74'700, 89'700}},
                          {"sike-p503", 1, "PQCrypto-SIDH", {54'000, 90'100, 107'500}},
                          {"sike-p610", 1, "PQCrypto-SIDH", {67'400, 125'300, 141'100}},
                          {"sike-p751", 1, "PQCrypto-SIDH", {79'100, 127'600, 154'100}},
                          {"sike-p751", 2, "Phalakarn's PCS", {67'600, 88'200, 103'000}}};

struct Exchange {
    const char* prime;
    const char* name;
    isoforge_sidh_variant variant = ISOFORGE_SIDH_PLAIN;
    bool is_pmns = false;
};

// The first is the baseline.
constexpr Exchange exchanges[] = {{"sike-p751", "SIDH"},
                                  {"esidh-p765", "eSIDH, parallel", ISOFORGE_SIDH_EXTENDED_PARALLEL},
                                  {"esidh-p765", "eSIDH, CRT", ISOFORGE_SIDH_EXTENDED_CRT},
                                  {"pmns-p736", "SIDH"},
                                  {"pmns-p736", "SIDH in PMNS", ISOFORGE_SIDH_PLAIN, true}};

std::unique_ptr<core::Field> field_of(const char* prime, bool is_pmns = false) {
    const Integer p = parse_prime(prime);
    core::FieldOptions options{.degree = 2, .skip_primality_test = true};
    if (is_pmns) options.pmns = best_pmns_basis(p);
    return core::make_field(limbs_of(p), options);
}

class SikeSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 10'000, "Runs of each operation; the least counts (default: 20)");
    }

    int run(cli::Format format) override {
        compare_with_peers().print(format);
        compare_exchanges().print(format);
        return cli::done;
    }

private:
    [[nodiscard]] cli::Table compare_with_peers() const {
        cli::Table table("SIKE, in ms and over the peer", {{"prime", "prime"},
                                                           {"threads", "threads"},
                                                           {"keygen_ms", "keygen"},
                                                           {"encaps_ms", "encaps"},
                                                           {"decaps_ms", "decaps"},
                                                           {"peer", "peer"},
                                                           {"keygen_over_peer", "keygen"},
                                                           {"encaps_over_peer", "encaps"},
                                                           {"decaps_over_peer", "decaps"}});
        for (const Peer& peer : peers) {
            const auto field = field_of(peer.prime);
            const int limbs = static_cast<int>(field->modulus().size());
            Sike sike(Field::borrow(field.get()), {peer.threads});
            Sike::Keys keys;
            Sike::Encapsulation sent;
            Sike::Bytes received;
            const double before = yardstick_ns(limbs);
            const std::array seconds{
                least_seconds(runs_, [&] { keys = sike.keygen(); }),
                least_seconds(runs_, [&] { sent = sike.encaps(keys.public_key); }),
                least_seconds(runs_, [&] { received = sike.decaps(keys.secret_key, sent.ciphertext); })};
            if (received != sent.shared_secret) throw std::logic_error("the two sides of SIKE disagree");
            const double yardstick = 1e-9 * std::min(before, yardstick_ns(limbs));

            std::vector<cli::Cell> row{peer.prime, peer.threads};
            for (const double time : seconds) row.emplace_back(1e3 * time);
            row.emplace_back(peer.name);
            for (std::size_t i = 0; i < 3; ++i)
                row.emplace_back(seconds[i] / yardstick / peer.yardsticks[i], "{:.2f}");
            table.add(std::move(row));
        }
        return table;
    }

    [[nodiscard]] cli::Table compare_exchanges() const {
        cli::Table table("A key and an agreement for each party, in ms and over SIDH on p751",
                         {{"prime", "prime"},
                          {"protocol", "protocol"},
                          {"threads", "threads"},
                          {"alice_ms", "Alice"},
                          {"bob_ms", "Bob"},
                          {"bob_over_p751", "Bob"},
                          {"both_over_p751", "both"}});
        for (const std::uint32_t threads : {1, 2}) {
            std::array<double, 2> baseline{};
            for (const Exchange& exchange : exchanges) {
                const auto [alice, bob] = time_parties(exchange, threads);
                if (&exchange == exchanges) baseline = {bob, alice + bob};
                table.add({exchange.prime,
                           exchange.name,
                           threads,
                           1e3 * alice,
                           1e3 * bob,
                           {bob / baseline[0], "{:.2f}"},
                           {(alice + bob) / baseline[1], "{:.2f}"}});
            }
        }
        return table;
    }

    [[nodiscard]] std::array<double, 2> time_parties(const Exchange& exchange, std::uint32_t threads) const {
        constexpr std::array parties{ISOFORGE_ALICE, ISOFORGE_BOB};
        const auto field = field_of(exchange.prime, exchange.is_pmns);
        Sidh sidh(Field::borrow(field.get()), {exchange.variant, threads});
        const std::array secrets{sidh.generate_secret(ISOFORGE_ALICE), sidh.generate_secret(ISOFORGE_BOB)};
        std::array<Sidh::Bytes, 2> keys;
        std::array<Sidh::Bytes, 2> shared;
        std::array<double, 2> seconds{};
        for (const isoforge_party own : parties) {
            seconds[own] = least_seconds(runs_, [&] { keys[own] = sidh.public_key(own, secrets[own]); });
        }
        for (const isoforge_party own : parties) {
            seconds[own] +=
                least_seconds(runs_, [&] { shared[own] = sidh.agree(own, keys[1 - own], secrets[own]); });
        }
        if (shared[0] != shared[1]) throw std::logic_error("the two parties disagree");
        return seconds;
    }

    int runs_ = 20;
};

const cli::Registration<SikeSuite> registration(
    "sike", "SIKE against its peers, and eSIDH and PMNS against SIDH; all are broken",
    "isoforge-bench sike --runs 50");

}  // namespace
}  // namespace isoforge::bench
