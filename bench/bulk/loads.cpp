#include "bench/bulk/loads.hpp"

#include <fmt/core.h>

#include <isoforge/chain.hpp>
#include <isoforge/csidh_bulk.hpp>

#include "bench/bulk/columns.hpp"
#include "bench/sqisign/samples.hpp"
#include "tools/cli/support/job_bytes.hpp"

namespace isoforge::bench {
namespace {

// As a program gives it.
ByteRow point_bytes(const Curves& curves, const isoforge_point* point) {
    Element x(curves.field());
    const bool is_finite = curves.x(x, point);
    return joined({curves.field().encode(x), ByteRow(1, is_finite ? 0 : 1)});
}

ByteRow random_coefficient(const Field& field, gmp_randclass& random) {
    for (Curve curve(field);;) {
        ByteRow a = random_element_bytes(field, random);
        if (isoforge_curve_set(field, curve, field.decode(a)) == ISOFORGE_OK) return a;
    }
}

void require_all_done(std::span<const isoforge_status> statuses) {
    for (const isoforge_status status : statuses) throw_if_failed(status);
}

}  // namespace

BulkLoad ladder_load(const Field& field, std::size_t bits) {
    gmp_randclass random(gmp_randinit_default);
    JobRows rows(distinct_jobs);
    for (std::vector<ByteRow>& row : rows) {
        row = {random_coefficient(field, random), random_element_bytes(field, random),
               cli::little_endian_bytes(random.get_z_bits(bits))};
        row.back().resize((bits + 7) / 8);
    }
    const auto alone = [field, bits](const std::vector<ByteRow>& row) {
        const Curves curves(field);
        Point point = curves.point(field.decode(row[1]));
        curves.ladder(point, point, {row[2], bits}, curves.curve(field.decode(row[0])));
        return point_bytes(curves, point);
    };
    return program_load("ladder", fmt::format("{} bits", bits), field, Program::ladder(field, bits), rows,
                        alone);
}

BulkLoad chain_load(const Field& field) {
    constexpr std::uint32_t pushed = 3;
    const Integer order = cli::integer_of_bytes(field.modulus()) + 1;
    const auto exponent = static_cast<std::uint32_t>(mpz_scan1(order.get_mpz_t(), 0) / 2 * 2);
    const std::vector<PrimePower> degree{{2, exponent}};
    const ByteRow cofactor = cli::little_endian_bytes(order >> exponent);
    const Curves curves(field);
    const auto chain = std::make_shared<Chain>(field, degree, ChainOptions{.points = pushed});

    const auto alone = [=](const std::vector<ByteRow>& row) {
        Points points(field, pushed);
        for (std::size_t i = 0; i < pushed; ++i) curves.set(points[i], field.decode(row[2 + i]));
        chain->walk(curves.point(field.decode(row[1])), curves.curve(field.decode(row[0])), points[0],
                    pushed);
        std::vector parts{field.encode(curves.coefficient(chain->codomain())),
                          field.encode(chain->j_invariant())};
        for (std::size_t i = 0; i < pushed; ++i) parts.push_back(point_bytes(curves, points[i]));
        return joined(parts);
    };

    // Each job starts where the one before it ends, and the first on the supersingular curve A = 0.
    gmp_randclass random(gmp_randinit_default);
    std::uint64_t seed = 1;
    JobRows rows(distinct_jobs);
    Curve curve = curves.curve(Element(field));
    for (std::vector<ByteRow>& row : rows) {
        const Point kernel = curves.point_of_order_vartime(degree, cofactor, curve, false, seed);
        Element x(field);
        curves.x(x, kernel);
        row = {field.encode(curves.coefficient(curve)), field.encode(x)};
        for (std::size_t i = 0; i < pushed; ++i) row.push_back(random_element_bytes(field, random));
        chain->walk(kernel, curve);
        curve = chain->codomain();
    }
    return program_load("chain", fmt::format("2^{}, {} points", exponent, pushed), field,
                        Program::chain(field, degree, pushed), rows, alone);
}

BulkLoad action_load(const Field& field, std::uint32_t bound) {
    constexpr std::size_t period = 13;
    const auto csidh = std::make_shared<Csidh>(field, CsidhOptions{.bound = bound});
    std::vector<Csidh::Secret> secrets;
    JobRows keys;
    for (Csidh::Key key(field.encoded_size()); keys.size() < period; keys.push_back({key}))
        key = csidh->act(key, secrets.emplace_back(csidh->generate_secret()));

    const auto prepare = [=](const BulkTarget& target, std::size_t jobs) {
        Csidh::Secret all;
        for (std::size_t job = 0; job < jobs; ++job)
            std::ranges::copy(secrets[job % period], std::back_inserter(all));
        const ByteRow column = column_of(keys, 0, jobs);
        const auto results = std::make_shared<ByteRow>(column.size());
        const auto answer = [results, size = field.encoded_size()](std::size_t job) {
            const std::span result = std::span(*results).subspan(job * size, size);
            return ByteRow(result.begin(), result.end());
        };
        return BulkLoad::Run{
            [=] { require_all_done(act_many(*csidh, target.batches, *results, column, all)); }, answer};
    };
    const auto alone = [=](std::size_t job) { return csidh->act(keys[job].front(), secrets[job]); };
    return {"action", fmt::format("constant time, bound {}", bound), field, period, 128, alone, prepare};
}

BulkLoad verification_load(int level) {
    const Field field = sqisign_field(level);
    const auto samples = std::make_shared<const std::vector<SignedSample>>(sqisign_samples(level));
    const auto alone = [=, verifier = std::make_shared<Sqisign>(field)](std::size_t job) {
        throw_if_failed(verifier->status((*samples)[job].job(field)));
        return ByteRow();
    };
    const auto prepare = [=](const BulkTarget& target, std::size_t count) {
        const auto verifier = std::make_shared<SqisignBulk>(
            field, SqisignOptions{target.options.threads, target.options.lanes});
        std::vector<SqisignJob> jobs(count);
        for (std::size_t i = 0; i < count; ++i) jobs[i] = (*samples)[i % samples->size()].job(field);
        return BulkLoad::Run{[=] { require_all_done(verifier->statuses(jobs)); },
                             [](std::size_t /*job*/) { return ByteRow(); }};
    };
    return {"verification",
            fmt::format("level {}", level),
            field,
            samples->size(),
            128,
            alone,
            prepare,
            std::nullopt,
            false};
}

}  // namespace isoforge::bench
