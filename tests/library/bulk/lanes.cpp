#include "tests/library/bulk/checks.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

TEST_CASE("every kind of lanes runs programs") {
    const auto lanes = GENERATE(ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_PORTABLE_52);
    const Target target{{}, {.threads = 2, .lanes = lanes}};
    CAPTURE(lanes);
    for (const unsigned degree : {1, 2}) {
        for (const char* prime : {"431", "2^127-1", "sike-p434"}) {
            const Reference reference(prime, degree);
            check_operators(target, reference, 61);
            check_ladders(target, reference, 19, 45);
            check_vector_copies(target, reference, 29);
        }
        check_roots(target, Reference("2^61-1", degree), 61);
    }
}

TEST_CASE("square roots are the scalar field's, whatever power of two divides p - 1") {
    for (const char* prime : {"13", "17", "65537", "2^64-2^32+1"}) check_roots({}, Reference(prime, 1), 70);
}

TEST_CASE("a ladder takes scalars of any length") {
    for (const std::size_t bits : {0, 1, 8, 24, 32, 33, 2100})
        check_ladders({}, Reference("2^61-1", 1), bits, 9);
}

TEST_CASE("chains in bulk give the scalar chain's codomains, images and failures") {
    for (const char* degree : {"2", "4", "2^3", "2^4", "3", "3^3", "2*3^2", "432"})
        check_chains({}, "431", degree, 60);
    for (const char* degree : {"5", "7*11", "3*5*7", "2*5", "4*3*5*7*11*13*17*139"}) {
        check_chains({}, "4*3*5*7*11*13*17*139-1", degree, 12);
    }
    for (const char* degree : {"2^216", "2^215", "3^137"}) check_chains({}, "sike-p434", degree, 5);
}

TEST_CASE("CSIDH in bulk gives the keys and the failures of CSIDH for one key") {
    const char* const middling = "4*3*5*7*11*13*17*19*23*29*31*37*41*43*47*53*59*61*67*71*73*79-1";
    for (const char* prime : {"11", "419", "2^3*3^2*5*7*11*19-1", middling})
        check_csidh({}, prime, {.bound = 2}, {}, 21);
    check_csidh({}, middling, {.variant = ISOFORGE_CSIDH_FAST}, {}, 9);
    check_csidh({}, middling, {}, {.primes = {3, 7, 11, 71}, .batch_sizes = {3, 1}, .bounds = {4, 1}}, 9);
}

TEST_CASE("validation in bulk judges every curve of a small prime") {
    const Reference reference("4*3*5*7*11*17-1", 1);
    const Batch batch(reference.field());
    Csidh csidh(reference.field());
    Bytes keys;
    std::vector<isoforge_status> verdicts;
    for (int a = 0; a < 3000; ++a) {
        const Bytes key = reference.encode({a});
        keys.insert(keys.end(), key.begin(), key.end());
        verdicts.push_back(status_of([&] { csidh.validate(key); }));
    }
    CHECK(std::ranges::count(verdicts, ISOFORGE_OK) > 5);
    CHECK(validate_many(csidh, {&batch, 1}, keys) == verdicts);
}

TEST_CASE("a bad job fails alone, with its index, in whichever chunk and batch it lies") {
    const Reference reference("2^61-1", 1);
    const Batch batch(reference.field());
    check_failing_jobs({&batch, 1}, reference, 11);
    check_failing_jobs(std::array{batch, Batch(reference.field()), batch}, reference, 100'001);
}

}  // namespace isoforge::test
