#include "tests/library/batch/checks.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace isoforge::test {
namespace {

// Names the first element that differs, where Catch2 would print both vectors whole.
void expect(const Reference& reference, const Bytes& got, const Bytes& want) {
    REQUIRE(got.size() == want.size());
    const std::size_t size = reference.field().encoded_size();
    const std::size_t first_wrong = (std::ranges::mismatch(got, want).in1 - got.begin()) / size;
    CHECK(first_wrong == got.size() / size);
}

// `bytes` are the second operand where that is not a vector.
void compute(isoforge_operation operation, Vector& r, const Vector& a, const Vector& b, const Bytes& bytes) {
    switch (operation) {
        case ISOFORGE_OPERATION_ADD: return r.add(a, b);
        case ISOFORGE_OPERATION_SUB: return r.sub(a, b);
        case ISOFORGE_OPERATION_MUL: return r.mul(a, b);
        case ISOFORGE_OPERATION_SQR: return r.sqr(a);
        case ISOFORGE_OPERATION_SCALE: return r.scale(a, bytes);
        case ISOFORGE_OPERATION_POW_VARTIME: return r.pow_vartime(a, bytes);
        case ISOFORGE_OPERATION_INVERT: return r.invert(a);
    }
}

void append(Bytes& bytes, const Reference& reference, const nlohmann::json& value) {
    for (const auto& part : value) {
        std::ranges::copy(reference.encode({Integer(part.get<std::string>())}), std::back_inserter(bytes));
    }
}

}  // namespace

void check_arithmetic(const Target& target, const Reference& reference, std::size_t elements) {
    const Batch batch = target.open(reference);
    CAPTURE(to_hex(reference.p()), reference.field().degree(), batch.kernels());
    const Bytes a = reference.sample(elements, 1);
    const Bytes b = reference.sample(elements, 2);
    const Bytes exponent{7};
    const Vector x(batch, a);
    const Vector y(batch, b);
    Vector r(batch, elements);
    for (const auto operation : {ISOFORGE_OPERATION_ADD, ISOFORGE_OPERATION_SUB, ISOFORGE_OPERATION_MUL,
                                 ISOFORGE_OPERATION_SQR, ISOFORGE_OPERATION_POW_VARTIME}) {
        CAPTURE(operation);
        compute(operation, r, x, y, exponent);
        expect(reference, r.store(),
               reference.apply(operation, a, operation == ISOFORGE_OPERATION_POW_VARTIME ? exponent : b));
    }
}

void check_operations(const Target& target, const Reference& reference, std::size_t elements) {
    const Batch batch = target.open(reference);
    CAPTURE(to_hex(reference.p()), reference.field().degree(), batch.kernels(), elements);
    const Bytes a = reference.sample(elements, 1);
    const Bytes b = reference.sample(elements, 2);
    const std::map<isoforge_operation, Bytes> operands{
        {ISOFORGE_OPERATION_ADD, b},    {ISOFORGE_OPERATION_SUB, b},
        {ISOFORGE_OPERATION_MUL, b},    {ISOFORGE_OPERATION_SCALE, reference.sample(1, 3)},
        {ISOFORGE_OPERATION_SQR, {}},   {ISOFORGE_OPERATION_POW_VARTIME, {0xb6}},
        {ISOFORGE_OPERATION_INVERT, {}}};
    expect(reference, Vector(batch, elements).store(), Bytes(a.size()));

    for (const auto& [operation, operand] : operands) {
        CAPTURE(operation);
        const Bytes want = reference.apply(operation, a, operand);
        for (const int output : {0, 1, 2}) {
            CAPTURE(output);
            Vector vectors[] = {{batch, a}, {batch, b}, {batch, elements}};
            compute(operation, vectors[output], vectors[0], vectors[1], operand);
            expect(reference, vectors[output].store(), want);
        }
        Bytes streamed = a;
        apply({&batch, 1}, operation, streamed, streamed, operand);
        expect(reference, streamed, want);
    }

    // A zero that arithmetic made may have another form than one that was loaded.
    Vector x(batch, a);
    x.mul(x, x);
    const Bytes squares = reference.apply(ISOFORGE_OPERATION_SQR, a);
    expect(reference, x.store(), squares);
    Vector negatives(batch, reference.apply(ISOFORGE_OPERATION_SUB, Bytes(a.size()), squares));
    negatives.add(negatives, x);
    negatives.invert(negatives);
    expect(reference, negatives.store(), Bytes(a.size()));
}

