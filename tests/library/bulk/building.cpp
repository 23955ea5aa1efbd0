// What is refused when a program is built, or before it runs.
#include "tests/library/bulk/checks.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

template <class Build>
void check_refused(isoforge_status status, const std::string& cause, const Build& build) {
    CAPTURE(cause);
    Program program(Reference("431", 1).field());
    try {
        build(program, program.input());
        program.finish();
        FAIL("it was built");
    } catch (const Error& error) {
        CHECK(error.status() == status);
        CHECK_THAT(error.what(), mentions(cause));
    }
}

using Variable = Program::Element;

}  // namespace

TEST_CASE("a program that reads an unset value is refused") {
    check_refused(ISOFORGE_UNSET_VALUE, "not been set",
                  [](Program& p, const Variable& x) { p.output(x + Variable()); });
    check_refused(ISOFORGE_UNSET_VALUE, "not been set",
                  [](Program& p, const Variable& x) { p.output(Variable() + x); });
    check_refused(ISOFORGE_UNSET_VALUE, "loop of no turns", [](Program& p, const Variable& x) {
        Variable y;
        for ([[maybe_unused]] const auto i : p.loop(0)) y = x;
        p.output(y);
    });
    check_refused(ISOFORGE_UNSET_VALUE, "after its loop", [](Program& p, const Variable&) {
        const Program::Scalar k = p.input_scalar(8);
        Program::Position last = 0;
        for (const auto i : p.loop(8)) last = i;
        p.output(k[last]);
    });
}

TEST_CASE("a container may exchange its values in a loop, but not move them away") {
    const auto add_up = [](Program& p, const Variable& x, std::size_t room) {
        std::vector<Variable> stack;
        stack.reserve(room);
        stack.push_back(p.constant(0));
        Variable term = x;
        Variable other = p.constant(100);
        for ([[maybe_unused]] const auto i : p.loop(3)) {
            stack.push_back(term);
            stack[0] += stack[1];
            stack.pop_back();
            std::swap(term, other);
        }
        p.output(stack[0]);
    };
    check_refused(ISOFORGE_UNSET_VALUE, "reserve", [&](Program& p, const Variable& x) { add_up(p, x, 1); });

    const Field field = Reference("251", 1).field();
    Program program(field);
    add_up(program, program.input(), 2);
    Bytes sum(1);
    program.run(Batch(field), {sum}, {Bytes{3}}, 1);
    CHECK(sum == Bytes{106});
}

template <class Number>
concept IsProgramConstant = requires(const Variable& x, Number number) { x* number; };

TEST_CASE("a constant keeps its value, whatever its type") {
    static_assert(IsProgramConstant<unsigned> && !IsProgramConstant<double>);
    const Field field = Reference("251", 1).field();
    Program program(field);
    const Variable x = program.input();
    program.output(x + UINT64_MAX);
    program.output(program.constant(std::uint64_t{1} << 63));
    program.output(x * INT64_MIN);
    Bytes sum(1), power(1), product(1);
    program.run(Batch(field), {sum, power, product}, {Bytes{1}}, 1);
    constexpr std::uint64_t half = (std::uint64_t{1} << 63) % 251;
    CHECK(sum[0] == 2 * half % 251);
    CHECK(power[0] == half);
    CHECK(product[0] == 251 - half);
}

TEST_CASE("a program that mixes fields is refused") {
    Program other(Reference("2^61-1", 1).field());
    check_refused(ISOFORGE_MIXED_FIELDS, "another program",
                  [&](Program& p, const Variable& x) { p.output(x * other.input()); });
    check_refused(ISOFORGE_MIXED_FIELDS, "8 bytes",
                  [](Program& p, const Variable&) { p.output(p.constant(Bytes(8))); });

    const Program ladder = Program::ladder(Reference("431", 1).field(), 8);
    Bytes bytes;
    for (const Reference& reference : {Reference("431", 2), Reference("419", 1)}) {
        CHECK(status_of([&] {
                  ladder.run(Batch(reference.field()), {bytes, bytes}, {bytes, bytes, bytes}, 0);
              }) == ISOFORGE_MIXED_FIELDS);
    }
}

