#include "ptx.h"

#include <bit>

namespace sim {

Type Type::parse(Text name) {
    if (name == "pred") return {'p', 1};
    if (name.size() < 2 || Text("busf").find(name[0]) == Text::npos) return {};
    static constexpr Text widths[] = {"8", "16", "32", "64", "128"};
    for (int i = 0; i < 5; ++i)
        if (name.substr(1) == widths[i]) return {name[0], 8 << i};
    return {};
}

u64 Arg::bits(Type type) const {
    if (kind == Integer && type.kind != 'f') return type.kind == 'p' ? value != 0 : value;
    if (literalBits == type.bits) return value;
    double x = kind == Integer ? double(value) : real;
    return type.bits == 32 ? std::bit_cast<u32>(float(x)) : std::bit_cast<u64>(x);
}

namespace {

bool wordChar(char c) { return isalnum(u8(c)) || c == '_' || c == '$' || c == '%'; }

class Parser {
public:
    Parser(Unit& unit, Text text) : unit(unit), at(text.data()), end(at + text.size()) { next(); }

    void parseUnit() {
        bool external = false, visible = false;
        while (!token.empty()) {
            if (accept(".extern")) {
                external = true;
                continue;
            }
            if (accept(".visible") || accept(".weak") || accept(".common")) {
                visible = true;
                continue;
            }
            if (token == ".version" || token == ".address_size" || token == ".pragma") {
                skipLine();
            } else if (accept(".target")) {
                unit.target = atoi(token.data() + 3);
                skipLine();
            } else if (accept(".file")) {
                int index = integer();
                unit.files[index] = token.substr(1, token.size() - 2);
                skipLine();
            } else if (accept(".section")) {
                while (!token.empty() && token != "{") next();
                skipBraces();
            } else if (token == ".entry" || token == ".func") {
                function(visible);
            } else {
                for (Variable* v : declarations()) {
                    v->external = external, v->visible = visible;
                    if (!external || !unit.variables.count(v->name)) unit.variables[v->name] = v;
                }
            }
            external = visible = false;
        }
    }

    void parseBody(Function& f) {
        f.scopes.push_back({-1});
        for (auto* list : {&f.params, &f.results})
            for (Variable* v : *list) f.scopes[0].variables[v->name] = v;
        int scope = 0, file = 0, line = 0;
        std::vector<u32> paramTop = {f.paramBytes = f.kernel ? 0 : f.signatureBytes};
        while (!token.empty()) {
            if (accept("{")) {
                f.scopes.push_back({scope});
                scope = f.scopes.size() - 1;
                paramTop.push_back(paramTop.back());
            } else if (accept("}")) {
                scope = f.scopes[scope].parent;
                paramTop.pop_back();
            } else if (accept(".loc")) {
                file = integer(), line = integer();
                skipLine();
            } else if (token == ".pragma") {
                skipStatement();
            } else if (token[0] == '.') {
                for (Variable* v : declarations()) {
                    f.scopes[scope].variables[v->name] = v;
                    if (v->space == Space::Local) place(*v, f.localBytes, 1);
                    if (v->space == Space::Param) place(*v, paramTop.back(), 4);
                    f.paramBytes = std::max(f.paramBytes, paramTop.back());
                }
            } else if (!accept(";")) {
                statement(f, scope, file, line);
            }
        }
    }

private:
    Unit& unit;
    const char *at, *end;
    Text token;

    [[noreturn]] void fail() {
        size_t from = unit.text.rfind('\n', at - unit.text.data() - 1) + 1;
        fatal("cannot parse PTX at '" + std::string(token) +
              "' in: " + unit.text.substr(from, unit.text.find('\n', from) - from));
    }

    void skipPast(Text close) {
        size_t n = Text(at, end).find(close);
        at = n == Text::npos ? end : at + n + close.size();
    }

    // A dot starts a new token, so "add.cc" gives "add" and ".cc".
    Text next() {
        Text previous = token;
        for (;;) {
            while (at < end && isspace(u8(*at))) ++at;
            if (Text(at, end).starts_with("//"))
                skipPast("\n");
            else if (Text(at, end).starts_with("/*"))
                skipPast("*/");
            else
                break;
        }
        const char* from = at;
        if (at < end) {
            char first = *at++;
            if (first == '"') {
                skipPast("\"");
            } else if (isdigit(first)) {
                auto exponent = [&] { return tolower(at[-1]) == 'e' && !isalpha(from[1]); };
                while (wordChar(*at) || *at == '.' || ((*at == '-' || *at == '+') && exponent())) ++at;
            } else if (wordChar(first) || first == '.') {
                while (wordChar(*at) || (first == '.' && at[0] == ':' && at[1] == ':'))
                    at += *at == ':' ? 2 : 1;
            } else if ((first == '<' || first == '>') && *at == first) {
                ++at;
            }
        }
        token = Text(from, at);
        return previous;
    }

