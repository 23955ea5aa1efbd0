#include "host/finder/hunt/unit_word.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/finder/hunt/lattice.hpp"
#include "host/finder/hunt/smooth.hpp"

namespace isoforge::hunt {
namespace {

using Point = std::vector<double>;

double dot(const Point& a, const Point& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void subtract(Point& a, double times, const Point& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] -= times * b[i];
}

// The bits that each prime contributes, and then their sum.
Point embed(Point bits) {
    bits.push_back(std::accumulate(bits.begin(), bits.end(), 0.0));
    return bits;
}

std::vector<LatticeRow> unit_word_basis(std::span<const std::uint32_t> primes, unsigned word_bits) try {
    std::vector<LatticeRow> basis;
    plugin_function<decltype(isoforge_unit_word_basis)>("fplll", "isoforge_unit_word_basis")(basis, primes,
                                                                                             word_bits);
    return basis;
} catch (const MissingPlugin& reason) {
    throw MissingPlugin(
        std::string("a hunt for unit words needs fplll: install it (Debian and Ubuntu: libfplll-dev), and "
                    "build again if this isoforge was built without it. The loader says: ") +
        reason.what());
}

class Lattice {
public:
    explicit Lattice(const search::Space& space) {
        // A required factor beyond the smallest primes brings its own coordinate, which rounding has to hit.
        for (std::size_t j = 0; j < space.primes.size(); ++j) {
            if (j >= most_lattice_primes && space.required[j] == 0) continue;
            indices.push_back(j);
            primes_.push_back(space.primes[j]);
            logs.push_back(std::log2(space.primes[j]));
        }
        basis_ = unit_word_basis(primes_, space.word_bits);
        for (const LatticeRow& row : basis_) {
            Point bits(row.size());
            std::ranges::transform(row, logs, bits.begin(), std::multiplies());
            Point normal = points_.emplace_back(embed(bits));
            for (const Point& earlier : normals_)
                subtract(normal, dot(normal, earlier) / dot(earlier, earlier), earlier);
            squares_.push_back(dot(normal, normal));
            normals_.push_back(std::move(normal));
        }
    }

    // The exponents of a lattice point near these bits.
    LatticeRow round(const Point& bits) const {
        Point rest = embed(bits);
        LatticeRow exponents(bits.size());
        for (std::size_t i = basis_.size(); i-- > 0;) {
            const long times = std::lround(dot(rest, normals_[i]) / squares_[i]);
            if (times == 0) continue;
            subtract(rest, times, points_[i]);
            for (std::size_t j = 0; j < exponents.size(); ++j) exponents[j] += times * basis_[i][j];
        }
        return exponents;
    }

    std::vector<std::size_t> indices;  // among the primes of the space
    std::vector<double> logs;

private:
    std::vector<std::uint32_t> primes_;
    std::vector<LatticeRow> basis_;
    std::vector<Point> points_, normals_;  // the basis embedded, and its Gram-Schmidt vectors
    std::vector<double> squares_;
};

class UnitWordHunter final : public Hunter {
public:
    UnitWordHunter(Goal goal, std::shared_ptr<const Lattice> lattice, std::uint64_t seed)
        : goal_(std::move(goal)),
          lattice_(std::move(lattice)),
          seed_(seed),
          required_bits_(bit_length(goal_.space.value(goal_.space.required))) {}

    std::vector<Hit> run(std::uint64_t first, std::uint64_t count, const driver::StopFlag& stop) override {
        std::vector<Hit> hits;
        for (std::uint64_t round = first; round < first + count && !stop; ++round) {
            Random random = random_stream(seed_, round);
            for (unsigned i = 0; i < tries; ++i) confirm(lattice_->round(random_target(random)), round, hits);
        }
        return hits;
    }

    double tries_a_round() const override { return tries; }

private:
    static constexpr unsigned tries = 1024;

    // Near an even split of the bits, rounding seldom goes negative. Further out, it seldom repeats itself.
    Point random_target(Random& random) const {
        const search::Space& space = goal_.space;
        const std::size_t n = lattice_->logs.size();
        const unsigned length =
            space.max_bits - random() % (space.max_bits - std::max(space.min_bits, required_bits_) + 1);
        const Size room = static_cast<Size>(length - required_bits_) * search::one_bit;
        const std::vector<Size> parts = random_parts(n, room, random);
        const double spread = (1 + random() % 8) / 8.0;
        Point bits(n);
        for (std::size_t j = 0; j < n; ++j) {
            const double free = (spread * parts[j] + (1 - spread) * room / n) / search::one_bit;
            bits[j] = space.required[lattice_->indices[j]] * lattice_->logs[j] + free;
        }
        return bits;
    }

    void confirm(const LatticeRow& rounded, std::uint64_t round, std::vector<Hit>& hits) const {
        const search::Space& space = goal_.space;
        search::Exponents exponents(space.primes.size());
        for (std::size_t j = 0; j < rounded.size(); ++j) {
            if (rounded[j] < 0 || rounded[j] > space.max_bits) return;
            exponents[lattice_->indices[j]] = rounded[j];
        }
        const Integer m = space.value(exponents);
        if (goal_.is_met_by(m)) hits.push_back({m, m, round});
    }

    Goal goal_;
    std::shared_ptr<const Lattice> lattice_;
    std::uint64_t seed_;
    unsigned required_bits_;
};

}  // namespace

Hunters unit_word_hunters(const Goal& goal, std::uint64_t seed, unsigned threads) {
    const auto lattice = std::make_shared<const Lattice>(goal.space);
    Hunters hunters(threads);
    for (auto& hunter : hunters) hunter = std::make_unique<UnitWordHunter>(goal, lattice, seed);
    return hunters;
}

}  // namespace isoforge::hunt
