#include "host/finder/moduli/scan.hpp"

#include <omp.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <utility>

#include "host/finder/moduli/stretch_sieve.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "host/library/parallel/loops.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/primes.hpp"

namespace isoforge::moduli {
namespace {

// The logarithms of the longest block fill 1 MiB. The first are short, since the score to beat rises fast.
constexpr std::uint64_t shortest_block = 1 << 12;
constexpr std::uint64_t longest_block = 1 << 18;

// Whether `name` is a whole word of the text.
bool names_variable(std::string_view text, std::string_view name) {
    const std::string plain = plain_text(text) + ' ';
    for (std::size_t at = plain.find(name); !name.empty() && at != plain.npos;
         at = plain.find(name, at + 1)) {
        if ((at == 0 || !is_letter(plain[at - 1])) && !is_word_character(plain[at + name.size()]))
            return true;
    }
    return false;
}

// Also puts the ranges in that order.
std::vector<std::string> variables_of(ScanRequest& request) {
    std::vector<std::string> names = Expression(request.form).variables();
    for (const Variable& range : request.ranges) {
        if (std::ranges::count(request.ranges, range.name, &Variable::name) > 1)
            throw InputError("{} has two ranges", excerpt(range.name));
        if (std::ranges::count(names, range.name) > 0) continue;
        const auto names_it = [&](const std::string& text) { return names_variable(text, range.name); };
        if (std::ranges::none_of(request.ranges, names_it, &Variable::values) &&
            std::ranges::none_of(request.conditions, names_it))
            throw InputError("the form has no variable {}", excerpt(range.name));
        names.push_back(range.name);
    }
    for (const std::string& name : names) {
        if (std::ranges::count(request.ranges, name, &Variable::name) == 0)
            throw InputError("the variable {0} has no range; add --range {0}=LO:HI", name);
    }
    std::ranges::sort(request.ranges, {},
                      [&](const Variable& range) { return std::ranges::find(names, range.name); });
    return names;
}

bool record(Scan::Tally& tally, bool has_passed) {
    ++(has_passed ? tally.passed : tally.failed);
    return has_passed;
}

}  // namespace

// Takes one combination through the checks, the cheapest first.
class Scan::Examiner {
public:
    Examiner(const Scan& scan, const std::atomic<bool>& stop)
        : values(scan.variables_.size() + 1),
          counts{.conditions = std::vector<Tally>(scan.conditions_.size())},
          scan_(scan),
          stop_(stop) {}

    std::optional<Shape> prime() {
        postponed_.clear();
        if (!passes_cheap_conditions(0, scan_.conditions_without_p_) || !evaluate_form() ||
            !has_wanted_length() ||
            !passes_cheap_conditions(scan_.conditions_without_p_, scan_.conditions_.size()) ||
            !is_probable_prime(values.back(), stop_))
            return std::nullopt;
        for (const std::size_t i : postponed_) {
            if (!record(counts.conditions[i], scan_.conditions_[i].holds(values))) return std::nullopt;
        }
        // A large prime in a neighbour of p mostly comes up in the form.
        Shape shape = Shape::of(values.back(), scan_.request_.filters.word_bits,
                                scan_.typed_form_.parts(values), Factoring::quick);
        shape.values.assign(values.begin(), values.end() - 1);
        return shape;
    }

    std::vector<Integer> values;  // of the variables, and then p
    Counts counts;

private:
    bool passes_cheap_conditions(std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            const std::optional<bool> holds = scan_.conditions_[i].holds_if_cheap(values);
            if (!holds) postponed_.push_back(i);
            if (holds && !record(counts.conditions[i], *holds)) return false;
        }
        return true;
    }

    bool evaluate_form() {
        const bool is_integer = scan_.form_.value_at(value_, values) && value_.get_den() == 1;
        counts.not_integers += is_integer ? 0 : 1;
        values.back().swap(value_.get_num());
        return is_integer;
    }

    bool has_wanted_length() {
        if (values.back() < 3) return false;
        const unsigned bits = bit_length(values.back());
        const ScanRequest& request = scan_.request_;
        const bool is_in_range = !request.bits || (bits >= request.bits->least && bits <= request.bits->most);
        if (is_in_range && bits > max_modulus_bits) {
            throw InputError("the form reaches {} bits, and a modulus has at most {}; bound it with --bits",
                             bits, max_modulus_bits);
        }
        return record(counts.lengths,
                      is_in_range && -bits % request.filters.word_bits >= request.filters.spare_bits);
    }

    const Scan& scan_;
    const std::atomic<bool>& stop_;
    mpq_class value_;
    std::vector<std::size_t> postponed_;  // conditions that cost more than the test of p
};

// The sieves of the stretches that threads are at. The first thread to come builds them for all.
class Scan::Sieves {
public:
    struct OfStretch {
        std::once_flag built;
        std::vector<std::optional<StretchSieve>> by_value;  // as sievable_values() has them
    };

    Sieves(const Scan& scan, const std::atomic<bool>& stop) : scan_(scan), stop_(stop) {}