TEST_CASE("a program that is too large is refused") {
    check_refused(ISOFORGE_PROGRAM_TOO_LARGE, "statements", [](Program& p, Variable x) {
        for (int i = 0; i < ISOFORGE_MAX_PROGRAM_STATEMENTS; ++i) x = square(x);
        p.output(x);
    });
    check_refused(ISOFORGE_PROGRAM_TOO_LARGE, "2^32 operations", [](Program& p, Variable x) {
        for ([[maybe_unused]] const auto i : p.loop(1 << 20)) {
            for ([[maybe_unused]] const auto j : p.loop(1 << 20)) x = square(x);
        }
    });
    check_refused(ISOFORGE_PROGRAM_TOO_LARGE, "at one time", [](Program& p, Variable x) {
        std::vector<Variable> kept(ISOFORGE_MAX_PROGRAM_VALUES + 1);
        for (Variable& value : kept) value = x + 1;
        for (const Variable& value : kept) x += value;
        p.output(x);
    });
    check_refused(ISOFORGE_PROGRAM_TOO_LARGE, "outputs", [](Program& p, const Variable& x) {
        for (int i = 0; i <= ISOFORGE_MAX_PROGRAM_COLUMNS; ++i) p.output(x);
    });
    check_refused(ISOFORGE_PROGRAM_TOO_LARGE, "scalars",
                  [](Program& p, const Variable&) { p.output(p.input_scalar(SIZE_MAX)[0]); });
}

TEST_CASE("a malformed program is refused") {
    check_refused(ISOFORGE_INVALID_PROGRAM, "no output", [](Program&, const Variable&) {});
    check_refused(ISOFORGE_INVALID_PROGRAM, "outside a scalar of 8 bits", [](Program& p, const Variable&) {
        const Program::Scalar k = p.input_scalar(8);
        for (const auto i : p.loop(8)) static_cast<void>(k[8 - i]);
    });
    check_refused(ISOFORGE_INVALID_PROGRAM, "outside every loop", [](Program& p, const Variable& x) {
        for ([[maybe_unused]] const auto i : p.loop(2)) p.output(x);
    });
    check_refused(ISOFORGE_INVALID_PROGRAM, "has not ended",
                  [](Program& p, const Variable&) { static_cast<void>(p.loop(2)); });
}

TEST_CASE("in C, the first mistake sticks") {
    const Field field = Reference("431", 1).field();
    isoforge_program* program = nullptr;
    REQUIRE(isoforge_program_create(&program, field) == ISOFORGE_OK);
    const isoforge_value x = isoforge_program_input(program);
    isoforge_program_output(program, isoforge_program_select(program, x, x, x));
    CHECK(isoforge_program_finish(program) == ISOFORGE_INVALID_PROGRAM);
    const char* cause = nullptr;
    isoforge_program_error(program, &cause);
    CHECK(std::string(cause) == "an element stands where a mask belongs");
    isoforge_program_destroy(program);
}

TEST_CASE("columns of the wrong number or length are refused") {
    const Reference reference("431", 1);
    const Batch batch(reference.field());
    const Program ladder = Program::ladder(reference.field(), 8);
    Bytes elements(6);
    Bytes small(3);
    Vector vector(batch, 3);
    CHECK_THROWS_WITH(ladder.run(batch, {elements, small}, {elements, elements}, 3),
                      mentions("3 inputs, not 2"));
    CHECK_THROWS_WITH(ladder.run(batch, {small, small}, {elements, elements, small}, 3),
                      mentions("output 0 has 3 bytes"));
    CHECK_THROWS_WITH(ladder.run(batch, {elements, small}, {elements, elements, vector}, 3),
                      mentions("input 2 is a scalar"));
    CHECK(status_of([&] {
              ladder.run(Batch(reference.field()), {vector, small}, {elements, elements, small}, 3);
          }) != ISOFORGE_OK);
}

}  // namespace isoforge::test
