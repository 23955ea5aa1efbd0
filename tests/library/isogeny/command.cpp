// `isoforge isogeny`.
#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/primes.hpp"
#include "host/toolkit/research/solver.hpp"
#include "tests/library/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

using Arguments = std::vector<std::string>;

// An element of Fp2, or of Fp with no imaginary part.
struct Number {
    Integer real;
    Integer imaginary = 0;

    friend Number operator+(const Number& a, const Number& b) {
        return {a.real + b.real, a.imaginary + b.imaginary};
    }
    friend Number operator*(int k, const Number& a) { return {k * a.real, k * a.imaginary}; }
    friend Number operator*(const Number& a, const Number& b) {
        return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
    }
};

Integer integer_of(const json& value) { return parse_integer(value.get<std::string>()); }
Number number_of(const json& value) {
    return value.is_array() ? Number{integer_of(value[0]), integer_of(value[1])} : Number{integer_of(value)};
}

// In the short Weierstrass model, x a4 / a6 is the same for all isomorphic curves and their twists.
void check_invariants(const json& job, const json& answer) {
    const Integer p = integer_of(job.at("p"));
    const Number a = number_of(answer.at("A"));
    const Number c = number_of(answer.value("c", json("1")));
    const json& wanted = job.at("want").at("invariants");
    REQUIRE(answer.at("images").size() == wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const json& image = answer.at("images")[i];
        REQUIRE((image == "inf") == (wanted[i] == "inf"));
        if (image == "inf") continue;
        const Number gap = 3 * (3 * number_of(image) + a) * (3 * c + -1 * a * a) +
                           number_of(wanted[i]) * a * (9 * c + -2 * a * a);
        REQUIRE((gap.real % p == 0 && gap.imaginary % p == 0));
    }
}

void check_known_answers(Arguments arguments, const Jobs& jobs) {
    arguments.insert(arguments.begin(), "isogeny");
    check_answers(arguments, jobs, [](const json& job, const json& answer) {
        const json& want = job.at("want");
        for (const char* key : {"j", "A", "images"}) {
            if (want.contains(key)) REQUIRE(answer.value(key, json()) == want.at(key));
        }
        if (want.contains("invariants")) check_invariants(job, answer);
        REQUIRE(answer.contains("c") ==
                job.at("name").get<std::string>().ends_with("no-montgomery-codomain"));
    });
}

bool is_job(const json& job) { return job.contains("degree"); }
bool is_one_step(const json& job) { return is_probable_prime(integer_of(job.at("degree"))); }

Jobs those_of(Jobs jobs, bool one_step) {
    std::erase_if(jobs, [&](const json& job) { return is_one_step(job) != one_step; });
    return jobs;
}

void check_every_method(const Jobs& jobs) {
    for (const char* method : {"velu", "sqrt-velu"}) {
        for (const char* threads : {"1", "2", "3", "4", "8"}) {
            check_known_answers({"--method", method, "--threads", threads}, jobs);
        }
    }
}

void check_every_team(const Jobs& jobs) {
    for (const char* threads : {"1", "2", "3", "8"}) {
        check_known_answers({"--strategy", "quick", "--threads", threads}, jobs);
    }
}

void check_every_way(const Jobs& jobs) {
    check_known_answers({}, jobs);
    check_every_method(those_of(jobs, true));
    check_every_team(those_of(jobs, false));
}

void check_every_planner(const Jobs& jobs) {
    for (const char* planner : {"optimal", "pcp", "ccp", "pcs", "ga", "rl", "best", "ilp"}) {
        const Arguments arguments{"--planner", planner, "--iterations", "1", "--threads", "3"};
        if (planner == std::string("ilp") && !strategy::has_solver()) continue;
        check_known_answers(arguments, jobs);
    }
}

Jobs sample_jobs() { return jobs_in(source_path("tests/library/isogeny/jobs.jsonl"), is_job); }

