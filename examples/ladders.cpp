// A Montgomery ladder, written as a program, for 1,000 scalars at once: [k]P on Curve25519, where x(P) = 9.
#include <iostream>
#include <isoforge/program.hpp>

int main() {
    std::vector<std::uint8_t> p(32, 0xff);  // 2^255 - 19
    p.front() = 0xed;
    p.back() = 0x7f;
    const isoforge::Field field(p);

    using Value = isoforge::Program::Element;
    isoforge::Program program(field);
    const Value x = program.input();
    const auto k = program.input_scalar(16);
    const Value a24 = program.constant(121666);
    Value x0 = program.constant(1);
    Value z0 = program.constant(0);
    Value x1 = x;
    Value z1 = x0;
    for (const auto i : program.loop(16)) {
        swap_if(x0, x1, k[15 - i]);
        swap_if(z0, z1, k[15 - i]);
        const Value sum = x0 + z0;
        const Value difference = x0 - z0;
        const Value u = difference * (x1 + z1);
        const Value v = sum * (x1 - z1);
        x1 = square(u + v);
        z1 = square(u - v) * x;
        const Value ss = square(sum);
        const Value dd = square(difference);
        x0 = ss * dd;
        z0 = (ss - dd) * (dd + a24 * (ss - dd));
        swap_if(x0, x1, k[15 - i]);
        swap_if(z0, z1, k[15 - i]);
    }
    program.output_quotient(x0, z0);

    constexpr std::size_t jobs = 1000;
    std::vector<std::uint8_t> scalars;
    for (std::size_t job = 0; job < jobs; ++job) {
        scalars.push_back(static_cast<std::uint8_t>(job));
        scalars.push_back(static_cast<std::uint8_t>(job >> 8));
    }
    const isoforge::Batch batch(field);  // for a GPU: batch(field, isoforge::open_device())
    isoforge::Vector points(batch, jobs);
    points.fill(field.encode(field.element(9)));
    std::vector<std::uint8_t> multiples(jobs * field.encoded_size());
    program.run(batch, {multiples}, {points, scalars}, jobs);

    std::cout << "x([2]P) = 0x" << std::hex;
    for (std::size_t i = 32; i-- > 0;)
        std::cout << (multiples[2 * 32 + i] >> 4) << (multiples[2 * 32 + i] & 15);
    std::cout << '\n';
}
