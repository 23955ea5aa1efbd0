// Temporaries whose size is known only at run time, without touching the heap in a hot loop.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/library/integer/check.hpp"
#include "host/library/integer/limbs.hpp"

#ifdef ISOFORGE_CHECKED
#include <sanitizer/asan_interface.h>
#endif

namespace isoforge::core {

// The unused part of a stack of limbs. Pass it by value: what a function takes from its copy is free again
// once it returns. Taken limbs are not initialised.
//
// A checking build follows each loan with a gap of the same size, and poisons all that is not lent out. So
// AddressSanitizer sees an overrun, and a use after the return.
class Scratch {
public:
    // The memory that it takes to lend so many limbs.
    static constexpr std::size_t room_for(std::size_t limbs) { return is_checking_build ? 2 * limbs : limbs; }

    // `memory` belongs to the stack for as long as this object lives.
    explicit Scratch(std::span<Limb> memory) : Scratch(memory.data(), memory.size()) {
#ifdef ISOFORGE_CHECKED
        owned_ = memory;
        ASAN_POISON_MEMORY_REGION(memory.data(), memory.size_bytes());
#endif
    }

#ifdef ISOFORGE_CHECKED
    Scratch(const Scratch& other) : Scratch(other.next_, other.left_) {}
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        ASAN_POISON_MEMORY_REGION(first_loan_, (next_ - first_loan_) * sizeof(Limb));
        ASAN_UNPOISON_MEMORY_REGION(owned_.data(), owned_.size_bytes());
    }
#endif

    [[nodiscard]] Limb* take(std::size_t limbs) {
        Limb* const loan = advance(room_for(limbs));
#ifdef ISOFORGE_CHECKED
        ASAN_UNPOISON_MEMORY_REGION(loan, limbs * sizeof(Limb));
#endif
        return loan;
    }

    // const auto [t0, t1] = scratch.take<2>(field.limbs()). They need not be neighbours.
    template <std::size_t count>
    [[nodiscard]] std::array<Limb*, count> take(std::size_t limbs) {
        std::array<Limb*, count> parts{};
        Scratch all = split(count * limbs);
        for (Limb*& part : parts) part = all.take(limbs);
#ifdef ISOFORGE_CHECKED
        all.first_loan_ = all.next_;  // the loans are this stack's
#endif
        return parts;
    }

    // Takes a smaller stack, which can lend `limbs`.
    [[nodiscard]] Scratch split(std::size_t limbs) { return {advance(room_for(limbs)), room_for(limbs)}; }

    // One of `parts` equal stacks that make up what is left.
    [[nodiscard]] Scratch part(std::size_t index, std::size_t parts) const {
        ISOFORGE_CHECK(index < parts);
        const std::size_t room = parts == 1 ? left_ : left_ / parts;
        return {next_ + index * room, room};
    }

private:
    Scratch(Limb* next, std::size_t left) : next_(next), left_(left) {}

    Limb* advance(std::size_t room) {
        ISOFORGE_CHECK(room <= left_);
        if (room > left_) __builtin_trap();  // a sizing bug of ours, which no input can cause
        left_ -= room;
        next_ += room;
        return next_ - room;
    }

    Limb* next_;
    std::size_t left_;
#ifdef ISOFORGE_CHECKED
    Limb* first_loan_ = next_;
    std::span<Limb> owned_;
#endif
};

// Zeroed limbs on the heap that are wiped when they go: a table of secrets.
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
    const std::size_t name##_limbs = ::isoforge::core::Scratch::room_for(limb_count);            \
    void* const name##_memory = __builtin_alloca(name##_limbs * sizeof(::isoforge::core::Limb)); \
    const ::isoforge::core::WipeOnExit name##_wiper(name##_memory, name##_limbs);                \
    ::isoforge::core::Scratch name(name##_wiper.limbs())
