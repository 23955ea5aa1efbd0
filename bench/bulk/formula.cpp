// A user's formula, in the syntax of expressions, as a program and as the same steps in a scalar loop.
#include <variant>

#include "bench/bulk/columns.hpp"
#include "host/library/field/boundary.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "tools/cli/support/job_bytes.hpp"

namespace isoforge::bench {
namespace {

// Writes both forms at once. A part without variables stays an exact fraction until it meets one.
class FormulaWriter {
public:
    FormulaWriter(const Field& field, const Expression& formula) : field_(field), program_(field) {
        for (std::size_t i = 0; i < formula.variables().size(); ++i) keep(isoforge_program_input(program_));
        std::vector<Part> stack;
        for (const auto& entry : formula.postfix()) {
            const auto [opcode, operand] = entry;
            if (opcode == Opcode::number) {
                stack.emplace_back(mpq_class(formula.numbers()[operand]));
            } else if (opcode == Opcode::variable) {
                stack.emplace_back(operand);
            } else {
                const Part right = stack.back();
                stack.pop_back();
                if (&entry == &formula.postfix().back() && opcode == Opcode::divide &&
                    std::holds_alternative<Slot>(right)) {
                    output_quotient(slot_of(stack.back()), slot_of(right));
                    return;
                }
                stack.back() = apply(opcode, stack.back(), right);
            }
        }
        result_ = slot_of(stack.back());
        isoforge_program_output(program_, values_[result_]);
    }

    [[nodiscard]] const Program& program() const { return program_; }

    ByteRow operator()(const std::vector<ByteRow>& inputs) {
        for (std::size_t i = 0; i < inputs.size(); ++i) field_.decode(slots_[i], inputs[i]);
        for (const auto& step : steps_) step();
        return field_.encode(slots_[result_]);
    }

private:
    using Opcode = Expression::Opcode;
    using Slot = std::size_t;
    using Part = std::variant<Slot, mpq_class>;
    using Binary = void (*)(const isoforge_field*, isoforge_element*, const isoforge_element*,
                            const isoforge_element*);

    Slot keep(isoforge_value value) {
        values_.push_back(value);
        slots_.emplace_back(field_);
        return slots_.size() - 1;
    }

    Slot slot_of(const Part& part) {
        if (const Slot* slot = std::get_if<Slot>(&part)) return *slot;
        const auto& fraction = std::get<mpq_class>(part);
        const Integer p = cli::integer_of_bytes(field_.modulus());
        Integer value;
        if (mpz_invert(value.get_mpz_t(), fraction.get_den_mpz_t(), p.get_mpz_t()) == 0)
            throw InputError("it divides by a multiple of p");
        ByteRow bytes = cli::little_endian_bytes((value * fraction.get_num() % p + p) % p);
        bytes.resize(field_.encoded_size());
        const Slot r = keep(isoforge_program_constant(program_, bytes.data(), bytes.size()));
        field_.decode(slots_[r], bytes);
        return r;
    }

    Slot binary(isoforge_operator operation, Binary alone, const Part& left, const Part& right) {
        const Slot a = slot_of(left);
        const Slot b = slot_of(right);
        const Slot r = keep(isoforge_program_binary(program_, operation, values_[a], values_[b]));
        steps_.emplace_back([=, this] { alone(field_, slots_[r], slots_[a], slots_[b]); });
        return r;
    }

    Part inverse(const Part& part) {
        if (const auto* fraction = std::get_if<mpq_class>(&part)) {
            if (*fraction == 0) throw InputError("it divides by zero");
            return mpq_class(1 / *fraction);
        }
        const Slot a = std::get<Slot>(part);
        const Slot r = keep(isoforge_program_unary(program_, ISOFORGE_OPERATOR_INVERT, values_[a]));
        steps_.emplace_back([=, this] { field_.invert(slots_[r], slots_[a]); });
        return r;
    }

    // A last division shares its inversion among the jobs.
    void output_quotient(Slot a, Slot b) {
        isoforge_program_output_quotient(program_, values_[a], values_[b]);
        result_ = keep({});
        steps_.emplace_back([=, this] {
            field_.invert(slots_[result_], slots_[b]);
            field_.mul(slots_[result_], slots_[result_], slots_[a]);
        });
    }

    Part power(const Part& base, const Part& exponent) {
        const auto* e = std::get_if<mpq_class>(&exponent);
        if (e == nullptr || e->get_den() != 1)
            throw InputError("an exponent must be an integer, without variables");
        if (const auto* fraction = std::get_if<mpq_class>(&base))
            return Expression(fmt::format("({})^({})", fraction->get_str(), e->get_str())).fraction();

        const Slot a = std::get<Slot>(*e < 0 ? inverse(base) : base);
        const ByteRow bytes = cli::little_endian_bytes(e->get_num());
        const Slot r = keep(isoforge_program_power(program_, values_[a], bytes.data(), bytes.size()));
        steps_.emplace_back([this, r, a, magnitude = e->get_num()] {
            core::unwrap(field_).pow_vartime(core::unwrap(static_cast<isoforge_element*>(slots_[r])),
                                             core::unwrap(static_cast<isoforge_element*>(slots_[a])),
                                             limbs_of(magnitude));
        });
        return r;
    }

    Part apply(Opcode opcode, const Part& left, const Part& right) {
        const auto* a = std::get_if<mpq_class>(&left);
        const auto* b = std::get_if<mpq_class>(&right);
        const bool is_exact = a != nullptr && b != nullptr;
        switch (opcode) {
            case Opcode::add:
                return is_exact ? Part(mpq_class(*a + *b))
                                : binary(ISOFORGE_OPERATOR_ADD, isoforge_add, left, right);
            case Opcode::subtract:
                return is_exact ? Part(mpq_class(*a - *b))
                                : binary(ISOFORGE_OPERATOR_SUB, isoforge_sub, left, right);
            case Opcode::multiply:
                return is_exact ? Part(mpq_class(*a * *b))
                                : binary(ISOFORGE_OPERATOR_MUL, isoforge_mul, left, right);
            case Opcode::divide: return apply(Opcode::multiply, left, inverse(right));
            case Opcode::power: return power(left, right);
            default: throw InputError("a field has only + - * / and ^");
        }
    }

    Field field_;
    Program program_;
    std::vector<isoforge_value> values_;
    std::vector<Element> slots_;
    std::vector<std::function<void()>> steps_;
    Slot result_ = 0;
};

}  // namespace

BulkLoad formula_load(const Field& field, const std::string& formula) try {
    const Expression expression(formula);
    if (expression.variables().empty()) throw InputError("it has no variable; try x^3 + A*x^2 + x");
    const auto writer = std::make_shared<FormulaWriter>(field, expression);

    // Cheap jobs, so many of them make a run that can be timed.
    gmp_randclass random(gmp_randinit_default);
    JobRows rows(1021, std::vector<ByteRow>(expression.variables().size()));
    for (std::vector<ByteRow>& row : rows)
        std::ranges::generate(row, [&] { return random_element_bytes(field, random); });
    BulkLoad load = program_load("formula", excerpt(formula), field, writer->program(), rows,
                                 [writer](const std::vector<ByteRow>& row) { return (*writer)(row); });
    load.jobs_for_a_thread = 1 << 14;
    return load;
} catch (const InputError& error) {
    throw InputError("--formula: {}", error.what());
} catch (const Error& error) {
    throw InputError("--formula: {}", error.what());
}

}  // namespace isoforge::bench
