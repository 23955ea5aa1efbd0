#pragma once

#include <isoforge/csidh.hpp>

#include "host/library/protocols/csidh/chance.hpp"

namespace isoforge::csidh {

// Positions [first, end) in the list of primes, whose exponents have absolute values that add up to at most
// `bound`.
struct PrimeBatch {
    std::size_t first;
    std::size_t end;
    std::uint32_t bound;

    [[nodiscard]] std::size_t size() const { return end - first; }
};

// log2 of the number of keys of one batch.
double batch_bits(std::size_t size, std::uint32_t bound);

// The secret keys of Banegas and others, "CTIDH: faster constant-time CSIDH". Those of plain CSIDH are the
// case of one prime to a batch. No secret steers a branch or an address here.
class KeySpace {
public:
    // Without sizes, each prime is a batch. Without bounds, each batch has the usual one. Throws Error.
    KeySpace(std::size_t prime_count, std::span<const std::uint32_t> sizes,
             std::span<const std::uint32_t> bounds, std::uint32_t usual_bound);

    [[nodiscard]] std::span<const PrimeBatch> batches() const { return batches_; }
    [[nodiscard]] double bits() const;

    // Throws Error unless the secret is in the space.
    void require(std::span<const std::int16_t> secret, Chance& chance) const;
    // Uniform, up to a distance of 2^-48 for each batch.
    void sample(std::span<std::int16_t> secret, Chance& chance) const;

private:
    std::vector<PrimeBatch> batches_;
};

}  // namespace isoforge::csidh
