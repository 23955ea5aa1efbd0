// A job of surface.jsonl, as objects of the public interface.
#pragma once

#include <isoforge/surface.hpp>
#include <nlohmann/json.hpp>

#include "host/toolkit/number/expression.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace isoforge::test {

inline std::vector<nlohmann::json> surface_jobs(
    const std::filesystem::path& path = source_path("tests/library/surface/jobs.jsonl")) {
    std::vector<nlohmann::json> jobs;
    for (const std::string& line : lines_of(read_file(path))) jobs.push_back(nlohmann::json::parse(line));
    return jobs;
}

inline nlohmann::json surface_job(const std::string& name) {
    for (const nlohmann::json& job : surface_jobs()) {
        if (job.at("name") == name) return job;
    }
    throw std::logic_error("no job is named " + name);
}

// Whether `value` is (x + A/3) a4 / a6, which isomorphic curves and their twists share.
inline bool has_invariant(const Field& f, const Element& value, const Element& x, const Element& a) {
    const auto plus_square_of_a = [&](std::uint32_t constant, std::uint32_t negated_factor) {
        Element r(f);
        f.sqr(r, a);
        f.mul_small(r, r, negated_factor);
        f.sub(r, f.element(constant), r);
        return r;
    };
    Element left(f);
    f.mul_small(left, x, 3);
    f.add(left, left, a);
    f.mul(left, left, plus_square_of_a(9, 3));
    Element right(f);
    f.mul(right, value, a);
    f.mul(right, right, plus_square_of_a(9, 2));
    f.add(left, left, right);
    return f.is_zero(left);
}

struct KnownChain {
    explicit KnownChain(nlohmann::json given, isoforge_kernels kernels = ISOFORGE_KERNELS_AUTO)
        : job(std::move(given)),
          n(job.at("n")),
          extra(job.at("extra")),
          field(bytes_of(parse_prime(job.at("p").get<std::string>())), {2, kernels, true}),
          domain(product(job.at("A"))),
          kernel(full_points(job.at("kernel"))),
          points(full_points(job.value("push", nlohmann::json::array()))) {}

    [[nodiscard]] Element element(const nlohmann::json& parts) const {
        Bytes bytes;
        for (const std::string part : parts) {
            const Bytes more = bytes_of(parse_integer(part), field.encoded_size() / 2);
            bytes.insert(bytes.end(), more.begin(), more.end());
        }
        return field.decode(bytes);
    }

    [[nodiscard]] CurveArray product(const nlohmann::json& coefficients) const {
        CurveArray r(field, 2);
        for (const int k : {0, 1}) throw_if_failed(isoforge_curve_set(field, r[k], element(coefficients[k])));
        return r;
    }

    [[nodiscard]] FullPoints full_points(const nlohmann::json& pairs) const {
        FullPoints r(field, 2 * pairs.size());
        for (std::size_t i = 0; i < r.size(); ++i) {
            const nlohmann::json& half = pairs[i / 2][i % 2];
            isoforge_full_point_set_infinity(field, r[i]);
            if (half == "inf") continue;
            throw_if_failed(
                isoforge_full_point_set(field, r[i], element(half[0]), element(half[1]), domain[i % 2]));
        }
        return r;
    }

    [[nodiscard]] isoforge_status status() const {
        if (job.contains("want")) return ISOFORGE_OK;
        if (job.at("why") == "kernel of wrong order") return ISOFORGE_WRONG_ORDER;
        return job.at("why") == "kernel not isotropic" ? ISOFORGE_NOT_ISOTROPIC : ISOFORGE_DOES_NOT_SPLIT;
    }

    isoforge_status walk(isoforge_surface_chain* chain, Points& images) const {
        return isoforge_surface_chain_walk(chain, images[0], points[0], points.size() / 2, kernel[0], n,
                                           extra, domain[0]);
    }

    void check(const CurveArray& codomain, const Points& images) const {
        const Curves curves(field);
        const nlohmann::json& want = job.at("want");
        const std::size_t swap =
            field.equal(curves.j_invariant(codomain[0]), element(want.at("j")[0])) ? 0 : 1;
        for (const std::size_t k : {0, 1})
            REQUIRE(field.equal(curves.j_invariant(codomain[k]), element(want.at("j")[k ^ swap])));
        REQUIRE(images.size() == 2 * want.at("invariants").size());
        for (std::size_t i = 0; i < images.size(); ++i) {
            INFO("half " << i);
            const nlohmann::json& wanted = want.at("invariants")[i / 2][i % 2 ^ swap];
            Element x(field);
            REQUIRE(curves.x(x, images[i]) == (wanted != "inf"));
            if (wanted == "inf") continue;
            REQUIRE(has_invariant(field, element(wanted), x, curves.coefficient(codomain[i % 2])));
        }
    }

    nlohmann::json job;
    std::uint32_t n;
    std::uint32_t extra;
    Field field;
    CurveArray domain;
    FullPoints kernel;
    FullPoints points;
};

}  // namespace isoforge::test