    bool accept(Text text) { return token == text && (next(), true); }
    void expect(Text text) {
        if (!accept(text)) fail();
    }
    void skipLine() { skipPast("\n"), next(); }
    void skipStatement() {
        while (!token.empty() && next() != ";") {
        }
    }
    bool atName() { return !token.empty() && wordChar(token[0]) && !isdigit(token[0]); }
    Text name() { return atName() ? next() : (fail(), token); }

    Text skipBraces() {
        const char* from = token.data();
        for (int depth = 1; depth; ++at) {
            if (at >= end) fail();
            if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
                skipPast(at[1] == '/' ? "\n" : "*/"), --at;
            else
                depth += (*at == '{') - (*at == '}');
        }
        Text all(from, at);
        next();
        return all;
    }

    s64 integer() {
        if (token.empty() || !isdigit(token[0])) fail();
        bool binary = token.starts_with("0b") || token.starts_with("0B");
        const char* digits = next().data();
        return binary ? strtoull(digits + 2, nullptr, 2) : strtoull(digits, nullptr, 0);
    }

    s64 factor() {
        if (accept("-")) return -u64(factor());
        if (accept("+")) return factor();
        if (accept("~")) return ~factor();
        if (accept("WARP_SZ")) return 32;
        if (!accept("(")) return integer();
        s64 value = expression();
        expect(")");
        return value;
    }

