#include "host/library/field/x86_64/assembler.hpp"

#include <sys/mman.h>
#include <xbyak/xbyak_util.h>

#include <array>
#include <cstring>
#include <deque>
#include <optional>

#include <unordered_map>
#include <utility>

#include "host/library/field/generator.hpp"

namespace isoforge::core {

bool processor_runs_generated_kernels() {
    const Xbyak::util::Cpu cpu;
    return cpu.has(Xbyak::util::Cpu::tBMI2) && cpu.has(Xbyak::util::Cpu::tADX);
}

namespace x86_64 {
namespace {

using Xbyak::Operand;
using Xbyak::Reg64;
using Xbyak::util::qword;
using Xbyak::util::rdx;
using Xbyak::util::rsp;

using RegisterSet = unsigned;
constexpr int register_count = 16;
constexpr RegisterSet all_allocatable =
    0xFFFF & ~(1U << Operand::RSP | 1U << Operand::RDX);  // rdx is for mulx
constexpr RegisterSet all_callee_saved = 0xF000 | 1U << Operand::RBX | 1U << Operand::RBP;
constexpr std::array<int, Routine::max_arguments> argument_registers{Operand::RSI, Operand::RDX, Operand::RCX,
                                                                     Operand::R8};

constexpr std::uint32_t never = ~0U;
constexpr int nowhere = -1;

// Several times the code of the largest field. Pages that are not written cost nothing.
constexpr std::size_t code_capacity = 8 << 20;

struct Memory {
    std::unique_ptr<std::uint8_t[]> bytes = std::make_unique_for_overwrite<std::uint8_t[]>(code_capacity);
};

struct Assembled {
    std::size_t entry;
    RegisterSet written;
};

bool fits_immediate(const Word& word) {
    return word.kind == Word::Kind::constant && Xbyak::inner::IsInInt32(word.number);
}

}  // namespace

// Code with its constants in between, all addressed relative to rip so that it can move.
class Assembler::Code : private Memory, public Xbyak::CodeGenerator {
public:
    // Zero comes first. Every unused operand is zero, so it is worth finding without a look-up.
    explicit Code(InstructionListing* listing)
        : CodeGenerator(code_capacity, bytes.get()), listing_(listing) {
        dq(0);
    }

    void add_constant(Limb number) {
        if (number != 0 && constants_.try_emplace(number, getCurr()).second) dq(number);
    }
    [[nodiscard]] Xbyak::Address constant(Limb number) const {
        return qword[rip + (number == 0 ? getCode() : constants_.at(number))];
    }

    // Making an address takes as long as encoding its instruction, so those of the stack are kept.
    const Xbyak::Address& frame(std::size_t limb) {
        while (frame_.size() <= limb) frame_.push_back(qword[rsp + frame_.size() * sizeof(Limb)]);
        return frame_[limb];
    }

    // Every instruction of a routine goes through one of these, and so into the listing.
#define ISOFORGE_LISTED(method, mnemonic)                     \
    template <class... Operands>                              \
    void method(const Operands&... operands) {                \
        if (listing_ != nullptr) list(mnemonic, operands...); \
        CodeGenerator::method(operands...);                   \
    }
    ISOFORGE_LISTED(adc, "adc")
    ISOFORGE_LISTED(adcx, "adcx")
    ISOFORGE_LISTED(add, "add")
    ISOFORGE_LISTED(adox, "adox")
    ISOFORGE_LISTED(call, "call")
    ISOFORGE_LISTED(cmovc, "cmovc")
    ISOFORGE_LISTED(cmovnc, "cmovnc")
    ISOFORGE_LISTED(imul, "imul")
    ISOFORGE_LISTED(lea, "lea")
    ISOFORGE_LISTED(mov, "mov")
    ISOFORGE_LISTED(mulx, "mulx")
    ISOFORGE_LISTED(pop, "pop")
    ISOFORGE_LISTED(push, "push")
    ISOFORGE_LISTED(ret, "ret")
    ISOFORGE_LISTED(sbb, "sbb")
    ISOFORGE_LISTED(shrd, "shrd")
    ISOFORGE_LISTED(sub, "sub")
    ISOFORGE_LISTED(xor_, "xor")
#undef ISOFORGE_LISTED

    // Drops what lies from here on.
    void truncate(std::size_t size) {
        setSize(size);
        if (listing_ != nullptr) listing_->erase(listing_->lower_bound(size), listing_->end());
    }

