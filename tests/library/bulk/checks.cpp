#include "tests/library/bulk/checks.hpp"

#include <isoforge/chain.hpp>
#include <random>

#include "host/toolkit/number/expression.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

void append(Bytes& column, const Bytes& value) { column.insert(column.end(), value.begin(), value.end()); }

std::span<const std::uint8_t> row(const Bytes& column, std::size_t job, std::size_t size) {
    return std::span(column).subspan(job * size, size);
}

Element element_at(const Field& f, const Bytes& column, std::size_t job) {
    return f.decode(row(column, job, f.encoded_size()));
}

Bytes random_scalars(std::size_t bits, std::size_t jobs) {
    Bytes scalars(jobs * ((bits + 7) / 8));
    std::ranges::generate(scalars, std::mt19937(bits));
    return scalars;
}

// The columns of a ready-made program's results.
struct Answers {
    std::vector<Bytes> columns;
    std::vector<isoforge_status> statuses = {};

    void add_point(const Curves& curves, std::size_t column, const isoforge_point* point) {
        Element x(curves.field());
        const bool is_finite = curves.x(x, point);
        append(columns[column], curves.field().encode(x));
        columns[column + 1].push_back(is_finite ? 0 : 1);
    }

    // A job that throws has zeros in every column.
    template <class Job>
    void add(const Program& program, const Field& field, const Job& job) {
        statuses.push_back(status_of(job));
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const bool is_mask = isoforge_program_output_kind(program, i) == ISOFORGE_COLUMN_MASK;
            columns[i].resize(statuses.size() * (is_mask ? 1 : field.encoded_size()));
        }
    }

    void check(const Program& program, const Batch& batch, const std::vector<Program::Input>& inputs) const {
        Answers found = *this;
        for (Bytes& column : found.columns) std::ranges::fill(column, 0xa5);
        std::ranges::fill(found.statuses, ISOFORGE_NULL_POINTER);
        program.run(batch, {found.columns.begin(), found.columns.end()}, inputs, statuses.size(),
                    found.statuses);
        CHECK(found.statuses == statuses);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            CAPTURE(i);
            CHECK(found.columns[i] == columns[i]);
        }
    }
};

}  // namespace

void check_operators(const Target& target, const Reference& reference, std::size_t jobs) {
    CAPTURE(reference.p(), reference.field().degree());
    const Field& f = reference.field();
    constexpr std::size_t bits = 37;
    constexpr std::size_t turns = 3;
    const Bytes factor = reference.sample(60, 7);
    const auto last_factor = row(factor, 59, f.encoded_size());

    Program program(f);
    Program::Element x = program.input();
    Program::Element y = program.input();
    const Program::Scalar k = program.input_scalar(bits);
    Program::Mask parity = x == y;
    for (const auto i : program.loop(turns)) {
        swap_if(x, y, k[bits - 1 - 3 * i]);
        const Program::Element old = x;
        x = x * y - 5;
        y += select(square(old), -y * program.constant(last_factor), k[i] & ~parity);
        parity = (parity ^ k[i + 1]) | is_zero(old);
    }
    program.output(x);
    program.output(parity);
    program.output_quotient(pow_vartime(x, Bytes{0xd6}), y);

    const Bytes xs = reference.sample(jobs, 1);
    const Bytes ys = reference.sample(jobs, 2);
    const Bytes scalars = random_scalars(bits, jobs);
    Answers wanted{std::vector<Bytes>(3)};
    for (std::size_t job = 0; job < jobs; ++job) {
        const auto bit = [&](std::size_t i) { return (scalars[job * 5 + i / 8] >> i % 8 & 1) != 0; };
        Element a = element_at(f, xs, job);
        Element b = element_at(f, ys, job);
        bool flag = f.equal(a, b);
        for (std::size_t i = 0; i < turns; ++i) {
            f.swap_if(a, b, bit(bits - 1 - 3 * i));
            Element old = a;
            const bool was_zero = f.is_zero(old);
            f.mul(a, a, b);
            f.sub(a, a, f.element(5));
            if (bit(i) && !flag) {
                f.sqr(old, old);
            } else {
                f.mul(old, b, f.decode(last_factor));
                f.negate(old, old);
            }
            f.add(b, b, old);
            flag = flag != bit(i + 1) || was_zero;
        }
        append(wanted.columns[0], f.encode(a));
        wanted.columns[1].push_back(flag ? 1 : 0);
        f.pow(a, a, Bytes{0xd6});
        f.invert(b, b);
        f.mul(a, a, b);
        append(wanted.columns[2], f.encode(a));
        wanted.statuses.push_back(ISOFORGE_OK);
    }
    const Batch batch = target.open(reference);
    wanted.check(program, batch, {xs, ys, scalars});

    // Resident vectors, whose results take each other's places.
    Vector first(batch, xs);
    Vector second(batch, ys);
    Bytes flags(jobs);
    program.run(batch, {second, flags, first}, {first, second, scalars}, jobs);
    CHECK(std::vector{second.store(), flags, first.store()} == wanted.columns);
}

