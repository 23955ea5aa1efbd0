#include "host/finder/hunt/finding.hpp"

namespace isoforge::hunt {

Finding Finding::at(std::string_view position) {
    driver::ByteReader in(position);
    return {in.fixed(8), static_cast<std::uint32_t>(in.fixed(4)), in.fixed(8), m_from_bytes(in.rest())};
}

driver::Position Finding::position() const {
    driver::ByteWriter out;
    const std::size_t head = out.fixed(round, 8).fixed(place, 4).fixed(family, 8).bytes.size();
    out.bytes.resize(head + (bit_length(m) + 7) / 8);
    mpz_export(out.bytes.data() + head, nullptr, 1, 1, 0, 0, m.get_mpz_t());
    return std::move(out.bytes);
}

Integer m_from_bytes(std::string_view bytes) {
    Integer m;
    mpz_import(m.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
    return m;
}

driver::Position start_of_round(std::uint64_t round) { return driver::ByteWriter().fixed(round, 8).bytes; }
std::uint64_t round_at(std::string_view position) { return driver::ByteReader(position).fixed(8); }

std::uint64_t fingerprint_of(const Integer& n) { return mpz_fdiv_ui(n.get_mpz_t(), UINT64_MAX - 58); }

// One thread does this for every hit of a hunt, so it takes out as many factors at a time as fit in a word.
search::Exponents exponents_of(Integer m, const search::Space& space) {
    search::Exponents exponents(space.primes.size());
    for (std::size_t j = 0; j < exponents.size() && m > 1; ++j) {
        const std::uint64_t prime = space.primes[j];
        const std::uint64_t last_to_grow = UINT64_MAX / prime;
        std::uint64_t word_power = prime;
        while (word_power <= last_to_grow) word_power *= prime;
        for (std::uint64_t divisor = word_power; divisor == word_power;) {
            std::uint64_t residue = mpz_fdiv_ui(m.get_mpz_t(), word_power);
            for (divisor = 1; divisor < word_power && residue % prime == 0; residue /= prime) {
                divisor *= prime;
                ++exponents[j];
            }
            if (divisor > 1) mpz_divexact_ui(m.get_mpz_t(), m.get_mpz_t(), divisor);
        }
    }
    return exponents;
}

}  // namespace isoforge::hunt
