#include <isoforge/chain.hpp>
#include <isoforge/pairing.hpp>

#include "bench/support/turns.hpp"
#include "host/library/field/make_field.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

class PointsSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--runs", runs_, 1, 100'000, "Runs to take the least of (default: 20)");
    }

    int run(cli::Format format) override {
        cli::Table table(
            "Points and pairings of order 2^f, in µs. A ladder and [k]P take a scalar as long as p.",
            {{"prime", "prime"},
             {"ladder", "ladder"},
             {"multiple", "full [k]P"},
             {"basis", "basis"},
             {"hinted", "from a hint"},
             {"basis_over_ladder", "basis over ladder"},
             {"weil", "Weil"},
             {"tate", "Tate"},
             {"log", "logarithm"}});
        for (const char* preset : {"sqisign-248", "sqisign-376", "sqisign-500", "sike-p434", "sike-p751"})
            measure(table, preset);
        table.print(format);
        return cli::done;
    }

private:
    // The search for a basis is longer on some curves than on others.
    static constexpr int curves_to_average = 8;

    void measure(cli::Table& table, const char* preset) const {
        const auto owner =
            core::make_field(limbs_of(parse_prime(preset)), {.degree = 2, .skip_primality_test = true});
        const Field field = Field::borrow(owner.get());
        const Curves curves(field);
        const std::vector<std::uint8_t> p = field.modulus();
        const auto bytes_of_ones = static_cast<std::uint32_t>(
            std::ranges::find_if(p, [](int byte) { return byte != 0xff; }) - p.begin());
        const std::uint32_t f = 8 * bytes_of_ones + std::countr_one(p[bytes_of_ones]);
        const Scalar k(p, owner->modulus_bits());
        const PrimePower order[] = {{2, f}};
        Chain chain(field, order);
        Curve curve = curves.curve(field.element(6));
        std::array<double, 7> us{};
        for (int i = 0; i < curves_to_average; ++i) {
            chain.walk(curves.two_torsion_basis_vartime(f, curve)[0], curve);
            curve = curves.curve(curves.coefficient(chain.codomain()));
            const CurveGroup group(field, curve);
            const Pairings pairings(field, curve);
            std::uint8_t hint = 0;
            Points basis = curves.two_torsion_basis_vartime(f, curve, &hint);
            Point x = group.project(group.lift(basis[0]));
            FullPoint point = group.lift(x);
            Element weil(field);
            Element tate(field);
            const std::vector<double> seconds = least_seconds_in_turns(
                runs_, {[&] { curves.ladder(x, x, k, curve); }, [&] { group.mul(point, point, k); },
                        [&] { basis = curves.two_torsion_basis_vartime(f, curve); },
                        [&] { basis = curves.two_torsion_from_hint_vartime(hint, f, curve); },
                        [&] { weil = pairings.weil_x(basis, f); }, [&] { tate = pairings.tate_x(basis, f); },
                        [&] { std::ignore = log_vartime(field, tate, weil, order); }});
            for (std::size_t j = 0; j < us.size(); ++j) us[j] += seconds[j] * 1e6 / curves_to_average;
        }
        const auto whole = [&](std::size_t j) { return cli::Cell(us[j], "{:.0f}"); };
        table.add({preset,
                   whole(0),
                   whole(1),
                   whole(2),
                   whole(3),
                   {us[2] / us[0], "{:.2f}"},
                   whole(4),
                   whole(5),
                   whole(6)});
    }

    int runs_ = 20;
};

const cli::Registration<PointsSuite> points_suite(
    "points", "Full points, bases of the 2-power torsion, pairings and logarithms",
    "isoforge-bench points --runs 50");

}  // namespace
}  // namespace isoforge::bench
