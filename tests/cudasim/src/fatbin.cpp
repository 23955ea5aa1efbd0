#include "fatbin.h"

#include <dlfcn.h>
#include <elf.h>

namespace sim {
namespace {

struct Header {
    u32 magic;
    u16 version, headerSize;
    u64 size;
};

struct Entry {
    enum : u16 { Ptx = 1, Cubin = 2 } kind;
    u16 version;
    u32 headerSize;
    u64 size;
    u32 compressedSize, unused1[2], arch, unused2[2];
    u64 flags, unused3, plainSize;
};
constexpr u64 kLz4 = 0x2000, kZstd = 0x8000;

std::vector<const Entry*> entries(const void* fatbin) {
    auto* header = static_cast<const Header*>(fatbin);
    if (!isFatbin(fatbin)) fatal("unknown fat binary format");
    std::vector<const Entry*> all;
    const char* at = static_cast<const char*>(fatbin) + header->headerSize;
    for (const char* end = at + header->size; at < end; at += all.back()->headerSize + all.back()->size)
        all.push_back(reinterpret_cast<const Entry*>(at));
    return all;
}

std::string unpackLz4(const u8* in, const u8* end, u64 size) {
    std::string out;
    auto length = [&](u64 n) {
        if (n == 15) do
                n += *in;
            while (*in++ == 255);
        return n;
    };
    while (in < end && out.size() < size) {
        u8 token = *in++;
        u64 literals = length(token >> 4);
        out.append(in, in + literals);
        in += literals;
        if (in + 2 > end || out.size() >= size) break;
        u64 back = in[0] | in[1] << 8;
        in += 2;
        if (!back || back > out.size()) fatal("corrupt LZ4 data in a fat binary");
        for (u64 n = length(token & 15) + 4; n--;) out += out[out.size() - back];
    }
    return out;
}

std::string payload(const Entry& e) {
    auto* data = reinterpret_cast<const u8*>(&e) + e.headerSize;
    if (e.flags & kLz4) return unpackLz4(data, data + e.compressedSize, e.plainSize);
    if (!(e.flags & kZstd)) return std::string(data, data + e.size);
    static void* zstd = dlopen("libzstd.so.1", RTLD_NOW);
    if (!zstd)
        fatal("the program's PTX is compressed: install libzstd.so.1, or build with nvcc --no-compress");
    auto unpack =
        reinterpret_cast<size_t (*)(void*, size_t, const void*, size_t)>(dlsym(zstd, "ZSTD_decompress"));
    std::string out(e.plainSize, 0);
    if (unpack(out.data(), out.size(), data, e.compressedSize) != out.size())
        fatal("corrupt zstd data in a fat binary");
    return out;
}

}  // namespace

// .nv.info is a list of (format, attribute, 16-bit value or length, data) records.
void cubinRegisters(const std::string& elf, std::map<std::string, int>& registers) {
    constexpr u8 kSized = 4, kRegisterCount = 0x2f;
    auto* header = reinterpret_cast<const Elf64_Ehdr*>(elf.data());
    auto* sections = reinterpret_cast<const Elf64_Shdr*>(&elf[header->e_shoff]);
    auto contents = [&](u32 index) { return &elf[sections[index].sh_offset]; };
    for (u32 i = 0; i < header->e_shnum; ++i) {
        if (Text(contents(header->e_shstrndx) + sections[i].sh_name) != ".nv.info") continue;
        u32 table = sections[i].sh_link;
        auto* symbols = reinterpret_cast<const Elf64_Sym*>(contents(table));
        for (const char *at = contents(i), *end = at + sections[i].sh_size; at < end;) {
            auto* words = reinterpret_cast<const u32*>(at);
            if (at[0] == kSized && at[1] == kRegisterCount)
                registers[contents(sections[table].sh_link) + symbols[words[1]].st_name] = words[2];
            at += 4 + (at[0] == kSized ? words[0] >> 16 : 0);
        }
    }
}

bool isFatbin(const void* image) { return !memcmp(image, "\x50\xed\x55\xba", 4); }

std::string fatbinPtx(const void* fatbin) {
    auto distance = [](const Entry* e) { return e->arch <= 90 ? 90 - e->arch : e->arch; };
    const Entry* best = nullptr;
    bool runsOnSm90 = false;
    for (const Entry* e : entries(fatbin)) {
        if (e->kind == Entry::Ptx && (!best || distance(e) < distance(best))) best = e;
        runsOnSm90 |= e->arch == 90 || (e->kind == Entry::Ptx && e->arch < 90);
    }
    return best && runsOnSm90 ? payload(*best).c_str() : "";
}

void fatbinRegisters(const void* fatbin, std::map<std::string, int>& registers) {
    for (const Entry* e : entries(fatbin))
        if (e->kind == Entry::Cubin && e->arch == 90) cubinRegisters(payload(*e), registers);
}

}  // namespace sim
