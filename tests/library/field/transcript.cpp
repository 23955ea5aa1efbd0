// Prints the result of every operation, on fields of every kind. It needs nothing but the library, so it runs
// on other processors, whose output must equal that of a build which the other tests hold against GMP.
#include <cstdio>
#include <isoforge/field.hpp>
#include <random>

namespace {

using Bytes = std::vector<std::uint8_t>;
using isoforge::Element;
using isoforge::Field;

// 2^twos * 3^threes - less, where `less` fits a byte.
Bytes number(unsigned twos, unsigned threes, unsigned less) {
    Bytes bytes{1};
    for (unsigned i = 0; i < twos + threes; ++i) {
        unsigned carry = 0;
        for (std::uint8_t& byte : bytes) {
            carry += byte * (i < twos ? 2 : 3);
            byte = carry % 256;
            carry /= 256;
        }
        if (carry != 0) bytes.push_back(carry);
    }
    for (std::uint8_t& byte : bytes) {
        const bool borrows = byte < less;
        byte -= less;
        less = borrows ? 1 : 0;
    }
    return bytes;
}

Element random_element(const Field& field, std::mt19937& random) {
    const Bytes p = field.modulus();
    Bytes bytes(field.encoded_size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = random() % ((i + 1) % p.size() == 0 ? p.back() : 256);
    return field.decode(bytes);
}

void print_operations(const Field& field) {
    std::mt19937 random(1);
    Element a = field.element();
    Element r(field);
    const auto print = [&](bool flag = false) {
        for (const std::uint8_t byte : field.encode(r)) std::printf("%02x", byte);
        std::printf(" %d\n", flag);
    };
    for (int round = 0; round < 6; ++round) {
        const Element b = random_element(field, random);
        for (const auto operation : {&Field::add, &Field::sub, &Field::mul}) {
            (field.*operation)(r, a, b);
            print(field.equal(r, b));
        }
        for (const auto operation : {&Field::negate, &Field::halve, &Field::conjugate, &Field::sqr}) {
            (field.*operation)(r, a);
            print(field.is_zero(r));
        }
        field.mul_small(r, b, random());
        print(field.is_square(b));
        print(field.invert(r, a));
        print(field.sqrt(r, b));
        field.pow(r, b, number(3, 50, 1));
        print();

        isoforge::Wide product(field);
        isoforge::Wide square(field);
        field.mul_wide(product, a, b);
        field.sqr_wide(square, b);
        field.add_wide(square, square, square);
        field.sub_wide(product, product, square);
        field.reduce(r, product);
        print();
        field.select(a, r, b, round % 2 == 0);
    }
}

}  // namespace

int main() {
    const Bytes p503 = number(250, 159, 1);
    for (const Bytes& p :
         {number(4, 3, 1), number(256, 0, 189), p503, number(372, 239, 1), number(1279, 0, 1)}) {
        for (const std::uint32_t degree : {1, 2}) print_operations(Field(p, {.degree = degree}));
    }
    print_operations(Field(number(255, 0, 19)));

    const Bytes g = number(25, 16, 0);
    const Bytes direct_g = number(125, 80, 0);
    for (const isoforge_pmns_basis& basis :
         {isoforge_pmns_basis{1, 10, 1, 3, g.data(), g.size()},
          isoforge_pmns_basis{2, 4, 4, 3, direct_g.data(), direct_g.size()}}) {
        print_operations(Field(p503, {.degree = 2, .pmns = &basis}));
    }
}
