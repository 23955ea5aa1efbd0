// A CSIDH key exchange in constant time, on the toy prime 419 = 4 * 3 * 5 * 7 - 1.
#include <array>
#include <iostream>
#include <isoforge/csidh.hpp>

int main() {
    const std::array<std::uint8_t, 2> p{419 % 256, 419 / 256};  // little-endian
    isoforge::Csidh csidh{isoforge::Field(p)};

    const auto alice = csidh.generate_secret();
    const auto bob = csidh.generate_secret();
    const bool agreed = csidh.act(csidh.public_key(bob), alice) == csidh.act(csidh.public_key(alice), bob);
    std::cout << (agreed ? "agreed" : "disagreed") << '\n';
    return agreed ? 0 : 1;
}
