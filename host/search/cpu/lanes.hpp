// Completes an instruction set's arithmetic to the Lanes of kernel/walk.hpp. The arithmetic is local to its
// own source file, and so is every function made from it: none of its instructions can leak into shared code.
#pragma once

#include <bit>

#include "host/search/cpu/kernels.hpp"
#include "host/search/kernel/dispatch.hpp"

namespace isoforge::search {

template <class Arithmetic>
struct CpuLanes : Arithmetic {
    using Sink = SuspectSink&;

    template <class T>
    static T* own(T* rows) {
        return rows;
    }

    static unsigned lowest_bit(unsigned bits) { return std::countr_zero(bits); }

    // Examined in a batch, the entries overlap in the pipeline.
    template <class Entry>
    class Queue {
    public:
        template <class Take, class Examine>
        void sift(typename Arithmetic::Word marks, Take take, Examine examine) {
            std::array<std::uint32_t, Arithmetic::count> bits;
            Arithmetic::store(bits.data(), marks);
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

    template <class Test>
    struct Kernel {
        [[gnu::flatten]] static void entry(const Tables& tables, Task task, std::uint32_t* stack, Sink sink) {
            Test(tables, task, sink).run(stack);
        }
    };

    static constexpr CpuKernels kernels(const char* name) {
        return {name, Arithmetic::count, select_kernel<Kernel, CpuLanes>};
    }
};

}  // namespace isoforge::search
