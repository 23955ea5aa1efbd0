#include <array>
#include <deque>
#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>

#include "bench/support/turns.hpp"
#include "bench/support/yardstick.hpp"
#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

// Keygen, encaps and decaps on Zen 3, in yardsticks of the prime's size. Only the first peer validates a
// ciphertext.
struct SikePeer {
    const char* prime;
    std::uint32_t threads;
    const char* name;
    std::array<double, 3> yardsticks;
};

constexpr SikePeer sike_peers[] = {{"sike-p434", 1, "PQCrypto-SIDH", {45'400, 74'700, 89'700}},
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

void require_equal(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
    if (a != b) throw std::logic_error("the two parties disagree");
}

using Works = std::vector<std::function<void()>>;

class SikeRun {
public:
    SikeRun(const SikePeer& peer, Works& works)
        : field_(field_of(peer.prime)), sike_(Field::borrow(field_.get()), {peer.threads}) {
        works.emplace_back([this] { keys_ = sike_.keygen(); });
        works.emplace_back([this] { sent_ = sike_.encaps(keys_.public_key); });
        works.emplace_back(
            [this] { require_equal(sike_.decaps(keys_.secret_key, sent_.ciphertext), sent_.shared_secret); });
    }

    [[nodiscard]] int limbs() const { return static_cast<int>(field_->modulus().size()); }

private:
    std::unique_ptr<core::Field> field_;
    Sike sike_;
    Sike::Keys keys_;
    Sike::Encapsulation sent_;
};

class ExchangeRun {
public:
    // Both keys, and then both agreements.
    ExchangeRun(const Exchange& exchange, std::uint32_t threads, Works& works)
        : field_(field_of(exchange.prime, exchange.is_pmns)),
          sidh_(Field::borrow(field_.get()), {exchange.variant, threads}),
          secrets_{sidh_.generate_secret(ISOFORGE_ALICE), sidh_.generate_secret(ISOFORGE_BOB)} {
        for (const isoforge_party own : {ISOFORGE_ALICE, ISOFORGE_BOB}) {
            works.emplace_back([this, own] { keys_[own] = sidh_.public_key(own, secrets_[own]); });
        }
        const auto agree = [this](isoforge_party own) {
            return sidh_.agree(own, keys_[1 - own], secrets_[own]);
        };
        works.emplace_back([this, agree] { shared_ = agree(ISOFORGE_ALICE); });
        works.emplace_back([this, agree] { require_equal(agree(ISOFORGE_BOB), shared_); });
    }

private:
    std::unique_ptr<core::Field> field_;
    Sidh sidh_;
    std::array<Sidh::Bytes, 2> secrets_;
    std::array<Sidh::Bytes, 2> keys_;
    Sidh::Bytes shared_;
};

class SikeSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 10'000, "Runs of each operation; the least counts (default: 40)");
    }

    int run(cli::Format format) override {
        compare_with_peers().print(format);
        compare_exchanges().print(format);
        return cli::done;
    }

private:
    [[nodiscard]] cli::Table compare_with_peers() const {
        Works works;
        std::deque<SikeRun> runs;
        std::vector<double> before(std::size(sike_peers));
        for (std::size_t i = 0; i < before.size(); ++i)
            before[i] = yardstick_ns(runs.emplace_back(sike_peers[i], works).limbs());
        const std::vector<double> seconds = least_seconds_in_turns(runs_, works);

        cli::Table table(
            fmt::format("SIKE, in ms and over the peer; two threads here do {:.2f} times the work of one",
                        two_thread_capacity()),
            {{"prime", "prime"},
             {"threads", "threads"},
             {"keygen_ms", "keygen"},
             {"encaps_ms", "encaps"},
             {"decaps_ms", "decaps"},
             {"peer", "peer"},
             {"keygen_over_peer", "keygen"},
             {"encaps_over_peer", "encaps"},
             {"decaps_over_peer", "decaps"}});
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const double yardstick = 1e-9 * std::min(before[i], yardstick_ns(runs[i].limbs()));
            const auto own = std::span(seconds).subspan(3 * i, 3);
            std::vector<cli::Cell> row{sike_peers[i].prime, sike_peers[i].threads, 1e3 * own[0],
                                       1e3 * own[1],        1e3 * own[2],          sike_peers[i].name};
            for (std::size_t k = 0; k < 3; ++k)
                row.emplace_back(own[k] / yardstick / sike_peers[i].yardsticks[k], "{:.2f}");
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
            Works works;
            std::deque<ExchangeRun> runs;
            for (const Exchange& exchange : exchanges) runs.emplace_back(exchange, threads, works);
            const std::vector<double> seconds = least_seconds_in_turns(runs_, works);
            const auto ms = [&](std::size_t i, isoforge_party party) {
                return 1e3 * (seconds[4 * i + party] + seconds[4 * i + 2 + party]);
            };
            const auto both = [&](std::size_t i) { return ms(i, ISOFORGE_ALICE) + ms(i, ISOFORGE_BOB); };
            for (std::size_t i = 0; i < runs.size(); ++i) {
                table.add({exchanges[i].prime,
                           exchanges[i].name,
                           threads,
                           ms(i, ISOFORGE_ALICE),
                           ms(i, ISOFORGE_BOB),
                           {ms(i, ISOFORGE_BOB) / ms(0, ISOFORGE_BOB), "{:.2f}"},
                           {both(i) / both(0), "{:.2f}"}});
            }
        }
        return table;
    }

    int runs_ = 40;
};

const cli::Registration<SikeSuite> sike_suite(
    "sike", "SIKE against its peers, and eSIDH and PMNS against SIDH; all are broken",
    "isoforge-bench sike --runs 100");

}  // namespace
}  // namespace isoforge::bench
