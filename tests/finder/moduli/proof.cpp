#include "host/finder/moduli/proof.hpp"

#include <nlohmann/json.hpp>

#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using namespace isoforge::moduli;
using nlohmann::json;
using test::mentions;
using test::run_isoforge;

TEST_CASE("every preset is proved prime") {
    for (const Preset& preset : presets()) {
        CAPTURE(preset.name);
        const Integer p = parse_prime(preset.name);
        const Proof proof = prove(p, factor(p + 1));
        REQUIRE(proof.primality == Primality::proved);
        if (bit_length(p) < 2000) CHECK_FALSE(find_flaw(*proof.certificate));
    }
}

TEST_CASE("every small prime has a certificate, and no composite has one") {
    std::size_t wrong = 0;
    for (unsigned n = 3; n < 4000; n += 2) {
        for (const Neighbour neighbour : {Neighbour::successor, Neighbour::predecessor}) {
            const Factors known = factor(neighbour == Neighbour::successor ? n + 1 : n - 1);
            if (is_probable_prime(n)) {
                const Proof proof = prove(n, known, false, neighbour);
                wrong += !proof.certificate || find_flaw(*proof.certificate) ? 1 : 0;
                continue;
            }
            // With each set of the first primes, since a small set is the easiest to satisfy.
            Certificate forged{n, {}, 0, neighbour};
            for (const FactorPower& power : known.powers) {
                forged.primes.push_back(power.prime);
                for (forged.witness = 0; forged.witness < 60; ++forged.witness)
                    wrong += find_flaw(forged) ? 0 : 1;
            }
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a prime whose neighbours do not factor stays probable") {
    const json found = json::parse(run_isoforge({"inspect", "2^255-19", "--json"}).out);
    CHECK(found["prime"] == true);
    CHECK(found["proved"] == false);
    const test::ScratchDirectory scratch;
    CHECK(run_isoforge({"inspect", "2^255-19", "--certificate", scratch / "p.json"}).status == 2);
    CHECK_FALSE(std::filesystem::exists(scratch / "p.json"));
}

TEST_CASE("verify accepts what inspect writes, and a certificate of format 1") {
    const test::ScratchDirectory scratch;
    CHECK_THAT(run_isoforge({"inspect", "csidh-512", "--certificate", scratch / "p.json"}).out,
               mentions("proved"));
    CHECK(run_isoforge({"verify", scratch / "p.json"}).status == 0);
    const test::Outcome stored =
        run_isoforge({"verify", test::source_path("tests/finder/moduli/certificate-format-1.json")});
    CHECK(stored.status == 0);
    CHECK(stored.out == "proved prime: " + to_hex(parse_prime("sike-p434")) + "\n");
}

TEST_CASE("a proof uses the factors that were typed") {
    const test::ScratchDirectory scratch;
    for (const char* prime : {"2*4398046511381^6-1", "0x2*(4398046511381^2)^3-1",
                              "18*4398046511381^3*(2^61-1)^2-1", "26*4398046511381^3*(2^61-1)^2+1"}) {
        CAPTURE(prime);
        CHECK(run_isoforge({"inspect", prime, "--certificate", scratch / "p.json"}).status == 0);
        CHECK(run_isoforge({"verify", scratch / "p.json"}).out ==
              "proved prime: " + to_hex(parse_prime(prime)) + "\n");
    }
}

TEST_CASE("an N-1 proof is stored in format 2") {
    const test::ScratchDirectory scratch;
    CHECK_THAT(run_isoforge({"inspect", "2^251+17*2^192+1", "--certificate", scratch / "p.json"}).out,
               mentions("N-1 test"));
    const std::string sample =
        test::read_file(test::source_path("tests/finder/moduli/certificate-format-2.json"));
    CHECK(test::read_file(scratch / "p.json") == sample);
    CHECK(run_isoforge({"verify"}, sample).status == 0);
    const auto status_with = [&](const char* key, const char* value) {
        json tampered = json::parse(sample);
        tampered[key] = value;
        return run_isoforge({"verify"}, tampered.dump()).status;
    };
    CHECK(status_with("base", "4") == 1);
    CHECK(status_with("p", "2^251+19*2^192+1") == 1);
    CHECK(status_with("method", "ecpp") == 2);
    CHECK(status_with("certificate", "1") == 2);
}

TEST_CASE("verify checks every file, whatever is wrong with another") {
    const std::string first = test::source_path("tests/finder/moduli/certificate-format-1.json");
    const std::string second = test::source_path("tests/finder/moduli/certificate-format-2.json");
    const test::Outcome both = run_isoforge({"verify", first, second});
    CHECK(both.status == 0);
    CHECK_THAT(both.out, mentions(first + ": proved") && mentions(second + ": proved"));

    const test::ScratchDirectory scratch;
    test::write_file(scratch / "false.json", R"({"certificate":1,"p":15,"primes":[2],"lucas_parameter":3})");
    CHECK(run_isoforge({"verify", scratch / "false.json", second}).status == 1);
    const test::Outcome missing = run_isoforge({"verify", "absent.json", second, "--json"});
    CHECK(missing.status == 2);
    CHECK(json::parse(missing.out)["file"] == second);
}

TEST_CASE("the test of a long number agrees with GMP's, and can be stopped") {
    const std::atomic<bool> go = false;
    const std::atomic<bool> stop = true;
    // Every 2^q - 1 passes the strong test to the base 2, so it is the Lucas test that tells these apart.
    CHECK(is_probable_prime(parse_integer("2^9689-1"), go));
    CHECK_FALSE(is_probable_prime(parse_integer("2^8209-1"), go));
    CHECK_FALSE(is_probable_prime(parse_integer("(2^4253-1)*(2^4423-1)"), go));
    CHECK_FALSE(is_probable_prime(parse_integer("2^9689-1"), stop));
}

TEST_CASE("a tampered certificate fails") {
    const json sound =
        json::parse(test::read_file(test::source_path("tests/finder/moduli/certificate-format-1.json")));
    const auto check_fails = [&](const json& changes, int status, const std::string& cause) {
        json tampered = sound;
        tampered.update(changes);
        const test::Outcome outcome = run_isoforge({"verify"}, tampered.dump(2));
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.out + outcome.err, mentions(cause));
    };
    check_fails({{"p", "2^216*3^138-1"}}, 1, "order");
    check_fails({{"p", "2^216*3^137+1"}}, 1, "does not divide");
    check_fails({{"p", "-7"}}, 1, "above 1");
    check_fails({{"primes", {"2"}}}, 1, "too little");
    check_fails({{"primes", json::array()}}, 1, "too little");
    check_fails({{"primes", {"6"}}}, 1, "6 is not prime");
    check_fails({{"primes", {"2", "2"}}}, 1, "repeated");
    check_fails({{"lucas_parameter", "2"}}, 1, "order");
    check_fails({{"primes", "3"}}, 2, "not a list");
    check_fails({{"certificate", 3}}, 2, "newer");
    CHECK(run_isoforge({"verify"}, "").status == 2);
}
