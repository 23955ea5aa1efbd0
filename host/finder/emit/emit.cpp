#include "host/finder/emit/emit.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::emit {
namespace {

struct Emitter {
    const char* name;
    unsigned widest_word;
    unsigned max_bits;  // straight-line code grows as the square of the size
    Parts (*parts)(const ReductionPlan&);
};

// In the order of Target.
constexpr std::array emitters{
    Emitter{"armv7", 32, 4096, armv7_parts},
    Emitter{"c", 64, max_modulus_bits, c_parts},
    Emitter{"cuda", 32, 2048, cuda_parts},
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
    while (!text.empty()) {
        std::size_t used = 1;
        if (text.front() == '@') {
            used = text.find('@', 1) + 1;
            expand(out, parts.at(std::string(text.substr(1, used - 2))), parts, prefix);
        } else if (text.starts_with("fp_") || text.starts_with("FP_")) {
            used = 2;
            out += text.front() == 'f' ? prefix : upper_case(prefix);
        } else {
            out += text.front();
        }
        text.remove_prefix(used);
    }
}

}  // namespace

std::string write_header(const HeaderRequest& request) {
    const Emitter& emitter = emitters.at(static_cast<std::size_t>(request.target));
    const unsigned word_bits = request.word_bits.value_or(emitter.widest_word);
    if (word_bits != 32 && word_bits != emitter.widest_word) {
        throw InputError("--target {} has no {}-bit words: leave --word out", emitter.name, word_bits);
    }
    check_prefix(request.prefix);
    const Integer p = checked_prime(request.prime, emitter);

    const ReductionPlan plan = plan_reduction(limbs_of(p), word_bits);
    Parts parts = emitter.parts(plan);
    parts.merge(c_dialect());
    parts.merge(constant_parts(p, plan));
    std::string source =
        fmt::format("/* Written by: isoforge emit '{}' --target {} --word {} --prefix {} */\n",
                    plain_expression(request.prime), emitter.name, word_bits, request.prefix);
    expand(source, templates::header, parts, request.prefix);
    return source;
}

}  // namespace isoforge::emit
