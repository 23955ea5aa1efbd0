// `isoforge surface`, and `isoforge strategy --surface`.
#include "tests/library/isogeny/jobs.hpp"
#include "tests/library/surface/known_chain.hpp"

namespace isoforge::test {
namespace {

void check_surface_command(std::vector<std::string> arguments, const Jobs& jobs) {
    arguments.insert(arguments.begin(), "surface");
    check_answers(arguments, jobs, [](const nlohmann::json& job, const nlohmann::json& answer) {
        const KnownChain known(job);
        if (known.status() != ISOFORGE_OK) {
            const bool is_order = known.status() == ISOFORGE_WRONG_ORDER;
            CHECK_THAT(answer.value("error", ""),
                       mentions(is_order ? "wrong order" : isoforge_status_message(known.status())));
            return;
        }
        const Curves curves(known.field);
        const CurveArray codomain = known.product(answer.at("A"));
        for (const int k : {0, 1})
            CHECK(known.field.equal(curves.j_invariant(codomain[k]), known.element(answer.at("j")[k])));
        Points images(known.field, 2 * answer.at("images").size());
        for (std::size_t i = 0; i < images.size(); ++i) {
            const nlohmann::json& x = answer.at("images")[i / 2][i % 2];
            x == "inf" ? curves.set_infinity(images[i]) : curves.set(images[i], known.element(x));
        }
        known.check(codomain, images);
    });
}

TEST_CASE("surface gives the known answers") {
    check_surface_command({"--threads", "2"}, surface_jobs());
    check_surface_command({"--repr", "pmns", "--kernels", "portable"}, {surface_job("p127-n125")});
    for (const char* planner : {"optimal", "ccp", "best", "ga", "rl"}) {
        check_surface_command({"--strategy", planner, "--iterations", "2", "--threads", "3"},
                              {surface_job("p13-n2"), surface_job("p19-n5-exact")});
    }
}

TEST_CASE("surface gives all the known answers", "[shared]") {
    const auto path = shared_path("vectors/surface.jsonl");
    check_surface_command({}, surface_jobs(path));
}

TEST_CASE("surface names the fault of a job") {
    nlohmann::json good = surface_job("p13-n2");
    Jobs jobs = nlohmann::json::parse(R"([
        {"p":433, "mentions":"3 mod 4"},
        {"ext":1, "mentions":"need Fp2"},
        {"A":6, "mentions":"A: expected a list of two"},
        {"A":[6,2], "mentions":"A[1]: "},
        {"A":[6,6], "mentions":"kernel[0][0]: the point is not on"},
        {"n":null, "mentions":"\"n\""},
        {"n":1, "mentions":"too small"},
        {"n":"2^126", "mentions":"past the limit"},
        {"n":3, "mentions":"order 2^(n + extra) = 2^5"},
        {"extra":0, "mentions":"too small"},
        {"extra":1, "mentions":"not 0 or 2"},
        {"kernel":[["inf","inf"]], "mentions":"kernel: expected a list of two"},
        {"kernel":[["inf","inf"],["inf","inf"]], "mentions":"wrong order"},
        {"push":["inf"], "mentions":"push[0]: expected a list of two points"},
        {"push":[["inf",[1,1]]], "mentions":"push[0][1]: the point is not on"}])");
    for (nlohmann::json& job : jobs) job.insert(good.begin(), good.end());
    good["kernel"][0][1] = good["kernel"][1][0] = "inf";
    good["mentions"] = "do not cover";
    jobs.push_back(good);
    check_refusals({"surface"}, jobs);
}

}  // namespace
}  // namespace isoforge::test
