// Schedules blocks, warps and diverged lanes, and runs control flow and synchronisation.
#include <list>
#include <set>

#include "machine.h"

namespace sim {

uint3 threadIndex(const Launch& launch, u32 linear) {
    return {linear % launch.block.x, linear / launch.block.x % launch.block.y,
            linear / launch.block.x / launch.block.y};
}

namespace {

// Other threads get a turn after this many loop iterations; one that polls memory counts as many.
constexpr u32 kTurn = 1 << 18, kPollCost = kTurn / 64;
constexpr u32 kMaxCallDepth = 1024;
constexpr Row kGarbageRow = rowOf([](int) { return kGarbageWord; });

inline void activate(Warp& w, u32 lanes) {
    w.active = lanes;
    for (int l = 0; l < 32; ++l) w.on.lane[l] = -u32((lanes & kLaneBit.lane[l]) != 0);
}

inline void enter(Warp& w, const Frame* frame, u32 lanes) {
    w.frame = frame;
    w.registers = reinterpret_cast<char*>(w.registerStack.data() + frame->firstRow);
    activate(w, lanes);
}

inline u32 guardLanes(const Warp& w, const Instr& in) {
    const u32* p = w.row(in.guard);
    return lanesWhere([&](int l) { return p[l] & 1; }) ^ -u32(in.guardNegated);
}

bool runsBefore(const Path& a, const Path& b) {
    const Frame *f = a.frame, *g = b.frame;
    const Instr *x = a.pc, *y = b.pc;
    while (f != g) {
        if (f->depth >= g->depth)
            x = f->call, f = f->caller;
        else
            y = g->call, g = g->caller;
    }
    return x != y ? x->rank < y->rank : a.frame->depth < b.frame->depth;
}

class Executor {
public:
    explicit Executor(Launch& launch)
        : launch(launch),
          program(*launch.program),
          threads(launch.block.x * launch.block.y * launch.block.z),
          root{&program.code.at(&program.entry)} {}

    // Blocks run one after another. More become resident only when a block polls memory or runs long.
    void run() {
        const u64 total = u64(launch.grid.x) * launch.grid.y * launch.grid.z;
        ++program.launches, program.threads += total * threads;
        u64 started = 0, wanted = 1, rounds = 0, idleRounds = 0;
        std::set<u64> idleStates;
        while (started < total || !resident.empty()) {
            while (started < total && resident.size() < wanted) startBlock(blockOrder(started++, total));
            u64 writesBefore = launch.writes;
            bool finished = false;
            for (auto b = resident.begin(); b != resident.end();) {
                if (runBlock(*b))
                    ++b;
                else
                    spare.splice(spare.begin(), resident, b++), finished = true;
            }
            bool idle = !finished && launch.writes == writesBefore;
            if (finished)
                wanted = 1;
            else if (idle)
                wanted = std::min(2 * resident.size(), launch.maxResident);
            else if (++rounds % 64 == 0)
                wanted = std::min(resident.size() + 1, launch.maxResident);
            if (!idle || (started < total && resident.size() < wanted))
                idleRounds = 0, idleStates.clear();
            else if (++idleRounds % 4 == 0 && !idleStates.insert(stateHash()).second)
                deadlock(resident.front(),
                         format("threads spin for ever (%lu of %lu blocks started)", started, total));
        }
    }

private:
    Launch& launch;
    Program& program;
    const u32 threads;
    const Frame root;
    const bool reverse = options().reverse, races = options().races, counting = !options().stats.empty();
    std::map<std::tuple<const Frame*, const Instr*, const Code*>, Frame> frames;
    std::list<Block> resident, spare;

    // Reversed only within what fits on the GPU at once: look-back scans rely on that much order.
    u64 blockOrder(u64 i, u64 total) const {
        u64 first = i - i % launch.maxResident;
        return reverse ? std::min(first + launch.maxResident, total) - 1 - (i - first) : i;
    }

