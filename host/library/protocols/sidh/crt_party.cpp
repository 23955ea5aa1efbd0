#include <bit>

#include "host/library/protocols/common/natural.hpp"
#include "host/library/protocols/sidh/extended.hpp"

namespace isoforge::sidh {
namespace {

using core::Limb;
using core::SecretLimbs;

static_assert(std::endian::native == std::endian::little, "a residue is read as a scalar");

// Integers modulo a public N, a bit at a time and without a branch.
class Residues {
public:
    explicit Residues(const protocols::Natural& modulus)
        : bits_(protocols::bit_length(modulus)), modulus_(bits_ / core::limb_bits + 1) {
        std::memcpy(modulus_.data(), modulus.data(), modulus.size());
    }

    [[nodiscard]] std::size_t bits() const { return bits_; }
    [[nodiscard]] ConstBytes bytes(const SecretLimbs& a) const {
        return {reinterpret_cast<const std::uint8_t*>(a.data()), a.size() * sizeof(Limb)};
    }

    // For a scalar below N.
    [[nodiscard]] SecretLimbs of(Scalar k) const {
        SecretLimbs r(modulus_.size());
        for (std::size_t i = 0; i < k.bits; ++i) {
            r.data()[i / core::limb_bits] |= (Limb{k.bytes[i / 8]} >> i % 8 & 1) << i % core::limb_bits;
        }
        return r;
    }

    // a += b & mask.
    void add(SecretLimbs& a, const SecretLimbs& b, Mask mask = ~Mask{0}) const {
        core::add_limbs(a.data(), a.data(), b.data(), a.size(), mask);
        subtract(a, modulus_.data());
    }
    void subtract(SecretLimbs& a, const Limb* b) const {
        const Limb borrow = core::sub_limbs(a.data(), a.data(), b, a.size());
        core::add_limbs(a.data(), a.data(), modulus_.data(), a.size(), core::mask_of_bit(borrow));
    }
    [[nodiscard]] SecretLimbs product(const SecretLimbs& a, const SecretLimbs& b) const {
        SecretLimbs r(a.size());
        for (std::size_t i = bits_; i-- > 0;) {
            add(r, r);
            add(r, a, core::mask_of_bit(core::bit_of(b.data(), i)));
        }
        return r;
    }

private:
    std::size_t bits_;
    std::vector<Limb> modulus_;  // with a spare bit
};

// The residue that is 1 modulo B and 0 modulo C. Each e -> 3e^2 - 2e^3 doubles the exponents for which it is
// so.
SecretLimbs idempotent(const Residues& residues, PrimePower b, PrimePower c) {
    std::uint32_t start = 0;
    while (start % b.prime != 1) start += c.prime;
    SecretLimbs e = residues.of({{reinterpret_cast<const std::uint8_t*>(&start), sizeof start},
                                 static_cast<std::size_t>(std::bit_width(start))});
    for (std::uint32_t reach = 1; reach < std::max(b.exponent, c.exponent); reach *= 2) {
        const SecretLimbs square = residues.product(e, e);
        const SecretLimbs cube = residues.product(square, e);
        e = square;
        residues.subtract(e, cube.data());
        residues.add(e, e);
        residues.add(e, square);
    }
    return e;
}

class CrtParty final : public PlainParty {
public:
    CrtParty(const Setting& setting, Residues residues)
        : PlainParty(setting, scalar_bits_of_parts(setting), residues.bits()),
          residues_(std::move(residues)),
          idempotent_(idempotent(residues_, degree()[0], degree()[1])) {}

private:
    // mC + (mB - mC) e.
    [[nodiscard]] SecretLimbs joined(ConstBytes secret) const {
        const SecretLimbs second = residues_.of(scalar(secret, 1));
        SecretLimbs m = residues_.of(scalar(secret, 0));
        residues_.subtract(m, second.data());
        m = residues_.product(m, idempotent_);
        residues_.add(m, second);
        return m;
    }

    Mask push_from_start(Points& points, ConstBytes secret) override {
        return PlainParty::push_from_start(points, residues_.bytes(joined(secret)));
    }
    Mask find_invariant(Element& j, const Key& key, ConstBytes secret) override {
        return PlainParty::find_invariant(j, key, residues_.bytes(joined(secret)));
    }

    Residues residues_;
    SecretLimbs idempotent_;
};

}  // namespace

std::unique_ptr<Party> make_crt_party(const Setting& setting) {
    return std::make_unique<CrtParty>(setting, Residues(protocols::product_of(setting.own.degree)));
}

}  // namespace isoforge::sidh
