#include <array>
#include <isoforge/number.hpp>

#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;

namespace {

Integer value_of(const std::vector<std::uint8_t>& bytes) {
    Integer n;
    mpz_import(n.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
    return n;
}

isoforge_status status_of(const std::string& text) {
    std::vector<std::uint8_t> room(ISOFORGE_MAX_NUMBER_BITS / 8);
    std::size_t length = room.size();
    return isoforge_number_from_text(room.data(), &length, text.c_str());
}

}  // namespace

TEST_CASE("the library reads numbers as the programs do") {
    for (const Preset& preset : presets()) {
        CAPTURE(preset.name);
        const Integer p = parse_prime(preset.name);
        for (const std::string& text : {std::string(preset.name), p.get_str(), "0x" + p.get_str(16)})
            CHECK(value_of(number(text)) == p);
    }
    for (const char* text :
         {"SIKEp434", " csidh_512\n", "0", "007", "0XfF", "2**372 * 3**239 - 1", "2^372·3^239 − 1", "2^(3^2)",
          "(2^64-1)*(2^64+1)+1", "+5", "2^65535", "0^0", "primorial(30)/6"}) {
        CAPTURE(text);
        CHECK(value_of(number(text)) == parse_prime(text));
    }
}

TEST_CASE("bad text is refused with its cause") {
    for (const char* text :
         {"", " ", "sike-p435", "ff", "0x", "1 2", "2^", "(1", "1)", "2*i", "1.5", "2^-1"}) {
        CAPTURE(text);
        CHECK(status_of(text) == ISOFORGE_INVALID_TEXT);
    }
    CHECK(status_of(std::string(100000, '(')) == ISOFORGE_INVALID_TEXT);
    for (const char* text : {"-1", "2-3", "7/2", "1/0"})
        CHECK(status_of(text) == ISOFORGE_NOT_A_NATURAL_NUMBER);
    for (const char* text : {"2^65536", "9^9^9^9", "primorial(2^40)", "2^80/2^64"})
        CHECK(status_of(text) == ISOFORGE_NUMBER_TOO_LARGE);
    CHECK_THROWS_WITH(number("sike-p435"), test::mentions("\"sike-p435\": the text is no preset"));
    CHECK_THROWS_AS(number(std::string{'1', '\0', '2'}), Error);
}

TEST_CASE("a number tells its length, and fills its room") {
    std::size_t length = 0;
    CHECK(isoforge_number_from_text(nullptr, &length, "2^16") == ISOFORGE_WRONG_LENGTH);
    CHECK(length == 3);
    std::array<std::uint8_t, 4> room{9, 9, 9, 9};
    length = room.size();
    CHECK(isoforge_number_from_text(room.data(), &length, "258") == ISOFORGE_OK);
    CHECK(length == 2);
    CHECK(room == std::array<std::uint8_t, 4>{2, 1, 0, 0});

    isoforge_field* field = nullptr;
    CHECK(isoforge_field_from_text(&field, "2^64+1", nullptr) == ISOFORGE_COMPOSITE_MODULUS);
    REQUIRE(isoforge_field_from_text(&field, "csidh-512", nullptr) == ISOFORGE_OK);
    CHECK(isoforge_encoded_size(field) == 64);
    isoforge_field_destroy(field);
}

TEST_CASE("elements are read and printed as Sage prints them") {
    const Field small(number("431"), {.degree = 2});
    const auto again = [&](const char* text) { return to_text(small, element_from_text(small, text)); };
    for (const char* text : {"0", "7", "i", "5*i", "i + 1", "430*i + 430"}) CHECK(again(text) == text);
    CHECK(again("-1 + 432*i") == "i + 430");
    CHECK(again("(1 + i)^2 / 4") == "216*i");
    CHECK(again("i^0") == "1");
    CHECK_THROWS_WITH(again("1/431"), test::mentions("division"));
    CHECK_THROWS_AS(element_from_text(Field(number("431")), "i"), Error);

    const Field large(number("sike-p751"), {.degree = 2});
    const std::string top = Integer(parse_prime("sike-p751") - 1).get_str();
    const Element longest = element_from_text(large, "-1 - i");
    CHECK(to_text(large, longest) == top + "*i + " + top);
    CHECK(to_text(large, element_from_text(large, "10^36")) == "1" + std::string(36, '0'));
    std::array<char, 8> cramped{};
    CHECK(isoforge_element_to_text(large, cramped.data(), cramped.size(), longest) == ISOFORGE_WRONG_LENGTH);
}

TEST_CASE("an element is made from two parts below p") {
    const Field field(number("431"), {.degree = 2});
    const std::vector<std::uint8_t> padded{5, 0, 0, 0};
    CHECK(to_text(field, element_from_parts(field, padded, number("430"))) == "430*i + 5");
    CHECK(to_text(field, element_from_parts(field, {}, number("1"))) == "i");
    for (const char* part : {"431", "2^16+1"})
        CHECK_THROWS_WITH(element_from_parts(field, padded, number(part)), test::mentions("below p"));
    const Field base(number("431"));
    CHECK(to_text(base, element_from_parts(base, padded, number("0"))) == "5");
    CHECK_THROWS_AS(element_from_parts(base, padded, padded), Error);
}

TEST_CASE("a random scalar takes every value below its bound, and no other") {
    const std::vector<std::uint8_t> bound{1, 1, 0};
    std::vector<bool> seen(257);
    for (int i = 0; i < 12000; ++i)
        seen.at(value_of(random_scalar(bound)).get_ui()) = true;  // misses one in 2^59 runs
    CHECK(std::ranges::count(seen, false) == 0);
    CHECK(bit_length(value_of(random_scalar(number("2^4000")))) > 3900);
    CHECK_THROWS_AS(random_scalar(number("0")), Error);
}

TEST_CASE("a torsion basis needs no cofactor on a supersingular curve or its twist") {
    const Field field(number("431"), {.degree = 2});
    const Curves curves(field);
    const Curve curve = curves.curve(field.element(6));
    for (const auto& [text, on_twist] : {std::pair{"2^3*3", false}, {"432", false}, {"43", true}}) {
        const auto order = factor_vartime(number(text));
        const Points basis = torsion_basis_vartime(field, curve, number(text), on_twist);
        for (std::size_t i = 0; i < 3; ++i) CHECK(curves.has_order_vartime(basis[i], order, curve));
        CHECK(curves.is_on_curve(basis[0], curve) != on_twist);
    }
    CHECK_THROWS_WITH(torsion_basis_vartime(field, curve, number("43")), test::mentions("check the order"));
}
