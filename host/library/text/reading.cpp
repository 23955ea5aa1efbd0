// One grammar, by recursive descent, over the whole numbers or over a field:
//
//   sum = [+ | -] product {(+ | -) product}      power = atom [(^ | **) power of whole numbers]
//   product = power {(* | /) power}              atom = decimal | 0x hex | (sum) | primorial(sum) | i
#include "host/library/text/reading.hpp"

#include <charconv>
#include <isoforge/error.hpp>

#include "host/library/text/presets.hpp"

namespace isoforge::core {
namespace {

class TextCursor {
public:
    explicit TextCursor(std::string_view text) : rest_(text) {}

    bool take(std::string_view token) {
        skip_space();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) throw Error(ISOFORGE_INVALID_TEXT);
    }

    void expect_end() {
        skip_space();
        if (!rest_.empty()) throw Error(ISOFORGE_INVALID_TEXT);
    }

    WholeNumber take_digits() {
        constexpr std::size_t digits_at_once = 15;
        const int radix = take("0x") || take("0X") ? 16 : 10;
        const std::size_t before = rest_.size();
        WholeNumber value;
        for (;;) {
            Limb group = 0;
            const char* const start = rest_.data();
            const auto count =
                std::from_chars(start, start + std::min(rest_.size(), digits_at_once), group, radix).ptr -
                start;
            if (count == 0) break;
            value = value * WholeNumber(radix).power(WholeNumber(count)) + WholeNumber(group);
            rest_.remove_prefix(count);
        }
        if (rest_.size() == before) throw Error(ISOFORGE_INVALID_TEXT);
        return value;
    }

    // Every recursion goes through here, which bounds the call stack.
    template <class Read>
    auto nested(const Read& read) {
        constexpr int max_depth = 64;
        if (++depth_ > max_depth) throw Error(ISOFORGE_INVALID_TEXT);
        auto value = read();
        --depth_;
        return value;
    }

private:
    void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    std::string_view rest_;
    int depth_ = 0;
};

struct WholeDomain {
    using Value = WholeNumber;
    static Value of(WholeNumber n) { return n; }
    static Value imaginary_unit() { throw Error(ISOFORGE_INVALID_TEXT); }
};

struct FieldDomain {
    struct Value {
        const Field* f;
        std::vector<Limb> limbs;

        [[nodiscard]] Value combined(void (Field::*operation)(Limb*, const Limb*, const Limb*) const,
                                     const Value& other) const {
            Value r = *this;
            (f->*operation)(r.limbs.data(), limbs.data(), other.limbs.data());
            return r;
        }
        Value operator+(const Value& other) const { return combined(&Field::add, other); }
        Value operator-(const Value& other) const { return combined(&Field::sub, other); }
        Value operator*(const Value& other) const { return combined(&Field::mul, other); }
        Value operator/(Value divisor) const {
            if (f->invert(divisor.limbs.data(), divisor.limbs.data()) == 0)
                throw Error(ISOFORGE_NOT_A_NATURAL_NUMBER);
            return *this * divisor;
        }
        [[nodiscard]] Value power(const WholeNumber& exponent) const {
            Value r = *this;
            f->pow_vartime(r.limbs.data(), limbs.data(), exponent.limbs());
            return r;
        }
    };

    [[nodiscard]] Value of(const WholeNumber& n) const {
        Value r{&f, std::vector<Limb>(f.limbs())};
        for (std::size_t i = n.bits(); i-- > 0;) {
            f.add(r.limbs.data(), r.limbs.data(), r.limbs.data());
            if (bit_of(n.limbs().data(), i) != 0) f.add(r.limbs.data(), r.limbs.data(), f.one());
        }
        return r;
    }

    [[nodiscard]] Value imaginary_unit() const {
        if (f.degree() != 2) throw Error(ISOFORGE_INVALID_TEXT);
        Value r = of(WholeNumber());
        f.join(r.limbs.data(), f.base().zero(), f.base().one());
        return r;
    }

    const Field& f;
};

template <class Domain>
class TextGrammar {
public:
    using Value = typename Domain::Value;

    TextGrammar(TextCursor& text, Domain domain) : text_(text), domain_(domain) {}

    Value sum() {
        Value value = domain_.of(WholeNumber());
        for (bool is_first = true;; is_first = false) {
            if (text_.take("-") || text_.take("−")) {
                value = value - product();
            } else if (text_.take("+") || is_first) {
                value = value + product();
            } else {
                return value;
            }
        }
    }

    Value power() {
        return text_.nested([&] {
            const Value base = atom();
            return text_.take("^") || text_.take("**") ? base.power(whole().power()) : base;
        });
    }

private:
    TextGrammar<WholeDomain> whole() { return {text_, {}}; }

    Value product() {
        for (Value value = power();;) {
            if (text_.take("*") || text_.take("·")) {
                value = value * power();
            } else if (text_.take("/")) {
                value = value / power();
            } else {
                return value;
            }
        }
    }

    Value atom() {
        if (text_.take("i")) return domain_.imaginary_unit();
        if (text_.take("(")) return closed(sum());
        if (!text_.take("primorial")) return domain_.of(text_.take_digits());
        text_.expect("(");
        return closed(domain_.of(whole().sum().primorial()));
    }

    Value closed(Value value) {
        text_.expect(")");
        return value;
    }

    TextCursor& text_;
    Domain domain_;
};

template <class Domain>
typename Domain::Value read_all(std::string_view text, Domain domain) {
    TextCursor cursor(text);
    typename Domain::Value value = TextGrammar(cursor, domain).sum();
    cursor.expect_end();
    return value;
}

}  // namespace

WholeNumber read_whole_number(std::string_view text) {
    const Preset* const preset = preset_named(text);
    return read_all(preset != nullptr ? preset->expression : text, WholeDomain{});
}

void read_element(const Field& f, Limb* r, std::string_view text) {
    f.copy(r, read_all(text, FieldDomain{f}).limbs.data());
}

}  // namespace isoforge::core
