#include <isoforge/device.hpp>

#include "tests/library/batch/nvrtc.hpp"
#include "tests/library/bulk/checks.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace isoforge::test {
namespace {

Target on_gpu(isoforge_specialise specialise, unsigned ordinal = 0) {
    return {open_device(ordinal), {.specialise = specialise}};
}

// Runs a ladder on a device of its own, and says how.
std::string kernels_of_ladder(isoforge_specialise specialise, const std::string& prime = "431") {
    const Reference reference(prime, 1);
    const Batch batch = on_gpu(specialise).open(reference);
    const Bytes three = reference.encode({3});
    Bytes x(three.size());
    Bytes is_infinity(1);
    Program::ladder(reference.field(), 1).run(batch, {x, is_infinity}, {three, three, Bytes{1}}, 1);
    CHECK(x == three);
    return isoforge_program_kernels(batch);
}

}  // namespace

TEST_CASE("a GPU runs programs, interpreted and compiled", "[sanitize]") {
    const auto specialise = GENERATE(ISOFORGE_SPECIALISE_NEVER, ISOFORGE_SPECIALISE_ALWAYS);
    if (specialise == ISOFORGE_SPECIALISE_ALWAYS && !has_nvrtc()) return;
    CAPTURE(specialise);
    const Target target = on_gpu(specialise);
    check_operators(target, Reference("2^128-173", 2), 45);
    check_roots(target, Reference("431", 2), 45);
    check_ladders(target, Reference("2^127-1", 1), 9, 45);
    check_chains(target, "419", "420", 35);
    check_chains(target, "431", "2^4*3^2", 35);
    check_csidh(target, "419", {.bound = 1}, {}, 7);
}

TEST_CASE("a compiled program takes wide products, long scalars and any prime") {
    if (!has_nvrtc()) return;
    const Target target = on_gpu(ISOFORGE_SPECIALISE_ALWAYS);
    check_operators(target, Reference("sike-p434", 2), 32);
    check_roots(target, Reference("65537", 1), 32);
    check_ladders(target, Reference("431", 1), 2100, 2);
}

TEST_CASE("groups of threads interpret programs") {
    const Target target = on_gpu(ISOFORGE_SPECIALISE_NEVER);
    check_operators(target, Reference("2^1279-1", 2), 9);
    check_vector_copies(target, Reference("2^1279-1", 1), 19);
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO, "2^1279-1") == "interpreted");
}

TEST_CASE("a GPU copies, fills and slices vectors", "[sanitize]") {
    check_vector_copies(on_gpu(ISOFORGE_SPECIALISE_NEVER), Reference("2^127-1", GENERATE(1U, 2U)), 75);
}

TEST_CASE("a compiled kernel is kept on disk, where damage does no harm") {
    if (!has_nvrtc()) return;
    const ScratchDirectory folder;
    setenv("ISOFORGE_CACHE", (folder / "cache").c_str(), 1);
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO) == "interpreted");
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_ALWAYS) == "compiled");
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO) == "compiled");
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO, "419") == "interpreted");

    const std::filesystem::path file = *std::filesystem::directory_iterator(folder / "cache");
    const auto size = std::filesystem::file_size(file);
    std::filesystem::resize_file(file, size - 100);
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO) == "interpreted");
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_ALWAYS) == "compiled");
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_AUTO) == "compiled");

    setenv("ISOFORGE_CACHE", (file / "not a folder").c_str(), 1);
    CHECK(kernels_of_ladder(ISOFORGE_SPECIALISE_ALWAYS) == "compiled");
    setenv("ISOFORGE_CACHE", "", 1);
}

TEST_CASE("more jobs than the devices hold stream through them", "[.devices]") {
    const Reference reference("2^61-1", 1);
    std::vector batches{on_gpu(ISOFORGE_SPECIALISE_NEVER).open(reference)};
    batches.push_back(
        on_gpu(has_nvrtc() ? ISOFORGE_SPECIALISE_ALWAYS : ISOFORGE_SPECIALISE_NEVER, 1).open(reference));
    check_failing_jobs(batches, reference, 300'001);
}

}  // namespace isoforge::test
