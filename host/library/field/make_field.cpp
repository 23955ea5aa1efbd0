#include "host/library/field/make_field.hpp"

#include <isoforge/error.hpp>

#include "host/library/field/montgomery.hpp"
#include "host/library/field/pmns.hpp"
#include "host/library/field/primality.hpp"
#include "host/library/field/quadratic.hpp"

namespace isoforge::core {
namespace {

static_assert(max_modulus_bits == ISOFORGE_MAX_MODULUS_BITS);

void check_modulus(std::span<const Limb> p) {
    const std::size_t bits = bit_length_vartime(p);
    if (bits > max_modulus_bits) throw Error(ISOFORGE_MODULUS_TOO_LARGE);
    if (bits == 0 || p[0] % 2 == 0) throw Error(ISOFORGE_EVEN_MODULUS);
    if (bits == 1) throw Error(ISOFORGE_COMPOSITE_MODULUS);
}

template <class... Arguments>
GeneratedKernels kernels_for(isoforge_kernels choice, const Arguments&... arguments) {
    if (choice == ISOFORGE_KERNELS_PORTABLE) return {};
    if (choice == ISOFORGE_KERNELS_AUTO && !processor_runs_generated_kernels()) return {};
    GeneratedKernels generated = generate_kernels(arguments...);
    if (choice == ISOFORGE_KERNELS_GENERATED && !generated.pages) throw Error(ISOFORGE_NO_GENERATED_KERNELS);
    return generated;
}

std::unique_ptr<Field> with_ifma_if_wanted(std::unique_ptr<Field> field,
                                           [[maybe_unused]] isoforge_kernels choice) {
#ifdef __x86_64__
    field->allow_ifma(choice == ISOFORGE_KERNELS_AUTO && __builtin_cpu_supports("avx512ifma"));
#endif
    return field;
}

}  // namespace

std::unique_ptr<Field> make_field(std::span<const Limb> p, const FieldOptions& options) {
    if (options.degree != 1 && options.degree != 2) throw Error(ISOFORGE_INVALID_OPTION);
    check_modulus(p);

    MontgomeryConstants constants(
        (options.ignore_shape ? plan_general_reduction : plan_reduction)(p, limb_bits));
    GeneratedKernels generated =
        kernels_for(options.kernels, constants, options.degree == 2 && !options.pmns);
    std::unique_ptr<Field> field =
        with_ifma_if_wanted(make_montgomery_field(std::move(constants), generated), options.kernels);
    if (!options.skip_primality_test && !has_prime_modulus(*field)) throw Error(ISOFORGE_COMPOSITE_MODULUS);
    if (options.degree == 2 && p[0] % 4 == 1) throw Error(ISOFORGE_NO_QUADRATIC_EXTENSION);

    if (options.pmns) {
        if (options.pmns->degree > options.degree) throw Error(ISOFORGE_INVALID_PMNS_BASIS);
        PmnsConstants pmns(*options.pmns, field->modulus());
        generated = kernels_for(options.kernels, pmns, options.degree == 2);
        field = with_ifma_if_wanted(make_pmns_field(std::move(pmns), generated, std::move(field)),
                                    options.kernels);
    }
    if (field->degree() == options.degree) return field;
    return with_ifma_if_wanted(make_quadratic_field(std::move(field), generated.extension), options.kernels);
}

}  // namespace isoforge::core
