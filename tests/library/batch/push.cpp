#include <cstdlib>
#include <isoforge/device.hpp>
#include <isoforge/push.hpp>

#include "host/library/curve/boundary.hpp"
#include "host/library/push/point_map.hpp"
#include "host/toolkit/number/expression.hpp"
#include "tests/library/batch/checks.hpp"
#include "tests/library/batch/nvrtc.hpp"
#include "tests/library/chain/any_arithmetic.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

// The bytes that this thread has taken in large blocks.
thread_local std::size_t large_bytes = 0;

}  // namespace

void* operator new(std::size_t bytes) {
    if (bytes >= 16 << 10) large_bytes += bytes;
    if (void* const memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace {

Bytes bytes_of(const Integer& n) { return test::bytes_of(n, (bit_length(n) + 7) / 8); }

// A kernel on y^2 = x^3 + x, whose points have orders that divide p + 1.
struct Setting {
    Setting(const std::string& prime, unsigned ext, const std::string& degree_text)
        : reference(prime, ext),
          curves(reference.field()),
          curve(curves.curve(Element(curves.field()))),
          degree(factor_vartime(bytes_of(parse_natural(degree_text)))),
          kernel(curves.field()) {
        const Bytes cofactor = bytes_of((reference.p() + 1) / parse_natural(degree_text));
        do {
            REQUIRE(seed < 1000);
            curves.sample_vartime(kernel, curve, false, seed);
            curves.ladder(kernel, kernel, cofactor, curve);
        } while (!curves.has_order_vartime(kernel, degree, curve));
    }

    Chain walk(const ChainOptions& options = {}) const {
        Chain chain(curves.field(), degree, options);
        chain.walk(kernel, curve);
        return chain;
    }

    // The kernel, infinity and (0, 0) come first, and every other point is on the twist.
    Points points(std::size_t count) {
        Points list(curves.field(), std::max<std::size_t>(count, 3));
        curves.copy(list[0], kernel);
        curves.set_infinity(list[1]);
        curves.set(list[2], Element(curves.field()));
        for (std::size_t i = 3; i < count; ++i) curves.sample_vartime(list[i], curve, i % 2 != 0, seed);
        return list;
    }

    // push(images, points, count) against the map's own evaluate(), apart and in place.
    template <class Map, class Push>
    void check(Map& map, std::size_t count, const Push& push) {
        Points in = points(count);
        Points wanted = points(count);
        Points apart = points(count);
        map.evaluate(wanted[0], in[0], count);
        push(apart[0], in[0], count);
        push(in[0], in[0], count);
        Element x(curves.field());
        Element wanted_x(curves.field());
        for (std::size_t i = 0; i < count; ++i) {
            for (const Points* got : {&apart, &in}) {
                INFO("point " << i << (got == &in ? ", in place" : ""));
                REQUIRE(curves.x(x, (*got)[i]) == curves.x(wanted_x, wanted[i]));
                REQUIRE(curves.field().equal(x, wanted_x));
            }
        }
    }

    template <class Map>
    void check_on(const Device& device, Map&& map, std::size_t count) {
        const Batch batch(curves.field(), device, {.threads = 2});
        check(map, count, [&](auto... arguments) { push(map, batch, arguments...); });
    }

    Reference reference;
    Curves curves;
    Curve curve;
    std::vector<PrimePower> degree;
    Point kernel;
    std::uint64_t seed = 1;
};

}  // namespace

TEST_CASE("a GPU gives the CPU's images through every kind of step") {
    const Device device = open_device();
    for (const auto& [prime, ext, degree] : {std::tuple{"sike-p434", 2U, "2^215"},
                                             {"sike-p434", 2U, "3^137"},
                                             {"esidh-p443", 2U, "2^3*3^2*5^2"},
                                             {"sqisign-248", 1U, "2^7*5"},
                                             {"csidh-512", 1U, "3*7*587"},
                                             {"csidh-1792", 1U, "5*11"}}) {
        CAPTURE(prime, degree);
        Setting setting(prime, ext, degree);
        setting.check_on(device, setting.walk(), 33);
    }
}

TEST_CASE("any number of points goes to a GPU, or to the CPU without one", "[sanitize]") {
    Setting setting("431", 2, "2^4*3^3");
    for (const Device& device : {open_device(), Device{}}) {
        for (const std::size_t count : {0, 1, 31, 33, 1100}) {
            setting.check_on(device, setting.walk({.threads = 2}), count);
        }
    }
}

TEST_CASE("an isogeny of prime degree goes to a GPU by either method, with each new kernel") {
    // This degree has more steps than the recorder passes on at once.
    Setting setting("4*1013*9-1", 1, "1013");
    const Device device = open_device();
    for (const isoforge_method method : {ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU}) {
        Isogeny isogeny(setting.curves.field(), 1013, {.method = method});
        isogeny.set_kernel(setting.kernel, setting.curve);
        setting.check_on(device, isogeny, 33);
        Curve next(setting.curves.field());
        isogeny.codomain(next);
        Point kernel(setting.curves.field());
        setting.curves.sample_vartime(kernel, next, true, setting.seed);
        setting.curves.ladder(kernel, kernel, Bytes{36}, next);
        REQUIRE(setting.curves.has_order_vartime(kernel, setting.degree, next));
        isogeny.set_kernel(kernel, next);
        setting.check_on(device, isogeny, 33);
    }
}

TEST_CASE("shaped kernels and vector lanes run the same programs", "[shaped]") {
    Setting setting("sqisign-248", 2, "2^9*5");
    Chain chain = setting.walk();
    const core::Chain& inner = *static_cast<core::Chain*>(static_cast<isoforge_chain*>(chain));
    for (const Device& device : {open_device(), Device{}}) {
        if (device && !has_nvrtc()) continue;
        core::Batch batch(inner.field(), static_cast<core::Device*>(device.get()),
                          {0, 1, 0, ISOFORGE_SPECIALISE_ALWAYS, nullptr});
        setting.check(
            chain, 400, [&](isoforge_point* images, const isoforge_point* points, std::size_t count) {
                core::PointMap(inner).push(batch, core::unwrap(images), core::unwrap(points), count);
            });
    }
}

TEST_CASE("a GPU runs the ladders and steps of the scalar field", "[sanitize]") {
    const Device device = open_device();
    const Field field = Reference("2^61-1", GENERATE(1U, 2U)).field();
    core::Batch batch(core::unwrap(field), static_cast<core::Device*>(device.get()), {});
    JobMemory jobs{batch};
    check_against_field(jobs, batch.field(), 0, 33);
}

TEST_CASE("what a GPU cannot take is refused") {
    const Device device = open_device();
    Setting setting("431", 2, "3");
    Chain chain = setting.walk();
    Points points = setting.points(3);
    const Batch batch(setting.curves.field(), device);
    CHECK(isoforge_chain_push(nullptr, batch, points[0], points[0], 3) == ISOFORGE_NULL_POINTER);
    CHECK(isoforge_chain_push(chain, batch, nullptr, points[0], 3) == ISOFORGE_NULL_POINTER);
    CHECK(isoforge_chain_push(chain, batch, nullptr, nullptr, 0) == ISOFORGE_OK);

    const Field other = Reference("2^61-1", 1).field();
    const Batch on_other(other, device);
    CHECK(isoforge_chain_push(chain, on_other, points[0], points[0], 3) == ISOFORGE_MIXED_FIELDS);
    Isogeny large(other, 1048583);
    Points wide(other, 1);
    CHECK(isoforge_isogeny_push(large, on_other, wide[0], wide[0], 1) == ISOFORGE_DEGREE_TOO_LARGE);
}

// Runs only on a small simulated device.
TEST_CASE("points may exceed the device's memory", "[.][small]") {
    Setting setting("sqisign-248", 2, "2^3*5");
    setting.check_on(open_device(), setting.walk(), 17001);
}

// There a chunk is a few hundred points.
TEST_CASE("more chunks take no more host memory", "[.][small]") {
    Setting setting("sqisign-248", 2, "5");
    Chain chain = setting.walk();
    const Batch batch(setting.curves.field(), open_device());
    Points points = setting.points(4000);
    const auto taken_for = [&](std::size_t count) {
        const std::size_t before = large_bytes;
        push(chain, batch, points[0], points[0], count);
        return large_bytes - before;
    };
    taken_for(1000);
    const std::size_t few = taken_for(1000);
    CHECK(few > 0);
    CHECK(taken_for(4000) == few);
}
