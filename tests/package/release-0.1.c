/* A program written against release 0.1, which makes every call of libisoforge and libisoforge-protocols that
 * needs no GPU. Later releases must build and pass it unchanged: never edit it. */
#include <isoforge/batch.h>
#include <isoforge/chain.h>
#include <isoforge/csidh.h>
#include <isoforge/push.h>
#include <isoforge/sidh.h>
#include <isoforge/sike.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(int holds, const char* text) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", text);
    exit(EXIT_FAILURE);
}
#define CHECK(condition) check(condition, #condition)
#define OK(call) check((call) == ISOFORGE_OK, #call)

static isoforge_field* f; /* the field in use */

static void* allocate(size_t bytes) {
    static uint64_t arena[1 << 14];
    static size_t used;
    used += (bytes + 7) / 8;
    CHECK(used <= sizeof arena / 8);
    return arena + used - (bytes + 7) / 8;
}

static void open_field(unsigned p, uint32_t degree) {
    const uint8_t bytes[2] = {p % 256, p / 256};
    const isoforge_field_options options = {.size = sizeof options, .degree = degree};
    isoforge_field_destroy(f);
    OK(isoforge_field_create(&f, bytes, sizeof bytes, &options));
}

static isoforge_element* element(uint32_t value) {
    isoforge_element* r = allocate(isoforge_element_size(f));
    isoforge_set_small(f, r, value);
    return r;
}

static int is(const isoforge_element* a, uint32_t value) { return isoforge_equal(f, a, element(value)); }

static isoforge_point* points(size_t count) { return allocate(count * isoforge_point_size(f)); }
static isoforge_point* at(isoforge_point* array, size_t i) {
    return (void*)((char*)array + i * isoforge_point_size(f));
}

static isoforge_point* point(uint32_t x) {
    isoforge_point* r = points(1);
    isoforge_point_set(f, r, element(x));
    return r;
}

static isoforge_curve* curve(uint32_t a) {
    isoforge_curve* r = allocate(isoforge_curve_size(f));
    OK(isoforge_curve_set(f, r, element(a)));
    return r;
}

/* What a binary that is never rebuilt has baked in. */
static void layouts(void) {
    CHECK(offsetof(isoforge_field_options, pmns) == 24 && sizeof(isoforge_pmns_basis) == 32);
    CHECK(offsetof(isoforge_batch_options, stream) == 24 && offsetof(isoforge_isogeny_options, points) == 16);
    CHECK(offsetof(isoforge_csidh_options, method) == 20 && offsetof(isoforge_chain_options, planner) == 20);
    CHECK(offsetof(isoforge_sidh_options, planner) == 16 && offsetof(isoforge_sike_options, planner) == 12);
    CHECK(sizeof(isoforge_prime_power) == 8 && offsetof(isoforge_sike_sizes, encaps_random) == 40);
    CHECK(ISOFORGE_INTERNAL_ERROR == 5 && ISOFORGE_NO_GENERATED_KERNELS == 106 &&
          ISOFORGE_NO_RUNTIME_COMPILER == 208);
    CHECK(ISOFORGE_DEGREE_TOO_LARGE == 307 && ISOFORGE_NO_MONTGOMERY_MODEL == 405 &&
          ISOFORGE_SECRET_OUT_OF_RANGE == 514);
    CHECK(ISOFORGE_KERNELS_GENERATED == 2 && ISOFORGE_OPERATION_INVERT == 6 && ISOFORGE_PLANNER_BEST == 6);
}

