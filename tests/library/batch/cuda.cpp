#include <future>
#include <isoforge/device.hpp>

#include "cuda/batch/geometry.hpp"
#include "cuda/batch/shape.hpp"
#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/memory_pool.hpp"
#include "cuda/runtime/stream.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/library/batch/checks.hpp"
#include "tests/library/batch/nvrtc.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;
using namespace isoforge::test;

namespace {

Target general(unsigned ordinal = 0) {
    return {open_device(ordinal), {.specialise = ISOFORGE_SPECIALISE_NEVER}};
}
Target shaped() { return {open_device(), {.specialise = ISOFORGE_SPECIALISE_ALWAYS}}; }

std::size_t free_memory() {
    std::size_t free = 0;
    std::size_t total = 0;
    ISOFORGE_CUDA_CHECK(cudaMemGetInfo(&free, &total));
    return free;
}

}  // namespace

TEST_CASE("every precompiled size matches GMP, with no spare bit and with a spare word") {
    for (unsigned words = 2; words <= gpu::max_thread_words; words += 2) {
        for (const Integer& p : {prime_below(32 * words), random_prime(32 * words - 33)}) {
            for (const unsigned degree : {1, 2}) check_arithmetic(general(), Reference(p, degree), 32);
        }
    }
}

TEST_CASE("groups of every size match GMP") {
    // Products need no prime. The first modulus of each pair carries through every thread of the group.
    for (const unsigned words : {33, 36, 40, 48, 56, 64, 128, 288, 512}) {
        for (const Integer& p : {Integer(power(2, 32 * words) - 5), Integer(power(3, 20 * words + 1))}) {
            check_arithmetic(general(), Reference(p, 1), words > 128 ? 9 : 27);
        }
    }
    for (const unsigned words : {40, 48, 56, 64, 72}) {
        check_arithmetic(general(), Reference(power(2, 32 * words) - 5, 2), 27);
    }
    check_arithmetic(general(), Reference("velu-1792", 2), 27);
    check_operations(general(), Reference("csidh-9216", 1), 3);
}

TEST_CASE("shaped kernels match GMP", "[shaped]") {
    if (!has_nvrtc()) return;
    // Large steps of each parity, zero words, odd sizes, and every amount of spare bits that changes the
    // code.
    for (const char* prime : {"sike-p434", "sqisign-324", "2^127-1", "2^126-137", "2^128-159", "2^192-2^64-1",
                              "2^224-2^96+1", "2^256-2^224+2^192+2^96-1", "431"}) {
        check_arithmetic(shaped(), Reference(prime, 1), 64);
    }
    for (const char* prime : {"2^127-1", "2^107-1", "2^96-17"})
        check_arithmetic(shaped(), Reference(prime, 2), 64);
}

TEST_CASE("groups use the low words of p + 1", "[shaped]") {
    if (!has_nvrtc()) return;
    // A multiplier of one word, of most words, and of half of them with no spare bit.
    const Target target = shaped();
    const auto check = [&](const Reference& reference) {
        CHECK_THAT(target.open(reference).kernels(), mentions("shaped"));
        check_arithmetic(target, reference, 27);
    };
    check(Reference("pegasis-2026", 1));
    check(Reference("dctidh-194", 1));
    check(Reference(power(2, 1280) - power(2, 610) - 1, 2));
    CHECK_THAT(shaped().open(Reference("csidh-1792", 1)).kernels(), mentions("general"));
}

TEST_CASE("a group's threads take turns in shared memory", "[sanitize][shaped]") {
    if (!has_nvrtc()) return;
    check_arithmetic(shaped(), Reference(power(2, 600) * power(3, 1100) - 1, 2), 9);
}

TEST_CASE("a kernel is compiled only once the work would have repaid it", "[shaped]") {
    const auto ledger = [](const char* prime) {
        return gpu::CompileLedger(plan_reduction(limbs_of(parse_prime(prime)), 32), 1, 132);
    };
    auto p751 = ledger("sike-p751");
    CHECK_FALSE(p751.repaid_by(1e9));
    CHECK(p751.repaid_by(1e11));
    CHECK_FALSE(ledger("csidh-512").repaid_by(1e15));

    if (!has_nvrtc()) return;
    const Reference reference("sqisign-248", 1);
    const Device device = open_device();
    CHECK_THAT(Batch(reference.field(), device).kernels(), mentions("general"));
    CHECK_THAT(Batch(reference.field(), device, shaped().options).kernels(), mentions("shaped"));
    CHECK_THAT(Batch(reference.field(), device).kernels(), mentions("shaped"));
}

