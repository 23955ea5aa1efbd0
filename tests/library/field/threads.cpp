#include <isoforge/field.hpp>
#include <thread>

#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

// 2^bits - 1.
std::vector<std::uint8_t> mersenne(unsigned bits) {
    std::vector<std::uint8_t> bytes(bits / 8, 0xff);
    bytes.push_back((1U << bits % 8) - 1);
    return bytes;
}

std::vector<std::uint8_t> walk(const Field& field, const Element& step) {
    Element x = field.element(2);
    for (int round = 0; round < 20; ++round) {
        field.mul(x, x, step);
        field.invert(x, x);
        field.add(x, x, step);
        field.sqr(x, x);
        if (!field.sqrt(x, x)) return {};
    }
    return field.encode(x);
}

TEST_CASE("eight threads share two fields, and build their own meanwhile") {
    const FieldOptions options{.degree = 2,
                               .kernels = GENERATE(ISOFORGE_KERNELS_PORTABLE, ISOFORGE_KERNELS_AUTO)};
    const std::array fields{Field(mersenne(127), options), Field(mersenne(521), options)};
    const std::array steps{fields[0].element(3), fields[1].element(5)};

    std::array<std::vector<std::uint8_t>, 8> on_shared;
    std::array<std::vector<std::uint8_t>, 8> on_own;
    {
        std::array<std::jthread, 8> threads;
        for (std::size_t i = 0; i < threads.size(); ++i) {
            threads[i] = std::jthread([&, i] {
                on_shared[i] = walk(fields[i % 2], steps[i % 2]);
                on_own[i] = walk(Field(fields[i % 2].modulus(), options), steps[i % 2]);
            });
        }
    }
    for (std::size_t i = 0; i < on_shared.size(); ++i) {
        const std::vector<std::uint8_t> alone = walk(fields[i % 2], steps[i % 2]);
        CHECK_FALSE(alone.empty());
        CHECK(on_shared[i] == alone);
        CHECK(on_own[i] == alone);
    }
}

}  // namespace
}  // namespace isoforge::test
