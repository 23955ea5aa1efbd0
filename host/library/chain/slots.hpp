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
        : stride_((limbs + line - 1) / line * line), memory_(count * stride_ + line) {
        first_ = memory_.data() + -reinterpret_cast<std::uintptr_t>(memory_.data()) / sizeof(Limb) % line;
    }
    Slots(Slots&&) noexcept = default;
    Slots& operator=(Slots&&) noexcept = default;

    Limb* operator[](std::size_t index) { return first_ + index * stride_; }
    const Limb* operator[](std::size_t index) const { return first_ + index * stride_; }
    [[nodiscard]] Scratch scratch(std::size_t index, std::size_t count = 1) {
        return Scratch({(*this)[index], count * stride_});
    }

private:
    static constexpr std::size_t line = sharing_bytes / sizeof(Limb);

    std::size_t stride_ = 0;
    SecretLimbs memory_;
    Limb* first_ = nullptr;
};

}  // namespace isoforge::core
