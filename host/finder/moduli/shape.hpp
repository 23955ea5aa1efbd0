#pragma once

#include <string>
#include <vector>

#include "host/finder/moduli/proof.hpp"

namespace isoforge::moduli {

inline constexpr unsigned default_word_bits = 32;

// An odd number p = 2^x * m - 1, with m odd, and what arithmetic modulo p costs at one word size.
struct Shape {
    unsigned x = 0;
    Factors m;
    unsigned word_bits = 0;

    unsigned bits = 0;                 // of p
    unsigned spare_bits = 0;           // in its top word
    std::vector<unsigned> zero_words;  // of m; they save products when word_bits divides x
    std::size_t products = 0;          // word products in one Montgomery reduction
    double isogeny_cost = 0;           // of degree m

    Primality primality = Primality::probable;
    std::vector<Integer> values;     // of the variables, if a scan found p
    std::optional<mpq_class> score;  // in a ranking whose order was chosen, if that gives p one

    std::optional<Factors> predecessor;      // p - 1, if it allows a proof and p + 1 does not
    bool is_written_by_predecessor = false;  // since inspect could not find those factors again

    // p must have 2 to 16,384 bits.
    Shape(unsigned two_power, Factors odd_part, unsigned word_size);

    // Of an odd p, whose neighbours it factors.
    static Shape of(const Integer& p, unsigned word_size, std::span<const Integer> hints = {},
                    Factoring effort = Factoring::thorough);

    Integer p() const { return (m.value() << x) - 1; }
    Factors successor() const;  // p + 1

    // If p has passed Baillie-PSW.
    Proof proof(const std::atomic<bool>& stop = false) const;

    // These show the factors of the proof, so that whoever reads them can prove p too.
    std::string expression() const;
    std::string short_expression() const;  // for people: it may use primorial(n)
};

// The order of a ranking: the lower score, then fewer products, then the cheaper isogeny, then the smaller p.
bool ranks_above(const Shape& a, const Shape& b);

}  // namespace isoforge::moduli
