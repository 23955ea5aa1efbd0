// The simulated machine. It interprets one instruction for a whole warp at a time: a register is
// a Row with one word per lane, and a wider register is several consecutive Rows, low word first.
#pragma once
#include <vector_types.h>

#include <bit>

#include "memory.h"
#include "module.h"

namespace sim {

struct alignas(64) Row {
    u32 lane[32];
};

// Generic addresses of shared and local memory; no host address is this high.
constexpr u64 kSharedWindow = u64(0xF1) << 40, kLocalWindow = u64(0xF2) << 40, kWindowSize = u64(1) << 32;

struct Warp;
struct Instr;
struct Code;
using Handler = void (*)(Warp&, const Instr&);

// The operands of a warp-wide instruction.
struct alignas(64) Exchange {
    u32 result[32], predicate[32];
    const u32 *members, *a, *b, *c;
    u32 lanes;
};

// A byte offset into the frame's registers, or the complement of one into the constants.
using Operand = s32;
constexpr Operand kZero = ~0, kNoGuard = INT32_MIN;

enum class Flow : u8 { Next, Branch, Table, Call, Return, WarpOp, Barrier };
enum class Reduce : u8 { None, Arrive, Count, All, Any };

struct Instr {
    union {
        Handler run = nullptr;       // Flow::Next
        void (*combine)(Exchange&);  // Flow::WarpOp; operands: result, predicate, members, a, b, c
    };
    Operand op[9] = {kZero, kZero, kZero, kZero, kZero, kZero, kZero, kZero, kZero};
    Operand guard = kNoGuard;
    Flow flow = Flow::Next;
    bool guardNegated = false;
    bool wide = false;           // the address, or a WarpOp's `a`, has 64 bits
    bool frameRelative = false;  // the address is an offset into the current frame
    bool polls = false;          // may observe another thread, so a loop around it may be a spin-wait
    bool counted = false;        // the one Instr that stands for its statement in the statistics
    u8 count = 0, size = 0;      // elements, and bytes in each
    s64 immediate = 0;           // address offset, branch target, table or call index, or mode
    union {
        mutable const Allocation* lastHit = nullptr;
        Handler inner;  // wrapped by `run`
    };
    u32 rank = 0;  // diverged lanes with the lowest rank run first, so that they meet again
    u32 statement = 0;
};

struct CallSite {
    Function* callee;  // null if indirect
    std::vector<Variable*> args, results;
};

struct Count {
    u64 threads = 0, warps = 0;
};

// A decoded function. Its local frame holds the .param variables, then the .local ones.
struct Code {
    Function* function;
    std::vector<Instr> instrs;
    std::vector<std::vector<u32>> tables;
    std::vector<CallSite> calls;
    std::vector<Count> counts;  // per Instr
    u32 rows = 0, localStart = 0, frameBytes = 0;
};

// Shared variable i sits alone in the middle of the i-th MiB of the shared address space.
struct SharedRegion {
    enum { Dynamic, Reserved };  // the first two
    Text name;
    u32 offset, size;
    static u32 address(u32 index) { return index << 20 | 1 << 19; }
};

// A kernel with all that it can call, decoded for one device.
struct Program {
    Program(Module& module, Function& entry, int device);
    Module& module;
    Function& entry;
    int device;
    Allocation& params;
    std::map<const Function*, Code> code;
    std::vector<Row> constants;
    std::vector<SharedRegion> shared = {{"dynamic shared memory", 0, 0}, {"reserved shared memory", 0, 1024}};
    u32 staticShared = 0, sharedStorage = 1024;            // bytes as a GPU counts them, and with our padding
    u64 launches = 0, threads = 0, bytesMoved[5][2] = {};  // by Space and by read or write
};

// A call chain. Equal chains share one Frame.
struct Frame {
    Code* code;
    const Frame* caller;
    const Instr* call;
    u32 firstRow, localBase, depth;
};

// Lanes of one warp that are at the same instruction.
struct Path {
    u32 lanes;
    const Instr* pc;
    const Frame* frame;
    enum State { Ready, Yielded, AtWarpOp, AtBarrier } state = Ready;
    u32 barrier = 0;
};

struct Launch {
    Program* program;
    dim3 grid, block;
    u32 dynamicShared;
    u64 maxResident;        // blocks that the GPU could run at once
    u64 gridWorkspace = 0;  // for cooperative_groups::grid_group::sync
    u64 writes = 0;         // grows whenever memory that other threads can see may have changed
};

struct Block;

struct Warp {
    Row on;             // all ones in the `active` lanes, which execute the current instruction
    Row agreedMembers;  // member masks last found to be complete within agreedLanes
    u32 active, agreedLanes = 0;
    char* registers;
    const char* constants;
    const Frame* frame;
    Block* block;
    Launch* launch;
    u32 index, live, arrived[16];
    bool polled;
    std::vector<Path> paths;
    std::vector<Row> registerStack, local;  // local memory is interleaved like registers
    std::vector<u32> syncedAt;              // --races: when each pair of lanes last met

    u32* row(Operand o) const { return (u32*)(o >= 0 ? registers + o : constants + ~o); }
};

struct Block {
    struct Barrier {
        u32 threads = 0, votes = 0, voters = 0;  // threads is zero for the whole block
    };
    struct Touch {
        u32 time, thread;
    };
    struct History {
        Touch write, reads[2];
    };
    uint3 id;
    std::vector<char> shared;
    std::vector<Warp> warps;
    Barrier barriers[16];
    u32 barriersInUse;
    std::vector<History> history;  // --races: per byte of shared memory
    u32 time, lastBarrier;
};

// Runs a kernel to its end. Throws a Fault that says where it went wrong.
void execute(Launch& launch);
uint3 threadIndex(const Launch& launch, u32 linear);
// A checked pointer to the bytes of one lane's generic address, valid up to the next multiple of 4.
char* genericBytes(Warp& w, int lane, u64 address, u32 size, bool write);
// printf, assert, malloc and free.
bool isBuiltin(Text name);
void callBuiltin(Warp& w, Text name, const CallSite& site);
void recordStats(Program& program);
void recordContext(int device);
void recordWait(bool asleep);
void writeStats();

constexpr Row rowOf(auto value) {
    Row r{};
    for (int l = 0; l < 32; ++l) r.lane[l] = value(l);
    return r;
}
inline constexpr Row kLaneBit = rowOf([](int l) { return 1u << l; });

inline u32 lanesWhere(auto test) {
    u32 mask = 0;
    for (int l = 0; l < 32; ++l) mask |= kLaneBit.lane[l] & -u32(test(l));
    return mask;
}

inline void forLanes(u32 mask, auto body) {
    for (; mask; mask &= mask - 1) body(std::countr_zero(mask));
}

inline void copyLanes(u32* to, const u32* from, const Row& on) {
#pragma GCC ivdep
    for (int l = 0; l < 32; ++l) to[l] = (from[l] & on.lane[l]) | (to[l] & ~on.lane[l]);
}

}  // namespace sim