static void fields(void) {
    uint8_t bytes[2];
    open_field(419, 1);
    CHECK(isoforge_field_degree(f) == 1 && isoforge_encoded_size(f) == 2);
    CHECK(isoforge_field_kernels(f) != ISOFORGE_KERNELS_AUTO);
    OK(isoforge_field_modulus(f, bytes, 2));

    isoforge_element *r = element(0), *a = element(20), *b = element(30);
    CHECK(isoforge_decode(f, r, bytes, 2) == ISOFORGE_VALUE_OUT_OF_RANGE && isoforge_is_zero(f, r));
    CHECK(strlen(isoforge_status_message(ISOFORGE_VALUE_OUT_OF_RANGE)) > 0);
    CHECK((isoforge_add(f, r, a, b), is(r, 50)));
    CHECK((isoforge_sub(f, r, a, b), is(r, 409)));
    CHECK((isoforge_negate(f, r, a), is(r, 399)));
    CHECK((isoforge_halve(f, r, r), is(r, 409)));
    CHECK((isoforge_conjugate(f, r, a), is(r, 20)));
    CHECK((isoforge_mul(f, r, a, b), is(r, 181)));
    CHECK((isoforge_mul_small(f, r, a, 3), is(r, 60)));
    CHECK((isoforge_pow(f, r, a, (const uint8_t[]){3}, 1), is(r, 39)));
    CHECK((isoforge_sqr(f, r, a), is(r, 400)));
    OK(isoforge_encode(f, bytes, 2, r));
    CHECK(bytes[0] == 144 && bytes[1] == 1);
    CHECK(isoforge_is_square(f, r) && isoforge_sqrt(f, r, r) && is(r, 20));
    CHECK(isoforge_invert(f, r, a) && is(r, 21));
    CHECK((isoforge_invert_many(f, r, b, 1), is(r, 14)));
    CHECK((isoforge_select(f, r, a, b, 1), is(r, 20)));
    CHECK((isoforge_swap_if(f, a, b, 1), is(a, 30)));

    isoforge_wide *product = allocate(isoforge_wide_size(f)), *sum = allocate(isoforge_wide_size(f));
    isoforge_mul_wide(f, product, a, b);
    isoforge_add_wide(f, sum, product, product);
    isoforge_sqr_wide(f, product, a);
    isoforge_sub_wide(f, sum, sum, product);
    CHECK((isoforge_reduce(f, r, sum), is(r, 300)));
}

static void batches(void) {
    const isoforge_batch_options options = {.size = sizeof options, .threads = 2};
    uint8_t bytes[4] = {2, 0, 3, 0};
    uint32_t words[2];
    isoforge_batch* batch;
    isoforge_vector *a, *r;
    OK(isoforge_batch_create(&batch, f, NULL, &options));
    CHECK(isoforge_batch_stream(batch) == NULL && strlen(isoforge_batch_kernels(batch)) > 0);
    OK(isoforge_vector_create(&a, batch, 2));
    OK(isoforge_vector_create(&r, batch, isoforge_vector_length(a)));
    OK(isoforge_vector_load(a, bytes, 4));
    OK(isoforge_vector_sqr(r, a));
    OK(isoforge_vector_add(r, r, a));
    OK(isoforge_vector_scale(r, r, (const uint8_t[]){5, 0}, 2));
    OK(isoforge_vector_sub(r, r, a));
    OK(isoforge_vector_pow_vartime(a, a, (const uint8_t[]){2}, 1));
    OK(isoforge_vector_invert(a, a));
    OK(isoforge_vector_mul(r, r, a));
    OK(isoforge_vector_export(words, 1, r));
    OK(isoforge_batch_wait(batch));
    CHECK(words[0] == 7 && words[1] == 146); /* 28/4 and 57/9 */
    OK(isoforge_vector_import(a, words, 1));
    OK(isoforge_vector_store(bytes, 4, a));
    OK(isoforge_batch_apply(&batch, 1, ISOFORGE_OPERATION_ADD, bytes, bytes, 4, bytes, 4));
    CHECK(bytes[0] == 14);

    size_t index;
    bytes[3] = 2;
    CHECK(isoforge_vector_load(a, bytes, 4) == ISOFORGE_VALUE_OUT_OF_RANGE);
    CHECK(strlen(isoforge_batch_error(batch, &index)) > 0 && index == 1);
    isoforge_vector_destroy(a);
    isoforge_vector_destroy(r);
    isoforge_batch_destroy(batch);
}

static void isogenies(void) {
    const isoforge_isogeny_options options = {.size = sizeof options, .method = ISOFORGE_METHOD_VELU};
    isoforge_curve* e = curve(0x127);
    isoforge_point *kernel = point(0xf0), *image = points(1);
    isoforge_element* x = element(0);
    isoforge_isogeny* isogeny;
    OK(isoforge_check_order_vartime(f, kernel, &(const isoforge_prime_power){3, 1}, 1, e));
    OK(isoforge_isogeny_create(&isogeny, f, 3, &options));
    CHECK(isoforge_isogeny_method(isogeny) == ISOFORGE_METHOD_VELU && isoforge_isogeny_threads(isogeny) == 1);
    isoforge_isogeny_set_kernel(isogeny, kernel, e);
    isoforge_isogeny_codomain(isogeny, e);
    CHECK((isoforge_curve_coefficient(f, x, e), is(x, 0x28)));
    CHECK((isoforge_curve_j_invariant(f, x, e), is(x, 0x6a)));
    isoforge_isogeny_evaluate(isogeny, image, point(0x1a0), 1);
    CHECK(isoforge_point_x(f, x, image) && is(x, 0x46));
    isoforge_isogeny_evaluate_in(isogeny, image, kernel, allocate(isoforge_isogeny_workspace_size(isogeny)));
    CHECK(isoforge_point_is_infinity(f, image));
    isoforge_batch* batch;
    OK(isoforge_batch_create(&batch, f, NULL, NULL));
    OK(isoforge_isogeny_push(isogeny, batch, image, point(0x14d), 1));
    CHECK(isoforge_point_x(f, x, image) && is(x, 0x175));
    isoforge_batch_destroy(batch);
    isoforge_isogeny_destroy(isogeny);
}

