#include "host/library/strategy/strands.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include "host/library/strategy/builder.hpp"

namespace isoforge::strategy {
namespace {

// Keys are fixed-point numbers of steps. They stay below 2^22, as a policy's paces stay below 2^6.
constexpr int key_unit = 16;
constexpr std::int32_t no_key = 1 << 23;

std::int32_t to_key(double steps) { return static_cast<std::int32_t>(std::lround(steps * key_unit)); }

bool multiplies(const Strand& strand) { return strand.top > strand.leaf; }

}  // namespace

Design::Design(const Policy& chosen_policy, Starts chosen_starts)
    : policy(chosen_policy),
      starts(std::move(chosen_starts)),
      delay(starts.size() + 1),
      eagerness(starts.size() + 1) {}

StrandScheduler::StrandScheduler(Problem problem, Design design, const Deadline* deadline)
    : problem_(std::move(problem)),
      design_(std::move(design)),
      watch_(deadline),
      packing_(to_key(design_.policy.packing)),
      eagerness_(to_key(design_.policy.eagerness)),
      crowding_(to_key(design_.policy.crowding)),
      ready_(problem_.leaves() + problem_.pushed + 1) {
    for (const LinkCost& link : problem_.chain) {
        unit_ += std::max(link.mul, link.iso) / problem_.leaves();
    }
    sync_ = problem_.sync / unit_;
    tabulate();
}

void StrandScheduler::tabulate() {
    const int leaves = problem_.leaves();
    prices_.assign(2 * (leaves + 1), 0);
    muls_before_.assign(leaves + 2, 0);
    isos_before_.assign(leaves + 2, 0);
    distance_.assign(leaves + 2, 0);
    deadline_.assign(leaves + 1, 0);
    const Policy& policy = design_.policy;
    const double growth = std::pow(policy.last_pace / policy.first_pace, 1.0 / std::max(leaves - 1, 1));
    double pace = policy.first_pace;
    double distance = 0;
    double deadline = 0;
    for (int i = 0; i < leaves; ++i, pace *= growth) {
        const float iso = prices_[2 * i] = static_cast<float>(problem_.chain[i].iso / unit_);
        const float mul = prices_[2 * i + 1] = static_cast<float>(problem_.chain[i].mul / unit_);
        isos_before_[i + 1] = isos_before_[i] + iso;
        muls_before_[i + 1] = muls_before_[i] + mul;
        const double weight = std::max(mul, iso);
        distance_[i + 1] = to_key(distance += weight);
        deadline_[i + 1] = to_key(deadline += weight * (1 + pace));
        deadline_[i] += distance_[i + 1] - distance_[i];  // a leaf's own degree is not on the way to it
    }
    distance_[leaves + 1] = distance_[leaves];
}

void StrandScheduler::swap_links(int link) {
    std::swap(problem_.chain[link], problem_.chain[link + 1]);
    tabulate();
}

// The first child is the last of the leaves that start earliest.
void StrandScheduler::find_child(Strand& strand) const {
    constexpr int childless = max_leaves * max_leaves * 2;
    int least = childless;
    for (int leaf = strand.low; leaf < strand.leaf; ++leaf) {
        least = std::min(least, design_.starts[leaf] * max_leaves + (max_leaves - 1 - leaf));
    }
    strand.fork = static_cast<std::int16_t>(least / max_leaves);
    strand.child = static_cast<std::int16_t>(max_leaves - 1 - least % max_leaves);
}

inline void StrandScheduler::appraise(Strand& strand) const {
    strand.key = deadline_[strand.low] + key_unit * design_.delay[strand.low] -
                 (distance_[strand.top + 1] - distance_[strand.column]);
    strand.price = prices_[multiplies(strand) ? 2 * strand.top + 1 : 2 * strand.column];
}

void StrandScheduler::refresh(Front& front) const {
    for (Strand& strand : front.strands) {
        find_child(strand);
    }
}

// Returns the work of the new strand.
double StrandScheduler::branch(Front& front, int parent) const {
    Strand& strand = front.strands[parent];
    Strand child = strand;
    child.leaf = strand.child;
    strand.low = static_cast<std::int16_t>(strand.child + 1);
    for (Strand* changed : {&strand, &child}) {
        find_child(*changed);
        appraise(*changed);
    }
    front.strands.insert(front.strands.begin() + parent + 1, child);
    return muls_before_[child.top + 1] - muls_before_[child.leaf + 1] + isos_before_[child.leaf] -
           isos_before_[child.column];
}

Spent StrandScheduler::begin(Front& front) const {
    const auto leaves = static_cast<std::int16_t>(problem_.leaves());
    const auto last = static_cast<std::int16_t>(leaves - 1);
    front.strands.assign(problem_.pushed, {leaves, leaves, 0, leaves, 0, 0, 0, 0});
    front.strands.push_back({last, 0, 0, last, 0, 0, 0, 0});
    for (Strand& strand : front.strands) {
        find_child(strand);
        appraise(strand);
    }
    Spent spent{problem_.ladder / unit_, leaves > 1 ? branch(front, problem_.pushed) : 0};
    if (overlaps_ladder(problem_)) {
        Strand& head = front.strands.back();
        head.top = head.leaf;
        appraise(head);
        front.ladder_left = spent.time * (1 - muls_before_[head.leaf + 1] / muls_before_[leaves]);
        spent.time -= front.ladder_left;
        if (head.fork == 0) {
            spent.work += branch(front, problem_.pushed + 1);
        }
    }
    return spent;
}

// Lists the strands that can move, lowest leaf first. Half of them can, at random, so it does not branch.
inline int StrandScheduler::gather(const Front& front) {
    const int held = front.ladder_left > 0 ? problem_.pushed : -1;
    int ready = 0;
    for (int i = static_cast<int>(front.strands.size()) - 1; i >= 0; --i) {
        const Strand& strand = front.strands[i];
        ready_[ready] = {i, strand.key, strand.price};
        ready += (int{multiplies(strand)} | int{strand.column < front.known}) & int{i != held};
    }
    return ready;
}

// Decides whether this step pays for the dearer half of the price range. Returns how many strands stay
// listed.
inline int StrandScheduler::hold_back_dear(int ready, int cores, int known) {
    float cheapest = ready_[0].price;
    float dearest = cheapest;
    for (int i = 1; i < ready; ++i) {
        cheapest = std::min(cheapest, ready_[i].price);
        dearest = std::max(dearest, ready_[i].price);
    }
    if (cheapest == dearest) {
        return ready;
    }
    const auto is_dear = [&](const Ready& entry) {
        return int{entry.price - cheapest > dearest - entry.price};
    };
    std::int32_t dear_key = no_key;
    std::int32_t cheap_key = no_key;
    int dear_count = 0;
    for (int i = 0; i < ready; ++i) {
        const int dear = is_dear(ready_[i]);
        dear_key = std::min(dear_key, ready_[i].key + (1 - dear) * no_key);
        cheap_key = std::min(cheap_key, ready_[i].key + dear * no_key);
        dear_count += dear;
    }
    const int pays = int{dear_key <= cheap_key + eagerness_ + key_unit * design_.eagerness[known] +
                                         crowding_ * (std::min(dear_count, cores) - 1)};
    int kept = 0;
    for (int i = 0; i < ready; ++i) {
        const int dear = is_dear(ready_[i]);
        ready_[kept] = ready_[i];
        ready_[kept].key -= dear * packing_;
        kept += pays | (1 - dear);
    }
    return kept;
}

// Brings the `wanted` least keys to the front, in order; ties go to the lower leaf. Up to eight of them are
// kept sorted in two vector registers, which takes no branch.
inline void StrandScheduler::sort_most_urgent(int ready, int wanted) {
    constexpr int short_list = 64;
    wanted = std::min(wanted, ready);
    if (ready > short_list || wanted > 8) {
        std::partial_sort(ready_.begin(), ready_.begin() + wanted, ready_.begin() + ready,
                          [](const Ready& a, const Ready& b) {
                              return a.key != b.key ? a.key < b.key : a.strand > b.strand;
                          });
        return;
    }
    // Positive floats sort as their bits do, and every x86-64 has a minimum for them, unlike for integers.
    using Four = float __attribute__((vector_size(16)));
    const auto encode = [](std::int32_t key, int index) {
        return Four{} + std::bit_cast<float>((1 << 30) + key * short_list + index);
    };
    const auto insert = [](Four sorted, Four before, Four key) {
        const Four pushed = __builtin_shufflevector(before, sorted, 3, 4, 5, 6);
        const Four entering = pushed > key ? pushed : key;
        return entering < sorted ? entering : sorted;
    };
    std::array<Ready, short_list> unsorted;
    Four first = encode(no_key, 0);
    Four second = first;
    for (int i = 0; i < ready; ++i) {
        unsorted[i] = ready_[i];
        const Four key = encode(ready_[i].key, i);
        second = insert(second, first, key);
        first = insert(first, Four{}, key);
    }
    const auto least = std::bit_cast<std::array<unsigned, 8>>(std::array{first, second});
    for (int i = 0; i < wanted; ++i) {
        ready_[i] = unsorted[least[i] % short_list];
    }
}

// A multiplication takes all the lanes of a core.
double StrandScheduler::pick_for_lanes(const Front& front, int& ready, int cores) {
    const int width = design_.policy.width;
    sort_most_urgent(ready, ready);
    std::array<int, 2> count{};
    std::array<float, 2> dearest{};
    int room = cores * width;
    for (int i = 0; i < ready; ++i) {
        const int kind = int{multiplies(front.strands[ready_[i].strand])};
        if (const int size = kind == 1 ? width : 1; size <= room) {
            room -= size;
            dearest[kind] = std::max(dearest[kind], ready_[i].price);
            ready_[count[0] + count[1]] = ready_[i];
            ++count[kind];
        }
    }
    ready = count[0] + count[1];
    const double lanes = count[0] == 0 ? 0 : problem_.lanes[(count[0] - 1) / (cores - count[1])];
    return std::max<double>(dearest[1], dearest[0] * lanes) + (ready > 1 && cores > 1 ? sync_ : 0);
}

// Cuts the list down to one step, and returns the time of that step.
inline double StrandScheduler::pick(const Front& front, int& ready) {
    if (ready == 1) {
        return ready_[0].price;
    }
    const int cores = problem_.cores - (front.ladder_left > 0 ? 1 : 0);
    ready = hold_back_dear(ready, cores, front.known);
    if (design_.policy.width > 1) {
        return pick_for_lanes(front, ready, cores);
    }
    if (ready > cores || sync_ > 0) {
        sort_most_urgent(ready, cores);
        ready = std::min(ready, cores);
    }
    float dearest = 0;
    float serial = 0;
    for (int i = 0; i < ready; ++i) {
        dearest = std::max(dearest, ready_[i].price);
        serial += ready_[i].price;
    }
    if (sync_ > 0 && serial <= dearest + sync_) {
        ready = 1;
        return ready_[0].price;
    }
    return dearest + sync_;
}

// Returns the work of the strands that were born.
inline double StrandScheduler::execute(Front& front, int picked) {
    for (int i = 0; i < picked; ++i) {
        Strand& strand = front.strands[ready_[i].strand];
        const int down = int{multiplies(strand)};
        strand.top = static_cast<std::int16_t>(strand.top - down);
        strand.column = static_cast<std::int16_t>(strand.column + 1 - down);
        appraise(strand);
        if ((int{strand.column == strand.fork} & int{!multiplies(strand)}) != 0) {
            parents_.push_back(ready_[i].strand);
        }
    }
    // From the back, since a birth moves the strands after it.
    if (parents_.size() > 1) {
        std::sort(parents_.begin(), parents_.end(), std::greater());
    }
    double work = 0;
    for (const int parent : parents_) {
        work += branch(front, parent);
    }
    parents_.clear();
    return work;
}

Operation StrandScheduler::next_operation(const Front& front, int index) const {
    const Strand& strand = front.strands[index];
    const int row = problem_.leaves() - 1 - strand.top;
    if (index < problem_.pushed) {
        return {Kind::push, strand.column + 1, index};
    }
    return multiplies(strand) ? Operation{Kind::mul, strand.column, row + 1}
                              : Operation{Kind::iso, strand.column + 1, row};
}

Spent StrandScheduler::advance(Front& front, PlanBuilder* builder) {
    Spent spent = front.known == 0 ? begin(front) : Spent{};
    const bool kernels_left = front.known < problem_.leaves();
    while (!kernels_left || front.strands.back().column != front.strands.back().top) {
        watch_.count_turn();
        int ready = gather(front);
        if (ready == 0) {
            if (!kernels_left) {
                return spent;
            }
            spent.time += std::exchange(front.ladder_left, 0);
            continue;
        }
        const double time = pick(front, ready);
        if (builder != nullptr) {
            TimeStep step;
            for (int i = 0; i < ready; ++i) {
                step.push_back(next_operation(front, ready_[i].strand));
            }
            builder->add(std::move(step));
        }
        spent.time += time;
        spent.work += execute(front, ready);
        front.ladder_left = std::max(front.ladder_left - time, 0.0);
    }
    front.strands.pop_back();
    ++front.known;
    return spent;
}

std::optional<double> StrandScheduler::lag(const Front& front, const Front& other) const {
    if (front.strands.size() != other.strands.size()) {
        return std::nullopt;
    }
    double lag = front.ladder_left - other.ladder_left;
    for (std::size_t i = 0; i < front.strands.size(); ++i) {
        const Strand& a = front.strands[i];
        const Strand& b = other.strands[i];
        if (a.leaf != b.leaf) {
            return std::nullopt;
        }
        lag += (muls_before_[a.top + 1] - muls_before_[b.top + 1]) -
               (isos_before_[a.column] - isos_before_[b.column]);
    }
    return lag;
}

double StrandScheduler::cost() {
    Front front;
    double time = 0;
    for (int stage = 0; stage <= problem_.leaves(); ++stage) {
        time += advance(front).time;
    }
    return time * unit_;
}

Plan StrandScheduler::plan() {
    int ladder_row = 0;
    if (overlaps_ladder(problem_)) {
        const auto& starts = design_.starts;
        ladder_row = static_cast<int>(std::find(starts.rbegin() + 1, starts.rend(), 0) - starts.rbegin());
    }
    PlanBuilder builder(problem_, ladder_row);
    Front front;
    for (int stage = 0; stage <= problem_.leaves(); ++stage) {
        advance(front, &builder);
    }
    return std::move(builder).finish();
}

}  // namespace isoforge::strategy
