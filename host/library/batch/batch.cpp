#include "host/library/batch/batch.hpp"

#include "host/library/batch/lanes/lane_engine.hpp"
#include "host/library/batch/range_check.hpp"

namespace isoforge::core {
namespace {

constexpr unsigned max_threads = 1024;

std::unique_ptr<Engine> open_engine(const Field& field, Device* device, isoforge_batch_options options) {
    if (options.threads > max_threads || options.lanes > ISOFORGE_LANES_PORTABLE_52 ||
        options.specialise > ISOFORGE_SPECIALISE_ALWAYS || (device == nullptr && options.stream != nullptr)) {
        throw Error(ISOFORGE_INVALID_OPTION);
    }
    options.threads = std::max(options.threads, 1U);
    if (device != nullptr) return device->open_engine(field, plan_reduction(field.modulus(), 32), options);
    return open_lane_engine(field, static_cast<isoforge_lanes>(options.lanes), options.threads);
}

}  // namespace

Tiles::Tiles(Engine& engine, std::size_t count) : count_(count) {
    if (count > PTRDIFF_MAX / engine.layout().tile_bytes) throw Error(ISOFORGE_OUT_OF_MEMORY);
    if (count > 0) memory_ = {engine.allocate(count), Release{&engine}};
}

Batch::Batch(const Field& field, Device* device, isoforge_batch_options options)
    : field_(field),
      threads_(options.threads),
      engine_(open_engine(field, device, options)),
      zeros_(*engine_, 1),
      ones_(*engine_, 1) {
    host_elements_.resize(2 * layout().tile_elements * field.limbs());
    engine_->clear(zeros_.data(), 1);
    std::vector<std::uint8_t> ones(layout().tile_elements * field.encoded_size());
    for (std::size_t at = 0; at < ones.size(); at += field.encoded_size()) ones[at] = 1;
    engine_->read(ones_.data(), ones.data(), canonical(layout().tile_elements));
}

void Batch::check_canonical(Bytes bytes, std::size_t elements, const std::string& of) const {
    const std::size_t size = field_.encoded_size();
    if (bytes.size() != elements * size) {
        throw Error(ISOFORGE_WRONG_LENGTH, "got " + std::to_string(bytes.size()) + " bytes" + of + " for " +
                                               std::to_string(elements) + " elements of " +
                                               std::to_string(size) + " bytes each");
    }
    if (const auto value = find_unreduced_on_host(field_, bytes.data(), canonical(elements), threads_)) {
        throw UnreducedElement(*value / field_.degree(), of);
    }
}

void Batch::check_same_field(const Batch& other) const {
    if (field_.degree() != other.field_.degree() ||
        !std::ranges::equal(field_.modulus(), other.field_.modulus())) {
        throw Error(ISOFORGE_MIXED_FIELDS);
    }
}

void Batch::compute(isoforge_operation operation, std::byte* out, const std::byte* a, Operand b,
                    std::size_t tiles) {
    if (tiles == 0) return;
    const auto run = [&](Step step) { engine_->run(out, a, tiles, {&step, 1}); };
    switch (operation) {
        case ISOFORGE_OPERATION_ADD: return run({b.tiles, Action::add});
        case ISOFORGE_OPERATION_SUB: return run({b.tiles, Action::subtract});
        case ISOFORGE_OPERATION_MUL: return run({b.tiles, Action::multiply});
        case ISOFORGE_OPERATION_SQR: return run({.action = Action::square});
        case ISOFORGE_OPERATION_SCALE: {
            std::byte* const factor = borrow(1);
            engine_->read(factor, b.bytes.data(), canonical(1));
            return run({factor, Action::multiply, 0});
        }
        case ISOFORGE_OPERATION_POW_VARTIME: return power(out, a, b.bytes, tiles);
        case ISOFORGE_OPERATION_INVERT: return invert(out, a, tiles);
    }
}

void Batch::add_constant(std::byte* out, const std::byte* a, Bytes value, std::size_t tiles) {
    check_canonical(value, 1, " of the constant");
    if (tiles == 0) return;
    std::byte* const constant = borrow(1);
    engine_->read(constant, value.data(), canonical(1));
    const Step step{constant, a != nullptr ? Action::add : Action::load, 0};
    engine_->run(out, a != nullptr ? a : out, tiles, {&step, 1});
}

void Batch::multiply(std::byte* out, const std::byte* a, const std::byte* b, std::size_t tiles) {
    compute(ISOFORGE_OPERATION_MUL, out, a, {b}, tiles);
}

std::byte* Batch::borrow(std::size_t tiles) {
    if (scratch_.count() < tiles) {
        scratch_ = {};
        scratch_ = Tiles(*engine_, tiles);
    }
    return scratch_.data();
}

}  // namespace isoforge::core
