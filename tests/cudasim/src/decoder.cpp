#include "decoder.h"

#include <functional>

namespace sim {

// What the functions of one Program have in common while they are decoded.
struct Linker {
    Program& program;
    std::vector<Function*> queue = {};
    std::map<u64, Operand> constants = {};
    std::map<const Variable*, u32> sharedAddresses = {};

    void need(Function* f) {
        if (f && !f->kernel && program.code.try_emplace(f, Code{f}).second) queue.push_back(f);
    }

    // An indirect call may reach any function that a variable's initialiser names.
    void needTables() {
        for (auto& unit : program.module.units())
            for (Variable& v : unit->storage)
                for (auto& item : v.initial)
                    if (item.value.kind == Arg::Name)
                        need(program.module.function(item.value.name, unit.get()));
    }

    u32 sharedAddress(const Variable& v) {
        if (v.external) return SharedRegion::address(SharedRegion::Dynamic);
        auto [slot, fresh] = sharedAddresses.try_emplace(&v, SharedRegion::address(program.shared.size()));
        if (fresh) {
            program.shared.push_back({v.name, program.sharedStorage, u32(v.size)});
            program.sharedStorage += roundUp(v.size, 16);
            program.staticShared = roundUp(program.staticShared, v.align) + v.size;
        }
        return slot->second;
    }
};

Program::Program(Module& module, Function& entry, int device)
    : module(module),
      entry(entry),
      device(device),
      params(allocate(Allocation::ReadOnly, roundUp(entry.signatureBytes + 1, 16), device,
                      "kernel parameters")) {
    Linker linker{*this, {&entry}};
    code.emplace(&entry, Code{&entry});
    for (size_t i = 0; i < linker.queue.size(); ++i)
        Decoder(linker, code.at(linker.queue[i])).decodeFunction();
    shared[SharedRegion::Dynamic].offset = sharedStorage;
}

constexpr int kCarry = 0;  // the id of the register that holds the carry flag

Decoder::Decoder(Linker& linker, Code& code)
    : linker(linker), code(code), function(*code.function), registers{{1}} {
    constant(0);  // kZero
}

bool Decoder::has(Text modifier) {
    auto found = std::find(modifiers.begin(), modifiers.end(), modifier);
    return found != modifiers.end() && (modifiers.erase(found), true);
}

int Decoder::oneOf(std::initializer_list<Text> choices) {
    for (const Text& choice : choices)
        if (has(choice)) return &choice - choices.begin();
    return -1;
}

void Decoder::ignore(std::initializer_list<Text> prefixes) {
    for (Text prefix : prefixes) std::erase_if(modifiers, [&](Text m) { return m.starts_with(prefix); });
}

Type Decoder::type() {
    for (Text m : modifiers)
        if (Type t = Type::parse(m); t.kind) return has(m), t;
    throw Unsupported{};
}

bool Decoder::hasType(char kind) const {
    return std::ranges::any_of(modifiers, [&](Text m) { return Type::parse(m).kind == kind; });
}

Variable* Decoder::lookUp(Text name, u32* index) {
    size_t digits = name.find_last_not_of("0123456789") + 1;
    for (int s = function.body[current].scope; s >= 0; s = function.scopes[s].parent) {
        auto& variables = function.scopes[s].variables;
        if (auto v = variables.find(name); v != variables.end() && !v->second->range) return v->second;
        for (size_t cut = digits; index && cut < name.size(); ++cut) {
            auto v = variables.find(name.substr(0, cut));
            u32 n = strtoul(&name[cut], nullptr, 10);
            if (v != variables.end() && n < v->second->range) return *index = n, v->second;
        }
    }
    return linker.program.module.variable(name, function.unit);
}

size_t Decoder::label(Text name) {
    for (int s = function.body[current].scope; s >= 0; s = function.scopes[s].parent)
        if (function.scopes[s].labels.count(name)) return function.scopes[s].labels[name];
    throw Unsupported{};
}

// Until allocateRegisters(), a register operand is 4 * id + word.
Operand Decoder::touch(int id, bool write, bool whole) {
    Register& r = registers[id];
    if (r.first < 0)
        r.first = current, r.blockLocal = write && whole;
    else if (blockOf[r.first] != blockOf[current] || (r.first == current && !write))
        r.blockLocal = false;
    r.last = current;
    return 4 * id;
}

Operand Decoder::registerOperand(Variable& v, u32 index, bool write) {
    auto [slot, fresh] = registerIds.try_emplace({&v, index}, registers.size());
    if (fresh) registers.push_back({(v.type.bits + 31) / 32});
    return touch(slot->second, write, function.body[current].guard.name.empty());
}

Operand Decoder::temporary() {
    registers.push_back({4});
    return touch(registers.size() - 1, true, true);
}

Operand Decoder::carry(bool write) { return touch(kCarry, write, false); }

Operand Decoder::constant(u64 value) {
    auto& rows = linker.program.constants;
    auto [slot, fresh] = linker.constants.try_emplace(value, ~Operand(rows.size() * sizeof(Row)));
    if (fresh)
        for (u32 half : {u32(value), u32(value >> 32)}) std::fill_n(rows.emplace_back().lane, 32, half);
    return slot->second;
}

u64 Decoder::symbolAddress(Variable& v, bool& frameRelative) {
    if (function.kernel && std::ranges::count(function.params, &v))
        return linker.program.params.base + v.offset;
    frameRelative = v.space == Space::Local || v.space == Space::Param;
    if (frameRelative) return v.offset + (v.space == Space::Local ? code.localStart : 0);
    if (v.space == Space::Shared) return linker.sharedAddress(v);
    return linker.program.module.address(v, linker.program.device);
}

Operand Decoder::source(const Arg& a, Type t) {
    if (a.kind == Arg::Integer || a.kind == Arg::Real) return require(t.bits <= 64), constant(a.bits(t));
    require(a.kind == Arg::Name);
    u32 index = 0;
    Variable* v = lookUp(a.name, &index);
    if (v && v->space == Space::Reg) {
        require(v->type.bits >= t.bits && a.suffix.empty() && !a.value);
        Operand o = registerOperand(*v, index, false);
        return a.negated ? step([](bool p) { return !p; }, {temporary(), o}).op[0] : o;
    }
    Instr in;
    if (v) {
        in.immediate = symbolAddress(*v, in.frameRelative) + a.value;
        if (!in.frameRelative) return constant(in.immediate);
        in.run = [](Warp& w, const Instr& in) {
            for (int l = 0; l < 32; ++l)
                put<u64>(w.row(in.op[0]), l, w.frame->localBase + in.immediate, w.on.lane[l]);
        };
    } else if (Function* f = linker.program.module.function(a.name, function.unit)) {
        return linker.need(f), constant(u64(f));
    } else {
        require((in.run = specialRegister(a.name, a.suffix, in.immediate)));
    }
    in.op[0] = temporary();
    return emit(in).op[0];
}

Operand Decoder::destination(const Arg& a, Type t) {
    if (a.name == "_") return temporary();
    u32 index = 0;
    Variable* v = a.kind == Arg::Name ? lookUp(a.name, &index) : nullptr;
    require(v && v->space == Space::Reg && v->type.bits >= t.bits && a.suffix.empty());
    Operand o = registerOperand(*v, index, true);
    if (v->type.bits == 64 && t.bits < 64) toExtend.push_back({o, t.kind == 's'});
    return o;
}

Space Decoder::address(const Arg& a, Space space, Instr& in) {
    require(a.kind == Arg::Address && a.items.empty());
    in.immediate = a.value, in.wide = true;
    u32 index = 0;
    Variable* v = a.name.empty() ? nullptr : lookUp(a.name, &index);
    require(v || a.name.empty());
    if (v && v->space != Space::Reg) {
        in.immediate += symbolAddress(*v, in.frameRelative);
        return in.frameRelative ? Space::Local : v->space == Space::Param ? Space::Const : v->space;
    }
    if (v) in.op[0] = registerOperand(*v, index, false), in.wide = v->type.bits == 64;
    return space != Space::Param ? space : function.kernel ? Space::Const : Space::Local;
}

Instr& Decoder::emit(Instr in) {
    in.statement = current;
    return code.instrs.emplace_back(in);
}

Instr& Decoder::bind(Handler run, Type result, const Type* sources, size_t count) {
    require(args.size() == count + 1);
    Instr in;
    in.run = run;
    for (size_t i = 0; i < count; ++i) in.op[i + 1] = source(args[i + 1], sources[i]);
    in.op[0] = destination(args[0], result);
    return emit(in);
}

// Branch targets are statement indices here; decodeFunction() makes them Instr indices.
bool Decoder::decodeControl() {
    Instr in;
    if (opcode == "bra") {
        in.flow = Flow::Branch, in.immediate = label(arg(0).name);
    } else if (opcode == "brx" && has("idx")) {
        in.flow = Flow::Table, in.immediate = code.tables.size(), in.op[0] = source(arg(0), typeOf<u32>());
        auto& table = code.tables.emplace_back();
        for (int s = function.body[current].scope; s >= 0 && table.empty(); s = function.scopes[s].parent)
            for (Text name : function.scopes[s].branchTables[arg(1).name]) table.push_back(label(name));
    } else if (opcode == "ret" || opcode == "exit") {
        in.flow = Flow::Return, in.immediate = opcode == "exit";
    } else if (opcode == "call") {
        size_t name = arg(0).kind == Arg::List;
        CallSite site{linker.program.module.function(arg(name).name, function.unit)};
        auto collect = [&](const Arg& list, std::vector<Variable*>& out) {
            for (const Arg& a : list.items)
                require(out.emplace_back(lookUp(a.name)) && out.back()->space == Space::Param);
        };
        if (name) collect(args[0], site.results);
        if (name + 1 < args.size()) collect(args[name + 1], site.args);
        in.flow = Flow::Call, in.immediate = code.calls.size();
        if (site.callee) {
            linker.need(site.callee);
        } else if (isBuiltin(args[name].name)) {
            in.flow = Flow::Next;
            in.run = [](Warp& w, const Instr& in) {
                auto& args = w.frame->code->function->body[in.statement].args;
                callBuiltin(w, args[args[0].kind == Arg::List].name, w.frame->code->calls[in.immediate]);
            };
        } else {
            in.op[0] = source(args[name], typeOf<u64>());
            linker.needTables();
        }
        code.calls.push_back(site);
    } else if (opcode == "trap" || opcode == "brkpt") {
        in.run = [](Warp&, const Instr&) {
            throw Fault{cudaErrorLaunchFailure, "the kernel executed a trap"};
        };
    } else {
        return false;
    }
    has("uni");
    emit(in);
    return true;
}

void Decoder::decodeStatement() {
    const Statement& s = function.body[current];
    opcode = s.opcode, args = s.args, modifiers = s.modifiers;
    toExtend.clear();
    size_t first = code.instrs.size();
    Operand guard = s.guard.name.empty() ? kNoGuard : source({Arg::Name, s.guard.name}, typeOf<bool>());
    try {
        require(decodeControl() || decodeMemory(*this) || decodeWarp(*this) || decodeBits(*this) ||
                decodeFloat(*this) || decodeInteger(*this));
        require(modifiers.empty());
    } catch (Unsupported) {  // harmless unless it is reached
        code.instrs.resize(first), toExtend.clear();
        emit({}).run = [](Warp&, const Instr&) {
            throw Fault{cudaErrorNotSupported, "unsupported PTX instruction"};
        };
    }
    code.instrs.back().counted = true;
    for (auto [o, isSigned] : toExtend) {
        if (isSigned)
            step([](s32 low) { return low >> 31; }, {word(o, 1), o});
        else
            step([](u32 zero) { return zero; }, {word(o, 1), kZero});
    }
    for (size_t i = first; i < code.instrs.size(); ++i)
        code.instrs[i].guard = guard, code.instrs[i].guardNegated = s.guard.negated;
}

void Decoder::decodeFunction() {
    if (!function.unsupported.empty())
        fatal("unsupported PTX feature " + std::string(function.unsupported) + " in " +
              demangle(function.name));
    function.parseBody();
    code.localStart = roundUp(function.paramBytes, 64);
    code.frameBytes = code.localStart + function.localBytes;

    int n = function.body.size();
    std::vector<bool> labelled(n + 1);
    for (Scope& scope : function.scopes)
        for (auto [name, index] : scope.labels) labelled[index] = true;
    // Only a label starts a new block here: a branch out of the middle cannot come back without one.
    for (int i = 0, block = 0; i <= n; ++i) blockOf.push_back(block += labelled[i]);

    std::vector<u32> start(n + 1);
    for (current = 0; current <= n; ++current) {
        // Falling into a label is an explicit branch, where paths get their chance to merge.
        if (labelled[current]) emit({.flow = Flow::Branch, .immediate = current});
        start[current] = code.instrs.size();
        if (current < n)
            decodeStatement();
        else
            emit({.flow = Flow::Return});
    }
    for (Instr& in : code.instrs)
        if (in.flow == Flow::Branch) in.immediate = start[in.immediate];
    for (auto& table : code.tables)
        for (u32& target : table) target = start[target];
    allocateRegisters();
    rankInstructions();
    code.counts.resize(code.instrs.size());
}

// Unrolled code has tens of thousands of short-lived registers; reusing rows keeps them in cache.
void Decoder::allocateRegisters() {
    std::multimap<int, const Register*> dying;
    std::vector<u32> spare[5];
    for (Register& r : registers) {  // in order of first use
        for (; !dying.empty() && dying.begin()->first < r.first; dying.erase(dying.begin()))
            spare[dying.begin()->second->words].push_back(dying.begin()->second->row);
        if (r.blockLocal && !spare[r.words].empty())
            r.row = spare[r.words].back(), spare[r.words].pop_back();
        else
            r.row = code.rows, code.rows += r.words;
        if (r.blockLocal) dying.emplace(r.last, &r);
    }
    auto assign = [&](Operand& o) {
        if (o >= 0) o = (registers[o / 4].row + o % 4) * sizeof(Row);
    };
    for (Instr& in : code.instrs) {
        for (Operand& o : in.op) assign(o);
        assign(in.guard);
    }
}

// Ranks basic blocks topologically, each loop as a unit, by splitting the control-flow graph into
// strongly connected components, and those again without the edges into their headers.
void Decoder::rankInstructions() {
    auto& instrs = code.instrs;
    auto blockEnd = [&](u32 i) {
        while (instrs[i].flow != Flow::Branch && instrs[i].flow != Flow::Table &&
               instrs[i].flow != Flow::Return)
            ++i;
        return i;
    };
    auto successors = [&](u32 block) {
        u32 last = blockEnd(block);
        const Instr& in = instrs[last];
        std::vector<u32> next = in.flow == Flow::Table ? code.tables[in.immediate] : std::vector<u32>{};
        if (in.flow == Flow::Branch) next.push_back(in.immediate);
        if (in.guard != kNoGuard) next.push_back(last + 1);
        return next;
    };
    constexpr u32 kDone = ~0u;
    std::vector<u32> number(instrs.size(), 0);  // 0 for unvisited members of the current subgraph
    u32 rank = 0;
    std::function<void(u32)> order = [&](u32 header) {
        std::vector<std::vector<u32>> components;
        std::vector<u32> stack;
        std::function<u32(u32)> visit = [&](u32 block) {
            stack.push_back(block);
            u32 low = number[block] = stack.size();
            for (u32 next : successors(block))
                if (next != header) low = std::min(low, number[next] ? number[next] : visit(next));
            if (low != number[block]) return low;
            components.emplace_back(stack.begin() + low - 1, stack.end());
            stack.resize(low - 1);
            for (u32 member : components.back()) number[member] = kDone;
            return kDone;
        };
        visit(header);
        for (auto c = components.rbegin(); c != components.rend(); ++c) {
            if (c->size() > 1) {
                for (u32 member : *c) number[member] = 0;
                order(c->front());
            } else {
                for (u32 i = c->front(), last = blockEnd(i); i <= last; ++i) instrs[i].rank = rank++;
            }
        }
    };
    order(0);
}

}  // namespace sim
