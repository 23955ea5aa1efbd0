// `isoforge isogeny`, at odd prime degrees.
#include "host/number/expression.hpp"
#include "host/number/primes.hpp"
#include "tests/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

bool has_odd_prime_degree(const json& job) {
    if (!job.contains("degree")) return false;
    const Integer degree = parse_integer(job.at("degree").get<std::string>());
    return degree != 2 && is_probable_prime(degree);
}

void check_known_answers(const std::vector<std::string>& arguments, const Jobs& jobs) {
    check_answers(arguments, jobs, [](const json& job, const json& answer) {
        for (const char* key : {"j", "A", "images"})
            REQUIRE(answer.value(key, json()) == job.at("want").at(key));
    });
}

void check_every_way(const Jobs& jobs) {
    check_known_answers({"isogeny"}, jobs);
    for (const char* method : {"velu", "sqrt-velu"}) {
        for (const char* threads : {"1", "2", "3", "4", "8"}) {
            check_known_answers({"isogeny", "--method", method, "--threads", threads}, jobs);
        }
    }
}

// The large degrees take most of the time, so they are a slow test.
Jobs shared_jobs(bool large) {
    return jobs_in(shared_path("vectors/isogeny.jsonl"), [&](const json& job) {
        return has_odd_prime_degree(job) && (job.at("name").get<std::string>().starts_with("p1792")) == large;
    });
}

TEST_CASE("a sample of the known answers") {
    const Jobs jobs = jobs_in(source_path("tests/isogeny/jobs.jsonl"), has_odd_prime_degree);
    check_every_way(jobs);
    check_known_answers({"isogeny", "--method", "sqrt-velu", "--repr", "pmns"}, {jobs.back()});
}

TEST_CASE("the known answers on primes of up to 1024 bits", "[shared]") {
    check_every_way(shared_jobs(false));
}

TEST_CASE("the known answers at 1792 bits", "[.large]") { check_every_way(shared_jobs(true)); }

TEST_CASE("the known refusals", "[shared]") {
    const json causes{{"composite p", "not prime"},
                      {"ext 2 with p = 1 mod 4", "1 mod 4"},
                      {"coordinate >= p", "not below p"},
                      {"singular curve", "singular"},
                      {"kernel of wrong order", "order"}};
    Jobs jobs = jobs_in(shared_path("vectors/isogeny-refused.jsonl"), has_odd_prime_degree);
    for (json& job : jobs) job["mentions"] = causes.at(job.at("why").get<std::string>());
    for (const char* method : {"velu", "sqrt-velu"}) check_refusals({"isogeny", "--method", method}, jobs);
}

TEST_CASE("an error names its cause") {
    const auto job_with = [](const char* key, const json& value, const char* cause) {
        json job{{"p", "419"}, {"A", "0x127"}, {"kernel", "0xf0"}, {"degree", "3"}, {"mentions", cause}};
        job[key] = value;
        return job;
    };
    check_refusals({"isogeny"}, {job_with("A", "417", "singular"), job_with("A", "419", "not below p"),
                                 job_with("push", json::array({"1", "420"}), "not below p"),
                                 job_with("kernel", "0", "order"), job_with("degree", "5", "order"),
                                 job_with("degree", "2^61-1", "limit")});
}

}  // namespace
}  // namespace isoforge::test
