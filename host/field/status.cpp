#include <isoforge/status.h>

const char* isoforge_status_message(isoforge_status status) {
    switch (status) {
        case ISOFORGE_OK: return "success";
        case ISOFORGE_NULL_POINTER: return "a pointer that is required is null";
        case ISOFORGE_WRONG_LENGTH: return "a buffer does not have the length that the call requires";
        case ISOFORGE_INVALID_OPTION:
            return "an option is out of range, or the options do not state their size";
        case ISOFORGE_OUT_OF_MEMORY: return "out of memory";
        case ISOFORGE_INTERNAL_ERROR: return "internal error in isoforge";

        case ISOFORGE_EVEN_MODULUS: return "the modulus is even: it must be an odd prime";
        case ISOFORGE_COMPOSITE_MODULUS: return "the modulus is not prime";
        case ISOFORGE_MODULUS_TOO_LARGE: return "the modulus has more than 16384 bits";
        case ISOFORGE_NO_QUADRATIC_EXTENSION:
            return "Fp2 = Fp[i]/(i^2+1) needs p = 3 mod 4, and this p is 1 mod 4";
        case ISOFORGE_VALUE_OUT_OF_RANGE: return "a value is not below p";
        case ISOFORGE_INVALID_PMNS_BASIS:
            return "the PMNS basis does not fit this field, or its bounds do not hold";
        case ISOFORGE_NO_GENERATED_KERNELS: return "generated kernels need x86-64 and executable memory";
    }
    return "unknown status";
}
