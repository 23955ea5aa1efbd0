// Replaces operator new, so one source of a program includes it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace isoforge::test {

inline std::atomic<std::size_t> allocated_bytes = 0;

// On every thread, and whether or not they are freed again.
template <class Work>
std::size_t bytes_allocated_by(const Work& work) {
    const std::size_t before = allocated_bytes;
    work();
    return allocated_bytes - before;
}

}  // namespace isoforge::test

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    isoforge::test::allocated_bytes += bytes;
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(static_cast<std::size_t>(alignment), sizeof memory), bytes) != 0)
        throw std::bad_alloc();
    return memory;
}
void* operator new(std::size_t bytes) {
    return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    isoforge::test::allocated_bytes += bytes;
    return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}
// NOLINTEND(misc-definitions-in-headers)
