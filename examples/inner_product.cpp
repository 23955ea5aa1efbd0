// The sum of (k + i)(k - i) for k from 1 to 5, which is 60, in Fp2 for p = 5 * 2^248 - 1. The products share
// one reduction.
#include <array>
#include <iostream>
#include <isoforge/field.hpp>

int main() {
    std::array<std::uint8_t, 32> p{};  // little-endian
    p.fill(0xff);
    p.back() = 0x04;
    const isoforge::Field field(p, {.degree = 2});

    isoforge::Element conjugate(field);
    isoforge::Wide product(field);
    isoforge::Wide sum(field);
    for (std::uint8_t k = 1; k <= 5; ++k) {
        std::array<std::uint8_t, 64> bytes{k};  // the real part, then the imaginary part
        bytes[32] = 1;
        const isoforge::Element z = field.decode(bytes);
        field.conjugate(conjugate, z);
        field.mul_wide(product, z, conjugate);
        field.add_wide(sum, sum, product);
    }

    isoforge::Element result(field);
    field.reduce(result, sum);
    std::cout << int{field.encode(result).front()} << '\n';
    return field.equal(result, field.element(60)) ? 0 : 1;
}
