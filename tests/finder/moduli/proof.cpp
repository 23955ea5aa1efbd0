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
        const Factors successor = factor(n + 1);
        if (is_probable_prime(n)) {
            const Proof proof = prove(n, successor);
            wrong += !proof.certificate || find_flaw(*proof.certificate) ? 1 : 0;
            continue;
        }
        Certificate forged{n, {}, 0};
        for (const PrimePower& power : successor.powers) forged.primes.push_back(power.prime);
        for (; forged.lucas_parameter < 60; ++forged.lucas_parameter) wrong += find_flaw(forged) ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("a prime whose successor does not factor stays probable") {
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
    check_fails({{"certificate", 2}}, 2, "newer");
    CHECK(run_isoforge({"verify"}, "").status == 2);
}
