#include "host/finder/emit/x86_64/assembly.hpp"

#include <fmt/format.h>

#include <set>

namespace isoforge::emit::x86_64 {
namespace {

class AssemblyWriter {
public:
    explicit AssemblyWriter(const core::InstructionListing& listing) : listing_(listing) {}

    // Its callees come before it, as in the library's pages.
    void add_routine(std::size_t entry, const std::string& name, bool is_global) {
        constexpr std::size_t alignment = 32;  // of the code after the prologue
        std::vector<std::string> body;
        for (auto at = listing_.find(entry); body.empty() || body.back() != "    ret"; ++at)
            body.push_back(line_of(at->second));

        lines_.insert(lines_.end(), {"", fmt::format("    .balign {}", alignment)});
        if (entry % alignment != 0) lines_.push_back(fmt::format("    .skip {}, 0xcc", entry % alignment));
        if (is_global) lines_.insert(lines_.end(), {"    .globl " + name, "    .hidden " + name});
        lines_.insert(lines_.end(), {fmt::format("    .type {}, %function", name), name + ":"});
        lines_.insert(lines_.end(), body.begin(), body.end());
        lines_.push_back(fmt::format("    .size {0}, . - {0}", name));
    }

    std::vector<std::string> finish() {
        lines_.insert(lines_.begin(), {"    .pushsection .text", "    .intel_syntax noprefix"});
        lines_.insert(lines_.end(), {"", "    .att_syntax", "    .popsection", "    .pushsection .rodata",
                                     "    .balign 8"});
        for (const Limb limb : constants_) lines_.push_back(fmt::format(".Lfp_{0:x}: .quad {0:#x}", limb));
        lines_.emplace_back("    .popsection");
        return lines_;
    }

private:
    using Limb = core::Limb;

    std::string line_of(const core::ListedInstruction& instruction) {
        std::vector<std::string> operands;
        operands.reserve(instruction.operands.size());
        for (const core::ListedOperand& operand : instruction.operands) operands.push_back(text_of(operand));
        if (operands.empty()) return fmt::format("    {}", instruction.mnemonic);
        return fmt::format("    {:4} {}", instruction.mnemonic, fmt::join(operands, ", "));
    }

    std::string text_of(const core::ListedOperand& operand) {
        using enum core::ListedOperand::Kind;
        const auto number = static_cast<Limb>(operand.number);
        switch (operand.kind) {
            case in_register: return operand.name;
            case immediate: return std::to_string(operand.number);
            case memory: return fmt::format("[{} + {}]", operand.name, number);
            case constant: return fmt::format("[rip + .Lfp_{:x}]", *constants_.insert(number).first);
            case routine: break;
        }
        const auto [callee, is_new] =
            callees_.try_emplace(number, fmt::format("fp_part_{}", callees_.size()));
        if (is_new) add_routine(number, callee->second, false);
        return callee->second;
    }

    const core::InstructionListing& listing_;
    EntryNames callees_;
    std::set<Limb> constants_;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> assembly_lines(const core::InstructionListing& listing, const EntryNames& entries,
                                        bool are_global) {
    AssemblyWriter writer(listing);
    for (const auto& [entry, name] : entries) writer.add_routine(entry, name, are_global);
    return writer.finish();
}

}  // namespace isoforge::emit::x86_64
