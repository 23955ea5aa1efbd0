#include <algorithm>

#include "cuda/batch/device/tile.cuh"
#include "cuda/batch/mask_kernel.hpp"
#include "cuda/runtime/launch.hpp"

namespace isoforge::gpu {
namespace {

using core::Opcode;

struct MaskJob {
    static constexpr std::size_t most_statements = 32;

    ProgramMemory memory;
    int part_rows;  // of 64 bits for each thread, in a tile of Fp
    int degree;
    int group;
    int count;
    core::Resolved statements[most_statements];
};

// One thread's share of a job.
class MaskThread {
public:
    __device__ explicit MaskThread(const MaskJob& job)
        : job_(job), memory_(job.memory), rows_(job.part_rows * job.degree) {}

    __device__ void perform(core::Resolved statement) const {
        const auto [opcode, r, a, b, c] = statement;
        switch (opcode) {
            case Opcode::select: return choose(slot(r), nullptr, slot(a), slot(b), mask(c));
            case Opcode::swap: return choose(slot(r), slot(a), slot(a), slot(r), mask(c));
            case Opcode::is_zero: mask(r) = is_zero(slot(a), rows_); return;
            case Opcode::is_odd: mask(r) = is_odd(slot(a)); return;
            case Opcode::get_bit:
                mask(r) = -(word_of(memory_.scalars, memory_.scalar_words, a) >> a % word_bits & 1);
                return;
            case Opcode::set_bit:
                if (lane() % job_.group == 0)
                    word_of(memory_.flags, memory_.flag_words, r) |= (mask(a) & 1) << r % word_bits;
                return;
            case Opcode::both: mask(r) = mask(a) & mask(b); return;
            case Opcode::either: mask(r) = mask(a) | mask(b); return;
            case Opcode::differ: mask(r) = mask(a) ^ mask(b); return;
            default: mask(r) = ~mask(a);
        }
    }

private:
    __device__ Count* slot(int index) const {
        return reinterpret_cast<Count*>(memory_.slots) +
               (index * memory_.tiles + own_tile()) * rows_ * warp_threads + lane();
    }
    __device__ Word& mask(int index) const {
        return memory_.masks[(index * memory_.tiles + own_tile()) * warp_threads + lane()];
    }

    template <class Row>
    __device__ Row& word_of(Row* rows, int row_words, int bit) const {
        return rows[(own_tile() * warp_threads + lane()) / job_.group * row_words + bit / word_bits];
    }

    // chosen = condition ? a : b, and `other`, unless it is null, is the other one.
    __device__ void choose(Count* chosen, Count* other, const Count* a, const Count* b,
                           Word condition) const {
        const Count wide = Count{condition} << word_bits | condition;
        for (int at = 0; at < rows_ * warp_threads; at += warp_threads) {
            const Count first = a[at];
            const Count second = b[at];
            const Count change = (first ^ second) & wide;
            chosen[at] = second ^ change;
            if (other != nullptr) other[at] = first ^ change;
        }
    }

    __device__ Word is_zero(const Count* a, int rows) const {
        Count any = 0;
        for (int row = 0; row < rows; ++row) any |= a[row * warp_threads];
        const Count voters = ((Count{1} << job_.group) - 1) << (lane() & -job_.group);
        return -Word{(__ballot_sync(~0U, any != 0) & voters) == 0};
    }

    __device__ Word is_odd(const Count* a) const {
        const auto real = static_cast<Word>(a[0]);
        const auto last = static_cast<Word>(a[(rows_ - job_.part_rows) * warp_threads]);
        return -(__shfl_sync(~0U, real | (last & is_zero(a, job_.part_rows)), 0, job_.group) & 1);
    }

    const MaskJob& job_;
    const ProgramMemory& memory_;
    int rows_;
};

__global__ void perform_mask_statements(const __grid_constant__ MaskJob job) {
    if (own_tile() >= job.memory.tiles) return;
    const MaskThread thread(job);
    for (int i = 0; i < job.count; ++i) thread.perform(job.statements[i]);
}

}  // namespace

void run_mask_statements(const Tiling& tiling, const ProgramMemory& memory,
                         std::span<const core::Resolved> statements) {
    MaskJob job{memory, tiling.geometry.words / 2, tiling.degree, tiling.geometry.group, 0, {}};
    for (; !statements.empty(); statements = statements.subspan(job.count)) {
        job.count = static_cast<int>(std::min(statements.size(), MaskJob::most_statements));
        std::copy_n(statements.begin(), job.count, job.statements);
        launch(perform_mask_statements, {blocks_for(memory.tiles), block_threads, tiling.stream}, job);
    }
}

}  // namespace isoforge::gpu
