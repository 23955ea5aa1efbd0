// Montgomery multiplication with inline-PTX carry chains, and a warp-cooperative addition.
// An argument sets the number of squarings per thread.
#include "check.h"

template <int N>
struct Big {
    u32 limb[N];
};

#define CHAIN(name, text)                                                 \
    __device__ void name(u32& d, u32 a, u32 b) {                          \
        asm volatile(text " %0, %1, %2, %0;" : "+r"(d) : "r"(a), "r"(b)); \
    }
CHAIN(madLoFirst, "mad.lo.cc.u32")
CHAIN(madLo, "madc.lo.cc.u32")
CHAIN(madHiFirst, "mad.hi.cc.u32")
CHAIN(madHi, "madc.hi.cc.u32")

template <int N>
__device__ void accumulate(u32 (&t)[N + 2], const Big<N>& a, u32 b) {
    madLoFirst(t[0], a.limb[0], b);
#pragma unroll
    for (int j = 1; j < N; ++j) madLo(t[j], a.limb[j], b);
    asm volatile("addc.cc.u32 %0, %0, 0; addc.u32 %1, %1, 0;" : "+r"(t[N]), "+r"(t[N + 1]));
    madHiFirst(t[1], a.limb[0], b);
#pragma unroll
    for (int j = 1; j < N; ++j) madHi(t[j + 1], a.limb[j], b);
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(t[N + 1]));
}

template <int N>
__device__ Big<N> multiply(const Big<N>& a, const Big<N>& b, const Big<N>& p, u32 inverse) {
    u32 t[N + 2] = {}, borrow;
#pragma unroll
    for (int i = 0; i < N; ++i) {
        accumulate(t, a, b.limb[i]);
        accumulate(t, p, t[0] * inverse);
#pragma unroll
        for (int j = 0; j < N + 2; ++j) t[j] = j <= N ? t[j + 1] : 0;
    }
    Big<N> r;
    asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(r.limb[0]) : "r"(t[0]), "r"(p.limb[0]));
#pragma unroll
    for (int j = 1; j < N; ++j)
        asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(r.limb[j]) : "r"(t[j]), "r"(p.limb[j]));
    asm volatile("subc.u32 %0, %1, 0;" : "=r"(borrow) : "r"(t[N]));
#pragma unroll
    for (int j = 0; j < N; ++j)
        asm("{ .reg .pred keep; setp.ne.u32 keep, %2, 0; @keep mov.b32 %0, %1; }"
            : "+r"(r.limb[j])
            : "r"(t[j]), "r"(borrow));
    return r;
}

template <int N>
__constant__ Big<N> modulus;

template <int N>
__global__ void squarings(Big<N>* x, int count, int rounds, u32 inverse) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    Big<N> v = x[i];
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) v = multiply(v, v, modulus<N>, inverse);
    x[i] = v;
}

// The same product, one bit at a time.
template <int N>
Big<N> reference(const Big<N>& a, const Big<N>& p) {
    u32 t[N + 1] = {};
    auto add = [&](const Big<N>& x) {
        u64 carry = 0;
        for (int j = 0; j <= N; ++j) t[j] = carry += u64(t[j]) + (j < N ? x.limb[j] : 0), carry >>= 32;
    };
    for (int bit = 0; bit < 32 * N; ++bit) {
        if (a.limb[bit / 32] >> bit % 32 & 1) add(a);
        if (t[0] & 1) add(p);
        for (int j = 0; j <= N; ++j) t[j] = t[j] >> 1 | (j < N ? t[j + 1] << 31 : 0);
    }
    Big<N> less, same;
    int64_t borrow = 0;
    for (int j = 0; j < N; ++j)
        same.limb[j] = t[j], less.limb[j] = borrow += int64_t(t[j]) - p.limb[j], borrow >>= 32;
    return borrow + t[N] < 0 ? same : less;
}

template <int N>
void testMontgomery(int rounds) {
    Big<N> p;
    for (u32& limb : p.limb) limb = rng() | 0x80000001;
    u32 inverse = 1;
    for (int i = 0; i < 5; ++i) inverse *= 2 - p.limb[0] * inverse;
    std::vector<Big<N>> x(1000);
    for (auto& v : x) {
        for (u32& limb : v.limb) limb = rng() % 4 ? rng() : -(rng() & 1);
        v.limb[N - 1] >>= 1;
    }
    Buffer d(x);
    CUDA(cudaMemcpyToSymbol(modulus<N>, &p, sizeof p));
    squarings<<<8, 128>>>(d.p, x.size(), rounds, -inverse);
    auto got = d.host();
    for (size_t i = 0; i < x.size(); i += rounds > 3 ? x.size() : 1) {
        for (int r = 0; r < rounds; ++r) x[i] = reference(x[i], p);
        CHECK(!memcmp(&x[i], &got[i], sizeof p));
    }
}

// Eight lanes hold one number. Groups make different numbers of additions, so the warp diverges.
__global__ void cooperativeAdd(u32* a, const u32* b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 8, shift = i % 32 - lane;
    u32 group = 0xFFu << shift, x = a[i];
    for (int round = 0; round <= i / 8 % 5; ++round) {
        x += b[i];
        u32 generate = __ballot_sync(group, x < b[i]) >> shift,
            propagate = __ballot_sync(group, x == ~0u) >> shift;
        x += ((2 * generate + propagate) ^ propagate) >> lane & 1;
    }
    a[i] = __shfl_xor_sync(~0u, x, 7, 8);
}

void testCooperative() {
    auto a = randomVector<u32>(512), b = randomVector<u32>(512);
    for (size_t i = 0; i < a.size(); ++i)
        if (rng() % 2) a[i] = ~b[i];
    Buffer da(a), db(b);
    cooperativeAdd<<<4, 128>>>(da.p, db.p);
    auto got = da.host();
    for (size_t g = 0; g < a.size(); g += 8)
        for (size_t round = 0; round <= g / 8 % 5; ++round)
            for (u64 j = g, carry = 0; j < g + 8; ++j) a[j] = carry += u64(a[j]) + b[j], carry >>= 32;
    for (size_t i = 0; i < a.size(); ++i) CHECK(got[i ^ 7] == a[i]);
}

int main(int argc, char** argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 3;
    testMontgomery<12>(rounds);
    testMontgomery<24>(rounds);
    testCooperative();
}
