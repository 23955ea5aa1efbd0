// PTX syntax. All Text fields point into Unit::text.
#pragma once
#include <deque>

#include "common.h"

namespace sim {

enum class Space : u8 { Generic, Global, Const, Shared, Local, Param, Reg };

struct Type {
    char kind = 0;  // b, u, s, f, or p for predicates; 0 if not a type
    int bits = 0;
    static Type parse(Text name);
};

struct Arg {
    enum Kind { Name, Integer, Real, List, Pair, Address } kind = Integer;
    Text name = {}, suffix = {};  // %tid and x; the base of an Address
    s64 value = 0;                // an Integer, or the offset from a name
    double real = 0;
    int literalBits = 0;  // 32 or 64 for 0f... and 0d..., whose bits are in value
    bool negated = false;
    std::vector<Arg> items = {};
    u64 bits(Type type) const;
};

struct Statement {
    Text text, opcode;
    std::vector<Text> modifiers;
    std::vector<Arg> args;
    Arg guard;
    int scope, file, line;
};

struct Variable {
    struct Initial {
        Arg value;
        int byte;  // take only this byte of an address; -1 for all of it
    };
    Text name;
    Space space = Space::Reg;
    Type type;
    u64 size = 0, align = 1;
    u32 range = 0;   // N in .reg %r<N>
    u32 offset = 0;  // among the function's .param or .local variables
    bool external = false, visible = false, managed = false;
    std::vector<Initial> initial;
    struct Unit* unit = nullptr;
    u64 address[kMaxDevices] = {};
};

struct Scope {
    int parent;
    std::unordered_map<Text, Variable*> variables = {};
    std::unordered_map<Text, size_t> labels = {};  // statement index
    std::unordered_map<Text, std::vector<Text>> branchTables = {};
};

struct Function {
    Text name, source;
    Unit* unit = nullptr;
    bool kernel = false, visible = false;
    std::vector<Variable*> params, results;
    u32 signatureBytes = 0, maxThreads = 0, requiredThreads[3] = {};
    Text unsupported;  // a directive that cudasim cannot honour

    // Filled by parseBody().
    std::vector<Statement> body;
    std::vector<Scope> scopes;
    u32 paramBytes = 0, localBytes = 0;
    void parseBody();
};

// One PTX file. Function bodies are parsed only when needed.
struct Unit {
    explicit Unit(std::string source);
    const std::string text;
    int target = 0;
    std::deque<Variable> storage;
    std::unordered_map<Text, Variable*> variables;
    std::map<Text, Function> functions;
    std::map<int, Text> files;
};

}  // namespace sim
