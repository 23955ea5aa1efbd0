// Programs in C++: operators, ownership and exceptions over <isoforge/program.h>, which states each contract.
//
//     Program program(field);
//     const Program::Element x = program.input(), one = program.constant(1);
//     const Program::Scalar k = program.input_scalar(256);
//     Program::Element power = one;
//     for (const auto i : program.loop(256)) power = square(power) * select(x, one, k[255 - i]);
//     program.output(power);
//     program.run(batch, {powers}, {bases, exponents}, jobs);
#pragma once

#include <isoforge/program.h>

#include <concepts>
#include <isoforge/batch.hpp>
#include <iterator>

namespace isoforge {

// Copies share one program. A statement that is wrong throws at once, with the cause. Values are only for
// building, and must not be used after the last copy of their program has gone.
class Program {
    using Bytes = std::span<const std::uint8_t>;

    // Copies and assignments are statements too, so a value behaves as a variable does, also in a loop.
    class Value {
    public:
        Value() = default;
        explicit Value(isoforge_value value) : value_(value) {}
        Value(const Value& other)
            : value_(other.is_set() ? other.unary(ISOFORGE_OPERATOR_COPY) : isoforge_value{}) {}
        // So a container that moves its values inside a loop is refused at that loop's end.
        Value(Value&& other) noexcept
            : value_(other.is_set()
                         ? isoforge_program_unary(other.program(), ISOFORGE_OPERATOR_MOVE, other.value_)
                         : isoforge_value{}) {}
        Value& operator=(const Value& other) {
            if (this == &other) return *this;
            if (is_set()) {
                call(isoforge_program_assign, value_, other.value_);
            } else {
                value_ = other.unary(ISOFORGE_OPERATOR_COPY);
            }
            return *this;
        }

        operator isoforge_value() const noexcept { return value_; }

        template <class Result, class... Parameters>
        Result call(Result (*function)(isoforge_program*, Parameters...),
                    std::type_identity_t<Parameters>... arguments) const {
            return Program::call(checked_program(), function, arguments...);
        }
        [[nodiscard]] isoforge_value unary(isoforge_operator operation) const {
            return call(isoforge_program_unary, operation, value_);
        }
        [[nodiscard]] isoforge_value binary(isoforge_operator operation, const Value& other) const {
            return call(isoforge_program_binary, operation, value_, other.value_);
        }

    protected:
        [[nodiscard]] isoforge_program* checked_program() const {
            if (!is_set()) throw Error(ISOFORGE_UNSET_VALUE);
            return program();
        }

    private:
        [[nodiscard]] isoforge_program* program() const noexcept {
            return const_cast<isoforge_program*>(value_.program);
        }
        [[nodiscard]] bool is_set() const noexcept { return value_.program != nullptr; }

        isoforge_value value_{};
    };

public:
    // True or false for each job. It cannot steer an `if`: use select() or swap_if().
    struct Mask : Value {
        using Value::Value;

        friend Mask operator~(const Mask& a) { return Mask(a.unary(ISOFORGE_OPERATOR_NOT)); }
        friend Mask operator&(const Mask& a, const Mask& b) {
            return Mask(a.binary(ISOFORGE_OPERATOR_AND, b));
        }
        friend Mask operator|(const Mask& a, const Mask& b) {
            return Mask(a.binary(ISOFORGE_OPERATOR_OR, b));
        }
        friend Mask operator^(const Mask& a, const Mask& b) {
            return Mask(a.binary(ISOFORGE_OPERATOR_XOR, b));
        }
    };

    // An element of the field for each job. An integer beside one stands for a constant.
    struct Element : Value {
        using Value::Value;

        friend Element operator+(const Element& a, const Element& b) {
            return Element(a.binary(ISOFORGE_OPERATOR_ADD, b));
        }
        friend Element operator-(const Element& a, const Element& b) {
            return Element(a.binary(ISOFORGE_OPERATOR_SUB, b));
        }
        friend Element operator*(const Element& a, const Element& b) {
            return Element(a.binary(ISOFORGE_OPERATOR_MUL, b));
        }
        friend Mask operator==(const Element& a, const Element& b) { return is_zero(a - b); }
        friend Mask operator!=(const Element& a, const Element& b) { return ~(a == b); }
        friend Element operator-(const Element& a) { return 0 - a; }

