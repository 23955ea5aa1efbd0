#include <unistd.h>

#include <algorithm>
#include <random>

#include "host/finder/campaign/cluster/launcher.hpp"
#include "host/finder/campaign/store/recorder.hpp"
#include "host/finder/search/frontier.hpp"
#include "host/finder/search/positions.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;
using namespace isoforge::campaign;
using namespace isoforge::driver;
using search::make_space;
using search::odd_primes_up_to;

namespace {

search::Space any_space() {
    return GENERATE(make_space({3, 5}, 1, 64, 8), make_space({3, 5, 7, 11}, 353, 479, 32, 9 * 49),
                    make_space(odd_primes_up_to(43), 374, 382, 32, power(3, 200)),
                    make_space({3, 5, 7, 101, 4294967291}, 300, 400, 16));
}

RunWriter fresh_writer(const std::filesystem::path& directory) {
    RunWriter writer(directory, RunSpec::search_of(make_space({3}, 1, 64, 8)));
    writer.resume([](const SpanHits&) {});
    return writer;
}

}  // namespace

TEST_CASE("coverage admits each part of the line once") {
    Coverage coverage;
    CHECK(coverage.admit({{"c", "e"}, {"c", "d"}}) == std::vector<SpanHits>{{{"c", "e"}, {"c", "d"}}});
    CHECK(coverage.admit({{"c", "d"}, {"c"}}).empty());
    CHECK(coverage.gaps({{"a", "d"}, {"dd", "z"}}) == std::vector<Span>{{"a", "c"}, {"e", "z"}});
    CHECK(coverage.admit({{"b", "g"}, {"bb", "c", "d", "e"}}) ==
          std::vector<SpanHits>{{{"b", "c"}, {"bb"}}, {{"e", "g"}, {"e"}}});
    coverage.admit({{"g", "h"}, {}});
    coverage.admit({{"x", "y"}, {}});
    CHECK(coverage.spans() == std::vector<Span>{{"b", "h"}, {"x", "y"}});
}

TEST_CASE("the spans of a space's units follow each other without a gap") {
    const search::Estimator estimator(any_space());
    const search::Space& space = estimator.space();
    search::Frontier frontier(estimator);
    Position next = search::position_of(space.required);
    bool is_seamless = true;
    while (const auto piece = frontier.take(estimator.candidates() / 500)) {
        const Span span = span_of(space, piece->region);
        is_seamless &= span.first == std::exchange(next, span.end) &&
                       regions_over(space, {span}) == std::vector{piece->region};
    }
    CHECK(is_seamless);
    CHECK(next == end_of_line);
}

TEST_CASE("shards tile their space") {
    const search::Estimator estimator(any_space());
    const unsigned count = GENERATE(2, 7);
    Coverage all;
    for (unsigned index = 1; index <= count; ++index) {
        for (const Span& span : spans_of(estimator, {index, count}))
            REQUIRE(all.admit({span, {}}) == std::vector<SpanHits>{{span, {}}});
    }
    CHECK(all.spans() == std::vector<Span>{{search::position_of(estimator.space().required), end_of_line}});
}

TEST_CASE("shards of a large space have about the same number of candidates") {
    const search::Estimator estimator(make_space(odd_primes_up_to(GENERATE(19, 127)), 353, 479, 32));
    for (const unsigned index : {1, 31, 64}) {
        const double share =
            candidates_in(estimator, spans_of(estimator, {index, 64})) / estimator.candidates();
        CHECK(std::abs(64 * share - 1) < 0.05);
    }
}

