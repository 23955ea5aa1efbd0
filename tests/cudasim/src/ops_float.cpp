// f32 and f64. Approximate instructions give the rounded exact result.
#include <cfenv>
#include <cmath>
#include <limits>

#include "decoder.h"

namespace sim {
namespace {

constexpr int kRounding[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

void setRounding(Instr& in, int mode) {
    if (mode <= 0) return;
    in.inner = in.run, in.immediate = kRounding[mode];
    in.run = [](Warp& w, const Instr& in) {
        int before = fegetround();
        fesetround(in.immediate);
        in.inner(w, in);
        fesetround(before);
    };
}

template <class F>
F flushed(F x) {
    return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(F(0), x) : x;
}

// Applies .ftz and .sat around the instruction just emitted.
template <class F>
void finish(Decoder& d, Operand result, bool ftz) {
    if (ftz) d.step<false>([](F x) { return flushed(x); }, {result, result});
    if (d.has("sat")) d.step<false>([](F x) { return x > 0 ? std::min(x, F(1)) : F(0); }, {result, result});
}

template <class F>
Operand input(Decoder& d, size_t i, bool ftz) {
    Operand o = d.source(d.arg(i), typeOf<F>());
    return ftz ? d.step<false>([](F x) { return flushed(x); }, {d.temporary(), o}).op[0] : o;
}

template <class F>
void arithmetic(Decoder& d) {
    Text op = d.opcode;
    if (op == "testp") {
        int which = d.oneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
        d.require(which >= 0), d.append(which);
        d.compute<false>([](F x, u32 which) {
            return std::array{std::isfinite(x),
                              std::isinf(x),
                              !std::isnan(x),
                              std::isnan(x),
                              std::isnormal(x) || x == 0,
                              std::fpclassify(x) == FP_SUBNORMAL}[which];
        });
        return;
    }
    int mode = d.oneOf({"rn", "rz", "rm", "rp"});
    d.oneOf({"approx", "full"});
    bool ftz = d.has("ftz");
    Operand s[3] = {};
    d.require(d.args.size() <= 4);
    for (size_t i = 1; i < d.args.size(); ++i) s[i - 1] = input<F>(d, i, ftz);
    Operand to = d.destination(d.arg(0), typeOf<F>());
    auto emit = [&]<bool Vector = true>(auto f) {
        d.require(d.args.size() == 1 + std::size(Lanewise<decltype(f)>::sources));
        setRounding(d.step<Vector>(f, {to, s[0], s[1], s[2]}), mode);
    };
    auto slow = [&](auto f) { emit.template operator()<false>(f); };
    if (op == "add")
        emit([](F a, F b) { return a + b; });
    else if (op == "sub")
        emit([](F a, F b) { return a - b; });
    else if (op == "mul")
        emit([](F a, F b) { return a * b; });
    else if (op == "div")
        emit([](F a, F b) { return a / b; });
    else if (op == "fma" || op == "mad")
        emit([](F a, F b, F c) { return std::fma(a, b, c); });
    else if (op == "rcp")
        emit([](F a) { return 1 / a; });
    else if (op == "neg")
        emit([](F a) { return -a; });
    else if (op == "abs")
        emit([](F a) { return std::abs(a); });
    else if (op == "copysign")
        emit([](F a, F b) { return std::copysign(b, a); });
    else if (op == "min")
        slow([](F a, F b) { return a == b ? (std::signbit(a) ? a : b) : std::fmin(a, b); });
    else if (op == "max")
        slow([](F a, F b) { return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b); });
    else if (op == "sqrt")
        slow([](F a) { return std::sqrt(a); });
    else if (op == "rsqrt")
        slow([](F a) { return F(1 / std::sqrt(double(a))); });
    else if (op == "sin")
        slow([](F a) { return std::sin(a); });
    else if (op == "cos")
        slow([](F a) { return std::cos(a); });
    else if (op == "tanh")
        slow([](F a) { return std::tanh(a); });
    else if (op == "lg2")
        slow([](F a) { return std::log2(a); });
    else if (op == "ex2")
        slow([](F a) { return std::exp2(a); });
    else
        d.require(false);
    finish<F>(d, to, ftz);
}

void withNumber(Type t, auto body) {
    if (t.kind == 'f')
        Decoder::require(t.bits >= 32), t.bits == 32 ? body(float{}) : body(double{});
    else if (t.bits == 8)
        t.kind == 's' ? body(s8{}) : body(u8{});
    else
        withInteger(t, body);
}

template <class D, class S>
void convert(Decoder& d) {
    constexpr bool toFloat = std::is_floating_point_v<D>, fromFloat = std::is_floating_point_v<S>;
    bool ftz = d.has("ftz");
    Operand from;
    if constexpr (fromFloat) {
        from = input<S>(d, 1, ftz && sizeof(S) == 4);
        if (int whole = d.oneOf({"rni", "rzi", "rmi", "rpi"}); whole >= 0)
            from = d.step<false>(
                        [](S x, u32 how) {
                            return how == 0   ? std::nearbyint(x)
                                   : how == 1 ? std::trunc(x)
                                   : how == 2 ? std::floor(x)
                                              : std::ceil(x);
                        },
                        {d.temporary(), from, d.constant(whole)})
                       .op[0];
    } else {
        from = d.source(d.arg(1), typeOf<S>());
    }
    Operand to = d.destination(d.arg(0), typeOf<D>());
    if constexpr (toFloat) {
        // long double holds every source exactly, so there is one rounding.
        int mode = d.oneOf({"rn", "rz", "rm", "rp"});
        setRounding(d.step<false>([](S x) { return D(static_cast<long double>(x)); }, {to, from}), mode);
        finish<D>(d, to, ftz && sizeof(D) == 4);
    } else if constexpr (fromFloat) {
        d.has("sat");
        d.step<false>(
            [](S x) {
                using Limits = std::numeric_limits<D>;
                if (std::isnan(x))
                    return sizeof(S) == 8 || sizeof(D) == 8 ? D(D(1) << (8 * sizeof(D) - 1)) : D(0);
                return x <= S(Limits::min()) ? Limits::min() : x >= S(Limits::max()) ? Limits::max() : D(x);
            },
            {to, from});
    }
}

}  // namespace

bool decodeFloat(Decoder& d) {
    if (!d.hasType('f')) return false;
    Type t = d.type();
    if (d.opcode == "cvt")
        withNumber(t, [&]<class D>(D) { withNumber(d.type(), [&]<class S>(S) { convert<D, S>(d); }); });
    else
        d.require(t.bits >= 32), t.bits == 32 ? arithmetic<float>(d) : arithmetic<double>(d);
    return true;
}

}  // namespace sim
