// <isoforge/csidh_bulk.h>. The batches run one round at a time, and between rounds the host gathers the jobs
// that still have steps to take. Which tries failed is all that it learns of them, as in the walk for one
// key.
#include <isoforge/csidh_bulk.h>

#include <cmath>
#include <cstring>

#include "host/library/protocols/common/secrets.hpp"
#include "host/library/protocols/csidh/handle.hpp"
#include "host/library/protocols/csidh/round_program.hpp"
#include "host/library/protocols/csidh/validation.hpp"

namespace isoforge::csidh {
namespace {

using protocols::Bytes;
using protocols::ConstBytes;
using protocols::SecretBytes;

// As many as fill a large GPU several times over.
constexpr std::size_t jobs_at_once = 1 << 18;

bool bit_in(ConstBytes row, std::size_t bit) { return (row[bit / 8] >> bit % 8 & 1) != 0; }

class BulkCall {
public:
    BulkCall(isoforge_csidh& handle, std::span<isoforge_batch* const> batches)
        : handle_(handle),
          parameters_(handle.parameters),
          batches_(batches),
          size_(parameters_.field().encoded_size()) {}

    // The batches prove what they can, as valid_curve_vartime() does. That settles the rest, and names each
    // fault.
    void validate(ConstBytes keys, std::span<isoforge_status> statuses) {
        const std::span factors = parameters_.factors();
        const double needed_bits = parameters_.bits() / 2 - 1 + 1e-6;
        // With some bits to spare, a point that lacks a prime or two still proves the order.
        std::size_t first = factors.size();
        for (double bits = 0; first > 1 && bits < needed_bits + 16;)
            bits += std::log2(factors[--first].prime);

        const std::size_t row_bytes = factors.size() / 8 + 1;
        std::vector<std::uint8_t> rows(statuses.size() * row_bytes);
        run(*order_program(parameters_, first), {rows}, {keys, random_elements(statuses.size()).bytes()},
            statuses.size(), statuses.data());
        for (std::size_t job = 0; job < statuses.size(); ++job) {
            const ConstBytes row = ConstBytes(rows).subspan(job * row_bytes, row_bytes);
            double bits = 0;
            for (std::size_t k = first; k < factors.size(); ++k)
                bits += bit_in(row, k) ? std::log2(factors[k].prime) : 0;
            if (bits > needed_bits && bit_in(row, factors.size())) continue;
            statuses[job] = core::guard([&] {
                valid_curve_vartime(parameters_,
                                    parameters_.field().decode(keys.subspan(job * size_, size_)));
            });
        }
    }

    // For the jobs whose keys are valid.
    void act(Bytes results, ConstBytes keys, std::span<const std::int16_t> secrets,
             std::span<isoforge_status> statuses) {
        const std::size_t count = parameters_.primes().size();
        SecretBytes curves(results.size());
        std::ranges::copy(keys, curves.bytes().begin());
        Progress progress{curves.bytes(), secrets, std::vector<std::uint16_t>(secrets.size())};
        for (std::size_t job = 0; job < statuses.size(); ++job) {
            const std::span secret = secrets.subspan(job * count, count);
            if (statuses[job] == ISOFORGE_OK)
                statuses[job] = core::guard([&] { handle_.require_in_space(secret); });
            if (statuses[job] == ISOFORGE_OK) count_steps(&progress.steps_left[job * count], secret);
        }

        const ActionCosts costs = ActionCosts::counted(parameters_);
        RoundCosts round_costs = costs.round(true);
        round_costs.sampling = parameters_.bits();  // a power
        std::vector<PrimeCosts> all_costs(count);
        for (std::size_t i = 0; i < count; ++i)
            all_costs[i] = {costs.step({i, i + 1, 1}).clear, 2.0 * parameters_.primes()[i]};

        // The rounds of the whole list of primes stay apart, since a job seldom needs another try at a large
        // prime.
        const RoundStrategy whole(all_costs, round_costs);
        for (const RoundStrategy::Run range : whole.rounds()) {
            while (walk_once(progress, range, all_costs, round_costs)) {
            }
        }
        for (std::size_t job = 0; job < statuses.size(); ++job) {
            if (statuses[job] == ISOFORGE_OK)
                std::copy_n(&progress.curves[job * size_], size_, &results[job * size_]);
        }
    }

private:
    struct Progress {
        Bytes curves;
        std::span<const std::int16_t> secrets;
        std::vector<std::uint16_t>
            steps_left;  // for each job and prime; the last |exponent| of them are real
    };

