// The real source of the AVX-512 IFMA lanes, on software versions of its two intrinsics.
#include "tests/library/batch/checks.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::test;

TEST_CASE("the IFMA lanes are chosen where they exist, and match GMP") {
    CHECK_THAT(Batch(Reference("431", 1).field()).kernels(), mentions("IFMA"));
    // Every width of a block of rows, and none, one or two spare bits.
    for (unsigned limbs = 1; limbs <= 17; ++limbs) {
        for (const unsigned spare : {0, 1, 2})
            check_arithmetic({}, Reference(power(2, 52 * limbs - spare) - 5, 1), 17);
    }
    for (const char* prime : {"sike-p434", "sike-p751", "sqisign-248", "csidh-512"}) {
        check_arithmetic({}, Reference(prime, 2), 17);
    }
    check_operations({}, Reference("sqisign-324", 2), 33);
    check_arithmetic({}, Reference(power(2, 16384) - 5, 1), 3);
}
