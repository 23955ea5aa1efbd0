#include "tools/cli/support/options.hpp"

#include <omp.h>

#include <cctype>
#include <charconv>
#include <cmath>

namespace isoforge::cli {

void Options::threads(unsigned& target) {
    constexpr unsigned most_threads = 1024;
    target = omp_get_max_threads();
    number("--threads", target, 1, most_threads, "Threads to use (default: the cores allowed)");
}

double Options::parse_positive(const std::string& text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end) value = parse_integer(text).get_d();
    if (!std::isfinite(value) || value <= 0) throw InputError("{} is not positive and finite", excerpt(text));
    return value;
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

}  // namespace isoforge::cli
