/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The primitives of cuda/portable.cuh for the host. One fiber runs at a time,
 * so atomics are plain updates.
 */

#ifndef TESTS_HOSTCUDA_HOSTCUDA_CUH
#define TESTS_HOSTCUDA_HOSTCUDA_CUH

#include <math.h>

#include "hostcuda.h"

#define DEVICE         inline
#define DEVICE_OUTLINE static

#define KERNEL(name, Args, threads, ...)                                                          \
    static void name(const Args &a);                                                              \
    extern "C" __attribute__((visibility("default"))) const HostKernel hostcuda_kernel_##name = { \
        [](const void *args) { name(*(const Args *)args); }, sizeof(Args), threads};              \
    static void name(const Args &a)

// NOLINTBEGIN(bugprone-macro-parentheses): name is declared
#define SHARED(Type, name)  \
    static char name##_key; \
    auto &name = *(Type *)hostcuda_shared(&name##_key, sizeof(Type))
// NOLINTEND(bugprone-macro-parentheses)

DEVICE int thread_id() { return hostcuda_thread.id; }
DEVICE int block_size() { return hostcuda_thread.launch->threads; }
DEVICE int block_x() { return hostcuda_thread.block[0]; }
DEVICE int block_y() { return hostcuda_thread.block[1]; }
DEVICE int block_z() { return hostcuda_thread.block[2]; }
DEVICE int grid_width() { return hostcuda_thread.launch->grid[0]; }
DEVICE int grid_height() { return hostcuda_thread.launch->grid[1]; }
DEVICE uint8_t *dynamic_shared() { return (uint8_t *)hostcuda_shared(nullptr, hostcuda_thread.launch->shared); }

DEVICE void sync_block() { hostcuda_sync_block(); }
DEVICE void sync_warp() { hostcuda_exchange(0); }
DEVICE void prefetch(const void *) {}
DEVICE void trap() { hostcuda_die("a kernel trapped"); }
DEVICE uint32_t shuffle_word(uint32_t v, int lane) { return hostcuda_exchange(v)[lane & 31]; }

DEVICE uint32_t lanes_where(bool condition)
{
    const uint32_t *all = hostcuda_exchange(condition);
    uint32_t any        = 0;
    for (int lane = 0; lane < 32; lane++)
        any |= all[lane] << lane;
    return any;
}

DEVICE bool block_any(bool condition)
{
    SHARED(bool, any);
    sync_block();
    any = false;
    sync_block();
    any |= condition;
    sync_block();
    return any;
}

DEVICE uint32_t load_byte(const uint8_t *p) { return *p; }
template <class T> DEVICE T load_live(const T *p) { return *p; }
template <class T> DEVICE void store_live(T *p, T v) { *p = v; }

template <class T> DEVICE T replace(T *p, T v)
{
    const T old = *p;
    *p          = v;
    return old;
}

template <class T> DEVICE T atomic_add(T *p, T v) { return replace<T>(p, *p + v); }
template <class T> DEVICE T atomic_or(T *p, T v) { return replace<T>(p, *p | v); }
template <class T> DEVICE T atomic_min(T *p, T v) { return replace(p, v < *p ? v : *p); }
template <class T> DEVICE T atomic_max(T *p, T v) { return replace(p, v > *p ? v : *p); }
DEVICE uint32_t atomic_claim(uint32_t *p, uint32_t v) { return replace(p, *p ? *p : v); }

DEVICE uint32_t count_bits(uint32_t v) { return __builtin_popcount(v); }
DEVICE uint32_t highest_bit(uint32_t v) { return v ? 31 - __builtin_clz(v) : ~0U; }
DEVICE uint32_t multiply_high(uint32_t a, uint32_t b) { return (uint64_t)a * b >> 32; }
DEVICE uint32_t highest_bit_64(uint64_t v) { return v ? 63 - __builtin_clzll(v) : ~0U; }
DEVICE uint64_t multiply_high_64(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) { return a * b + c; }
DEVICE int64_t multiply_wide(int a, int b, int64_t c) { return c + (int64_t)a * b; }
DEVICE int clamp_byte(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; }
DEVICE uint32_t funnel_right(uint32_t a, uint32_t b, uint32_t c)
{
    return ((uint64_t)b << 32 | a) >> (c < 32 ? c : 32);
}

DEVICE uint32_t difference_u8x4(uint32_t a, uint32_t b, uint32_t)
{
    uint32_t d = 0;
    for (int i = 0; i < 32; i += 8)
        d |= (uint32_t)abs((int)(a >> i & 0xff) - (int)(b >> i & 0xff)) << i;
    return d;
}

DEVICE uint32_t permute_bytes(uint32_t a, uint32_t b, uint32_t order)
{
    uint32_t d = 0;
    for (int i = 0; i < 4; i++)
        d |= (uint32_t)(((uint64_t)b << 32 | a) >> 8 * (order >> 4 * i & 7) & 0xff) << 8 * i;
    return d;
}

DEVICE uint32_t dot_u8x4(uint32_t a, uint32_t b, uint32_t c)
{
    for (int i = 0; i < 32; i += 8)
        c += (a >> i & 0xff) * (int8_t)(b >> i);
    return c;
}

DEVICE uint32_t dot_u16x2(uint32_t a, uint32_t b, uint32_t c)
{
    return c + (a & 0xffff) * (int8_t)b + (a >> 16) * (int8_t)(b >> 8);
}

DEVICE float fast_log2(float x) { return log2f(x); }
DEVICE float fast_exp2(float x) { return exp2f(x); }
DEVICE float fast_sqrt(float x) { return sqrtf(x); }
DEVICE float exact_sqrt(float x) { return sqrtf(x); }
DEVICE float fast_inverse(float x) { return 1 / x; }
DEVICE float fast_sin(float x) { return sinf(x); }
DEVICE float magnitude(float x) { return fabsf(x); }
DEVICE float saturate(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
DEVICE float lesser(float a, float b) { return fminf(a, b); }
DEVICE float greater(float a, float b) { return fmaxf(a, b); }
DEVICE float mad(float a, float b, float c) { return fmaf(a, b, c); }

DEVICE float multiply_towards_zero(float a, float b)
{
    const float nearest = a * b;
    return fabs((double)nearest) > fabs((double)a * b) ? nextafterf(nearest, 0) : nearest;
}

#endif /* TESTS_HOSTCUDA_HOSTCUDA_CUH */