static void csidh(void) {
    const isoforge_csidh_options options = {.size = sizeof options, .bound = 2};
    int16_t secret[3];
    uint8_t key[2];
    isoforge_csidh* handle;
    OK(isoforge_csidh_create(&handle, f, &options));
    CHECK(isoforge_csidh_prime_count(handle) == 3 && isoforge_csidh_primes(handle)[2] == 7);
    OK(isoforge_csidh_act(handle, key, NULL, 2, (const int16_t[]){-1, 0, 0}, 3));
    CHECK(key[0] == 5 && key[1] == 1);
    OK(isoforge_csidh_generate_secret(handle, secret, 3));
    OK(isoforge_csidh_act(handle, key, key, 2, secret, 3));
    OK(isoforge_csidh_validate(handle, key, 2));
    isoforge_csidh_destroy(handle);
}

/* `basis` is one of the 27-torsion of e. */
static void curves(isoforge_point* basis, const isoforge_curve* e) {
    isoforge_point *p = at(basis, 0), *q = at(basis, 1), *d = at(basis, 2), *r = points(1), *s = points(1);
    isoforge_curve* other = curve(0);
    isoforge_element* x = element(0);
    uint64_t seed = 1, chain;
    OK(isoforge_curve_through(f, other, p, q, d));
    CHECK((isoforge_curve_coefficient(f, x, other), is(x, 6)));
    isoforge_curve_select(f, other, curve(431 - 6), e, 1);
    OK(isoforge_isomorphism_vartime(f, r, point(5), 1, e, other));
    CHECK(isoforge_point_equal(f, r, point(431 - 5)));
    OK(isoforge_sample_point_vartime(f, r, e, 1, &seed));
    CHECK(!isoforge_point_is_on_curve(f, r, e) && isoforge_point_y(f, x, p, e));

    isoforge_xdbl(f, r, p, e);
    isoforge_ladder(f, s, p, (const uint8_t[]){2}, 2, e);
    CHECK(isoforge_point_equal(f, r, s));
    OK(isoforge_addition_chain(&chain, 29));
    CHECK((isoforge_multiply_by_chain(f, r, p, chain, e), isoforge_point_equal(f, r, s)));
    isoforge_xadd(f, r, p, q, d);
    CHECK((isoforge_ladder3(f, s, p, q, d, (const uint8_t[]){1}, 4, e), isoforge_point_equal(f, r, s)));
    isoforge_ladder2d(f, s, p, q, d, (const uint8_t[]){1}, (const uint8_t[]){1}, 4, e);
    CHECK(isoforge_point_equal(f, r, s));
    CHECK(isoforge_point_difference(f, s, p, q, e));
    CHECK(isoforge_point_equal(f, s, r) || isoforge_point_equal(f, s, d));

    isoforge_point_set_infinity(f, r);
    isoforge_point_swap_if(f, r, s, 1);
    CHECK((isoforge_point_select(f, r, s, p, 1), isoforge_point_is_infinity(f, r)));
}

