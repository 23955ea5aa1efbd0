// Proofs of primality from the factors of a neighbour of N. Let F be the part of that neighbour that a set of
// primes q makes up.
//
// N + 1 (Morrison). Let V be the Lucas sequence with V_0 = 2, V_1 = P and Q = 1. If V_(N+1) = 2 mod N, and
// each V_((N+1)/q) - 2 is coprime to N, then every prime factor of N is 1 or -1 mod F. So N is prime once (F
// - 1)^2 > N.
//
// N - 1 (Pocklington). If a^(N-1) = 1 mod N, and each a^((N-1)/q) - 1 is coprime to N, then every prime
// factor of N is 1 mod F. So N is prime once (F + 1)^2 > N.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {

enum class Primality { composite, probable, proved };

enum class Neighbour { successor, predecessor };

struct Certificate {
    Integer n;
    std::vector<std::uint64_t> primes;  // below 2^64, where Baillie-PSW is exact
    std::uint64_t witness;              // P or a
    Neighbour neighbour = Neighbour::successor;
};

struct Proof {
    Primality primality;
    std::optional<Certificate> certificate;  // if proved
};

// Whether so much of the neighbour's factors makes a proof possible.
bool suffices(const Integer& n, const Factors& known, Neighbour neighbour);

// For an odd n > 1 that has passed Baillie-PSW. A proof of 16,384 bits takes many seconds; once `stop` is
// raised, it ends with n left probable.
Proof prove(const Integer& n, const Factors& known, const std::atomic<bool>& stop = false,
            Neighbour neighbour = Neighbour::successor);

// Why the certificate does not prove its number prime, or nothing if it does.
std::optional<std::string> find_flaw(const Certificate& certificate);

}  // namespace isoforge::moduli
