// --stats: dynamic PTX instruction counts, written as JSON when the process exits.
#include <unistd.h>

#include <cstdio>
#include <set>
#include <utility>

#include "machine.h"

namespace sim {
namespace {

auto& programs = *new std::set<Program*>;
pid_t owner;
auto& contexts = *new std::string;
u64 sleepingWaits, spinningWaits;

const char* classify(const Statement& s) {
    auto is = [&](std::initializer_list<Text> names) { return std::ranges::count(names, s.opcode); };
    auto has = [&](Text modifier) { return std::ranges::count(s.modifiers, modifier); };
    if (is({"ld", "ldu", "st", "atom", "red", "cp", "prefetch"})) return has("param") ? "move" : "memory";
    if (is({"mov", "cvta"})) return "move";
    if (is({"bra", "brx", "call", "ret", "exit", "nanosleep", "griddepcontrol"})) return "control";
    if (is({"shfl", "vote", "match", "redux", "elect", "activemask"})) return "warp";
    if (is({"bar", "barrier", "membar", "fence", "mbarrier"})) return "sync";
    if (has("f32") || has("f64")) return "float";
    if (!is({"mul", "mad", "madc", "mul24", "mad24", "dp4a", "dp2a"})) return "other_integer";
    return has("wide") ? "multiply_wide" : has("u64") || has("s64") ? "multiply_64" : "multiply_32";
}

using Table = std::map<std::string, u64>;

std::string json(const Table& table) {
    std::string text;
    for (auto& [key, value] : table)
        text += format("%s\"%s\": %lu", text.empty() ? "" : ", ", key.c_str(), value);
    return "{" + text + "}";
}

struct Totals {
    u64 launches = 0, threads = 0, threadInstructions = 0, warpInstructions = 0;
    Table classes, bytes, opcodes;

    void add(const Program& p) {
        launches += p.launches, threads += p.threads;
        for (const char* name : {"multiply_32", "multiply_wide", "multiply_64", "other_integer", "float",
                                 "move", "memory", "warp", "sync", "control"})
            classes[name];
        const char* spaces[] = {nullptr, "global", "constant", "shared", "local"};
        for (int s = 1; s < 5; ++s)
            for (int write = 0; write < (Space(s) == Space::Const ? 1 : 2); ++write)
                bytes[format("%s_%s", spaces[s], write ? "written" : "read")] += p.bytesMoved[s][write];
        for (auto& [function, code] : p.code)
            for (size_t i = 0; i < code.instrs.size(); ++i) {
                const Count& count = code.counts[i];
                const Instr& in = code.instrs[i];
                if (!in.counted || !count.warps) continue;
                const Statement& s = function->body[in.statement];
                std::string opcode(s.opcode);
                for (Text modifier : s.modifiers) opcode += "." + std::string(modifier);
                threadInstructions += count.threads, warpInstructions += count.warps;
                classes[classify(s)] += count.threads, opcodes[opcode] += count.threads;
                if (opcode.starts_with("ld.param") ||
                    opcode.starts_with("st.param"))  // passing arguments is not traffic
                    bytes[s.opcode == "st"                        ? "local_written"
                          : function->kernel && !in.frameRelative ? "constant_read"
                                                                  : "local_read"] -=
                        count.threads * in.count * in.size;
            }
    }
};

}  // namespace

void recordStats(Program& program) {
    if (!options().stats.empty()) owner = getpid(), programs.insert(&program);
}

void recordContext(int device) {
    if (!options().stats.empty())
        owner = getpid(), contexts += format("%s%d", contexts.empty() ? "" : ", ", device);
}

void recordWait(bool asleep) { ++(asleep ? sleepingWaits : spinningWaits); }

void writeStats() {
    if (getpid() != owner) return;
    std::map<Text, Totals> kernels;
    for (Program* p : programs) kernels[p->entry.name].add(*p);
    std::string path = options().stats;
    if (size_t at = path.find("%p"); at != path.npos) path.replace(at, 2, std::to_string(owner));
    FILE* out = fopen(path.c_str(), "w");
    if (!out) fatal("cannot write " + path);
    const char* separator = "";
    fprintf(out, "{\"contexts\": [%s], \"sleeping_waits\": %lu, \"spinning_waits\": %lu, \"kernels\": [",
            contexts.c_str(), sleepingWaits, spinningWaits);
    for (auto& [name, t] : kernels)
        fprintf(out,
                "%s\n {\"name\": \"%s\",\n  \"symbol\": \"%s\",\n  \"launches\": %lu, \"threads\": %lu, "
                "\"thread_instructions\": %lu, \"warp_instructions\": %lu,\n  \"classes\": %s,\n  \"bytes\": "
                "%s,\n  \"opcodes\": %s}",
                std::exchange(separator, ","), demangle(name).c_str(), std::string(name).c_str(), t.launches,
                t.threads, t.threadInstructions, t.warpInstructions, json(t.classes).c_str(),
                json(t.bytes).c_str(), json(t.opcodes).c_str());
    fputs("\n]}\n", out);
    fclose(out);
}

}  // namespace sim
