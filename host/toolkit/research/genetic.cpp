#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "host/library/parallel/loops.hpp"
#include "host/library/strategy/random.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "host/toolkit/research/research.hpp"

namespace isoforge::strategy {
namespace {

// How an inner vertex is reached. Only the ternary encoding has the last.
enum Gene : std::uint8_t { evaluated, multiplied, unreached };

struct Individual {
    std::vector<Gene> genes;  // column by column, so that a crossover joins a left part to a right part
    double cost = infinity;
    std::uint64_t birth = 0;
};

int genome_length(int leaves) { return (leaves - 1) * (leaves - 2) / 2; }

class Population {
public:
    Population(const Problem& problem, const Effort& effort, Breeding::Encoding encoding, int size,
               const Budget& budget)
        : problem_(problem),
          budget_(budget),
          threads_(effort.threads),
          size_(size),
          alleles_(encoding == Breeding::Encoding::binary ? 2 : 3),
          random_(effort.seed) {
        for (int i = 0; i < size_ && (i == 0 || !budget.expired()); ++i) {
            members_.push_back(founder());
        }
        select(0);
    }

    void breed() {
        while (std::ssize(members_) < 2 * size_ && !budget_.expired()) {
            // The fitter two of three; the members are in order of cost.
            std::array<int, 3> drawn{random_.below(size_), random_.below(size_), random_.below(size_)};
            std::sort(drawn.begin(), drawn.end());
            std::array children{members_[drawn[0]].genes, members_[drawn[1]].genes};
            const int cut = random_.below(children[0].size());
            std::swap_ranges(children[0].begin(), children[0].begin() + cut, children[1].begin());
            for (std::vector<Gene>& genes : children) {
                mutate(genes);
                members_.push_back({std::move(genes)});
            }
        }
        select(size_);
    }

    Plan fittest() const { return *schedule(members_.front().genes); }

private:
    int index(int column, int row) const {
        return genome_length(problem_.leaves()) - genome_length(problem_.leaves() - column + 1) + row - 1;
    }

    // A random ternary string is almost never a strategy, so those genes that the leaves need are binary.
    Individual founder() {
        std::vector<Gene> genes(genome_length(problem_.leaves()));
        std::generate(genes.begin(), genes.end(), [&] { return static_cast<Gene>(random_.below(alleles_)); });
        trace_strategy(problem_.leaves(), [&](int column, int row) {
            Gene& gene = genes[index(column, row)];
            gene = gene == unreached ? static_cast<Gene>(random_.below(2)) : gene;
            return gene == multiplied;
        });
        return {std::move(genes)};
    }

    // The thesis's rate, raised for short strings to one gene a child. The gaps between hits are geometric.
    void mutate(std::vector<Gene>& genes) {
        const double rate = std::max(0.001, 1.0 / (static_cast<double>(genes.size()) + 2));
        const auto gap = [&] {
            return static_cast<std::size_t>(std::log(random_.unit()) / std::log1p(-rate));
        };
        for (std::size_t i = gap(); i < genes.size(); i += 1 + gap()) {
            genes[i] = static_cast<Gene>((genes[i] + random_.between(1, alleles_ - 1)) % alleles_);
        }
    }

    std::optional<Plan> schedule(const std::vector<Gene>& genes) const {
        bool connected = true;
        const Strategy strategy = trace_strategy(problem_.leaves(), [&](int column, int row) {
            const Gene gene = genes[index(column, row)];
            connected &= gene != unreached;
            return gene == multiplied;
        });
        if (!connected) {
            return std::nullopt;
        }
        const TaskGraph graph(problem_, strategy);
        return schedule_by_labels(problem_, graph, hu_labels(graph));
    }

    // Rates the members from `first` on, and keeps the best of all. Children win ties, to drift along
    // plateaus.
    void select(int first) {
        const std::span unrated = std::span(members_).subspan(first);
        core::for_each_index(unrated.size(), threads_, [&](std::size_t i, unsigned /*thread*/) {
            if (first + i == 0 || !budget_.expired()) {
                const std::optional<Plan> plan = schedule(unrated[i].genes);
                unrated[i].cost = plan ? plan->cost : infinity;
            }
        });
        for (Individual& child : unrated) child.birth = ++births_;
        std::sort(members_.begin(), members_.end(), [](const Individual& a, const Individual& b) {
            return a.cost != b.cost ? a.cost < b.cost : a.birth > b.birth;
        });
        if (std::ssize(members_) > size_) members_.resize(size_);
    }

    const Problem& problem_;
    const Budget& budget_;
    int threads_;
    int size_;
    int alleles_;
    Random random_;
    std::uint64_t births_ = 0;
    std::vector<Individual> members_;
};

}  // namespace

Plan plan_ga(const Problem& problem, const Effort& effort, const Breeding& breeding) {
    check(problem);
    constexpr int max_genes = 1 << 28;  // with the children, 512 MB
    const int largest = max_genes / std::max(genome_length(problem.leaves()), 1 << 12);
    const int size = breeding.population.value_or(std::min(Breeding::usual_population, largest));
    if (size < 2 || size > largest) {
        throw std::invalid_argument(fmt::format("the population for {} leaves must be from 2 to {}, not {}",
                                                problem.leaves(), largest, size));
    }
    const Budget budget(effort, 200);
    Population population(problem, effort, breeding.encoding, size, budget);
    for (std::uint64_t generation = 0; budget.allows(generation); ++generation) {
        population.breed();
    }
    return population.fittest();
}

}  // namespace isoforge::strategy
