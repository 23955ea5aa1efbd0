// The C target, with the library's generated kernels in place of its sums and products.
#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"
#include "host/finder/emit/x86_64/assembly.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::emit {
namespace x86_64 {
namespace {

// Declares kernels, and makes those that are functions of the header the bodies of these.
class KernelTable {
public:
    KernelTable(Parts& parts, const void* pages) : parts_(parts), pages_(pages) {}

    template <class Kernel>
    void declare(const std::string& name, Kernel kernel) {
        entries[reinterpret_cast<std::uintptr_t>(kernel) - reinterpret_cast<std::uintptr_t>(pages_)] = name;
        parts_["declarations"] += fmt::format("FP_KERNEL({}, void* r, const void* a{});\n", name,
                                              is_binary<Kernel> ? ", const void* b" : "");
    }

    // The library has no kernel where it would gain nothing.
    template <class Kernel>
    void use(const std::string& part, Kernel kernel) {
        if (kernel == nullptr) return;
        declare("fp_kernel_" + part, kernel);
        parts_[part] = fmt::format("    fp_kernel_{}(0, r, a{});\n", part, is_binary<Kernel> ? ", b" : "");
    }

    EntryNames entries;

private:
    template <class Kernel>
    static constexpr bool is_binary = std::is_same_v<Kernel, core::Kernels::Binary>;

    Parts& parts_;
    const void* pages_;
};

std::string embedded(const std::vector<std::string>& lines) {
    std::string text =
        "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n__asm__(";
    for (const std::string& line : lines) text += line.empty() ? "\n" : fmt::format("\n    \"{}\\n\"", line);
    return text + ");\n#pragma GCC diagnostic pop\n";
}

std::string file_of(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text + "    .section .note.GNU-stack, \"\", %progbits\n";
}

}  // namespace
}  // namespace x86_64

Parts x86_64_parts(const ReductionPlan& plan, bool with_assembly_file) {
    core::InstructionListing listing;
    const auto [own, extension, pages] =
        core::generate_listed_kernels(core::MontgomeryConstants(plan), listing);
    if (!pages) {
        throw InputError(
            "--target x86-64 needs an x86-64 machine that lets isoforge generate code; --target c does not");
    }

    Parts parts = c_parts(plan);
    parts["constant"] = "__attribute__((unused)) static const";
    parts["products"] = templates::x86_64_products;
    parts["from_wide"] = templates::x86_64_from_wide;
    parts["extension_mul"] = templates::x86_64_extension_mul;
    parts["self_test_guard"] = "    if (!fp_is_supported()) return 1;\n";

    x86_64::KernelTable table(parts, pages.get());
    table.use("add", own.add);
    table.use("sub", own.sub);
    table.use("mul", own.mul);
    table.use("sqr", own.sqr);
    table.declare("fp_kernel_mul_wide", own.mul_wide);
    table.declare("fp_kernel_sqr_wide", own.sqr_wide);
    table.declare("fp_kernel_sub_wide", own.sub_wide);
    table.declare("fp_kernel_reduce", own.reduce);
    if (plan.modulus.front() % 4 == 3) {
        table.use("extension_add", extension.add);
        table.use("extension_sub", extension.sub);
        table.use("extension_mul", extension.mul);
        table.use("extension_sqr", extension.sqr);
    }

    const std::vector<std::string> lines = x86_64::assembly_lines(listing, table.entries, with_assembly_file);
    parts["embedded_assembly"] = with_assembly_file ? "" : x86_64::embedded(lines);
    if (with_assembly_file) {
        parts["assembly_file"] = x86_64::file_of(lines);
        parts["compile"] = "cc -O2 ASSEMBLY_FILE -x c";
    }
    return parts;
}

}  // namespace isoforge::emit
