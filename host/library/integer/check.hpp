// Invariants that the checking build asserts: ISOFORGE_CHECKED in CMake. They guard against our own mistakes,
// never against input, and may branch on secrets. Other builds compile them and run none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace isoforge::core {

#ifdef ISOFORGE_CHECKED
inline constexpr bool is_checking_build = true;
#else
inline constexpr bool is_checking_build = false;
#endif

[[noreturn]] inline void report_broken_invariant(const char* condition, const char* file, int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition));
    std::abort();
}

template <class Word>
bool are_disjoint(const Word* a, std::size_t a_size, const Word* b, std::size_t b_size) {
    const auto address = [](const Word* word) { return reinterpret_cast<std::uintptr_t>(word); };
    return address(a + a_size) <= address(b) || address(b + b_size) <= address(a);
}

// What "an output may be an input" allows.
template <class Word>
bool are_same_or_disjoint(const Word* a, const Word* b, std::size_t size) {
    return a == b || are_disjoint(a, size, b, size);
}

}  // namespace isoforge::core

#if defined(ISOFORGE_CHECKED) && !defined(__CUDA_ARCH__)
#define ISOFORGE_CHECK(condition) \
    ((condition) ? void() : ::isoforge::core::report_broken_invariant(#condition, __FILE__, __LINE__))
#else
#define ISOFORGE_CHECK(condition) static_cast<void>(sizeof(condition))
#endif
