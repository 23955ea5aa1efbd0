#include "tools/cli/search/space_options.hpp"

#include "host/toolkit/number/compound.hpp"

namespace isoforge::cli {
namespace {

moduli::Range parse_range(const std::string& text, unsigned most) {
    const auto [first, last, step] = parse_progression(text);
    if (step != 1) throw InputError("the range {} has a step; write LO:HI", excerpt(text));
    const auto checked = [most](const Integer& end) -> unsigned {
        return parse_bounded(end.get_str(), 1, most);
    };
    const moduli::Range range{checked(first), checked(last)};
    if (range.least > range.most)
        throw InputError("the range {0}:{1} is reversed; write {1}:{0}", range.least, range.most);
    return range;
}

std::vector<std::uint32_t> parse_primes(const std::string& text) {
    std::vector<std::uint32_t> primes;
    for (const std::string& prime : split_numbers(text))
        primes.push_back(parse_bounded(prime, 0, search::Space::largest_prime));
    if (primes.empty()) throw InputError("the list is empty; write 3,5,7");
    return primes;
}

search::Shard parse_shard(const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == 0 || slash >= text.size() - 1)
        throw InputError("{} is not a shard; write I/N, such as 3/8", excerpt(text));
    const unsigned count = parse_bounded(text.substr(slash + 1), 1, search::Shard::most);
    const Integer index = parse_natural(text.substr(0, slash));
    if (index < 1 || index > count)
        throw InputError("there is no shard {}; they are numbered from 1 to {}", excerpt(text), count);
    return {static_cast<unsigned>(index.get_ui()), count};
}

}  // namespace

void declare_range(Options& options, const std::string& name, std::optional<moduli::Range>& target,
                   unsigned most, const std::string& help) {
    options.add(
        name, "LO:HI", help, [&target, most](const std::string& text) { target = parse_range(text, most); },
        Options::optional);
}

void declare_word(Options& options, unsigned& word_bits) {
    options.choice("--word", word_bits, {{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}},
                   "Bits in a word (default: 32)");
}

void declare_multiple_of(Options& options, std::optional<Integer>& factor) {
    options.add(
        "--multiple-of", "EXPR", "A factor that m must have",
        [&factor](const std::string& text) { factor = parse_natural(text); }, Options::optional);
}

void declare_shard(Options& options, search::Shard& shard) {
    options.add(
        "--shard", "I/N", "Search only part I of N, from 1 to N; `merge` joins them",
        [&shard](const std::string& text) { shard = parse_shard(text); }, Options::optional);
}

void declare_spare_bits(Options& options, moduli::Filters& filters) {
    options.number("--spare-bits", filters.spare_bits, 0, 63,
                   "Least unused bits in the top word of p; 2 saves the final subtraction");
}

void check_spare_bits(const moduli::Filters& filters) {
    if (filters.spare_bits >= filters.word_bits) {
        throw InputError("--spare-bits: a {}-bit top word cannot have {} to spare", filters.word_bits,
                         filters.spare_bits);
    }
}

void SpaceOptions::declare(Options& options) {
    options.number("--smooth", smooth_, 0, UINT32_MAX, "m is a product of the odd primes up to this bound");
    options.add(
        "--primes", "3,5,7", "m is a product of these odd primes",
        [this](const std::string& text) { primes_ = parse_primes(text); }, Options::optional);
    declare_range(options, "--bits", bits_, search::Space::most_bits, "The length of m, both ends included");
    declare_word(options, word_bits_);
    declare_multiple_of(options, multiple_of_);
}

search::Space SpaceOptions::space() const {
    if (smooth_.has_value() == !primes_.empty()) throw InputError("give either --smooth B or --primes 3,5,7");
    if (!bits_) throw InputError("give the length of m, as --bits LO:HI");
    return search::make_space(smooth_ ? search::odd_primes_up_to(*smooth_) : primes_, bits_->least,
                              bits_->most, word_bits_, multiple_of_.value_or(1));
}

search::Space SpaceOptions::built_in() const {
    return search::make_space(search::odd_primes_up_to(43), 374, 382, word_bits_, power(3, 154));
}

}  // namespace isoforge::cli
