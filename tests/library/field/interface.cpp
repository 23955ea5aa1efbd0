// The contract of the public interface, through the shared library.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <isoforge/field.hpp>
#include <set>

#include "host/toolkit/number/presets.hpp"
#include "tests/support/catch.hpp"

// This program stands in for a system that can run out of memory, and refuse to make pages executable.
namespace {

long allocations_left = -1;  // no limit while negative
bool grants_executable_memory = true;

}  // namespace

void* operator new(std::size_t size) {
    if (allocations_left == 0) throw std::bad_alloc();
    --allocations_left;
    return std::malloc(size);
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

extern "C" int mprotect(void* address, std::size_t length, int protection) noexcept {
    return grants_executable_memory ? static_cast<int>(syscall(SYS_mprotect, address, length, protection))
                                    : -1;
}

namespace isoforge::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes bytes_of(const char* number) {
    const Integer n = parse_prime(number);
    Bytes bytes(std::max(1U, (bit_length(n) + 7) / 8));
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

isoforge_status status_of_creating(const Bytes& p, const isoforge_field_options* options) {
    isoforge_field* field = nullptr;
    const isoforge_status status = isoforge_field_create(&field, p.data(), p.size(), options);
    isoforge_field_destroy(field);
    return (field != nullptr) == (status == ISOFORGE_OK) ? status : ISOFORGE_INTERNAL_ERROR;
}

isoforge_status status_of_creating(const char* p, std::uint32_t degree = 1, std::uint32_t kernels = 0,
                                   const isoforge_pmns_basis* basis = nullptr) {
    const isoforge_field_options options{sizeof options, degree, kernels, 0, basis};
    return status_of_creating(bytes_of(p), &options);
}

TEST_CASE("each fault of a modulus has its own status") {
    CHECK(status_of_creating("431", 2) == ISOFORGE_OK);
    for (const char* even : {"0", "2", "430"}) CHECK(status_of_creating(even) == ISOFORGE_EVEN_MODULUS);
    for (const char* composite : {"1", "9", "2^391*3^119*5^81-1", "2^320*3^94*5^67-1"}) {
        CHECK(status_of_creating(composite, 2) == ISOFORGE_COMPOSITE_MODULUS);
    }
    CHECK(status_of_creating("2^16384+1") == ISOFORGE_MODULUS_TOO_LARGE);
    CHECK(status_of_creating("2^255-19", 2) == ISOFORGE_NO_QUADRATIC_EXTENSION);
    CHECK(status_of_creating(Bytes(), nullptr) == ISOFORGE_WRONG_LENGTH);
    CHECK(status_of_creating("431", 3) == ISOFORGE_INVALID_OPTION);
    CHECK(status_of_creating("431", 1, 3) == ISOFORGE_INVALID_OPTION);
    CHECK_THROWS_WITH(Field(bytes_of("15")), mentions("not prime"));
    CHECK(Field(bytes_of("15"), {.skip_primality_test = true}).modulus() == Bytes{15});

    Bytes padded = bytes_of("431");
    padded.resize(5000);
    CHECK(Field(padded).modulus() == bytes_of("431"));
}

TEST_CASE("a PMNS basis comes as bytes") {
    const Bytes g = bytes_of("2^91*3^59");
    isoforge_pmns_basis basis{1, 4, 3, 8, g.data(), g.size()};
    CHECK(status_of_creating("pmns-p736", 2, 0, &basis) == ISOFORGE_OK);
    CHECK(status_of_creating("sike-p751", 2, 0, &basis) == ISOFORGE_INVALID_PMNS_BASIS);
    basis.g = nullptr;
    CHECK(status_of_creating("pmns-p736", 2, 0, &basis) == ISOFORGE_NULL_POINTER);
}

TEST_CASE("options may be older or newer than the library") {
    struct Newer {
        isoforge_field_options known;
        std::uint64_t unknown;
    } newer{{sizeof newer, 2, 0, 0, nullptr}, 0};
    const Bytes p = bytes_of("433");
    CHECK(status_of_creating(p, &newer.known) == ISOFORGE_NO_QUADRATIC_EXTENSION);
    newer.unknown = 1;
    CHECK(status_of_creating(p, &newer.known) == ISOFORGE_INVALID_OPTION);
    newer.known.size = sizeof newer.known.size;  // from before there was a degree
    CHECK(status_of_creating(p, &newer.known) == ISOFORGE_OK);
    newer.known.size = 0;
    CHECK(status_of_creating(p, &newer.known) == ISOFORGE_INVALID_OPTION);
}

TEST_CASE("null pointers and wrong lengths are refused") {
    const Field field(bytes_of("431"), {.degree = 2});
    Element x(field);
    Bytes bytes(5);
    isoforge_field* created = nullptr;
    for (const isoforge_status status : {
             isoforge_field_create(nullptr, bytes.data(), 2, nullptr),
             isoforge_field_create(&created, nullptr, 2, nullptr),
             isoforge_field_modulus(field, nullptr, 2),
             isoforge_decode(nullptr, x, bytes.data(), 4),
             isoforge_decode(field, nullptr, bytes.data(), 4),
             isoforge_decode(field, x, nullptr, 4),
             isoforge_encode(nullptr, bytes.data(), 4, x),
             isoforge_encode(field, nullptr, 4, x),
             isoforge_encode(field, bytes.data(), 4, nullptr),
         }) {
        CHECK(status == ISOFORGE_NULL_POINTER);
    }
    for (const std::size_t length : {0, 3, 5}) {
        CHECK(isoforge_decode(field, x, bytes.data(), length) == ISOFORGE_WRONG_LENGTH);
        CHECK(isoforge_encode(field, bytes.data(), length, x) == ISOFORGE_WRONG_LENGTH);
        CHECK(isoforge_field_modulus(field, bytes.data(), length) == ISOFORGE_WRONG_LENGTH);
    }
}

TEST_CASE("every flipped bit of an encoding is refused or changes the value, and p itself is refused") {
    for (const char* prime : {"sqisign-248", "2^256-189", "sike-p434"}) {
        const Field field(bytes_of(prime), {.degree = 2});
        Element x = field.element(7);
        field.invert(x, x);
        Element y(field);
        for (std::size_t bit = 0; bit < 8 * field.encoded_size(); ++bit) {
            Bytes bytes = field.encode(x);
            bytes[bit / 8] ^= 1U << bit % 8;
            const isoforge_status status = isoforge_decode(field, y, bytes.data(), bytes.size());
            const bool is_changed = status == ISOFORGE_OK && field.encode(y) == bytes && !field.equal(x, y);
            const bool is_refused = status == ISOFORGE_VALUE_OUT_OF_RANGE && field.is_zero(y);
            REQUIRE(is_changed != is_refused);
        }
        for (const std::size_t at : {std::size_t{0}, field.encoded_size() / 2}) {
            Bytes bytes(field.encoded_size());
            std::ranges::copy(field.modulus(), &bytes[at]);
            CHECK_THROWS_WITH(field.decode(bytes), mentions("not below p"));
        }
    }
}

TEST_CASE("the inverse of zero is zero, and the call says so") {
    const Field field(bytes_of("431"));
    Elements values(field, 2);
    field.set_small(values[1], 216);
    const Elements inverses = field.invert_many(values);
    CHECK(field.is_zero(inverses[0]));
    CHECK(field.equal(inverses[1], field.element(2)));
    CHECK(field.invert_many(Elements(field, 0)).size() == 0);
    CHECK_FALSE(field.invert(values[1], values[0]));
    CHECK(field.is_zero(values[1]));
}

TEST_CASE("any nonzero condition is true") {
    const Field field(bytes_of("431"));
    for (const int condition : {0, 1, 2, -1, INT32_MIN}) {
        Element a = field.element(1);
        Element b = field.element(2);
        isoforge_swap_if(field, a, b, condition);
        CHECK(field.equal(a, field.element(condition != 0 ? 2 : 1)));
    }
}

TEST_CASE("no arithmetic allocates") {
    const Bytes g = bytes_of("2^84*3^53");
    const isoforge_pmns_basis basis{1, 3, 3, 4, g.data(), g.size()};
    for (const Field& field : {Field(bytes_of("2^224-2^96+1")), Field(bytes_of("csidh-1792"), {.degree = 2}),
                               Field(bytes_of("sike-p503"), {.degree = 2, .pmns = &basis})}) {
        Elements x(field, 2);
        Wide w(field);
        Bytes bytes(field.encoded_size());
        allocations_left = 0;  // a noexcept call that allocated would now end the program
        field.set_small(x[0], 3);
        field.pow(x[0], x[0], {g.data(), 4});
        field.sqr_wide(w, x[0]);
        field.reduce(x[0], w);
        isoforge_invert_many(field, x[1], x[0], 1);
        const bool has_root = field.is_square(x[1]) && field.sqrt(x[0], x[1]);
        field.encode(bytes, x[0]);
        field.decode(x[0], bytes);
        field.sqr(x[0], x[0]);
        const bool is_root = field.equal(x[0], x[1]);
        allocations_left = -1;
        CHECK(has_root);
        CHECK(is_root);
    }
}

TEST_CASE("running out of memory at any point gives a status") {
    const Bytes p = bytes_of("2^127-1");
    const isoforge_field_options options{sizeof options, 2, 0, 0, nullptr};
    long granted = 0;
    for (isoforge_status status = ISOFORGE_OUT_OF_MEMORY; status != ISOFORGE_OK;
         granted += 1 + granted / 50) {
        REQUIRE(status == ISOFORGE_OUT_OF_MEMORY);
        allocations_left = granted;
        status = status_of_creating(p, &options);
        allocations_left = -1;
    }
    CHECK(granted > 10);
}

TEST_CASE("where executable memory is refused, the portable kernels take over") {
    grants_executable_memory = false;
    const Field field(bytes_of("sike-p434"), {.degree = 2});
    const isoforge_status insisting = status_of_creating("sike-p434", 2, ISOFORGE_KERNELS_GENERATED);
    grants_executable_memory = true;

    CHECK(insisting == ISOFORGE_NO_GENERATED_KERNELS);
    CHECK(field.kernels() == ISOFORGE_KERNELS_PORTABLE);
    Element x = field.element(6);
    field.sqr(x, x);
    CHECK(field.equal(x, field.element(36)));
}

TEST_CASE("every status has a message of its own") {
    std::set<std::string> messages{isoforge_status_message(static_cast<isoforge_status>(99))};
    for (const int status : {0, 1, 2, 3, 4, 5, 100, 101, 102, 103, 104, 105, 106}) {
        CHECK(messages.insert(isoforge_status_message(static_cast<isoforge_status>(status))).second);
    }
}

}  // namespace
}  // namespace isoforge::test
