#include <array>
#include <isoforge/error.hpp>

#include "bench/field/chains.hpp"
#include "bench/support/timing.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

using cli::Cell;
using cli::Table;
using enum FieldOperation;

Cell duration(double ns) { return ns == 0 ? Cell() : Cell(ns, ns < 1000 ? "{:.1f}" : "{:.0f}"); }
Cell ratio(double ours, double theirs) {
    return ours == 0 || theirs == 0 ? Cell() : Cell(ours / theirs, "{:.2f}");
}

// The fastest build of each peer, in yardsticks, as measured on an AMD Zen 3. Zero where it has no such
// routine.
struct Peer {
    const char* prime;
    const char* name;
    std::array<double, 3> yardsticks;  // Fp mul, Fp2 mul, Fp2 sqr
};

constexpr Peer peers[] = {
    {"sike-p434", "PQCrypto-SIDH", {1.06, 3.48, 2.27}}, {"sike-p503", "PQCrypto-SIDH", {1.07, 3.56, 2.33}},
    {"sike-p610", "PQCrypto-SIDH", {1.12, 3.61, 2.44}}, {"sike-p751", "PQCrypto-SIDH", {1.11, 3.10, 2.31}},
    {"sqisign-248", "the-sqisign", {0.92, 3.06, 2.03}}, {"sqisign-376", "the-sqisign", {0.99, 3.78, 2.13}},
    {"sqisign-500", "the-sqisign", {0.77, 2.86, 1.69}}, {"csidh-512", "highctidh", {1.65}},
    {"csidh-1792", "Parallel-Squareroot-Velu", {2.49}}, {"csidh-9216", "Parallel-Squareroot-Velu", {5.86}},
};

// The three products that a curve formula spends its time in.
constexpr std::array<const char*, 3> product_names{"Fp mul", "Fp2 mul", "Fp2 sqr"};

OperationChain product_chain(const Integer& p, std::size_t product, core::FieldOptions options = {}) {
    options.degree = product == 0 ? 1 : 2;
    if (options.degree == 2 ? p % 4 != 3 : options.pmns && options.pmns->degree == 2) return {};
    return field_chain(p, product == 2 ? sqr : mul, options);
}

Table against_peers(std::span<const std::string> primes) {
    Table table("Against hand-written assembly (the peers' times are recorded, in multiples of mpn_mul_n)",
                {{"prime", "prime"},
                 {"operation", "operation"},
                 {"ns", "ns"},
                 {"yardsticks", "yardsticks"},
                 {"peer", "peer"},
                 {"peer_yardsticks", "its yardsticks"},
                 {"ratio", "ours/peer"}});
    for (const Peer& peer : peers) {
        const Integer p = parse_prime(peer.prime);
        if (std::ranges::find(primes, p, parse_prime) == primes.end()) continue;
        for (std::size_t product = 0; product < 3 && peer.yardsticks[product] != 0; ++product) {
            const auto ns = least_ns(std::array{product_chain(p, product), yardstick_chain(p)});
            table.add({peer.prime, product_names[product], duration(ns[0]), ratio(ns[0], ns[1]), peer.name,
                       Cell(peer.yardsticks[product], "{:.2f}"),
                       ratio(ns[0] / ns[1], peer.yardsticks[product])});
        }
    }
    return table;
}

Table operations(std::span<const std::string> primes) {
    Table table("Operations, in ns (GMP: a Montgomery product from its mpn calls)",
                {{"prime", "prime"},
                 {"limbs", "limbs"},
                 {"add_ns", "add"},
                 {"mul_ns", "mul"},
                 {"sqr_ns", "sqr"},
                 {"invert_ns", "invert"},
                 {"sqrt_ns", "sqrt"},
                 {"fp2_mul_ns", "Fp2 mul"},
                 {"fp2_sqr_ns", "Fp2 sqr"},
                 {"portable_mul_ns", "portable mul"},
                 {"gmp_mul_ns", "GMP mul"},
                 {"ratio", "mul/GMP"},
                 {"times_gmp", "x GMP"}});
    for (const std::string& prime : primes) {
        const Integer p = parse_prime(prime);
        const auto ns = least_ns(
            std::array{field_chain(p, add), field_chain(p, mul), field_chain(p, sqr), field_chain(p, invert),
                       field_chain(p, FieldOperation::sqrt), product_chain(p, 1), product_chain(p, 2),
                       field_chain(p, mul, {.kernels = ISOFORGE_KERNELS_PORTABLE}), gmp_chain(p)});
        std::vector<Cell> row{prime, limbs_of(p).size()};
        std::ranges::transform(ns, std::back_inserter(row), duration);
        row.insert(row.end(), {ratio(ns[1], ns.back()), ratio(ns.back(), ns[1])});
        table.add(std::move(row));
    }
    return table;
}

