// Loads, stores, atomics and asynchronous copies. Every access is checked.
// op[0] is the address; the other operands follow it.
#include <span>

#include "decoder.h"

namespace sim {
namespace {

constexpr Type kWord = typeOf<u32>(), kPointer = typeOf<u64>();

enum Access { Read, Write };

// Where one lane's bytes are. Successive words of local memory are a Row apart.
struct Place {
    char* first;
    u32 stride = 4;
    char* at(u32 offset) const { return first + offset / 4 * stride + offset % 4; }
};

struct Request {
    Warp& w;
    const Instr& in;
    int lane;
    u32 size, align;
    Access access;

    [[noreturn, gnu::cold]] void fail(Text space, u64 address, const std::string& why,
                                      cudaError_t code = cudaErrorIllegalAddress) const {
        throw Fault{code,
                    format("invalid %s %s of %u bytes at 0x%lx: %s", space.data(),
                           access == Write ? "write" : "read", size, address, why.c_str()),
                    lane};
    }

    [[gnu::noinline]] const Allocation* findGlobal(u64 address) const {
        const Allocation* a = findAllocation(address);
        if (!a || !a->holds(address, size)) fail("global", address, explainAddress(address, size));
        if (a->kind == Allocation::ReadOnly && access == Write)
            fail("global", address, a->name + " is read-only");
        if (std::string why = explainDenial(*a, w.launch->program->device); !why.empty())
            fail("global", address, why);
        return a;
    }

    // --races: two threads touch one byte, one of them writing, with no barrier between them.
    [[gnu::noinline]] void checkRace(u32 offset, const SharedRegion& region, u64 address) const {
        Block& b = *w.block;
        const Block::Touch now{b.time, 32 * w.index + lane};
        auto check = [&](const Block::Touch& t, const char* verb) {
            if (t.time < b.lastBarrier || t.thread == now.thread) return;
            if (t.thread / 32 == w.index && t.time < w.syncedAt[32 * lane + t.thread % 32]) return;
            fail("shared", address,
                 format("race on %s: thread %u %s it with no __syncthreads or __syncwarp since",
                        demangle(region.name).c_str(), t.thread, verb),
                 cudaErrorLaunchFailure);
        };
        for (Block::History& h : std::span(&b.history[offset], size)) {
            if (access == Write) {
                check(h.reads[0], "read"), check(h.reads[1], "read");
                h.write = now;
            } else {
                check(h.write, "wrote");
                if (h.reads[0].thread != now.thread) h.reads[1] = h.reads[0];
                h.reads[0] = now;
            }
        }
    }

