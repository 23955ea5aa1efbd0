#include "host/toolkit/number/presets.hpp"
#include "tests/finder/campaign/runs.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge::test;
using nlohmann::json;

namespace {

const std::string quick_size = "cheapest --bits 374:382 --two-power 384 --word 16 --json";

Outcome run_quick(const std::string& more) { return run_isoforge(words(quick_size + more)); }

}  // namespace

TEST_CASE("cheapest prints proved primes as moduli does, and says that none is cheaper") {
    const Outcome outcome = run_quick(" --top 3");
    const std::vector<std::string> primes = hits_of(outcome);
    REQUIRE(primes.size() == 3);
    CHECK(json::parse(primes[0])["p"] == "2^384*3^213*5^7*7^3*11*13*17^2-1");
    CHECK(json::parse(primes[2])["proved"] == true);
    const json summary = summary_of(outcome);
    CHECK((summary["complete"] == true && !summary.contains("p")));
    CHECK(summary["searched_cost"] >= json::parse(primes[2])["isogeny_cost"]);

    const Outcome text = run_isoforge(words("cheapest --bits 374:382 --two-power 384 --word 16 --top 3"));
    CHECK_THAT(text.out, mentions("No cheaper one exists"));
    for (const std::string& list : {outcome.out, text.out})
        CHECK(lines_of(run_isoforge(words("moduli --two-power 384 --json"), list).out).size() == 3);
}

TEST_CASE("cheapest finds the catalogue's winners, among the multiples of their factors") {
    const auto [name, size] = GENERATE(table<std::string, std::string>({
        {"cheapest32-765", "--bits 374:382 --two-power 384 --multiple-of 3^174*5^20*13^4*23^2"},
        {"cheapest32-951", "--bits 470:478 --two-power 480 --multiple-of 3^246*23^3*29*31^2*41*43"},
    }));
    const json winner = json::parse(hits_of(run_isoforge(words("cheapest --json " + size))).at(0));
    CHECK(winner["p"] == isoforge::find_preset(name)->expression);
}

TEST_CASE("stopped early, cheapest says how far it has looked, and goes on from there") {
    const ScratchDirectory scratch;
    const std::string out = " --out " + (scratch / "run").string();
    const Outcome early = run_quick(" --max-cost 23500" + out);
    CHECK(hits_of(early).empty());
    CHECK((summary_of(early)["complete"] == false && summary_of(early)["searched_cost"] == 23500));
    CHECK(hits_of(run_quick(" --top 4" + out)) == hits_of(run_quick(" --top 4")));
    CHECK(status_of(scratch / "run")["state"] == "complete");
    CHECK(lines_of(run_isoforge({"moduli", scratch / "run", "--two-power", "384", "--json"}).out).size() >=
          4);
    CHECK(run_quick(" --multiple-of 5" + out).status == 2);

    const Outcome timed =
        run_isoforge(words("cheapest --bits 374:382 --two-power 384 --top 1000 --seconds 0.2"));
    CHECK(timed.status == 0);
    CHECK_THAT(timed.out, mentions("This result is partial: every m up to a cost of"));
}

TEST_CASE("merged shards settle the cheapest primes") {
    const ScratchDirectory scratch;
    Words merge{"merge", "--json"};
    for (const std::string index : {"1", "2", "3"}) {
        if (index == "3") CHECK_THAT(run_isoforge(merge).err, mentions("shard 3/3 is missing"));
        merge.push_back(scratch / index);
        CHECK(summary_of(run_quick(" --top 2 --shard " + index + "/3 --out " + merge.back()))["complete"] ==
              false);
    }
    const Outcome merged = run_isoforge(merge);
    CHECK(hits_of(merged) == hits_of(run_quick(" --top 2")));
    CHECK(summary_of(merged)["complete"] == true);
}

TEST_CASE("a stored search for the cheapest prime still opens and goes on") {
    const ScratchDirectory scratch;
    std::filesystem::copy(source_path("tests/finder/campaign/format-2/cheapest"), scratch / "run");
    const Outcome stored = run_isoforge({"merge", scratch / "run", "--json"});
    CHECK(hits_of(stored) == hits_of(run_quick("")));
    CHECK(summary_of(stored)["complete"] == true);
    CHECK(hits_of(run_quick(" --top 3 --out " + (scratch / "run").string())) ==
          hits_of(run_quick(" --top 3")));
}

TEST_CASE("cheapest refuses a size with no such prime, or one that would take years") {
    const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
        {"--two-power 384", "--bits"},
        {"--bits 374:382", "--two-power"},
        {"--bits 50:64 --two-power 64", "ask for 65 bits or more"},
        {"--bits 374:382 --two-power 384 --word 64", "years"},
        {"--bits 374:382 --two-power 384 --multiple-of 3^236", "there is no such prime, where about"},
        {"--bits 374:382 --two-power 384 --multiple-of 3^232", "there is no such prime up to a cost"},
        {"--bits 130:140 --two-power 128 --word 64 --multiple-of 3^45", "are to be expected"},
        {"--bits 374:382 --two-power 385:400 --aligned", "multiple of 32"},
        {"--bits 374:382 --two-power 16300", "the limit is 16384"},
        {"--bits 374:382 --two-power 384 --multiple-of 6", "even"},
        {"--bits 374:382 --two-power 384 --multiple-of 3*1627", "up to 1621"},
    }));
    CAPTURE(arguments);
    const Outcome outcome = run_isoforge(words("cheapest " + arguments));
    CHECK((outcome.status == 2 && outcome.out.empty()));
    CHECK_THAT(outcome.err, mentions(cause));
}
