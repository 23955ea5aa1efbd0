// Records of destroyed objects are kept on purpose, so LeakSanitizer must pass over what cudasim
// allocates. These operators are private to the library.
#include <cstdlib>
#include <new>

extern "C" __attribute__((weak)) void __lsan_ignore_object(void*);

void* operator new(size_t size) {
    void* p = malloc(size ? size : 1);
    if (!p) throw std::bad_alloc();
    if (__lsan_ignore_object) __lsan_ignore_object(p);
    return p;
}

void operator delete(void* p) noexcept { free(p); }
void operator delete(void* p, size_t) noexcept { free(p); }
