#include "tools/cli/support/options.hpp"

#include <cctype>

#include "host/finder/driver/cores.hpp"

namespace isoforge::cli {

void Options::threads(unsigned& target) {
    constexpr unsigned most_threads = 1024;
    target = driver::default_threads();
    number("--threads", target, 1, most_threads, "Threads to use (default: the cores allowed)");
}

double Options::parse_positive(const std::string& text) {
    const double value = parse_real(text);
    if (value <= 0) throw InputError("{} is not positive", excerpt(text));
    return value;
}

bool Options::spells(const std::string& word, const std::string& text) {
    const auto starts_with_digit = [](const std::string& s) { return s.find_first_of("0123456789") == 0; };
    if (starts_with_digit(word) && starts_with_digit(text) &&
        word.find_first_not_of("0123456789") == word.npos)
        return parse_integer(word) == parse_integer(text);
    return word == lower_case(text);
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

}  // namespace isoforge::cli
