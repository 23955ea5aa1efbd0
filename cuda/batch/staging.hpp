// Transfers between pageable host memory and a stream's work, through a ring of pinned buffers. Each buffer
// has a stream of its own, so the host's copying, both directions of the bus and the kernels all overlap.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/event.hpp"
#include "cuda/runtime/stream.hpp"
#include "cuda/runtime/stream_buffer.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::gpu {

class Staging {
public:
    // Queues, on the main stream, the kernels that read or fill a buffer on the device.
    using Use = std::function<void(std::uint8_t* device_bytes)>;

    Staging(const MemoryPool& pool, cudaStream_t main, unsigned threads)
        : pool_(pool), main_(main), threads_(threads) {}

    // Has read `bytes` when it returns.
    void upload(std::span<const std::uint8_t> bytes, const Use& read);
    // `bytes` are complete after finish_downloads().
    void download(std::span<std::uint8_t> bytes, const Use& fill);
    // Runs `edit` on the host, in the main stream's order, without making the caller wait.
    void round_trip(std::size_t bytes, const Use& fill, const core::Engine::Edit& edit, const Use& read);

    void finish_downloads();
    void abandon_downloads() noexcept;
    // Waits for the transfers, and frees the device's buffers while that device is current.
    void close();

private:
    struct Slot {
        Stream stream;
        Event handover;
        Event free;
        PinnedBuffer<std::uint8_t> host;
        StreamBuffer device;
        std::span<std::uint8_t> destination;
        core::Engine::Edit edit;
    };

    Slot& take(std::size_t bytes);
    void drain(Slot& slot) const;
    void copy(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) const;

    const MemoryPool& pool_;
    cudaStream_t main_;
    unsigned threads_;
    std::array<Slot, 6> slots_;  // two chunks in flight, each with two operands and a result
    std::size_t turn_ = 0;
};

}  // namespace isoforge::gpu
