// Fields and their elements, as jobs write them.
#pragma once

#include <map>
#include <memory>

#include "host/library/field/field.hpp"
#include "tools/cli/support/job.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

enum class Representation { montgomery, pmns };

// Builds each field once.
class FieldCache {
public:
    // --repr and --kernels.
    void declare(Options& options);

    // The field that a job names under "p" and "ext".
    std::shared_ptr<const core::Field> field_of(const Job& job);

    // `prime` is a preset's name, which skips the primality test, or an expression.
    std::shared_ptr<const core::Field> field_of(const std::string& prime, unsigned degree);

private:
    Representation representation_ = Representation::montgomery;
    isoforge_kernels kernels_ = ISOFORGE_KERNELS_AUTO;
    std::map<std::pair<std::string, unsigned>, std::shared_ptr<const core::Field>> fields_;
};

// The keys that field_of() reads.
JobKey prime_key();
JobKey extension_key();

// A number below p. In Fp2 also a pair of them, or a + b*i. `name` stands for the value in a message.
std::vector<core::Limb> read_element(const core::Field& field, const JsonValue& value,
                                     const std::string& name);

// "0x…" in Fp, and a pair of those in Fp2.
JsonValue write_element(const core::Field& field, const core::Limb* element);

}  // namespace isoforge::cli
