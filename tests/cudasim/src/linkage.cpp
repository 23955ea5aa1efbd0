// Stops any process, child processes included, that would bypass cudasim with its own runtime.
#include <link.h>

#include <cstdio>

#include "common.h"

namespace sim {
namespace {

// True if the ELF file has kernels but does not import the function that registers them.
bool linksRuntimeStatically(FILE* file) {
    auto read = [&](u64 offset, u64 size) {
        std::string bytes(size, 0);
        if (fseek(file, offset, SEEK_SET) || fread(bytes.data(), 1, size, file) != size)
            bytes.assign(size, 0);
        return bytes;
    };
    Elf64_Ehdr header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.e_shstrndx >= header.e_shnum) return false;
    std::string table = read(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    auto* sections = reinterpret_cast<const Elf64_Shdr*>(table.data());
    auto contents = [&](int i) { return read(sections[i].sh_offset, sections[i].sh_size); };
    std::string names = contents(header.e_shstrndx);
    if (names.find(".nvFatBinSegment") == names.npos) return false;
    for (int i = 0; i < header.e_shnum; ++i)
        if (Text(&names[sections[i].sh_name]) == ".dynstr")
            return contents(i).find("libcudart.so") == names.npos;
    return false;
}

}  // namespace

void checkLinkage() {
    dl_iterate_phdr(
        [](dl_phdr_info* object, size_t, void*) {
            FILE* file = fopen(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", "rb");
            if (!file) return 0;
            if (linksRuntimeStatically(file))
                fatal(
                    format("%s is statically linked to the CUDA runtime. Link it with `nvcc -cudart shared`, "
                           "or configure "
                           "it with `cmake -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared`.",
                           *object->dlpi_name ? object->dlpi_name : program_invocation_name));
            fclose(file);
            return 0;
        },
        nullptr);
}

__attribute__((constructor)) static void checkAtStart() { checkLinkage(); }

}  // namespace sim
