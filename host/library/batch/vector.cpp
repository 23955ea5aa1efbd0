#include "host/library/batch/batch.hpp"

namespace isoforge::core {
namespace {

constexpr std::size_t max_width = 1024;

}  // namespace

Vector::Vector(Batch& batch, std::size_t length)
    : batch_(batch), length_(length), tiles_(batch.engine(), batch.layout().tiles_for(length)) {
    if (length > 0) batch.engine().clear(tiles_.data(), tiles_.count());
}

void Vector::load(Bytes bytes) {
    batch_.check_canonical(bytes, length_);
    if (length_ > 0) batch_.engine().read(tiles_.data(), bytes.data(), batch_.canonical(length_));
}

void Vector::store(std::span<std::uint8_t> bytes) const {
    const std::size_t needed = length_ * batch_.field().encoded_size();
    if (bytes.size() != needed) {
        throw Error(ISOFORGE_WRONG_LENGTH, "the vector takes " + std::to_string(needed) + " bytes, not " +
                                               std::to_string(bytes.size()));
    }
    const PendingWrites writes(batch_.engine());
    if (length_ > 0) batch_.engine().write(bytes.data(), batch_.canonical(length_), tiles_.data());
    writes.finish();
}

void Vector::import_words(const std::uint32_t* words, std::size_t width) {
    const Plain plain = device_words(width);
    if (length_ == 0) return;
    const auto* values = reinterpret_cast<const std::uint8_t*>(words);
    if (const auto value = batch_.engine().find_unreduced(values, plain)) {
        throw UnreducedElement(*value / batch_.field().degree(), "");
    }
    batch_.engine().read(tiles_.data(), values, plain);
}

void Vector::export_words(std::uint32_t* words, std::size_t width) const {
    const Plain plain = device_words(width);
    if (length_ > 0) batch_.engine().write(reinterpret_cast<std::uint8_t*>(words), plain, tiles_.data());
}

void Vector::compute(isoforge_operation operation, const Vector& a, const Vector& b) {
    check_matches(a);
    check_matches(b);
    batch_.compute(operation, tiles_.data(), a.tiles_.data(), {.tiles = b.tiles_.data()}, tiles_.count());
}

void Vector::compute(isoforge_operation operation, const Vector& a, Bytes b) {
    check_matches(a);
    if (operation == ISOFORGE_OPERATION_SCALE) batch_.check_canonical(b, 1, " of the factor");
    batch_.compute(operation, tiles_.data(), a.tiles_.data(), {.bytes = b}, tiles_.count());
}

void Vector::add_constant(const Vector& a, Bytes value) {
    check_matches(a);
    batch_.add_constant(tiles_.data(), a.tiles_.data(), value, tiles_.count());
}

void Vector::copy(std::size_t to, const Vector& a, std::size_t from, std::size_t count) {
    a.check_belongs_to(batch_);
    for (const auto& [first, length] : {std::pair(to, length_), std::pair(from, a.length_)}) {
        if (first <= length && count <= length - first) continue;
        throw Error(ISOFORGE_WRONG_LENGTH, "a vector of " + std::to_string(length) + " elements has no " +
                                               std::to_string(count) + " from position " +
                                               std::to_string(first));
    }
    if (count == 0) return;
    Engine& engine = batch_.engine();
    if (count == length_ && count == a.length_)
        return engine.run(tiles_.data(), a.tiles_.data(), tiles_.count(), {});
    if (&a != this) return engine.copy_elements(tiles_.data(), to, a.tiles_.data(), from, count);
    const Tiles part(engine, batch_.layout().tiles_for(count));
    engine.copy_elements(part.data(), 0, tiles_.data(), from, count);
    engine.copy_elements(tiles_.data(), to, part.data(), 0, count);
}

void Vector::check_belongs_to(const Batch& batch) const {
    if (&batch_ == &batch) return;
    batch.check_same_field(batch_);
    throw Error(ISOFORGE_MIXED_DEVICES);
}

void Vector::check_matches(const Vector& other) const {
    other.check_belongs_to(batch_);
    if (length_ != other.length_) {
        throw Error(ISOFORGE_UNEQUAL_LENGTHS, "the vectors have unequal lengths: " + std::to_string(length_) +
                                                  " and " + std::to_string(other.length_));
    }
}

Plain Vector::device_words(std::size_t width) const {
    const std::size_t least = (batch_.field().modulus_bits() + 31) / 32;
    if (width < least || width > max_width) {
        throw Error(ISOFORGE_WRONG_LENGTH, "the width must be from " + std::to_string(least) + " to " +
                                               std::to_string(max_width) + " words, not " +
                                               std::to_string(width));
    }
    return {length_, width * sizeof(std::uint32_t), true};
}

}  // namespace isoforge::core
