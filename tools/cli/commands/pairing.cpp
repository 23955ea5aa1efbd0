#include <isoforge/chain.hpp>
#include <isoforge/pairing.hpp>

#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_bytes.hpp"
#include "tools/cli/support/job_curves.hpp"
#include "tools/cli/support/job_points.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

// A job's curve and order, and what is asked of its points.
class PairingJob {
public:
    PairingJob(const Job& job, const core::Field& field)
        : job_(job),
          f_(field),
          group_(read_group(f_, job.at("A"), "A")),
          pairings_(group_.field(), group_.curve()) {
        const Integer order = job.integer("order");
        if (order < 1) throw InputError("order: {} is not positive", excerpt(job.text("order")));
        if (bit_length(order) > f_.degree() * f_.modulus_bits() + 1)
            throw InputError("order: {} is past the limit for the order of a point over this field",
                             excerpt(job.text("order")));
        order_ = little_endian_bytes(order);
    }

    [[nodiscard]] JsonObject answer() const {
        const FullPoint p = read_torsion_point("P");
        JsonObject answer;
        if (!job_.has("Q") && !job_.has("S"))
            throw InputError(
                R"(the job has neither "Q", for the Weil pairing, nor "S", for the Tate pairing)");
        if (job_.has("Q"))
            answer.emplace_back("weil", write(pairings_.weil_vartime(p, read_torsion_point("Q"), order_)));
        answer.emplace_back("tate", tate(p, read_point(job_.has("S") ? "S" : "Q")));
        if (job_.has("R"))
            answer.emplace_back("logs", logarithms(p, read_point("Q"), read_torsion_point("R")));
        return answer;
    }

private:
    [[nodiscard]] FullPoint read_point(const std::string& key) const {
        return read_full_point(f_, group_, job_.at(key), key);
    }

    [[nodiscard]] FullPoint read_torsion_point(const std::string& key) const {
        const FullPoint point = read_point(key);
        Point multiple = group_.project(point);
        const Curves curves(group_.field());
        curves.ladder(multiple, multiple, order_, group_.curve());
        if (!curves.is_infinity(multiple))
            throw InputError("{}: its order does not divide {}", key, excerpt(job_.text("order")));
        return point;
    }

    [[nodiscard]] JsonValue write(const isoforge_element* value) const {
        return write_element(f_, reinterpret_cast<const core::Limb*>(value));
    }

    // Without the roots of unity, a job that has only asked for the Weil pairing still gets that.
    [[nodiscard]] JsonValue tate(const FullPoint& p, const FullPoint& s) const try {
        return write(pairings_.tate_vartime(p, s, order_));
    } catch (const Error& error) {
        if (error.status() != ISOFORGE_NO_ROOTS_OF_UNITY || job_.has("S")) throw;
        return nullptr;
    }

    [[nodiscard]] JsonList logarithms(const FullPoint& p, const FullPoint& q, const FullPoint& r) const try {
        FullPoints basis(group_.field(), 2);
        group_.copy(basis[0], p);
        group_.copy(basis[1], q);
        const auto [j, k] = pairings_.coordinates_vartime(r, basis, factor_vartime(order_));
        return {to_hex(integer_of_bytes(j)), to_hex(integer_of_bytes(k))};
    } catch (const Error& error) {
        if (error.status() == ISOFORGE_NOT_A_BASIS)
            throw InputError(
                "R: it has no coordinates, since P and Q are not a basis of the torsion of that order");
        if (error.status() == ISOFORGE_DEGREE_TOO_LARGE)
            throw InputError("R: its coordinates need an order with no prime factor past 2^26");
        throw;
    }

    const Job& job_;
    const core::Field& f_;
    CurveGroup group_;
    Pairings pairings_;
    std::vector<std::uint8_t> order_;
};

class PairingCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(
            options,
            {prime_key(),
             extension_key(),
             {coefficient_key().spellings, "the curve is y^2 = x^3 + A x^2 + x"},
             {{"order", {"n", "degree", "ell"}}, "the order N of the pairings"},
             {{"P"}, "a point that N kills: X,Y or inf; in Fp2, [[REAL,IMAGINARY],[REAL,IMAGINARY]]"},
             {{"Q"}, "another, for the Weil pairing of P and Q"},
             {{"S"}, "any point, for the Tate pairing of P and S (default: Q)"},
             {{"R"}, "a point to write as [j]P + [k]Q, if those are a basis"}});
        fields_.declare(options);
    }

    int run(Format /*format*/) override {
        return jobs_.run([this](const Job& job) { return PairingJob(job, *fields_.field_of(job)).answer(); });
    }

private:
    JobRunner jobs_;
    FieldCache fields_;
};

const Registration<PairingCommand> pairing_command(
    "pairing", "Compute Weil and Tate pairings, and coordinates in a basis: one JSON line for each job",
    "isoforge pairing --p 431 --ext 2 --A 295,338 --order 16 --P '[[303,20],[29,319]]' --Q "
    "'[[365,252],[120,148]]'");

}  // namespace
}  // namespace isoforge::cli
