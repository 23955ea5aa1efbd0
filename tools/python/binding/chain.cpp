#include "host/library/chain/chain.hpp"

#include <isoforge/error.hpp>

#include "host/library/chain/factors.hpp"
#include "host/toolkit/curves/tangent_map.hpp"
#include "tools/python/binding/field.hpp"
#include "tools/python/binding/module.hpp"
#include "tools/python/binding/planner.hpp"

namespace isoforge::python {
namespace {

// A chain remembers its last walk, and only that.
struct Walker {
    Walker(FieldObject of, std::span<const core::PrimePower> degree, const core::ChainOptions& options)
        : field(std::move(of)), chain(*field, degree, options) {
        for (const core::Link& link : chain.links()) products_a_point += 4.0 * link.degree();
    }

    // Replaces the points by their images.
    void walk(const Limbs& curve, const Limbs& kernel, Limbs& points) {
        last = {};
        if (chain.walk(points.data(), points.data(), count(points), kernel.data(), curve.data()) == 0)
            throw Error(ISOFORGE_WRONG_ORDER, "the order of the kernel is not the degree");
        last = {curve, kernel};
    }

    void push(const Limbs& curve, const Limbs& kernel, Limbs& points) {
        if (last.first != curve || last.second != kernel) return walk(curve, kernel, points);
        chain.evaluate(points.data(), points.data(), count(points));
    }

    std::size_t count(const Limbs& points) const { return points.size() / core::point_limbs(*field); }

    FieldObject field;
    core::Chain chain;
    double products_a_point = 0;
    Turns turns;
    std::pair<Limbs, Limbs> last;  // the curve and the kernel
};

struct ChainObject {
    std::shared_ptr<Walker> walker;

    // Runs work(walker, curve, kernel, points) in its turn.
    template <class Work>
    auto in_turn(nb::handle a, nb::handle x, nb::handle xs, Work work) const {
        constexpr double walk_in_points = 20;
        const FieldObject& field = walker->field;
        Limbs points = field.read_points(xs);
        const double products = walker->products_a_point * (walk_in_points + walker->count(points));
        auto locked = [work, shared = walker, curve = field.read_curve(a), kernel = field.read_point(x),
                       points = std::move(points)](const core::Field& /*field*/) mutable {
            const std::scoped_lock lock(shared->turns);
            return work(*shared, curve, kernel, std::move(points));
        };
        walker->turns.check_usable("this chain");
        return field.compute(products, std::move(locked));
    }
};

ChainObject make_chain(const FieldObject& field, const Integer& degree, unsigned method, unsigned threads,
                       std::size_t points, unsigned planner, const AssessedPlan* given) {
    const auto plan = given != nullptr ? std::make_shared<strategy::Plan>(given->plan) : nullptr;
    return watched([=, factors = prime_powers_of(degree)](StopFlag& stop) {
        const core::ChainOptions options{
            .method = static_cast<isoforge_method>(method),
            .threads = threads,
            .points = points,
            .planner = core::planner_of(static_cast<isoforge_planner>(planner), {.stop = &stop}),
            .plan = plan.get()};
        return ChainObject{std::make_shared<Walker>(field, factors, options)};
    });
}

// The two coefficients of the codomain, and the images.
nb::tuple walk(const ChainObject& self, nb::handle a, nb::handle x, nb::handle xs) {
    const FieldObject& field = self.walker->field;
    const auto [codomain, linear, images] =
        self.in_turn(a, x, xs, [](Walker& walker, const Limbs& curve, const Limbs& kernel, Limbs points) {
            walker.walk(curve, kernel, points);
            const core::Limb* const end = walker.chain.codomain();
            const core::Limb* const c = walker.chain.linear_coefficient();
            return std::array{Limbs(end, end + curve.size()), Limbs(c, c + walker.field->limbs()),
                              std::move(points)};
        });
    return nb::make_tuple(field.write_curve(codomain.data()), field.write(linear.data()),
                          field.write_points(images));
}

nb::list push(const ChainObject& self, nb::handle a, nb::handle x, nb::handle xs) {
    return self.walker->field.write_points(
        self.in_turn(a, x, xs, [](Walker& walker, const Limbs& curve, const Limbs& kernel, Limbs points) {
            walker.push(curve, kernel, points);
            return points;
        }));
}

struct TangentObject {
    FieldObject field;
    std::shared_ptr<const TangentMap> map;
};

// The map of x, the two coefficients of the codomain, and the map's leading coefficient.
nb::tuple trace(const ChainObject& self, nb::handle a, nb::handle x) {
    const FieldObject& field = self.walker->field;
    const auto [map, codomain, linear, leading] = self.in_turn(
        a, x, nb::tuple(), [](Walker& walker, const Limbs& curve, const Limbs& kernel, Limbs none) {
            walker.walk(curve, kernel, none);
            const auto tangent = std::make_shared<const TangentMap>(walker.chain);
            const core::Limb* const end = walker.chain.codomain();
            const core::Limb* const c = walker.chain.linear_coefficient();
            Limbs first(walker.field->limbs());
            tangent->leading_coefficient(first.data());
            return std::tuple(tangent, Limbs(end, end + curve.size()), Limbs(c, c + first.size()), first);
        });
    return nb::make_tuple(TangentObject{field, map}, field.write_curve(codomain.data()),
                          field.write(linear.data()), field.write(leading.data()));
}

// The image and the derivative, or None in the kernel.
nb::object tangent_at(const TangentObject& self, nb::handle x) {
    const auto work = [map = self.map, at = self.field.read(x)](const core::Field& f) {
        Limbs both(2 * f.limbs());
        return map->evaluate(both.data(), &both[f.limbs()], at.data()) ? both : Limbs();
    };
    const Limbs both = self.field.compute(self.map->cost(), work);
    if (both.empty()) return nb::none();
    return nb::make_tuple(self.field.write(both.data()), self.field.write(&both[both.size() / 2]));
}

}  // namespace

std::vector<isoforge_prime_power> prime_powers_of(const Integer& n) {
    constexpr std::uint32_t quick_bound = 1 << 12;
    core::Factorisation found = core::factor_vartime(limbs_of(n), quick_bound);
    if (!found.is_complete)
        found = watched([n](StopFlag& /*stop*/) { return core::factor_vartime(limbs_of(n)); });
    if (!found.is_complete)
        throw Error(ISOFORGE_DEGREE_TOO_LARGE, "a prime factor is past the limit of 2^26");
    return found.factors;
}

void bind_chains(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<TangentObject>(module, "TangentMap").def("at", tangent_at);
    nb::class_<ChainObject>(module, "Chain")
        .def("trace", trace)
        .def("walk", walk, any, any, nb::arg())
        .def("push", push, any, any, nb::arg());
    module.def("make_chain", make_chain, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               any);
}

}  // namespace isoforge::python