static void chains(isoforge_point* basis, const isoforge_curve* e) {
    const uint8_t k[1] = {11};
    isoforge_prime_power degree[17];
    size_t count = 17;
    isoforge_point *kernel = points(1), *images = points(2);
    isoforge_curve* codomain = curve(0);
    isoforge_element *a = element(0), *b = element(0);
    isoforge_basis* fixed;
    isoforge_chain *from_kernel, *from_scalar;
    OK(isoforge_factor_vartime(degree, &count, (const uint8_t[]){27}, 1, 100));
    CHECK(count == 1 && degree[0].prime == 3 && degree[0].exponent == 3);
    OK(isoforge_basis_create(&fixed, f, basis, e, 4));
    isoforge_basis_ladder(fixed, kernel, k);

    const isoforge_chain_options options = {.size = sizeof options, .points = 1, .basis = fixed};
    OK(isoforge_chain_create(&from_kernel, f, degree, 1, NULL));
    OK(isoforge_chain_create(&from_scalar, f, degree, 1, &options));
    CHECK(isoforge_chain_threads(from_kernel) == 1);
    OK(isoforge_chain_walk(from_kernel, images, kernel, 1, kernel, e));
    CHECK(isoforge_point_is_infinity(f, images));
    isoforge_chain_evaluate(from_kernel, images, point(5), 1);
    OK(isoforge_chain_walk_scalar(from_scalar, at(images, 1), point(5), 1, k, NULL, NULL));
    CHECK(isoforge_point_equal(f, images, at(images, 1)));

    isoforge_batch* batch;
    OK(isoforge_batch_create(&batch, f, NULL, NULL));
    OK(isoforge_chain_push(from_scalar, batch, images, kernel, 1));
    CHECK(isoforge_point_is_infinity(f, images));
    isoforge_batch_destroy(batch);

    OK(isoforge_chain_codomain(from_kernel, codomain));
    isoforge_curve_j_invariant(f, a, codomain);
    CHECK((isoforge_chain_j_invariant(from_scalar, b), isoforge_equal(f, a, b)));
    CHECK((isoforge_chain_coefficients(from_scalar, a, b), is(b, 1)));
    isoforge_chain_destroy(from_kernel);
    isoforge_chain_destroy(from_scalar);
    isoforge_basis_destroy(fixed);
}

static void sidh(void) {
    const isoforge_sidh_options options = {.size = sizeof options, .variant = ISOFORGE_SIDH_PLAIN};
    uint8_t secret[2][32], key[2][330], shared[2][110];
    size_t size[2], count;
    isoforge_sidh* handle;
    OK(isoforge_sidh_create(&handle, f, &options));
    CHECK(isoforge_sidh_degree(handle, ISOFORGE_BOB, &count)->exponent == 137 && count == 1);
    for (int party = ISOFORGE_ALICE; party <= ISOFORGE_BOB; ++party) {
        size[party] = isoforge_sidh_secret_size(handle, party);
        OK(isoforge_sidh_generate_secret(handle, party, secret[party], size[party]));
        OK(isoforge_sidh_public_key(handle, party, key[party], 330, secret[party], size[party]));
    }
    for (int party = ISOFORGE_ALICE; party <= ISOFORGE_BOB; ++party)
        OK(isoforge_sidh_agree(handle, party, shared[party], 110, key[1 - party], 330, secret[party],
                               size[party]));
    CHECK(memcmp(shared[0], shared[1], 110) == 0);
    isoforge_sidh_destroy(handle);
}

static void sike(void) {
    uint8_t public_key[330], secret_key[374], ciphertext[346], sent[16], received[16];
    isoforge_sike* handle;
    OK(isoforge_sike_create(&handle, f, NULL));
    CHECK(isoforge_sike_get_sizes(handle)->ciphertext == sizeof ciphertext);
    OK(isoforge_sike_keygen(handle, public_key, 330, secret_key, 374, NULL, 0));
    OK(isoforge_sike_encaps(handle, ciphertext, 346, sent, 16, public_key, 330, NULL, 0));
    OK(isoforge_sike_decaps(handle, received, 16, secret_key, 374, ciphertext, 346));
    CHECK(memcmp(sent, received, 16) == 0);
    isoforge_sike_destroy(handle);
}

static void open_p434(void) {
    uint8_t p[55] = {[27] = 1};
    for (int i = 0; i < 137; ++i) {
        for (unsigned j = 27, carry = 0; j < sizeof p; ++j, carry >>= 8) p[j] = (uint8_t)(carry += 3U * p[j]);
    }
    memset(p, 0xff, 27);
    --p[27];
    const isoforge_field_options options = {.size = sizeof options, .degree = 2};
    isoforge_field_destroy(f);
    OK(isoforge_field_create(&f, p, sizeof p, &options));
}

int main(void) {
    layouts();
    fields();
    batches();
    isogenies();
    csidh();

    uint64_t seed = 1;
    open_field(431, 2);
    isoforge_point* basis = points(3);
    OK(isoforge_torsion_basis_vartime(f, basis, &(const isoforge_prime_power){3, 3}, 1, (const uint8_t[]){16},
                                      5, curve(6), 0, &seed));
    curves(basis, curve(6));
    chains(basis, curve(6));

    open_p434();
    sidh();
    sike();
    isoforge_field_destroy(f);
    return EXIT_SUCCESS;
}
