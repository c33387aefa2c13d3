/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What kernels need of CUDA, the same under clang (which has no CUDA headers
 * here) and nvcc. The test driver supplies these primitives for the host.
 *
 * Blocks are one-dimensional, and warp operations involve all 32 lanes. A KERNEL() gives its
 * most threads and, to limit its registers, may add how many blocks a multiprocessor should hold.
 */

#ifndef AVFILTER_CUDA_CORE_PORTABLE_CUH
#define AVFILTER_CUDA_CORE_PORTABLE_CUH

#include <stdint.h>

#ifdef HOSTCUDA
#include "hostcuda.cuh"
#else

#ifdef __NVCC__
#define DEVICE                  __device__ __forceinline__
#define DEVICE_OUTLINE          static __device__ __noinline__
#define KERNEL(name, Args, ...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__) name(const Args a)
#define ATOMIC(nvcc, clang)     nvcc(p, v)
#else
#define __shared__              __attribute__((shared))
#define DEVICE                  __attribute__((device, always_inline)) inline
#define DEVICE_OUTLINE          static __attribute__((device, noinline))
#define KERNEL(name, Args, ...) extern "C" __attribute__((global, launch_bounds(__VA_ARGS__))) void name(const Args a)
#define ATOMIC(nvcc, clang)     clang(p, v, __ATOMIC_RELAXED)
#endif

#define SHARED(Type, name) __shared__ Type name

#define SPECIAL_REGISTER(name, reg)              \
    DEVICE int name()                            \
    {                                            \
        int v;                                   \
        asm("mov.u32 %0, %%" reg ";" : "=r"(v)); \
        return v;                                \
    }

SPECIAL_REGISTER(thread_id, "tid.x")
SPECIAL_REGISTER(block_size, "ntid.x")
SPECIAL_REGISTER(block_x, "ctaid.x")
SPECIAL_REGISTER(block_y, "ctaid.y")
SPECIAL_REGISTER(block_z, "ctaid.z")
SPECIAL_REGISTER(grid_width, "nctaid.x")
SPECIAL_REGISTER(grid_height, "nctaid.y")

/// The shared memory whose size the launch gives.
DEVICE uint8_t *dynamic_shared()
{
    extern __shared__ __attribute__((aligned(16))) uint8_t launch_shared[];
    return launch_shared;
}

DEVICE void sync_block() { asm volatile("bar.sync 0;" ::: "memory"); }

/// A barrier, and whether the condition holds in any thread of the block.
DEVICE bool block_any(bool condition)
{
    uint32_t v = condition;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                 : "+r"(v)::"memory");
    return v;
}

DEVICE void sync_warp() { asm volatile("bar.warp.sync -1;" ::: "memory"); }
DEVICE void trap() { asm volatile("trap;"); }

/// Does nothing for shared memory.
DEVICE void prefetch(const void *p) { asm volatile("prefetch.L2 [%0];" ::"l"(p)); }

/// v as the given lane (modulo 32) has it.
DEVICE uint32_t shuffle_word(uint32_t v, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(v) : "r"(lane));
    return v;
}

/// A bit for each lane whose condition holds.
DEVICE uint32_t lanes_where(bool condition)
{
    uint32_t v = condition;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(v));
    return v;
}

/// A byte of global memory, as a word. Nothing then stands between the load and its use.
DEVICE uint32_t load_byte(const uint8_t *p)
{
    uint32_t v;
    asm("ld.global.u8 %0, [%1];" : "=r"(v) : "l"(p));
    return v;
}

/// Loads and stores that other blocks of the same launch see, in no particular order.
template <class T> DEVICE T load_live(const T *p) { return *(const volatile T *)p; }
template <class T> DEVICE void store_live(T *p, T v) { *(volatile T *)p = v; }

#define ATOMICS(T, Native)                            \
    DEVICE T atomic_add(T *to, T x)                   \
    {                                                 \
        Native *p = (Native *)to, v = x;              \
        return ATOMIC(atomicAdd, __atomic_fetch_add); \
    }                                                 \
    DEVICE T atomic_min(T *to, T x)                   \
    {                                                 \
        Native *p = (Native *)to, v = x;              \
        return ATOMIC(atomicMin, __atomic_fetch_min); \
    }                                                 \
    DEVICE T atomic_max(T *to, T x)                   \
    {                                                 \
        Native *p = (Native *)to, v = x;              \
        return ATOMIC(atomicMax, __atomic_fetch_max); \
    }                                                 \
    DEVICE T atomic_or(T *to, T x)                    \
    {                                                 \
        Native *p = (Native *)to, v = x;              \
        return ATOMIC(atomicOr, __atomic_fetch_or);   \
    }

ATOMICS(int, int)
ATOMICS(uint32_t, unsigned)
ATOMICS(uint64_t, unsigned long long)

/// Stores v if *p is 0. Returns what *p was.
DEVICE uint32_t atomic_claim(uint32_t *p, uint32_t v)
{
#ifdef __NVCC__
    return atomicCAS(p, 0, v);
#else
    return __sync_val_compare_and_swap(p, 0, v);
#endif
}

#define PTX1(name, T, reg, op)                    \
    DEVICE T name(T a)                            \
    {                                             \
        T d;                                      \
        asm(op " %0, %1;" : "=" reg(d) : reg(a)); \
        return d;                                 \
    }
#define PTX2(name, T, reg, op)                                \
    DEVICE T name(T a, T b)                                   \
    {                                                         \
        T d;                                                  \
        asm(op " %0, %1, %2;" : "=" reg(d) : reg(a), reg(b)); \
        return d;                                             \
    }
