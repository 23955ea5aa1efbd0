#include "tools/cli/support/job_curves.hpp"

#include <algorithm>
#include <isoforge/error.hpp>

namespace isoforge::cli {
namespace {

JobCurve::Limbs copy_of(const core::Field& f, const core::Limb* element) {
    return {element, element + f.limbs()};
}

bool is_bare_number(const JsonValue& x) {
    return x.text() != nullptr && !names_infinity(x) && x.text()->find_first_of("iI,") == std::string::npos;
}

}  // namespace

// Python's name for it is None, which becomes null in JSON.
bool names_infinity(const JsonValue& x) {
    if (x.text() == nullptr) return x.is_null();
    const std::string word = x.text()->size() <= 8 ? lower_case(*x.text()) : "";
    return word == "inf" || word == "infinity" || word == "none";
}

// In the literature, a and b are a Weierstrass model's, and (A : C) is a projective coefficient.
JobKey coefficient_key() {
    return {{"A", {"coefficient"}, {"a", "curve", "pk"}}, "the curve is y^2 = x^3 + A x^2 + c x"};
}

JobKey linear_coefficient_key() {
    return {{"c", {"linearcoefficient"}, {"c", "a4", "coefficients"}}, "its other coefficient (default: 1)"};
}

JobCurve::JobCurve(const Job& job, FieldCache& fields)
    : own_field_(fields.field_of(job)),
      a_(read_element(*own_field_, job.at("A"), "A")),
      c_(job.has("c") ? read_element(*own_field_, job.at("c"), "c")
                      : copy_of(*own_field_, own_field_->one())),
      model_field_(own_field_) {
    const core::Field& f = *own_field_;
    if (f.equal(c_.data(), f.one()) == 0) {
        model_ = montgomery_model(f, a_.data(), c_.data());
        inverse_scale_ = model_->scale;
        f.invert(inverse_scale_.data(), inverse_scale_.data());
        if (model_->is_imaginary) model_field_ = fields.field_of(job.text("p"), 2);
    }
    curve_.resize(core::point_limbs(*model_field_));
    const Limbs coefficient = model_ ? to_model_field(model_->coefficient) : a_;
    if (core::set_curve(*model_field_, curve_.data(), coefficient.data()) == 0)
        throw Error(ISOFORGE_SINGULAR_CURVE);
}

// Times i, if the model is imaginary.
JobCurve::Limbs JobCurve::to_model_field(const Limbs& value) const {
    if (model_field_ == own_field_) return value;
    Limbs residues(model_field_->residue_limbs());
    own_field_->to_residues(&residues[own_field_->residue_limbs()], value.data());
    Limbs result(model_field_->limbs());
    model_field_->from_residues(result.data(), residues.data());
    return result;
}

// Of a value that is real or imaginary, the part that is not zero.
JobCurve::Limbs JobCurve::to_own_field(const Limbs& value) const {
    if (model_field_ == own_field_) return value;
    Limbs residues(model_field_->residue_limbs());
    model_field_->to_residues(residues.data(), value.data());
    const std::size_t part = own_field_->residue_limbs();
    for (std::size_t i = 0; i < part; ++i) residues[i] |= residues[part + i];
    Limbs result(own_field_->limbs());
    own_field_->from_residues(result.data(), residues.data());
    return result;
}

void JobCurve::append_point(Limbs& points, const JsonValue& x, const std::string& name) const {
    const std::size_t at = points.size();
    points.resize(at + core::point_limbs(*model_field_));
    if (names_infinity(x)) return core::set_infinity(*model_field_, &points[at]);
    Limbs value = read_element(*own_field_, x, name);
    if (model_) {
        own_field_->sub(value.data(), value.data(), model_->root.data());
        own_field_->mul(value.data(), value.data(), inverse_scale_.data());
        value = to_model_field(value);
    }
    core::set_point(*model_field_, &points[at], value.data());
}

JobCurve::Limbs JobCurve::read_point(const Job& job, const std::string& key) const {
    Limbs point;
    append_point(point, job.at(key), key);
    return point;
}

JobCurve::Limbs JobCurve::read_points(const Job& job, const std::string& key) const {
    Limbs points;
    if (!job.has(key)) return points;
    const std::span<const JsonValue> xs = job.entries(key);
    for (std::size_t i = 0; i < xs.size(); ++i) append_point(points, xs[i], fmt::format("{}[{}]", key, i));
    if (own_field_->degree() == 2 && !xs.empty() && xs.size() % 2 == 0 &&
        std::ranges::all_of(xs, is_bare_number)) {
        const auto shown = [](const JsonValue& x) { return x.text()->size() <= 40 ? *x.text() : "..."; };
        job.warn(fmt::format(
            "{0}: each bare number is read as a point, as in [[{1},0],[{2},0]]; for one point of Fp2, "
            "write [[{1},{2}]]",
            key, shown(xs[0]), shown(xs[1])));
    }
    return points;
}

std::optional<std::vector<std::vector<std::uint8_t>>> JobCurve::operands(const Limbs& points) const {
    if (model_) return std::nullopt;
    const core::Field& f = *own_field_;
    std::vector<std::vector<std::uint8_t>> all;
    const auto append = [&](const core::Limb* element) {
        f.encode(all.emplace_back(f.encoded_size()).data(), element);
    };
    append(a_.data());
    for (std::size_t at = 0; at < points.size(); at += core::point_limbs(f)) {
        if (core::is_infinity(f, &points[at]) != 0) return std::nullopt;
        append(core::point_at(f, &points[at]).x);
    }
    return all;
}

JsonList JobCurve::write_points(const Limbs& points, bool in_own_coordinates) const {
    JsonList list;
    Limbs x(model_field_->limbs());
    for (std::size_t at = 0; at < points.size(); at += core::point_limbs(*model_field_)) {
        if (core::affine_x(*model_field_, x.data(), &points[at]) == 0) {
            list.emplace_back("inf");
            continue;
        }
        Limbs value = to_own_field(x);
        if (model_ && in_own_coordinates) {
            own_field_->mul(value.data(), value.data(), model_->scale.data());
            own_field_->add(value.data(), value.data(), model_->root.data());
        }
        list.push_back(write_element(*own_field_, value.data()));
    }
    return list;
}

JsonObject JobCurve::write(const Limbs& a, const Limbs& c, JsonList images) const {
    const core::Field& f = *own_field_;
    Limbs curve(core::point_limbs(f));
    core::set_curve(f, curve.data(), a.data());
    Limbs j(f.limbs());
    core::j_invariant(f, j.data(), curve.data(), c.data());
    JsonObject answer{{"j", write_element(f, j.data())}, {"A", write_element(f, a.data())}};
    if (f.equal(c.data(), f.one()) == 0) answer.emplace_back("c", write_element(f, c.data()));
    answer.emplace_back("images", std::move(images));
    return answer;
}

JsonObject JobCurve::write_codomain(const core::Limb* codomain, const core::Limb* c, const Limbs& images,
                                    bool is_degree_even) const {
    Limbs a(model_field_->limbs());
    core::coefficient(*model_field_, a.data(), codomain);
    Limbs own_c = to_own_field(copy_of(*model_field_, c));
    if (model_ && model_->has_imaginary_codomain(is_degree_even))
        own_field_->negate(own_c.data(), own_c.data());
    return write(to_own_field(a), own_c, write_points(images, false));
}

JsonObject JobCurve::write_unchanged(const Limbs& points) const {
    return write(a_, c_, write_points(points, true));
}

}  // namespace isoforge::cli
