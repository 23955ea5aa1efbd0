#include <algorithm>
#include <random>

#include "host/finder/driver/cores.hpp"
#include "host/finder/driver/record_list.hpp"
#include "host/finder/search/hit_spool.hpp"
#include "host/finder/search/positions.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace isoforge;

TEST_CASE("records keep their order, and sort, whether or not they fit in memory") {
    const std::size_t width = GENERATE(1, 11);
    const std::size_t held = GENERATE(1, 7, 500, 5000);
    const std::size_t count = GENERATE(0, 1000);
    std::mt19937_64 random(width);
    std::vector<std::string> expected(count, std::string(width, 0));
    driver::RecordList list(width, held * width);
    for (std::string& record : expected) {
        std::ranges::generate(record, [&] { return random() % 8 == 0 ? '\xff' : '\0'; });
        list.push_back(record);
    }
    for (int pass = 0; pass < 2; ++pass) {
        std::vector<std::string> visited;
        std::vector<std::string> indexed;
        list.for_each([&](std::string_view record) { visited.emplace_back(record); });
        while (indexed.size() < list.size()) indexed.push_back(list.at(indexed.size()));
        CHECK(visited == expected);
        CHECK(indexed == expected);
        list.sort();
        std::ranges::sort(expected);
    }
    CHECK_THROWS(list.push_back(std::string(width + 1, 0)));
}

TEST_CASE("a spool turns positions back into hits, and knows its first ones unsorted") {
    const std::vector<search::Exponents> hits{{300, 0, 1}, {2, 256, 0}, {2, 1, 9}, {44, 0, 0}};
    driver::PositionList positions;
    for (const search::Exponents& hit : hits) positions.push_back(search::position_of(hit));
    search::HitSpool spool(search::make_space({3, 5, 7}, 1, 999, 8), search::HitSpool::Order::by_exponents);
    spool.add_positions(positions);
    CHECK(spool.at(0) == hits[0]);
    CHECK(spool.first(2) == std::vector{hits[2], hits[1]});
    spool.put_in_order();
    CHECK(spool.first(9) == std::vector{hits[2], hits[1], hits[3], hits[0]});
}

TEST_CASE("the tightest quota of a process's control groups counts, in either version") {
    const test::ScratchDirectory root;
    const auto put = [&](const std::string& name, const std::string& contents) {
        std::filesystem::create_directories((root / name).parent_path());
        test::write_file(root / name, contents);
    };
    CHECK_FALSE(driver::cpu_quota(root / ""));

    put("proc/self/cgroup", "0::/pod/job\n");
    put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    CHECK_FALSE(driver::cpu_quota(root / ""));
    put("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    CHECK(driver::cpu_quota(root / "") == 3U);

    // In a container, the path that the kernel gives may not be mounted.
    put("proc/self/cgroup", "5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK_FALSE(driver::cpu_quota(root / ""));
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    CHECK(driver::cpu_quota(root / "") == 1U);
}