    s64 expression(int least = 1) {
        static const std::map<Text, int> precedence = {{"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4},
                                                       {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6}};
        u64 a = factor();
        for (;;) {
            auto op = precedence.find(token);
            if (op == precedence.end() || op->second < least) return a;
            char c = next()[0];
            s64 b = expression(op->second + 1);
            if (c == '/' && !b) fail();
            a = c == '|'   ? a | b
                : c == '^' ? a ^ b
                : c == '&' ? a & b
                : c == '<' ? a << b
                : c == '>' ? s64(a) >> b
                : c == '+' ? a + b
                : c == '-' ? a - b
                : c == '*' ? a * b
                           : s64(a) / b;
        }
    }

    bool realLiteral(Arg& a) {
        bool minus = token == "-" && isdigit(*at);
        const char* p = minus ? at : token.data();
        int hexBits = p[0] != '0' ? 0 : tolower(p[1]) == 'f' ? 32 : tolower(p[1]) == 'd' ? 64 : 0;
        char after = p[strspn(p, "0123456789")];
        if (!isdigit(*p) || (!hexBits && after != '.' && tolower(after) != 'e')) return false;
        a.kind = Arg::Real, a.literalBits = hexBits;
        if (hexBits) a.value = strtoull(p + 2, nullptr, 16) ^ u64(minus) << (hexBits - 1);
        a.real = hexBits == 32   ? std::bit_cast<float>(u32(a.value))
                 : hexBits == 64 ? std::bit_cast<double>(a.value)
                                 : strtod(p - minus, nullptr);
        if (minus) next();
        next();
        return true;
    }

    Arg operand(bool inCall = false) {
        Arg a;
        if (token == "{" || (inCall && token == "(")) {
            Text close = next() == "{" ? "}" : ")";
            a.kind = Arg::List;
            while (!accept(close)) a.items.push_back(operand()), accept(",");
        } else if (accept("[")) {
            a = operand();
            a.kind = Arg::Address;
            while (accept(",")) a.items.push_back(operand());
            expect("]");
        } else if (token == "!" || (atName() && token != "WARP_SZ")) {
            a.kind = Arg::Name, a.negated = accept("!"), a.name = name();
            if (token.starts_with(".")) a.suffix = next().substr(1);
            if (token == "+" || token == "-") a.value = expression();
        } else if (!realLiteral(a)) {
            a.value = expression();
        }
        if (accept("|")) return Arg{.kind = Arg::Pair, .items = {a, operand()}};
        return a;
    }

    void statement(Function& f, int scope, int file, int line) {
        Statement s{.scope = scope, .file = file, .line = line};
        const char* from = token.data();
        if (accept("@")) s.guard = operand();
        s.opcode = name();
        if (accept(":")) {
            if (accept(".branchtargets"))
                while (!accept(";")) f.scopes[scope].branchTables[s.opcode].push_back(name()), accept(",");
            else if (token == ".callprototype" || token == ".calltargets")
                skipStatement();
            else
                f.scopes[scope].labels[s.opcode] = f.body.size();
            return;
        }
        while (token.starts_with(".")) s.modifiers.push_back(next().substr(1));
        while (token != ";") s.args.push_back(operand(s.opcode == "call")), accept(",");
        s.text = Text(from, next().data());
        f.body.push_back(std::move(s));
    }

    static void place(Variable& v, u32& top, u64 leastAlign) {
        v.offset = roundUp(top, std::max(v.align, leastAlign));
        top = v.offset + roundUp(v.size, leastAlign);
    }

    Variable attributes() {
        static const std::map<Text, Space> spaces = {{".global", Space::Global}, {".const", Space::Const},
                                                     {".shared", Space::Shared}, {".local", Space::Local},
                                                     {".param", Space::Param},   {".reg", Space::Reg}};
        Variable v{.unit = &unit};
        if (!spaces.count(token)) fail();
        v.space = spaces.at(next());
        bool pointee = false;  // what follows .ptr describes the memory pointed to
        u64 lanes = 1;
        while (token.starts_with(".")) {
            if (Type t = Type::parse(token.substr(1)); t.kind)
                v.type = t, next();
            else if (accept(".f16x2") || accept(".bf16x2"))
                v.type = {'b', 32};
            else if (accept(".align")) {
                u64 n = integer();
                if (!pointee) v.align = n;
            } else if (accept(".ptr"))
                pointee = true;
            else if (pointee && spaces.count(token))
                next();
            else if (accept(".attribute"))
                expect("("), expect(".managed"), expect(")"), v.managed = true;
            else if (v.space != Space::Reg && (token == ".v2" || token == ".v4"))
                lanes = next()[2] - '0';
            else
                fail();
        }
        v.size = lanes * v.type.bits / 8;
        v.align = std::max(v.align, v.size);
        return v;
    }

    Variable* declarator(const Variable& common) {
        Variable& v = unit.storage.emplace_back(common);
        v.name = name();
        if (accept("<")) v.range = integer(), expect(">");
        while (accept("[")) v.size *= token == "]" ? 0 : expression(), expect("]");
        if (accept("=")) initialiser(v);
        v.size = std::max<u64>(v.size, v.initial.size() * v.type.bits / 8);
        return &v;
    }

    void initialiser(Variable& v) {
        if (accept("{")) {
            while (!accept("}")) initialiser(v), accept(",");
            return;
        }
        int byte = -1, open = 0;
        if (isdigit(token[0]) && *at == '(') byte = std::countr_zero(u64(integer())) / 8, next(), ++open;
        bool generic = token == "generic" && *at == '(';
        if (generic) next(), next();
        Arg a = operand();
        if (generic) expect(")");
        if (token == "+" || token == "-") a.value += expression();
        if (open) expect(")");
        v.initial.push_back({a, byte});
    }

    std::vector<Variable*> declarations() {
        Variable common = attributes();
        std::vector<Variable*> all;
        do all.push_back(declarator(common));
        while (accept(","));
        expect(";");
        return all;
    }

    void function(bool visible) {
        Function f{.unit = &unit, .kernel = next() == ".entry", .visible = visible};
        auto signature = [&](std::vector<Variable*>& list) {
            if (!accept("(")) return;
            for (; !accept(")"); accept(",")) {
                list.push_back(declarator(attributes()));
                if (list.back()->space == Space::Reg) f.unsupported = ".reg parameters";
                place(*list.back(), f.signatureBytes, f.kernel ? 1 : 4);
            }
        };
        signature(f.results);
        f.name = name();
        signature(f.params);
        while (token.starts_with(".")) {
            if (token == ".pragma") {
                skipStatement();
                continue;
            }
            Text directive = next();
            u32 n[3] = {1, 1, 1};
            for (int i = 0; i < 3 && !token.empty() && isdigit(token[0]); ++i) n[i] = integer(), accept(",");
            if (directive == ".maxntid")
                f.maxThreads = n[0] * n[1] * n[2];
            else if (directive == ".reqntid")
                std::copy_n(n, 3, f.requiredThreads);
            else if (directive != ".minnctapersm" && directive != ".maxnreg" && directive != ".noreturn" &&
                     directive != ".maxclusterrank")
                f.unsupported = directive;
        }
        if (accept(";")) return;
        if (token != "{") fail();
        f.source = skipBraces();
        unit.functions[f.name] = f;
    }
};

}  // namespace

Unit::Unit(std::string source) : text(std::move(source)) { Parser(*this, text).parseUnit(); }

void Function::parseBody() {
    if (scopes.empty()) Parser(*unit, source).parseBody(*this);
}

}  // namespace sim