    std::vector<Assembled> callees;

private:
    template <class... Operands>
    [[gnu::cold]] void list(const char* mnemonic, const Operands&... operands) {
        (*listing_)[getSize()] = {mnemonic, {listed(operands)...}};
    }

    static ListedOperand listed(const Operand& operand) {
        using enum ListedOperand::Kind;
        if (operand.isREG()) return {in_register, operand.toString(), 0};
        const Xbyak::Address& address = operand.getAddress();
        const auto displacement = static_cast<std::int64_t>(address.getDisp());
        if (address.getMode() == Xbyak::Address::M_ModRM)
            return {memory, address.getRegExp().getBase().toString(), displacement};
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Xbyak keeps the constant's address as a number.
        return {constant, nullptr, *reinterpret_cast<const std::int64_t*>(displacement)};
    }
    // An immediate has 32 bits, and a sign.
    static ListedOperand listed(std::uint64_t number) {
        return {ListedOperand::Kind::immediate, nullptr, static_cast<std::int32_t>(number)};
    }
    [[nodiscard]] ListedOperand listed(const std::uint8_t* entry) const {
        return {ListedOperand::Kind::routine, nullptr, entry - getCode()};
    }

    InstructionListing* listing_;
    std::unordered_map<Limb, const std::uint8_t*> constants_;
    std::deque<Xbyak::Address> frame_;
};

namespace {

// Assembles one routine in one pass. When the registers run out, the value whose next use is furthest away
// goes to the stack (Belady's rule). Moves leave the flags alone, so they may fall inside a carry chain.
class Allocator {
public:
    Allocator(Assembler::Code& code, const Routine& routine)
        : code_(code),
          instructions_(routine.instructions()),
          values_(routine.values()),
          frame_limbs_(routine.stack_limbs()) {}

    Assembled assemble(bool saves_registers) {
        plan_uses_and_constants();
        // The prologue depends on the body, so it is written afterwards, at the end of a gap.
        constexpr std::size_t gap = 32;
        while (code_.getSize() % gap != 0) code_.int3();
        for (std::size_t i = 0; i < gap; ++i) code_.int3();
        const std::size_t body = code_.getSize();
        receive_arguments();
        for (std::size_t i = 0; i < instructions_.size(); ++i) translate(instructions_[i], later_uses_[i]);

        const RegisterSet saved = saves_registers ? written_ & all_callee_saved : 0;
        epilogue(saved);
        const std::size_t end = code_.getSize();
        prologue(saved);
        const std::size_t entry = body - (code_.getSize() - end);
        code_.setSize(entry);
        prologue(saved);
        code_.truncate(end);
        return {entry, written_};
    }

private:
    struct Value {
        std::uint32_t next_use = never;
        int reg = nowhere;
        int slot = nowhere;  // a limb of the frame that holds it too
    };
    using LaterUses = std::array<std::uint32_t, 2>;  // of a and of b

    // Walks backwards, which leaves each value with its first use.
    void plan_uses_and_constants() {
        while (code_.getSize() % sizeof(Limb) != 0) code_.int3();
        later_uses_.resize(instructions_.size());
        for (auto i = static_cast<std::uint32_t>(instructions_.size()); i-- > 0;) {
            const MachineInstruction& instruction = instructions_[i];
            later_uses_[i] = {values_[instruction.a.id].next_use, values_[instruction.b.id].next_use};
            for (const Word& word : {instruction.a, instruction.b}) {
                if (word.uses_value()) values_[word.id].next_use = i;
                if (word.kind == Word::Kind::constant) code_.add_constant(word.number);
            }
        }
    }

    void prologue(RegisterSet saved) {
        for (int reg = 0; reg < register_count; ++reg) {
            if ((saved >> reg & 1) != 0) code_.push(Reg64(reg));
        }
        if (frame_limbs_ != 0) code_.sub(rsp, frame_limbs_ * sizeof(Limb));
    }

    void epilogue(RegisterSet saved) {
        if (frame_limbs_ != 0) code_.add(rsp, frame_limbs_ * sizeof(Limb));
        for (int reg = register_count; reg-- > 0;) {
            if ((saved >> reg & 1) != 0) code_.pop(Reg64(reg));
        }
        code_.ret();
    }

    void receive_arguments() {
        for (std::uint32_t id = 0; id < Routine::max_arguments; ++id) {
            const bool must_move = argument_registers[id] == Operand::RDX;
            if (must_move) code_.mov(Xbyak::util::rdi, rdx);
            bind(id, Reg64(must_move ? Operand::RDI : argument_registers[id]));
        }
    }

    const Xbyak::Address& frame(std::size_t limb) { return code_.frame(limb); }

