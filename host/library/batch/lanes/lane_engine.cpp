#include "host/library/batch/lanes/lane_engine.hpp"

#include <cstring>
#include <string>

#include "host/library/batch/lanes/lane_interpreter.hpp"
#include "host/library/batch/range_check.hpp"

namespace isoforge::core {
namespace {

// A thread's share: a chunk of two operands stays in its L2 cache, and scratch in its part of the L3.
constexpr std::size_t chunk_bytes = 128 << 10;
constexpr std::size_t scratch_bytes = 2 << 20;

// Less work than products on this many bytes does not repay waking a thread.
constexpr std::size_t grain_bytes = 16 << 10;

Limb* limbs(std::byte* tiles) { return reinterpret_cast<Limb*>(tiles); }
const Limb* limbs(const std::byte* tiles) { return reinterpret_cast<const Limb*>(tiles); }

class LaneEngine final : public Engine {
public:
    LaneEngine(const Field& field, isoforge_lanes lanes, unsigned threads)
        : field_(field),
          lanes_(field, lanes),
          threads_(threads),
          name_(std::string(lanes_.name()) + ", radix 2^" + std::to_string(lanes_.radix_bits())) {
        const std::size_t tile_bytes = lanes_.tile_words() * sizeof(Limb);
        layout_ = {lanes_.lanes(), tile_bytes, threads * (chunk_bytes / tile_bytes),
                   threads * (scratch_bytes / tile_bytes)};
    }

    const Layout& layout() const override { return layout_; }
    const char* kernels() const override { return name_.c_str(); }

    std::byte* allocate(std::size_t tiles) override {
        return reinterpret_cast<std::byte*>(allocate_aligned(tiles * lanes_.tile_words()));
    }
    void release(std::byte* tiles) noexcept override { FreeAligned{}(tiles); }
    void clear(std::byte* out, std::size_t tiles) override {
        each_tile(tiles, [&](std::size_t at) { std::fill_n(limbs(out) + at, lanes_.tile_words(), 0); });
    }

    std::optional<std::size_t> find_unreduced(const std::uint8_t* values, Plain plain) override {
        return find_unreduced_on_host(field_, values, plain, threads_);
    }

    void read(std::byte* out, const std::uint8_t* values, Plain plain) override {
        each_plain_tile(plain, [&](std::size_t at, std::size_t byte, std::size_t count) {
            lanes_.decode(limbs(out) + at, values + byte, count, plain.value_bytes);
        });
    }

    void write(std::uint8_t* values, Plain plain, const std::byte* in) override {
        each_plain_tile(plain, [&](std::size_t at, std::size_t byte, std::size_t count) {
            lanes_.encode(values + byte, count, plain.value_bytes, limbs(in) + at);
        });
    }

    void edit_on_host(std::byte* tile, const Edit& edit) override {
        const Plain plain{lanes_.lanes(), field_.encoded_size() / field_.degree()};
        std::vector<std::uint8_t> bytes(plain.elements * field_.encoded_size());
        write(bytes.data(), plain, tile);
        edit(bytes.data());
        read(tile, bytes.data(), plain);
    }

    void run(std::byte* out, const std::byte* in, std::size_t tiles, std::span<const Step> steps) override {
        std::size_t products_a_tile = 1;
        for (const Step& step : steps) products_a_tile += step.count;
        each_tile(
            tiles, [&](std::size_t at) { run_on_tile(limbs(out) + at, limbs(in) + at, at, steps); },
            products_a_tile);
    }

    void replace_zeros(std::byte* out, const std::byte* in, const std::byte* pattern,
                       const std::byte* substitute, std::size_t tiles) override {
        each_tile(tiles, [&](std::size_t at) {
            lanes_.select(limbs(out) + at, limbs(substitute), limbs(in) + at,
                          lanes_.is_zero(limbs(pattern) + at));
        });
    }

    void copy_elements(std::byte* out, std::size_t to, const std::byte* in, std::size_t from,
                       std::size_t count) override {
        const std::size_t width = lanes_.lanes();
        const auto place = [&](std::size_t index) {
            return index / width * lanes_.tile_words() + index % width;
        };
        for (std::size_t i = 0; i < count; ++i) {
            Limb* const target = limbs(out) + place(to + i);
            const Limb* const source = limbs(in) + place(from + i);
            for (std::size_t at = 0; at < lanes_.tile_words(); at += width) target[at] = source[at];
        }
    }

    std::size_t prepare(const Bytecode& /*code*/, std::size_t /*jobs*/, std::size_t /*columns*/) override {
        return layout_.chunk_tiles;
    }

    void execute(const Execution& execution) override { interpret(lanes_, execution, threads_); }

private:
    // x points to the running value, wherever that lies. `at` is the tile's place in the operands.
    void run_on_tile(Limb* result, const Limb* x, std::size_t at, std::span<const Step> steps) const {
        alignas(lane_alignment) Limb shared[2 * max_lane_number];
        const auto move_to = [&](Limb* place) {
            if (x != place) std::copy_n(x, lanes_.tile_words(), place);
            return place;
        };
        for (const Step& step : steps) {
            const Limb* y = static_cast<const Limb*>(step.tiles);
            if (step.element != matching_element) {
                if (x == shared) x = move_to(result);
                lanes_.broadcast(shared, y, static_cast<std::size_t>(step.element));
                y = shared;
            } else if (y != nullptr) {
                y += at;
            }
            for (unsigned i = 0; i < step.count; ++i) {
                const Limb* next = result;
                switch (step.action) {
                    case Action::square: lanes_.sqr(result, x); break;
                    case Action::multiply: lanes_.mul(result, x, y); break;
                    case Action::add: lanes_.add(result, x, y); break;
                    case Action::subtract: lanes_.sub(result, x, y); break;
                    case Action::load: next = y; break;
                    case Action::store: next = move_to(const_cast<Limb*>(y)); break;
                }
                x = next;
            }
        }
        move_to(result);
    }

    // Calls body with the first limb of each tile.
    template <class Body>
    void each_tile(std::size_t tiles, const Body& body, std::size_t products_a_tile = 1) const {
        const std::size_t grain = grain_bytes / layout_.tile_bytes / products_a_tile + 1;
        share_out(tiles, grain, threads_, [&](std::size_t first, std::size_t count) {
            for (std::size_t tile = first; tile < first + count; ++tile) body(tile * lanes_.tile_words());
        });
    }

    // The same, and with the first byte and the number of the tile's plain elements.
    template <class Body>
    void each_plain_tile(Plain plain, const Body& body) const {
        each_tile(layout_.tiles_for(plain.elements), [&](std::size_t at) {
            const std::size_t first = at / lanes_.tile_words() * lanes_.lanes();
            body(at, first * field_.degree() * plain.value_bytes,
                 std::min(lanes_.lanes(), plain.elements - first));
        });
    }

    const Field& field_;
    LaneField lanes_;
    unsigned threads_;
    std::string name_;
    Layout layout_;
};

}  // namespace

std::unique_ptr<Engine> open_lane_engine(const Field& field, isoforge_lanes lanes, unsigned threads) {
    return std::make_unique<LaneEngine>(field, lanes, threads);
}

}  // namespace isoforge::core
