#include "host/library/field/boundary.hpp"
#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/pmns/bases.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

using core::Limb;

// Everything that the C interface offers, and the two fused kernels that it does not, on secrets alone.
void run_every_operation(const core::Field& field) {
    const isoforge_field* const f = &field;
    std::vector<std::uint8_t> bytes(field.encoded_size(), 1);
    std::array<int, 1> condition{1};
    mark_secret(bytes);
    mark_secret(condition);

    std::vector<Limb> elements(4 * field.limbs());
    std::vector<Limb> wides(2 * field.wide_limbs());
    const auto element = [&](std::size_t i) {
        return reinterpret_cast<isoforge_element*>(&elements[i * field.limbs()]);
    };
    const auto [a, b, inverses] = std::array{element(0), element(1), element(2)};
    auto* const w = reinterpret_cast<isoforge_wide*>(wides.data());
    auto* const v = reinterpret_cast<isoforge_wide*>(&wides[field.wide_limbs()]);

    isoforge_decode(f, a, bytes.data(), bytes.size());
    isoforge_set_small(f, b, bytes[0]);
    for (const auto operation : {isoforge_add, isoforge_sub, isoforge_mul}) operation(f, a, a, b);
    for (const auto operation : {isoforge_negate, isoforge_halve, isoforge_conjugate, isoforge_sqr})
        operation(f, a, a);
    isoforge_mul_small(f, a, a, bytes[0]);
    field.add_sub(core::unwrap(a), core::unwrap(b), core::unwrap(a), core::unwrap(b));

    isoforge_mul_wide(f, w, a, b);
    isoforge_sqr_wide(f, v, a);
    isoforge_add_wide(f, w, w, v);
    isoforge_sub_wide(f, w, v, w);
    field.mul_add_wide(core::unwrap(w), core::unwrap(a), core::unwrap(b));
    isoforge_reduce(f, a, w);

    isoforge_invert_many(f, inverses, a, 2);
    isoforge_pow(f, a, inverses, bytes.data(), 2);
    condition[0] ^= isoforge_invert(f, a, a) ^ isoforge_is_zero(f, a) ^ isoforge_equal(f, a, b);
    condition[0] ^= isoforge_is_square(f, a) ^ isoforge_sqrt(f, b, a);
    isoforge_select(f, a, a, b, condition[0]);
    isoforge_swap_if(f, a, b, condition[0]);
    isoforge_encode(f, bytes.data(), bytes.size(), a);
}

void check_on_all_kernels(const Integer& p, core::FieldOptions options) {
    options.skip_primality_test = true;
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        options.kernels = kernels;
        const auto field = core::make_field(limbs_of(p), options);
        INFO(to_hex(p) << ", degree " << options.degree << ", kernels " << kernels);
        CHECK(leaks_in([&] { run_every_operation(*field); }) == 0);
    }
}

TEST_CASE("no branch or address depends on a secret, in Montgomery form") {
    // Between them these take every path of the generator, and both paths to a root.
    for (const char* prime :
         {"431", "2^64-59", "2^224-2^96+1", "2^256-189", "sqisign-248", "sqisign-376", "sike-p434",
          "csidh-512", "sike-p751", "csidh-1024", "csidh-1792", "dctidh-194"}) {
        const Integer p = parse_prime(prime);
        check_on_all_kernels(p, {.degree = 1});
        if (p % 4 == 3 && bit_length(p) < 1800) check_on_all_kernels(p, {.degree = 2});
    }
}

TEST_CASE("no branch or address depends on a secret, in PMNS") {
    for (const char* prime : {"sike-p503", "pmns-p736"}) {
        const Integer p = parse_prime(prime);
        for (const FoundPmnsBasis& found : find_pmns_bases(p)) {
            const std::string shape = found.shape();
            if (shape == "10x1" || shape == "3x3" || shape == "4x3" || shape == "4x4") {
                check_on_all_kernels(p, {.degree = 2, .pmns = found.basis});
            }
        }
    }
}

// This also shows that Valgrind follows a secret all the way through the kernels.
TEST_CASE("a planted branch and a planted look-up are caught") {
    VALGRIND_PRINTF("The reports that follow are planted.\n");
    const Integer p = parse_prime("sike-p434");
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        const auto field = core::make_field(limbs_of(p), {.kernels = kernels, .skip_primality_test = true});
        std::vector<Limb> x(field->one(), field->one() + field->limbs());
        mark_secret(x);
        field->mul(x.data(), x.data(), x.data());

        std::array<volatile int, 2> table{};
        CHECK(leaks_in([&] { table[0] = table[x[0] % 2]; }) > 0);
        CHECK(leaks_in([&] {
                  if (x[0] % 2 == 0) field->sqr(x.data(), x.data());
              }) > 0);
    }
}

}  // namespace
}  // namespace isoforge::test
