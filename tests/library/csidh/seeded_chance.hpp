#pragma once

#include <algorithm>
#include <random>

#include "host/library/protocols/csidh/action.hpp"

namespace isoforge::test {

class SeededChance : public csidh::Chance {
public:
    void fill(std::span<std::uint8_t> bytes) override { std::ranges::generate(bytes, std::ref(random_)); }

private:
    std::mt19937 random_{1};
};

}  // namespace isoforge::test
