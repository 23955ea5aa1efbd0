#include <dlfcn.h>

#include <filesystem>
#include <isoforge/csidh.hpp>

#include "bench/support/timing.hpp"
#include "bench/support/yardstick.hpp"
#include "bench/velu/workload.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

// The median of the original CSIDH code on Zen 3, in yardsticks of 8 limbs.
constexpr double original_action = 1'090'000;

// The time of an action varies with its coins, so the least one would flatter it.
class MedianTime {
public:
    template <class Work>
    void time(const Work& work) {
        seconds_.push_back(seconds_of(work));
    }
    [[nodiscard]] double ms() {
        std::ranges::sort(seconds_);
        return 1e3 * seconds_[seconds_.size() / 2];
    }

private:
    std::vector<double> seconds_;
};

// highctidh's validated action, which returns whether the key is valid.
using PeerAction = bool(std::uint8_t* result, const std::uint8_t* key, const std::uint8_t* secret);

PeerAction* load_highctidh(const std::string& folder, std::uint32_t set) {
    const std::string name = fmt::format("highctidh_{}", set);
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        if (!entry.path().filename().string().starts_with(name + ".")) continue;
        void* const library = dlopen(std::filesystem::absolute(entry).c_str(), RTLD_NOW);
        if (void* const action = library != nullptr ? dlsym(library, (name + "_csidh").c_str()) : nullptr)
            return reinterpret_cast<PeerAction*>(action);
    }
    throw InputError("--highctidh: {} holds no library {} that loads", excerpt(folder), name);
}

class CsidhSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.number("--keys", keys_, 1, 100'000,
                       "Random keys to time, or a quarter at 2048 bits (default: 41)");
        options.text("--highctidh", "DIR", highctidh_,
                     "Time that package too, from where pip has installed it");
    }

    int run(cli::Format format) override {
        cli::Table table("CTIDH: a validated action in constant time, medians",
                         {{"set", "set"},
                          {"ms", "1 thread, ms"},
                          {"two_threads_ms", "2 threads, ms"},
                          {"speed_up", "speed-up"},
                          {"proof_ms", "a key's proof, ms"},
                          {"peer_ms", "highctidh, ms"},
                          {"over_peer", "over highctidh"}});
        for (const std::uint32_t set : {512, 1024, 2048}) table.add(ctidh_row(set));
        plain_csidh().print(format);
        table.print(format);
        return cli::done;
    }

private:
    [[nodiscard]] cli::Table plain_csidh() const {
        const auto field = preset_field("csidh-512");
        Csidh fast(Field::borrow(field.get()), {ISOFORGE_CSIDH_FAST});
        Csidh constant_time(Field::borrow(field.get()));
        Csidh::Key key = fast.public_key(fast.generate_secret());
        MedianTime fast_action;
        MedianTime constant_time_action;
        MedianTime validation;
        double yardstick_ms = 1;
        for (unsigned i = 0; i < keys_; ++i) {
            if (i % 10 == 0) yardstick_ms = std::min(yardstick_ms, yardstick_ns(8) * 1e-6);
            const Csidh::Secret secret = fast.generate_secret();
            Csidh::Key result;
            fast_action.time([&] { result = fast.act(key, secret); });
            constant_time_action.time([&] { key = constant_time.act(key, secret); });
            validation.time([&] { fast.validate(key); });
            if (result != key) throw std::logic_error("the two variants of CSIDH disagree");
        }

        cli::Table table("CSIDH-512, exponents in [-5, 5], one thread", {{"operation", "operation"},
                                                                         {"ms", "median, ms"},
                                                                         {"peer", "peer"},
                                                                         {"over_peer", "over the peer"}});
        table.add({"fast action, with validation",
                   fast_action.ms(),
                   "the original code",
                   {fast_action.ms() / yardstick_ms / original_action, "{:.2f}"}});
        table.add({"constant-time action, with validation", constant_time_action.ms()});
        table.add({"validation", validation.ms()});
        return table;
    }

    // All take the same keys in turn, so that they meet the same noise.
    [[nodiscard]] std::vector<cli::Cell> ctidh_row(std::uint32_t set) const {
        constexpr isoforge_key_format theirs = ISOFORGE_KEYS_HIGHCTIDH;
        PeerAction* const peer_action = highctidh_.empty() ? nullptr : load_highctidh(highctidh_, set);
        Csidh ctidh = Csidh::ctidh(set);
        Csidh threaded = Csidh::ctidh(set, {.threads = 2});
        Csidh::Key key = threaded.public_key(ctidh.generate_secret());
        MedianTime one;
        MedianTime two;
        MedianTime proof;
        MedianTime peer;
        for (unsigned i = 0; i < (set == 2048 ? keys_ / 4 + 1 : keys_); ++i) {
            const Csidh::Secret secret = ctidh.generate_secret();
            const Csidh::Bytes peer_secret = ctidh.export_secret(secret, theirs);
            const Csidh::Bytes peer_key = ctidh.export_key(key, theirs);
            Csidh::Key result;
            one.time([&] { result = ctidh.act(key, secret); });
            two.time([&] { key = threaded.act(key, secret); });
            proof.time([&] { ctidh.validate(key); });
            if (result != key) throw std::logic_error("CTIDH's result depends on the threads");
            if (peer_action == nullptr) continue;
            peer.time([&] { peer_action(result.data(), peer_key.data(), peer_secret.data()); });
            if (result != ctidh.export_key(key, theirs)) throw std::logic_error("highctidh disagrees");
        }
        std::vector<cli::Cell> row{set, one.ms(), two.ms(), {one.ms() / two.ms(), "{:.2f}"}, proof.ms()};
        if (peer_action != nullptr) row.insert(row.end(), {peer.ms(), {one.ms() / peer.ms(), "{:.2f}"}});
        return row;
    }

    unsigned keys_ = 41;
    std::string highctidh_;
};

const cli::Registration<CsidhSuite> csidh_suite("csidh", "The actions of CSIDH and CTIDH, beside highctidh",
                                                "isoforge-bench csidh --keys 101");

}  // namespace
}  // namespace isoforge::bench
