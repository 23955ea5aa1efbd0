// Inverts 0, 1, 2 and 3 modulo 431 on a GPU. Prints 0 1 216 144.
#include <array>
#include <iostream>
#include <isoforge/device.hpp>

int main() try {
    const std::array<std::uint8_t, 2> p{0xaf, 0x01};
    const std::array<std::uint8_t, 8> elements{0, 0, 1, 0, 2, 0, 3, 0};

    const isoforge::Batch batch(isoforge::Field(p), isoforge::open_device());
    isoforge::Vector x(batch, elements);
    x.invert(x);

    const std::vector<std::uint8_t> inverses = x.store();
    for (std::size_t i = 0; i < inverses.size(); i += 2)
        std::cout << inverses[i] + 256 * inverses[i + 1] << ' ';
    std::cout << '\n';
} catch (const isoforge::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
