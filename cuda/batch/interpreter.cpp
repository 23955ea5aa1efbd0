#include "cuda/batch/interpreter.hpp"

#include <utility>

#include "host/library/batch/recorder.hpp"

namespace isoforge::gpu {

void interpret(core::Engine& engine, const Tiling& tiling, const ProgramMemory& memory, const Word* plain_one,
               const core::Execution& execution) {
    using core::Opcode;
    using Place = core::FormulaRecorder::Place;
    const std::size_t tile_bytes = engine.layout().tile_bytes;
    const auto slot = [&](std::size_t index) {
        return reinterpret_cast<std::byte*>(memory.slots) + index * memory.tiles * tile_bytes;
    };
    const auto residues = static_cast<std::int32_t>(execution.code.slots);
    std::byte* const running = slot(execution.code.slots + 1);

    std::vector<core::Resolved> mask_statements;
    const core::FormulaRecorder f(
        [&](std::span<const core::Step> steps) { engine.run(running, running, memory.tiles, steps); });
    const auto compute = [&](Opcode opcode, Place r, Place a, Place b = {}) {
        run_mask_statements(tiling, memory, std::exchange(mask_statements, {}));
        switch (opcode) {
            case Opcode::add: return f.add(&r, &a, &b);
            case Opcode::sub: return f.sub(&r, &a, &b);
            case Opcode::mul: return f.mul(&r, &a, &b);
            case Opcode::sqr: return f.sqr(&r, &a);
            default: return f.copy(&r, &a);
        }
    };

    execution.code.walk([&](core::Resolved statement) {
        const auto [opcode, r, a, b, c] = statement;
        if (opcode == Opcode::input) return compute(opcode, {slot(r)}, {execution.inputs[a]});
        if (opcode == Opcode::constant)
            return compute(opcode, {slot(r)}, {execution.constants + a * tile_bytes, 0});
        if (opcode == Opcode::output) return compute(opcode, {execution.outputs[r]}, {slot(a)});
        if (opcode < Opcode::select) return compute(opcode, {slot(r)}, {slot(a)}, {slot(b)});
        if (opcode == Opcode::is_odd) {
            compute(Opcode::mul, {slot(residues)}, {slot(a)}, {plain_one, 0});
            statement.a = residues;
        }
        f.flush();
        mask_statements.push_back(statement);
        constexpr std::size_t most_waiting = 4096;
        if (mask_statements.size() == most_waiting)
            run_mask_statements(tiling, memory, std::exchange(mask_statements, {}));
    });
    f.flush();
    run_mask_statements(tiling, memory, mask_statements);
}

}  // namespace isoforge::gpu