TEST_CASE("every operation works at every length, with aliased outputs", "[sanitize]") {
    for (const std::size_t length : {0, 1, 31, 33}) {
        check_operations(general(), Reference("sike-p434", 1), length);
        check_operations(general(), Reference("sqisign-324", 2), length);
    }
    check_operations(general(), Reference("2^127-1", 1), 5 * 32 + 7);
    check_operations(general(), Reference("2^1279-1", 2), 9);
}

TEST_CASE("powers take any exponent") { check_exponents(general()); }
TEST_CASE("a million elements") { check_a_million(general()); }
TEST_CASE("bad input is refused and changes nothing") { check_refusals(general()); }

TEST_CASE("a caller's stream and device memory need no trip through the host", "[sanitize]") {
    constexpr std::size_t elements = 70;
    constexpr std::size_t width = 15;
    const Reference reference("sike-p434", 2);
    const auto as_words = [&](const Bytes& bytes) {
        const std::size_t size = reference.field().encoded_size() / 2;
        Bytes padded(2 * elements * width * 4);
        for (std::size_t i = 0; i < bytes.size(); ++i) padded[i / size * width * 4 + i % size] = bytes[i];
        return padded;
    };
    const gpu::Stream stream;
    const Batch batch(reference.field(), open_device(), {.stream = stream.get()});
    CHECK(batch.stream() == stream.get());

    const Bytes a = reference.sample(elements, 1);
    const gpu::DeviceBuffer<std::uint32_t> words(2 * elements * width);
    const auto copy = [&](void* to, const void* from) {
        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(to, from, 4 * words.size(), cudaMemcpyDefault, stream.get()));
    };
    Bytes host = as_words(a);
    copy(words.data(), host.data());
    Vector x(batch, elements);
    x.import_words(words.data(), width);
    x.invert(x);
    x.export_words(words.data(), width);
    copy(host.data(), words.data());
    stream.synchronize();
    const Bytes inverses = reference.apply(ISOFORGE_OPERATION_INVERT, a);
    CHECK(host == as_words(inverses));

    host.back() = 1;
    std::ranges::copy(reference.encode({reference.p()}), &host[(2 * 41 + 1) * width * 4]);
    copy(words.data(), host.data());
    CHECK_THROWS_WITH(x.import_words(words.data(), width), "element 41 is not below p");
    CHECK(status_of([&] { x.export_words(reinterpret_cast<std::uint32_t*>(host.data()), width); }) ==
          ISOFORGE_MIXED_DEVICES);
    CHECK(x.store() == inverses);
}

TEST_CASE("host data is spread over every GPU and the CPU", "[devices]") {
    const Reference reference("sqisign-248", 2);
    std::vector<Batch> batches{Batch(reference.field())};
    for (unsigned i = 0; i < device_count(); ++i) batches.push_back(general(i).open(reference));
    const Bytes a = reference.sample(1000, 1);
    const Bytes b = reference.sample(1000, 2);
    Bytes r(a.size());
    apply(batches, ISOFORGE_OPERATION_MUL, r, a, b);
    CHECK(r == reference.apply(ISOFORGE_OPERATION_MUL, a, b));
    apply(batches, ISOFORGE_OPERATION_INVERT, r, a);
    CHECK(r == reference.apply(ISOFORGE_OPERATION_INVERT, a));

    Vector last(batches.back(), a);
    CHECK(status_of([&] { last.sqr(Vector(batches.end()[-2], a)); }) == ISOFORGE_MIXED_DEVICES);
    if (device_count() > 1) {
        const BatchOptions on_last{.stream = batches.back().stream()};
        CHECK(status_of([&] { Batch(reference.field(), open_device(0), on_last); }) ==
              ISOFORGE_MIXED_DEVICES);
    }
    CHECK(status_of([] { static_cast<void>(open_device(device_count())); }) == ISOFORGE_NO_SUCH_DEVICE);
    int current = -1;
    ISOFORGE_CUDA_CHECK(cudaGetDevice(&current));
    CHECK(current == 0);
}

