#include "cuda/batch/program_source.hpp"

#include <sstream>

#include "cuda/batch/device/program_job.hpp"
#include "cuda/batch/shape.hpp"

namespace isoforge::gpu {
namespace {

using core::Linear;
using core::Opcode;

static_assert(max_program_columns == core::Bytecode::max_columns);

// The compiler takes about a minute for so many.
constexpr std::size_t most_compiled_statements = 4096;

std::string variable_name(char letter, int number) {
    return std::string(1, letter).append(std::to_string(number));
}

std::string integer_text(Linear x) {
    const std::string base = std::to_string(x.base);
    return x.stride == 0 ? base
                         : base + " + " + std::to_string(x.stride) + " * " + variable_name('c', x.counter);
}

// Registers are v0, v1, …, masks are m0, m1, …, and counters are c0, c1, ….
class StatementPrinter {
public:
    explicit StatementPrinter(const core::Bytecode& code) : cells_(static_cast<std::int32_t>(code.cells)) {}

    std::string operator()(const core::Statement& statement) const {
        const auto& [opcode, r, a, b, c] = statement;
        const std::string counter = variable_name('c', r.counter);
        switch (opcode) {
            case Opcode::input: return set(r, call("input", {integer_text(a)}));
            case Opcode::constant: return set(r, call("constant", {integer_text(a)}));
            case Opcode::output: return call("output", {integer_text(r), get(a)}) + ";";
            case Opcode::copy: return set(r, get(a));
            case Opcode::add: return set(r, call("add", {get(a), get(b)}));
            case Opcode::sub: return set(r, call("sub", {get(a), get(b)}));
            case Opcode::mul: return set(r, call("mul", {get(a), get(b)}));
            case Opcode::sqr: return set(r, call("sqr", {get(a)}));
            case Opcode::select: return set(r, call("select", {get(a), get(b), mask(c)}));
            case Opcode::swap:
                return "{ const auto x = " + get(r) + ", y = " + get(a) + "; " +
                       set(r, call("select", {"y", "x", mask(c)})) +
                       set(a, call("select", {"x", "y", mask(c)})) + " }";
            case Opcode::is_zero: return set_mask(r, call("is_zero", {get(a)}));
            case Opcode::is_odd: return set_mask(r, call("is_odd", {get(a)}));
            case Opcode::get_bit: return set_mask(r, call("get_bit", {integer_text(a)}));
            case Opcode::set_bit: return call("set_bit", {integer_text(r), mask(a)}) + ";";
            case Opcode::both: return set_mask(r, mask(a) + " & " + mask(b));
            case Opcode::either: return set_mask(r, mask(a) + " | " + mask(b));
            case Opcode::differ: return set_mask(r, mask(a) + " ^ " + mask(b));
            case Opcode::negate: return set_mask(r, mask(a) + " ^ ~0U");
            case Opcode::look_up:
                return counter + " = " + call("look_up", {integer_text(b), integer_text(a)}) + ";";
            case Opcode::loop:
                return "#pragma unroll 1\nfor (" + counter + " = 0; " + counter + " < " + integer_text(a) +
                       "; ++" + counter + ") {";
            case Opcode::when: return "if (" + integer_text(a) + " == " + integer_text(b) + ") {";
            case Opcode::end: break;
        }
        return "}";
    }

private:
    static std::string call(const std::string& function, std::initializer_list<std::string> arguments) {
        std::string text;
        for (const std::string& argument : arguments) text += (text.empty() ? "" : ", ") + argument;
        return "f." + function + "(" + text + ")";
    }
    static std::string mask(Linear slot) { return variable_name('m', slot.base); }
    static std::string set_mask(Linear slot, const std::string& value) {
        return mask(slot) + " = " + value + ";";
    }

    [[nodiscard]] bool is_cell(Linear slot) const { return slot.stride != 0 || slot.base < cells_; }
    [[nodiscard]] std::string get(Linear slot) const {
        return is_cell(slot) ? call("cell", {integer_text(slot)}) : variable_name('v', slot.base - cells_);
    }
    [[nodiscard]] std::string set(Linear slot, const std::string& value) const {
        return (is_cell(slot) ? call("set_cell", {integer_text(slot), value}) : get(slot) + " = " + value) +
               ";";
    }

    std::int32_t cells_;
};

}  // namespace

bool can_compile(const core::Bytecode& code, const ReductionPlan& plan) {
    return plan.words <= max_thread_words && code.statements.size() <= most_compiled_statements;
}

// Two blocks to a multiprocessor allow 255 registers. Told nothing, ptxas gives a kernel that must spill
// only 32.
KernelSource program_source(const core::Bytecode& code, const ReductionPlan& plan, unsigned degree) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << "#include \"cuda/batch/device/program.cuh\"\n"
            "using namespace isoforge::gpu;\n"
            "struct Prime {\n"
            "using Field = "
         << shaped_field(plan) << ";\nISOFORGE_DEVICE static Modulus modulus() { return {{";
    for (const std::uint64_t word : plan.modulus) text << word << "U, ";
    text << "}, nullptr, " << static_cast<Word>(plan.inverse) << "U, 1}; }\n};\n"
         << "using Thread = ProgramThread<" << (degree == 1 ? "BakedField" : "BakedQuadratic") << "<Prime>, "
         << code.cells << ", " << code.scalar_words << ", " << code.flag_words << ">;\n"
         << "__global__ void __launch_bounds__(block_threads, 2) run_job(const __grid_constant__ ProgramJob "
            "job) {\n"
            "if (own_tile() >= job.tiles) return;\n"
            "const Thread f(job);\n";
    for (std::size_t i = 0; i < code.slots - code.cells; ++i) text << "Thread::Element v" << i << ";\n";
    for (std::size_t i = 0; i < code.masks; ++i) text << "Word m" << i << ";\n";
    for (std::size_t i = 0; i < code.counters; ++i) text << "int c" << i << " = 0;\n";
    const StatementPrinter print(code);
    for (const core::Statement& statement : code.statements) text << print(statement) << '\n';
    text << "}\n";
    return {"run_job", text.str()};
}

}  // namespace isoforge::gpu