void check_roots(const Target& target, const Reference& reference, std::size_t jobs) {
    CAPTURE(reference.p(), reference.field().degree());
    const Field& f = reference.field();
    const Bytes xs = reference.sample(jobs, 3);
    Bytes roots;
    for (std::size_t job = 0; job < jobs; ++job) {
        Element root(f);
        append(roots, f.encode(f.sqrt(root, element_at(f, xs, job)) ? root : f.element()));
    }
    Program program(f);
    const Program::Element x = program.input();
    program.output(sqrt(x));
    program.output(inverse(x));
    const Batch batch = target.open(reference);
    const Answers wanted{{roots, reference.apply(ISOFORGE_OPERATION_INVERT, xs)},
                         std::vector(jobs, ISOFORGE_OK)};
    wanted.check(program, batch, {xs});

    Vector vector(batch, xs);
    vector.sqrt(vector);
    CHECK(vector.store() == roots);
}

void check_vector_copies(const Target& target, const Reference& reference, std::size_t elements) {
    const std::size_t size = reference.field().encoded_size();
    const Bytes bytes = reference.sample(elements, 4);
    const auto part = [&](std::size_t first, std::size_t count) {
        return Bytes(&bytes[first * size], &bytes[first * size] + count * size);
    };
    const Bytes last = part(elements - 1, 1);
    Bytes repeated;
    for (std::size_t i = 0; i < elements; ++i) append(repeated, last);

    const Vector source(target.open(reference), bytes);
    CHECK(source.slice(3, elements - 4).store() == part(3, elements - 4));
    Vector vector = source.clone();
    vector.copy(1, vector, 0, elements - 1);
    Bytes shifted = part(0, 1);
    append(shifted, part(0, elements - 1));
    CHECK(vector.store() == shifted);
    vector.fill(last);
    CHECK(vector.store() == repeated);
    vector.add_constant(source, last);
    CHECK(vector.store() == reference.apply(ISOFORGE_OPERATION_ADD, bytes, repeated));
    CHECK(status_of([&] { vector.copy(2, source, 0, elements - 1); }) != ISOFORGE_OK);
    CHECK(status_of([&] { vector.copy(0, source, SIZE_MAX, 2); }) != ISOFORGE_OK);
}

void check_ladders(const Target& target, const Reference& reference, std::size_t bits, std::size_t jobs) {
    CAPTURE(reference.p(), reference.field().degree(), bits);
    const Field& f = reference.field();
    const Curves curves(f);
    Bytes as = reference.sample(jobs, 1);
    std::ranges::copy(f.encode(f.element(2)), as.end() - std::ssize(f.encode(f.element())));
    const Bytes ps = reference.sample(jobs, 2);
    const Bytes qs = reference.sample(jobs, 3);
    const Bytes gaps = reference.sample(jobs, 4);
    const Bytes scalars = random_scalars(bits, jobs);
    const Batch batch = target.open(reference);

    for (const bool adds : {false, true}) {
        const Program program = adds ? Program::ladder3(f, bits) : Program::ladder(f, bits);
        Answers wanted{std::vector<Bytes>(2)};
        for (std::size_t job = 0; job < jobs; ++job) {
            wanted.add(program, f, [&] {
                const auto point = [&](const Bytes& column) {
                    return curves.point(element_at(f, column, job));
                };
                const Curve curve = curves.curve(element_at(f, as, job));
                const Scalar k(row(scalars, job, (bits + 7) / 8), bits);
                Point r = point(ps);
                adds ? curves.ladder3(r, r, point(qs), point(gaps), k, curve) : curves.ladder(r, r, k, curve);
                wanted.add_point(curves, 0, r);
            });
        }
        CHECK(wanted.statuses.back() == ISOFORGE_SINGULAR_CURVE);
        adds ? wanted.check(program, batch, {as, ps, qs, gaps, scalars})
             : wanted.check(program, batch, {as, ps, scalars});
    }
}