#define PTX3(name, T, reg, op)                                            \
    DEVICE T name(T a, T b, T c)                                          \
    {                                                                     \
        T d;                                                              \
        asm(op " %0, %1, %2, %3;" : "=" reg(d) : reg(a), reg(b), reg(c)); \
        return d;                                                         \
    }

PTX1(count_bits, uint32_t, "r", "popc.b32")
PTX1(highest_bit, uint32_t, "r", "bfind.u32")
PTX2(multiply_high, uint32_t, "r", "mul.hi.u32")
PTX2(multiply_high_64, uint64_t, "l", "mul.hi.u64")
PTX3(multiply_add, uint32_t, "r", "mad.lo.u32")               ///< a b + c, which clang does not regroup
PTX3(difference_u8x4, uint32_t, "r", "vabsdiff4.u32.u32.u32") ///< of a and b; c is unused
PTX3(permute_bytes, uint32_t, "r", "prmt.b32")
PTX3(funnel_right, uint32_t, "r", "shf.r.clamp.b32") ///< the low word of b:a >> c, for c up to 32
PTX3(dot_u8x4, uint32_t, "r", "dp4a.u32.s32")        ///< c + a . b, with b's bytes signed
PTX3(dot_u16x2, uint32_t, "r", "dp2a.lo.u32.s32")    ///< c + a . b, with b's low bytes signed

DEVICE uint32_t highest_bit_64(uint64_t v)
{
    uint32_t bit;
    asm("bfind.u64 %0, %1;" : "=r"(bit) : "l"(v));
    return bit;
}

/// c + a b. Left to itself, clang multiplies in 64 bits.
DEVICE int64_t multiply_wide(int a, int b, int64_t c)
{
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
    return c;
}

/// To [0, 255], in the order that newer GPUs do in one instruction.
DEVICE int clamp_byte(int v)
{
    asm("min.s32 %0, %0, 255; max.s32 %0, %0, 0;" : "+r"(v));
    return v;
}

PTX1(fast_log2, float, "f", "lg2.approx.ftz.f32")
PTX1(fast_exp2, float, "f", "ex2.approx.ftz.f32")
PTX1(fast_sqrt, float, "f", "sqrt.approx.ftz.f32")
PTX1(fast_inverse, float, "f", "rcp.approx.ftz.f32")
PTX1(fast_sin, float, "f", "sin.approx.ftz.f32")
PTX1(exact_sqrt, float, "f", "sqrt.rn.f32")
PTX1(magnitude, float, "f", "abs.f32")
PTX1(saturate, float, "f", "cvt.sat.f32.f32") ///< to [0, 1], and NaN to 0
PTX2(lesser, float, "f", "min.f32")           ///< of a number and NaN, the number
PTX2(greater, float, "f", "max.f32")
PTX2(multiply_towards_zero, float, "f", "mul.rz.f32")
PTX3(mad, float, "f", "fma.rn.f32")

#endif /* HOSTCUDA */

template <class T> DEVICE T lesser(T a, T b) { return b < a ? b : a; }
template <class T> DEVICE T greater(T a, T b) { return a < b ? b : a; }
template <class T> DEVICE T clamp(T v, T low, T high) { return lesser(greater(v, low), high); }

template <class To, class From> DEVICE To bit_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From), "sizes differ");
    To to;
    __builtin_memcpy(&to, &from, sizeof(to));
    return to;
}

/// One of two arguments. If they are small, nvcc would index them in local memory.
template <class T> DEVICE T either(const T (&two)[2], bool second)
{
    const T both[2] = {two[0], two[1]};
    return second ? T(both[1]) : T(both[0]);
}

DEVICE int lane_id() { return thread_id() & 31; }
DEVICE int warp_id() { return thread_id() >> 5; }
DEVICE int global_id() { return block_x() * block_size() + thread_id(); }
DEVICE int lowest_bit(uint32_t v) { return highest_bit(v & -v); }

/// Ones in the first n bits, for any n.
DEVICE uint32_t first_bits(int n) { return funnel_right(~0U, 0, greater(32 - n, 0)); }

DEVICE bool warp_any(bool condition) { return lanes_where(condition); }

/// How many of the lanes before this one have their bit set.
DEVICE int count_before(uint32_t lanes) { return count_bits(lanes & ~(~0U << lane_id())); }

/// The floor of a square root: a float estimate, corrected exactly.
DEVICE uint32_t square_root(uint32_t v)
{
    const uint32_t near = fast_sqrt((float)v) + 0.5F; // NOLINT(bugprone-incorrect-roundings): corrected below
    return near - ((uint64_t)near * near > v);
}

template <class T> DEVICE T shuffle(const T &v, int lane)
{
    struct Words {
        uint32_t w[sizeof(T) / 4];
    } words = bit_cast<Words>(v);
#pragma unroll
    for (uint32_t &w : words.w)
        w = shuffle_word(w, lane);
    return bit_cast<T>(words);
}

/// The sum over the warp, in every lane.
template <class T> DEVICE T warp_sum(T v)
{
#pragma unroll
    for (int d = 1; d < 32; d *= 2)
        v = v + shuffle(v, lane_id() ^ d);
    return v;
}

template <class T> DEVICE T warp_min(T v)
{
#pragma unroll
    for (int d = 1; d < 32; d *= 2)
        v = lesser(v, shuffle(v, lane_id() ^ d));
    return v;
}

/// The sum over this lane and those before it.
template <class T> DEVICE T warp_prefix(T v)
{
#pragma unroll
    for (int d = 1; d < 32; d *= 2) {
        const T before = shuffle(v, lane_id() - d);
        if (lane_id() >= d)
            v = v + before;
    }
    return v;
}

#endif /* AVFILTER_CUDA_CORE_PORTABLE_CUH */
