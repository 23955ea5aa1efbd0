#include <isoforge/program.hpp>

#include "host/library/batch/batch.hpp"
#include "tests/library/batch/reference.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

using namespace isoforge;
using namespace isoforge::test;

TEST_CASE("no branch or address in a program depends on an element or a scalar") {
    const auto lanes = GENERATE(ISOFORGE_LANES_AUTO, ISOFORGE_LANES_PORTABLE_52);
    const Reference reference("2^127-1", 2);
    const Batch batch(reference.field(), {}, {.lanes = lanes});
    constexpr std::size_t jobs = 5;

    Program program(reference.field());
    Program::Element x = program.input();
    Program::Element y = sqrt(x);
    const Program::Scalar k = program.input_scalar(3);
    for (const auto i : program.loop(3)) {
        swap_if(x, y, k[i] ^ is_zero(x));
        x = select(x * y, x + y, ~k[i] | (x == y));
    }
    program.output_quotient(x, y);
    program.output(is_zero(y));

    Vector secret(batch, reference.sample(jobs, 1));
    const core::Vector& inside =
        *static_cast<const core::Vector*>(static_cast<const isoforge_vector*>(secret));
    mark_secret(
        std::span(inside.tiles().data(), inside.tiles().count() * inside.batch().layout().tile_bytes));
    Bytes scalars(jobs, 5);
    mark_secret(std::span(scalars));
    Bytes quotients(jobs * reference.field().encoded_size());
    Bytes masks(jobs);
    CHECK(leaks_in([&] { program.run(batch, {quotients, masks}, {secret, scalars}, jobs); }) == 0);

    // Whether a job fails is public, which shows that the test can fail.
    Program checking(reference.field());
    checking.require(checking.input_scalar(3)[1], ISOFORGE_WRONG_ORDER);
    std::vector<isoforge_status> statuses(jobs);
    CHECK(leaks_in([&] { checking.run(batch, {}, {scalars}, jobs, statuses); }) > 0);
}
