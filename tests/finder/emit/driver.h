/* Runs every function of an emitted header, which the compiler has included before this file. It is both C99
 * and CUDA. oracle.cpp describes the records and predicts the answers. */
#include <stdio.h>

enum { driver_inputs = 3, driver_outputs = 39 };

#ifdef __CUDACC__
#define DRIVER_FUNCTION static __device__ __noinline__
#else
#define DRIVER_FUNCTION static
#endif

DRIVER_FUNCTION void put_element(fp_word* out, const fp_element* a) { fp_to_words(out, a); }

/* nvcc would take minutes over the wider primes. */
#if FP_HAS_FP2 && !(defined __CUDACC__ && FP_BITS > 256)
DRIVER_FUNCTION void put_pair(fp_word (*out)[FP_WORDS], const fp2_element* a) {
    put_element(out[0], &a->re);
    put_element(out[1], &a->im);
}

DRIVER_FUNCTION void exercise_extension(fp_word (*out)[FP_WORDS], const fp_element* x, const fp_element* y,
                                        fp_word mask, int with_powers) {
    fp2_element z, w, t;
    uint8_t bytes[FP2_BYTES];
    z.re = *x, z.im = *y;
    w.re = *y, w.im = *x;
    fp2_sub(&w, &w, &fp2_one);

    t = w;
    fp2_mul(&t, &z, &t);
    put_pair(out, &t);
    fp2_add(&t, &z, &w);
    fp2_sqr(&t, &t);
    fp2_neg(&t, &t);
    fp2_conjugate(&t, &t);
    put_pair(out + 2, &t);
    out[4][0] = fp2_is_zero(&z);
    t = z;
    fp2_swap_if(&t, &w, mask);
    out[5][0] = fp2_equal(&t, &z);
    fp2_to_bytes(bytes, &w);
    out[6][0] = fp2_from_bytes(&t, bytes);
    put_pair(out + 7, &t);
    if (!with_powers) return;

    fp2_inv(&t, &z);
    put_pair(out + 9, &t);
    out[11][0] = fp2_is_square(&z);
    out[12][0] = fp2_sqrt(&z, &z);
    fp2_select(&z, out[12][0], &z, &fp2_zero);
    fp2_sqr(&z, &z);
    put_pair(out + 13, &z);
}
#else
#define exercise_extension(...) (void)0
#endif

/* `out` starts as zeros. */
DRIVER_FUNCTION void exercise(fp_word (*out)[FP_WORDS], const fp_word* a, const fp_word* b, int with_powers) {
    fp_word wide[2 * FP_WORDS];
    fp_element x, y, t, u;
    uint8_t bytes[FP_BYTES];

    fp_mul_wide(wide, a, b);
    for (int i = 0; i < 2 * FP_WORDS; ++i) out[i / FP_WORDS][i % FP_WORDS] = wide[i];
    fp_sqr_wide(wide, a);
    for (int i = 0; i < 2 * FP_WORDS; ++i) out[2 + i / FP_WORDS][i % FP_WORDS] = wide[i];

    out[4][0] = fp_from_words(&x, a);
    fp_from_words(&y, b);
    put_element(wide + FP_WORDS, &y);
    for (int i = 0; i < FP_WORDS; ++i) wide[i] = a[i];
    out[6][0] = fp_reduce(out[5], wide);

    fp_add(&t, &x, &y);
    put_element(out[7], &t);
    fp_sub(&u, &x, &y);
    put_element(out[8], &u);
    fp_mul(&t, &t, &u);
    put_element(out[9], &t);
    fp_sqr(&u, &u);
    put_element(out[10], &u);
    fp_sub(&u, &t, &u);
    fp_add(&u, &u, &u);
    fp_neg(&u, &u);
    put_element(out[11], &u);
    out[12][0] = fp_is_zero(&t);
    out[13][0] = fp_equal(&x, &y);

    t = x, u = y;
    fp_swap_if(&t, &u, 0 - (a[0] & 1));
    put_element(out[14], &t);
    put_element(out[15], &u);
    fp_from_word(&t, a[0]);
    put_element(out[16], &t);

    fp_to_bytes(bytes, &x);
    out[17][0] = bytes[FP_BYTES - 1];
    out[18][0] = fp_from_bytes(&t, bytes);
    put_element(out[19], &t);
    exercise_extension(out + 24, &x, &y, 0 - (a[0] & 1), with_powers);
    if (!with_powers) return;

    fp_inv(&t, &x);
    put_element(out[20], &t);
    out[21][0] = fp_is_square(&x);
    out[22][0] = fp_sqrt(&x, &x);
    fp_select(&x, out[22][0], &x, &fp_zero);
    fp_mul(&x, &x, &x);
    put_element(out[23], &x);
}

#ifdef __CUDACC__
static __global__ void driver_kernel(fp_word (*out)[FP_WORDS], fp_word (*in)[FP_WORDS]) {
    in += threadIdx.x * driver_inputs;
    exercise(out + threadIdx.x * driver_outputs, in[0], in[1], in[2][0] != 0);
}

/* One block, a thread for each record. */
static cudaError_t run_records(void* answers, const void* records, unsigned count) {
    fp_word(*memory)[FP_WORDS] = nullptr;
    const size_t in_rows = count * driver_inputs, out_rows = count * driver_outputs;
    cudaMalloc(&memory, (out_rows + in_rows) * sizeof *memory);
    cudaMemset(memory, 0, out_rows * sizeof *memory);
    cudaMemcpy(memory + out_rows, records, in_rows * sizeof *memory, cudaMemcpyHostToDevice);
    driver_kernel<<<1, count>>>(memory, memory + out_rows);
    cudaMemcpy(answers, memory, out_rows * sizeof *memory, cudaMemcpyDeviceToHost);
    cudaFree(memory);
    return cudaGetLastError();
}

#ifndef EMITTED_PRIME
int main() {
    static fp_word in[256][driver_inputs][FP_WORDS], out[256][driver_outputs][FP_WORDS];
    const unsigned count = fread(in, sizeof *in, 256, stdin);
    return run_records(out, in, count) != cudaSuccess || fwrite(out, sizeof *out, count, stdout) != count;
}
#endif

#else
#ifdef DRIVER_UNDER_VALGRIND
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) (void)0
#define VALGRIND_MAKE_MEM_DEFINED(start, size) (void)0
#endif

int main(void) {
    fp_word in[driver_inputs][FP_WORDS];
    while (fread(in, sizeof in, 1, stdin) == 1) {
        fp_word out[driver_outputs][FP_WORDS] = {{0}};
        VALGRIND_MAKE_MEM_UNDEFINED(in, 2 * sizeof in[0]);
#ifdef DRIVER_LEAKS /* to show that the checks of constant time can fail */
        fp_element power;
        fp_pow_vartime(&power, &fp_one, in[0], 1);
        fp_to_words(out[0], &power);
        fwrite(out, sizeof out, 1, stdout);
#endif
        exercise(out, in[0], in[1], in[2][0] != 0);
        VALGRIND_MAKE_MEM_DEFINED(out, sizeof out);
        fwrite(out, sizeof out, 1, stdout);
    }
    return 0;
}
#endif