void check_chains(const Target& target, const std::string& prime, const std::string& degree,
                  std::size_t jobs) {
    CAPTURE(prime, degree);
    const Reference reference(prime, 2);
    const Field& f = reference.field();
    const Curves curves(f);
    const std::size_t length = f.encoded_size();
    const std::vector<PrimePower> factors = factor_vartime(bytes_of(parse_integer(degree), length));
    const Bytes cofactor = bytes_of((reference.p() + 1) / parse_integer(degree), length);
    const Program program = Program::chain(f, factors, 2);
    Chain chain(f, factors);

    std::vector<Bytes> inputs(4);
    Answers wanted{std::vector<Bytes>(6)};
    Curve curve = curves.curve(f.element(6));
    std::uint64_t seed = 1;
    const auto take = [&](std::size_t column, isoforge_point* point) {
        Element x(f);
        curves.x(x, point);
        curves.set(point, x);
        append(inputs[column], f.encode(x));
    };
    for (std::size_t job = 0; job < jobs; ++job) {
        // The kernel is a random one, but for every fifth job. The second point is the kernel.
        Points points = curves.torsion_basis_vartime(factors, cofactor, curve, false, seed);
        Point kernel(f);
        curves.copy(kernel, points[job % 3]);
        if (job % 5 == 4)
            curves.ladder(kernel, kernel,
                          Bytes{static_cast<std::uint8_t>(factors[job % factors.size()].prime)}, curve);
        if (job % 10 == 9) curves.sample_vartime(kernel, curve, true, seed);
        curves.sample_vartime(points[0], curve, false, seed);
        append(inputs[0], f.encode(curves.coefficient(curve)));
        take(1, kernel);
        curves.copy(points[1], kernel);
        take(2, points[0]);
        take(3, points[1]);
        wanted.add(program, f, [&] {
            chain.walk(kernel, curve, points[0], 2);
            curve = chain.codomain();
            append(wanted.columns[0], f.encode(curves.coefficient(curve)));
            append(wanted.columns[1], f.encode(chain.j_invariant()));
            wanted.add_point(curves, 2, points[0]);
            wanted.add_point(curves, 4, points[1]);
        });
    }
    CHECK(std::ranges::count(wanted.statuses, ISOFORGE_WRONG_ORDER) > 0);
    CHECK(std::ranges::count(wanted.statuses, ISOFORGE_OK) > std::ssize(wanted.statuses) / 2);
    wanted.check(program, target.open(reference), {inputs.begin(), inputs.end()});
}

void check_csidh(const Target& target, const std::string& prime, const CsidhOptions& options,
                 const CsidhSpace& space, std::size_t jobs) {
    CAPTURE(prime, options.variant);
    const Reference reference(prime, 1);
    const Batch batch = target.open(reference);
    Csidh csidh(reference.field(), options, space);
    const std::size_t size = csidh.key_size();
    const std::size_t count = csidh.primes().size();
    std::vector<std::int16_t> secrets;
    for (std::size_t job = 0; job < jobs; ++job)
        std::ranges::copy(csidh.generate_secret(), std::back_inserter(secrets));
    Bytes keys(jobs * size);
    CHECK(act_many(csidh, {&batch, 1}, keys, {}, secrets) == std::vector(jobs, ISOFORGE_OK));
    CHECK(Bytes(keys.end() - std::ssize(csidh.public_key(csidh.generate_secret())), keys.end()) ==
          csidh.public_key(std::span(secrets).last(count)));

    std::ranges::copy(reference.encode({2}), &keys[0]);
    std::ranges::copy(reference.encode({3}), &keys[size]);
    std::fill_n(&keys[2 * size], size, 0xff);
    secrets[3 * count] = 30000;
    Bytes wanted = keys;
    std::vector<isoforge_status> verdicts;
    std::vector<isoforge_status> statuses;
    for (std::size_t job = 0; job < jobs; ++job) {
        verdicts.push_back(status_of([&] { csidh.validate(row(keys, job, size)); }));
        statuses.push_back(status_of([&] {
            std::ranges::copy(csidh.act(row(keys, job, size), std::span(secrets).subspan(job * count, count)),
                              &wanted[job * size]);
        }));
    }
    CHECK(std::ranges::count(statuses, ISOFORGE_OK) >= std::ssize(statuses) - 4);
    CHECK(validate_many(csidh, {&batch, 1}, keys) == verdicts);
    CHECK(act_many(csidh, {&batch, 1}, keys, keys, secrets) == statuses);
    CHECK(keys == wanted);
}

void check_failing_jobs(std::span<const Batch> batches, const Reference& reference, std::size_t jobs) {
    const Field& f = reference.field();
    const std::size_t size = f.encoded_size();
    Program program(f);
    const Program::Element x = program.input();
    program.require(x != 1, ISOFORGE_WRONG_ORDER);
    program.output(x * x);

    Bytes xs;
    for (std::size_t job = 0; job < jobs; ++job)
        append(xs, f.encode(f.element(job == jobs - 2 ? 1 : 2 + job % 100)));
    Bytes wanted = reference.apply(ISOFORGE_OPERATION_SQR, xs);
    std::vector wanted_statuses(jobs, ISOFORGE_OK);
    std::fill_n(&xs[jobs / 2 * size], size, 0xff);
    for (const auto& [job, status] :
         {std::pair(jobs / 2, ISOFORGE_VALUE_OUT_OF_RANGE), {jobs - 2, ISOFORGE_WRONG_ORDER}}) {
        std::fill_n(&wanted[job * size], size, 0);
        wanted_statuses[job] = status;
    }

    Bytes squares(xs.size());
    std::vector<isoforge_status> statuses(jobs);
    program.run(batches, {squares}, {xs}, jobs, statuses);
    CHECK(statuses == wanted_statuses);
    CHECK(squares == wanted);

    CHECK_THROWS_WITH(program.run(batches, {xs}, {xs}, jobs), mentions("job " + std::to_string(jobs / 2)));
    std::size_t index = 0;
    isoforge_batch_error(batches.front(), &index);
    CHECK(index == jobs / 2);
    CHECK(xs == wanted);
}

}  // namespace isoforge::test
