// Curves and their points, as jobs write them.
#pragma once

#include "host/library/curve/curve.hpp"
#include "host/toolkit/curves/montgomery_model.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {

bool names_infinity(const JsonValue& x);

// The keys that a JobCurve reads, beside those of its field.
JobKey coefficient_key();
JobKey linear_coefficient_key();

// The curve y^2 = x^3 + A x^2 + c x of a job, carried to the Montgomery model that the library computes in.
// That is over the job's field, or over Fp2 for a curve that has none over Fp.
class JobCurve {
public:
    using Limbs = std::vector<core::Limb>;
    using FieldPointer = std::shared_ptr<const core::Field>;

    JobCurve(const Job& job, FieldCache& fields);

    // Of the model.
    [[nodiscard]] const FieldPointer& field() const { return model_field_; }
    [[nodiscard]] const core::Limb* curve() const { return curve_.data(); }

    // Canonical bytes for the programs of <isoforge/program.h>: A, and the x of each point that was read.
    // Nothing unless c is 1 and the points are finite.
    [[nodiscard]] std::optional<std::vector<std::vector<std::uint8_t>>> operands(const Limbs& points) const;

    // Points of the model in a row, from the x under a key: one, or a list that may be absent.
    [[nodiscard]] Limbs read_point(const Job& job, const std::string& key) const;
    [[nodiscard]] Limbs read_points(const Job& job, const std::string& key) const;

    // The answer {"j", "A", "c", "images"} over the job's field, from the codomain of an isogeny on the
    // model.
    [[nodiscard]] JsonObject write_codomain(const core::Limb* codomain, const core::Limb* c,
                                            const Limbs& images, bool is_degree_even) const;
    // The same for the identity, which keeps the job's own coordinates.
    [[nodiscard]] JsonObject write_unchanged(const Limbs& points) const;
    // The x of one point of the model, in the job's own coordinates.
    [[nodiscard]] JsonValue write_point(const Limbs& point) const {
        return write_points(point, true).front();
    }

private:
    void append_point(Limbs& points, const JsonValue& x, const std::string& name) const;
    [[nodiscard]] Limbs to_model_field(const Limbs& value) const;
    [[nodiscard]] Limbs to_own_field(const Limbs& value) const;
    [[nodiscard]] JsonObject write(const Limbs& a, const Limbs& c, JsonList images) const;
    [[nodiscard]] JsonList write_points(const Limbs& points, bool in_own_coordinates) const;

    FieldPointer own_field_;
    Limbs a_, c_;
    std::optional<MontgomeryModel> model_;  // none if c is 1
    Limbs inverse_scale_;
    FieldPointer model_field_;
    Limbs curve_;
};

}  // namespace isoforge::cli