    void bind(std::uint32_t id, const Reg64& reg) {
        if (values_[id].next_use == never) return;
        values_[id].reg = reg.getIdx();
        holders_[reg.getIdx()] = id;
        occupied_ |= 1U << reg.getIdx();
    }

    void unbind(Value& value) {
        if (value.reg != nowhere) occupied_ &= ~(1U << std::exchange(value.reg, nowhere));
    }

    void evict(int reg) {
        if ((occupied_ >> reg & 1) == 0) return;
        Value& value = values_[holders_[reg]];
        if (value.slot == nowhere) {
            if (free_slots_.empty()) free_slots_.push_back(static_cast<int>(frame_limbs_++));
            value.slot = free_slots_.back();
            free_slots_.pop_back();
            code_.mov(frame(value.slot), Reg64(reg));
        }
        unbind(value);
    }

    [[nodiscard]] int furthest_from_use() const {
        std::uint64_t best = 0;  // the use above the register
        for (RegisterSet set = occupied_ & ~pinned_; set != 0; set &= set - 1) {
            const int reg = std::countr_zero(set);
            best = std::max(best, std::uint64_t{values_[holders_[reg]].next_use} * register_count + reg);
        }
        return static_cast<int>(best % register_count);
    }

    // A register that stays ours until the end of the instruction.
    Reg64 take_register() {
        const RegisterSet free = all_allocatable & ~(pinned_ | occupied_);
        const RegisterSet cheap = free & ~all_callee_saved;
        const int best = free == 0 ? furthest_from_use() : std::countr_zero(cheap != 0 ? cheap : free);
        evict(best);
        pinned_ |= 1U << best;
        written_ |= 1U << best;
        return Reg64(best);
    }

    Reg64 pointer(std::uint32_t id) {
        if (values_[id].reg == nowhere) {
            const Reg64 reg = take_register();
            code_.mov(reg, frame(values_[id].slot));
            bind(id, reg);
        }
        return Reg64(values_[id].reg);
    }

    [[nodiscard]] bool in_register(const Word& word) const {
        return word.kind == Word::Kind::value && values_[word.id].reg != nowhere;
    }

    // Calls `use` with the register or the address of a word.
    template <class Use>
    void with_operand(const Word& word, Use use) {
        switch (word.kind) {
            case Word::Kind::constant: return use(code_.constant(word.number));
            case Word::Kind::memory: return use(qword[pointer(word.id) + word.number * sizeof(Limb)]);
            case Word::Kind::stack: return use(frame(word.number));
            case Word::Kind::multiplier: return use(rdx);
            case Word::Kind::value:
                return in_register(word) ? use(Reg64(values_[word.id].reg))
                                         : use(frame(values_[word.id].slot));
        }
    }

    Reg64 move_to(const Reg64& reg, const Word& word) {
        if (word.kind == Word::Kind::constant && word.number >> 32 == 0) {
            code_.mov(reg.cvt32(), word.number);
        } else {
            with_operand(word, [&](const Operand& source) { code_.mov(reg, source); });
        }
        return reg;
    }

    Reg64 to_register(const Word& word) {
        return in_register(word) ? Reg64(values_[word.id].reg) : move_to(take_register(), word);
    }

    // result = a op b, on top of an operand that is not needed again if there is one.
    Reg64 arithmetic(const MachineInstruction& instruction, const LaterUses& later) {
        const Op op = instruction.op;
        const bool a_is_free = in_register(instruction.a) && later[0] == never;
        const bool b_is_free = in_register(instruction.b) && later[1] == never;
        const bool swaps = !a_is_free && b_is_free && op != Op::sub && op != Op::sbb && op != Op::shrd;
        const Word& a = swaps ? instruction.b : instruction.a;
        const Word& b = swaps ? instruction.a : instruction.b;
        const Reg64 result = a_is_free || swaps ? to_register(a) : move_to(take_register(), a);

        const auto add_or_subtract = [&](const auto& source) {
            if (op == Op::add) code_.add(result, source);
            if (op == Op::adc) code_.adc(result, source);
            if (op == Op::sub) code_.sub(result, source);
            if (op == Op::sbb) code_.sbb(result, source);
        };
        if (op == Op::shrd) {
            code_.shrd(result, to_register(b), instruction.immediate);
        } else if (fits_immediate(b) && (op == Op::add || op == Op::adc || op == Op::sub || op == Op::sbb)) {
            add_or_subtract(static_cast<std::uint32_t>(b.number));
        } else {
            with_operand(b, [&](const Operand& source) {
                add_or_subtract(source);
                if (op == Op::adcx) code_.adcx(result, source);
                if (op == Op::adox) code_.adox(result, source);
                if (op == Op::imul) code_.imul(result, source);
                if (op == Op::select) swaps ? code_.cmovnc(result, source) : code_.cmovc(result, source);
            });
        }
        return result;
    }

