#include "host/library/builder/program_arithmetic.hpp"

#include "host/library/batch/recoding.hpp"

namespace isoforge::core {

Place* ProgramArithmetic::input() const {
    Place* const r = element();
    builder_.input(*r);
    return r;
}

Place* ProgramArithmetic::small(std::uint32_t value) const {
    Place* const r = element();
    set_small(r, value);
    return r;
}

void ProgramArithmetic::set_small(Place* r, std::uint32_t value) const {
    const Field& field = builder_.field();
    Limb residue = field.modulus().size() > 1 ? value : value % field.modulus()[0];
    std::vector<std::uint8_t> bytes(field.encoded_size());
    for (auto byte = bytes.begin(); residue != 0; residue >>= 8) *byte++ = static_cast<std::uint8_t>(residue);
    builder_.set_constant(*r, bytes);
}

void ProgramArithmetic::add_sub(Place* sum, Place* difference, const Place* a, const Place* b) const {
    // Cells that are named differently may still be the same.
    const auto spares = [&](const Place* r) {
        return std::ranges::none_of(std::array{a, b}, [r](const Place* read) {
            return *r == *read || (r->kind == Place::cell && read->kind == Place::cell);
        });
    };
    if (spares(sum)) {
        add(sum, a, b);
        return sub(difference, a, b);
    }
    Place* const first = spares(difference) ? difference : element();
    sub(first, a, b);
    add(sum, a, b);
    copy(difference, first);
}

ProgramMask ProgramArithmetic::equal(const Place* a, const Place* b) const {
    Place* const gap = element();
    sub(gap, a, b);
    return is_zero(gap);
}

// The windows are a table, so the code has the same length for every exponent.
void ProgramArithmetic::pow_vartime(Place* r, const Place* a, std::span<const std::uint8_t> exponent) const {
    const Recoding recoding = cheapest_recoding(exponent);
    if (recoding.windows.empty()) return set_one(r);
    const std::size_t odd_powers = builder_.cells_for_powers();
    const auto odd_power = [&](Linear entry) { return builder_.cell(entry + odd_powers); };
    const auto square_times = [&](Linear count) {
        for ([[maybe_unused]] const Linear turn : loop(count)) sqr(r, r);
    };

    copy(odd_power(0), a);
    if (recoding.entries > 1) {
        sqr(r, a);
        for (const Linear i : loop(recoding.entries - 1)) mul(odd_power(i + 1), odd_power(i), r);
    }
    std::vector<std::int32_t> windows;
    for (const auto [squarings, entry] : std::span(recoding.windows).subspan(1)) {
        windows.insert(windows.end(),
                       {static_cast<std::int32_t>(squarings), static_cast<std::int32_t>(entry)});
    }
    const std::size_t table = builder_.add_table(std::move(windows));
    copy(r, odd_power(recoding.windows.front().entry));
    for (const Linear i : loop(recoding.windows.size() - 1)) {
        square_times(builder_.look_up(table, i * 2));
        mul(r, r, odd_power(builder_.look_up(table, i * 2 + 1)));
    }
    square_times(recoding.last_squarings);
}

void ProgramArithmetic::pow_of_shifted_modulus(Place* r, const Place* a, std::size_t bits) const {
    const std::span<const Limb> p = builder_.field().modulus();
    std::vector<std::uint8_t> exponent(p.size_bytes());
    for (std::size_t i = 0; i < exponent.size(); ++i) {
        exponent[i] = static_cast<std::uint8_t>(bits_from(p, static_cast<std::ptrdiff_t>(8 * i + bits)));
    }
    pow_vartime(r, a, exponent);
}

}  // namespace isoforge::core
