// Cantor and Zassenhaus's method. Residues have 20 bits, so a word holds any sum of their products here.
#include "host/finder/moduli/roots.hpp"

#include <bit>
#include <utility>

namespace isoforge::moduli {
namespace {

// Polynomials have no leading zeros, so zero is empty.
class ResidueRoots {
public:
    using Residues = std::vector<std::uint64_t>;

    explicit ResidueRoots(std::uint64_t prime) : q_(prime) {}

    [[nodiscard]] Residues roots(Residues f) const {
        make_monic(f);
        Residues found;
        constexpr std::uint64_t few_to_try = 64;
        if (f.size() > 2 && q_ < few_to_try) {
            for (std::uint64_t x = 0; x < q_; ++x) {
                if (remainder(f, {(q_ - x) % q_, 1}).empty()) found.push_back(x);
            }
            return found;
        }
        if (f.size() > 2) f = common_factor(f, less_monomial(power_of_linear(0, q_, f), 1));
        split(f, 0, found);
        return found;
    }

private:
    // f is a product of distinct linear factors. Half of all x + shift are squares, which parts them.
    void split(const Residues& f, std::uint64_t shift, Residues& found) const {
        if (f.size() == 2) found.push_back((q_ - f[0]) % q_);
        if (f.size() <= 2) return;
        const Residues squares = common_factor(f, less_monomial(power_of_linear(shift % q_, q_ / 2, f), 0));
        Residues others;
        remainder(f, squares, &others);
        split(squares, shift + 1, found);
        split(others, shift + 1, found);
    }

    // (x + a)^exponent mod f.
    [[nodiscard]] Residues power_of_linear(std::uint64_t a, std::uint64_t exponent, const Residues& f) const {
        Residues result{1};
        for (int bit = std::bit_width(exponent); bit-- > 0;) {
            result = remainder(product(result, result), f);
            if ((exponent >> bit & 1) != 0) result = remainder(product(result, {a, 1}), f);
        }
        return result;
    }

    // Not reduced.
    static Residues product(const Residues& f, const Residues& g) {
        Residues result(f.size() + g.size());
        for (std::size_t i = 0; i < f.size(); ++i) {
            for (std::size_t j = 0; j < g.size(); ++j) result[i + j] += f[i] * g[j];
        }
        return result;
    }

    // g is monic, and f need not be reduced.
    Residues remainder(Residues f, const Residues& g, Residues* quotient = nullptr) const {
        for (; f.size() >= g.size(); f.pop_back()) {
            const std::uint64_t leading = f.back() % q_;
            if (quotient != nullptr) quotient->insert(quotient->begin(), leading);
            for (std::size_t i = 0; i + 1 < g.size(); ++i)
                f[f.size() - g.size() + i] += (q_ - leading) * g[i];
        }
        for (std::uint64_t& coefficient : f) coefficient %= q_;
        trim(f);
        return f;
    }

    // Monic, as f is.
    [[nodiscard]] Residues common_factor(Residues f, Residues g) const {
        for (make_monic(g); !g.empty(); make_monic(g)) f = std::exchange(g, remainder(std::move(f), g));
        return f;
    }

    [[nodiscard]] Residues less_monomial(Residues f, std::size_t degree) const {
        if (f.size() <= degree) f.resize(degree + 1);
        f[degree] = (f[degree] + q_ - 1) % q_;
        return f;
    }

    void make_monic(Residues& f) const {
        trim(f);
        if (f.empty() || f.back() == 1) return;
        std::uint64_t inverse = 1;
        for (std::uint64_t base = f.back(), exponent = q_ - 2; exponent > 0;
             exponent /= 2, base = base * base % q_) {
            if (exponent % 2 != 0) inverse = inverse * base % q_;
        }
        for (std::uint64_t& coefficient : f) coefficient = coefficient * inverse % q_;
    }

    static void trim(Residues& f) {
        while (!f.empty() && f.back() == 0) f.pop_back();
    }

    std::uint64_t q_;
};

}  // namespace

std::vector<std::uint64_t> roots_modulo(std::vector<std::uint64_t> coefficients, std::uint64_t prime) {
    return ResidueRoots(prime).roots(std::move(coefficients));
}

}  // namespace isoforge::moduli