    static core::Limb magnitude(std::int16_t exponent) {
        const core::Mask is_negative = core::mask_of_sign(exponent);
        return (exponent ^ is_negative) - is_negative;
    }

    void count_steps(std::uint16_t* steps, std::span<const std::int16_t> secret) const {
        const bool is_fast = handle_.options.variant == ISOFORGE_CSIDH_FAST;
        for (const PrimeBatch& batch : handle_.space.batches()) {
            for (std::size_t i = batch.first; i < batch.end; ++i) {
                steps[i] = static_cast<std::uint16_t>(is_fast ? magnitude(secret[i]) : batch.bound);
            }
        }
    }

    // Tries once each prime of the range that any job still needs, and returns whether there was one.
    bool walk_once(Progress& progress, RoundStrategy::Run range, std::span<const PrimeCosts> all_costs,
                   const RoundCosts& round_costs) {
        const std::size_t count = parameters_.primes().size();
        std::vector<std::size_t> steps;
        std::vector<PrimeCosts> costs;
        for (std::size_t i = range.first; i < range.end; ++i) {
            std::size_t at = i;
            while (at < progress.steps_left.size() && progress.steps_left[at] == 0) at += count;
            if (at >= progress.steps_left.size()) continue;
            steps.push_back(i);
            costs.push_back(all_costs[i]);
        }
        if (steps.empty()) return false;
        const RoundStrategy strategy(costs, round_costs);
        for (const RoundStrategy::Run round : strategy.rounds()) {
            run_round(progress, *round_program(parameters_, steps, strategy, round),
                      std::span(steps).subspan(round.first, round.size()));
        }
        return true;
    }

    void run_round(Progress& progress, const isoforge_program& program, std::span<const std::size_t> steps) {
        const std::size_t count = parameters_.primes().size();
        std::vector<std::size_t> jobs;
        for (std::size_t job = 0; job * count < progress.steps_left.size(); ++job) {
            if (std::ranges::any_of(steps,
                                    [&](std::size_t i) { return progress.steps_left[job * count + i] > 0; }))
                jobs.push_back(job);
        }

        const std::size_t row_bytes = (count + 7) / 8;
        SecretBytes curves(jobs.size() * size_);
        SecretBytes is_real(jobs.size() * row_bytes);
        SecretBytes is_on_twist(jobs.size() * row_bytes);
        for (std::size_t k = 0; k < jobs.size(); ++k) {
            std::copy_n(&progress.curves[jobs[k] * size_], size_, &curves.bytes()[k * size_]);
            for (const std::size_t i : steps) {
                const std::int16_t exponent = progress.secrets[jobs[k] * count + i];
                const core::Limb left = progress.steps_left[jobs[k] * count + i];
                const auto bit = static_cast<std::uint8_t>(1 << i % 8);
                if (left > 0)
                    is_real.bytes()[k * row_bytes + i / 8] |=
                        bit & ~core::mask_of_sign(magnitude(exponent) - left);
                is_on_twist.bytes()[k * row_bytes + i / 8] |= bit & core::mask_of_sign(exponent);
            }
        }

        std::vector<std::uint8_t> found(jobs.size() * row_bytes);
        run(program, {found, curves.bytes()},
            {curves.bytes(), random_elements(jobs.size()).bytes(), random_elements(jobs.size()).bytes(),
             is_real.bytes(), is_on_twist.bytes()},
            jobs.size(), nullptr);
        for (std::size_t k = 0; k < jobs.size(); ++k) {
            std::copy_n(&curves.bytes()[k * size_], size_, &progress.curves[jobs[k] * size_]);
            for (const std::size_t i : steps) {
                std::uint16_t& left = progress.steps_left[jobs[k] * count + i];
                if (left > 0 && bit_in(ConstBytes(found).subspan(k * row_bytes), i)) --left;
            }
        }
    }

