#include "host/finder/moduli/combinations.hpp"

#include <algorithm>

#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/condition.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge::moduli {
namespace {

// Sage's primes(3, 374), which leaves its end out, or Magma's PrimesInInterval(3, 373), which does not.
std::optional<RangeTexts> range_of_primes(std::string_view text) {
    const std::size_t opening = std::min(text.find('('), text.size());
    const std::string name = bare_word(trimmed(text.substr(0, opening)));
    const bool excludes_last = name == "primes" || name == "primerange";
    const auto ends = split_outside_brackets(unbracketed(text.substr(opening)), ",");
    if (opening == text.size() || ends.size() > 2 ||
        !(excludes_last || name == "primesininterval" || name == "primesupto"))
        return std::nullopt;
    return RangeTexts{std::string(ends.size() == 2 ? ends[0] : "2"), std::string(ends.back()), "1",
                      excludes_last};
}

std::optional<std::vector<std::string>> entries_of(std::string text) {
    if (text.find(':') != text.npos || text.find("..") != text.npos) {
        if (split_outside_brackets(unbracketed(text), ",").size() == 1) return std::nullopt;
        throw InputError("{} mixes a range and a list; write LO:HI[:STEP], or every value", excerpt(text));
    }
    std::ranges::replace(text, ';', ',');
    auto entries = split_list(text);
    if (!entries || entries->size() == 1) return std::nullopt;
    const bool looks_like_interval =
        entries->size() == 2 && unbracketed(text) != text && !text.starts_with('{');
    if (looks_like_interval && !unbracketed(text).ends_with(',')) {
        throw InputError("{0} could be a range or a list; write {1}:{2} or {1},{2}", excerpt(text),
                         entries->front(), entries->back());
    }
    for (const std::string& entry : *entries) {
        if (entry.size() == 3 && entry[0] == '0' && is_digit(entry[1]))
            throw InputError("{} could be one number or a list; write a number without commas",
                             excerpt(text));
    }
    return entries;
}

Integer rounded_down(const mpq_class& value) {
    Integer whole;
    mpz_fdiv_q(whole.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
    return whole;
}

void widen(std::optional<Bounds>& bounds, const Integer& value) {
    if (!bounds) bounds = Bounds{value, value};
    if (value < bounds->least) bounds->least = value;
    if (value > bounds->most) bounds->most = value;
}

}  // namespace

Variable Variable::parse(std::string_view text) {
    const std::string plain = plain_text(text);
    for (const std::string_view sign : {"=", " in "}) {
        if (const std::size_t at = plain.find(sign); at != plain.npos)
            return {std::string(trimmed({plain.data(), at})), plain.substr(at + sign.size())};
    }
    throw InputError("{} is not NAME=LO:HI, NAME=LO:HI:STEP or NAME=3,5,7", excerpt(text));
}

Combinations::Combinations(std::span<const Variable> variables) : bounds_(variables.size()) {
    std::vector<std::string> names(variables.size());
    std::ranges::transform(variables, names.begin(), &Variable::name);
    for (const Variable& variable : variables) axes_.push_back(read_axis(variable, names));
    order_axes();
    std::vector<Integer> values(axes_.size());
    std::vector<std::uint32_t> digits;
    std::uint64_t visited = 0;
    list_slabs(values, digits, visited);
    if (size_ == 0) {
        const auto empty = std::ranges::find_if(
            axes_, [](const Axis& axis) { return axis.most_values == 0 && !axis.fixed; });
        if (empty == axes_.end())
            throw InputError("at each value of the variables, one of the ranges is empty");
        throw InputError("the range of {} is empty at every value of the others", excerpt(empty->name));
    }
    std::ranges::sort(free_, std::greater(), [&](std::size_t i) {
        return std::pair(axes_[i].is_list ? 0 : axes_[i].most_values, axes_.size() - i);
    });
    if (!free_.empty() && !axes_[free_.front()].is_list) stepping_ = free_.front();
}

Combinations::Axis Combinations::read_axis(const Variable& variable, std::span<const std::string> names) {
    Axis axis;
    axis.name = variable.name;
    const std::string text = plain_expression(variable.values);
    const std::optional<RangeTexts> primes = range_of_primes(text);
    if (primes) conditions_.push_back(fmt::format("isprime({})", variable.name));
    std::optional<std::vector<std::string>> texts = primes ? std::nullopt : entries_of(text);
    axis.is_list = texts.has_value();
    if (!axis.is_list) {
        const RangeTexts range = primes ? *primes : split_progression(text);
        texts = {range.first, range.last, range.step};
        axis.excludes_last = range.excludes_last;
    }
    if (texts->empty()) throw InputError("the list of {} is empty", excerpt(axis.name));
    bool is_fixed = true;
    for (const std::string& number : *texts) {
        const bool is_preset = find_preset(number) != nullptr && std::ranges::count(names, number) == 0;
        axis.numbers.push_back(expression_over(is_preset ? find_preset(number)->expression : number, names));
        for (std::size_t i = 0; i < names.size(); ++i) is_fixed &= !axis.numbers.back().uses(i);
    }
    if (!is_fixed) return axis;

    // Only where a range depends on others may it lack values in silence.
    const std::vector<Integer> unused(names.size());
    for (const Expression& number : axis.numbers) {
        if (axis.is_list || &number == &axis.numbers.back()) number.evaluate(unused);
    }
    if (!axis.is_list && axis.numbers[0].fraction(unused) > axis.numbers[1].fraction(unused))
        throw InputError("the range of {} is reversed", excerpt(axis.name));
    axis.fixed = evaluate(axis, unused);
    if (axis.fixed->count == 0) throw InputError("the range of {} holds no integer", excerpt(axis.name));
    return axis;
}

void Combinations::order_axes() {
    const auto depends = [&](std::size_t i, std::size_t on) {
        return std::ranges::any_of(axes_[i].numbers,
                                   [&](const Expression& number) { return number.uses(on); });
    };
    std::vector<std::size_t> waiting;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        for (std::size_t j = 0; j < axes_.size(); ++j) axes_[i].governs |= depends(j, i);
        (axes_[i].governs ? waiting : free_).push_back(i);
    }
    while (!waiting.empty()) {
        const auto ready = std::ranges::find_if(waiting, [&](std::size_t i) {
            return std::ranges::none_of(waiting, [&](std::size_t other) { return depends(i, other); });
        });
        if (ready == waiting.end()) {
            throw InputError("the range of {} depends on itself, or on ranges that go in a circle",
                             excerpt(axes_[waiting.front()].name));
        }
        governing_.push_back(*ready);
        waiting.erase(ready);
    }
}

