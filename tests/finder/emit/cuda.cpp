#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/kernels.hpp"
#include "tests/finder/emit/oracle.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

TEST_CASE("Emitted CUDA passes its self-test and agrees with GMP") {
    REQUIRE_FALSE(emitted_kernels().empty());
    for (const EmittedKernels& kernels : emitted_kernels()) {
        CAPTURE(kernels.prime);
        CHECK(kernels.passes_self_test());
        const Integer p = parse_prime(kernels.prime);
        check_driver(kernels.drive, p, 32, true, bit_length(p) <= 256);
    }
}

}  // namespace isoforge::test
