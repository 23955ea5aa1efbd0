#include "host/library/push/vector_arithmetic.hpp"

namespace isoforge::core {
namespace {

const std::byte* tiles_at(FormulaRecorder::Place place) { return static_cast<const std::byte*>(place.tiles); }

}  // namespace

VectorArithmetic::VectorArithmetic(Batch& batch, std::size_t length)
    : FormulaRecorder([this](std::span<const Step> steps) { run(steps); }),
      batch_(batch),
      length_(length),
      running_value_(batch.engine(), batch.layout().tiles_for(length)),
      zero_(allocate()),
      gap_(allocate()) {
    ISOFORGE_CHECK(length > 0);
    const std::size_t size = batch.field().encoded_size();
    std::vector<std::uint8_t> ones(length * size);
    for (std::size_t at = 0; at < ones.size(); at += size) ones[at] = 1;
    one_ = load(ones);
}

FormulaRecorder::Place VectorArithmetic::allocate() const {
    return {vectors_.emplace_back(batch_, length_).tiles().data()};
}

FormulaRecorder::Place VectorArithmetic::load(Bytes bytes) const {
    const Place place = allocate();
    vectors_.back().load(bytes);
    return place;
}

void VectorArithmetic::store(std::span<std::uint8_t> bytes, const Place* a) const {
    ISOFORGE_CHECK(bytes.size() == length_ * batch_.field().encoded_size());
    flush();
    const PendingWrites writes(batch_.engine());
    batch_.engine().write(bytes.data(), batch_.canonical(length_), tiles_at(*a));
    writes.finish();
}

void VectorArithmetic::run(std::span<const Step> steps) const {
    batch_.engine().run(running_value_.data(), tiles_at(zero_), running_value_.count(), steps);
}

FormulaRecorder::Place VectorArithmetic::is_zero(const Place* a) const {
    flush();
    const Place mask = allocate();
    batch_.engine().replace_zeros(vectors_.back().tiles().data(), tiles_at(zero_), tiles_at(*a),
                                  tiles_at(one_), running_value_.count());
    return mask;
}

// a - b where the condition holds, and zero elsewhere.
void VectorArithmetic::set_masked_gap(const Place* a, const Place* b, Place condition) const {
    sub(&gap_, a, b);
    mul(&gap_, &gap_, &condition);
}

void VectorArithmetic::select(const Place* r, const Place* a, const Place* b, Place condition) const {
    set_masked_gap(a, b, condition);
    add(r, b, &gap_);
}

void VectorArithmetic::swap_if(const Place* a, const Place* b, Place condition) const {
    set_masked_gap(a, b, condition);
    add(b, b, &gap_);
    sub(a, a, &gap_);
}

}  // namespace isoforge::core
