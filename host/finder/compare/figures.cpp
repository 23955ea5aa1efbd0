#include "host/finder/compare/figures.hpp"

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge::compare {

std::string TimedFigure::text() const {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    double value = ns;
    std::size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
    return fmt::format("{}{:.{}f} {}", is_estimate ? "~" : "", value,
                       value < 10    ? 2
                       : value < 100 ? 1
                                     : 0,
                       units[unit]);
}

std::string Contender::short_name() const {
    constexpr std::size_t longest = 64;
    return name.size() <= longest ? name
                                  : name.substr(0, longest - 23) + "..." + name.substr(name.size() - 20);
}

std::vector<Contender> read_contenders(std::span<const std::string> texts) {
    if (texts.size() < 2 || texts.size() > most_contenders) {
        throw InputError("give 2 to {} primes, not {}, and put an expression with spaces in quotes",
                         most_contenders, texts.size());
    }
    std::vector<Contender> contenders;
    for (const std::string& text : texts) {
        const Integer p = parse_prime(text);
        if (bit_length(p) > max_modulus_bits)
            throw InputError("{} has {} bits, and a modulus at most {}", excerpt(text), bit_length(p),
                             max_modulus_bits);
        if (p < 3) throw InputError("{} is below 3; compare takes odd primes", excerpt(text));
        const Preset* preset = find_preset(text);
        if (preset == nullptr && !is_probable_prime(p))
            throw InputError("{} is composite; `isoforge scan` finds the primes of a form", excerpt(text));
        contenders.push_back({static_cast<char>('A' + contenders.size()),
                              preset != nullptr ? std::string(preset->name) : plain_expression(text), p});
    }
    return contenders;
}

}  // namespace isoforge::compare
