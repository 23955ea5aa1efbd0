// Bob in eSIDH. His degree is B C, for powers of two odd primes, and his secret is (mB, mC).
#pragma once

#include "host/library/protocols/sidh/party.hpp"

namespace isoforge::sidh {

inline std::vector<std::size_t> scalar_bits_of_parts(const Setting& setting) {
    const std::span degree(setting.own.degree);
    return {scalar_bits(degree.first(1)), scalar_bits(degree.last(1))};
}

// Two ladders at once give a kernel each. The chain of degree B pushes the kernel of the one of degree C.
std::unique_ptr<Party> make_parallel_party(const Setting& setting);

// One kernel, whose scalar is mB modulo B and mC modulo C.
std::unique_ptr<Party> make_crt_party(const Setting& setting);

}  // namespace isoforge::sidh