    template <Space S>
    [[gnu::always_inline]] Place locate(u64 address) const {
        if constexpr (S == Space::Generic) {
            if (address - kSharedWindow < kWindowSize) return locate<Space::Shared>(address);
            if (address - kLocalWindow < kWindowSize) return locate<Space::Local>(address);
            return locate<Space::Global>(address);
        }
        Text name = S == Space::Shared ? "shared" : S == Space::Local ? "local" : "global";
        if (S == Space::Shared || S == Space::Local) address = u32(address);
        if (address & (align - 1)) fail(name, address, "misaligned address", cudaErrorMisalignedAddress);
        Program& program = *w.launch->program;
        program.bytesMoved[int(S)][access] += size;
        if constexpr (S == Space::Shared) {
            u32 index = address >> 20, offset = address - SharedRegion::address(index);
            if (index >= program.shared.size()) fail(name, address, "out of bounds");
            const SharedRegion& region = program.shared[index];
            if (u64(offset) + size > region.size)
                fail(name, address,
                     format("out of bounds: offset %d in %u bytes of %s", offset, region.size,
                            demangle(region.name).c_str()));
            if (!w.block->history.empty() && !in.polls && index != SharedRegion::Reserved)
                checkRace(region.offset + offset, region, address);
            return {&w.block->shared[region.offset + offset]};
        } else if constexpr (S == Space::Local) {
            if (address + size > w.frame->localBase + w.frame->code->frameBytes)
                fail(name, address, "out of bounds");
            return {reinterpret_cast<char*>(&w.local[address / 4].lane[lane]) + address % 4, sizeof(Row)};
        } else {
            if (!in.lastHit || !in.lastHit->holds(address, size)) in.lastHit = findGlobal(address);
            return {in.lastHit->at(address)};
        }
    }
};

struct Addresses {
    const u32* base;
    u64 offset;
    bool wide;
    Addresses(Warp& w, const Instr& in)
        : base(w.row(in.op[0])),
          offset(in.immediate + (in.frameRelative ? w.frame->localBase : 0)),
          wide(in.wide) {}
    u64 operator[](int l) const { return wide ? get<u64>(base, l) + offset : u32(base[l] + offset); }
    bool uniform(const Warp& w) const {
        int first = std::countr_zero(w.active);
        const u32* high = wide ? base + 32 : base;
        u32 differs = 0;
        for (int l = 0; l < 32; ++l)
            differs |= ((base[l] ^ base[first]) | (high[l] ^ high[first])) & w.on.lane[l];
        return !differs;
    }
};

// T is the element type, or u32 for each word of wider elements.
template <Space S, class T, Access A>
void transfer(Warp& w, const Instr& in) {
    const u32 size = in.count * in.size, pieces = size / sizeof(T), perElement = in.size / sizeof(T);
    u32* rows[8];
    for (u32 e = 0, k = 0; e < in.count; ++e)
        for (u32 j = 0; j < perElement; ++j) rows[k++] = w.row(in.op[1 + e]) + 32 * j;
    const Addresses addresses(w, in);
    if (A == Read)
        w.polled |= in.polls;
    else if (S != Space::Local)
        ++w.launch->writes;

    // One address for the whole warp is common, and needs only one check.
    if (sizeof(T) == 4 && S != Space::Shared && addresses.uniform(w)) {
        int first = std::countr_zero(w.active);
        u64 address = addresses[first];
        bool local = S == Space::Local || (S == Space::Generic && address - kLocalWindow < kWindowSize);
        if (local || (A == Read && (S != Space::Generic || address - kSharedWindow >= kWindowSize))) {
            Place place = Request{w, in, first, size, size, A}.locate<S>(address);
            Space counted = local ? Space::Local : S == Space::Generic ? Space::Global : S;
            w.launch->program->bytesMoved[int(counted)][A] += size * (std::popcount(w.active) - 1);
            for (u32 k = 0; k < pieces; ++k) {
                u32 *word = reinterpret_cast<u32*>(place.at(4 * k)), value = *word, *row = rows[k];
                if (local)
                    A == Read ? copyLanes(row, word - first, w.on) : copyLanes(word - first, row, w.on);
                else
                    for (int l = 0; l < 32; ++l) put(row, l, value, w.on.lane[l]);
            }
            return;
        }
    }
    for (u32 m = w.active; m; m &= m - 1) {
        int l = std::countr_zero(m);
        Place place = Request{w, in, l, size, size, A}.locate<S>(addresses[l]);
        for (u32 k = 0; k < pieces; ++k) {
            T* item = reinterpret_cast<T*>(place.at(k * sizeof(T)));
            if (A == Read)
                rows[k][l] = *item;
            else
                *item = rows[k][l];
        }
    }
}

void withSpace(Space s, auto body) {
    if (s == Space::Generic)
        body.template operator()<Space::Generic>();
    else if (s == Space::Shared)
        body.template operator()<Space::Shared>();
    else if (s == Space::Local)
        body.template operator()<Space::Local>();
    else if (s == Space::Const)
        body.template operator()<Space::Const>();
    else
        body.template operator()<Space::Global>();
}

Space stateSpace(Decoder& d) {
    using enum Space;
    int i = d.oneOf({"global", "const", "shared", "shared::cta", "shared::cluster", "local", "param",
                     "param::entry", "param::func"});
    return std::array{Generic, Global, Const, Shared, Shared, Shared, Local, Param, Param, Param}[i + 1];
}

// Memory is sequentially consistent here, so orderings and cache hints change nothing.
bool ordering(Decoder& d) {
    d.oneOf({"cta", "cluster", "gpu", "sys"}), d.oneOf({"ca", "cg", "cs", "lu", "wb", "wt"}), d.has("nc"),
        d.has("weak");
    d.ignore({"L1::", "L2::", "mmio"});
    return d.oneOf({"volatile", "relaxed", "acquire", "release", "acq_rel", "sc", "cv"}) >= 0;
}

void loadOrStore(Decoder& d) {
    bool store = d.opcode == "st";
    Type t = d.type();
    Instr in{
        .polls = ordering(d), .count = u8(1 << (d.oneOf({"v2", "v4", "v8"}) + 1)), .size = u8(t.bits / 8)};
    Space space = d.address(d.arg(!store), stateSpace(d), in);
    const Arg& data = d.arg(store);
    d.require(in.count == (data.kind == Arg::List ? data.items.size() : 1) && in.size &&
              in.count * in.size <= 32);
    for (int i = 0; i < in.count; ++i) {
        const Arg& item = data.kind == Arg::List ? data.items[i] : data;
        in.op[1 + i] = store ? d.source(item, t) : d.destination(item, t);
    }
    withSpace(space, [&]<Space S>() {
        if (store)
            in.run = t.bits == 8    ? transfer<S, u8, Write>
                     : t.bits == 16 ? transfer<S, u16, Write>
                                    : transfer<S, u32, Write>;
        else if (t.bits == 8)
            in.run = t.kind == 's' ? transfer<S, s8, Read> : transfer<S, u8, Read>;
        else if (t.bits == 16)
            in.run = t.kind == 's' ? transfer<S, s16, Read> : transfer<S, u16, Read>;
        else
            in.run = transfer<S, u32, Read>;
    });
    d.emit(in);
}

enum class Atomic { Add, Exchange, Swap, Min, Max, And, Or, Xor, Increment, Decrement };

template <class T>
T apply(Atomic op, T old, T b, T c) {
    if (op == Atomic::Add) return old + b;
    if constexpr (!std::is_floating_point_v<T>) switch (op) {
            case Atomic::Swap: return old == b ? c : old;
            case Atomic::Min: return std::min(old, b);
            case Atomic::Max: return std::max(old, b);
            case Atomic::And: return old & b;
            case Atomic::Or: return old | b;
            case Atomic::Xor: return old ^ b;
            case Atomic::Increment: return old >= b ? 0 : old + 1;
            case Atomic::Decrement: return old == 0 || old > b ? b : old - 1;
            default: break;
        }
    return b;
}

// Operands: address, result, b, c. `count` is the operation.
template <Space S, class T>
void atomic(Warp& w, const Instr& in) {
    constexpr int words = (sizeof(T) + 3) / 4;
    const Addresses addresses(w, in);
    const int flip = options().reverse ? 31 : 0;
    w.polled = true;
    for (int i = 0; i < 32; ++i) {
        int l = i ^ flip;
        if (!w.on.lane[l]) continue;
        auto operand = [&](int k) {
            u32 bits[words];
            for (int j = 0; j < words; ++j) bits[j] = w.row(in.op[k])[l + 32 * j];
            T value;
            return memcpy(&value, bits, sizeof value), value;
        };
        Request request{w, in, l, sizeof(T), sizeof(T), Write};
        Place place = request.locate<S>(addresses[l]);
        if (place.stride != 4)
            request.fail("local", addresses[l], "atomic on local memory", cudaErrorInvalidAddressSpace);
        T &cell = *reinterpret_cast<T*>(place.first), old = cell;
        cell = apply(Atomic(in.count), old, operand(2), Atomic(in.count) == Atomic::Swap ? operand(3) : T());
        w.launch->writes += cell != old;
        u32 bits[words] = {};
        memcpy(bits, &old, sizeof old);
        for (int j = 0; j < words; ++j) w.row(in.op[1])[l + 32 * j] = bits[j];
    }
}

void atomicOperation(Decoder& d) {
    int op = d.oneOf({"add", "exch", "cas", "min", "max", "and", "or", "xor", "inc", "dec"}),
        first = d.opcode == "atom";
    Type t = d.type();
    d.require(op >= 0 && (t.kind != 'f' || (op == 0 && t.bits >= 32)));
    ordering(d);
    Instr in{.polls = true, .count = u8(op)};
    Space space = d.address(d.arg(first), stateSpace(d), in);
    in.op[2] = d.source(d.arg(first + 1), t);
    if (Atomic(op) == Atomic::Swap) in.op[3] = d.source(d.arg(first + 2), t);
    in.op[1] = first ? d.destination(d.arg(0), t) : d.temporary();
    auto choose = [&]<class T>(T) {
        in.run = space == Space::Shared ? atomic<Space::Shared, T> : atomic<Space::Generic, T>;
    };
    if (t.kind == 'f')
        t.bits == 32 ? choose(float{}) : choose(double{});
    else if (t.bits == 128)
        choose(u128{});
    else
        withInteger(t, choose);
    d.emit(in);
}

void convertAddress(Decoder& d) {
    bool toSpace = d.has("to");
    Space space = stateSpace(d);
    u64 window = space == Space::Shared ? kSharedWindow : space == Space::Local ? kLocalWindow : 0;
    if (d.opcode == "isspacep") {
        d.require(window || space == Space::Global);
        d.append(window);
        d.compute([](u64 a, u64 window) { return window ? a - window < kWindowSize : a < kSharedWindow; });
    } else {
        d.require(d.type().bits == 64);
        d.append(toSpace ? -window : window);
        d.compute([](u64 a, u64 offset) { return a + offset; });
    }
}

// The 64 bits of an mbarrier object.
struct Mbarrier {
    u64 phase : 1, expected : 20, pending : 20;
    s64 bytes : 23;
    void update(Warp& w, int arrivals, int moreBytes) {
        pending -= arrivals, bytes += moreBytes, ++w.launch->writes;
        if (!pending && !bytes) phase ^= 1, pending = expected, w.block->lastBarrier = ++w.block->time;
    }
};

Mbarrier& mbarrierAt(Warp& w, const Instr& in, int lane, u64 address) {
    return *reinterpret_cast<Mbarrier*>(
        Request{w, in, lane, 8, 8, Write}.locate<Space::Shared>(address).first);
}

// Operands: address, result, value. `count` is the operation.
void mbarrier(Decoder& d) {
    enum { Init, Invalidate, Arrive, TryWait, TestWait, ExpectBytes, ArriveExpecting };
    int op = d.oneOf({"init", "inval", "arrive", "try_wait", "test_wait", "expect_tx"});
    d.require(op >= 0), ordering(d), stateSpace(d), d.type(), d.has("parity");
    size_t first = op >= Arrive && op <= TestWait;
    Instr in{.polls = true, .count = u8(op == Arrive && d.has("expect_tx") ? ArriveExpecting : op)};
    d.address(d.arg(first), Space::Shared, in);
    in.op[2] = first + 1 < d.args.size() ? d.source(d.args[first + 1], kWord) : d.constant(1);
    in.op[1] = first ? d.destination(d.arg(0), op == Arrive ? kPointer : typeOf<bool>()) : d.temporary();
    in.run = [](Warp& w, const Instr& in) {
        w.polled = true;
        forLanes(w.active, [&](int l) {
            Mbarrier& m = mbarrierAt(w, in, l, Addresses(w, in)[l]);
            u32 value = w.row(in.op[2])[l], *result = w.row(in.op[1]);
            if (in.count == TryWait || in.count == TestWait) return put(result, l, m.phase != (value & 1));
            put<u64>(result, l, m.phase);
            if (in.count == Init)
                m = {0, value, value, 0};
            else if (in.count == Arrive)
                m.update(w, value, 0);
            else if (in.count != Invalidate)
                m.update(w, in.count == ArriveExpecting, value);
        });
    };
    d.emit(in);
}

// Copies from global to shared memory, done at once. Operands: destination, source, bytes, and
// then an mbarrier (bulk) or the number of bytes to read.
void asyncCopy(Decoder& d) {
    d.require(d.has("async"));
    bool bulk = d.has("bulk");
    if (d.oneOf({"commit_group", "wait_group", "wait_all"}) >= 0)
        return void(d.emit({.run = [](Warp&, const Instr&) {}}));
    d.require(d.has("global") && stateSpace(d) == Space::Shared &&
              (!bulk || d.has("mbarrier::complete_tx::bytes")));
    if (d.has("L2::cache_hint")) d.args.pop_back();
    ordering(d);
    auto pointer = [&](const Arg& a) {
        Instr parts;
        d.address(a, Space::Global, parts);
        Operand offset = d.constant(parts.immediate);
        return parts.wide
                   ? d.step([](u64 a, u64 b) { return a + b; }, {d.temporary(), parts.op[0], offset}).op[0]
                   : d.step([](u32 a, u64 b) { return a + b; }, {d.temporary(), parts.op[0], offset}).op[0];
    };
    Instr in{.polls = bulk};
    d.address(d.arg(0), Space::Shared, in);
    in.op[1] = pointer(d.arg(1)), in.op[2] = d.source(d.arg(2), kWord);
    in.op[3] = bulk ? pointer(d.arg(3)) : d.args.size() > 3 ? d.source(d.args[3], kWord) : in.op[2];
    in.run = [](Warp& w, const Instr& in) {
        forLanes(w.active, [&](int l) {
            bool bulk = in.polls;
            u32 size = w.row(in.op[2])[l], last = w.row(in.op[3])[l],
                read = bulk ? size : std::min(size, last);
            u32 align = bulk ? 16 : size;
            char* to = Request{w, in, l, size, align, Write}.locate<Space::Shared>(Addresses(w, in)[l]).first;
            memset(to, 0, size);
            // CUB rounds bulk copies up to whole aligned pieces, which may pass the end of an allocation.
            u64 from = get<u64>(w.row(in.op[1]), l);
            if (const Allocation* a = bulk ? findAllocation(from) : nullptr)
                if (a->holds(from, 1) && from + read <= roundUp(a->base + a->size, 128))
                    read = std::min<u64>(read, a->base + a->size - from);
            if (read)
                memcpy(to, Request{w, in, l, read, align, Read}.locate<Space::Global>(from).first, read);
            if (bulk) mbarrierAt(w, in, l, last).update(w, 0, -size);
        });
        ++w.launch->writes;
    };
    d.emit(in);
}

}  // namespace

char* genericBytes(Warp& w, int lane, u64 address, u32 size, bool write) {
    return Request{w, Instr{}, lane, size, size, Access(write)}.locate<Space::Generic>(address).first;
}

bool decodeMemory(Decoder& d) {
    Text op = d.opcode;
    if (op == "ld" || op == "ldu" || op == "st")
        loadOrStore(d);
    else if (op == "atom" || op == "red")
        atomicOperation(d);
    else if (op == "cvta" || op == "isspacep")
        convertAddress(d);
    else if (op == "mbarrier")
        mbarrier(d);
    else if (op == "cp")
        asyncCopy(d);
    else if (op == "membar" || op == "fence" || op == "nanosleep" || op == "prefetch" || op == "prefetchu" ||
             op == "griddepcontrol")
        d.ignore({""}),
            d.emit({.run = [](Warp& w, const Instr&) { w.polled = true; }});  // only order and timing
    else
        return false;
    return true;
}

}  // namespace sim
