// The action in constant time (Banegas and others, "CTIDH: faster constant-time CSIDH"). Every batch takes as
// many steps as its bound, real or dummy. A round carries a point of the curve and one of the twist (Onuki,
// Aikawa, Yamazaki and Takagi, "A faster constant-time algorithm of CSIDH keeping two points"), and tries one
// step of each of its batches. A try fails with a chance that depends on the batch alone.
#include <array>

#include "host/library/protocols/csidh/action.hpp"
#include "host/library/protocols/csidh/hidden_batch.hpp"

namespace isoforge::csidh {

class GroupAction::ConstantTimeWalk {
public:
    ConstantTimeWalk(GroupAction& action, isoforge_curve* curve, std::span<const std::int16_t> exponents,
                     bool is_validated)
        : action_(action),
          parameters_(action.parameters_),
          curves_(parameters_.curves()),
          curve_(curve),
          is_validated_(is_validated),
          threads_(parameters_.bits() < bits_worth_threads ? 1 : action.options_.threads),
          stack_(parameters_.field(), 2 * std::min(exponents.size(), RoundStrategy::longest_round)),
          images_(stack_),
          pair_(parameters_.field(), 2),
          codomain_(parameters_.field()) {
        for (const PrimeBatch& batch : action.space_.batches()) {
            batches_.emplace_back(parameters_, batch, exponents);
        }
    }

    void run() {
        while (plan()) {
            tosses_ = action_.chance_.fractions(pending_.size());
            for (const Run round : strategy_.rounds()) {
                sample_pair();
                place(0, round);
                share(points_of(round), [&](std::size_t k) { clear_all_but(stack_[k], round); });
                descend(round, 0);
            }
        }
    }

private:
    using Run = RoundStrategy::Run;

    // Below this, a multiplication takes little longer than handing it to another thread.
    static constexpr double bits_worth_threads = 384;

    // Returns whether any batch has steps left.
    bool plan() {
        std::vector<HiddenBatch*> pending;
        for (HiddenBatch& batch : batches_) {
            if (!batch.is_done()) pending.push_back(&batch);
        }
        if (pending != pending_) {
            pending_ = std::move(pending);
            std::vector<PrimeCosts> steps;
            steps.reserve(pending_.size());
            for (const HiddenBatch* hidden : pending_) steps.push_back(action_.costs_.step(hidden->batch()));
            strategy_ = {steps, action_.costs_.round(true, threads_)};
        }
        return !pending_.empty();
    }

    void sample_pair() {
        for (std::array<bool, 2> found{}; !found[on_curve] || !found[on_twist];) {
            const Side side = action_.sample(images_[0], curve_);
            curves_.copy(pair_[side], images_[0]);
            found[side] = true;
        }
    }

    // A single step needs only the point of its own side.
    static std::size_t points_of(Run run) { return std::min<std::size_t>(run.size(), 2); }

    // Puts what a run needs of the pair on the stack.
    void place(std::size_t height, Run run) {
        if (run.size() == 1) {
            curves_.select(stack_[height], pair_[on_twist], pair_[on_curve],
                           pending_[run.first]->is_on_twist());
        } else {
            for (const Side side : {on_curve, on_twist}) curves_.copy(stack_[height + side], pair_[side]);
        }
    }

    void share(std::size_t count, core::FunctionRef<void(std::size_t)> task) {
        if (threads_ == 1 || count == 1) {
            for (std::size_t k = 0; k < count; ++k) task(k);
        } else {
            action_.threads_.for_each_index(count, threads_,
                                            [&](std::size_t k, unsigned /*thread*/) { task(k); });
        }
    }

    // Leaves in the order of P only the primes of the round's steps.
    void clear_all_but(isoforge_point* p, Run round) const {
        parameters_.clear_cofactor(p, curve_);
        std::size_t next = round.first;
        for (const HiddenBatch& hidden : batches_) {
            if (next < round.end && pending_[next] == &hidden) {
                hidden.clear_others(p, curve_);
                ++next;
                continue;
            }
            for (std::size_t i = hidden.batch().first; i < hidden.batch().end; ++i) {
                parameters_.clear_prime(p, i, curve_);
            }
        }
    }

    // The run's points are the top of the stack, from `height` up, and have only its primes in their orders.
    // The later part's points lose the earlier primes before their turn, while the threads have other work.
    void descend(Run run, std::size_t height) {
        if (run.size() == 1) return try_step(run.first, height);
        const RoundStrategy::Split parts = strategy_.split(run);
        const std::size_t above = height + points_of(parts.later);
        const std::size_t top = above + points_of(parts.earlier);
        for (const Side side : {on_curve, on_twist}) curves_.copy(pair_[side], stack_[height + side]);
        place(height, parts.later);
        place(above, parts.earlier);
        share(top - height, [&](std::size_t task) {
            const std::size_t k = top - 1 - task;  // the top ones usually take longest
            const Run cleared = k < above ? parts.earlier : parts.later;
            for (std::size_t step = cleared.first; step < cleared.end; ++step) {
                pending_[step]->clear_chosen(stack_[k], curve_);
            }
        });
        descend(parts.earlier, above);
        descend(parts.later, height);
    }

    // The first kernel is a uniform point of one side, times all of p + 1 but its prime. Nothing that depends
    // on the secret has been revealed before it.
    void spot_check(const HiddenBatch& hidden, const isoforge_point* kernel) {
        curves_.copy(images_[0], kernel);
        hidden.clear_chosen(images_[0], curve_);
        is_validated_ = action_.chance_.reveal(curves_.is_infinity(images_[0]));
        if (!is_validated_) throw Error(ISOFORGE_NOT_SUPERSINGULAR);
    }

    void try_step(std::size_t step, std::size_t height) {
        HiddenBatch& hidden = *pending_[step];
        if (!is_validated_) spot_check(hidden, stack_[height]);
        const core::Mask fails =
            core::mask_of_bit(static_cast<core::Limb>(curves_.is_infinity(stack_[height]))) |
            hidden.loses_toss(tosses_.data()[step]);
        if (action_.chance_.reveal(fails != 0)) return;
        action_.step(codomain_, images_[0], hidden.batch(), hidden.prime(), stack_, height, curve_);
        const bool is_dummy = hidden.is_dummy();
        curves_.select(curve_, curve_, codomain_, is_dummy);
        for (std::size_t k = 0; k < height; ++k) curves_.select(stack_[k], stack_[k], images_[k], is_dummy);
        hidden.count_step();
    }

    GroupAction& action_;
    const Parameters& parameters_;
    const Curves& curves_;
    isoforge_curve* curve_;
    bool is_validated_;
    unsigned threads_;
    std::vector<HiddenBatch> batches_;
    std::vector<HiddenBatch*> pending_;  // those with steps left: the steps of the strategy
    RoundStrategy strategy_;
    core::SecretLimbs tosses_;
    Points stack_;
    Points images_;
    Points pair_;
    Curve codomain_;
};

void GroupAction::apply_in_constant_time(isoforge_curve* curve, std::span<const std::int16_t> exponents,
                                         bool is_validated) {
    ConstantTimeWalk(*this, curve, exponents, is_validated).run();
}

}  // namespace isoforge::csidh
