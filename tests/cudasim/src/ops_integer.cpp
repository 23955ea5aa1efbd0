// Integer arithmetic and conversions. Unsigned types stand in wherever the sign does not matter.
#include <limits>

#include "decoder.h"

namespace sim {
namespace {

template <class T>
using Unsigned = std::make_unsigned_t<T>;
template <class T, class S, class U>
using BySign = std::conditional_t<std::is_signed_v<T>, S, U>;
template <class T>
using Wide =
    std::conditional_t<sizeof(T) == 2, BySign<T, s32, u32>,
                       std::conditional_t<sizeof(T) == 4, BySign<T, s64, u64>, BySign<T, s128, u128>>>;

template <class T>
Unsigned<T> low(T a, T b) {
    return 1u * Unsigned<T>(a) * Unsigned<T>(b);
}
template <class T>
Unsigned<T> high(T a, T b) {
    return Wide<T>(a) * b >> 8 * sizeof(T);
}
s32 saturate(s64 x) { return std::clamp<s64>(x, INT32_MIN, INT32_MAX); }

template <class U>
Two<U, u32> addCarry(U a, U b, u32 carry) {
    U sum = a + b, all = sum + (carry & 1);
    return {all, u32((sum < a) | (all < sum))};
}

// As on the hardware, subtraction adds the complement, so the flag holds "no borrow". This shows
// only where a chain mixes additions and subtractions.
template <class T>
void carryChain(Decoder& d, bool carryOut) {
    using U = Unsigned<T>;
    constexpr Type t = typeOf<T>();
    constexpr bool vector = sizeof(T) == 4;
    bool subtract = d.opcode.starts_with("sub"), multiply = d.opcode.starts_with("mad");
    d.require(d.args.size() == 3u + multiply);
    Operand in = d.opcode.ends_with('c') ? d.carry(false) : d.constant(subtract);
    Operand a = d.source(d.arg(1), t), b = d.source(d.arg(2), t),
            c = multiply ? d.source(d.arg(3), t) : kZero;
    Operand to = d.destination(d.arg(0), t), out = carryOut ? d.carry(true) : d.temporary();
    if (multiply && d.has("hi"))
        d.step<vector>([](T a, T b, U c, u32 k) { return addCarry(high(a, b), c, k); },
                       {to, out, a, b, c, in});
    else if (multiply)
        d.has("lo"),
            d.step([](U a, U b, U c, u32 k) { return addCarry<U>(a * b, c, k); }, {to, out, a, b, c, in});
    else if (subtract)
        d.step([](U a, U b, u32 k) { return addCarry<U>(a, ~b, k); }, {to, out, a, b, in});
    else
        d.step([](U a, U b, u32 k) { return addCarry(a, b, k); }, {to, out, a, b, in});
}

template <class T>
void multiply(Decoder& d) {
    using U = Unsigned<T>;
    bool narrow = d.opcode.ends_with("24");
    if (d.opcode.starts_with("mul")) d.append(0);
    int part = d.oneOf({"lo", "hi", "wide"});
    if constexpr (sizeof(T) == 4) {
        if (narrow) {
            d.require(part == 0 || part == 1), d.append(16 * part);
            d.compute([](T a, T b, u32 c, u32 shift) {
                return u32(s64(T(a << 8) >> 8) * (T(b << 8) >> 8) >> shift) + c;
            });
            return;
        }
        if (std::is_signed_v<T> && part == 1 && d.has("sat"))
            return void(d.compute([](s32 a, s32 b, s32 c) { return saturate(s64(s32(high(a, b))) + c); }));
    }
    d.require(part >= 0 && !narrow);
    if (part == 0)
        d.compute([](U a, U b, U c) { return U(low(a, b) + c); });
    else if (part == 1)
        d.compute<sizeof(T) < 8>([](T a, T b, U c) { return U(high(a, b) + c); });
    else if constexpr (sizeof(T) == 8)
        d.require(false);
    else
        d.compute([](T a, T b, Unsigned<Wide<T>> c) { return Unsigned<Wide<T>>(Wide<T>(a) * b) + c; });
}

template <class T>
void arithmetic(Decoder& d) {
    using U = Unsigned<T>;
    Text op = d.opcode;
    if (bool cc = d.has("cc"); cc || op == "addc" || op == "subc" || op == "madc") {
        d.require(op.starts_with("add") || op.starts_with("sub") || op == "mad" || op == "madc");
        if constexpr (sizeof(T) == 2)
            d.require(false);
        else
            carryChain<T>(d, cc);
    } else if (op.starts_with("mul") || op.starts_with("mad")) {
        multiply<T>(d);
    } else if (std::is_same_v<T, s32> && (op == "add" || op == "sub") && d.has("sat")) {
        d.append(op == "add" ? 1 : -1);
        d.compute([](s32 a, s32 b, s32 sign) { return saturate(a + s64(b) * sign); });
    } else if (op == "min" || op == "max") {
        d.append(d.has("relu") ? 0 : std::numeric_limits<T>::min());
        if (op == "min")
            d.compute([](T a, T b, T floor) {
                T m = a < b ? a : b;
                return m < floor ? floor : m;
            });
        else
            d.compute([](T a, T b, T floor) {
                T m = a < b ? b : a;
                return m < floor ? floor : m;
            });
    } else if (op == "add")
        d.compute([](U a, U b) { return U(a + b); });
    else if (op == "sub")
        d.compute([](U a, U b) { return U(a - b); });
    else if (op == "neg")
        d.compute([](U a) { return U(-a); });
    else if (op == "abs")
        d.compute([](T a) { return a < 0 ? U(-U(a)) : U(a); });
    else if (op == "sad")
        d.compute([](T a, T b, U c) { return U(c + (a < b ? U(b) - U(a) : U(a) - U(b))); });
    // Division by zero does not trap on a GPU; its result is unspecified.
    else if (op == "div")
        d.compute<false>([](T a, T b) { return b ? U(Wide<T>(a) / b) : U(-1); });
    else if (op == "rem")
        d.compute<false>([](T a, T b) { return b ? U(Wide<T>(a) % b) : U(-1); });
    else
        d.require(false);
}

// The DPX forms on pairs of 16-bit integers.
template <class T>
void halves(Decoder& d) {
    d.require(d.opcode == "add" || d.opcode == "min" || d.opcode == "max");
    d.append(d.opcode == "add" ? 0 : d.opcode == "min" ? 1 : 2);
    d.append(d.has("relu") ? 0 : std::numeric_limits<T>::min());
    d.compute<false>([](u32 a, u32 b, u32 op, T floor) {
        auto half = [&](T x, T y) {
            return u16(std::max(floor, op == 0 ? T(x + y) : op == 1 ? std::min(x, y) : std::max(x, y)));
        };
        return half(a, b) | u32(half(a >> 16, b >> 16)) << 16;
    });
}

void dotProduct(Decoder& d) {
    int bits = d.opcode == "dp4a" ? 8 : 16;
    d.append(bits), d.append(bits == 16 && d.oneOf({"lo", "hi"}) == 1 ? 16 : 0);
    d.append(d.type().kind == 's'), d.append(d.type().kind == 's');
    d.compute<false>([](u32 a, u32 b, u32 sum, u32 bits, u32 skip, bool aSigned, bool bSigned) {
        auto field = [](u32 x, u32 at, u32 n, bool sign) {
            x <<= 32 - at - n;
            return sign ? u32(s32(x) >> (32 - n)) : x >> (32 - n);
        };
        for (u32 i = 0; i < 32 / bits; ++i)
            sum += field(a, i * bits, bits, aSigned) * field(b, skip + 8 * i, 8, bSigned);
        return sum;
    });
}

void withSmallInteger(Type t, auto body) {
    if (t.bits == 8)
        t.kind == 's' ? body(s8{}) : body(u8{});
    else
        withInteger(t, body);
}

void convert(Decoder& d) {
    Type to = d.type(), from = d.type();
    bool sat = d.has("sat");
    withSmallInteger(to, [&]<class D>(D) {
        withSmallInteger(from, [&]<class S>(S) {
            using Limits = std::numeric_limits<D>;
            if (sat)
                d.compute<false>([](S a) { return D(std::clamp<s128>(a, Limits::min(), Limits::max())); });
            else
                d.compute([](S a) { return D(a); });
        });
    });
}

}  // namespace

bool decodeInteger(Decoder& d) {
    if (d.opcode == "cvt")
        convert(d);
    else if (d.opcode == "dp4a" || d.opcode == "dp2a")
        dotProduct(d);
    else if (d.has("s16x2"))
        halves<s16>(d);
    else if (d.has("u16x2"))
        halves<u16>(d);
    else
        withInteger(d.type(), [&]<class T>(T) { arithmetic<T>(d); });
    return true;
}

}  // namespace sim