TEST_CASE("host threads share a device and its shaped kernels", "[shaped]") {
    if (!has_nvrtc()) return;
    const Reference reference("2^127-1", 1);
    const Target target = shaped();
    const Bytes a = reference.sample(200, 1);
    const auto invert = [&] {
        Vector x(target.open(reference), a);
        x.invert(x);
        return x.store();
    };
    std::array results{std::async(std::launch::async, invert), std::async(std::launch::async, invert)};
    for (auto& result : results) CHECK(result.get() == reference.apply(ISOFORGE_OPERATION_INVERT, a));
}

TEST_CASE("the caller's own failed CUDA call is neither reported nor cleared") {
    const Reference reference("2^127-1", 1);
    const Batch batch = general().open(reference);
    const gpu::DeviceBuffer<std::uint32_t> words(160);
    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
    const Bytes a = reference.sample(40, 1);
    Vector x(batch, a);
    x.export_words(words.data(), 4);
    x.import_words(words.data(), 4);
    x.invert(x);
    CHECK(x.store() == reference.apply(ISOFORGE_OPERATION_INVERT, a));
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("NVRTC makes machine code for a GPU that it knows, and PTX for any other", "[shaped]") {
    if (!has_nvrtc()) return;
    const std::string name = gpu::shaped_kernel_name(plan_reduction(limbs_of(431), 32), 1);
    gpu::DeviceInfo device;
    device.capability = 86;
    CHECK(gpu::compile_kernel(name, device).image.starts_with("\177ELF"));
    device.capability = 990;
    CHECK_THAT(gpu::compile_kernel(name, device).image, mentions(".target sm_75"));
}

TEST_CASE("our pool keeps its memory across waits, and the caller's is left alone") {
    const gpu::DeviceInfo device = gpu::visible_devices().devices.at(0);
    const gpu::MemoryPool pool(device);
    REQUIRE((pool.get() != nullptr) == device.has_memory_pools);
    if (!device.has_memory_pools) return;
    const auto threshold = [](cudaMemPool_t of) {
        std::uint64_t bytes = 0;
        ISOFORGE_CUDA_CHECK(cudaMemPoolGetAttribute(of, cudaMemPoolAttrReleaseThreshold, &bytes));
        return bytes;
    };
    cudaMemPool_t callers = nullptr;
    ISOFORGE_CUDA_CHECK(cudaDeviceGetMemPool(&callers, 0));
    CHECK(threshold(pool.get()) >= std::size_t{device.tuning.batch_scratch_kb} << 10);
    CHECK(threshold(callers) == 0);
}

TEST_CASE("settings are read as people type them, or refused by name") {
    const gpu::Tuning suited = gpu::Tuning::suited_to(std::size_t{80} << 30, 32);
    for (const char* text : {"search_streams=7,hunt_streams=3", " Search_Streams = 7; HUNT_STREAMS=3,\n"}) {
        const gpu::Tuning tuning = suited.with(text);
        CHECK((tuning.search_streams == 7 && tuning.hunt_streams == 3 && tuning.search_warps == 24));
    }
    CHECK_THROWS_WITH(suited.with("streams=2"), mentions("'streams' is not one of search_streams, "));
    for (const char* text :
         {"search_walk", "search_walk=0", "search_walk=4097", "search_walk=-1", "search_walk=2k"})
        CHECK_THROWS_WITH(suited.with(text), mentions("search_walk takes a number from 1 to 4096"));

    const gpu::Tuning small = gpu::Tuning::suited_to(std::size_t{2} << 30, 16);
    CHECK((small.search_streams == 2 && small.search_warps == 12 && small.batch_scratch_kb == 128 << 10));
}

// On a simulated machine whose first GPU is a V100.
TEST_CASE("a GPU that cannot be used does not open, and says why", "[.][unusable]") {
    REQUIRE(device_count() == 2);
    isoforge_device* device = nullptr;
    CHECK(isoforge_device_open(&device, 0) == ISOFORGE_DEVICE_FAILED);
    CHECK(device == nullptr);
    CHECK_THROWS_WITH(open_device(0), mentions("no code for sm_70; rebuild"));

    std::array<char, 12> reason{};
    CHECK(isoforge_device_check(reason.data(), reason.size(), 0) == ISOFORGE_DEVICE_FAILED);
    CHECK(std::string(reason.data()) == "NVIDIA V100");
    CHECK(isoforge_device_check(reason.data(), reason.size(), 1) == ISOFORGE_OK);
    CHECK(reason.front() == 0);
    CHECK(isoforge_device_check(nullptr, 0, 2) == ISOFORGE_NO_SUCH_DEVICE);
    CHECK(isoforge_device_check(nullptr, 1, 1) == ISOFORGE_NULL_POINTER);
    CHECK(cudaGetLastError() == cudaSuccess);
    check_arithmetic(general(1), Reference("431", 2), 9);
}

// These two fill the device, so they run only on a small simulated one.
TEST_CASE("exhausted memory is an error that leaks nothing", "[.][small]") {
    const Reference reference("2^127-1", 1);
    const std::size_t free_at_first = free_memory();
    {
        const Batch batch = general().open(reference);
        const std::size_t most = free_memory() / reference.field().encoded_size();
        CHECK(status_of([&] { Vector(batch, 2 * most); }) == ISOFORGE_DEVICE_OUT_OF_MEMORY);
        {
            Vector x(batch, most - 1000);
            CHECK(status_of([&] { Vector(batch, most / 2); }) == ISOFORGE_DEVICE_OUT_OF_MEMORY);
            CHECK(status_of([&] { x.invert(x); }) == ISOFORGE_DEVICE_OUT_OF_MEMORY);
            CHECK(status_of([&] { static_cast<void>(x.store()); }) == ISOFORGE_DEVICE_OUT_OF_MEMORY);
        }
        const Bytes a = reference.sample(100, 1);
        Vector x(batch, a);
        x.invert(x);
        CHECK(x.store() == reference.apply(ISOFORGE_OPERATION_INVERT, a));
    }
    CHECK(free_memory() == free_at_first);
}

TEST_CASE("host data may exceed the device's memory", "[.][small]") {
    const Reference reference("2^127-1", 1);
    const Bytes a = reference.sample(free_memory() / reference.field().encoded_size() + 1, 1);
    const Batch batch = general().open(reference);
    Bytes r(a.size());
    apply({&batch, 1}, ISOFORGE_OPERATION_INVERT, r, a);
    CHECK((r == reference.apply(ISOFORGE_OPERATION_INVERT, a)));
}

// Runs outside the simulator, with every GPU hidden.
TEST_CASE("without a GPU, opening one names the cause and the CPU still works", "[.][absent]") {
    std::uint32_t count = 1;
    const bool has_driver = isoforge_device_count(&count) != ISOFORGE_NO_DRIVER;
    CHECK(count == 0);
    CHECK(status_of([] { static_cast<void>(open_device()); }) ==
          (has_driver ? ISOFORGE_NO_SUCH_DEVICE : ISOFORGE_NO_DRIVER));
    check_arithmetic({}, Reference("431", 2), 9);
}

TEST_CASE("each GPU gives the known answers", "[shared]") {
    const Target target = general(device_count() - 1);
    const auto field_jobs = shared_path("vectors/field.jsonl");
    CHECK(check_known_answers(target, field_jobs) == 1937);
    const auto reported_jobs = shared_path("vectors/reported.jsonl");
    CHECK(check_known_answers(target, reported_jobs) == 30);
}

TEST_CASE("shaped kernels give the known answers", "[.][all-shapes]") {
    if (!has_nvrtc()) return;
    check_arithmetic(shaped(), Reference("2^1023-361", 1), 64);
    const auto field_jobs = shared_path("vectors/field.jsonl");
    CHECK(check_known_answers(shaped(), field_jobs) == 1937);
    const auto reported_jobs = shared_path("vectors/reported.jsonl");
    CHECK(check_known_answers(shaped(), reported_jobs) == 30);
}
