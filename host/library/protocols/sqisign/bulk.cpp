#include "host/library/protocols/sqisign/bulk.hpp"

#include <algorithm>

namespace isoforge::sqisign {
namespace {

// The steps of a challenge that are left to each signature. Hardly an honest one goes back further.
constexpr std::uint32_t challenge_tail = 4;
// The widest lanes. With fewer than half of that many signatures they do not pay.
constexpr std::size_t signatures_in_a_tile = 8;

// From A and `points` x to those of the points doubled `times` times, none of which may be infinity.
Program doubling_program(const Field& field, std::size_t points, std::uint32_t times) {
    Element quarter = field.element(4);
    field.invert(quarter, quarter);
    Program program(field);
    const Program::Element a24 = (program.input() + 2) * program.constant(field.encode(quarter));
    for (std::size_t i = 0; i < points; ++i) {
        Program::Element x = program.input();
        Program::Element z = program.constant(1);
        for ([[maybe_unused]] const auto turn : program.loop(times)) {
            const Program::Element ss = square(x + z);
            const Program::Element dd = square(x - z);
            const Program::Element four_xz = ss - dd;
            x = ss * dd;
            z = four_xz * (dd + a24 * four_xz);
        }
        program.require(~is_zero(z), ISOFORGE_WRONG_ORDER);
        program.output_quotient(x, z);
    }
    program.finish();
    return program;
}

// On these primes AVX2 takes 1.05 to 1.2 times as long as the field's kernels, on Zen 5.
std::optional<Batch> batch_if_faster(const Field& field, isoforge_lanes lanes) try {
    if (lanes == ISOFORGE_LANES_AVX2) return std::nullopt;
    return Batch(field, {}, {.lanes = lanes == ISOFORGE_LANES_AUTO ? ISOFORGE_LANES_AVX512_IFMA : lanes});
} catch (const Error& error) {
    if (error.status() != ISOFORGE_NO_SUCH_LANES) throw;
    return std::nullopt;
}

}  // namespace

LanePrograms::LanePrograms(const Field& field, const SecurityLevel& level)
    : ladder(Program::ladder3(field, level.challenge_bits())),
      clear_tail(doubling_program(field, 1, challenge_tail)),
      chain(Program::chain(field, std::array{PrimePower{2, level.two_power - challenge_tail}}, 2)),
      shorten_basis(doubling_program(field, 3, level.challenge_bits() - 2)) {}

LaneVerifier::LaneVerifier(const Field& field, const SecurityLevel& level, const LanePrograms& programs,
                           isoforge_lanes lanes)
    : f_(field),
      curves_(f_),
      level_(level),
      programs_(programs),
      batch_(batch_if_faster(f_, lanes)),
      plain_(f_, level, {.lanes = lanes}),
      claims_(max_jobs, Claim(f_, level)),
      x_(f_),
      generator_(f_),
      kernel_(f_),
      codomain_(f_) {}

void LaneVerifier::verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs) {
    is_in_lanes_.assign(jobs.size(), false);
    if (batch_ && 2 * jobs.size() >= signatures_in_a_tile) {
        open(jobs);
        walk_challenges();
        find_bases(challenge_half);
        find_bases(auxiliary_half);
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (is_in_lanes_[i]) {
            statuses[i] = plain_.accepts_response(claims_[i]) ? ISOFORGE_OK : ISOFORGE_INVALID_SIGNATURE;
        } else {
            statuses[i] = plain_.verify(jobs[i]);
        }
    }
}

void LaneVerifier::open(std::span<const isoforge_sqisign_job> jobs) {
    const std::size_t challenge_bytes = (level_.challenge_bits() + 7) / 8;
    challenges_.resize(jobs.size() * challenge_bytes);
    coefficients_.resize(jobs.size() * f_.encoded_size());
    for (Column& xs : xs_) xs.resize(coefficients_.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        Claim& claim = claims_[i];
        is_in_lanes_[i] =
            claim.open(jobs[i]) == ISOFORGE_OK && claim.signature().backtracking <= challenge_tail;
        if (!is_in_lanes_[i]) continue;
        std::copy_n(claim.signature().challenge.begin(), challenge_bytes, &challenges_[i * challenge_bytes]);
        write_basis(i, challenge_half, claim.key());
    }
}