    void startBlock(u64 linear) {
        if (spare.empty()) spare.emplace_back();
        resident.splice(resident.end(), spare, spare.begin());
        Block& b = resident.back();
        b.id = {u32(linear % launch.grid.x), u32(linear / launch.grid.x % launch.grid.y),
                u32(linear / launch.grid.x / launch.grid.y)};
        b.shared.assign(program.sharedStorage + launch.dynamicShared, char(kGarbage));
        std::fill_n(b.shared.begin(), program.shared[SharedRegion::Reserved].size,
                    0);  // cooperative groups' barriers
        std::ranges::fill(b.barriers, Block::Barrier{});
        b.barriersInUse = 0, b.time = b.lastBarrier = 1;
        if (races) b.history.assign(b.shared.size(), {});
        b.warps.resize((threads + 31) / 32);
        for (u32 i = 0; i < b.warps.size(); ++i) {
            Warp& w = b.warps[i];
            w.block = &b, w.launch = &launch, w.index = i;
            w.constants = reinterpret_cast<const char*>(program.constants.data());
            w.live = ~0u >> (32 - std::min(32u, threads - 32 * i));
            w.agreedLanes = 0;
            std::ranges::fill(w.arrived, 0);
            w.paths = {{w.live, root.code->instrs.data(), &root}};
            w.local.clear();
            if (races) w.syncedAt.assign(32 * 32, 0);
            makeRoom(w, root);
        }
    }

    static void makeRoom(Warp& w, const Frame& f) {
        size_t rows = f.firstRow + f.code->rows + 1, words = (f.localBase + f.code->frameBytes + 3) / 4;
        if (w.registerStack.size() < rows) w.registerStack.resize(rows, kGarbageRow);
        if (w.local.size() < words) w.local.resize(words, kGarbageRow);
    }

    // Runs until the block ends (false) or one of its warps yields (true).
    bool runBlock(Block& b) {
        for (;;) {
            bool released = false, yielded = false, live = false;
            for (size_t i = 0; i < b.warps.size(); ++i) {
                Warp& w = b.warps[reverse ? b.warps.size() - 1 - i : i];
                if (!w.live) continue;
                yielded |= runWarp(w);
                released |= releaseBarriers(b);
                live |= w.live != 0;
            }
            if (yielded || !live) return live;
            if (!released)
                deadlock(b, "threads wait for each other at different barriers or warp operations");
            if (std::ranges::any_of(b.warps, [](Warp& w) { return w.live && w.polled; })) return true;
        }
    }

    // Merges paths that have met and returns the next one to run.
    static Path* pick(Warp& w) {
        auto& paths = w.paths;
        if (paths.size() == 1) return paths[0].state == Path::Ready ? &paths[0] : nullptr;
        Path* best = nullptr;
        for (Path& p : paths)
            if (p.state == Path::Ready && (!best || runsBefore(p, *best))) best = &p;
        for (size_t i = paths.size(); best && i--;) {
            Path& p = paths[i];
            if (&p == best || p.pc != best->pc || p.frame != best->frame || p.state == Path::AtBarrier)
                continue;
            best->lanes |= p.lanes;
            p = paths.back();
            if (best == &paths.back()) best = &p;
            paths.pop_back();
        }
        return best;
    }

    // One turn. Returns true if the warp could have gone on.
    bool runWarp(Warp& w) {
        for (Path& p : w.paths)
            if (p.state == Path::Yielded) p.state = Path::Ready;
        u32 spent = 0;
        w.polled = false;
        while (Path* p = pick(w)) {
            enter(w, p->frame, p->lanes);
            const Instr* in = p->pc;
            try {
                counting ? runStraight<true>(w, in) : runStraight<false>(w, in);
                control(w, p - w.paths.data(), *in, spent);
            } catch (Fault& fault) {
                fault.text +=
                    "\n  in kernel " + kernelName() + "\n  " +
                    where(w, fault.lane >= 0 ? fault.lane : std::countr_zero(w.active), w.frame, in);
                if (fault.code == cudaErrorNotSupported) fatal(fault.text);
                throw;
            }
        }
        return std::ranges::any_of(w.paths, [](Path& p) { return p.state == Path::Yielded; });
    }

    static void count(Warp& w, const Instr& in, u32 lanes) {
        Count& c = w.frame->code->counts[&in - w.frame->code->instrs.data()];
        c.threads += std::popcount(lanes), ++c.warps;
    }

    // The hot loop: stops at the first instruction that affects control flow.
    template <bool Counting>
    static void runStraight(Warp& w, const Instr*& at) {
        const u32 lanes = w.active;
        for (const Instr* in = at;; ++in) {
            at = in;
            u32 on = in->guard == kNoGuard ? lanes : lanes & guardLanes(w, *in);
            if (in->flow == Flow::WarpOp && !(on == lanes && exchangeAgain(w, *in))) return;
            if (Counting) count(w, *in, on);
            if (in->flow == Flow::WarpOp) continue;
            if (in->flow != Flow::Next) return;
            if (on == lanes)
                in->run(w, *in);
            else if (on)
                activate(w, on), in->run(w, *in), activate(w, lanes);
        }
    }

