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

struct Sections {
    const char* elf;
    const Elf64_Ehdr* header = reinterpret_cast<const Elf64_Ehdr*>(elf);
    const Elf64_Shdr* all = reinterpret_cast<const Elf64_Shdr*>(elf + header->e_shoff);

    const char* contents(u32 index) const { return elf + all[index].sh_offset; }
    Text name(u32 index) const { return contents(header->e_shstrndx) + all[index].sh_name; }
};

}  // namespace

bool isCubin(const char* image) { return !strncmp(image, ELFMAG, SELFMAG); }

// Each line ends in a zero byte. The lines of source positions are empty, and the debug sections cut short.
std::string cubinPtx(const char* elf) {
    const Sections sections{elf};
    for (u32 i = 0; i < sections.header->e_shnum; ++i) {
        if (sections.name(i) != ".nv_debug_ptx_txt") continue;
        std::string ptx(sections.contents(i), sections.all[i].sh_size);
        std::ranges::replace(ptx, '\0', '\n');
        return ptx.substr(0, ptx.find("\n.section"));
    }
    return "";
}

// .nv.info is a list of (format, attribute, 16-bit value or length, data) records.
void cubinRegisters(const char* elf, std::map<std::string, int>& registers) {
    constexpr u8 kSized = 4, kRegisterCount = 0x2f;
    const Sections file{elf};
    auto* sections = file.all;
    auto contents = [&](u32 index) { return file.contents(index); };
    for (u32 i = 0; i < file.header->e_shnum; ++i) {
        if (file.name(i) != ".nv.info") continue;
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
    for (const Entry* e : entries(fatbin))
        if (e->kind == Entry::Ptx && (!best || distance(e) < distance(best))) best = e;
    return best ? payload(*best).c_str() : "";
}

void fatbinRegisters(const void* fatbin, std::map<std::string, int>& registers) {
    const Entry* best = nullptr;
    for (const Entry* e : entries(fatbin))
        if (e->kind == Entry::Cubin && (!best || e->arch == 90)) best = e;
    if (best) cubinRegisters(payload(*best).data(), registers);
}

void fatbinTargets(const void* fatbin, std::vector<Target>& targets) {
    for (const Entry* e : entries(fatbin)) targets.push_back({int(e->arch), e->kind == Entry::Ptx});
}

}  // namespace sim
