#include "host/finder/emit/cuda/ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace isoforge::emit::cuda {
namespace {

std::string line(const std::string& instruction) { return fmt::format("        \"{}\\n\"\n", instruction); }

std::string operand_list(const std::vector<std::string>& expressions, const char* constraint) {
    std::string text = "        :";
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        const char* separator = i == 0 ? " " : i % 6 == 0 ? ",\n          " : ", ";
        text += fmt::format("{}\"{}\"({})", separator, constraint, expressions[i]);
    }
    return text;
}

}  // namespace

PtxWord constant(std::uint64_t value) { return {fmt::format("{:#x}", value), value}; }

Ptx::Ptx(const std::string& array, std::size_t words) {
    for (std::size_t i = 0; i < words; ++i) outputs_.push_back(fmt::format("{}[{}]", array, i));
    outputs_.emplace_back("top");
}

Number Ptx::input(const std::string& array, std::size_t words) {
    Number number;
    for (std::size_t i = 0; i < words; ++i) {
        number.push_back({fmt::format("%{}", outputs_.size() + inputs_.size()), full_word});
        inputs_.push_back(fmt::format("{}[{}]", array, i));
    }
    return number;
}

PtxWord Ptx::emit(const std::string& operation, const Number& operands) {
    PtxWord result{fmt::format("t{}", registers_++), full_word};
    std::string instruction = fmt::format("{}.u32 {}", operation, result.name);
    for (const PtxWord& operand : operands) instruction += ", " + operand.name;
    body_ += line(instruction + ";");
    return result;
}

std::string Ptx::chained(const std::string& operation, const std::string& half, bool carries_out) {
    const bool carries_in = std::exchange(carry_pending_, carries_out);
    follows_product_ = false;
    return operation + (carries_in ? "c" : "") + half + (carries_out ? ".cc" : "");
}

PtxWord Ptx::add(const PtxWord& a, const PtxWord& b) {
    if (!carry_pending_ && (a.most == 0 || b.most == 0)) return a.most == 0 ? b : a;
    const std::uint64_t most = a.most + b.most + (carry_pending_ ? 1 : 0);
    PtxWord sum = emit(chained("add", "", most > full_word), {a, b});
    sum.most = std::min(most, full_word);
    return sum;
}

void Ptx::multiply_add(PtxWord& low, PtxWord& high, const PtxWord& a, const PtxWord& b) {
    if (a.name == constant(1).name || b.name == constant(1).name) {
        low = add(low, a.most == 1 ? b : a);
        high = add(high, {});
        return;
    }
    const std::uint64_t most = high.most + ((a.most * b.most + low.most + (carry_pending_ ? 1 : 0)) >> 32);
    // A product takes the carry of the one before, even where it must be zero. That is free, and stops ptxas
    // from interleaving so many chains that their carries spill, which cost 420 instructions at 765 bits.
    carry_pending_ |= follows_product_;
    low = emit(chained("mad", ".lo", true), {a, b, low});
    high = emit(chained("mad", ".hi", true), {a, b, high});
    high.most = std::min(most, full_word);
    carry_pending_ = most > full_word;
    follows_product_ = !carry_pending_;
}

Number Ptx::add(const Number& a, const Number& b) {
    Number sum;
    for (std::size_t i = 0; i < a.size(); ++i) sum.push_back(add(a[i], i < b.size() ? b[i] : PtxWord{}));
    sum.push_back(add(PtxWord{}, PtxWord{}));
    return sum;
}

std::string Ptx::finish(const Number& result) const {
    std::string text = "    asm volatile(\n" + line(fmt::format("{{ .reg .u32 t<{}>;", registers_)) + body_;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        text += line(fmt::format("mov.u32 %{}, {};", i, result[i].name));
    }
    return text + line("}") + operand_list(outputs_, "=r") + "\n" + operand_list(inputs_, "r") + ");\n";
}

}  // namespace isoforge::emit::cuda