// The large degrees take most of the time, so they are a slow test.
Jobs shared_jobs(bool large) {
    const auto is_wanted = [&](const json& job) {
        return is_job(job) && job.at("name").get<std::string>().starts_with("p1792") == large;
    };
    Jobs jobs = jobs_in(shared_path("vectors/isogeny.jsonl"), is_wanted);
    for (const json& job : jobs_in(shared_path("vectors/reported.jsonl"), is_wanted)) jobs.push_back(job);
    return jobs;
}

json sample_job(const std::string& name) {
    return jobs_in(source_path("tests/library/isogeny/jobs.jsonl"),
                   [&](const json& job) { return job.at("name") == name; })
        .at(0);
}

TEST_CASE("a sample of the known answers") {
    const Jobs jobs = sample_jobs();
    check_every_way(jobs);
    check_known_answers({"--method", "sqrt-velu"}, those_of(jobs, false));
    check_known_answers({"--method", "sqrt-velu", "--repr", "pmns"}, {jobs.back()});
}

TEST_CASE("a schedule from every planner") {
    check_every_planner({sample_job("p431-fp2-2^3*3^2-above00"), sample_job("m127-2^127")});
}

TEST_CASE("a saved schedule runs on its own chain, and on no other") {
    const ScratchDirectory directory;
    const std::string file = directory / "schedule.json";
    const auto save = [&](Arguments arguments) {
        arguments.insert(arguments.begin(),
                         {"strategy", "--method", "quick", "--cores", "3", "--save", file});
        REQUIRE(run_isoforge(arguments).status == 0);
    };
    const auto refuse = [&](json job, const char* cause) {
        job["mentions"] = cause;
        check_refusals({"isogeny", "--strategy", file}, {job});
    };
    const json long_job = sample_job("m127-2^127");
    const json mixed_job = sample_job("p431-fp2-2^3*3^2-above00");

    save({"--leaves", "64", "--mul", "3", "--iso", "2", "--push", "5", "--ladder", "200", "--lanes",
          "2,3,3,3"});
    for (const char* threads : {"1", "2", "8"})
        check_known_answers({"--strategy", file, "--threads", threads}, {long_job});
    refuse(mixed_job, "it has 64 leaves, and this degree has the 4 steps 4*3^2*2");

    save({"--chain", "2:1:1,3:3:2,4:3:3,3:3:2", "--keep-order"});
    check_known_answers({"--strategy", file}, {mixed_job});
    refuse(sample_job("j1728-degree-420"), "another chain");

    CHECK_THAT(run_isoforge({"isogeny", "--strategy", "fastest"}).err, mentions("neither a file nor one of"));
}

TEST_CASE("the known answers on primes of up to 1024 bits", "[shared]") {
    const Jobs jobs = shared_jobs(false);
    check_known_answers({"--threads", "1"}, jobs);
    check_every_method(those_of(jobs, true));
}

TEST_CASE("the known answers at 1792 bits", "[.large]") { check_every_way(shared_jobs(true)); }

TEST_CASE("the known chains, on any threads and from every planner", "[.planners]") {
    const Jobs jobs = those_of(shared_jobs(false), false);
    check_every_team(jobs);
    check_every_planner(jobs);
}

TEST_CASE("the known refusals", "[shared]") {
    const json causes{{"composite p", "not prime"},
                      {"ext 2 with p = 1 mod 4", "1 mod 4"},
                      {"coordinate >= p", "not below p"},
                      {"singular curve", "singular"},
                      {"kernel of wrong order", "order"}};
    Jobs jobs = jobs_in(shared_path("vectors/isogeny-refused.jsonl"), is_job);
    for (json& job : jobs) {
        const bool is_even = integer_of(job.at("p")) % 2 == 0;
        job["mentions"] = is_even ? json("is even") : causes.at(job.at("why").get<std::string>());
    }
    for (const char* method : {"velu", "sqrt-velu"}) check_refusals({"isogeny", "--method", method}, jobs);
    for (const char* threads : {"1", "2", "3", "8"}) {
        check_refusals({"isogeny", "--strategy", "quick", "--threads", threads}, jobs);
    }
}