    // Moves some lanes of path i into a path of their own.
    static Path& split(Warp& w, size_t i, u32 lanes) {
        if (lanes == w.paths[i].lanes) return w.paths[i];
        Path part = w.paths[i];
        part.lanes = lanes, w.paths[i].lanes &= ~lanes;
        return w.paths.emplace_back(part);
    }

    void control(Warp& w, size_t i, const Instr& in, u32& spent) {
        w.paths[i].pc = &in;
        u32 lanes = w.active;
        if (in.guard != kNoGuard) {
            u32 skipping = lanes & ~guardLanes(w, in);
            if (skipping) split(w, i, skipping).pc = &in + 1;
            if (!(lanes &= ~skipping)) return;
            if (skipping) activate(w, lanes);
        }
        const Frame& frame = *w.frame;
        auto jump = [&](Path& p, u32 target) {
            p.pc = &frame.code->instrs[target];
            if (p.pc->rank > in.rank) return;
            spent += w.polled ? kPollCost : 1, w.polled = false;
            if (spent >= kTurn) spent = 0, p.state = Path::Yielded;
        };
        switch (in.flow) {
            case Flow::Branch: return jump(w.paths[i], in.immediate);
            case Flow::Table:
                while (lanes) {
                    const u32* index = w.row(in.op[0]);
                    u32 k = index[std::countr_zero(lanes)],
                        same = lanes & lanesWhere([&](int l) { return index[l] == k; });
                    auto& table = frame.code->tables[in.immediate];
                    if (k >= table.size())
                        throw Fault{cudaErrorInvalidPc, "branch index out of range", std::countr_zero(lanes)};
                    jump(split(w, i, same), table[k]);
                    lanes &= ~same;
                }
                return;
            case Flow::Call: return call(w, i, in, lanes);
            case Flow::Return:
                if (frame.caller && !in.immediate) {
                    copyParams(w, frame.caller->code->calls[frame.call->immediate].results, *frame.caller,
                               frame.code->function->results, frame);
                    w.paths[i].pc = frame.call + 1, w.paths[i].frame = frame.caller;
                    return;
                }
                w.live &= ~lanes;
                w.paths.erase(w.paths.begin() + i);
                for (Path& p : w.paths)  // they may have been waiting for these lanes
                    if (p.state == Path::AtWarpOp) p.state = Path::Ready;
                return;
            case Flow::WarpOp: w.paths[i].state = Path::AtWarpOp; return exchange(w, in);
            default: return arrive(w, w.paths[i], in);
        }
    }

    static void copyParams(Warp& w, const std::vector<Variable*>& to, const Frame& toFrame,
                           const std::vector<Variable*>& from, const Frame& fromFrame) {
        for (size_t k = 0; k < std::min(to.size(), from.size()); ++k)
            for (u32 byte = 0; byte < std::min(to[k]->size, from[k]->size); byte += 4)
                copyLanes(w.local[(toFrame.localBase + to[k]->offset + byte) / 4].lane,
                          w.local[(fromFrame.localBase + from[k]->offset + byte) / 4].lane, w.on);
    }

    void call(Warp& w, size_t i, const Instr& in, u32 lanes) {
        const Frame& caller = *w.frame;
        const CallSite& site = caller.code->calls[in.immediate];
        if (caller.depth == kMaxCallDepth) throw Fault{cudaErrorIllegalAddress, "call stack overflow"};
        while (lanes) {
            const u32* pointer = w.row(in.op[0]);
            auto target = [&](int l) { return pointer[l] | u64(pointer[l + 32]) << 32; };
            u64 first = target(std::countr_zero(lanes));
            u32 same = site.callee ? lanes : lanes & lanesWhere([&](int l) { return target(l) == first; });
            auto found = program.code.find(site.callee ? site.callee : reinterpret_cast<Function*>(first));
            if (found == program.code.end())
                throw Fault{cudaErrorInvalidPc,
                            "call through a pointer that is not a device function this kernel can reach",
                            std::countr_zero(lanes)};
            Code& code = found->second;
            Frame fresh{&code,
                        &caller,
                        &in,
                        caller.firstRow + caller.code->rows,
                        u32(roundUp(caller.localBase + caller.code->frameBytes, 64)),
                        caller.depth + 1};
            const Frame& callee = frames.try_emplace({&caller, &in, &code}, fresh).first->second;
            makeRoom(w, callee);
            enter(w, &caller, same);
            copyParams(w, code.function->params, callee, site.args, caller);
            Path& p = split(w, i, same);
            p.pc = code.instrs.data(), p.frame = &callee;
            lanes &= ~same;
        }
    }

