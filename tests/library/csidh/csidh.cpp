// <isoforge/csidh.hpp> and `isoforge csidh`.
#include <isoforge/csidh.hpp>
#include <set>

#include "tests/library/curve/supersingular.hpp"
#include "tests/library/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

Field field_of(const char* prime) {
    return Field(bytes_of(parse_prime(prime)), {.skip_primality_test = true});
}

bool is_csidh_job(const json& job) { return job.contains("exponents"); }

void check_known_answers(const Jobs& jobs, const char* variant, const char* method, const char* threads) {
    check_answers({"csidh", "--variant", variant, "--method", method, "--threads", threads}, jobs,
                  [](const json& job, const json& answer) {
                      CHECK(answer.value("result", "invalid") == job.at("want").get<std::string>());
                  });
}

Jobs shared_jobs() {
    Jobs jobs = jobs_in(shared_path("vectors/csidh.jsonl"), is_csidh_job);
    for (const json& job : jobs_in(shared_path("vectors/reported.jsonl"), is_csidh_job)) jobs.push_back(job);
    return jobs;
}

TEST_CASE("a sample of the known answers") {
    const Jobs jobs = jobs_in(source_path("tests/library/csidh/jobs.jsonl"), is_csidh_job);
    check_known_answers(jobs, "fast", "sqrt-velu", "3");
    check_known_answers(jobs, "constant-time", "velu", "1");
}

TEST_CASE("all the known answers", "[shared]") {
    check_known_answers(shared_jobs(), GENERATE("fast", "constant-time"), "auto", "2");
}

TEST_CASE("all the known answers, by both methods on any threads", "[.large]") {
    for (const char* method : {"velu", "sqrt-velu"}) {
        for (const char* threads : {"1", "2", "3", "4", "8"})
            check_known_answers(shared_jobs(), "fast", method, threads);
        check_known_answers(shared_jobs(), "constant-time", method, "2");
    }
}

// Alice uses one variant and Bob the other.
void check_exchange(const char* prime, std::uint32_t bound) {
    const Field field = field_of(prime);
    Csidh alice(field, {ISOFORGE_CSIDH_FAST, bound, 2});
    Csidh bob(field, {ISOFORGE_CSIDH_CONSTANT_TIME, bound});
    const Csidh::Secret a = alice.generate_secret();
    const Csidh::Secret b = bob.generate_secret();
    CHECK(a != b);
    const Csidh::Key shared = alice.act(bob.public_key(b), a);
    CHECK(bob.act(alice.public_key(a), b) == shared);
    CHECK(shared != Csidh::Key(shared.size()));
}

TEST_CASE("an exchange agrees") {
    check_exchange("csidh-512", 5);
    check_exchange("csidh-1024", 1);
}

TEST_CASE("a step and its inverse on the largest prime", "[.large]") {
    Csidh csidh(field_of("csidh-9216"), {ISOFORGE_CSIDH_FAST});
    Csidh::Secret secret(838);
    secret[400] = secret[837] = 1;
    const Csidh::Key key = csidh.public_key(secret);
    CHECK(key != Csidh::Key(key.size()));
    secret[400] = secret[837] = -1;
    CHECK(csidh.act(key, secret) == Csidh::Key(key.size()));
}

TEST_CASE("secrets fill their range and stay within it") {
    Csidh csidh(field_of("csidh-512"), {.bound = 2});
    std::set<int> seen;
    for (int i = 0; i < 10; ++i) {
        for (const int exponent : csidh.generate_secret()) seen.insert(exponent);
    }
    CHECK(seen == std::set{-2, -1, 0, 1, 2});
    CHECK(csidh.primes().back() == 587);
    CHECK_THROWS_WITH(csidh.public_key(Csidh::Secret(74, -3)), mentions("bound"));
    CHECK_THROWS_WITH(csidh.public_key(Csidh::Secret(73)), mentions("length"));
    CHECK_THROWS_WITH(csidh.validate(Bytes(63)), mentions("length"));
    CHECK_THROWS_WITH(csidh.validate(Bytes(64, 0xff)), mentions("not below p"));
}

TEST_CASE("a generated key is valid, and is what its exponents give") {
    const json pair = json::parse(run_isoforge({"csidh", "--op", "keygen"}).out);
    const json answer{{"result", pair.at("result")}};
    CHECK(json::parse(run_isoforge({"csidh"}, pair.dump()).out) == answer);
    CHECK(json::parse(run_isoforge({"csidh", "--op", "validate", "--A", pair.at("result")}).out) == answer);
    CHECK(run_isoforge({"csidh", "--params", "419", "--exponents", "-1,0,0"}).out ==
          "{\"result\":\"0x105\"}\n");
}

TEST_CASE("a public key by another name is never taken for the starting curve") {
    for (const char* job :
         {R"({"params":419,"a":158,"exponents":[1,0,0]})", R"({"p":419,"A":158,"pk":0,"sk":[1,0,0]})"})
        CHECK(run_isoforge({"csidh"}, job).out == "{\"result\":\"0x19a\"}\n");
    const auto job_with = [](const char* key, const json& value, const char* cause = "") {
        return json{{"params", 419}, {"exponents", {1, 0, 0}}, {key, value}, {"mentions", cause}};
    };
    for (const char* key : {"pk", "PK", "key", "public_key", "peer", "curve", "pkA", "pk_A", "their_pk",
                            "A_pub", "A0", "montgomery_A"})
        check_refusals({"csidh"}, {job_with(key, 158, "call it \"A\"")});
    check_refusals({"csidh"}, {job_with("c", 174, "Montgomery")});
    for (const char* key : {"A", "a", "pk", "key", "their_pk"})
        check_refusals({"csidh"}, {job_with(key, nullptr, "is null")});
    for (const char* key : {"_A", "key_id", "published", "is_a_test", "expected_pk", "Alice"})
        CHECK(run_isoforge({"csidh"}, job_with(key, 158).dump()).out == "{\"result\":\"0x9e\"}\n");
    CHECK_THAT(run_isoforge({"csidh"}, job_with("peer_name", "Bob").dump()).err, mentions("is ignored"));
    CHECK_THAT(run_isoforge({"csidh"}, job_with("op", "keygen").dump()).err,
               mentions("'exponents' is ignored"));
}

TEST_CASE("exponents without commas get a hint") {
    for (const char* exponents : {"1 -2 3", "1 -2 -3"})
        CHECK_THAT(run_isoforge({"csidh", "--params", "419", "--exponents", exponents}).err,
                   mentions("needs commas"));
}

TEST_CASE("an error names its cause") {
    const auto job_with = [](const char* key, const json& value, const char* cause) {
        json job{{"params", "419"}, {"exponents", {1, -2, 3}}, {"mentions", cause}};
        job[key] = value;
        return job;
    };
    check_refusals({"csidh"},
                   {job_with("A", "1", "not a supersingular"), job_with("A", "2", "is singular"),
                    job_with("A", "419", "not below p"), job_with("exponents", {1, 2}, "needs 3"),
                    job_with("exponents", {1, 2, 65537}, "limit"), job_with("bound", 2, "bound"),
                    job_with("params", "127", "not all of them 2"), job_with("params", "13", "4 times"),
                    job_with("params", "3", "4 times"), job_with("op", "sign", "keygen")});
}

}  // namespace
}  // namespace isoforge::test
