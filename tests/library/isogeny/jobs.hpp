// Files of jobs, run through the program.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace isoforge::test {

using Jobs = std::vector<nlohmann::json>;

template <class Predicate>
Jobs jobs_in(const std::filesystem::path& path, const Predicate& is_wanted) {
    Jobs jobs;
    for (const std::string& line : lines_of(read_file(path))) {
        if (auto job = nlohmann::json::parse(line); is_wanted(job)) jobs.push_back(std::move(job));
    }
    return jobs;
}

// Calls check(job, answer) for each. The status must be 2 if any answer is an error, and 0 if not.
template <class Check>
void check_answers(const std::vector<std::string>& arguments, const Jobs& jobs, const Check& check) {
    REQUIRE_FALSE(jobs.empty());
    std::string input;
    for (const nlohmann::json& job : jobs) input += job.dump() + "\n";
    const Outcome outcome = run_isoforge(arguments, input);
    const std::vector<std::string> answers = lines_of(outcome.out);
    REQUIRE(answers.size() == jobs.size());
    CHECK(outcome.status == (outcome.out.find("\"error\"") == std::string::npos ? 0 : 2));
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        INFO(nlohmann::json(arguments) << " on " << jobs[i].value("name", jobs[i].dump()));
        check(jobs[i], nlohmann::json::parse(answers[i]));
    }
}

// For jobs that say under "mentions" what their error must.
inline void check_refusals(const std::vector<std::string>& arguments, const Jobs& jobs) {
    check_answers(arguments, jobs, [](const nlohmann::json& job, const nlohmann::json& answer) {
        CHECK_THAT(answer.value("error", ""), mentions(job.at("mentions")));
    });
}

}  // namespace isoforge::test