    // After begin_call every pointer is on the stack, so no argument overwrites the source of another.
    void pass_address(const Word& word, const Reg64& reg) {
        const bool is_on_stack = word.kind == Word::Kind::stack;
        if (!is_on_stack) code_.mov(reg, frame(values_[word.id].slot));
        if (is_on_stack || word.number != 0)
            code_.lea(reg, qword[(is_on_stack ? rsp : reg) + word.number * sizeof(Limb)]);
    }

    void translate(const MachineInstruction& instruction, const LaterUses& later) {
        const Word& a = instruction.a;
        const Word& b = instruction.b;
        pinned_ = 0;
        for (const Word* word : {&a, &b}) {
            if (word->uses_value() && values_[word->id].reg != nowhere)
                pinned_ |= 1U << values_[word->id].reg;
        }

        std::array<std::optional<Reg64>, 2> results;
        switch (instruction.op) {
            case Op::load: results[0] = move_to(take_register(), a); break;
            case Op::store: {
                const Reg64 source = to_register(a);
                with_operand(b, [&](const Operand& destination) { code_.mov(destination, source); });
                break;
            }
            case Op::set_multiplier: move_to(rdx, a); break;
            case Op::scale_multiplier:
                with_operand(a, [&](const Operand& factor) { code_.imul(rdx, factor); });
                break;
            case Op::mulx:
                results = {take_register(), take_register()};
                with_operand(a, [&](const Operand& factor) { code_.mulx(*results[1], *results[0], factor); });
                break;
            case Op::clear_flags: {
                const Xbyak::Reg32 spare = take_register().cvt32();
                code_.xor_(spare, spare);
                break;
            }
            case Op::begin_call:
                for (int reg = 0; reg < register_count; ++reg) evict(reg);
                break;
            case Op::pass_address: pass_address(a, Reg64(argument_registers[instruction.immediate])); break;
            case Op::call:
                code_.call(code_.getCode() + code_.callees[instruction.immediate].entry);
                written_ |= code_.callees[instruction.immediate].written;
                break;
            default: results[0] = arithmetic(instruction, later);
        }

        advance(a, later[0]);
        advance(b, later[1]);
        if (results[0]) bind(instruction.result, *results[0]);
        if (results[1]) bind(instruction.result + 1, *results[1]);
    }

    void advance(const Word& word, std::uint32_t next_use) {
        if (!word.uses_value()) return;
        Value& value = values_[word.id];
        value.next_use = next_use;
        if (next_use != never) return;
        unbind(value);
        if (value.slot != nowhere) free_slots_.push_back(std::exchange(value.slot, nowhere));
    }

    Assembler::Code& code_;
    const std::deque<MachineInstruction>& instructions_;
    std::vector<LaterUses> later_uses_;
    std::vector<Value> values_;
    std::array<std::uint32_t, register_count> holders_{};  // the value in each occupied register
    std::vector<int> free_slots_;
    std::size_t frame_limbs_;
    RegisterSet occupied_ = 0;
    RegisterSet pinned_ = 0;
    RegisterSet written_ = 0;
};

}  // namespace

Assembler::Assembler(InstructionListing* listing) : code_(std::make_unique<Code>(listing)) {}
Assembler::~Assembler() = default;

Callee Assembler::add_callee(const Body& body) {
    Routine routine;
    body(routine);
    code_->callees.push_back(Allocator(*code_, routine).assemble(false));
    return {static_cast<std::uint32_t>(code_->callees.size() - 1)};
}

std::size_t Assembler::add_entry(const Body& body) {
    Routine routine;
    body(routine);
    return Allocator(*code_, routine).assemble(true).entry;
}

std::shared_ptr<const void> Assembler::seal() {
    const std::size_t size = code_->getSize();
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    std::shared_ptr<void> pages(memory, [size](void* mapped) { munmap(mapped, size); });
    std::memcpy(memory, code_->getCode(), size);
    if (mprotect(memory, size, PROT_READ | PROT_EXEC) != 0) return nullptr;
    for (const auto& set_kernel : entries_) set_kernel(static_cast<std::uint8_t*>(memory));
    return pages;
}

}  // namespace x86_64
}  // namespace isoforge::core
