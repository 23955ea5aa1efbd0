// Replaces operator new, so one source of a program includes it.
#pragma once

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace isoforge::test {

// Both count every thread's.
inline std::atomic<std::size_t> allocated_bytes = 0;
inline std::atomic<std::size_t> freed_bytes = 0;

template <class Work>
std::size_t bytes_allocated_by(const Work& work) {
    const std::size_t before = allocated_bytes;
    work();
    return allocated_bytes - before;
}

// By the object that it returns.
template <class Make>
std::size_t bytes_held_by(const Make& make) {
    const std::size_t before = allocated_bytes - freed_bytes;
    const auto object = make();
    return allocated_bytes - freed_bytes - before;
}

inline void* counted_allocation(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, sizeof memory), bytes) != 0) return nullptr;
    allocated_bytes += malloc_usable_size(memory);
    return memory;
}

}  // namespace isoforge::test

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    if (void* const memory = isoforge::test::counted_allocation(bytes, static_cast<std::size_t>(alignment)))
        return memory;
    throw std::bad_alloc();
}
void* operator new(std::size_t bytes) {
    return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return isoforge::test::counted_allocation(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    isoforge::test::freed_bytes += malloc_usable_size(memory);
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}
// NOLINTEND(misc-definitions-in-headers)
