#include "host/finder/emit/emit.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"
#include "host/library/field/x86_64/tuning.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::emit {
namespace {

struct Emitter {
    const char* name;
    unsigned narrowest_word, widest_word;
    unsigned max_bits;  // straight-line code grows as the square of the size
    Parts (*parts)(const ReductionPlan&);
    std::size_t (*instructions)(const ReductionPlan&) = nullptr;
};

// In the order of Target.
constexpr std::array emitters{
    Emitter{"armv7", 32, 32, 4096, armv7_parts, armv7_instructions},
    Emitter{"c", 32, 64, max_modulus_bits, c_parts},
    Emitter{"cuda", 32, 32, 2048, cuda_parts, cuda_instructions},
    Emitter{"x86-64", 64, 64, 64 * core::x86_64::tuning::linear_kernel_limbs,
            [](const ReductionPlan& plan) { return x86_64_parts(plan, false); }},
};

Integer checked_prime(const std::string& text, const Emitter& emitter) {
    Integer p = parse_prime(text);
    if (bit_length(p) > emitter.max_bits) {
        throw InputError("{} has {} bits, and --target {} takes at most {}{}", excerpt(text), bit_length(p),
                         emitter.name, emitter.max_bits,
                         bit_length(p) <= max_modulus_bits ? "; --target c takes this size" : "");
    }
    if (p == 2) throw InputError("Montgomery arithmetic needs an odd prime, not 2");
    if (!is_probable_prime(p)) {
        throw InputError("{} is not prime; `isoforge scan` finds the primes of a form", excerpt(text));
    }
    return p;
}

void check_prefix(const std::string& prefix) {
    const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (!std::ranges::all_of(prefix, fits) || std::isalpha(prefix[0]) == 0) {
        throw InputError("--prefix: {} must be a letter, then letters, digits or underscores",
                         excerpt(prefix));
    }
}

std::string upper_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::toupper(c));
    return text;
}

// Fills in each @name@, and puts the prefix in place of the templates' own.
void expand(std::string& out, std::string_view text, const Parts& parts, const std::string& prefix) {
    constexpr std::string_view end_of_default = "@}@";
    while (!text.empty()) {
        std::size_t used = 1;
        if (text.starts_with("@@")) {
            used = 2;
            out += '@';
        } else if (text.front() == '@') {
            used = text.find('@', 1) + 1;
            const std::string name(text.substr(1, used - 2));
            if (name.ends_with('{')) {
                const std::size_t end = text.find(end_of_default, used);
                const auto own = parts.find(name.substr(0, name.size() - 1));
                expand(out, own != parts.end() ? own->second : text.substr(used, end - used), parts, prefix);
                used = end + end_of_default.size();
            } else {
                expand(out, parts.at(name), parts, prefix);
            }
        } else if (text.starts_with("fp_") || text.starts_with("fp2_")) {
            used = 2;
            out += prefix;
        } else if (text.starts_with("FP_") || text.starts_with("FP2_")) {
            used = 2;
            out += upper_case(prefix);
        } else {
            out += text.front();
        }
        text.remove_prefix(used);
    }
}

EmittedFiles write_files(const HeaderRequest& request, bool with_assembly_file) {
    const Emitter& emitter = emitters.at(static_cast<std::size_t>(request.target));
    const unsigned word_bits = request.word_bits.value_or(emitter.widest_word);
    if (word_bits != emitter.narrowest_word && word_bits != emitter.widest_word) {
        throw InputError("--target {} has no {}-bit words: leave --word out", emitter.name, word_bits);
    }
    check_prefix(request.prefix);
    const Integer p = checked_prime(request.prime, emitter);

    const ReductionPlan plan = plan_reduction(limbs_of(p), word_bits);
    Parts parts = with_assembly_file ? x86_64_parts(plan, true) : emitter.parts(plan);
    parts.merge(c_dialect());
    parts.merge(constant_parts(p, plan));
    const auto file_of = [&](std::string_view text) {
        std::string source =
            fmt::format("/* Written by: isoforge emit '{}' --target {} --word {} --prefix {}{} */\n",
                        plain_expression(request.prime), emitter.name, word_bits, request.prefix,
                        with_assembly_file ? " --assembly ASSEMBLY_FILE" : "");
        expand(source, text, parts, request.prefix);
        return source;
    };
    return {file_of(templates::header), with_assembly_file ? file_of("@assembly_file@") : ""};
}

}  // namespace

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

std::string replaced(std::string_view text, std::string_view part, std::string_view replacement) {
    std::string result(text);
    for (std::size_t at = result.find(part); at != std::string::npos;
         at = result.find(part, at + replacement.size()))
        result.replace(at, part.size(), replacement);
    return result;
}

std::string write_header(const HeaderRequest& request) { return write_files(request, false).header; }

EmittedFiles write_header_and_assembly(const HeaderRequest& request) {
    if (request.target != Target::x86_64) throw InputError("--assembly is for --target x86-64 only");
    return write_files(request, true);
}

std::optional<std::size_t> instructions_in_product(const Integer& p, Target target) {
    const Emitter& emitter = emitters.at(static_cast<std::size_t>(target));
    if (emitter.instructions == nullptr || bit_length(p) > emitter.max_bits) return std::nullopt;
    return emitter.instructions(plan_reduction(limbs_of(p), emitter.widest_word));
}

}  // namespace isoforge::emit
