// A library for dlopen. Like most programs, it does nothing if it finds no GPU.
#include "check.h"

__global__ void twice(int* p) { *p *= 2; }

extern "C" void work() {
    if (int count; cudaGetDeviceCount(&count)) return;
    Buffer d(std::vector{21});
    twice<<<1, 1>>>(d.p);
    printf("result %d\n", d.host()[0]);
}
