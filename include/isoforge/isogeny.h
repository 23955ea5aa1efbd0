/* Isogenies of odd prime degree between Montgomery curves, over Fp or Fp2.
 *
 * Create an isogeny once for a degree, give it a kernel as often as needed, and after each kernel ask for the
 * codomain and for the images of any number of points. The map is x -> x prod ((x x_k - 1) / (x - x_k))^2, so
 * it fixes x = 0, 1 and -1. Only creating allocates or fails. The time depends on the degree and the options,
 * never on curves or points, and the results do not depend on the method or the threads. */
#ifndef ISOFORGE_ISOGENY_H
#define ISOFORGE_ISOGENY_H

#include <isoforge/point.h>

#define ISOFORGE_MAX_DEGREE (UINT32_C(1) << 26)
/* Velu's method stores half of the kernel. */
#define ISOFORGE_MAX_VELU_DEGREE (UINT32_C(1) << 20)

typedef struct isoforge_isogeny isoforge_isogeny;

typedef enum isoforge_method {
    /* The faster of the two for this degree and field, on only as many of the threads as pay. */
    ISOFORGE_METHOD_AUTO = 0,
    ISOFORGE_METHOD_VELU = 1,
    ISOFORGE_METHOD_SQRT_VELU = 2,
} isoforge_method;

/* Set `size` to sizeof(isoforge_isogeny_options). Zero in any other member asks for its default. */
typedef struct isoforge_isogeny_options {
    size_t size;
    uint32_t method;  /* an isoforge_method */
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t points;  /* how many points each kernel will push, which guides the plan; the default is 2 */
    uint32_t reserved;
} isoforge_isogeny_options;

/* `options` may be null. On failure *isogeny is null. */
ISOFORGE_API isoforge_status isoforge_isogeny_create(isoforge_isogeny** isogeny, const isoforge_field* field,
                                                     uint32_t degree,
                                                     const isoforge_isogeny_options* options);
/* An isogeny that hides which prime from `least` to `most` is its degree, by doing the work of the largest.
 * Both must be odd primes, at most ISOFORGE_MAX_VELU_DEGREE apart. */
ISOFORGE_API isoforge_status isoforge_isogeny_create_range(isoforge_isogeny** isogeny,
                                                           const isoforge_field* field, uint32_t least,
                                                           uint32_t most,
                                                           const isoforge_isogeny_options* options);
/* The degree of the kernels to come, which may be secret. It must be a prime in the range, and is `most` at
 * first. */
ISOFORGE_API void isoforge_isogeny_set_degree(isoforge_isogeny* isogeny, uint32_t degree);
/* Wipes the kernel. Accepts null. */
ISOFORGE_API void isoforge_isogeny_destroy(isoforge_isogeny* isogeny);

/* What the plan chose: never ISOFORGE_METHOD_AUTO. */
ISOFORGE_API isoforge_method isoforge_isogeny_method(const isoforge_isogeny* isogeny);
ISOFORGE_API uint32_t isoforge_isogeny_threads(const isoforge_isogeny* isogeny);

/* The generator, on the curve or its twist, must have the degree as its order. This call does not check that:
 * isoforge_check_order_vartime() does. With any other order the results mean nothing. */
ISOFORGE_API void isoforge_isogeny_set_kernel(isoforge_isogeny* isogeny, const isoforge_point* generator,
                                              const isoforge_curve* curve);
ISOFORGE_API void isoforge_isogeny_codomain(isoforge_isogeny* isogeny, isoforge_curve* codomain);
/* Pushes an array of any points. `images` may be `points`. */
ISOFORGE_API void isoforge_isogeny_evaluate(isoforge_isogeny* isogeny, isoforge_point* images,
                                            const isoforge_point* points, size_t count);

/* Pushes full points of `domain`, the curve of the kernel, or returns ISOFORGE_NOT_ON_CURVE. Of the two
 * isogenies with this map of x, it is always the same one for one curve and kernel. The time depends on the
 * domain, and in the tiniest groups on the kernel, but never on the points. `images` may be `points`. */
ISOFORGE_API isoforge_status isoforge_isogeny_evaluate_full_vartime(isoforge_isogeny* isogeny,
                                                                    isoforge_full_point* images,
                                                                    const isoforge_full_point* points,
                                                                    size_t count,
                                                                    const isoforge_curve* domain);

/* The calls above work in the isogeny's own memory, so they take one caller at a time. This one runs on
 * the calling thread, and any number may run at once. Each brings its own workspace, aligned for uint64_t,
 * and wipes it if the kernel or the point is secret. */
ISOFORGE_API size_t isoforge_isogeny_workspace_size(const isoforge_isogeny* isogeny);
ISOFORGE_API void isoforge_isogeny_evaluate_in(const isoforge_isogeny* isogeny, isoforge_point* image,
                                               const isoforge_point* point, void* workspace);

/* r generates the group of [l]P, for every point, where `chain` is isoforge_addition_chain() of the odd prime
 * l. The chain may be secret: the time depends only on two public chains with least <= chain <= most. */
ISOFORGE_API void isoforge_clear_prime(const isoforge_field* field, isoforge_point* r,
                                       const isoforge_point* p, uint64_t chain, uint64_t least, uint64_t most,
                                       const isoforge_curve* curve);

#endif
