#include "tools/cli/support/csidh_spaces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge::cli {
namespace {

constexpr std::uint32_t largest_csidh_prime = (1 << 20) - 1;

std::uint32_t read_in_range(const JsonValue& value, const std::string& name, std::uint32_t least,
                            std::uint32_t most) {
    const Integer n = read_integer(value, name);
    if (n < least || n > most)
        throw InputError("{}: {} is not from {} to {}", name, excerpt(*value.text()), least, most);
    return static_cast<std::uint32_t>(n.get_ui());
}

std::vector<std::uint32_t> read_list_in_range(const Job& job, const std::string& key, std::uint32_t least,
                                              std::uint32_t most) {
    std::vector<std::uint32_t> list;
    if (!job.has(key)) return list;
    for (const JsonValue& value : job.entries(key))
        list.push_back(read_in_range(value, fmt::format("{}[{}]", key, list.size()), least, most));
    if (list.empty()) throw InputError("{}: the list is empty", key);
    return list;
}

std::uint32_t ctidh_set_of(const std::string& params) {
    constexpr std::string_view prefix = "ctidh-";
    const Preset* const preset = find_preset(params);
    if (preset == nullptr || !preset->name.starts_with(prefix)) return 0;
    return static_cast<std::uint32_t>(std::stoul(std::string(preset->name.substr(prefix.size()))));
}

void require_lists_fit(const CsidhSpace& lists, std::span<const std::uint32_t> odd_primes) {
    for (const std::uint32_t prime : lists.primes) {
        if (!std::ranges::binary_search(odd_primes, prime))
            throw InputError("primes: {} is not an odd prime that divides p + 1", prime);
    }
    if (const auto at = std::ranges::adjacent_find(lists.primes, std::greater_equal());
        at != lists.primes.end())
        throw InputError("primes: {} follows {}; give each once, in ascending order", at[1], at[0]);

    const std::size_t primes = lists.primes.empty() ? odd_primes.size() : lists.primes.size();
    const std::vector<std::uint32_t>& sizes = lists.batch_sizes;
    if (const auto total = std::reduce(sizes.begin(), sizes.end(), std::size_t{0});
        total > 0 && total != primes)
        throw InputError("batches: their sizes add up to {}, and there are {} primes", total, primes);
    const std::size_t batches = sizes.empty() ? primes : sizes.size();
    if (!lists.bounds.empty() && lists.bounds.size() != batches) {
        throw InputError("bounds: there are {}, for {} {}", lists.bounds.size(), batches,
                         sizes.empty() ? "primes" : "batches");
    }
}

}  // namespace

SpaceRequest::SpaceRequest(const Job& job, const std::string& params) {
    lists.primes = read_list_in_range(job, "primes", 1, largest_csidh_prime);
    lists.batch_sizes = read_list_in_range(job, "batches", 1, ISOFORGE_MAX_MODULUS_BITS);
    const std::string key = job.has("bound") ? "bound" : "bounds";
    is_bound_given = job.has(key);
    if (is_bound_given && job.at(key).list() != nullptr) {
        lists.bounds = read_list_in_range(job, key, 0, ISOFORGE_CSIDH_MAX_EXPONENT);
    } else if (is_bound_given) {
        bound = read_in_range(job.at(key), key, 1, ISOFORGE_CSIDH_MAX_EXPONENT);
    }
    if (!lists.batch_sizes.empty()) {
        if (!is_bound_given) throw InputError("batches: they need \"bounds\", with one for each");
        return;
    }
    ctidh_set = ctidh_set_of(params);
    if (ctidh_set != 0 && (is_bound_given || !lists.primes.empty())) {
        throw InputError(
            "{}: {} has a key space of its own; for another, give both \"batches\" and \"bounds\"",
            is_bound_given ? key : "primes", excerpt(params));
    }
}

void SpaceRequest::widen_for(const Csidh::Secret& secret) {
    if (is_bound_given || ctidh_set != 0) return;
    for (const int exponent : secret) bound = std::max<std::uint32_t>(bound, std::abs(exponent));
    bound = std::min<std::uint32_t>(bound, ISOFORGE_CSIDH_MAX_EXPONENT);
}

Csidh SpaceRequest::create(const isoforge_field* field, CsidhOptions options) const {
    const Field borrowed = Field::borrow(field);
    if (ctidh_set != 0) return Csidh::ctidh(borrowed, ctidh_set, options);
    options.bound = bound;
    Csidh plain(borrowed, options);
    if (lists == CsidhSpace{}) return plain;
    require_lists_fit(lists, plain.primes());
    return {borrowed, options, lists};
}

void require_in_key_space(const Csidh::Secret& secret, const CsidhSpace& space) {
    for (std::size_t b = 0, first = 0; b < space.bounds.size(); first += space.batch_sizes[b++]) {
        const std::size_t last = first + space.batch_sizes[b] - 1;
        std::uint32_t steps = 0;
        for (std::size_t i = first; i <= last; ++i) steps += std::abs(secret[i]);
        if (steps <= space.bounds[b]) continue;
        if (first == last) {
            throw InputError("exponents: one of size {} is past the bound, {}, of the prime {}", steps,
                             space.bounds[b], space.primes[first]);
        }
        throw InputError(
            "the secret is outside the key space: the sizes of its exponents for the primes {} to {} add up "
            "to "
            "{}, past that batch's bound of {}",
            space.primes[first], space.primes[last], steps, space.bounds[b]);
    }
}

JsonObject write_key_space(const Csidh& csidh) {
    const auto list = [](const std::vector<std::uint32_t>& values) {
        JsonList numbers;
        for (const std::uint64_t value : values) numbers.emplace_back(value);
        return numbers;
    };
    const CsidhSpace space = csidh.space();
    return {{"primes", list(space.primes)},
            {"batches", list(space.batch_sizes)},
            {"bounds", list(space.bounds)},
            {"bits", std::floor(100 * csidh.key_bits()) / 100}};
}

}  // namespace isoforge::cli