json answer_to(const std::string& job) { return json::parse(run_isoforge({"isogeny"}, job).out); }

// The values of j are PARI/GP's.
TEST_CASE("a walk goes on from a curve that has no Montgomery model") {
    CHECK(answer_to(R"({"p":419,"A":269,"c":174,"kernel":0,"degree":2})").at("j") == "0x162");
    const json odd = answer_to(R"({"p":419,"A":269,"c":174,"kernel":3,"push":[3,0]})");
    CHECK(odd.at("j") == "0x120");
    CHECK(odd.at("c") == "0x1a2");
    CHECK(odd.at("images") == json{"inf", "0x0"});

    json identity = odd;
    identity.update({{"p", 419}, {"kernel", "inf"}, {"degree", 1}, {"push", odd.at("images")}});
    CHECK(answer_to(identity.dump()) == odd);
}

TEST_CASE("without a degree, it is the order of the kernel") {
    const Outcome outcome = run_isoforge({"isogeny", "--p", "419", "--A", "0", "--kernel", "215"});
    CHECK(json::parse(outcome.out) == answer_to(R"({"p":419,"A":0,"kernel":215,"degree":14})"));
    CHECK_THAT(outcome.err, mentions("order of the kernel, 14"));

    Jobs jobs = sample_jobs();
    std::erase_if(jobs, [](const json& job) {
        return (integer_of(job.at("p")) + 1) % integer_of(job.at("degree")) != 0;
    });
    for (json& job : jobs) job.erase("degree");
    check_known_answers({}, jobs);
    check_refusals({"isogeny"},
                   {{{"p", "2^255-19"}, {"A", 486662}, {"kernel", 9}, {"mentions", "has no \"degree\""}}});
}

TEST_CASE("two bare numbers in Fp2 are two points, with a warning") {
    const auto push = [](const char* points) {
        return run_isoforge({"isogeny", "--p", "431", "--ext", "2", "--A", "0", "--kernel", "170,0",
                             "--degree", "3", "--backend", "cpu", "--push", points});
    };
    const Outcome bare = push("211,148");
    CHECK(bare.out == push("[[211,0],[148,0]]").out);
    CHECK_THAT(bare.err, mentions("[[211,148]]") && mentions("[[211,0],[148,0]]"));
    for (const char* one : {"[[211,148]]", "148*i + 211", "[(211, 148)]"}) {
        const Outcome outcome = push(one);
        CHECK(json::parse(outcome.out).at("images").dump() == R"([["0x8","0x56"]])");
        CHECK(outcome.err.empty());
    }
}

TEST_CASE("an error names its cause") {
    const auto job_with = [](const char* key, const json& value, const char* cause) {
        json job{{"p", "419"}, {"A", "0x127"}, {"kernel", "0xf0"}, {"degree", "3"}, {"mentions", cause}};
        job[key] = value;
        return job;
    };
    check_refusals({"isogeny"}, {job_with("A", "417", "singular"), job_with("A", "419", "not below p"),
                                 job_with("push", json::array({"1", "420"}), "not below p"),
                                 job_with("C", "2", "ambiguous"), job_with("c", "0", "singular"),
                                 job_with("kernel", "0", "order"), job_with("degree", "5", "order"),
                                 job_with("degree", "2^61-1", "limit"), job_with("degree", "6", "order"),
                                 job_with("degree", "1", "order"), job_with("degree", "0", "not positive")});
    json large = job_with("degree", "3*67108879", "a prime factor past the limit");
    large["p"] = "2^127-1";
    check_refusals({"isogeny"}, {large});
}

}  // namespace
}  // namespace isoforge::test
