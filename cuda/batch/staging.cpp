#include "cuda/batch/staging.hpp"

#include <cstring>

namespace isoforge::gpu {

void Staging::upload(std::span<const std::uint8_t> bytes, const Use& read) {
    Slot& slot = take(bytes.size());
    copy(slot.host.data(), bytes.data(), bytes.size());
    ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(slot.device.data(), slot.host.data(), bytes.size(),
                                        cudaMemcpyHostToDevice, slot.stream.get()));
    slot.handover.order(slot.stream.get(), main_);
    read(slot.device.data());
    slot.free.record(main_);
}

void Staging::download(std::span<std::uint8_t> bytes, const Use& fill) {
    Slot& slot = take(bytes.size());
    fill(slot.device.data());
    slot.handover.order(main_, slot.stream.get());
    ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(slot.host.data(), slot.device.data(), bytes.size(),
                                        cudaMemcpyDeviceToHost, slot.stream.get()));
    slot.free.record(slot.stream.get());
    slot.destination = bytes;
}

void Staging::round_trip(std::size_t bytes, const Use& fill, const core::Engine::Edit& edit,
                         const Use& read) {
    Slot& slot = take(bytes);
    slot.edit = edit;
    const cudaHostFn_t run_edit = [](void* own) {
        const Slot& edited = *static_cast<Slot*>(own);
        edited.edit(edited.host.data());
    };
    fill(slot.device.data());
    ISOFORGE_CUDA_CHECK(
        cudaMemcpyAsync(slot.host.data(), slot.device.data(), bytes, cudaMemcpyDeviceToHost, main_));
    ISOFORGE_CUDA_CHECK(cudaLaunchHostFunc(main_, run_edit, &slot));
    ISOFORGE_CUDA_CHECK(
        cudaMemcpyAsync(slot.device.data(), slot.host.data(), bytes, cudaMemcpyHostToDevice, main_));
    read(slot.device.data());
    slot.free.record(main_);
}

void Staging::finish_downloads() {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        Slot& oldest = slots_[(turn_ + i) % slots_.size()];
        if (!oldest.destination.empty()) drain(oldest);
    }
}

void Staging::abandon_downloads() noexcept {
    for (Slot& slot : slots_) slot.destination = {};
}

void Staging::close() {
    for (Slot& slot : slots_) {
        slot.stream.synchronize();
        slot.device = {};
    }
}

// Buffers grow only as they are needed, because pinning memory is slow.
Staging::Slot& Staging::take(std::size_t bytes) {
    Slot& slot = slots_[turn_++ % slots_.size()];
    drain(slot);
    if (slot.host.size() < bytes) slot.host = PinnedBuffer<std::uint8_t>(std::bit_ceil(bytes));
    if (slot.device.reserve(bytes, pool_, main_)) slot.handover.order(main_, slot.stream.get());
    return slot;
}

void Staging::drain(Slot& slot) const {
    slot.free.synchronize();
    if (!slot.destination.empty()) copy(slot.destination.data(), slot.host.data(), slot.destination.size());
    slot.destination = {};
}

// One core copies several times slower than the bus.
void Staging::copy(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) const {
    constexpr std::size_t grain = 128 << 10;
    core::share_out(bytes, grain, threads_, [=](std::size_t first, std::size_t count) {
        std::memcpy(to + first, from + first, count);
    });
}

}  // namespace isoforge::gpu
