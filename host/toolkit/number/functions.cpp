#include "host/toolkit/number/functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "host/toolkit/number/factors.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"

namespace isoforge {
namespace {

using Fraction = mpq_class;

const char* set(Fraction& a, const Fraction& value) {
    a = value;
    return nullptr;
}

bool are_whole(const Fraction& a, const Fraction& b) { return a.get_den() == 1 && b.get_den() == 1; }

template <void (*divide)(mpz_ptr, mpz_srcptr, mpz_srcptr)>
const char* round_by(Fraction& a, const Fraction& /*unused*/) {
    divide(a.get_num_mpz_t(), a.get_num_mpz_t(), a.get_den_mpz_t());
    a.get_den() = 1;
    return nullptr;
}

const char* remainder_of(Fraction& a, const Fraction& b) {
    if (!are_whole(a, b) || b == 0) return "takes a remainder of a fraction, or modulo zero";
    mpz_fdiv_r(a.get_num_mpz_t(), a.get_num_mpz_t(), b.get_num_mpz_t());
    return nullptr;
}

const char* gcd_of(Fraction& a, const Fraction& b) {
    if (!are_whole(a, b)) return "takes the gcd of a fraction";
    mpz_gcd(a.get_num_mpz_t(), a.get_num_mpz_t(), b.get_num_mpz_t());
    return nullptr;
}

const char* length_of(Fraction& a, const Fraction& b) {
    return are_whole(a, b) ? set(a, bit_length(a.get_num())) : "takes the length of a fraction";
}

const char* logarithm_of(Fraction& a, const Fraction& /*unused*/) {
    if (a <= 0) return "takes the logarithm of a number that is not positive";
    return set(a, binary_logarithm(a.get_num()) - binary_logarithm(a.get_den()));
}

const char* valuation_of(Fraction& a, const Fraction& b) {
    if (!are_whole(a, b) || a == 0 || b < 2)
        return "takes a valuation of zero or a fraction, or at less than 2";
    return set(a, mpz_remove(a.get_num_mpz_t(), a.get_num_mpz_t(), b.get_num_mpz_t()));
}

const char* smooth_part_of(Fraction& a, const Fraction& b) {
    if (!are_whole(a, b) || a == 0) return "takes the smooth part of zero or a fraction";
    static_assert(trial_division_bound == 1 << 20);
    if (b > trial_division_bound) throw InputError("a smoothness bound is above the limit of 2^20");
    if (b < 2) return "has a smoothness bound below 2";
    return set(a, factor_up_to(abs(a.get_num()), b.get_num().get_ui()).factored_part());
}

constexpr auto function_table = std::to_array<NamedFunction>({
    {"abs", "abs(x)", Arity::one, [](Fraction& a, const Fraction& /*unused*/) { return set(a, abs(a)); }},
    {"bits", "bits(n)", Arity::one, length_of},
    {"ceil", "ceil(x)", Arity::one, round_by<mpz_cdiv_q>},
    {"floor", "floor(x)", Arity::one, round_by<mpz_fdiv_q>},
    {"gcd", "gcd(a, b)", Arity::several, gcd_of, false},
    {"log2", "log2(x)", Arity::one, logarithm_of},
    {"max", "max(a, b)", Arity::several,
     [](Fraction& a, const Fraction& b) { return set(a, std::max(a, b)); }},
    {"min", "min(a, b)", Arity::several,
     [](Fraction& a, const Fraction& b) { return set(a, std::min(a, b)); }},
    {"mod", "mod(a, n)", Arity::two, remainder_of, false},
    {"smooth", "smooth(n, B), for the part of n whose primes are at most B", Arity::two, smooth_part_of,
     false},
    {"valuation", "valuation(n, q), for the exponent of q in n", Arity::two, valuation_of, false},
});

constexpr auto other_function_names =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"nbits", "bits"},
                                                                  {"bitlength", "bits"},
                                                                  {"ceiling", "ceil"},
                                                                  {"lg", "log2"},
                                                                  {"smoothpart", "smooth"}});

}  // namespace

std::span<const NamedFunction> named_functions() { return function_table; }

std::optional<std::size_t> find_function(std::string_view name) {
    std::string wanted = bare_word(name);
    for (const auto& [other, own] : other_function_names) {
        if (wanted == other) wanted = own;
    }
    const auto* found = std::ranges::find(function_table, wanted, &NamedFunction::name);
    if (found == function_table.end()) return std::nullopt;
    return found - function_table.begin();
}

std::string function_names() {
    std::string names;
    for (const NamedFunction& function : function_table) {
        if (!names.empty()) names += &function == &function_table.back() ? " and " : ", ";
        names += function.name;
    }
    return names;
}

std::string bare_word(std::string_view word) {
    std::string bare;
    for (const char c : word) {
        if (c != '_') bare += is_letter(c) ? static_cast<char>(c | 0x20) : c;
    }
    return bare;
}

double binary_logarithm(const Integer& n) {
    long length = 0;
    const double leading = mpz_get_d_2exp(&length, n.get_mpz_t());  // from 1/2, and below 1
    const auto above = static_cast<double>(length);
    if (mpz_popcount(n.get_mpz_t()) == 1) return above - 1;
    return std::clamp(above + std::log2(leading), std::nextafter(above - 1, above), std::nextafter(above, 0));
}

mpq_class real_power(const mpq_class& base, const mpq_class& exponent) {
    constexpr unsigned small = 1000;
    if (base == 0) return 0;
    if (exponent < 0) return 1 / real_power(base, -exponent);
    if (exponent.get_num() > small || exponent.get_den() > small) {
        const double bits =
            exponent.get_d() * (binary_logarithm(base.get_num()) - binary_logarithm(base.get_den()));
        const mpq_class leading = std::exp2(bits - std::floor(bits));
        const auto shift = static_cast<unsigned>(std::abs(std::floor(bits)));
        return bits < 0 ? mpq_class(leading >> shift) : mpq_class(leading << shift);
    }
    // The denominator is raised to a whole d-th power, and leaves the root. One that is not exact gets half a
    // last place.
    constexpr unsigned places = 64;
    const auto n = static_cast<unsigned>(exponent.get_num().get_ui());
    const auto d = static_cast<unsigned>(exponent.get_den().get_ui());
    const unsigned whole = (n + d - 1) / d;
    Integer root = power(base.get_num(), n) * power(base.get_den(), whole * d - n) << places * d;
    const bool is_exact = mpz_root(root.get_mpz_t(), root.get_mpz_t(), d) != 0;
    return mpq_class(2 * root + (is_exact ? 0 : 1)) / mpq_class(power(base.get_den(), whole) << (places + 1));
}

}  // namespace isoforge
