#include <fmt/format.h>
#include <openssl/evp.h>

#include "bench/sqisign/samples.hpp"
#include "host/library/protocols/sqisign/shake.hpp"
#include "tests/library/isogeny/jobs.hpp"
#include "tests/support/allocations.hpp"

namespace isoforge::test {
namespace {

using bench::SignedSample;
using bench::sqisign_field;
using bench::sqisign_samples;

// In a signature of level 1.
constexpr std::size_t backtracking_at = 64;
constexpr std::size_t short_steps_at = 65;
constexpr std::size_t matrix_at = 66;
constexpr std::size_t entry_bytes = 16;

// One for each byte of the key and the signed message, with a bit of it flipped.
std::vector<SignedSample> alterations_of(const SignedSample& valid) {
    std::vector<SignedSample> altered;
    for (const auto part : {&SignedSample::key, &SignedSample::signed_message}) {
        for (std::size_t i = 0; i < (valid.*part).size(); ++i)
            (altered.emplace_back(valid).*part)[i] ^= 1U << i % 3;
    }
    return altered;
}

TEST_CASE("SHAKE256 agrees with OpenSSL's at every length") {
    std::vector<std::uint8_t> text;
    for (; text.size() < 300; text.push_back(static_cast<std::uint8_t>(text.size() * 37))) {
        std::array<std::uint8_t, 32> ours{};
        std::array<std::uint8_t, 32> theirs{};
        sqisign::shake256(ours,
                          {std::span(text).first(text.size() / 3), std::span(text).subspan(text.size() / 3)});
        const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                              EVP_MD_CTX_free);
        EVP_DigestInit_ex(context.get(), EVP_shake256(), nullptr);
        EVP_DigestUpdate(context.get(), text.data(), text.size());
        EVP_DigestFinalXOF(context.get(), theirs.data(), theirs.size());
        CHECK(ours == theirs);
    }
}

TEST_CASE("valid signatures verify without allocating") {
    const int level = GENERATE(1, 3, 5);
    const std::uint32_t threads = GENERATE(1, 2);
    const Field field =
        sqisign_field(level, level == 1 && threads == 1 ? ISOFORGE_KERNELS_PORTABLE : ISOFORGE_KERNELS_AUTO);
    const std::vector<SignedSample> samples = sqisign_samples(level);
    Sqisign verifier(field, {.threads = threads, .signatures = GENERATE(0U, 1000U)});
    CHECK(verifier.sizes().public_key == samples[0].key.size());
    for (const SignedSample& sample : samples) {
        bool is_valid = false;
        CHECK(bytes_allocated_by([&] { is_valid = verifier.verify(sample.job(field)); }) == 0);
        CHECK(is_valid);
    }
}

TEST_CASE("the largest verifier holds under 2 MB") {
    const Field field = sqisign_field(5);
    const std::size_t bytes = bytes_held_by([&] { return Sqisign(field, {.threads = 2}); });
    CHECK(bytes > 100'000);
    CHECK(bytes < 2'000'000);
}

TEST_CASE("a change of any byte is refused, and in bulk with the same status") {
    const Field field = sqisign_field(1);
    const std::vector<SignedSample> samples = sqisign_samples(1);
    const std::vector<SignedSample> altered = alterations_of(samples[4]);
    Sqisign verifier(field, {.signatures = altered.size()});
    std::vector<SqisignJob> jobs;
    std::vector<isoforge_status> statuses;
    for (std::size_t i = 0; i < altered.size(); ++i) {
        statuses.push_back(verifier.status(jobs.emplace_back(altered[i].job(field))));
        CHECK(statuses.back() != ISOFORGE_OK);
        if (i % 7 != 0) continue;
        jobs.push_back(samples[i % samples.size()].job(field));
        statuses.push_back(ISOFORGE_OK);
    }
    // Without IFMA, only the portable lanes put a signature in each lane. They are slow, so they get a
    // sample.
    SqisignBulk portable(field, {.lanes = ISOFORGE_LANES_PORTABLE_52});
    CHECK(portable.statuses(std::span(jobs).subspan(140, 24)) == std::vector(&statuses[140], &statuses[164]));
    SqisignBulk bulk(field, {.threads = 2});
    CHECK(bulk.statuses(jobs) == statuses);
    for (const std::size_t count : {0, 1, 9, 17}) {
        CHECK(bulk.statuses(std::span(jobs).last(count)) ==
              std::vector(statuses.end() - static_cast<int>(count), statuses.end()));
    }
}

TEST_CASE("every level verifies in bulk, and the first refusal is returned") {
    const int level = GENERATE(1, 3, 5);
    const Field field = sqisign_field(level);
    const std::vector<SignedSample> samples = sqisign_samples(level);
    std::vector<SqisignJob> jobs(8);
    for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i] = samples[i % samples.size()].job(field);
    jobs[6].signature = nullptr;
    --jobs[7].public_length;
    std::vector<isoforge_status> statuses(jobs.size(), ISOFORGE_INTERNAL_ERROR);
    SqisignBulk bulk(field);
    CHECK(isoforge_sqisign_bulk_verify(bulk, statuses.data(), jobs.data(), jobs.size()) ==
          ISOFORGE_NULL_POINTER);
    CHECK(std::ranges::count(statuses, ISOFORGE_OK) == 6);
    CHECK(statuses[7] == ISOFORGE_WRONG_LENGTH);
}

// With the identity as its matrix, a signature has the right orders for more of the checks.
TEST_CASE("lengths at their limits are refused") {
    const Field field = sqisign_field(1);
    Sqisign verifier(field);
    SignedSample sample = sqisign_samples(1)[0];
    std::fill_n(&sample.signed_message[matrix_at], 4 * entry_bytes, 0);
    sample.signed_message[matrix_at] = sample.signed_message[matrix_at + 3 * entry_bytes] = 1;
    for (const std::uint8_t backtracking : {0, 1, 123, 124, 125, 126, 127, 255}) {
        for (const std::uint8_t short_steps : {0, 1, 2, 124, 125, 126, 255}) {
            sample.signed_message[backtracking_at] = backtracking;
            sample.signed_message[short_steps_at] = short_steps;
            CHECK(verifier.status(sample.job(field)) == ISOFORGE_INVALID_SIGNATURE);
        }
    }
}

TEST_CASE("a bad key, length or field has its own status") {
    const Field field = sqisign_field(1);
    Sqisign verifier(field);
    SignedSample sample = sqisign_samples(1)[0];
    CHECK(verifier.status(sqisign_samples(3)[0].job(field)) == ISOFORGE_WRONG_LENGTH);
    CHECK(verifier.status(sqisign_job(field, sample.key, {})) == ISOFORGE_WRONG_LENGTH);
    CHECK(isoforge_sqisign_verify(verifier, nullptr) == ISOFORGE_NULL_POINTER);
    std::ranges::fill(sample.key, 0xff);
    CHECK(verifier.status(sample.job(field)) == ISOFORGE_INVALID_PUBLIC_KEY);
    std::ranges::fill(sample.key, 0);
    CHECK(verifier.status(sample.job(field)) == ISOFORGE_INVALID_SIGNATURE);  // A = 0 is a key
    sample.key[0] = 2;
    CHECK(verifier.status(sample.job(field)) == ISOFORGE_INVALID_PUBLIC_KEY);

    const std::uint8_t small[] = {103};
    for (const Field& other : {Field(field.modulus()), Field(small, {.degree = 2})}) {
        isoforge_sqisign* handle = nullptr;
        CHECK(isoforge_sqisign_create(&handle, other, nullptr) == ISOFORGE_NOT_A_SQISIGN_PRIME);
        CHECK(isoforge_sqisign_get_sizes(other) == nullptr);
    }
}

// Each job says under "want" what its answer is.
void check_verdicts(const Jobs& jobs, int status) {
    std::string input;
    std::string wanted;
    for (const nlohmann::json& job : jobs) {
        input += job.dump() + "\n";
        wanted += job.at("want").get<std::string>() + "\n";
    }
    for (const char* option : {"--threads=1", "--threads=2", "--bulk"}) {
        const Outcome outcome = run_isoforge({"sqisign", option}, input);
        CHECK(outcome.out == wanted);
        CHECK(outcome.status == status);
    }
}

std::string accepted(std::string_view message) {
    return fmt::format(R"({{"valid":true,"msg":"{}"}})", message);
}
constexpr const char* refused = R"({"valid":false})";

TEST_CASE("the command answers each job in order, whatever its neighbours") {
    Jobs jobs;
    for (const bench::SampleInHex& sample : bench::samples_in_hex) {
        const std::size_t length = 2 * isoforge_sqisign_get_sizes(sqisign_field(sample.level))->signature;
        const std::string_view message = sample.signed_message.substr(length);
        jobs.push_back({{"level", sample.level},
                        {"pk", sample.key},
                        {"sm", sample.signed_message},
                        {"want", accepted(message)}});
        jobs.insert(jobs.begin(), nlohmann::json{{"level", sample.level},
                                                 {"pk", sample.key},
                                                 {"sig", sample.signed_message.substr(0, length)},
                                                 {"msg", message},
                                                 {"want", accepted(message)}});
    }
    check_verdicts(jobs, 0);
    jobs[3].update({{"msg", ""}, {"want", refused}});
    jobs[20].update({{"sm", "00"}, {"want", refused}});
    check_verdicts(jobs, 1);
    jobs[21].update(
        {{"msg", "00"},
         {"want", R"({"error":"msg: it differs from that part of \"sm\"; give only one of them"})"}});
    jobs[5].update({{"level", 2}, {"want", R"({"error":"level: '2' is not one of 1, 3, 5"})"}});
    jobs[6].update({{"pk", "0g"}, {"want", R"({"error":"pk: character 2 is not a hexadecimal digit"})"}});
    check_verdicts(jobs, 2);
}

TEST_CASE("the known answers are accepted, and their alterations refused", "[shared]") {
    Jobs jobs;
    for (const int level : {1, 3, 5}) {
        nlohmann::json job{{"level", level}};
        for (const std::string& line :
             lines_of(read_file(shared_path(fmt::format("vectors/sqisign/lvl{}.rsp", level))))) {
            if (line.starts_with("msg = ")) job["want"] = accepted(line.substr(6));
            if (line.starts_with("pk = ")) job["pk"] = line.substr(5);
            if (line.starts_with("sm = ")) jobs.emplace_back(job)["sm"] = line.substr(5);
        }
    }
    REQUIRE(jobs.size() == 30);
    check_verdicts(jobs, 0);
    for (const std::string& line : lines_of(read_file(shared_path("vectors/sqisign/refused.jsonl")))) {
        jobs.emplace_back(nlohmann::json::parse(line))["want"] = refused;
    }
    REQUIRE(jobs.size() == 56);
    check_verdicts(jobs, 1);
}

}  // namespace
}  // namespace isoforge::test
