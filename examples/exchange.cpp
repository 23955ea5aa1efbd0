// A CSIDH-512 key exchange in constant time.
#include <iostream>
#include <isoforge/csidh.hpp>
#include <isoforge/number.hpp>

int main() {
    isoforge::Csidh csidh{isoforge::Field(isoforge::number("csidh-512"))};

    const auto alice = csidh.generate_secret();
    const auto bob = csidh.generate_secret();
    const bool agreed = csidh.act(csidh.public_key(bob), alice) == csidh.act(csidh.public_key(alice), bob);
    std::cout << (agreed ? "agreed" : "disagreed") << '\n';
    return agreed ? 0 : 1;
}
