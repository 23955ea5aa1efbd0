// Turns PTX statements into Instrs. The ops_*.cpp files define the instructions with these tools.
#pragma once
#include <array>

#include "machine.h"

namespace sim {

struct Unsupported {};

template <class T>
constexpr Type typeOf() {
    if (std::is_same_v<T, bool>) return {'p', 1};
    return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 's' : 'u', 8 * sizeof(T)};
}

template <class T>
inline T get(const u32* row, int l) {
    if constexpr (std::is_same_v<T, bool>)
        return row[l] & 1;
    else if constexpr (sizeof(T) == 8)
        return std::bit_cast<T>(row[l] | u64(row[l + 32]) << 32);
    else if constexpr (sizeof(T) == 4)
        return std::bit_cast<T>(row[l]);
    else
        return T(row[l]);
}

template <class T>
inline void put(u32* row, int l, T value, u32 on = ~0u) {
    auto word = [&](int i, u32 bits) { row[i] = (bits & on) | (row[i] & ~on); };
    if constexpr (sizeof(T) == 8)
        word(l, std::bit_cast<u64>(value)), word(l + 32, std::bit_cast<u64>(value) >> 32);
    else if constexpr (sizeof(T) == 4)
        word(l, std::bit_cast<u32>(value));
    else
        word(l, u32(value));
}

// The result of an operation with two destinations.
template <class A, class B>
struct Two {
    A first;
    B second;
};

// Makes a Handler of a lambda that computes one lane. Its operands are the destinations, then the sources.
template <class F, class = decltype(&F::operator())>
struct Lanewise;
template <class F, class R, class... S>
struct Lanewise<F, R (F::*)(S...) const> {
    static constexpr bool two = requires(R r) { r.second; };
    static constexpr Type result = typeOf<R>();
    static constexpr Type sources[sizeof...(S)] = {typeOf<S>()...};

    template <bool Vector>
    static void run(Warp& w, const Instr& in) {
        [&]<size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
            u32 *d = w.row(in.op[0]), *e = w.row(in.op[1]);
            const u32* s[] = {w.row(in.op[1 + two + I])...};
            auto lane = [&](int l, u32 on) __attribute__((always_inline)) {
                R r = F{}(get<S>(s[I], l)...);
                if constexpr (two)
                    put(d, l, r.first, on), put(e, l, r.second, on);
                else
                    put(d, l, r, on);
            };
            if constexpr (Vector) {
#pragma GCC ivdep
                for (int l = 0; l < 32; ++l) lane(l, w.on.lane[l]);
            } else {
                for (u32 m = w.active; m; m &= m - 1) lane(std::countr_zero(m), ~0u);
            }
        }(std::index_sequence_for<S...>{});
    }
};

struct Linker;

class Decoder {
public:
    Decoder(Linker& linker, Code& code);
    void decodeFunction();

    // The current statement. Every modifier must be consumed, or the statement is unsupported.
    Text opcode;
    std::vector<Arg> args;
    bool has(Text modifier);
    int oneOf(std::initializer_list<Text> modifiers);  // the index of the one present, or -1
    void ignore(std::initializer_list<Text> prefixes);
    Type type();  // consumes the next type modifier
    bool hasType(char kind) const;
    const Arg& arg(size_t i) const { return i < args.size() ? args[i] : throw Unsupported{}; }
    void append(s64 value) { args.push_back({.value = value}); }  // passes a mode as one more source
    static void require(bool ok) {
        if (!ok) throw Unsupported{};
    }

    Operand source(const Arg& a, Type t);
    Operand destination(const Arg& a, Type t);
    Operand constant(u64 value);
    Operand temporary();
    Operand carry(bool write);
    static Operand word(Operand o, int i) { return o >= 0 ? o + i : o - i * int(sizeof(Row)); }
    Space address(const Arg& a, Space space, Instr& in);  // sets op[0] and returns the real space

    Instr& emit(Instr in);
    // Vector = false visits only the active lanes, for lambdas that are slow or may trap.
    template <bool Vector = true, class F>
    Instr& step(F, std::initializer_list<Operand> operands) {
        Instr in;
        in.run = Lanewise<F>::template run<Vector>;
        std::copy(operands.begin(), operands.end(), in.op);
        return emit(in);
    }
    // The whole statement is `arg 0 = f(arg 1, arg 2, ...)`.
    template <bool Vector = true, class F>
    Instr& compute(F) {
        return bind(Lanewise<F>::template run<Vector>, Lanewise<F>::result, Lanewise<F>::sources,
                    std::size(Lanewise<F>::sources));
    }

private:
    struct Register {
        int words, first = -1, last = -1;
        bool blockLocal = false;  // written before it is read, and only in one basic block
        u32 row = 0;
    };
    Linker& linker;
    Code& code;
    Function& function;
    std::vector<Register> registers;
    std::map<std::pair<const Variable*, u32>, int> registerIds;
    std::vector<int> blockOf;  // per statement
    std::vector<Text> modifiers;
    std::vector<std::pair<Operand, bool>> toExtend;  // 64-bit destinations of narrower results; signed?
    int current = 0;

    Instr& bind(Handler run, Type result, const Type* sources, size_t count);
    Variable* lookUp(Text name, u32* index = nullptr);
    Operand touch(int id, bool write, bool whole);
    Operand registerOperand(Variable& v, u32 index, bool write);
    u64 symbolAddress(Variable& v, bool& frameRelative);
    size_t label(Text name);
    bool decodeControl();
    void decodeStatement();
    void allocateRegisters();
    void rankInstructions();
};

// Calls body(T{}) with the C++ type of a 16-, 32- or 64-bit integer type.
void withInteger(Type t, auto body) {
    Decoder::require(t.kind != 'f' && t.bits >= 16 && t.bits <= 64);
    if (t.kind == 's')
        t.bits == 16 ? body(s16{}) : t.bits == 32 ? body(s32{}) : body(s64{});
    else
        t.bits == 16 ? body(u16{}) : t.bits == 32 ? body(u32{}) : body(u64{});
}

// Each returns false if the opcode is not one of its own.
bool decodeInteger(Decoder& d);
bool decodeBits(Decoder& d);
bool decodeFloat(Decoder& d);
bool decodeMemory(Decoder& d);
bool decodeWarp(Decoder& d);
// A handler that reads a special register into op[0], or null.
Handler specialRegister(Text name, Text suffix, s64& immediate);

}  // namespace sim