    // The usual case: the same lanes come with the same member masks as last time.
    static bool exchangeAgain(Warp& w, const Instr& in) {
        const u32* members = w.row(in.op[2]);
        u32 differs = w.active ^ w.agreedLanes;
        for (int l = 0; l < 32; ++l) differs |= members[l] ^ w.agreedMembers.lane[l];
        if (differs || !in.combine) return false;
        Exchange x;
        x.lanes = w.active, x.members = members, x.a = w.row(in.op[3]), x.b = w.row(in.op[4]),
        x.c = w.row(in.op[5]);
        in.combine(x);
        deliver(w, in, x);
        return true;
    }

    static void deliver(Warp& w, const Instr& in, const Exchange& x) {
        if (in.op[0] != kZero) copyLanes(w.row(in.op[0]), x.result, w.on);
        if (in.op[1] != kZero) copyLanes(w.row(in.op[1]), x.predicate, w.on);
    }

    // Completes a warp operation for each group whose members have all reached one of its kind.
    void exchange(Warp& w, const Instr& in) {
        Row rows[5];
        Exchange x;
        x.lanes = 0, x.members = rows[0].lane, x.a = rows[1].lane, x.b = rows[3].lane, x.c = rows[4].lane;
        const u32 arriving = w.active;
        u32 present = 0;
        for (const Path& p : w.paths) {
            if (p.state != Path::AtWarpOp || p.pc->combine != in.combine) continue;
            if (p.lanes != w.active) enter(w, p.frame, p.lanes);
            const Operand* op = p.pc->op;
            const u32* from[] = {w.row(op[2]), w.row(op[3]), w.row(op[3]) + 32 * in.wide, w.row(op[4]),
                                 w.row(op[5])};
            for (int k = 0; k < 5; ++k)
                if (present)
                    copyLanes(rows[k].lane, from[k], w.on);
                else
                    rows[k] = *reinterpret_cast<const Row*>(from[k]);
            present |= p.lanes;
        }
        for (u32 left = present; left;) {
            u32 members = x.members[std::countr_zero(left)];
            u32 same = left & lanesWhere([&](int l) { return x.members[l] == members; });
            if (u32 outsiders = same & ~members)
                throw Fault{cudaErrorIllegalInstruction,
                            format("a thread is missing from its own member mask 0x%08x", members),
                            std::countr_zero(outsiders)};
            if (!(members & w.live & ~same)) x.lanes |= same;
            left &= ~same;
        }
        if (!x.lanes) return;
        if (x.lanes == arriving) w.agreedLanes = arriving, w.agreedMembers = rows[0];
        if (in.combine)
            in.combine(x);
        else if (races)
            noteWarpSync(w, x);
        for (size_t i = 0, n = w.paths.size(); i < n; ++i) {
            u32 done = w.paths[i].lanes & x.lanes;
            if (!done) continue;
            Path& p = split(w, i, done);
            if (done != w.active) enter(w, p.frame, done);
            if (counting) count(w, *p.pc, done);
            deliver(w, *p.pc, x);
            p.state = Path::Ready, ++p.pc;
        }
    }

    static void noteWarpSync(Warp& w, const Exchange& x) {
        u32 now = ++w.block->time;
        forLanes(x.lanes, [&](int l) {
            forLanes(x.members[l], [&](int other) { w.syncedAt[32 * l + other] = now; });
        });
    }

