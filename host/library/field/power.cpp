// Powers, from the top down in windows of four bits.
#include "host/library/field/field.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

constexpr unsigned window_bits = 4;
constexpr std::size_t table_size = 1U << window_bits;

// table[i] = first * ratio^i.
void fill_table(const Field& f, Limb* table, const Limb* first, const Limb* ratio) {
    f.copy(table, first);
    for (std::size_t i = 1; i < table_size; ++i)
        f.mul(table + i * f.limbs(), table + (i - 1) * f.limbs(), ratio);
}

}  // namespace

void Field::pow(Limb* r, const Limb* a, std::span<const std::uint8_t> exponent) const {
    ISOFORGE_STACK_SCRATCH(scratch, (table_size + 1) * limbs_);
    Limb* const powers = scratch.take(table_size * limbs_);
    Limb* const chosen = scratch.take(limbs_);
    fill_table(*this, powers, one(), a);
    copy(r, one());
    for (std::size_t window = 2 * exponent.size(); window-- > 0;) {
        const Limb digit = (Limb{exponent[window / 2]} >> (window % 2 * window_bits)) % table_size;
        // Reading the whole table keeps the digit out of the addresses.
        copy(chosen, one());
        for (std::size_t i = 1; i < table_size; ++i) {
            select(chosen, powers + i * limbs_, chosen, mask_of_zero(digit ^ i));
        }
        for (unsigned i = 0; i < window_bits; ++i) sqr(r, r);
        mul(r, r, chosen);
    }
}

// Windows slide to end on a set bit, so a table of odd powers covers five bits.
void Field::pow_vartime(Limb* r, const Limb* a, std::span<const Limb> exponent) const {
    ISOFORGE_STACK_SCRATCH(scratch, (table_size + 1) * limbs_);
    Limb* const odd_powers = scratch.take(table_size * limbs_);
    Limb* const square = scratch.take(limbs_);
    sqr(square, a);
    fill_table(*this, odd_powers, a, square);
    copy(r, one());
    for (auto left = static_cast<std::ptrdiff_t>(bit_length_vartime(exponent)); left > 0;) {
        Limb digit = bits_from(exponent, left - (window_bits + 1)) % (2 * table_size);
        if (digit < table_size) {
            sqr(r, r);
            --left;
            continue;
        }
        digit >>= std::countr_zero(digit);
        for (Limb bits = digit; bits != 0; bits >>= 1, --left) sqr(r, r);
        mul(r, r, odd_powers + digit / 2 * limbs_);
    }
}

}  // namespace isoforge::core
