// `isoforge csidh` on other primes, in batched key spaces, and with the keys of other libraries.
#include "tests/library/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

bool has_peer_bytes(const json& job) { return job.contains("peer_secret"); }

Jobs ctidh_sample() {
    return jobs_in(source_path("tests/library/csidh/ctidh.jsonl"), std::mem_fn(&json::is_object));
}

json answer_of(const std::vector<std::string>& arguments, const json& job) {
    return json::parse(run_isoforge(arguments, job.dump()).out);
}

json peer_job(const json& job) {
    return {{"params", job.at("params")},
            {"secret", job.at("peer_secret")},
            {"key", job.at("peer_key")},
            {"want", job.at("peer_result")}};
}

void check_ctidh_answers(const Jobs& jobs) {
    const auto check = [](const json& job, const json& answer) {
        CHECK(answer.value("result", "invalid") == job.at("want").get<std::string>());
    };
    check_answers({"csidh", "--variant", "constant-time", "--threads", "2"}, jobs, check);
    Jobs theirs;
    Jobs others;
    for (const json& job : jobs)
        has_peer_bytes(job) ? theirs.push_back(peer_job(job)) : others.push_back(job);
    check_answers({"csidh", "--keys", "highctidh", "--threads", "1"}, theirs, check);
    check_answers({"csidh", "--threads", "1"}, others, check);
}

TEST_CASE("a sample of the known answers of CTIDH and of other primes") {
    check_ctidh_answers(ctidh_sample());
}

TEST_CASE("all the known answers of CTIDH and of other primes", "[.large]") {
    check_ctidh_answers(jobs_in(shared_path("vectors/ctidh.jsonl"), std::mem_fn(&json::is_object)));
}

TEST_CASE("keys are imported and exported") {
    const json known = ctidh_sample().front();
    const json ours{{"exponents", known.at("exponents")}, {"A", known.at("A")}};
    const json theirs{{"secret", known.at("peer_secret")}, {"key", known.at("peer_key")}};
    const auto convert = [](const char* library, const char* op, json job) {
        job["op"] = op;
        return answer_of({"csidh", "--keys", library}, job);
    };
    CHECK(convert("highctidh", "import", theirs) == ours);
    CHECK(convert("highctidh", "export", ours) == theirs);
    CHECK_THAT(convert("circl", "export", ours).value("error", ""), mentions("-8 to 7"));

    json pair = convert("circl", "keygen", json::object());
    CHECK(pair.at("secret").get<std::string>().size() == 74);
    const json imported =
        convert("circl", "import", {{"secret", pair.at("secret")}, {"key", pair.at("result")}});
    CHECK(answer_of({"csidh"}, {{"exponents", imported.at("exponents")}}).at("result") == imported.at("A"));
}

TEST_CASE("a planned space serves later jobs") {
    constexpr const char* prime = "2^3*3*5^2*7*11*13*17*41-1";
    json job =
        answer_of({"csidh"}, {{"params", prime}, {"op", "space"}, {"bits", 16}, {"primes", {3, 7, 11, 41}}});
    CHECK(job.at("bits") >= 16);
    json again = job;
    again.update({{"params", prime}, {"op", "space"}});
    CHECK(answer_of({"csidh"}, again) == job);
    again["bits"] = 15;
    CHECK(answer_of({"csidh"}, again).contains("error"));
    job.erase("bits");
    job.update({{"params", prime}, {"op", "keygen"}});
    const json pair = answer_of({"csidh", "--variant", "constant-time"}, job);
    job.update({{"op", "act"}, {"exponents", pair.at("exponents")}});
    CHECK(answer_of({"csidh"}, job).at("result") == pair.at("result"));
}

TEST_CASE("an error in a key space names its cause") {
    const auto job_with = [](json job, const char* cause) {
        job.emplace("params", 419);
        job.emplace("exponents", json{1, -2, 3});
        job["mentions"] = cause;
        return job;
    };
    check_refusals(
        {"csidh"},
        {job_with({{"batches", {2, 1}}, {"bounds", {2, 3}}}, "primes 3 to 5 add up to 3"),
         job_with({{"bounds", {1, 1, 3}}}, "of the prime 5"),
         job_with({{"batches", {2, 2}}, {"bounds", {3, 3}}}, "add up to 4, and there are 3 primes"),
         job_with({{"batches", {2, 1}}, {"bounds", {3, 3, 3}}}, "3, for 2 batches"),
         job_with({{"batches", {3, 0}}, {"bounds", {3, 3}}}, "batches[1]"),
         job_with({{"batches", {2, 1}}}, "need \"bounds\""), job_with({{"primes", {3, 5, 11}}}, "11 is not"),
         job_with({{"primes", {5, 3, 7}}}, "ascending"), job_with({{"op", "space"}, {"bits", 33}}, "1 to 32"),
         job_with({{"params", "ctidh-512"}, {"bound", 5}}, "of its own"),
         job_with({{"params", "ctidh-512"}, {"exponents", std::vector(74, 5)}}, "outside the key space"),
         job_with({{"params", 839}, {"A", 6}}, "outside the orbit")});
}

TEST_CASE("a key in another encoding is named as that") {
    const json known = ctidh_sample().front();
    const std::string bytes = known.at("peer_key");
    const auto with = [](json job, const char* key, const json& value,
                         const char* cause = "another encoding") {
        job.update({{key, value}, {"mentions", cause}});
        return job;
    };
    const json ours{{"params", "ctidh-512"}, {"exponents", known.at("exponents")}};
    check_refusals({"csidh"}, {with(ours, "A", bytes), with(ours, "A", "0x" + bytes),
                               with({{"params", "ctidh-512"}}, "secret", known.at("peer_secret"))});

    const json theirs{{"secret", known.at("peer_secret")}};
    check_refusals(
        {"csidh", "--keys", "highctidh"},
        {with(theirs, "key", "06" + std::string(126, '0')), with(theirs, "secret", std::string(74, '0')),
         with(theirs, "key", "05" + std::string(126, '0'), "not a supersingular"),
         with(theirs, "key", "06", "has 64"), with(theirs, "key", "0g", "hexadecimal"),
         with(theirs, "A", known.at("A"), "call it \"key\""), with(theirs, "their_pk", bytes, "call it"),
         with(theirs, "key", nullptr, "is null")});
    check_refusals(
        {"csidh", "--keys", "circl"},
        {with(theirs, "key", bytes), with({{"params", 419}, {"op", "keygen"}}, "bound", 8, "at most 7")});
}

}  // namespace
}  // namespace isoforge::test