    std::shared_ptr<const OfStretch> of(const Combinations::Stretch& stretch,
                                        std::span<const Integer> values) {
        const std::shared_ptr<OfStretch> sieves = entry_of(stretch.start);
        std::call_once(sieves->built, [&] {
            const std::vector<RationalPolynomial> variables = scan_.polynomials(values, stretch);
            for (const Expression* value : scan_.sievable_values()) {
                std::optional<StretchSieve>& sieve = sieves->by_value.emplace_back();
                if (value == nullptr) continue;
                const auto calls = StretchSieve::calls_in(*value, variables, stretch.length);
                if (!calls.empty()) sieve.emplace(*value, calls, stretch.length, stop_);
            }
        });
        return sieves;
    }

private:
    std::shared_ptr<OfStretch> entry_of(std::uint64_t start) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(
            in_use_, [&](const auto& entry) { return entry.first < start && entry.second.use_count() == 1; });
        std::shared_ptr<OfStretch>& entry = in_use_[start];
        if (!entry) entry = std::make_shared<OfStretch>();
        return entry;
    }

    const Scan& scan_;
    const std::atomic<bool>& stop_;
    std::mutex mutex_;
    std::map<std::uint64_t, std::shared_ptr<OfStretch>> in_use_;
};

// Goes through consecutive combinations, a block of one stretch at a time.
class Scan::Walker {
public:
    // `sieves` may be null.
    Walker(const Scan& scan, Sieves* sieves, Ranking& ranking, const std::atomic<bool>& stop)
        : scan_(scan), sieves_(sieves), ranking_(ranking), stop_(stop), examiner_(scan, stop) {}

    Counts walk(std::uint64_t index, std::uint64_t end) {
        for (; index < end && !stop_; index += length_) {
            scan_.combinations_.locate(index, examiner_.values, stretch_);
            block_.first = index - stretch_.start;
            length_ =
                std::min({end - index, stretch_.length - block_.first, std::max(index, shortest_block)});
            block_.offsets.resize(length_);
            std::iota(block_.offsets.begin(), block_.offsets.end(), 0);
            if (sieves_ != nullptr) sieve_block();
            examiner_.counts.tried += examine_block();
        }
        return std::move(examiner_.counts);
    }

private:
    void step_to(std::uint64_t offset) {
        const std::optional<std::size_t> stepping = scan_.combinations_.stepping_variable();
        if (!stepping) return;
        Integer& value = examiner_.values[*stepping];
        value = stretch_.first;
        mpz_addmul_ui(value.get_mpz_t(), stretch_.step.get_mpz_t(), block_.first + offset);
    }

    void bound_variables() {
        const std::span<const Integer> values(examiner_.values.data(), scan_.variables_.size());
        block_.variables.clear();
        step_to(0);
        for (const Integer& value : values) block_.variables.emplace_back(Bounds{value, value});
        step_to(length_ - 1);
        for (std::size_t i = 0; i < values.size(); ++i) block_.variables[i].value().most = values[i];
        block_.variables.push_back(scan_.form_.bounds_at(block_.variables));
        if (const Expression* score = scan_.criterion_.expression())
            block_.variables.resize(score->variables().size());
    }

    void sieve_block() {
        const auto sieves = sieves_->of(stretch_, examiner_.values);
        if (stop_) return;
        bound_variables();
        for (std::size_t i = 0; i < scan_.conditions_.size(); ++i) {
            const std::optional<StretchSieve>& sieve = sieves->by_value[i];
            const std::size_t before = block_.offsets.size();
            if (sieve)
                sieve->strike(block_, [&](const Bounds& b) { return scan_.conditions_[i].accepts_some(b); });
            examiner_.counts.conditions[i].failed += before - block_.offsets.size();
        }
        const std::optional<StretchSieve>& by_score = sieves->by_value.back();
        if (const std::optional<mpq_class> to_beat = ranking_.score_to_beat(); by_score && to_beat)
            by_score->strike(block_, [&](const Bounds& scores) { return scores.least <= *to_beat; });
    }

    // Returns how far it came.
    std::uint64_t examine_block() {
        for (const std::uint32_t offset : block_.offsets) {
            step_to(offset);
            if (auto prime = examiner_.prime()) ranking_.admit(std::move(*prime));
            if (stop_) return offset;  // perhaps in the middle of that test
        }
        return length_;
    }

    const Scan& scan_;
    Sieves* sieves_;
    Ranking& ranking_;
    const std::atomic<bool>& stop_;
    Examiner examiner_;
    Combinations::Stretch stretch_;
    StretchSieve::Block block_{};
    std::uint64_t length_ = 0;  // of that block
};

Scan::Scan(ScanRequest request)
    : request_(std::move(request)),
      variables_(variables_of(request_)),
      typed_form_(request_.form),
      form_(typed_form_.over(variables_)),
      combinations_(request_.ranges),
      criterion_(request_.order, variables_) {
    read_conditions();
}

