// A certificate as it is stored: one JSON object. An N+1 proof is written in format 1, which every release
// reads.
//
//   {"certificate":1,"p":"0x…","primes":["2","3"],"lucas_parameter":"5"}
//   {"certificate":2,"p":"0x…","method":"n-1","primes":["2"],"base":"3"}
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "host/finder/moduli/proof.hpp"

namespace isoforge::moduli {

std::string certificate_to_json(const Certificate& certificate);

// It does not verify. Adds the keys that have no effect to `ignored`. Throws InputError.
Certificate certificate_from_json(std::string_view text, std::set<std::string>& ignored);

}  // namespace isoforge::moduli
