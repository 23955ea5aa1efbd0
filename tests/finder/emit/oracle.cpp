#include "tests/finder/emit/oracle.hpp"

#include <array>

#include "host/toolkit/number/primes.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

struct Record {
    Integer a, b;
    bool with_powers = false;
};

Integer inverse_mod(const Integer& a, const Integer& modulus) {
    Integer inverse;
    return mpz_invert(inverse.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t()) != 0 ? inverse : 0;
}

class Oracle {
public:
    Oracle(const Integer& p, unsigned word_bits)
        : p_(p),
          bytes_((bit_length(p) + word_bits - 1) / word_bits * word_bits / 8),
          radix_(power(256, bytes_)),
          yes_(power(2, word_bits) - 1) {}

    std::string encode(const std::vector<Integer>& values) const {
        std::string text(values.size() * bytes_, '\0');
        for (std::size_t i = 0; i < values.size(); ++i) {
            mpz_export(&text[i * bytes_], nullptr, -1, 1, 0, 0, values[i].get_mpz_t());
        }
        return text;
    }

    Integer decode(const std::string& text, std::size_t index) const {
        Integer value;
        mpz_import(value.get_mpz_t(), bytes_, -1, 1, 0, 0, &text[index * bytes_]);
        return value;
    }

    std::vector<Record> records(bool with_powers) const {
        std::vector<Integer> edges{0, 1, p_ - 1, p_, radix_ - 1, p_ / 2};
        for (const Integer& held :
             std::initializer_list<Integer>{1, p_ - 1, power(2, bit_length(p_) - 1) - 1}) {
            edges.emplace_back(held * inverse_mod(radix_, p_) % p_);
        }
        std::vector<Record> all;
        for (const Integer& a : edges) {
            for (const Integer& b : edges) all.push_back({a, b, with_powers && a <= p_ - 1 && b == p_});
        }
        gmp_randclass random(gmp_randinit_mt);
        for (int i = 0; i < 47; ++i) {
            all.push_back({random.get_z_range(radix_), random.get_z_range(p_), with_powers && i < 6});
        }
        return all;
    }

    std::vector<Integer> answers(const Record& record, bool with_extension) const {
        const auto& [a, b, with_powers] = record;
        const Integer x = a % p_;
        const Integer y = b % p_;
        const Integer quotient = a * (radix_ - inverse_mod(p_, radix_)) % radix_;
        const Integer reduced = (a + y * radix_ + quotient * p_) / radix_;
        const Integer product = mod(x * x - y * y);
        const Integer square = mod((x - y) * (x - y));
        const bool swaps = a % 2 == 1;
        std::vector<Integer> all{a * b % radix_,
                                 a * b / radix_,
                                 a * a % radix_,
                                 a * a / radix_,
                                 mask(a < p_),
                                 reduced % radix_,
                                 reduced / radix_,
                                 mod(x + y),
                                 mod(x - y),
                                 product,
                                 square,
                                 mod(2 * (square - product)),
                                 mask(product == 0),
                                 mask(x == y),
                                 swaps ? y : x,
                                 swaps ? x : y,
                                 mod(a & yes_),
                                 x >> (bit_length(p_) - 1) / 8 * 8,
                                 yes_,
                                 x};
        const bool is_square = mpz_legendre(x.get_mpz_t(), p_.get_mpz_t()) >= 0;
        for (const Integer& value :
             {inverse_mod(x, p_), mask(is_square), mask(is_square), is_square ? x : 0}) {
            all.push_back(with_powers ? value : 0);
        }
        for (const Integer& value : extension_answers(x, y, swaps, with_powers))
            all.push_back(with_extension && p_ % 4 == 3 ? value : 0);
        return all;
    }

private:
    Integer mod(const Integer& value) const { return (value % p_ + p_) % p_; }
    Integer mask(bool truth) const { return truth ? yes_ : 0; }

