// The reference: every candidate is an anchor, and every interior word is compared with zero.
#pragma once

#include "host/finder/search/kernel/words.hpp"

namespace isoforge::search {

template <class Lanes, unsigned word_bits>
class Brute {
public:
    using Survivor = WordPlace;

    ISOFORGE_KERNEL Brute(const Tables& tables, SweepTask task, typename Lanes::Sink sink)
        : tables_(tables), task_(task), sink_(sink) {}

    ISOFORGE_KERNEL void run(std::uint32_t* stack) {
        Walk<Lanes>(tables_, task_, stack).run(*this, 0);
        queue_.drain(examiner());
    }

    ISOFORGE_KERNEL void scan(const Anchor& anchor) {
        if (anchor.most < tables_.floor) return;
        WordScan<Lanes, word_bits> words(anchor, 1);
        const auto is_zero = [](auto x) { return Lanes::less(Lanes::plus(x.high, sign_bit), first_nonzero); };
        words.run(
            interior_end<word_bits>(tables_, anchor.most),
            [&](unsigned stop) { words.mark_until(stop, is_zero); }, queue_,
            [](WordPlace place) { return place; }, examiner());
    }

private:
    // Of a 64-bit word, the top half is enough to make a suspect.
    static constexpr std::int32_t first_nonzero = INT32_MIN + (1 << (32 - std::min(word_bits, 32U)));

    ISOFORGE_KERNEL auto examiner() {
        return [this](WordPlace place) {
            const Origin<Lanes> origin(tables_, task_, place);
            const Size size = origin.size();
            if (size >= std::max(tables_.floor, interior_from<word_bits>(place.position)) &&
                size <= tables_.ceiling) {
                sink_.add(origin.member(0, 0));
            }
        };
    }

    const Tables& tables_;
    const SweepTask task_;
    typename Lanes::Sink sink_;
    typename Lanes::template Queue<Survivor> queue_;
};

}  // namespace isoforge::search