    // Below p: uniform for a prime of one word, and otherwise below the power of two under it.
    SecretBytes random_elements(std::size_t count) {
        const std::span p = core::unwrap(parameters_.field()).modulus();
        SecretBytes elements(count * size_);
        if (p.size() == 1) {
            const core::SecretLimbs words = handle_.chance.fractions(count);
            for (std::size_t i = 0; i < count; ++i) {
                const auto value = static_cast<core::Limb>(core::DoubleLimb{words.data()[i]} * p[0] >> 63);
                std::memcpy(&elements.bytes()[i * size_], &value, size_);
            }
            return elements;
        }
        handle_.chance.fill(elements.bytes());
        const auto top_mask =
            static_cast<std::uint8_t>(std::bit_floor(parameters_.field().modulus().back()) - 1);
        for (std::size_t i = 1; i <= count; ++i) elements.bytes()[i * size_ - 1] &= top_mask;
        return elements;
    }

    void run(const isoforge_program& program, std::initializer_list<Bytes> outputs,
             std::initializer_list<ConstBytes> inputs, std::size_t jobs, isoforge_status* statuses) const {
        std::vector<isoforge_output> out;
        std::vector<isoforge_input> in;
        for (const Bytes column : outputs) out.push_back({nullptr, column.data(), column.size()});
        for (const ConstBytes column : inputs) in.push_back({nullptr, column.data(), column.size()});
        throw_if_failed(isoforge_program_run(&program, batches_.data(), batches_.size(), out.data(),
                                             out.size(), in.data(), in.size(), statuses, jobs));
    }

    isoforge_csidh& handle_;
    const Parameters& parameters_;
    std::span<isoforge_batch* const> batches_;
    std::size_t size_;
};

// Calls body(call, first job, their statuses) for as many jobs at a time as keep the memory bounded.
template <class Body>
isoforge_status in_bulk(isoforge_csidh* csidh, isoforge_batch* const* batches, std::size_t batch_count,
                        std::size_t length, isoforge_status* statuses, std::size_t jobs, const Body& body) {
    return core::guard([&] {
        core::require_pointers(csidh, batches);
        if (batch_count == 0 || length != csidh->parameters.field().encoded_size())
            throw Error(ISOFORGE_WRONG_LENGTH);
        BulkCall call(*csidh, {batches, batch_count});
        for (std::size_t first = 0; first < jobs; first += jobs_at_once) {
            core::require_pointers(statuses);
            body(call, first, std::span(statuses + first, std::min(jobs_at_once, jobs - first)));
        }
    });
}

}  // namespace
}  // namespace isoforge::csidh

isoforge_status isoforge_csidh_validate_many(isoforge_csidh* csidh, isoforge_batch* const* batches,
                                             size_t batch_count, const uint8_t* keys, size_t length,
                                             isoforge_status* statuses, size_t jobs) {
    using namespace isoforge::csidh;
    return in_bulk(csidh, batches, batch_count, length, statuses, jobs,
                   [&](BulkCall& call, std::size_t first, std::span<isoforge_status> part) {
                       isoforge::core::require_pointers(keys);
                       call.validate({keys + first * length, part.size() * length}, part);
                   });
}

isoforge_status isoforge_csidh_act_many(isoforge_csidh* csidh, isoforge_batch* const* batches,
                                        size_t batch_count, uint8_t* results, const uint8_t* keys,
                                        size_t length, const int16_t* secrets, size_t count,
                                        isoforge_status* statuses, size_t jobs) {
    using namespace isoforge::csidh;
    if (csidh != nullptr && count != isoforge_csidh_prime_count(csidh)) return ISOFORGE_WRONG_LENGTH;
    return in_bulk(csidh, batches, batch_count, length, statuses, jobs,
                   [&](BulkCall& call, std::size_t first, std::span<isoforge_status> part) {
                       isoforge::core::require_pointers(results, secrets);
                       const ConstBytes own_keys =
                           keys != nullptr ? ConstBytes(keys + first * length, part.size() * length)
                                           : ConstBytes();
                       keys != nullptr ? call.validate(own_keys, part)
                                       : static_cast<void>(std::ranges::fill(part, ISOFORGE_OK));
                       call.act({results + first * length, part.size() * length}, own_keys,
                                {secrets + first * count, part.size() * count}, part);
                   });
}