// The chain also pushes (0, 0), which goes to infinity if it is in the kernel.
void LaneVerifier::walk_challenges() {
    auto& [generators, kernels, origins] = xs_;
    Column invariants(generators.size());
    Column is_infinite(is_in_lanes_.size());
    Column has_origin(is_in_lanes_.size());
    run(programs_.ladder, {generators, is_infinite}, {coefficients_, xs_[0], xs_[1], xs_[2], challenges_});
    run(programs_.clear_tail, {kernels}, {coefficients_, generators});
    std::ranges::fill(origins, 0);
    run(programs_.chain, {coefficients_, invariants, generators, is_infinite, origins, has_origin},
        {coefficients_, kernels, generators, origins});
    for (std::size_t i = 0; i < is_in_lanes_.size(); ++i) {
        if (has_origin[i] != 0) is_in_lanes_[i] = false;
        if (is_in_lanes_[i]) finish_challenge(i);
    }
}

void LaneVerifier::finish_challenge(std::size_t job) {
    f_.decode(x_, cell(coefficients_, job));
    throw_if_failed(isoforge_curve_set(f_, codomain_, x_));
    read_point(generator_, xs_[0], job);
    for (std::uint32_t left = challenge_tail; left > claims_[job].signature().backtracking; --left) {
        curves_.copy(kernel_, generator_);
        for (std::uint32_t i = 1; i < left; ++i) curves_.xdbl(kernel_, kernel_, codomain_);
        two_isogeny(f_, codomain_, kernel_, generator_, 1);
    }
    claims_[job].set_challenge_curve(codomain_);
}

void LaneVerifier::find_bases(ResponseHalf half) {
    for (std::size_t i = 0; i < is_in_lanes_.size(); ++i) {
        is_in_lanes_[i] = is_in_lanes_[i] && claims_[i].find_basis(half, level_.two_power);
        if (is_in_lanes_[i]) write_basis(i, half, claims_[i].curve(half));
    }
    run(programs_.shorten_basis, {xs_[0], xs_[1], xs_[2]}, {coefficients_, xs_[0], xs_[1], xs_[2]});
    for (std::size_t i = 0; i < is_in_lanes_.size(); ++i) {
        if (!is_in_lanes_[i]) continue;
        Claim& claim = claims_[i];
        for (std::size_t k = 0; k < xs_.size(); ++k) {
            isoforge_point* const point = claim.basis(half, k);
            read_point(point, xs_[k], i);
            for (std::uint32_t bits = level_.response_bits + 2; bits > claim.torsion_bits(half); --bits)
                curves_.xdbl(point, point, claim.curve(half));
        }
        is_in_lanes_[i] = claim.lift_basis(half);
    }
}

void LaneVerifier::run(const Program& program, const std::vector<Program::Output>& outputs,
                       const std::vector<Program::Input>& inputs) {
    std::vector<isoforge_status> statuses(is_in_lanes_.size());
    program.run(*batch_, outputs, inputs, statuses.size(), statuses);
    for (std::size_t i = 0; i < statuses.size(); ++i) {
        if (statuses[i] != ISOFORGE_OK) is_in_lanes_[i] = false;
    }
}

void LaneVerifier::write_basis(std::size_t job, ResponseHalf half, const isoforge_curve* curve) {
    isoforge_curve_coefficient(f_, x_, curve);
    f_.encode(cell(coefficients_, job), x_);
    for (std::size_t k = 0; k < xs_.size(); ++k) {
        if (!curves_.x(x_, claims_[job].basis(half, k))) is_in_lanes_[job] = false;
        f_.encode(cell(xs_[k], job), x_);
    }
}

void LaneVerifier::read_point(isoforge_point* r, const Column& xs, std::size_t job) {
    f_.decode(x_, std::span(xs).subspan(job * f_.encoded_size(), f_.encoded_size()));
    isoforge_point_set(f_, r, x_);
}

std::span<std::uint8_t> LaneVerifier::cell(Column& column, std::size_t job) const {
    return std::span(column).subspan(job * f_.encoded_size(), f_.encoded_size());
}

BulkVerifier::BulkVerifier(const Field& field, const SecurityLevel& level, const SqisignOptions& options)
    : programs_(field, level) {
    while (workers_.size() < std::min(options.threads, core::available_cores()))
        workers_.emplace_back(field, level, programs_, options.lanes);
}

// A short list is cut finer, so that every thread gets some.
void BulkVerifier::verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs) {
    const std::size_t tiles = jobs.size() / (signatures_in_a_tile * workers_.size());
    const std::size_t share = tiles == 0 ? jobs.size() / workers_.size() + 1
                                         : std::min(tiles * signatures_in_a_tile, LaneVerifier::max_jobs);
    core::for_each_index((jobs.size() + share - 1) / share, static_cast<unsigned>(workers_.size()),
                         [&](std::size_t index, unsigned thread) {
                             const std::size_t count = std::min(share, jobs.size() - index * share);
                             workers_[thread].verify(statuses.subspan(index * share, count),
                                                     jobs.subspan(index * share, count));
                         });
}

}  // namespace isoforge::sqisign
