#include "tests/library/batch/reference.hpp"

#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::test {
namespace {

Integer integer_of(const std::uint8_t* bytes, std::size_t length) {
    Integer n;
    mpz_import(n.get_mpz_t(), length, -1, 1, 0, 0, bytes);
    return n;
}

Integer prime_from(Integer n) {
    for (n |= 3; !is_probable_prime(n);) n -= 4;
    return n;
}

}  // namespace

Bytes bytes_of(const Integer& n, std::size_t length) {
    Bytes bytes(length);
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

Reference::Reference(const std::string& prime, unsigned degree) : Reference(parse_prime(prime), degree) {}

Reference::Reference(const Integer& p, unsigned degree)
    : p_(p),
      size_((bit_length(p) + 7) / 8),
      field_(bytes_of(p, size_), {.degree = degree, .skip_primality_test = true}) {}

Bytes Reference::sample(std::size_t elements, unsigned seed) const {
    const unsigned bits = bit_length(p_);
    std::vector<Integer> edges{p_ - 1, 0, 1, p_ / 2 + 1, power(2, bits - 1) - 1};
    // Values whose Montgomery form is p - 1, with words of 32 bits in pairs, and with limbs of 29 and 52.
    for (const unsigned r : {(bits + 63) / 64 * 64, bits / 29 * 29 + 29, bits / 52 * 52 + 52}) {
        Integer& edge = edges.emplace_back(-power(2, r));
        mpz_invert(edge.get_mpz_t(), edge.get_mpz_t(), p_.get_mpz_t());
    }
    gmp_randclass random(gmp_randinit_default);
    random.seed(seed);
    std::vector<Integer> parts;
    for (std::size_t i = 0; i < elements; ++i) {
        for (std::size_t k = 0; k < field_.degree(); ++k) {
            const std::size_t round = i / edges.size();
            parts.push_back(round < 3 ? edges[(i + round * (seed + k)) % edges.size()]
                                      : random.get_z_range(p_));
        }
    }
    return encode(parts);
}

Bytes Reference::encode(const std::vector<Integer>& parts) const {
    Bytes bytes;
    for (const Integer& part : parts) std::ranges::copy(bytes_of(part, size_), std::back_inserter(bytes));
    return bytes;
}

Bytes Reference::apply(isoforge_operation operation, const Bytes& a, const Bytes& b) const {
    std::vector<Integer> parts;
    for (std::size_t i = 0; i < a.size() / field_.encoded_size(); ++i) {
        const Value value = result(operation, at(a, i), b, i);
        parts.emplace_back((value.real % p_ + p_) % p_);
        if (field_.degree() == 2) parts.emplace_back((value.imaginary % p_ + p_) % p_);
    }
    return encode(parts);
}

Reference::Value Reference::at(const Bytes& bytes, std::size_t index) const {
    const std::uint8_t* first = &bytes.at(index * field_.encoded_size());
    return {integer_of(first, size_), integer_of(first + size_, field_.encoded_size() - size_)};
}

Reference::Value Reference::times(const Value& a, const Value& b) const {
    return {(a.real * b.real - a.imaginary * b.imaginary) % p_,
            (a.real * b.imaginary + a.imaginary * b.real) % p_};
}

Reference::Value Reference::result(isoforge_operation operation, const Value& a, const Bytes& b,
                                   std::size_t index) const {
    switch (operation) {
        case ISOFORGE_OPERATION_ADD:
            return {a.real + at(b, index).real, a.imaginary + at(b, index).imaginary};
        case ISOFORGE_OPERATION_SUB:
            return {a.real - at(b, index).real, a.imaginary - at(b, index).imaginary};
        case ISOFORGE_OPERATION_MUL: return times(a, at(b, index));
        case ISOFORGE_OPERATION_SQR: return times(a, a);
        case ISOFORGE_OPERATION_SCALE: return times(a, at(b, 0));
        case ISOFORGE_OPERATION_POW_VARTIME: {
            Value x{1};
            for (std::size_t bit = 8 * b.size(); bit-- > 0;) {
                x = times(x, x);
                if ((b[bit / 8] >> (bit % 8) & 1) != 0) x = times(x, a);
            }
            return x;
        }
        case ISOFORGE_OPERATION_INVERT: break;
    }
    Integer scale = a.real * a.real + a.imaginary * a.imaginary;
    if (mpz_invert(scale.get_mpz_t(), scale.get_mpz_t(), p_.get_mpz_t()) == 0) return {0};
    return {a.real * scale, -a.imaginary * scale};
}

Integer prime_below(unsigned bits) { return prime_from(power(2, bits) - 1); }

Integer random_prime(unsigned bits) {
    gmp_randclass random(gmp_randinit_default);
    random.seed(bits);
    return prime_from(random.get_z_bits(bits) | power(2, bits - 1));
}

}  // namespace isoforge::test
