// Moves, comparisons, selection, logic, shifts and bit fields.
#include "decoder.h"

namespace sim {
namespace {

constexpr Type kPredicate = typeOf<bool>(), kWord = typeOf<u32>();
constexpr auto copyWord = [](u32 a) { return a; };

// For instructions that treat every type as plain bits.
void withBits(Type t, auto body) {
    Decoder::require(t.bits <= 64);
    t.bits == 64 ? body(u64{}) : body(u32{});
}

void move(Decoder& d) {
    Type t = d.type();
    bool packing = d.arg(1).kind == Arg::List;
    if (!packing && d.arg(0).kind != Arg::List) {
        Operand from = d.source(d.arg(1), t), to = d.destination(d.arg(0), t);
        if (t.bits <= 32)
            d.step(copyWord, {to, from});
        else
            for (int i = 0; i < t.bits / 32; i += 2)
                d.step([](u64 a) { return a; }, {d.word(to, i), d.word(from, i)});
        return;
    }
    auto& items = d.arg(packing).items;
    d.require(items.size() == 2 || items.size() == 4);
    Type part{'b', t.bits / int(items.size())};
    Operand whole = packing ? d.destination(d.arg(0), t) : d.source(d.arg(1), t);
    for (int bit = 0; bit < t.bits; bit += std::min(part.bits, 32)) {
        const Arg& item = items[bit / part.bits];
        Operand piece =
            d.word(packing ? d.source(item, part) : d.destination(item, part), bit % part.bits / 32);
        Operand word = d.word(whole, bit / 32), shift = d.constant(bit % 32);
        if (!packing)
            d.step([](u32 a, u32 n) { return a >> n; }, {piece, word, shift});
        else if (bit % 32 == 0)
            d.step(copyWord, {word, piece});
        else
            d.step([](u32 a, u32 b, u32 n) { return (a & ~(~0u << n)) | b << n; },
                   {word, word, piece, shift});
    }
}

// setp and set. A comparison is the set of outcomes that make it true.
void compare(Decoder& d) {
    enum { Less = 1, Equal = 2, More = 4, Nan = 8 };
    int which = d.oneOf({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu",
                         "geu"}) +
                1;
    if (!which)
        which =
            std::array{0, +Less, Less | Equal, +More, More | Equal}[d.oneOf({"lo", "ls", "hi", "hs"}) + 1];
    int logic = d.oneOf({"and", "or", "xor"});
    bool pair = d.arg(0).kind == Arg::Pair, plain = d.opcode == "setp" && !pair && logic < 0;
    Type result = d.opcode == "set" ? d.type() : kPredicate, t = d.type();
    d.require(which && result.bits <= 32);
    Operand a = d.source(d.arg(1), t), b = d.source(d.arg(2), t);
    if (d.has("ftz"))
        for (Operand* o : {&a, &b})
            *o = d.step([](u32 x) { return x & 0x7F800000 ? x : 0; }, {d.temporary(), *o}).op[0];
    Operand c = logic < 0 ? kZero : d.source(d.arg(3), kPredicate);
    Operand p = d.destination(pair ? d.arg(0).items[0] : d.arg(0), result), test = plain ? p : d.temporary();
    auto emit = [&]<class T>(T) {
        d.step(
            [](T a, T b, u32 which) {
                return (which & (a < b ? Less : a == b ? Equal : a > b ? More : Nan)) != 0;
            },
            {test, a, b, d.constant(which)});
    };
    if (t.kind == 'f')
        d.require(t.bits >= 32), t.bits == 32 ? emit(float{}) : emit(double{});
    else
        withInteger(t, emit);
    if (plain) return;
    u32 table = logic == 0 ? 0b1000 : logic == 1 ? 0b1110 : 0b0110;
    u32 truth = result.kind == 'p' ? 1 : result.kind == 'f' ? std::bit_cast<u32>(1.0f) : ~0u;
    d.step(
        [](u32 x, u32 c, u32 table, u32 truth) {
            u32 i = 2 * (c & 1) + x;
            return Two<u32, u32>{-(table >> i & 1) & truth, table >> (i ^ 1) & 1};
        },
        {p, pair ? d.destination(d.arg(0).items[1], result) : d.temporary(), test, c, d.constant(table),
         d.constant(truth)});
}

void select(Decoder& d) {
    Type t = d.type();
    Operand a = d.source(d.arg(1), t), b = d.source(d.arg(2), t), c;
    if (d.opcode == "selp")
        c = d.source(d.arg(3), kPredicate);
    else if (Type by = d.type(); by.kind == 'f')
        c = d.step([](float x) { return x >= 0; }, {d.temporary(), d.source(d.arg(3), by)}).op[0];
    else
        c = d.step([](s32 x) { return x >= 0; }, {d.temporary(), d.source(d.arg(3), by)}).op[0];
    withBits(t, [&]<class U>(U) {
        d.step([](U a, U b, u32 c) { return c & 1 ? a : b; }, {d.destination(d.arg(0), t), a, b, c});
    });
}

void logic(Decoder& d) {
    Type t = d.type();
    Text op = d.opcode;
    Operand a = d.source(d.arg(1), t),
            b = op == "not" ? d.constant(t.kind == 'p' ? 1 : -1) : d.source(d.arg(2), t);
    Operand to = d.destination(d.arg(0), t);
    withBits(t, [&]<class U>(U) {
        if (op == "and")
            d.step([](U a, U b) { return a & b; }, {to, a, b});
        else if (op == "or")
            d.step([](U a, U b) { return a | b; }, {to, a, b});
        else
            d.step([](U a, U b) { return a ^ b; }, {to, a, b});
    });
}

template <class U>
U lowBits(u32 n) {
    return n >= 8 * sizeof(U) ? U(-1) : U((U(1) << n) - 1);
}

template <class T>
void field(Decoder& d) {
    using U = std::make_unsigned_t<T>;
    constexpr u32 n = 8 * sizeof(T);
    constexpr bool sign = std::is_signed_v<T>;
    Text op = d.opcode;
    if (op == "shl")
        d.compute([](U a, u32 by) { return by < n ? U(a << by) : U(0); });
    else if (op == "shr")
        d.compute([](T a, u32 by) { return by < n ? T(a >> by) : T(sign ? a >> (n - 1) : 0); });
    else if (op == "cnot")
        d.compute([](U a) { return U(!a); });
    else if constexpr (n < 32)
        d.require(false);
    else if (op == "popc")
        d.compute<false>([](U a) { return u32(std::popcount(a)); });
    else if (op == "clz")
        d.compute<false>([](U a) { return u32(std::countl_zero(a)); });
    else if (op == "brev") {
        d.compute([](U a) {
#pragma GCC unroll 6
            for (u32 s = 1; s < n; s *= 2) {
                U mask = U(-1) / ((U(1) << s) + 1);
                a = (a & mask) << s | (a >> s & mask);
            }
            return a;
        });
    } else if (op == "bfind") {
        d.append(d.has("shiftamt"));
        d.compute<false>([](T a, bool shift) {
            u32 zeros = std::countl_zero(U(a < 0 ? ~a : a));
            return zeros == n ? ~0u : shift ? zeros : n - 1 - zeros;
        });
    } else if (op == "bfe") {
        d.compute<false>([](U a, u8 at, u8 length) {
            U mask = at < n ? lowBits<U>(std::min<u32>(length, n - at)) : 0;
            bool negative = sign && length && a >> std::min<u32>(at + length - 1, n - 1) & 1;
            return U((at < n ? a >> at & mask : 0) | (negative ? ~mask : 0));
        });
    } else {
        d.compute<false>([](U a, U b, u8 at, u8 length) {  // bfi
            if (at >= n) return b;
            U mask = lowBits<U>(length) << at;
            return U((b & ~mask) | (a << at & mask));
        });
    }
}

void permute(Decoder& d) {
    // A mode is four ready-made selectors.
    static constexpr u64 selectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                        0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
    int mode = d.oneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    Operand a = d.source(d.arg(1), kWord), b = d.source(d.arg(2), kWord), c = d.source(d.arg(3), kWord);
    if (mode >= 0)
        c = d.step([](u32 c, u64 all) { return u32(all >> 16 * (c & 3)); },
                   {d.temporary(), c, d.constant(selectors[mode])})
                .op[0];
    d.step(
        [](u32 a, u32 b, u32 c) {
            auto byte = [&](u32 s) {
                u32 x = (s & 4 ? b : a) >> 8 * (s & 3) & 255;
                return s & 8 ? -(x >> 7) & 255 : x;
            };
            return byte(c) | byte(c >> 4) << 8 | byte(c >> 8) << 16 | byte(c >> 12) << 24;
        },
        {d.destination(d.arg(0), kWord), a, b, c});
}

void wordOnly(Decoder& d) {
    Text op = d.opcode;
    Type t = d.type();
    d.require(t.bits == 32);
    if (op == "prmt") return permute(d);
    if (op == "lop3") {
        d.compute([](u32 a, u32 b, u32 c, u32 table) {
            auto pick = [](u32 by, u32 one, u32 zero) { return (by & one) | (~by & zero); };
            auto byC = [&](int i) { return pick(c, -(table >> (i + 1) & 1), -(table >> i & 1)); };
            return pick(a, pick(b, byC(6), byC(4)), pick(b, byC(2), byC(0)));
        });
        return;
    }
    if (op == "fns") {
        d.compute<false>([](u32 mask, u32 base, s32 offset) {
            if (!offset) return base < 32 && mask >> base & 1 ? base : ~0u;
            for (u32 at = base, left = std::abs(offset); at < 32; at += offset > 0 ? 1 : -1)
                if (mask >> at & 1 && !--left) return at;
            return ~0u;
        });
        return;
    }
    int mode = d.oneOf({"clamp", "wrap"});
    d.require(mode >= 0), d.append(mode ? 31 : ~0u);
    if (op == "bmsk") {
        d.compute([](u32 at, u32 n, u32 wrap) {
            return (at & wrap) < 32 ? lowBits<u32>(n & wrap) << (at & wrap) : 0;
        });
    } else if (op == "szext") {
        d.append(t.kind == 's');
        d.compute<false>([](u32 a, u32 n, u32 wrap, bool sign) {
            u32 mask = lowBits<u32>(n & wrap);
            return sign && a & (mask ^ mask >> 1) ? a | ~mask : a & mask;
        });
    } else if (d.has("l")) {
        d.compute([](u32 a, u32 b, u32 n, u32 wrap) {
            n &= wrap;
            return n >= 32 ? a : b << n | a >> 1 >> (31 - n);
        });
    } else {
        d.require(d.has("r"));
        d.compute([](u32 a, u32 b, u32 n, u32 wrap) {
            n &= wrap;
            return n >= 32 ? b : a >> n | b << 1 << (31 - n);
        });
    }
}

}  // namespace

bool decodeBits(Decoder& d) {
    auto is = [&](std::initializer_list<Text> names) { return std::ranges::count(names, d.opcode); };
    if (is({"mov"}))
        move(d);
    else if (is({"setp", "set"}))
        compare(d);
    else if (is({"selp", "slct"}))
        select(d);
    else if (is({"and", "or", "xor", "not"}))
        logic(d);
    else if (is({"prmt", "lop3", "fns", "bmsk", "szext", "shf"}))
        wordOnly(d);
    else if (is({"shl", "shr", "cnot", "popc", "clz", "brev", "bfind", "bfe", "bfi"}))
        withInteger(d.type(), [&]<class T>(T) { field<T>(d); });
    else
        return false;
    return true;
}

}  // namespace sim
