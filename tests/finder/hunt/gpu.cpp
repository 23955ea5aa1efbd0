#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/hunt/prober.hpp"
#include "host/finder/hunt/cpu/prober.hpp"
#include "tests/support/catch.hpp"

using namespace isoforge;
using namespace isoforge::hunt;

TEST_CASE("the GPU finds the hits that the CPU finds, in their order", "[sanitize]") {
    const gpu::Inventory inventory = gpu::visible_devices();
    REQUIRE_FALSE(inventory.devices.empty());
    CHECK_NOTHROW(check_against_cpu(inventory.devices, Sampling::divisors));

    // With one zero 16-bit word, the suspects overflow the first buffer.
    const unsigned zero_words = GENERATE(1, 2);
    SamplingPlan plan(
        {search::make_space(search::odd_primes_up_to(61), 250, 256, 16, 27), zero_words, false, {}}, 9,
        Sampling::divisors);
    plan.v.resize(3 * list_step);
    plan.t.resize(zero_words == 1 ? 256 : 2048);
    const auto shared_plan = std::make_shared<const SamplingPlan>(plan);
    const std::vector<Hit> expected = cpu_hunters(shared_plan, 1)[0]->run(5, 3);
    CHECK(expected.size() > (zero_words == 1 ? 1024 : 10));
    std::vector<gpu::DeviceInfo> devices = inventory.devices;
    for (const char* settings :
         {"hunt_streams=1,hunt_block_warps=1", "hunt_block_warps=2", "hunt_block_warps=4"}) {
        for (gpu::DeviceInfo& device : devices) device.tuning = device.tuning.with(settings);
        for (const auto& hunter : gpu_hunters(shared_plan, devices, 1))
            CHECK((hunter->run(5, 3) == expected));
    }
}

TEST_CASE("the GPU expands fractions as the CPU does", "[sanitize]") {
    std::vector<gpu::DeviceInfo> devices = gpu::visible_devices().devices;
    REQUIRE_FALSE(devices.empty());
    CHECK_NOTHROW(check_against_cpu(devices, Sampling::fractions));

    SamplingPlan plan({search::make_space(search::odd_primes_up_to(251), 740, 766, 16, 27), 3, false, {}}, 9,
                      Sampling::fractions);
    REQUIRE(plan.expansion.phase_count == Expansion::most_phases);
    plan.v.resize(3 * list_step);
    plan.t.resize(128);
    plan.tops.resize(2);
    const auto shared_plan = std::make_shared<const SamplingPlan>(std::move(plan));
    const std::vector<Hit> expected = cpu_hunters(shared_plan, 1)[0]->run(5, 2);
    CHECK_FALSE(expected.empty());
    for (const char* settings : {"hunt_block_warps=1", "hunt_block_warps=4"}) {
        for (gpu::DeviceInfo& device : devices) device.tuning = device.tuning.with(settings);
        CHECK((gpu_hunters(shared_plan, devices, 1).back()->run(5, 2) == expected));
    }
}

// On a simulated RTX 3090, whose multiprocessors hold 48 warps but only 16 blocks.
TEST_CASE("blocks grow where those of one warp cannot fill a GPU", "[.][consumer]") {
    CHECK(best_probe_block_warps({}) > 1);
}
