#include "host/library/push/point_map.hpp"

#include <array>

namespace isoforge::core {
namespace {

// Each register is a vector: X, Z, the formulas' temporaries, and last the running value between launches.
constexpr std::size_t running_register = 2 + step_temporaries;
constexpr std::size_t register_count = running_register + 1;

// Each coordinate of a chunk of points takes this many transfers. With more, the host would wait for one of a
// GPU's six buffers.
constexpr std::size_t transfers_a_chunk = 3;

// The canonical bytes of some points: every X, and from the next whole tile on, every Z.
class Chunk {
public:
    // Zeroing the bytes would take one thread about as long as all the rest takes.
    Chunk(const Batch& batch, std::size_t most_tiles)
        : batch_(&batch),
          bytes_(std::make_unique_for_overwrite<std::uint8_t[]>(2 * coordinate_bytes(most_tiles))) {}

    [[nodiscard]] std::size_t tiles() const { return tiles_; }
    [[nodiscard]] Plain plain() const {
        return batch_->canonical(2 * tiles_ * batch_->layout().tile_elements);
    }
    [[nodiscard]] std::uint8_t* bytes() { return bytes_.get(); }

    void encode(const Limb* points, std::size_t first, std::size_t count) {
        first_ = first;
        count_ = count;
        tiles_ = batch_->layout().tiles_for(count);
        const std::size_t used = count * batch_->field().encoded_size();
        const std::size_t half = coordinate_bytes(tiles_);
        for (std::uint8_t* start : {bytes(), bytes() + half}) std::fill(start + used, start + half, 0);
        each_coordinate(
            [&](std::uint8_t* bytes, std::size_t at) { batch_->field().encode(bytes, points + at); });
    }
    void decode(Limb* points) {
        each_coordinate([&](std::uint8_t* bytes, std::size_t at) {
            static_cast<void>(batch_->field().decode(points + at, bytes));
        });
    }

private:
    [[nodiscard]] std::size_t coordinate_bytes(std::size_t tiles) const {
        return tiles * batch_->layout().tile_elements * batch_->field().encoded_size();
    }

    template <class Visit>
    void each_coordinate(const Visit& visit) {
        constexpr std::size_t grain = 256;
        const Field& f = batch_->field();
        const std::size_t half = coordinate_bytes(tiles_);
        share_out(2 * count_, grain, batch_->threads(), [&](std::size_t first, std::size_t count) {
            for (std::size_t i = first; i < first + count; ++i) {
                visit(&bytes_[i % 2 * half + i / 2 * f.encoded_size()], (2 * first_ + i) * f.limbs());
            }
        });
    }

    const Batch* batch_;
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    std::size_t tiles_ = 0;
    std::unique_ptr<std::uint8_t[]> bytes_;
};

}  // namespace

PointMap::PointMap(const Chain& chain) : f_(chain.field()) {
    for (const Link& link : chain.links()) {
        link.has_constants() ? append(link.shape(), link.constants()) : append(*link.isogeny());
    }
}

PointMap::PointMap(const Isogeny& isogeny) : f_(isogeny.field()) { append(isogeny); }

// Square-root Vélu keeps polynomials for each point, which thousands of points have no room for.
void PointMap::append(const Isogeny& isogeny) {
    const std::uint32_t degree = isogeny.plan().degree;
    if (degree > ISOFORGE_MAX_VELU_DEGREE) {
        throw Error(ISOFORGE_DEGREE_TOO_LARGE,
                    "a GPU takes prime degrees up to 2^20, and not " + std::to_string(degree));
    }
    const StepShape shape{StepShape::velu, degree / 2};
    if (isogeny.plan().baby_steps == 0) return append(shape, isogeny.kernel_points());
    SecretLimbs kernel(shape.constants() * f_.limbs());
    isogeny.all_kernel_points(kernel.data());
    append(shape, kernel.data());
}

void PointMap::append(StepShape shape, const Limb* constants) {
    shapes_.push_back(shape);
    const std::size_t start = constants_.size();
    constants_.resize(start + shape.constants() * f_.encoded_size());
    for (std::size_t i = 0; i < shape.constants(); ++i) {
        f_.encode(&constants_[start + i * f_.encoded_size()], constants + i * f_.limbs());
    }
}

void PointMap::record(const std::byte* registers, std::size_t stride, const std::byte* constants,
                      const Layout& layout, FormulaRecorder::Sink sink) const {
    std::array<FormulaRecorder::Place, running_register> places;
    for (std::size_t i = 0; i < places.size(); ++i) places[i].tiles = registers + i * stride;
    const auto [point, temporaries] = carve<PointView>(
        make_view<Room<FormulaRecorder::Place, running_register>>([&](std::size_t i) { return &places[i]; }));
    const FormulaRecorder recorder(std::move(sink));
    std::vector<FormulaRecorder::Place> own;
    std::size_t next = 0;
    for (const StepShape shape : shapes_) {
        for (own.clear(); own.size() < shape.constants(); ++next) {
            own.push_back({constants + next / layout.tile_elements * layout.tile_bytes,
                           static_cast<short>(next % layout.tile_elements)});
        }
        xeval_step(recorder, point, point, shape, own.data(), temporaries);
    }
    recorder.flush();
}

std::map<Action, std::size_t> PointMap::count_steps() const {
    const std::array<std::byte, running_register + 1> nowhere{};
    std::map<Action, std::size_t> counts;
    record(nowhere.data(), 1, &nowhere.back(), {.tile_elements = 1}, [&](std::span<const Step> steps) {
        for (const Step& step : steps) ++counts[step.action];
    });
    return counts;
}

// While the device has one chunk, the host decodes the one before and encodes the next.
void PointMap::push(Batch& batch, Limb* images, const Limb* points, std::size_t count) const {
    if (count == 0) return;
    Engine& engine = batch.engine();
    const Layout& layout = batch.layout();
    Vector constants(batch, constants_.size() / f_.encoded_size());
    constants.load(constants_);
    const std::size_t room =
        std::min(transfers_a_chunk * layout.chunk_tiles, layout.scratch_tiles / register_count);
    const std::size_t most_tiles = std::clamp<std::size_t>(room, 1, layout.tiles_for(count));
    const Tiles registers(engine, register_count * most_tiles);

    const std::size_t most = most_tiles * layout.tile_elements;
    Chunk next(batch, most_tiles);
    Chunk queued(batch, count > most ? most_tiles : 0);
    const PendingWrites writes(engine);
    for (std::size_t first = 0; first < count; first += most) {
        next.encode(points, first, std::min(most, count - first));
        writes.finish();

        const std::size_t stride = next.tiles() * layout.tile_bytes;
        std::byte* const running = registers.data() + running_register * stride;
        engine.read(registers.data(), next.bytes(), next.plain());
        record(registers.data(), stride, constants.tiles().data(), layout, [&](std::span<const Step> steps) {
            engine.run(running, registers.data(), next.tiles(), steps);
        });
        engine.write(next.bytes(), next.plain(), registers.data());

        queued.decode(images);
        std::swap(queued, next);
    }
    writes.finish();
    queued.decode(images);
}

}  // namespace isoforge::core
