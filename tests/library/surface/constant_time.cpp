#include "host/library/field/boundary.hpp"
#include "host/library/surface/surface_chain.hpp"
#include "tests/library/surface/known_chain.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

void mark_bytes_secret(const void* first, std::size_t bytes) {
    mark_secret(std::span(static_cast<const char*>(first), bytes));
}

// Valgrind has no AVX-512. Those lanes share their source with the AVX2 ones.
TEST_CASE("a kernel, the curves and the points steer no branch and no address of a chain of surfaces") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        for (const char* name : {"p19-n4", "p19-n5-exact", "p39-n30-wrong-order"}) {
            for (const isoforge_lanes lanes : {ISOFORGE_LANES_PORTABLE_29, ISOFORGE_LANES_AVX2}) {
                const KnownChain known(surface_job(name), kernels);
                const Field& f = known.field;
                core::SurfaceChain chain(
                    core::unwrap(f), known.n + 1,
                    {.threads = 2, .points = 3, .lanes = lanes, .insists_on_lanes = true});
                Points images(f, known.points.size());
                CurveArray codomain(f, 2);
                mark_bytes_secret(known.domain[0], 2 * isoforge_curve_size(f));
                mark_bytes_secret(known.kernel[0], 4 * isoforge_full_point_size(f));
                mark_bytes_secret(known.points[0], known.points.size() * isoforge_full_point_size(f));
                std::array<isoforge_status, 1> status{};
                CHECK(leaks_in([&] {
                          status = {known.walk(&chain, images)};
                          isoforge_surface_chain_codomain(&chain, codomain[0]);
                          (void)isoforge_surface_chain_is_kani_split(&chain);
                      }) == 0);
                mark_public(status);
                CHECK(status[0] == known.status());
            }
        }
    }
}

TEST_CASE("the test can fail: the C++ interface branches on the status") {
    const KnownChain known(surface_job("p19-n4"));
    SurfaceChain chain(known.field, known.n);
    mark_bytes_secret(known.kernel[0], 4 * isoforge_full_point_size(known.field));
    CHECK(leaks_in([&] { chain.walk(known.kernel, known.n, known.extra, known.domain); }) > 0);
}

}  // namespace
}  // namespace isoforge::test