TEST_CASE("results that come in any order are stored whole, in few rows") {
    const auto at = [](unsigned place) { return ByteWriter().fixed(place, 4).bytes; };
    std::mt19937_64 random(3);
    std::vector<SpanHits> pieces;
    SpanHits whole{{at(0), at(200'000)}, {}};
    for (unsigned first = 0; first < 200'000; first += 1000) {
        pieces.push_back({{at(first), at(first + 1000)}, {}});
        for (unsigned i = 0, hits = first == 7000 ? 1000 : random() % 3; i < hits; ++i)
            pieces.back().hits.push_back(at(first + i) + std::string(random() % 20, 'x'));
        whole.hits.append(pieces.back().hits);
    }
    std::ranges::shuffle(pieces, random);

    const test::ScratchDirectory scratch;
    RunWriter writer = fresh_writer(scratch / "run");
    for (auto next = pieces.begin(); next != pieces.end(); next += 20) {
        std::vector<SpanHits> batch(next, next + 20);
        writer.commit(batch, {});
    }
    std::vector<SpanHits> rows;
    const StoredRun stored = read_run(scratch / "run", [&](const SpanHits& row) { rows.push_back(row); });
    CHECK(stored.running);
    CHECK_FALSE(stored.damaged);
    CHECK(rows.size() < 10);
    std::ranges::sort(rows, {}, [](const SpanHits& result) { return result.span.first; });
    SpanHits joined{{at(0), at(0)}, {}};
    for (const SpanHits& result : rows) {
        CHECK(std::exchange(joined.span.end, result.span.end) == result.span.first);
        joined.hits.append(result.hits);
    }
    CHECK(joined == whole);
}

TEST_CASE("a reader that holds the database only puts a commit off") {
    const test::ScratchDirectory scratch;
    RunWriter writer = fresh_writer(scratch / "run");
    std::vector<SpanHits> results{{{"a", "b"}, {"a"}}};
    {
        Database reader(scratch / "run/run.sqlite", Database::existing);
        reader.run("BEGIN");
        reader.run("SELECT count(*) FROM units");
        CHECK_THROWS_AS(writer.commit(results, {}), Database::Busy);
    }
    writer.commit(results, {});
    read_run(scratch / "run", [&](const SpanHits& row) { results.push_back(row); });
    CHECK(results == std::vector<SpanHits>{{{"a", "b"}, {"a"}}});
}

TEST_CASE("a run of many hits has large pages, from which its records are picked just as well") {
    const test::ScratchDirectory scratch;
    SpanHits whole{{"", end_of_line}, {}};
    for (unsigned i = 0; i < 50'000; ++i)
        whole.hits.push_back(std::string(26, '\0') + ByteWriter().fixed(i, 4).bytes);
    {
        RunWriter writer(scratch / "run", RunSpec::search_of(make_space(odd_primes_up_to(53), 353, 479, 32)));
        writer.resume([](const SpanHits&) {});
        std::vector<SpanHits> spans{whole};
        writer.commit(spans, {});
        CHECK(Database(scratch / "run/run.sqlite", Database::existing).value_of("PRAGMA page_size") ==
              "65536");
    }
    test::write_file(scratch / "run/run.sqlite", "?" + test::read_file(scratch / "run/run.sqlite").substr(1));
    Coverage found;
    std::size_t hits = 0;
    const StoredRun stored = read_run(scratch / "run", [&](const SpanHits& row) {
        for (const SpanHits& fresh : found.admit(row)) hits += fresh.hits.size();
    });
    CHECK(stored.damaged);
    CHECK(hits == whole.hits.size());
    CHECK(found.spans() == std::vector{whole.span});
}

TEST_CASE("a read-only database is called so, and is not rebuilt as a damaged one is") {
    namespace fs = std::filesystem;
    const test::ScratchDirectory scratch;
    const fs::path file = scratch / "run/run.sqlite";
    fresh_writer(scratch / "run");
    for (const char* const name : {"", "run", "run/lock"}) fs::permissions(scratch / name, fs::perms::all);
    fs::permissions(file, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
    const std::string before = test::read_file(file);

    // Root may write anything.
    const uid_t user = geteuid();
    REQUIRE(seteuid(user == 0 ? 65534 : user) == 0);
    CHECK_THROWS_WITH(fresh_writer(scratch / "run"), test::mentions("is read-only"));
    CHECK_FALSE(read_run(scratch / "run", [](const SpanHits&) {}).damaged);
    REQUIRE(seteuid(user) == 0);
    CHECK((test::read_file(file) == before));
}

TEST_CASE("a run whose directory is deleted does not say that its work is safe") {
    const test::ScratchDirectory scratch;
    RunWriter writer = fresh_writer(scratch / "run");
    std::filesystem::remove_all(scratch / "run");
    Recorder recorder(writer, {});
    CHECK_THROWS_WITH(recorder.close(), test::mentions("deleted") && !test::mentions("safe"));
}

TEST_CASE("the ranks of a machine share what they can reach") {
    using Indices = std::vector<std::size_t>;
    const RankResources all{{"0", "1", "2", "3", "4"}, {"a", "b"}};
    const std::vector<RankResources> unbound{all, all, all};
    CHECK(allot(unbound, 0).cores == 2);
    CHECK(allot(unbound, 2).cores == 1);
    CHECK(allot(unbound, 0).gpus == Indices{0});
    CHECK(allot(unbound, 1).gpus == Indices{1});
    CHECK(allot(unbound, 2).gpus.empty());

    const std::vector<RankResources> bound{{{"0", "1", "2"}, {"a"}}, {{"3"}, {"b", "c"}}};
    CHECK(allot(bound, 0).cores == 3);
    CHECK(allot(bound, 1).gpus == Indices{0, 1});
}
