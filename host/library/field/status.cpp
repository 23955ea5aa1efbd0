#include <isoforge/status.h>

const char* isoforge_status_message(isoforge_status status) {
    switch (status) {
        case ISOFORGE_OK: return "success";
        case ISOFORGE_NULL_POINTER: return "a pointer that is required is null";
        case ISOFORGE_WRONG_LENGTH: return "a buffer does not have the length that the call requires";
        case ISOFORGE_INVALID_OPTION:
            return "an option or a bound is out of range, or the options do not state their size";
        case ISOFORGE_OUT_OF_MEMORY: return "out of memory";
        case ISOFORGE_INTERNAL_ERROR: return "internal error in isoforge";

        case ISOFORGE_EVEN_MODULUS: return "the modulus is even: it must be an odd prime";
        case ISOFORGE_COMPOSITE_MODULUS: return "the modulus is not prime";
        case ISOFORGE_MODULUS_TOO_LARGE: return "the modulus has more than 16384 bits";
        case ISOFORGE_NO_QUADRATIC_EXTENSION:
            return "Fp2 = Fp[i]/(i^2+1) needs p = 3 mod 4, and this p is 1 mod 4 or this field is Fp";
        case ISOFORGE_VALUE_OUT_OF_RANGE: return "a value is not below p";
        case ISOFORGE_INVALID_PMNS_BASIS:
            return "the PMNS basis does not fit this field, or its bounds do not hold";
        case ISOFORGE_NO_GENERATED_KERNELS: return "generated kernels need x86-64 and executable memory";
        case ISOFORGE_INVALID_TEXT:
            return "the text is no preset's name, decimal, 0x hex, or expression such as 2^216*3^137-1";
        case ISOFORGE_NOT_A_NATURAL_NUMBER:
            return "the expression goes below zero, or has a division that is not exact";
        case ISOFORGE_NUMBER_TOO_LARGE:
            return "a number is past the limit of 65536 bits, or of 64 for a divisor";

        case ISOFORGE_UNEQUAL_LENGTHS: return "the vectors have unequal lengths";
        case ISOFORGE_MIXED_FIELDS: return "the operands belong to different fields";
        case ISOFORGE_MIXED_DEVICES:
            return "the operands are on different devices, or in different batches on one";
        case ISOFORGE_NO_SUCH_LANES:
            return "this processor does not have the vector lanes that were asked for";
        case ISOFORGE_NO_DRIVER: return "there is no NVIDIA driver, or it is too old for this build";
        case ISOFORGE_NO_SUCH_DEVICE: return "no visible GPU has that number";
        case ISOFORGE_DEVICE_OUT_OF_MEMORY:
            return "out of GPU memory: use shorter vectors, or isoforge_batch_apply()";
        case ISOFORGE_DEVICE_FAILED: return "a CUDA call failed";
        case ISOFORGE_NO_RUNTIME_COMPILER:
            return "kernels for the shape of p need NVRTC, which could not be loaded or run";
        case ISOFORGE_INVALID_PROGRAM: return "the program is malformed, or is used at the wrong time";
        case ISOFORGE_PROGRAM_TOO_LARGE: return "the program is past a limit of its size";
        case ISOFORGE_UNSET_VALUE: return "the program reads a value that has not been set";

        case ISOFORGE_SINGULAR_CURVE: return "the curve is singular: A must not be 2 or -2";
        case ISOFORGE_NOT_ISOMORPHIC:
            return "the curves are not isomorphic over this field, even up to a twist";
        case ISOFORGE_WRONG_ORDER: return "the point does not have the order stated";
        case ISOFORGE_INVALID_FACTORS: return "the factors are not positive powers of distinct primes";
        case ISOFORGE_NO_SUCH_POINT: return "no such points were found: check the order and the cofactor";
        case ISOFORGE_NO_ADDITION_CHAIN: return "an addition chain needs a scalar from 3 to 2^26";
        case ISOFORGE_INVALID_DEGREE: return "the degree is not an odd prime";
        case ISOFORGE_DEGREE_TOO_LARGE:
            return "a prime degree is past the limit of 2^26, or of 2^20 for the method velu";
        case ISOFORGE_NOT_ON_CURVE: return "the point is not on the curve";
        case ISOFORGE_NOT_IN_GROUP: return "there is no logarithm: the value is not in the group of the base";
        case ISOFORGE_NOT_A_BASIS:
            return "the points are not a basis of that torsion, or not one that this call takes";
        case ISOFORGE_INVALID_HINT: return "the hint does not lead to a basis on this curve";
        case ISOFORGE_INVALID_ORDER:
            return "the order is zero, past the size of any group over this field, or no divisor of p + 1 "
                   "where it must be";
        case ISOFORGE_NO_ROOTS_OF_UNITY:
            return "the Tate pairing needs an order that divides p - 1 in Fp, or p^2 - 1 in Fp2";

        case ISOFORGE_CHAIN_TOO_LONG:
            return "the chain is past the limit of 4096 steps, past that of its planner, or longer than it "
                   "was created";
        case ISOFORGE_WRONG_SCHEDULE: return "the schedule is for another chain: its steps or degrees differ";
        case ISOFORGE_INVALID_SCHEDULE:
            return "the schedule is not valid: an operation is missing, repeated, or ahead of its operands";
        case ISOFORGE_INVALID_COSTS: return "the costs must be positive and finite, and cover every degree";
        case ISOFORGE_WRONG_START:
            return "the chain was created to start otherwise: from a kernel, a basis or a fixed basis";
        case ISOFORGE_NO_MONTGOMERY_MODEL: return "the codomain has no Montgomery model over this field";
        case ISOFORGE_NOT_ISOTROPIC: return "the kernel is not isotropic for the Weil pairing";
        case ISOFORGE_DOES_NOT_SPLIT: return "the codomain is not a product of elliptic curves";
        case ISOFORGE_CHAIN_NOT_COVERED:
            return "the formulas do not cover this chain: it is too short, or meets a product before its end";

        case ISOFORGE_NO_RANDOMNESS: return "the system's random generator failed";
        case ISOFORGE_NOT_A_CSIDH_PRIME:
            return "CSIDH needs Fp, where p + 1 is 4 times a product of primes below 2^20, not all of them 2";
        case ISOFORGE_NOT_SUPERSINGULAR: return "the public key is not a supersingular curve";
        case ISOFORGE_EXPONENT_OUT_OF_RANGE: return "an exponent of the secret key is past its bound";
        case ISOFORGE_OUTSIDE_ORBIT: return "the curve is supersingular, but outside the orbit of A = 0";
        case ISOFORGE_INVALID_BATCHES:
            return "the batches do not fit the primes, or those are not odd primes of p + 1 in ascending "
                   "order";
        case ISOFORGE_OUTSIDE_KEY_SPACE: return "the exponents of a batch add up to more than its bound";
        case ISOFORGE_OTHER_KEY_ENCODING: return "the key is valid only in another encoding";
        case ISOFORGE_NOT_A_SIDH_PRIME:
            return "SIDH needs Fp2, where 4 and an odd prime below 2^16 divide p + 1";
        case ISOFORGE_NOT_AN_ESIDH_PRIME:
            return "eSIDH needs Fp2, where 4 and two odd primes below 2^16 divide p + 1";
        case ISOFORGE_NOT_A_SIKE_PRIME: return "SIKE needs Fp2 over one of p434, p503, p610 and p751";
        case ISOFORGE_INVALID_PUBLIC_KEY:
            return "the points of the public key are not a basis of the right order on a curve";
        case ISOFORGE_SECRET_OUT_OF_RANGE: return "a scalar of the secret key has too many bits";
        case ISOFORGE_NOT_A_SQISIGN_PRIME: return "SQIsign needs Fp2 over the prime of level 1, 3 or 5";
        case ISOFORGE_INVALID_SIGNATURE: return "the signature is not valid";
    }
    return "unknown status";
}
