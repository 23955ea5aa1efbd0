// Completes an instruction set's arithmetic to the Lanes of kernel/walk.hpp. The kernels are templates over
// it, so none of its instructions can leak into code that runs on other processors.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace isoforge::search {

template <class Arithmetic, class SinkType>
struct CpuLanes : Arithmetic {
    using Sink = SinkType;

    template <class T>
    static T* own(T* rows) {
        return rows;
    }

    template <class Function>
    static typename Arithmetic::Word gather(Function word_of_lane) {
        std::array<std::uint32_t, Arithmetic::count> words;
        for (unsigned lane = 0; lane < Arithmetic::count; ++lane) words[lane] = word_of_lane(lane);
        return Arithmetic::load(words.data());
    }

    static std::uint32_t in_lane(typename Arithmetic::Word x, unsigned lane) { return words_of(x)[lane]; }

    static std::int32_t least(typename Arithmetic::Word x) {
        std::int32_t lowest = INT32_MAX;
        for (const std::int32_t word : words_of(x)) lowest = word < lowest ? word : lowest;
        return lowest;
    }

    static unsigned lowest_bit(unsigned bits) { return std::countr_zero(bits); }

    // Examined in a batch, the entries overlap in the pipeline.
    template <class Entry>
    class Queue {
    public:
        template <class Take, class Examine>
        void sift(typename Arithmetic::Word marks, Take take, Examine examine) {
            auto bits = words_of(marks);
            for (unsigned lanes = Arithmetic::nonzero_lanes(marks); lanes != 0;) {
                const unsigned lane = lowest_bit(lanes);
                entries_[size_++] = take(lane, lowest_bit(bits[lane]));
                bits[lane] &= bits[lane] - 1;
                lanes ^= (bits[lane] == 0 ? 1U : 0U) << lane;
            }
            if (size_ >= batch) drain(examine);
        }

        template <class Examine>
        void drain(Examine examine) {
            for (unsigned i = 0; i < size_; ++i) examine(entries_[i]);
            size_ = 0;
        }

    private:
        static constexpr unsigned batch = 128;
        std::array<Entry, batch + 32 * Arithmetic::count> entries_;
        unsigned size_ = 0;
    };

private:
    static auto words_of(typename Arithmetic::Word x) {
        std::array<std::uint32_t, Arithmetic::count> words;
        Arithmetic::store(words.data(), x);
        return words;
    }
};

}  // namespace isoforge::search