Table overheads(std::span<const std::string> primes) {
    Table table("Building a field, and calling it through the shared library",
                {{"prime", "prime"},
                 {"build_ms", "build, ms"},
                 {"tested_ms", "with primality test, ms"},
                 {"mul_ns", "mul, ns"},
                 {"c_call_ns", "C call adds, ns"}});
    for (const std::string& prime : primes) {
        const Integer p = parse_prime(prime);
        const auto build_ms = [&](int runs, bool skip_test) {
            const core::FieldOptions options{.degree = p % 4 == 3 ? 2U : 1U,
                                             .skip_primality_test = skip_test};
            return Cell(1e3 * least_seconds(runs, [&] { (void)core::make_field(limbs_of(p), options); }),
                        "{:.2f}");
        };
        std::vector<Cell> row{prime, build_ms(20, true), build_ms(bit_length(p) > 2048 ? 1 : 5, false)};
        // Beyond this a call is lost in the noise of the product.
        if (bit_length(p) <= 1024) {
            const auto ns = least_ns(std::array{field_chain(p, mul), shared_library_chain(p)});
            row.insert(row.end(), {duration(ns[0]), Cell(ns[1] - ns[0], "{:.1f}")});
        }
        table.add(std::move(row));
    }
    return table;
}

// Adds a row of the three products under `options`, each also over its time under `baseline` on the prime
// `other`.
void add_comparison(Table& table, std::vector<Cell> row, const Integer& p, const core::FieldOptions& options,
                    const Integer& other, const core::FieldOptions& baseline = {}) {
    for (std::size_t product = 0; product < 3; ++product) {
        const auto ns =
            least_ns(std::array{product_chain(p, product, options), product_chain(other, product, baseline)});
        row.insert(row.end(), {duration(ns[0]), ratio(ns[0], ns[1])});
    }
    table.add(std::move(row));
}

std::vector<Table::Column> with_comparisons(std::vector<Table::Column> columns) {
    columns.insert(columns.end(), {{"mul_ns", "Fp mul"},
                                   {"mul_ratio", "ratio"},
                                   {"fp2_mul_ns", "Fp2 mul"},
                                   {"fp2_mul_ratio", "ratio"},
                                   {"fp2_sqr_ns", "Fp2 sqr"},
                                   {"fp2_sqr_ratio", "ratio"}});
    return columns;
}

Table large_radix(std::span<const std::string> primes) {
    Table table("Large radix, in ns and over plain Montgomery", with_comparisons({{"prime", "prime"}}));
    for (const std::string& prime : primes) {
        const Integer p = parse_prime(prime);
        if (limbs_of(p).front() == UINT64_MAX)
            add_comparison(table, {prime}, p, {}, p, {.ignore_shape = true});
    }
    return table;
}

// The basis with the fewest products, and the other two that Bouvier and Imbert give for p503.
Table pmns(std::span<const std::string> primes) {
    Table table("PMNS, in ns and over Montgomery",
                with_comparisons({{"prime", "prime"}, {"basis", "basis"}, {"against", "against"}}));
    for (const std::string& prime : primes) {
        const Integer p = parse_prime(prime);
        const std::vector<FoundPmnsBasis> bases = find_pmns_bases(p);
        for (const FoundPmnsBasis& found : bases) {
            const std::string name = found.shape() + (found.basis.degree == 2 ? " of Fp2" : "");
            const bool is_published =
                prime == "sike-p503" && (name == "10x1" || name == "3x3" || name == "4x4 of Fp2");
            if (&found != &bases.front() && !is_published) continue;
            add_comparison(table, {prime, name, prime}, p, {.pmns = found.basis}, p);
            if (prime != "pmns-p736") continue;
            add_comparison(table, {prime, name, "sike-p751"}, p, {.pmns = found.basis},
                           parse_prime("sike-p751"));
        }
    }
    return table;
}

class FieldSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.texts("--prime", "P", primes_,
                      "A preset or an expression; may be repeated (default: every preset)");
    }

    int run(cli::Format format) override {
        for (const std::string& prime : primes_) check_prime(prime);
        if (primes_.empty()) {
            for (const Preset& preset : presets()) primes_.emplace_back(preset.name);
        }
        for (const auto table : {against_peers, operations, overheads, large_radix, pmns})
            table(primes_).print(format);
        return cli::done;
    }

private:
    static void check_prime(const std::string& prime) {
        try {
            (void)core::make_field(limbs_of(parse_prime(prime)));
        } catch (const Error& error) {
            throw InputError("--prime {}: {}", excerpt(prime), error.what());
        }
    }

    std::vector<std::string> primes_;
};

const cli::Registration<FieldSuite> field_suite("field",
                                                "Field arithmetic, beside GMP and hand-written assembly",
                                                "isoforge-bench field --prime sike-p751 --prime '2^255-19'");

}  // namespace
}  // namespace isoforge::bench
