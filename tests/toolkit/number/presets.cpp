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

TEST_CASE("a prime is a preset in any letter case, or an expression") {
    CHECK(parse_prime("SIKE-p434") == parse_prime("2^216*3^137-1"));
    CHECK_THROWS_WITH(parse_prime("sike-p435"), test::mentions("lists the presets"));
}

TEST_CASE("the presets are the published primes", "[shared]") {
    const auto published = nlohmann::json::parse(test::read_file(test::shared_path("vectors/primes.json")));
    for (const auto& [name, entry] : published.items()) {
        CAPTURE(name);
        CHECK(parse_prime(name) == parse_natural(entry["p"].get<std::string>()));
    }
}
