#pragma once

#include "host/library/batch/lanes/lane_field.hpp"
#include "host/library/chain/link.hpp"
#include "host/library/schedule/steps.hpp"

namespace isoforge::core {

// Pushes several points at once, one in each vector lane. Every `scratch` holds scratch_limbs(), and starts
// on a cache line.
class LaneEvaluator {
public:
    // Past this degree, the constants of a step outgrow the cache when they fill every lane.
    static constexpr std::uint32_t max_degree = 64;
    static bool suits(const Link& link) { return link.degree() <= max_degree && link.has_constants(); }

    // For steps of at most this degree.
    LaneEvaluator(const Field& field, isoforge_lanes kind, std::uint32_t degree);

    [[nodiscard]] const char* name() const { return lanes_.name(); }
    [[nodiscard]] std::size_t width() const { return lanes_.lanes(); }
    // This many points share the conversion of a step's constants.
    [[nodiscard]] std::size_t block() const { return tiles_in_a_block * width(); }
    [[nodiscard]] std::size_t scratch_limbs() const;

    // Up to width() points, each through a link of its own. The links have one shape.
    void evaluate(std::span<const Evaluation> evaluations, std::span<const Link> links,
                  Scratch scratch) const;
    // Up to block() points through all of these links. They stay in the lanes from the first to the last.
    void evaluate(Limb* images, const Limb* points, std::size_t count, std::span<const Link> links,
                  Scratch scratch) const;
    // The arithmetic of one tile alone, to be timed.
    void rehearse(StepShape shape, Scratch scratch) const;

private:
    static constexpr std::size_t tiles_in_a_block = 16;

    // `elements` tiles in a row, where lane i comes from or goes to the elements at place(i).
    template <class Place>
    void load(Limb* tiles, std::size_t elements, std::size_t count, Place place, Scratch scratch) const;
    template <class Place>
    void store(const Limb* tiles, std::size_t count, Place place, Scratch scratch) const;
    void evaluate_tile(Limb* point, StepShape shape, const Limb* constants, Scratch scratch) const;

    const Field& f_;
    LaneField lanes_;
    std::size_t most_constants_;
};

}  // namespace isoforge::core