void Scan::read_conditions() {
    std::vector<std::string> names = variables_;
    names.emplace_back("p");
    std::vector<std::optional<Bounds>> bounds = combinations_.bounds();
    bounds.push_back(form_.bounds_at(bounds));

    std::vector<std::string> texts = combinations_.conditions();
    texts.insert(texts.end(), request_.conditions.begin(), request_.conditions.end());
    for (const std::string& text : texts) {
        for (Condition& condition : Condition::parts_of(text, names)) {
            if (!condition.may_hold(bounds)) {
                throw InputError("the condition {} is never true within the ranges; change it, or widen them",
                                 excerpt(condition.text()));
            }
            const std::size_t place =
                condition.uses(variables_.size()) ? conditions_.size() : conditions_without_p_++;
            conditions_.insert(conditions_.begin() + static_cast<std::ptrdiff_t>(place),
                               std::move(condition));
        }
    }
}

std::vector<const Expression*> Scan::sievable_values() const {
    std::vector<const Expression*> values(conditions_.size());
    std::ranges::transform(conditions_, values.begin(), &Condition::difference);
    values.push_back(request_.top < candidates() ? criterion_.expression() : nullptr);
    return values;
}

std::vector<RationalPolynomial> Scan::polynomials(std::span<const Integer> values,
                                                  const Combinations::Stretch& stretch) const {
    std::vector<RationalPolynomial> all;
    all.reserve(variables_.size() + 1);
    for (std::size_t i = 0; i < variables_.size(); ++i) {
        all.push_back(i == combinations_.stepping_variable() ? RationalPolynomial{stretch.first, stretch.step}
                                                             : RationalPolynomial{values[i]});
    }
    if (std::optional<RationalPolynomial> p = form_.polynomial_at(all)) all.push_back(std::move(*p));
    return all;
}

// One stretch stands for all: a wrong answer costs only time.
bool Scan::is_sieved() const {
    std::vector<Integer> values(variables_.size());
    Combinations::Stretch stretch;
    combinations_.locate(candidates() / 2, values, stretch);
    return std::ranges::any_of(sievable_values(), [&](const Expression* value) {
        return value != nullptr && !value->calls_of("smooth").empty() &&
               !StretchSieve::calls_in(*value, polynomials(values, stretch), stretch.length).empty();
    });
}

std::optional<double> Scan::predict_seconds(unsigned threads, const std::atomic<bool>& stop) const {
    if (is_sieved()) return std::nullopt;
    constexpr double trial_seconds = 0.1;
    const std::uint64_t most_trials = candidates() / 50;
    std::mt19937_64 random(1);
    Examiner examiner(*this, stop);
    Combinations::Stretch stretch;
    const double start = omp_get_wtime();
    std::uint64_t trials = 0;
    for (; trials <= most_trials && omp_get_wtime() - start < trial_seconds; ++trials) {
        combinations_.locate(random() % candidates(), examiner.values, stretch);
        examiner.prime();
    }
    return (omp_get_wtime() - start) / trials * candidates() / threads;
}

void Scan::Counts::add(const Counts& other) {
    const auto add_to = [](Tally& sum, Tally tally) {
        sum = {sum.passed + tally.passed, sum.failed + tally.failed};
    };
    tried += other.tried;
    not_integers += other.not_integers;
    add_to(lengths, other.lengths);
    conditions.resize(other.conditions.size());
    for (std::size_t i = 0; i < conditions.size(); ++i) add_to(conditions[i], other.conditions[i]);
}

Scan::Counts Scan::run(Ranking& ranking, unsigned threads, const std::atomic<bool>& stop,
                       const std::function<void(std::uint64_t)>& on_progress) const {
    const bool sieving = is_sieved();
    const std::uint64_t chunk = sieving
                                    ? std::clamp(candidates() / (4 * threads), shortest_block, longest_block)
                                    : std::clamp<std::uint64_t>(candidates() / (64 * threads), 1, 256);
    Sieves sieves(*this, stop);
    Counts total;
    std::mutex reporting;
    const auto try_chunk = [&](std::size_t number, unsigned /*thread*/) {
        const Counts counts = Walker(*this, sieving ? &sieves : nullptr, ranking, stop)
                                  .walk(number * chunk, std::min((number + 1) * chunk, candidates()));
        const std::scoped_lock lock(reporting);
        total.add(counts);
        on_progress(total.tried);
    };
    core::for_each_index((candidates() + chunk - 1) / chunk, threads, try_chunk, stop);
    return total;
}

std::optional<std::string> Scan::obstacle(const Counts& counts) const {
    if (counts.tried < candidates()) return std::nullopt;
    const auto stopped_all = [](Tally tally) { return tally.passed == 0 && tally.failed > 0; };
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
        if (!stopped_all(counts.conditions[i])) continue;
        const std::uint64_t failed = counts.conditions[i].failed;
        return fmt::format("the condition {} is never true, in {} candidates{}",
                           excerpt(conditions_[i].text()), failed,
                           failed < candidates() ? " that the other checks left" : "");
    }
    if (stopped_all(counts.lengths))
        return "no candidate has the length and the spare bits that were asked for";
    return std::nullopt;
}

}  // namespace isoforge::moduli
