#include "host/finder/hunt/finding.hpp"

#include "host/toolkit/number/factors.hpp"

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

search::Exponents exponents_of(Integer m, const search::Space& space) {
    search::Exponents exponents;
    exponents.reserve(space.primes.size());
    for (const std::uint32_t prime : space.primes) exponents.push_back(remove_factor(m, prime));
    return exponents;
}

}  // namespace isoforge::hunt
