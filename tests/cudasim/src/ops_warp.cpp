// Warp-wide operations, barriers and special registers.
#include "decoder.h"

namespace sim {
namespace {

constexpr Type kPredicate = typeOf<bool>(), kWord = typeOf<u32>();

enum Shuffle { Up, Down, Butterfly, Index };

template <Shuffle Mode>
void shuffle(Exchange& x) {
    alignas(64) s32 from[32];
#pragma GCC ivdep
    for (s32 l = 0; l < 32; ++l) {
        s32 b = x.b[l] & 31, segment = x.c[l] >> 8 & 31, first = l & segment,
            bound = first | (x.c[l] & 31 & ~segment);
        s32 j = Mode == Up          ? l - b
                : Mode == Down      ? l + b
                : Mode == Butterfly ? l ^ b
                                    : first | (b & ~segment);
        x.predicate[l] = Mode == Up ? j >= bound : j <= bound;
        from[l] = x.predicate[l] ? j : l;
    }
#pragma GCC ivdep
    for (int l = 0; l < 32; ++l)  // a lane that takes no part gives an undefined value
        x.result[l] = (x.members[l] & x.lanes) >> from[l] & 1 ? x.a[from[l] & 31] : kGarbageWord;
}

enum Vote { All, Any, Uniform, Ballot };

template <Vote Mode>
void vote(Exchange& x) {
    u32 set = lanesWhere([&](int l) { return x.a[l] & 1; });
#pragma GCC ivdep
    for (int l = 0; l < 32; ++l) {
        u32 group = x.members[l] & x.lanes, yes = set & group;
        x.result[l] = Mode == Ballot
                          ? yes
                          : (Mode != Any && yes == group) | (Mode == Any && yes) | (Mode == Uniform && !yes);
    }
}

template <class T, bool Everyone>
void match(Exchange& x) {
    forLanes(x.lanes, [&](int l) {
        u32 group = x.members[l] & x.lanes;
        u32 same = group & lanesWhere([&](int j) { return get<T>(x.a, j) == get<T>(x.a, l); });
        x.predicate[l] = same == group;
        x.result[l] = !Everyone || same == group ? same : 0;
    });
}

template <class T, int Op>
void reduce(Exchange& x) {
    for (u32 left = x.lanes; left;) {
        u32 group = x.members[std::countr_zero(left)] & x.lanes;
        T r = x.a[std::countr_zero(group)];
        forLanes(group & (group - 1), [&](int l) {
            T a = x.a[l];
            r = std::array{T(u32(r) + a), std::min(r, a), std::max(r, a), T(r & a), T(r | a), T(r ^ a)}[Op];
        });
        forLanes(group, [&](int l) { x.result[l] = r; });
        left &= ~group;
    }
}

template <class T>
constexpr std::array kReductions = {reduce<T, 0>, reduce<T, 1>, reduce<T, 2>,
                                    reduce<T, 3>, reduce<T, 4>, reduce<T, 5>};

void elect(Exchange& x) {
    forLanes(x.lanes, [&](int l) {
        x.result[l] = std::countr_zero(x.members[l] & x.lanes);
        x.predicate[l] = x.result[l] == u32(l);
    });
}

void warpOperation(Decoder& d) {
    d.require(d.has("sync"));
    auto choose = [&](auto handlers, std::initializer_list<Text> modes) {
        int mode = d.oneOf(modes);
        return d.require(mode >= 0), handlers[mode];
    };
    Instr in{.flow = Flow::WarpOp};
    Type input = d.opcode == "elect" ? kWord : d.type(), output = kWord;
    in.wide = input.bits == 64;
    if (d.opcode == "shfl") {
        in.combine = choose(std::array{shuffle<Up>, shuffle<Down>, shuffle<Butterfly>, shuffle<Index>},
                            {"up", "down", "bfly", "idx"});
    } else if (d.opcode == "vote") {
        in.combine = choose(std::array{vote<All>, vote<Any>, vote<Uniform>, vote<Ballot>},
                            {"all", "any", "uni", "ballot"});
        output = input, input = kPredicate;
    } else if (d.opcode == "match") {
        in.combine = choose(in.wide ? std::array{match<u64, false>, match<u64, true>}
                                    : std::array{match<u32, false>, match<u32, true>},
                            {"any", "all"});
    } else if (d.opcode == "redux") {
        d.require(input.kind != 'f');
        in.combine = choose(input.kind == 's' ? kReductions<s32> : kReductions<u32>,
                            {"add", "min", "max", "and", "or", "xor"});
    } else {
        in.combine = elect;
    }
    d.require(d.args.size() >= 2 && d.args.size() <= 5);
    in.op[2] = d.source(d.args.back(), kWord);
    for (size_t i = 1; i + 1 < d.args.size(); ++i) in.op[2 + i] = d.source(d.args[i], input);
    bool pair = d.args[0].kind == Arg::Pair;
    in.op[0] = d.destination(pair ? d.args[0].items[0] : d.args[0], output);
    if (pair) in.op[1] = d.destination(d.args[0].items[1], kPredicate);
    d.emit(in);
}

void barrier(Decoder& d) {
    if (d.has("warp") && d.has("sync")) {  // a WarpOp that combines nothing
        Instr in{.combine = nullptr, .flow = Flow::WarpOp};
        in.op[2] = d.source(d.arg(0), kWord);
        d.emit(in);
        return;
    }
    d.has("cta");
    Instr in{.flow = Flow::Barrier};
    in.count = d.has("aligned") || d.opcode == "bar";  // the whole warp must be at this instruction
    int kind = d.oneOf({"sync", "arrive", "red"});
    d.require(kind >= 0);
    in.immediate = kind;
    size_t first = 0, end = d.args.size();
    if (kind == 2) {
        int op = d.oneOf({"popc", "and", "or"});
        d.require(op >= 0);
        in.immediate = int(Reduce::Count) + op;
        in.op[3] = d.source(d.arg(--end), kPredicate);
        in.op[0] = d.destination(d.arg(first++), d.type());
    }
    in.op[1] = d.source(d.arg(first), kWord);
    if (first + 1 < end) in.op[2] = d.source(d.arg(first + 1), kWord);
    d.emit(in);
}

template <auto F>
void special(Warp& w, const Instr& in) {
    u32* to = w.row(in.op[0]);
    for (int l = 0; l < 32; ++l) put<u64>(to, l, F(w, l, in.immediate), w.on.lane[l]);
}

u32 axis(const auto& v, int i) { return i == 0 ? v.x : i == 1 ? v.y : v.z; }

// Clocks tick at each reading, so that runs repeat exactly and timed waits end.
u64 tick(Warp& w) {
    static u64 now;
    return ++w.launch->writes, now += 4;
}

}  // namespace

Handler specialRegister(Text name, Text suffix, s64& immediate) {
#define SPECIAL(text, value) \
    if (name == text) return special<[](Warp& w, u32 l, int i) -> u64 { return (value); }>
    immediate = suffix.empty() ? 0 : suffix[0] - 'x';
    SPECIAL("%tid", w.launch->block.y * w.launch->block.z == 1
                        ? (i ? 0 : 32 * w.index + l)
                        : axis(threadIndex(*w.launch, 32 * w.index + l), i));
    SPECIAL("%ntid", axis(w.launch->block, i));
    SPECIAL("%ctaid", axis(w.block->id, i));
    SPECIAL("%nctaid", axis(w.launch->grid, i));
    SPECIAL("%laneid", l);
    SPECIAL("%warpid", w.index);
    SPECIAL("%nwarpid", 64);
    SPECIAL("%smid", w.block->id.x % options().sms);
    SPECIAL("%nsmid", options().sms);
    SPECIAL("%gridid", w.launch->program->launches);
    SPECIAL("%lanemask_eq", 1u << l);
    SPECIAL("%lanemask_lt", (1u << l) - 1);
    SPECIAL("%lanemask_le", (2u << l) - 1);
    SPECIAL("%lanemask_gt", -(2u << l));
    SPECIAL("%lanemask_ge", -(1u << l));
    SPECIAL("%dynamic_smem_size", w.launch->dynamicShared);
    SPECIAL("%total_smem_size", w.launch->dynamicShared + w.launch->program->staticShared);
    SPECIAL("%reserved_smem_offset_1", SharedRegion::address(SharedRegion::Reserved));
    SPECIAL("%envreg1", w.launch->gridWorkspace >> 32);
    SPECIAL("%envreg2", u32(w.launch->gridWorkspace));
    for (Text clock : {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"}) SPECIAL(clock, tick(w));
#undef SPECIAL
    return nullptr;
}

bool decodeWarp(Decoder& d) {
    Text op = d.opcode;
    if (op == "shfl" || op == "vote" || op == "match" || op == "redux" || op == "elect") {
        warpOperation(d);
    } else if (op == "bar" || op == "barrier") {
        barrier(d);
    } else if (op == "activemask") {
        Operand to = d.destination(d.arg(0), d.type());
        d.emit({.run = [](Warp& w, const Instr& in) {
             for (int l = 0; l < 32; ++l) put(w.row(in.op[0]), l, w.active, w.on.lane[l]);
         }}).op[0] = to;
    } else {
        return false;
    }
    return true;
}

}  // namespace sim
