#pragma once

#include "host/toolkit/number/expression.hpp"

namespace isoforge::moduli {

struct Variable {
    std::string name;
    std::string values;  // a range or a list, whose numbers may depend on other variables

    // NAME=VALUES, or NAME in VALUES. Throws InputError.
    static Variable parse(std::string_view text);
};

// Every choice of one value for each variable, numbered from 0. Consecutive numbers form stretches, along
// which one variable steps evenly and the others stand still.
class Combinations {
public:
    static constexpr std::uint64_t most = 1'000'000'000'000'000;
    // Of the variables on which other ranges depend, since theirs are listed beforehand.
    static constexpr std::uint64_t most_governing = 1 << 20;

    // Throws InputError, also if there is no combination.
    explicit Combinations(std::span<const Variable> variables);

    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] const std::vector<std::optional<Bounds>>& bounds() const { return bounds_; }
    // What a range such as primes(3, 100) demands of its values, as text.
    [[nodiscard]] const std::vector<std::string>& conditions() const { return conditions_; }

    // Without one, every stretch is one combination.
    [[nodiscard]] std::optional<std::size_t> stepping_variable() const { return stepping_; }

    struct Stretch {
        std::uint64_t start = 0, length = 1;
        Integer first, step;  // of the stepping variable
    };
    // Sets the values of a combination, and the stretch that it lies in.
    void locate(std::uint64_t index, std::span<Integer> values, Stretch& stretch) const;

private:
    struct Choices {
        Integer first, step;
        std::vector<Integer> list;  // in place of those
        std::uint64_t count = 0;    // or one more than `most`

        [[nodiscard]] Integer at(std::uint64_t i) const { return list.empty() ? first + i * step : list[i]; }
    };
    struct Axis {
        std::string name;
        std::vector<Expression> numbers;  // a list, or the two ends and the step
        bool is_list = false;
        bool excludes_last = false;
        std::optional<Choices> fixed;  // unless it depends on others
        bool governs = false;
        std::uint64_t most_values = 0;
    };

    Axis read_axis(const Variable& variable, std::span<const std::string> names);
    void order_axes();
    void list_slabs(std::vector<Integer>& values, std::vector<std::uint32_t>& digits, std::uint64_t& visited);
    void add_slab(std::span<const Integer> values, std::span<const std::uint32_t> digits);
    static Choices evaluate(const Axis& axis, std::span<const Integer> values);
    static const Choices& choices_of(const Axis& axis, std::span<const Integer> values, Choices& storage);

    std::vector<Axis> axes_;
    std::vector<std::size_t> governing_;  // each after those that it depends on
    std::vector<std::size_t> free_;       // the fastest to change first
    std::optional<std::size_t> stepping_;

    // A slab is one combination of the governing variables, with all those of the free ones.
    std::vector<std::uint64_t> slab_starts_;
    std::vector<std::uint32_t> slab_digits_;
    std::uint64_t size_ = 0;
    std::vector<std::optional<Bounds>> bounds_;
    std::vector<std::string> conditions_;
};

}  // namespace isoforge::moduli
