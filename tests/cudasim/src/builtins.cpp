// The functions that the driver provides to device code: printf, assert, malloc and free.
#include <cstdio>

#include "machine.h"

namespace sim {
namespace {

struct Caller {
    Warp& w;
    int lane;
    const CallSite& site;

    u32& word(const Variable* v, int i) {
        return w.local[(w.frame->localBase + v->offset) / 4 + i].lane[lane];
    }
    u64 argument(size_t i) {
        const Variable* v = site.args.at(i);
        return word(v, 0) | (v->size == 8 ? u64(word(v, 1)) << 32 : 0);
    }
    void give(u64 value) {
        for (const Variable* v : site.results)
            for (u32 i = 0; i < v->size / 4; ++i) word(v, i) = value >> 32 * i;
    }
    std::string string(u64 address) {
        std::string text;
        while (char c = *genericBytes(w, lane, address++, 1, false)) text += c;
        return text;
    }

    void print() {
        std::string pattern = string(argument(0)), out;
        u64 at = argument(1), count = 0;
        auto next = [&](u32 size) {
            u64 value = 0;
            at = roundUp(at, size), ++count;
            for (u32 i = 0; i < size; i += 4, at += 4)
                value |= u64(*(u32*)genericBytes(w, lane, at, 4, false)) << 8 * i;
            return value;
        };
        for (size_t i = 0; i < pattern.size(); ++i) {
            size_t end =
                pattern[i] == '%' ? pattern.find_first_of("%cdiouxXpeEfFgGaAs", i + 1) : pattern.npos;
            if (end == pattern.npos) {
                out += pattern[i];
                continue;
            }
            std::string spec;
            for (; i < end; ++i)
                spec += pattern[i] == '*' ? std::to_string(s32(next(4))) : std::string(1, pattern[i]);
            char kind = pattern[end];
            const char* f = (spec += kind).c_str();
            if (kind == '%')
                out += '%';
            else if (kind == 's') {
                u64 p = next(8);
                out += format(f, p ? string(p).c_str() : "(null)");
            } else if (strchr("eEfFgGaA", kind))
                out += format(f, std::bit_cast<double>(next(8)));
            else
                out += format(f, next(spec.find_first_of("lzjtp") == spec.npos ? 4 : 8));
        }
        fwrite(out.data(), 1, out.size(), stdout);
        give(count);
    }

    void run(Text name) {
        if (name == "vprintf") {
            print();
        } else if (name == "malloc") {
            give(allocate(Allocation::Symbol, argument(0), w.launch->program->device, "malloc in a kernel")
                     .base);
        } else if (name == "free") {
            Allocation* a = findAllocation(argument(0));
            if (a && a->base == argument(0) && a->liveSize == a->size && a->name.starts_with("malloc"))
                release(*a);
            else if (argument(0))
                throw Fault{cudaErrorIllegalAddress, "free of a pointer that malloc did not give", lane};
        } else {
            throw Fault{cudaErrorAssert,
                        format("%s:%lu: assertion `%s` failed", string(argument(1)).c_str(), argument(2),
                               string(argument(0)).c_str()),
                        lane};
        }
    }
};

}  // namespace

bool isBuiltin(Text name) {
    return name == "vprintf" || name == "__assertfail" || name == "malloc" || name == "free";
}

void callBuiltin(Warp& w, Text name, const CallSite& site) {
    forLanes(w.active, [&](int lane) { Caller{w, lane, site}.run(name); });
}

}  // namespace sim
