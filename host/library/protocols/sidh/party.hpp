// One side of SIDH: its keys as bytes, and a choice of ways from its secret to its isogeny.
#pragma once

#include <isoforge/chain.hpp>

#include "host/library/protocols/common/secrets.hpp"

namespace isoforge::sidh {

using protocols::Bytes;
using protocols::ConstBytes;
using protocols::Mask;

// A degree, and a basis of that torsion on the starting curve: P, Q and P - Q.
struct Torsion {
    std::vector<PrimePower> degree;
    Points basis;
};

// What both parties agree on, as one of them sees it.
struct Setting {
    const Field& field;
    const Torsion& own;
    const Torsion& other;
    std::uint32_t threads;
    isoforge_planner planner;

    [[nodiscard]] ChainOptions options(std::uint32_t points) const {
        return {.threads = threads, .points = points, .planner = planner, .walks = SIZE_MAX};
    }
};

// y^2 = x^3 + 6x^2 + x, which is supersingular for every p = 3 mod 4.
Curve starting_curve(const Field& field);

// The most bits with which every scalar is below the degree.
std::size_t scalar_bits(std::span<const PrimePower> degree);

// A public key, on the curve that it implies.
struct Key {
    explicit Key(const Field& field) : points(field, 3), curve(field) {}

    Points points;
    Curve curve;
};

// Returns why the bytes are no key, or ISOFORGE_OK.
isoforge_status read_key(const Field& field, Key& key, ConstBytes bytes);

class Party {
public:
    virtual ~Party() = default;

    [[nodiscard]] std::span<const PrimePower> degree() const { return degree_; }
    [[nodiscard]] std::size_t secret_size() const;
    // Turns random bytes into a secret.
    void clear_excess_bits(Bytes secret) const;
    [[nodiscard]] isoforge_status check_range(ConstBytes secret) const;

    // The lengths are right. Neither call branches on the secret, or on the status that it returns. The two
    // may run at once.
    isoforge_status public_key(Bytes key, ConstBytes secret);
    isoforge_status agree(Bytes shared, ConstBytes key, ConstBytes secret);

protected:
    // A secret is scalars of these lengths, each in whole bytes.
    Party(const Setting& setting, std::vector<std::size_t> lengths);

    // Both return whether the kernel had the right order.
    virtual Mask push_from_start(Points& points, ConstBytes secret) = 0;
    virtual Mask find_invariant(Element& j, const Key& key, ConstBytes secret) = 0;

    [[nodiscard]] const Curves& curves() const { return curves_; }
    [[nodiscard]] Scalar scalar(ConstBytes secret, std::size_t index) const;

private:
    Curves curves_;
    std::vector<PrimePower> degree_;
    Points other_basis_;
    std::vector<std::size_t> lengths_;
};

// One kernel, P + [k]Q, and one chain.
class PlainParty : public Party {
public:
    explicit PlainParty(const Setting& setting);

    [[nodiscard]] std::uint32_t threads() const { return from_key_.threads(); }

protected:
    // For a party that makes a scalar of `bits` bits out of its secret.
    PlainParty(const Setting& setting, std::vector<std::size_t> lengths, std::size_t bits);

    Mask push_from_start(Points& points, ConstBytes secret) override;
    Mask find_invariant(Element& j, const Key& key, ConstBytes secret) override;

private:
    Chain from_start_;
    Chain from_key_;
};

}  // namespace isoforge::sidh
