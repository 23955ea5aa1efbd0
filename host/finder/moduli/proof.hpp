// Morrison's N + 1 test. Let V be the Lucas sequence with V_0 = 2, V_1 = P and Q = 1, and let F be the part
// of N + 1 that a set of primes q makes up. If V_(N+1) = 2 mod N, and each V_((N+1)/q) - 2 is coprime to N,
// then every prime factor of N is 1 or -1 mod F. So N is prime once (F - 1)^2 > N.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {

enum class Primality { composite, probable, proved };

struct Certificate {
    Integer n;
    std::vector<std::uint64_t> primes;  // below 2^64, where Baillie-PSW is exact
    std::uint64_t lucas_parameter;      // P
};

struct Proof {
    Primality primality;
    std::optional<Certificate> certificate;  // if proved
};

// For an odd n > 1 that has passed Baillie-PSW, and what is known of the factors of n + 1. A proof of
// 16,384 bits takes many seconds; once `stop` is raised, it ends at once with n left probable.
Proof prove(const Integer& n, const Factors& successor, const std::atomic<bool>& stop = false);

// Why the certificate does not prove its number prime, or nothing if it does.
std::optional<std::string> find_flaw(const Certificate& certificate);

}  // namespace isoforge::moduli