    // Barrier operands: result, barrier number, thread count, predicate.
    static void arrive(Warp& w, Path& p, const Instr& in) {
        int lane = std::countr_zero(p.lanes);
        u32 id = w.row(in.op[1])[lane], count = w.row(in.op[2])[lane];
        if (id >= 16 || count % 32)
            throw Fault{cudaErrorIllegalInstruction, "bad barrier number or thread count"};
        for (const Path& other : w.paths)
            if (other.state == Path::AtBarrier && other.pc != &in && in.count)
                throw Fault{cudaErrorIllegalInstruction,
                            "divergent barrier: threads of one warp are at different barriers"};
        Block::Barrier& barrier = w.block->barriers[id];
        const u32* vote = w.row(in.op[3]);
        barrier.threads = count;
        barrier.voters += std::popcount(p.lanes);
        barrier.votes += std::popcount(p.lanes & lanesWhere([&](int l) { return vote[l] & 1; }));
        w.arrived[id] |= p.lanes, w.block->barriersInUse |= 1 << id;
        if (Reduce(in.immediate) == Reduce::Arrive)
            p.state = Path::Yielded, ++p.pc, ++w.launch->writes;
        else
            p.state = Path::AtBarrier, p.barrier = id;
    }

    static bool releaseBarriers(Block& b) {
        bool any = false;
        forLanes(b.barriersInUse, [&](int id) {
            Block::Barrier& barrier = b.barriers[id];
            auto complete = [&](const Warp& w) { return w.arrived[id] && !(w.live & ~w.arrived[id]); };
            u32 arrived = 0, missing = 0;
            for (const Warp& w : b.warps) arrived += complete(w), missing += w.live && !complete(w);
            if (barrier.threads ? 32 * arrived < barrier.threads : missing != 0) return;
            for (Warp& w : b.warps) {
                if (!complete(w)) continue;
                w.arrived[id] = 0;
                for (Path& p : w.paths) {
                    if (p.state != Path::AtBarrier || p.barrier != u32(id)) continue;
                    if (auto kind = Reduce(p.pc->immediate); kind != Reduce::None) {
                        u32 result = kind == Reduce::Count ? barrier.votes
                                     : kind == Reduce::All ? barrier.votes == barrier.voters
                                                           : barrier.votes != 0;
                        enter(w, p.frame, p.lanes);
                        forLanes(p.lanes, [&](int l) { w.row(p.pc->op[0])[l] = result; });
                    }
                    p.state = Path::Ready, ++p.pc;
                }
            }
            barrier = {}, b.barriersInUse &= ~(1 << id), b.lastBarrier = ++b.time;
            any = true;
        });
        return any;
    }

    // With no writes in between, a repeated state repeats for ever.
    u64 stateHash() const {
        u64 hash = 0;
        auto mix = [&](const auto& items) {
            Text bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
            hash = hash * 1000003 + std::hash<Text>{}(bytes);
        };
        for (const Block& b : resident)
            for (const Warp& w : b.warps) {
                mix(w.registerStack), mix(w.local);
                for (const Path& p : w.paths)
                    hash += (u64(p.pc) + p.state) * (p.lanes * u64(0x9E3779B97F4A7C15));
            }
        return hash;
    }

    std::string kernelName() const {
        std::string name = demangle(program.entry.name);
        return name.size() > 200 ? name.substr(0, 200) + "..." : name;
    }

    std::string where(const Warp& w, int lane, const Frame* frame, const Instr* in) const {
        uint3 b = w.block->id, t = threadIndex(launch, 32 * w.index + lane);
        std::string text = format("block (%u,%u,%u) thread (%u,%u,%u)", b.x, b.y, b.z, t.x, t.y, t.z);
        Function& f = *frame->code->function;
        if (!f.kernel) text += " in " + demangle(f.name);
        if (in->statement >= f.body.size()) return text;
        const Statement& s = f.body[in->statement];
        if (s.line) text += format(" at %s:%d", std::string(f.unit->files[s.file]).c_str(), s.line);
        text += ": ";
        for (char c : s.text)
            if (!isspace(c) || text.back() != ' ') text += isspace(c) ? ' ' : c;
        return text;
    }

    [[noreturn]] void deadlock(const Block& b, const std::string& why) const {
        std::string text = "deadlock: " + why + "\n  in kernel " + kernelName();
        std::set<const Instr*> shown;
        for (const Warp& w : b.warps)
            for (const Path& p : w.paths)
                if (shown.insert(p.pc).second)
                    text += format("\n  lanes 0x%08x, ", p.lanes) +
                            where(w, std::countr_zero(p.lanes), p.frame, p.pc);
        throw Fault{cudaErrorLaunchTimeout, text};
    }
};

}  // namespace

void execute(Launch& launch) { Executor(launch).run(); }

}  // namespace sim
