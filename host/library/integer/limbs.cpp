#include "host/library/integer/limbs.hpp"

#include <utility>

namespace isoforge::core {

void multiply_limbs(Limb* r, const Limb* a, const Limb* b, std::size_t n) {
    std::fill_n(r, n, 0);
    for (std::size_t i = 0; i < n; ++i) r[n + i] = add_row(r + i, a, n, b[i]);
}

// Sums the products above the diagonal, doubles them, and adds the diagonal.
void square_limbs(Limb* r, const Limb* a, std::size_t n) {
    std::fill_n(r, n, 0);
    for (std::size_t i = 0; i < n; ++i) r[n + i] = add_row(r + 2 * i + 1, a + i + 1, n - i - 1, a[i]);
    Limb carry = 0;
    for (std::size_t i = 0; i < n; ++i) {
        const DoubleLimb diagonal = DoubleLimb{a[i]} * a[i];
        const DoubleLimb low = (DoubleLimb{r[2 * i]} << 1) + static_cast<Limb>(diagonal) + carry;
        const DoubleLimb high = (DoubleLimb{r[2 * i + 1]} << 1) + high_limb(diagonal) + high_limb(low);
        r[2 * i] = static_cast<Limb>(low);
        r[2 * i + 1] = static_cast<Limb>(high);
        carry = high_limb(high);
    }
}

void shift_limbs_right(std::span<Limb> r, std::span<const Limb> a, std::size_t bits) {
    for (std::size_t i = 0; i < r.size(); ++i)
        r[i] = bits_from(a, static_cast<std::ptrdiff_t>(bits + i * limb_bits));
}

std::vector<Limb> shifted_left(std::span<const Limb> a, std::ptrdiff_t bits, std::size_t limbs) {
    std::vector<Limb> r(limbs);
    for (std::size_t i = 0; i < limbs; ++i)
        r[i] = bits_from(a, static_cast<std::ptrdiff_t>(i * limb_bits) - bits);
    return r;
}

void limbs_from_bytes(std::span<Limb> limbs, std::span<const std::uint8_t> bytes) {
    std::ranges::fill(limbs, 0);
    for (std::size_t i = 0; i < bytes.size(); ++i) limbs[i / 8] |= Limb{bytes[i]} << (i % 8 * 8);
}

void limbs_to_bytes(std::span<std::uint8_t> bytes, const Limb* limbs) {
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::uint8_t>(limbs[i / 8] >> (i % 8 * 8));
}

std::size_t trailing_zeros_vartime(std::span<const Limb> a) {
    std::size_t count = 0;
    while (bit_of(a.data(), count) == 0) ++count;
    return count;
}

Limb remainder_vartime(std::span<const Limb> a, Limb divisor, Limb* quotient) {
    Limb remainder = 0;
    for (std::size_t i = a.size(); i-- > 0;) {
        const DoubleLimb part = DoubleLimb{remainder} << limb_bits | a[i];
        if (quotient != nullptr) quotient[i] = static_cast<Limb>(part / divisor);
        remainder = static_cast<Limb>(part % divisor);
    }
    return remainder;
}

int jacobi_vartime(std::int64_t a, std::span<const Limb> n) {
    int symbol = a < 0 && n[0] % 4 == 3 ? -1 : 1;
    Limb top = a < 0 ? -static_cast<Limb>(a) : static_cast<Limb>(a);
    Limb bottom = 0;
    while (top != 0) {
        for (; top % 2 == 0; top /= 2) {
            if (n[0] % 8 == 3 || n[0] % 8 == 5) symbol = -symbol;
        }
        if (top % 4 == 3 && n[0] % 4 == 3) symbol = -symbol;
        bottom = std::exchange(top, remainder_vartime(n, top));
        n = {&bottom, 1};
    }
    return bottom == 1 ? symbol : 0;
}

}  // namespace isoforge::core
