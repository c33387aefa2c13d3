/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Rows as 16-byte vectors, and arithmetic on the samples packed in their words.
 */

#ifndef AVFILTER_CUDA_CORE_VECTOR_CUH
#define AVFILTER_CUDA_CORE_VECTOR_CUH

#include "core/image_args.h"
#include "core/portable.cuh"

template <int N> struct alignas(4 * N) Words {
    uint32_t w[N];
};
using Vector = Words<4>;

DEVICE uint8_t *row_of(const CUDAPlane &p, int y) { return p.data + (uint64_t)(uint32_t)y * (uint32_t)p.pitch; }
DEVICE Vector &vector_at(const CUDAPlane &p, int x, int y) { return ((Vector *)row_of(p, y))[(uint32_t)x]; }
DEVICE int vectors_in(const CUDAPlane &p) { return (p.width * p.step + CUDA_VECTOR - 1) / CUDA_VECTOR; }

template <class T> DEVICE T &pixel_at(const CUDAPlane &p, int x, int y) { return ((T *)row_of(p, y))[(uint32_t)x]; }

/// Sample i of type T.
template <class T, int N> DEVICE uint32_t sample_of(const Words<N> &v, int i)
{
    constexpr int PER_WORD = 4 / sizeof(T);
    return (T)(v.w[i / PER_WORD] >> i % PER_WORD * 8 * sizeof(T));
}

/// Sets sample i, which is 0 so far, to a value that fits in T.
template <class T, int N> DEVICE void set_sample(Words<N> &v, int i, uint32_t value)
{
    constexpr int PER_WORD = 4 / sizeof(T);
    v.w[i / PER_WORD] += value << i % PER_WORD * 8 * sizeof(T);
}

/// The nearest integer to v * scale, for v >= 0 and a whole scale: the bits of a subnormal are that integer.
DEVICE uint32_t round_scaled(float v, float scale) { return bit_cast<uint32_t>(v * (scale * 0x1p-149F)); }

DEVICE Vector splat(uint32_t word) { return {{word, word, word, word}}; }

DEVICE Vector operator&(const Vector &a, const Vector &b)
{
    return {{a.w[0] & b.w[0], a.w[1] & b.w[1], a.w[2] & b.w[2], a.w[3] & b.w[3]}};
}

DEVICE Vector operator^(const Vector &a, const Vector &b)
{
    return {{a.w[0] ^ b.w[0], a.w[1] ^ b.w[1], a.w[2] ^ b.w[2], a.w[3] ^ b.w[3]}};
}

/// a where the mask has ones, b elsewhere.
DEVICE Vector blend(const Vector &mask, const Vector &a, const Vector &b) { return ((a ^ b) & mask) ^ b; }

/// Ones in the first n bytes, for any n.
DEVICE Vector first_bytes(int n)
{
    Vector mask;
#pragma unroll
    for (int i = 0; i < 4; i++)
        mask.w[i] = first_bits(8 * n - 32 * i);
    return mask;
}

/// The 16 bytes at any offset in a row.
DEVICE Vector load_unaligned(const uint8_t *row, int offset)
{
    const uint32_t *p = (const uint32_t *)row + (offset >> 2);
    const uint32_t shift = (offset & 3) * 8;
    const uint32_t w[5] = {p[0], p[1], p[2], p[3], shift ? p[4] : 0};
    Vector v;
#pragma unroll
    for (int i = 0; i < 4; i++)
        v.w[i] = funnel_right(w[i], w[i + 1], shift);
    return v;
}

/// Arithmetic on each unsigned sample of type T in a word.
template <class T> struct Lanes {
    static constexpr int BITS = 8 * sizeof(T);
    static constexpr uint32_t ONES = ~0U / ((1 << BITS) - 1), TOPS = ONES << (BITS - 1);

    static DEVICE uint32_t difference(uint32_t a, uint32_t b)
    {
        if (BITS == 8)
            return difference_u8x4(a, b, 0);
        const int low = (int)(a & 0xffff) - (int)(b & 0xffff), high = (int)(a >> 16) - (int)(b >> 16);
        return greater(low, -low) + ((uint32_t)greater(high, -high) << 16);
    }

    static DEVICE uint32_t maximum(uint32_t a, uint32_t b)
    {
        // a + b + |a - b| is twice the maximum in each byte, so halving undoes the carries.
        if (BITS == 8)
            return ((uint64_t)a + b + difference_u8x4(a, b, 0)) >> 1;
        return permute_bytes(greater(a << 16, b << 16), greater(a, b), 0x7632);
    }

    static DEVICE uint32_t average(uint32_t a, uint32_t b) { return (a & b) + ((a ^ b) >> 1 & ~TOPS); }

    /// The top bit of each sample of a that exceeds b's: the carry out of a + ~b.
    static DEVICE uint32_t exceeds(uint32_t a, uint32_t b)
    {
        const uint32_t low = (a & ~TOPS) + (~b & ~TOPS);
        return ((a & ~b) | ((a | ~b) & low)) & TOPS;
    }

    /// sum plus each sample of a times the signed byte of weights that has its number.
    static DEVICE uint32_t dot(uint32_t a, uint32_t weights, uint32_t sum)
    {
        return BITS == 8 ? dot_u8x4(a, weights, sum) : dot_u16x2(a, weights, sum);
    }
};

#endif /* AVFILTER_CUDA_CORE_VECTOR_CUH */