        friend Element operator+(const Element& a, std::integral auto b) { return a + a.beside(b); }
        friend Element operator-(const Element& a, std::integral auto b) { return a - a.beside(b); }
        friend Element operator*(const Element& a, std::integral auto b) { return a * a.beside(b); }
        friend Element operator+(std::integral auto a, const Element& b) { return b + a; }
        friend Element operator-(std::integral auto a, const Element& b) { return b.beside(a) - b; }
        friend Element operator*(std::integral auto a, const Element& b) { return b * a; }
        friend Mask operator==(const Element& a, std::integral auto b) { return is_zero(a - b); }
        friend Mask operator!=(const Element& a, std::integral auto b) { return ~(a == b); }

        Element& operator+=(const auto& other) { return *this = *this + other; }
        Element& operator-=(const auto& other) { return *this = *this - other; }
        Element& operator*=(const auto& other) { return *this = *this * other; }

        friend Element square(const Element& a) { return Element(a.unary(ISOFORGE_OPERATOR_SQR)); }
        friend Element inverse(const Element& a) { return Element(a.unary(ISOFORGE_OPERATOR_INVERT)); }
        friend Element sqrt(const Element& a) { return Element(a.unary(ISOFORGE_OPERATOR_SQRT)); }
        friend Element pow_vartime(const Element& a, Bytes exponent) {
            return Element(a.call(isoforge_program_power, a, exponent.data(), exponent.size()));
        }
        friend Mask is_zero(const Element& a) { return Mask(a.unary(ISOFORGE_OPERATOR_IS_ZERO)); }
        // condition ? a : b.
        friend Element select(const Element& a, const Element& b, const Mask& condition) {
            return Element(a.call(isoforge_program_select, a, b, condition));
        }
        friend void swap_if(Element& a, Element& b, const Mask& condition) {
            a.call(isoforge_program_swap_if, a, b, condition);
        }

    private:
        [[nodiscard]] Element beside(std::integral auto integer) const {
            return integer_in(checked_program(), integer);
        }
    };

    // The position of a bit: an integer, or first + stride * the counter of a loop.
    struct Position {
        Position(std::int64_t value) : first(value) {}
        Position(std::int64_t start, std::int64_t step, isoforge_value of)
            : first(start), stride(step), counter(of) {}

        friend Position operator+(Position i, std::int64_t n) { return {i.first + n, i.stride, i.counter}; }
        friend Position operator*(Position i, std::int64_t n) {
            return {i.first * n, i.stride * n, i.counter};
        }
        friend Position operator-(Position i) { return i * -1; }
        friend Position operator-(Position i, std::int64_t n) { return i + -n; }
        friend Position operator+(std::int64_t n, Position i) { return i + n; }
        friend Position operator*(std::int64_t n, Position i) { return i * n; }
        friend Position operator-(std::int64_t n, Position i) { return i * -1 + n; }

        std::int64_t first;
        std::int64_t stride = 0;
        isoforge_value counter{};
    };

    // An integer for each job, of which a program reads bits.
    class Scalar {
    public:
        explicit Scalar(isoforge_value value) : value_(value) {}
        Mask operator[](Position i) const {
            return Mask(Value(value_).call(isoforge_program_bit, value_, i.first, i.stride, i.counter));
        }

    private:
        isoforge_value value_;
    };

    // The body of `for (const auto i : program.loop(count))` is taken down once, and runs `count` times.
    class Loop {
    public:
        Loop(isoforge_program* program, std::size_t count)
            : program_(program), counter_(call(program, isoforge_program_begin_loop, count)) {}

        [[nodiscard]] Loop begin() const { return *this; }
        [[nodiscard]] static std::default_sentinel_t end() { return {}; }
        Position operator*() const { return {0, 1, counter_}; }
        void operator++() { call(std::exchange(program_, nullptr), isoforge_program_end_loop); }
        bool operator==(std::default_sentinel_t /*end*/) const { return program_ == nullptr; }

    private:
        isoforge_program* program_;
        isoforge_value counter_;
    };

    // A column is a Vector, or contiguous bytes.
    struct Input : isoforge_input {
        Input(const Vector& column) : isoforge_input{column, nullptr, 0} {}
        template <std::convertible_to<Bytes> Column>
        Input(const Column& column) : isoforge_input{nullptr, Bytes(column).data(), Bytes(column).size()} {}
    };
    struct Output : isoforge_output {
        Output(Vector& column) : isoforge_output{column, nullptr, 0} {}
        Output(std::span<std::uint8_t> column) : isoforge_output{nullptr, column.data(), column.size()} {}
        Output(std::vector<std::uint8_t>& column) : Output(std::span(column)) {}
    };

    explicit Program(const Field& field) : Program(field, isoforge_program_create) {}

