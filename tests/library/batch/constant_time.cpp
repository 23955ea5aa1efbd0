#include "host/library/batch/batch.hpp"
#include "tests/library/batch/reference.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

using namespace isoforge;
using namespace isoforge::test;

TEST_CASE("no branch or address in the lanes depends on an element") {
    const auto lanes = GENERATE(ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_PORTABLE_52);
    const std::string prime = GENERATE("sike-p434", "csidh-512");
    CAPTURE(lanes, prime);
    const Reference reference(prime, 2);
    const Bytes a = reference.sample(11, 1);
    const Bytes exponent{0xb6};
    Vector x(Batch(reference.field(), {}, {.lanes = lanes}), a);

    const core::Vector& inside = *static_cast<const core::Vector*>(static_cast<const isoforge_vector*>(x));
    mark_secret(
        std::span(inside.tiles().data(), inside.tiles().count() * inside.batch().layout().tile_bytes));
    Bytes r;
    CHECK(leaks_in([&] {
              x.add(x, x);
              x.mul(x, x);
              x.pow_vartime(x, exponent);
              x.invert(x);
              x.sub(x, x);
              r = x.store();
          }) == 0);
    CHECK(leaks_in([&] { x.load(r); }) >
          0);  // the range check is not constant-time, and shows that the test can fail
}
