#include "tools/cli/support/job_fields.hpp"

#include <isoforge/error.hpp>

#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/pmns/bases.hpp"

namespace isoforge::cli {
namespace {

// Keeps the memory flat on a stream of ever new primes.
constexpr std::size_t max_cached_fields = 64;

// The real and the imaginary part, of either sign.
Gaussian read_parts(const core::Field& field, const JsonValue& value) {
    const auto in_fp2 = [&](const Gaussian& parts) {
        if (field.degree() == 1)
            throw InputError("an element of Fp is one number; for Fp2, set \"ext\" to 2");
        return parts;
    };
    const auto text_of = [](const JsonValue& part) -> const std::string& {
        if (part.text() == nullptr) throw InputError("expected a number, not a JSON {}", part.type_name());
        return *part.text();
    };
    if (const JsonList* parts = value.list()) {
        if (field.degree() == 1) return in_fp2({});
        if (parts->size() != 2)
            throw InputError("an element of Fp2 has a real and an imaginary part, not {} parts",
                             parts->size());
        return {parse_integer(text_of(parts->front())), parse_integer(text_of(parts->back()))};
    }
    const std::string& text = text_of(value);
    if (text.starts_with('(') || text.starts_with('[')) {  // as Python prints a pair
        if (const auto parts = split_list(text))
            return read_parts(field, JsonList(parts->begin(), parts->end()));
    }
    const std::optional<Gaussian> parts = parse_gaussian(text);
    return parts ? in_fp2(*parts) : Gaussian{parse_integer(text), 0};
}

}  // namespace

void FieldCache::declare(Options& options) {
    options.choice("--repr", representation_,
                   {{"montgomery", Representation::montgomery}, {"pmns", Representation::pmns}},
                   "How elements are held (default: montgomery)");
    options.choice("--kernels", kernels_,
                   {{"auto", ISOFORGE_KERNELS_AUTO}, {"portable", ISOFORGE_KERNELS_PORTABLE}},
                   "auto generates machine code for the prime where it can");
}

std::shared_ptr<const core::Field> FieldCache::field_of(const Job& job) {
    const Integer degree = job.has("ext") ? job.integer("ext") : 1;
    if (degree != 1 && degree != 2)
        throw InputError("ext: {} is not 1 (Fp) or 2 (Fp2)", excerpt(job.text("ext")));
    return field_of(job.text("p"), static_cast<unsigned>(degree.get_ui()));
}

std::shared_ptr<const core::Field> FieldCache::field_of(const std::string& prime, unsigned degree) {
    if (const auto found = fields_.find({prime, degree}); found != fields_.end()) return found->second;
    if (fields_.size() == max_cached_fields) fields_.clear();
    try {
        const Integer p = parse_prime(prime);
        core::FieldOptions options{
            .degree = degree, .kernels = kernels_, .skip_primality_test = find_preset(prime) != nullptr};
        std::shared_ptr<const core::Field> field = core::make_field(limbs_of(p), options);
        // Only now, so that a fault of the modulus is named before its lack of a basis.
        if (representation_ == Representation::pmns) {
            options.skip_primality_test = true;
            options.pmns = best_pmns_basis(p);
            field = core::make_field(limbs_of(p), options);
        }
        return fields_[{prime, degree}] = field;
    } catch (const Error& error) {
        throw Error(error.status(), fmt::format("p = {}: {}", excerpt(prime), error.what()));
    } catch (const InputError& error) {
        throw InputError("p: {}", error.what());
    }
}

JobKey prime_key() {
    return {{"p", {"prime", "modulus", "params", "characteristic"}},
            "the prime, as an expression or a preset"};
}

JobKey extension_key() {
    return {{"ext", {"extension", "extensiondegree", "extdegree", "fielddegree"}},
            "1 for Fp (the default), 2 for Fp2"};
}

std::vector<core::Limb> read_element(const core::Field& field, const JsonValue& value,
                                     const std::string& name) try {
    const Gaussian parts = read_parts(field, value);
    const Integer p = integer_of(field.modulus());
    std::vector<core::Limb> residues(field.residue_limbs());
    for (std::size_t i = 0; i < field.degree(); ++i) {
        const Integer& n = i == 0 ? parts.real : parts.imaginary;
        if (n < 0 || n >= p) {
            const std::string* typed = value.list() != nullptr ? (*value.list())[i].text() : value.text();
            throw InputError("{} is {}; reduce it modulo p",
                             excerpt(parts.imaginary == 0 ? *typed : n.get_str()),
                             n < 0 ? "negative" : "not below p");
        }
        std::ranges::copy(limbs_of(n), &residues[i * field.modulus().size()]);
    }
    std::vector<core::Limb> element(field.limbs());
    field.from_residues(element.data(), residues.data());
    return element;
} catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
}

JsonValue write_element(const core::Field& field, const core::Limb* element) {
    std::vector<core::Limb> residues(field.residue_limbs());
    field.to_residues(residues.data(), element);
    const std::size_t n = field.modulus().size();
    const auto part = [&](std::size_t index) { return to_hex(integer_of({&residues[index * n], n})); };
    return field.degree() == 1 ? JsonValue(part(0)) : JsonList{part(0), part(1)};
}

}  // namespace isoforge::cli
