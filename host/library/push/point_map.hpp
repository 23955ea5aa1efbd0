#pragma once

#include <map>

#include "host/library/batch/batch.hpp"
#include "host/library/batch/recorder.hpp"
#include "host/library/chain/chain.hpp"

namespace isoforge::core {

// What an isogeny does to points, as data that any batch over its field can run. It is a copy, which a later
// walk or kernel leaves alone. Failures are thrown as Error.
class PointMap {
public:
    explicit PointMap(const Chain& chain);
    explicit PointMap(const Isogeny& isogeny);

    // `images` may be `points`.
    void push(Batch& batch, Limb* images, const Limb* points, std::size_t count) const;

    // How many steps of each Action a point takes.
    [[nodiscard]] std::map<Action, std::size_t> count_steps() const;

private:
    void append(const Isogeny& isogeny);
    void append(StepShape shape, const Limb* constants);

    // The point is in the first two of the registers, which are `stride` bytes apart.
    void record(const std::byte* registers, std::size_t stride, const std::byte* constants,
                const Layout& layout, FormulaRecorder::Sink sink) const;

    const Field& f_;
    std::vector<StepShape> shapes_;
    std::vector<std::uint8_t> constants_;  // canonical
};

}  // namespace isoforge::core
