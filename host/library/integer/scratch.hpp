// Temporaries whose size is known only at run time, without touching the heap in a hot loop.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// The unused part of a stack of limbs. Pass it by value: what a function takes from its copy is free again
// once it returns. Taken limbs are not initialised.
class Scratch {
public:
    explicit Scratch(std::span<Limb> limbs) : next_(limbs.data()), left_(limbs.size()) {}

    [[nodiscard]] Limb* take(std::size_t limbs) {
        if (limbs > left_) __builtin_trap();  // a sizing bug of ours, which no input can cause
        left_ -= limbs;
        next_ += limbs;
        return next_ - limbs;
    }

    // const auto [t0, t1] = scratch.take<2>(field.limbs());
    template <std::size_t count>
    [[nodiscard]] std::array<Limb*, count> take(std::size_t limbs) {
        std::array<Limb*, count> parts{take(count * limbs)};
        for (std::size_t i = 1; i < count; ++i) parts[i] = parts[i - 1] + limbs;
        return parts;
    }

    [[nodiscard]] std::size_t left() const { return left_; }

private:
    Limb* next_;
    std::size_t left_;
};

// Zeroed limbs on the heap that are wiped when they go: a thread's scratch, or a table of secrets.
class SecretLimbs {
public:
    explicit SecretLimbs(std::size_t limbs = 0) : limbs_(limbs) {}
    SecretLimbs(const SecretLimbs&) = default;
    SecretLimbs(SecretLimbs&&) noexcept = default;
    SecretLimbs& operator=(SecretLimbs other) noexcept {
        limbs_.swap(other.limbs_);
        return *this;
    }
    ~SecretLimbs() { wipe(limbs_); }

    [[nodiscard]] Limb* data() { return limbs_.data(); }
    [[nodiscard]] const Limb* data() const { return limbs_.data(); }
    [[nodiscard]] std::size_t size() const { return limbs_.size(); }
    [[nodiscard]] Scratch scratch() { return Scratch(limbs_); }

private:
    std::vector<Limb> limbs_;
};

class WipeOnExit {
public:
    WipeOnExit(void* memory, std::size_t limbs) : limbs_(static_cast<Limb*>(memory), limbs) {}
    WipeOnExit(const WipeOnExit&) = delete;
    WipeOnExit& operator=(const WipeOnExit&) = delete;
    ~WipeOnExit() { wipe(limbs_); }

    [[nodiscard]] std::span<Limb> limbs() const { return limbs_; }

private:
    std::span<Limb> limbs_;
};

}  // namespace isoforge::core

// Declares a Scratch of a few elements on the call stack, wiped at the end of the block. It is for calls that
// may neither allocate nor fail, and not for the body of a loop, since the memory lasts until the return.
#define ISOFORGE_STACK_SCRATCH(name, limb_count)                                                 \
    const std::size_t name##_limbs = (limb_count);                                               \
    void* const name##_memory = __builtin_alloca(name##_limbs * sizeof(::isoforge::core::Limb)); \
    const ::isoforge::core::WipeOnExit name##_wiper(name##_memory, name##_limbs);                \
    ::isoforge::core::Scratch name(name##_wiper.limbs())
