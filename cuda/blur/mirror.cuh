/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads lines that are mirrored at their ends, with the edge sample repeated.
 */

#ifndef AVFILTER_CUDA_BLUR_MIRROR_CUH
#define AVFILTER_CUDA_BLUR_MIRROR_CUH

#include "core/vector.cuh"

/// Mirrors x into a line of the given size.
DEVICE int mirror(int x, int size) { return lesser(x ^ x >> 31, 2 * size - 1 - x); }

/**
 * The vector of pixels at any x, up to half a row beyond either end. One load
 * from inside the row has all its pixels, and they are put in order in registers:
 *
 *     row      . . a b c d|
 *     ring         a b c d d c b a     the load, then its reflection
 *     result           c d d c         the ring, turned by 2
 *
 * The constructor only starts that load, so that several can be under way.
 */
template <class Pixel> struct MirroredVector {
    static constexpr int SIZE = sizeof(Pixel), PIXELS = CUDA_VECTOR / SIZE;
    const uint8_t *row;
    int x, width, last, from;
    Vector loaded;

    DEVICE MirroredVector(const uint8_t *data, int start, int pixels)
        : row(data), x(start), width(pixels), last(width - PIXELS),
          from(greater(greater(lesser(lesser(x, last), last + width - x), -x - PIXELS), 0)),
          loaded(load_unaligned(row, from * SIZE))
    {
    }

    DEVICE Vector get() const
    {
        if (x == from && x <= last)
            return loaded;
        return last < 0 ? gather() : turn((x < 0 ? x + from : x + from - 2 * last) * SIZE);
    }

    DEVICE Vector turn(int bytes) const
    {
        constexpr uint32_t BACKWARDS = SIZE == 1 ? 0x0123 : SIZE == 2 ? 0x1032 : 0x3210;
        Words<8> ring;

#pragma unroll
        for (int i = 0; i < 4; i++) {
            ring.w[i] = loaded.w[i];
            ring.w[7 - i] = permute_bytes(loaded.w[i], 0, BACKWARDS);
        }
        // By 4, 2 and 1 words, and then within a word. A shift of 32 or more picks the second word.
#pragma unroll
        for (int stage = 0; stage < 4; stage++) {
            const Words<8> before = ring;
            const int words = greater(4 >> stage, 1), bits = 8 * (bytes & (stage < 3 ? 4 * words : 3));
#pragma unroll
            for (int i = 0; i < 8; i++)
                ring.w[i] = funnel_right(before.w[i], before.w[(i + words) % 8], bits);
        }
        return {{ring.w[0], ring.w[1], ring.w[2], ring.w[3]}};
    }

    /// For a row that is shorter than a vector.
    DEVICE Vector gather() const
    {
        Vector v = {};
#pragma unroll
        for (int i = 0; i < PIXELS; i++)
            set_sample<Pixel>(v, i, ((const Pixel *)row)[greater(mirror(x + i, width), 0)]);
        return v;
    }
};

#endif /* AVFILTER_CUDA_BLUR_MIRROR_CUH */