void check_exponents(const Target& target) {
    for (const unsigned degree : {1, 2}) {
        const Reference reference("2^127-1", degree);
        const Bytes a = reference.sample(33, 1);
        const Batch batch = target.open(reference);
        for (const char* text : {"0", "1", "2", "3", "15", "2^64", "2^127-3", "3^200"}) {
            CAPTURE(degree, text);
            const Integer value = parse_natural(text);
            for (const unsigned padding : {0, 2}) {
                const Bytes exponent = bytes_of(value, (bit_length(value) + 7) / 8 + padding);
                Vector x(batch, a);
                x.pow_vartime(x, exponent);
                expect(reference, x.store(), reference.apply(ISOFORGE_OPERATION_POW_VARTIME, a, exponent));
            }
        }
    }
}

void check_a_million(const Target& target) {
    constexpr std::size_t elements = 1'000'000;
    constexpr std::size_t period = 1009;  // a prime, so that no tile or chunk repeats another
    const Reference reference("2^61-1", 1);
    const auto repeated = [&](const Bytes& pattern) {
        Bytes all;
        for (std::size_t i = 0; i < elements; i += period)
            all.insert(all.end(), pattern.begin(), pattern.end());
        all.resize(elements * reference.field().encoded_size());
        return all;
    };
    const Bytes a = reference.sample(period, 1);
    const Bytes b = reference.sample(period, 2);
    const Bytes exponent{0xff, 0x0f};
    const Bytes products = reference.apply(ISOFORGE_OPERATION_MUL, a, b);
    const Bytes powers = reference.apply(ISOFORGE_OPERATION_POW_VARTIME, products, exponent);

    const Batch batch = target.open(reference);
    Bytes all = repeated(a);
    apply({&batch, 1}, ISOFORGE_OPERATION_MUL, all, all, repeated(b));
    expect(reference, all, repeated(products));
    Vector x(batch, all);
    x.pow_vartime(x, exponent);
    x.invert(x);
    expect(reference, x.store(), repeated(reference.apply(ISOFORGE_OPERATION_INVERT, powers)));
}

std::size_t check_known_answers(const Target& target, const std::filesystem::path& file) {
    const std::map<std::string, isoforge_operation> operations{{"add", ISOFORGE_OPERATION_ADD},
                                                               {"sub", ISOFORGE_OPERATION_SUB},
                                                               {"mul", ISOFORGE_OPERATION_MUL},
                                                               {"sqr", ISOFORGE_OPERATION_SQR},
                                                               {"inv", ISOFORGE_OPERATION_INVERT}};
    std::map<std::pair<std::string, unsigned>, std::map<std::string, std::vector<nlohmann::json>>> jobs;
    std::size_t count = 0;
    for (const std::string& line : lines_of(read_file(file))) {
        const auto job = nlohmann::json::parse(line);
        if (job.contains("op")) jobs[{job["p"], job["ext"]}][job["op"]].push_back(job);
    }
    for (const auto& [field, by_operation] : jobs) {
        const Reference reference(field.first, field.second);
        const Batch batch = target.open(reference);
        for (const auto& [name, group] : by_operation) {
            CAPTURE(field.first, field.second, name);
            std::map<std::string, Bytes> columns;
            for (const auto& job : group) {
                for (const char* key : {"a", "b", "want"})
                    append(columns[key], reference, job.value(key, nlohmann::json()));
            }
            apply({&batch, 1}, operations.at(name), columns["a"], columns["a"], columns["b"]);
            expect(reference, columns["a"], columns["want"]);
            count += group.size();
        }
    }
    return count;
}

