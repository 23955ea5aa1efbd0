#pragma once

#include <deque>

#include "host/library/batch/batch.hpp"
#include "host/library/push/recorder.hpp"

namespace isoforge::core {

// A batch as an arithmetic for the formulas: an element is a vector, on a device or in the CPU's lanes. The
// engines cannot select, so a mask is a vector of zeros and ones, and choosing by it costs a product.
class VectorArithmetic : public FormulaRecorder {
public:
    using Condition = Place;

    VectorArithmetic(Batch& batch, std::size_t length);
    VectorArithmetic(const VectorArithmetic&) = delete;
    VectorArithmetic& operator=(const VectorArithmetic&) = delete;

    // A new vector, of zeros or from canonical bytes. It lasts as long as the arithmetic.
    [[nodiscard]] Place allocate() const;
    [[nodiscard]] Place load(Bytes bytes) const;
    // Runs what has been recorded, and writes canonical bytes.
    void store(std::span<std::uint8_t> bytes, const Place* a) const;

    void set_zero(const Place* r) const { copy(r, &zero_); }
    void set_one(const Place* r) const { copy(r, &one_); }
    [[nodiscard]] Place is_zero(const Place* a) const;
    void select(const Place* r, const Place* a, const Place* b, Place condition) const;
    void swap_if(const Place* a, const Place* b, Place condition) const;

private:
    void run(std::span<const Step> steps) const;
    void set_masked_gap(const Place* a, const Place* b, Place condition) const;

    Batch& batch_;
    std::size_t length_;
    mutable std::deque<Vector> vectors_;
    Tiles running_value_;
    Place zero_;
    Place one_;
    Place gap_;
};

}  // namespace isoforge::core