    [[nodiscard]] static Program ladder(const Field& field, std::size_t bits) {
        return {field, isoforge_program_create_ladder, bits};
    }
    [[nodiscard]] static Program ladder3(const Field& field, std::size_t bits) {
        return {field, isoforge_program_create_ladder3, bits};
    }
    [[nodiscard]] static Program chain(const Field& field, std::span<const isoforge_prime_power> degree,
                                       std::size_t points = 0) {
        return {field, isoforge_program_create_chain, degree.data(), degree.size(), points};
    }

    operator isoforge_program*() const noexcept { return handle_.get(); }

    [[nodiscard]] Element input() { return Element(call(*this, isoforge_program_input)); }
    [[nodiscard]] Scalar input_scalar(std::size_t bits) {
        return Scalar(call(*this, isoforge_program_input_scalar, bits));
    }
    [[nodiscard]] Element constant(std::integral auto value) { return integer_in(*this, value); }
    [[nodiscard]] Element constant(Bytes value) {
        return Element(call(*this, isoforge_program_constant, value.data(), value.size()));
    }
    [[nodiscard]] Loop loop(std::size_t count) { return {*this, count}; }
    void output(const Element& a) { call(*this, isoforge_program_output, a); }
    void output(const Mask& a) { call(*this, isoforge_program_output, a); }
    void output_quotient(const Element& a, const Element& b) {
        call(*this, isoforge_program_output_quotient, a, b);
    }
    void require(const Mask& condition, isoforge_status failure) {
        call(*this, isoforge_program_require, condition, failure);
    }

    // The first run does this too. Do it before threads share the program.
    void finish() const {
        static_cast<void>(isoforge_program_finish(*this));
        throw_mistake(*this);
    }

    // Without `statuses`, the first job that fails is thrown, after all have run.
    void run(std::span<const Batch> batches, const std::vector<Output>& outputs,
             const std::vector<Input>& inputs, std::size_t jobs,
             std::span<isoforge_status> statuses = {}) const {
        if (batches.empty() || (!statuses.empty() && statuses.size() != jobs))
            throw Error(ISOFORGE_WRONG_LENGTH);
        finish();
        const std::vector<isoforge_batch*> handles(batches.begin(), batches.end());
        const std::vector<isoforge_output> out(outputs.begin(), outputs.end());
        const std::vector<isoforge_input> in(inputs.begin(), inputs.end());
        batches.front().check(isoforge_program_run(*this, handles.data(), handles.size(), out.data(),
                                                   out.size(), in.data(), in.size(),
                                                   statuses.empty() ? nullptr : statuses.data(), jobs));
    }
    void run(const Batch& batch, const std::vector<Output>& outputs, const std::vector<Input>& inputs,
             std::size_t jobs, std::span<isoforge_status> statuses = {}) const {
        run({&batch, 1}, outputs, inputs, jobs, statuses);
    }

private:
    template <class... Parameters>
    Program(const Field& field,
            isoforge_status (*create)(isoforge_program**, const isoforge_field*, Parameters...),
            std::type_identity_t<Parameters>... arguments) {
        isoforge_program* program = nullptr;
        throw_if_failed(create(&program, field, arguments...));
        handle_.reset(program, [field](isoforge_program* last) { isoforge_program_destroy(last); });
    }

    // The C call takes a signed word, so a larger value is made from its half.
    template <std::integral Word>
    static Element integer_in(isoforge_program* program, Word value) {
        static_assert(sizeof(Word) <= sizeof(std::int64_t), "give a longer constant as bytes");
        const auto of = [program](std::int64_t n) {
            return Element(call(program, isoforge_program_integer, n));
        };
        const auto word = static_cast<std::int64_t>(value);
        if (std::is_signed_v<Word> || word >= 0) return of(word);
        const Element half = of(static_cast<std::int64_t>(static_cast<std::uint64_t>(word) / 2));
        return half + half + of(word & 1);
    }

    static void throw_mistake(const isoforge_program* program) {
        const char* cause = nullptr;
        const isoforge_status status = isoforge_program_error(program, &cause);
        if (status != ISOFORGE_OK) throw Error(status, cause);
    }

    template <class Result, class... Parameters>
    static Result call(isoforge_program* program, Result (*function)(isoforge_program*, Parameters...),
                       std::type_identity_t<Parameters>... arguments) {
        if constexpr (std::is_void_v<Result>) {
            function(program, arguments...);
            throw_mistake(program);
        } else {
            const Result result = function(program, arguments...);
            throw_mistake(program);
            return result;
        }
    }

    std::shared_ptr<isoforge_program> handle_;
};

}  // namespace isoforge