void check_refusals(const Target& target) {
    const Reference reference("sike-p434", 2);
    const std::size_t size = reference.field().encoded_size();
    const Batch batch = target.open(reference);
    const Bytes good = reference.sample(40, 1);
    Vector x(batch, good);

    CHECK_THROWS_WITH(x.mul(x, Vector(batch, 41)), mentions("unequal lengths: 40 and 41"));
    CHECK(status_of([&] { x.sqr(Vector(batch, 0)); }) == ISOFORGE_UNEQUAL_LENGTHS);
    for (const Reference& other : {Reference("sike-p434", 1), Reference("sike-p503", 2)}) {
        const Batch both[] = {batch, target.open(other)};
        CHECK(status_of([&] { x.add(x, Vector(both[1], 40)); }) == ISOFORGE_MIXED_FIELDS);
        CHECK(status_of([&] { apply(both, ISOFORGE_OPERATION_SQR, {}, {}); }) == ISOFORGE_MIXED_FIELDS);
    }
    CHECK(status_of([&] { x.add(Vector(Batch(reference.field()), 40), x); }) == ISOFORGE_MIXED_DEVICES);

    Bytes bad = good;
    for (const std::size_t part : {2 * 39, 2 * 37 + 1}) {
        std::ranges::copy(reference.encode({reference.p()}), &bad[part * size / 2]);
    }
    CHECK_THROWS_WITH(x.load(bad), "element 37 is not below p");
    std::size_t index = 0;
    isoforge_batch_error(batch, &index);
    CHECK(index == 37);
    CHECK(status_of([&] { x.scale(x, std::span(bad).last(size)); }) == ISOFORGE_VALUE_OUT_OF_RANGE);
    Bytes out = good;
    CHECK_THROWS_WITH(apply({&batch, 1}, ISOFORGE_OPERATION_MUL, out, out, bad),
                      "element 37 of b is not below p");
    CHECK(status_of([&] { apply({&batch, 1}, ISOFORGE_OPERATION_MUL, out, out, {}); }) ==
          ISOFORGE_UNEQUAL_LENGTHS);
    CHECK(status_of([&] { apply({&batch, 1}, ISOFORGE_OPERATION_SQR, out, out, good); }) ==
          ISOFORGE_WRONG_LENGTH);
    CHECK(isoforge_batch_apply(std::array<isoforge_batch*, 1>{batch}.data(), 1, 7, nullptr, nullptr, 0,
                               nullptr, 0) == ISOFORGE_INVALID_OPTION);

    CHECK(status_of([&] { x.load(std::span(good).subspan(1)); }) == ISOFORGE_WRONG_LENGTH);
    CHECK(status_of([&] { x.store(std::span(out).subspan(size)); }) == ISOFORGE_WRONG_LENGTH);
    std::uint32_t word = 0;
    CHECK_THROWS_WITH(x.import_words(&word, 13), mentions("from 14 to 1024 words"));
    CHECK(isoforge_vector_load(x, nullptr, good.size()) == ISOFORGE_NULL_POINTER);
    CHECK(isoforge_vector_mul(x, x, nullptr) == ISOFORGE_NULL_POINTER);
    CHECK(isoforge_vector_sqr(nullptr, x) == ISOFORGE_NULL_POINTER);
    CHECK(status_of([&] { Vector(batch, SIZE_MAX); }) == ISOFORGE_OUT_OF_MEMORY);
    CHECK(status_of([&] { Batch(reference.field(), target.device, {.threads = 1025}); }) ==
          ISOFORGE_INVALID_OPTION);

    expect(reference, out, good);
    expect(reference, x.store(), good);
}

}  // namespace isoforge::test
