#include "host/toolkit/number/presets.hpp"

#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;

TEST_CASE("every preset is prime") {
    for (const Preset& preset : presets()) {
        CAPTURE(preset.name);
        CHECK(is_probable_prime(parse_prime(preset.name)));
    }
}

TEST_CASE("a prime is a preset in any spelling, or an expression") {
    for (const char* name :
         {"SIKE-p434", "SIKEp434", "sike_p434", "SIDHp434", "SIKE 434", "p434", "$p_{434}$", "SIKE–p434"})
        CHECK(parse_prime(name) == parse_prime("2^216*3^137-1"));
    CHECK(find_preset("CSIDH512")->name == "csidh-512");
    for (const Preset& preset : presets()) CHECK(find_preset(preset.name) == &preset);
    CHECK_THROWS_WITH(parse_prime("sike-p435"), test::mentions("lists the presets"));
}

TEST_CASE("the presets are the published primes", "[shared]") {
    const auto published = nlohmann::json::parse(test::read_file(test::shared_path("vectors/primes.json")));
    for (const auto& [name, entry] : published.items()) {
        CAPTURE(name);
        CHECK(parse_prime(name) == parse_natural(entry["p"].get<std::string>()));
    }
}
