#include "host/toolkit/number/primes.hpp"
#include "tests/fuzz/target.hpp"
#include "tools/cli/search/certificate_file.hpp"

void isoforge::fuzz::feed(std::string_view input) {
    for (const moduli::Certificate& certificate : cli::read_certificates(as_file(input))) {
        require(moduli::find_flaw(certificate) || is_probable_prime(certificate.n), "only a prime is proved");
    }
}
