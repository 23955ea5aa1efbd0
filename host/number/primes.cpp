#include "host/number/primes.hpp"

namespace isoforge {

std::vector<std::uint32_t> primes_up_to(std::uint32_t bound) {
    std::vector<std::uint32_t> primes;
    std::vector<bool> composite(std::size_t{bound} + 1);
    for (std::uint64_t n = 2; n <= bound; ++n) {
        if (composite[n]) continue;
        primes.push_back(static_cast<std::uint32_t>(n));
        for (std::uint64_t multiple = n * n; multiple <= bound; multiple += n) composite[multiple] = true;
    }
    return primes;
}

bool is_probable_prime(const Integer& n) {
    constexpr int baillie_psw_alone = 24;  // GMP adds a Miller-Rabin round for each one above this
    return n > 1 && mpz_probab_prime_p(n.get_mpz_t(), baillie_psw_alone) != 0;
}

}  // namespace isoforge