// `digits` has the positions of the governing variables that are already among the values.
void Combinations::list_slabs(std::vector<Integer>& values, std::vector<std::uint32_t>& digits,
                              std::uint64_t& visited) {
    if (digits.size() == governing_.size()) return add_slab(values, digits);
    const std::size_t i = governing_[digits.size()];
    Choices storage;
    const Choices& choices = choices_of(axes_[i], values, storage);
    axes_[i].most_values = std::max(axes_[i].most_values, choices.count);
    visited += choices.count;
    if (visited > most_governing) {
        throw InputError(
            "other ranges depend on {}, which makes over {} cases; narrow it, or use a condition",
            excerpt(axes_[i].name), most_governing);
    }
    for (digits.push_back(0); digits.back() < choices.count; ++digits.back()) {
        values[i] = choices.at(digits.back());
        widen(bounds_[i], values[i]);
        list_slabs(values, digits, visited);
    }
    digits.pop_back();
}

void Combinations::add_slab(std::span<const Integer> values, std::span<const std::uint32_t> digits) {
    std::uint64_t size = 1;
    Choices storage;
    for (const std::size_t i : free_) {
        const Choices& choices = choices_of(axes_[i], values, storage);
        if (choices.count == 0) return;
        if (choices.count > (most - size_) / size) {
            throw InputError("with the range of {}, there are over {} candidates; narrow the ranges",
                             axes_[i].name, most);
        }
        size *= choices.count;
        axes_[i].most_values = std::max(axes_[i].most_values, choices.count);
        for (const Integer& value : choices.list) widen(bounds_[i], value);
        widen(bounds_[i], choices.at(0));
        widen(bounds_[i], choices.at(choices.count - 1));
    }
    slab_starts_.push_back(size_);
    slab_digits_.insert(slab_digits_.end(), digits.begin(), digits.end());
    size_ += size;
}

// The ends of a range may be fractions, as 256/log2(3) is. It holds the integers between them.
Combinations::Choices Combinations::evaluate(const Axis& axis, std::span<const Integer> values) {
    Choices choices;
    if (axis.is_list) {
        for (const Expression& entry : axis.numbers) {
            if (std::optional<Integer> value = entry.integer_at(values))
                choices.list.push_back(std::move(*value));
        }
        choices.count = choices.list.size();
        return choices;
    }
    mpq_class low;
    mpq_class high;
    const std::optional<Integer> step = axis.numbers[2].integer_at(values);
    if (!step || !axis.numbers[0].value_at(low, values) || !axis.numbers[1].value_at(high, values))
        return choices;
    if (*step < 1) throw InputError("the step of {} is not positive", excerpt(axis.name));
    choices.first = -rounded_down(-low);
    choices.step = *step;
    const Integer last = axis.excludes_last ? Integer(-rounded_down(-high) - 1) : rounded_down(high);
    if (last >= choices.first)
        choices.count = std::min<Integer>((last - choices.first) / *step, most).get_ui() + 1;
    return choices;
}

const Combinations::Choices& Combinations::choices_of(const Axis& axis, std::span<const Integer> values,
                                                      Choices& storage) {
    if (axis.fixed) return *axis.fixed;
    storage = evaluate(axis, values);
    return storage;
}

void Combinations::locate(std::uint64_t index, std::span<Integer> values, Stretch& stretch) const {
    const std::size_t slab = std::ranges::upper_bound(slab_starts_, index) - slab_starts_.begin() - 1;
    Choices storage;
    const std::uint32_t* digit = slab_digits_.data() + slab * governing_.size();
    for (const std::size_t i : governing_) values[i] = choices_of(axes_[i], values, storage).at(*digit++);
    stretch.start = index;
    std::uint64_t rest = index - slab_starts_[slab];
    for (const std::size_t i : free_) {
        const Choices& choices = choices_of(axes_[i], values, storage);
        values[i] = choices.at(rest % choices.count);
        if (i == stepping_) {
            stretch.start -= rest % choices.count;
            stretch.length = choices.count;
            stretch.first = choices.first;
            stretch.step = choices.step;
        }
        rest /= choices.count;
    }
}

}  // namespace isoforge::moduli
