// Single PTX instructions against known answers, and the DPX intrinsics against their host versions.
#include "check.h"

__device__ u32 failedLine;

#define KNOWN(T, C, text, want, x, y, z)                              \
    {                                                                 \
        T got;                                                        \
        asm volatile(text : "=&" C(got) : C(T(x)), C(T(y)), C(T(z))); \
        if (got != T(want)) atomicCAS(&failedLine, 0, __LINE__);      \
    }
#define W(text, want, x, y, z) KNOWN(u32, "r", text, want, x, y, z)
#define L(text, want, x, y, z) KNOWN(u64, "l", text, want, x, y, z)

__global__ void known() {
    W("prmt.b32 %0, %1, %2, %3;", 0x77004422, 0x33221100, 0x77665544, 0x7042);
    W("prmt.b32 %0, %1, %2, %3;", 0x0000FF80, 0x00007F80, 0, 0x2980);
    W("prmt.b32.f4e %0, %1, %2, %3;", 0x44332211, 0x33221100, 0x77665544, 1);
    W("prmt.b32.b4e %0, %1, %2, %3;", 0x66770011, 0x33221100, 0x77665544, 1);
    W("lop3.b32 %0, %1, %2, %3, (0xF0 & 0xCC) | (~0xF0 & 0xAA);", 0x1234DEF0, 0xFFFF0000, 0x12345678,
      0x9ABCDEF0);
    W("bmsk.clamp.b32 %0, %1, %2;", 0xF0000000, 28, 40, 0);
    W("bmsk.wrap.b32 %0, %1, %2;", 0x00000006, 33, 34, 0);
    W("bfe.s32 %0, %1, %2, %3;", 0xFFFFFFFA, 0x00000A00, 8, 4);
    W("bfi.b32 %0, %1, %2, %3, 8;", 0xFFFFF34F, 0x1234, ~0u, 4);
    W("bfind.s32 %0, %1;", 7, 0xFFFFFF00, 0, 0);
    W("brev.b32 %0, %1;", 0x1E6A2C48, 0x12345678, 0, 0);
    W("shf.l.wrap.b32 %0, %1, %2, %3;", 0xBCDEF012, 0x12345678, 0x9ABCDEF0, 40);
    W("shf.r.clamp.b32 %0, %1, %2, %3;", 0x9ABCDEF0, 0x12345678, 0x9ABCDEF0, 40);
    W("shl.b32 %0, %1, %2;", 0, 1, 32, 0);
    W("shr.s32 %0, %1, %2;", ~0u, 0x80000000, 99, 0);
    W("dp4a.u32.u32 %0, %1, %2, %3;", 255 * 4 + 2 * 3 + 100, 0xFF000002, 0x04000003, 100);
    W("dp4a.s32.u32 %0, %1, %2, %3;", -4 + 2 * 3 + 100, 0xFF000002, 0x04000003, 100);
    W("mul24.hi.u32 %0, %1, %2;", 0xFFFFFE00, ~0u, ~0u, 0);
    W("sad.u32 %0, %1, %2, %3;", 17, 3, 10, 10);
    W("slct.b32.s32 %0, %1, %2, %3;", 2, 1, 2, -1);
    W("{ .reg .b16 lo, hi; mov.b32 {lo, hi}, %1; mov.b32 %0, {hi, lo}; }", 0x56781234, 0x12345678, 0, 0);
    W("{ .reg .u32 t<2>; mov.u32 t1, %1; { .reg .u32 t1; mov.u32 t1, %2; } mov.u32 %0, t1; }", 1, 1, 2, 0);
    W("{ to: .branchtargets a, b; brx.idx %1, to; a: mov.u32 %0, 5; bra z; b: mov.u32 %0, 6; z: }",
      5 + threadIdx.x % 2, threadIdx.x % 2, 0, 0);
    W("mad.hi.cc.u32 %0, %1, %1, %2; madc.lo.u32 %0, %3, %3, %0;", 0 + 9 + 1, ~0u, 2, 3);
    // After a subtraction the flag means "no borrow", as ptxas's constant folding confirms.
    W("sub.cc.u32 %0, %1, %2; addc.u32 %0, 0, 0;", 1, 5, 3, 0);
    W("add.cc.u32 %0, %1, %2; subc.u32 %0, 0, 0;", ~0u, 5, 3, 0);
    L("add.cc.u64 %0, %1, %2; addc.u64 %0, %0, %3;", 1 + 10 + 1, ~0ull, 2, 10);
    L("sub.cc.u64 %0, %1, %2; subc.u64 %0, %3, 0;", 9, 1, 1ull << 32, 10);
    L("mad.lo.cc.u64 %0, %1, %1, %1; madc.hi.u64 %0, %1, %1, %2;", ~0ull, ~0ull, 0, 0);
    L("mul.hi.s64 %0, %1, %2;", -2, 1ull << 63, 4, 0);
    L("{ .reg .b128 q; .reg .b64 t; mov.b128 q, {%1, %2}; mov.b128 {t, %0}, q; }", 7ull << 40, 1, 7ull << 40,
      0);
}

__host__ __device__ u32 dpx(u32 a, u32 b, u32 c) {
    u32 h = 0;
    for (u32 x : {u32(__vimax3_s32(a, b, c)), __vimin3_u32(a, b, c), u32(__vimin3_s32_relu(a, b, c)),
                  __vimax3_u16x2(a, b, c), __vimin3_s16x2_relu(a, b, c), __viaddmax_s16x2(a, b, c),
                  __viaddmin_u16x2(a, b, c), u32(__viaddmax_s32_relu(a >> 1, -(b >> 1), c)),
                  __vimax_s16x2_relu(a, b)})
        h = h * 0x01000193 ^ x;
    return h;
}

__global__ void dpxAll(u32* out, const u32* in) {
    u32 i = threadIdx.x;
    out[i] = dpx(in[i], in[i + 1], in[i + 2]);
}

int main() {
    known<<<1, 5>>>();
    u32 line;
    CUDA(cudaMemcpyFromSymbol(&line, failedLine, 4));
    if (line) printf("wrong answer on line %u\n", line);
    CHECK(!line);

    auto v = randomVector<u32>(1002);
    Buffer<u32> in(v), out(1000);
    dpxAll<<<1, 1000>>>(out.p, in.p);
    auto got = out.host();
    for (int i = 0; i < 1000; ++i) CHECK(got[i] == dpx(v[i], v[i + 1], v[i + 2]));
}
