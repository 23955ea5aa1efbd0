#include "cuda/search/capacity.hpp"
#include "cuda/search/kernels.hpp"
#include "cuda/search/searcher.hpp"
#include "host/finder/cheapest/work_list.hpp"
#include "host/finder/cheapest/worker.hpp"
#include "host/finder/driver/driver.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/finder/search/run.hpp"
#include "tests/finder/search/oracle.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

using namespace isoforge;
using namespace isoforge::search;

namespace {

std::vector<gpu::DeviceInfo> devices() {
    const gpu::Inventory inventory = gpu::visible_devices();
    INFO(inventory.why_none);
    REQUIRE_FALSE(inventory.devices.empty());
    return inventory.devices;
}

// The simulator runs about a thousand times fewer candidates in a test.
double scaled(double simulated_amount) {
    return devices()[0].simulated() ? simulated_amount : 1000 * simulated_amount;
}

test::KnownSpace by_cpu(const Space& space) {
    return {space.description(), space, 0, find_hits(space, cpu_searchers(Method::brute, 2))};
}

}  // namespace

TEST_CASE("the GPU finds the known hits") {
    const Searchers sieve = gpu_searchers(Method::sieve, devices());
    const Searchers brute = gpu_searchers(Method::brute, devices());
    for (const auto& known : test::known_spaces(scaled(2e9))) test::check_hits(known, sieve);
    for (const auto& known : test::known_spaces(scaled(6e5))) test::check_hits(known, brute);
}

TEST_CASE("the GPU agrees with the CPU on random spaces", "[sanitize]") {
    const Searchers searchers =
        gpu_searchers(GENERATE(Method::sieve, Method::brute, Method::euclid), devices());
    std::mt19937_64 random(99);
    for (int round = 0; round < 12; ++round)
        test::check_hits(by_cpu(test::random_space(random, 2e4)), searchers);
    for (const unsigned word_bits : {32, 64})
        test::check_hits(by_cpu(test::space_around_zero_limb(random, word_bits, 5e4)), searchers);
}

TEST_CASE("the GPU's sieve agrees with the CPU on spaces that fill its boxes") {
    const Searchers sieve = gpu_searchers(Method::sieve, devices());
    std::mt19937_64 random(5);
    for (int round = 0; round < 8; ++round) {
        Space space = test::random_space(random, std::min(scaled(1e6), 3e7));
        space.word_bits = 16;
        test::check_hits(by_cpu(space), sieve);
        test::check_hits(by_cpu(test::space_around_zero_limb(random, 32 << round % 2, 2e6)), sieve);
    }
}

TEST_CASE("the GPU agrees with the CPU on a long space, and on the cheapest primes") {
    const Searchers sieve = gpu_searchers(Method::sieve, devices());
    test::check_hits(by_cpu(make_space({3, 5, 7}, 1020, 1022, 16)), sieve);

    const cheapest::PrimeGoal goal = cheapest::make_goal({374, 382}, {380, 390}, false, 16);
    const auto cheapest_on = [&](const Searchers& searchers) {
        cheapest::CheapestWorkList work(goal, {.top = 4});
        driver::drive(work, cheapest::workers_for(goal, searchers), false);
        std::vector<std::string> primes;
        for (const moduli::Shape& prime : work.result(1).primes) primes.push_back(prime.expression());
        return primes;
    };
    CHECK(cheapest_on(sieve) == cheapest_on(cpu_searchers(Method::sieve, 1)));
}

TEST_CASE("a full buffer loses nothing", "[sanitize]") {
    const std::size_t capacity = GENERATE(1, 200);
    const test::KnownSpace known = test::enumerate(make_space({3, 5, 7, 11}, 100, 110, 8));
    REQUIRE(known.hits.size() > 10 * capacity);
    test::check_hits(known, gpu_searchers(Method::sieve, devices(), capacity));
}

TEST_CASE("no setting changes the hits") {
    std::vector<gpu::DeviceInfo> tuned = devices();
    const char* const settings = GENERATE("search_streams=1,search_warps=64,search_list_kb=1,search_walk=1",
                                          "search_warps=1,search_anchor_cost=1000,search_survivor_cost=1");
    for (gpu::DeviceInfo& device : tuned) device.tuning = device.tuning.with(settings);
    const Searchers searchers = gpu_searchers(Method::sieve, tuned);
    CHECK(searchers.size() == tuned.size() * tuned[0].tuning.search_streams);
    test::check_hits(by_cpu(make_space(odd_primes_up_to(53), 40, 44, 16, 27)), searchers);
}

// On a simulated T4, RTX 3090 and H100.
TEST_CASE("the walk's stack leaves room for the warps of each GPU", "[.][consumer]") {
    std::vector<std::pair<unsigned, unsigned>> slots_and_warps;
    for (const gpu::DeviceInfo& device : devices()) {
        gpu::make_current(device.ordinal);
        const auto warps_with = [](std::size_t bytes) {
            return resident_search_warps(Method::sieve, 32, bytes);
        };
        const unsigned slots = gpu_capacity(make_space({3, 5}, 353, 479, 32), device, warps_with).slots;
        slots_and_warps.emplace_back(slots, warps_with(slots * warp_slot_bytes(15)));
    }
    CHECK(slots_and_warps == decltype(slots_and_warps){{2, 11}, {2, 15}, {3, 26}});
}

TEST_CASE("the command names its GPU, and prints what the CPU prints") {
    const auto search_on = [](const char* backend) {
        return test::run_isoforge(
            {"search", "--smooth", "7", "--bits", "353:479", "--word", "16", "--csv", "--backend", backend});
    };
    const test::Outcome outcome = search_on("auto");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, test::mentions(devices()[0].name));
    CHECK(outcome.out == search_on("cpu").out);
}
