#include "host/library/batch/lanes/lane_interpreter.hpp"

#include <cstring>
#include <functional>

#include "host/library/parallel/loops.hpp"

namespace isoforge::core {
namespace {

// One thread's slots and masks, which it wipes.
class TileMachine {
public:
    TileMachine(const LaneField& lanes, const Execution& execution)
        : lanes_(lanes),
          execution_(execution),
          words_(lanes.tile_words()),
          slots_(allocate_aligned(execution.code.slots * words_)),
          masks_(execution.code.masks) {}
    TileMachine(const TileMachine&) = delete;
    TileMachine& operator=(const TileMachine&) = delete;
    ~TileMachine() {
        wipe({slots_.get(), execution_.code.slots * words_});
        for (LaneMasks& mask : masks_) wipe(mask);
    }

    void run(std::size_t tile) {
        execution_.code.walk([&](Resolved statement) { perform(statement, tile); });
    }

private:
    void perform(Resolved statement, std::size_t tile) {
        const auto [opcode, r, a, b, c] = statement;
        switch (opcode) {
            case Opcode::input: return copy(slot(r), execution_.inputs[a] + tile * bytes());
            case Opcode::constant: return copy(slot(r), execution_.constants + a * bytes());
            case Opcode::output: return copy(execution_.outputs[r] + tile * bytes(), slot(a));
            case Opcode::copy: return copy(slot(r), slot(a));
            case Opcode::add: return lanes_.add(slot(r), slot(a), slot(b));
            case Opcode::sub: return lanes_.sub(slot(r), slot(a), slot(b));
            case Opcode::mul: return lanes_.mul(slot(r), slot(a), slot(b));
            case Opcode::sqr: return lanes_.sqr(slot(r), slot(a));
            case Opcode::select: return lanes_.select(slot(r), slot(a), slot(b), masks_[c]);
            case Opcode::swap: return lanes_.swap_if(slot(r), slot(a), masks_[c]);
            case Opcode::is_zero: masks_[r] = lanes_.is_zero(slot(a)); return;
            case Opcode::is_odd: masks_[r] = lanes_.is_odd(slot(a)); return;
            case Opcode::get_bit: return get_bit(masks_[r], tile, a);
            case Opcode::set_bit: return set_bit(tile, r, masks_[a]);
            case Opcode::both: return combine(r, a, b, std::bit_and());
            case Opcode::either: return combine(r, a, b, std::bit_or());
            case Opcode::differ: return combine(r, a, b, std::bit_xor());
            case Opcode::negate: return combine(r, a, a, [](Mask mask, Mask) { return ~mask; });
            default: return;
        }
    }

    [[nodiscard]] std::size_t bytes() const { return words_ * sizeof(Limb); }
    void copy(void* r, const void* a) const { std::memmove(r, a, bytes()); }

    [[nodiscard]] Limb* slot(std::size_t index) const {
        ISOFORGE_CHECK(index < execution_.code.slots);
        return slots_.get() + index * words_;
    }

    template <class Operation>
    void combine(std::size_t r, std::size_t a, std::size_t b, Operation operation) {
        std::ranges::transform(masks_[a], masks_[b], masks_[r].begin(), operation);
    }

    void get_bit(LaneMasks& r, std::size_t tile, std::size_t bit) const {
        for (std::size_t lane = 0; lane < lanes_.lanes(); ++lane) {
            const std::size_t row = (tile * lanes_.lanes() + lane) * execution_.code.scalar_words;
            r[lane] = mask_of_bit(
                execution_.scalars[row + bit / Bytecode::word_bits] >> bit % Bytecode::word_bits & 1);
        }
    }

    void set_bit(std::size_t tile, std::size_t bit, const LaneMasks& a) const {
        for (std::size_t lane = 0; lane < lanes_.lanes(); ++lane) {
            const std::size_t row = (tile * lanes_.lanes() + lane) * execution_.code.flag_words;
            execution_.flags[row + bit / Bytecode::word_bits] |= (a[lane] & 1) << bit % Bytecode::word_bits;
        }
    }

    const LaneField& lanes_;
    const Execution& execution_;
    std::size_t words_;
    std::unique_ptr<Limb, FreeAligned> slots_;
    std::vector<LaneMasks> masks_;
};

}  // namespace

void interpret(const LaneField& lanes, const Execution& execution, unsigned threads) {
    std::ranges::fill(execution.flags, 0);
    std::atomic<std::size_t> next_tile = 0;
    on_threads(std::min<std::size_t>(threads, execution.tiles),
               [&](unsigned /*thread*/, unsigned /*granted*/) {
                   TileMachine machine(lanes, execution);
                   for (std::size_t tile = next_tile++; tile < execution.tiles; tile = next_tile++)
                       machine.run(tile);
               });
}

}  // namespace isoforge::core
