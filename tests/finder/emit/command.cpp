#include <nlohmann/json.hpp>

#include "host/finder/emit/emit.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace isoforge::test {

TEST_CASE("emit prints the header that its options ask for") {
    using emit::Target;
    CHECK(run_isoforge({"emit", "2^127-1", "--target", "c"}).out ==
          emit::write_header({"2^127-1", Target::c, 64}));
    CHECK(run_isoforge({"emit", "sike-p434", "--target", "ARMv7"}).out ==
          emit::write_header({"sike-p434", Target::armv7}));

    const Outcome outcome =
        run_isoforge({"emit", "7", "--target", "c", "--word", "32", "--prefix", "f7", "--json"});
    CHECK(outcome.status == 0);
    const std::string source = nlohmann::json::parse(outcome.out).at("source");
    CHECK(source == emit::write_header({"7", Target::c, 32, "f7"}));
    CHECK_THAT(source, mentions("isoforge emit '7' --target c --word 32 --prefix f7"));
}

#ifdef __x86_64__
TEST_CASE("emit saves the x86-64 kernels, and prints their header") {
    const ScratchDirectory folder;
    const emit::EmittedFiles files = emit::write_header_and_assembly({"sike-p434", emit::Target::x86_64});
    CHECK(run_isoforge({"emit", "sike-p434", "--target", "x86-64", "--assembly", folder / "fp.s"}).out ==
          files.header);
    CHECK(read_file(folder / "fp.s") == files.assembly);
}
#endif

TEST_CASE("emit refuses bad input, and prints no code") {
    const std::pair<std::vector<std::string>, const char*> cases[] = {
        {{"2^128-1", "--target", "c"}, "is not prime"},
        {{"3215031751", "--target", "armv7"}, "is not prime"},  // a strong pseudoprime to bases 2, 3, 5 and 7
        {{"1", "--target", "cuda"}, "is not prime"},
        {{"0", "--target", "c"}, "is not prime"},
        {{"2", "--target", "c"}, "odd prime"},
        {{"2^2203-1", "--target", "cuda"}, "has 2203 bits, and --target cuda takes at most 2048; --target c"},
        {{"2^4253-1", "--target", "armv7"}, "at most 4096"},
        {{"2^44497-1", "--target", "c"}, "at most 16384"},
        {{"sike-p435", "--target", "c"}, "neither a number nor a preset"},
        {{"7"}, "--target armv7, c or cuda"},
        {{"7", "--target", "x86"}, "armv7|c|cuda"},
        {{"7", "--target", "c", "--word", "16"}, "32|64"},
        {{"7", "--target", "cuda", "--word", "64"}, "no 64-bit words"},
        {{"7", "--target", "x86-64", "--word", "32"}, "no 32-bit words"},
        {{"2^11213-1", "--target", "x86-64"}, "at most 10240"},
        {{"7", "--target", "c", "--assembly", "fp.s"}, "x86-64 only"},
        {{"7", "--target", "x86-64", "--assembly", "/no/such/folder/fp.s"}, "/no/such/folder"},
        {{"7", "--target", "c", "--prefix", "my-field"}, "--prefix"},
        {{"7", "--target", "c", "--prefix", "7f"}, "--prefix"},
    };
    for (auto [arguments, message] : cases) {
        CAPTURE(arguments);
        arguments.insert(arguments.begin(), "emit");
        const Outcome outcome = run_isoforge(arguments);
        CHECK(outcome.status == 2);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, mentions(message));
    }
}

}  // namespace isoforge::test