    // For z = x + y i and w = u + x i.
    std::vector<Integer> extension_answers(const Integer& x, const Integer& y, bool swaps,
                                           bool with_powers) const {
        const Integer u = mod(y - 1);
        std::vector<Integer> all{mod(x * u - y * x),
                                 mod(x * x + y * u),
                                 mod((y + x) * (y + x) - (x + u) * (x + u)),
                                 mod(2 * (x + u) * (y + x)),
                                 mask(x == 0 && y == 0),
                                 mask(!swaps),
                                 yes_,
                                 swaps ? x : u,
                                 swaps ? y : x};
        const Integer norm = mod(x * x + y * y);
        const bool is_square = mpz_legendre(norm.get_mpz_t(), p_.get_mpz_t()) >= 0;
        for (const Integer& value :
             {mod(x * inverse_mod(norm, p_)), mod(-y * inverse_mod(norm, p_)), mask(is_square),
              mask(is_square), is_square ? x : 0, is_square ? y : 0}) {
            all.push_back(with_powers ? value : 0);
        }
        return all;
    }

    Integer p_;
    std::size_t bytes_;
    Integer radix_;
    Integer yes_;
};

// p + 1 has `shift` zero words, unless `shift` is zero.
Integer sparse_prime(gmp_randclass& random, unsigned word_bits) {
    const auto below = [&](unsigned long bound) { return Integer(random.get_z_range(bound)).get_ui(); };
    const unsigned long words = 2 + below(512 / word_bits);
    const unsigned long shift = below(3) == 0 ? 0 : below(words);
    const unsigned long spare_bits = below(4);
    while (true) {
        Integer p = random.get_z_bits(word_bits - spare_bits);
        for (unsigned long i = shift + 1; i < words; ++i) {
            const std::array<Integer, 4> kinds{0, 1, power(2, word_bits) - 1, random.get_z_bits(word_bits)};
            p = (p << word_bits) + kinds.at(below(kinds.size()));
        }
        p = (p << shift * word_bits) - 1;
        if (p > 2 && is_probable_prime(p)) return p;
    }
}

}  // namespace

void check_driver(const Driver& driver, const Integer& p, unsigned word_bits, bool with_powers,
                  bool with_extension) {
    const Oracle oracle(p, word_bits);
    std::string input;
    std::vector<Integer> wanted;
    const std::vector<Record> records = oracle.records(with_powers);
    for (const Record& record : records) {
        input += oracle.encode({record.a, record.b, record.with_powers ? 1 : 0});
        for (const Integer& answer : oracle.answers(record, with_extension)) wanted.push_back(answer);
    }
    const std::string output = driver(input);
    REQUIRE(output.size() == oracle.encode(wanted).size());
    const std::size_t per_record = wanted.size() / records.size();
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const Record& record = records[i / per_record];
        CAPTURE(to_hex(record.a), to_hex(record.b), i % per_record);
        REQUIRE(to_hex(oracle.decode(output, i)) == to_hex(wanted[i]));
    }
}

std::string driver_record(const Integer& p, unsigned word_bits, const Integer& a, const Integer& b) {
    return Oracle(p, word_bits).encode({a, b, 1});
}

std::vector<std::string> primes_of_all_shapes(unsigned word_bits, int seeded) {
    std::vector<std::string> primes{"3",
                                    "2^32-5",
                                    "2^64-2^32+1",
                                    "2^127-1",
                                    "2^224-2^96+1",
                                    "2^255-19",
                                    "2^256-2^224+2^192+2^96-1",
                                    "sqisign-248",
                                    "sike-p434",
                                    "csidh-512",
                                    "2^521-1",
                                    "sike-p751",
                                    "zero-word-765",
                                    "zero-word-957"};
    gmp_randclass random(gmp_randinit_mt);
    for (int i = 0; i < seeded; ++i) primes.push_back(to_hex(sparse_prime(random, word_bits)));
    return primes;
}

}  // namespace isoforge::test
