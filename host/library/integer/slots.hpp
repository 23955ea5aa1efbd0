#pragma once

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

// Two cache lines, since processors fetch them in pairs.
inline constexpr std::size_t sharing_bytes = 128;

// Equal blocks of secret limbs that share no cache line, with each other or with anything else.
class Slots {
public:
    Slots() = default;
    Slots(std::size_t count, std::size_t limbs)
        : count_(count), stride_((limbs + line - 1) / line * line), memory_(count * stride_ + line) {
        first_ = memory_.data() + -reinterpret_cast<std::uintptr_t>(memory_.data()) / sizeof(Limb) % line;
    }
    Slots(Slots&&) noexcept = default;
    Slots& operator=(Slots&&) noexcept = default;

    Limb* operator[](std::size_t index) { return first_ + offset_of(index); }
    const Limb* operator[](std::size_t index) const { return first_ + offset_of(index); }
    [[nodiscard]] std::span<Limb> run(std::size_t index, std::size_t count) {
        ISOFORGE_CHECK(index + count <= count_);
        return {(*this)[index], count * stride_};
    }

private:
    static constexpr std::size_t line = sharing_bytes / sizeof(Limb);

    [[nodiscard]] std::size_t offset_of(std::size_t index) const {
        ISOFORGE_CHECK(index < count_);
        return index * stride_;
    }

    std::size_t count_ = 0;
    std::size_t stride_ = 0;
    SecretLimbs memory_;
    Limb* first_ = nullptr;
};

// The heap memory under a Scratch for each of some threads. Every stack starts on a cache line.
class ScratchMemory {
public:
    ScratchMemory() = default;
    explicit ScratchMemory(std::size_t limbs_each, std::size_t threads = 1)
        : slots_(threads, Scratch::room_for(limbs_each)) {}

    [[nodiscard]] Scratch scratch(std::size_t thread = 0) { return Scratch(slots_.run(thread, 1)); }
    // Those of the first `threads` as one, for a Team to divide.
    [[nodiscard]] Scratch scratch_for_team(std::size_t threads) { return Scratch(slots_.run(0, threads)); }

private:
    Slots slots_;
};

}  // namespace isoforge::core
