#pragma once

#include <memory>
#include <optional>
#include <span>

#include "host/library/field/field.hpp"
#include "host/library/field/pmns_basis.hpp"

namespace isoforge::core {

struct FieldOptions {
    unsigned degree = 1;
    isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO;
    bool skip_primality_test = false;
    std::optional<PmnsBasis> pmns = std::nullopt;  // Montgomery without it
    bool ignore_shape = false;                     // plain Montgomery on any prime, as a baseline
};

// The field of p, given as limbs, low first. Throws Error.
[[nodiscard]] std::unique_ptr<Field> make_field(std::span<const Limb> p, const FieldOptions& options = {});

}  // namespace isoforge::core
