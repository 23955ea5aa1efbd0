#include "host/isogeny/isogeny.hpp"

#include <isoforge/error.hpp>

#include "host/curve/curve.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/job_fields.hpp"

namespace isoforge::cli {
namespace {

using core::Field;
using core::Limb;
using Limbs = std::vector<Limb>;

void append_point(Limbs& points, const Field& f, const Json& x, const std::string& name) {
    points.resize(points.size() + core::point_limbs(f));
    Limb* const point = &points[points.size() - core::point_limbs(f)];
    if (x == "inf") return core::set_infinity(f, point);
    core::set_point(f, point, read_element(f, x, name).data());
}

// A single x in Fp needs no list around it.
Limbs read_pushed(const Field& f, const Job& job) {
    Limbs points;
    if (!job.has("push")) return points;
    const Json& push = job.at("push");
    for (const Json& x : push.is_array() ? push : Json::array({push})) {
        append_point(points, f, x, fmt::format("push[{}]", points.size() / core::point_limbs(f)));
    }
    return points;
}

Json write_points(const Field& f, const Limbs& points) {
    Json list = Json::array();
    Limbs x(f.limbs());
    for (std::size_t at = 0; at < points.size(); at += core::point_limbs(f)) {
        list.push_back(core::affine_x(f, x.data(), &points[at]) != 0 ? write_element(f, x.data()) : "inf");
    }
    return list;
}

std::uint32_t read_degree(const Job& job) {
    const Integer degree = job.integer("degree");
    if (degree < 1) throw InputError("degree: {} is not positive", excerpt(job.text("degree")));
    if (degree > ISOFORGE_MAX_DEGREE) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
    const auto small = static_cast<std::uint32_t>(degree.get_ui());
    if (small == 2 || !core::is_small_prime(small)) throw Error(ISOFORGE_INVALID_DEGREE);
    return small;
}

class IsogenyCommand : public Command {
public:
    void declare(Options& options) override {
        jobs_.declare(options, {{"p", "the prime, as an expression or a preset"},
                                {"ext", "1 for Fp (the default), 2 for Fp2"},
                                {"A", "the coefficient of y^2 = x^3 + A x^2 + x"},
                                {"kernel", "the x of the kernel's generator"},
                                {"degree", "the order of that point"},
                                {"push", "a list of the x to push; in Fp2, [[REAL,IMAGINARY],...]"}});
        fields_.declare(options);
        options.choice("--method", options_.method,
                       {{"auto", ISOFORGE_METHOD_AUTO},
                        {"velu", ISOFORGE_METHOD_VELU},
                        {"sqrt-velu", ISOFORGE_METHOD_SQRT_VELU}},
                       "auto takes the faster for each degree, and only the threads that pay");
        options.threads(options_.threads);
    }

    int run(Format /*format*/) override {
        return jobs_.run([this](const Job& job) { return solve(job); });
    }

private:
    Json solve(const Job& job) {
        const auto field = fields_.field_of(job);
        const Field& f = *field;
        Limbs value = read_element(f, job.at("A"), "A");
        Limbs kernel;
        append_point(kernel, f, job.at("kernel"), "kernel");
        Limbs points = read_pushed(f, job);
        const std::size_t count = points.size() / core::point_limbs(f);

        Limbs curve(core::point_limbs(f));
        if (core::set_curve(f, curve.data(), value.data()) == 0) throw Error(ISOFORGE_SINGULAR_CURVE);
        const core::PrimePower order{read_degree(job), 1};
        if (!core::has_order_vartime(f, kernel.data(), {&order, 1}, curve.data())) {
            throw InputError("kernel: its order is not the degree, {}", excerpt(job.text("degree")));
        }

        options_.points = static_cast<unsigned>(count);
        core::Isogeny isogeny(f, order.prime, options_);
        isogeny.set_kernel(kernel.data(), curve.data());
        isogeny.codomain(curve.data());
        isogeny.evaluate(points.data(), points.data(), count);

        Json answer;
        core::j_invariant(f, value.data(), curve.data());
        answer["j"] = write_element(f, value.data());
        core::coefficient(f, value.data(), curve.data());
        answer["A"] = write_element(f, value.data());
        answer["images"] = write_points(f, points);
        return answer;
    }

    JobRunner jobs_;
    FieldCache fields_;
    core::IsogenyOptions options_;
};

const Registration<IsogenyCommand> registration(
    "isogeny", "Compute an isogeny from its kernel, and push points: one JSON line for each job",
    "isoforge isogeny --p 419 --A 0x127 --kernel 0xf0 --degree 3 --push 0x1a0,0x14d");

}  // namespace
}  // namespace isoforge::cli
