// Many signatures at once. The challenge's ladder and chain and the doublings of the bases, which are most of
// the work on curves, run as programs with a signature in each lane. The chain of surfaces fills the lanes by
// itself.
#pragma once

#include <deque>
#include <isoforge/program.hpp>
#include <optional>

#include "host/library/protocols/sqisign/verifier.hpp"

namespace isoforge::sqisign {

// Lanes share one instruction stream, so these do what every usual signature needs, and leave the few steps
// by which they differ.
struct LanePrograms {
    LanePrograms(const Field& field, const SecurityLevel& level);

    Program ladder;         // to the generator K of the challenge
    Program clear_tail;     // from K to the kernel of the chain
    Program chain;          // all but the last steps
    Program shorten_basis;  // to the order that the longest response needs
};

// What one thread verifies with. Where anything goes wrong before the response, the plain verifier gives the
// verdict, so the lanes need no checks of their own.
class LaneVerifier {
public:
    // Four tiles of the widest lanes, over which a program's own inversion is spread.
    static constexpr std::size_t max_jobs = 32;

    LaneVerifier(const Field& field, const SecurityLevel& level, const LanePrograms& programs,
                 isoforge_lanes lanes);

    void verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs);

private:
    using Column = std::vector<std::uint8_t>;

    void open(std::span<const isoforge_sqisign_job> jobs);
    void walk_challenges();
    void finish_challenge(std::size_t job);
    void find_bases(ResponseHalf half);

    // A job that fails leaves the lanes.
    void run(const Program& program, const std::vector<Program::Output>& outputs,
             const std::vector<Program::Input>& inputs);
    void write_basis(std::size_t job, ResponseHalf half, const isoforge_curve* curve);
    void read_point(isoforge_point* r, const Column& xs, std::size_t job);
    [[nodiscard]] std::span<std::uint8_t> cell(Column& column, std::size_t job) const;

    Field f_;
    Curves curves_;
    const SecurityLevel& level_;
    const LanePrograms& programs_;
    std::optional<Batch> batch_;  // none where the lanes do not pay
    Verifier plain_;
    std::vector<Claim> claims_;
    std::vector<bool> is_in_lanes_;  // for each of the jobs at hand
    Column coefficients_, challenges_;
    std::array<Column, 3> xs_;
    Element x_;
    Point generator_, kernel_;
    Curve codomain_;
};

class BulkVerifier {
public:
    BulkVerifier(const Field& field, const SecurityLevel& level, const SqisignOptions& options);

    void verify(std::span<isoforge_status> statuses, std::span<const isoforge_sqisign_job> jobs);

private:
    LanePrograms programs_;
    std::deque<LaneVerifier> workers_;
};

}  // namespace isoforge::sqisign
