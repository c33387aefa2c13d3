/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Colours and pixels as all the GIF kernels see them.
 */

#ifndef AVFILTER_CUDA_GIF_PIXEL_CUH
#define AVFILTER_CUDA_GIF_PIXEL_CUH

#include "core/vector.cuh"
#include "gif/gif_args.h"

constexpr uint32_t RGB_BITS = 0xffffff;

/// Luma and two colour differences, in 1/16 of a step, scaled by how much errors in each show.
struct Colour {
    int c[3];
};

/// Different RGB values never give the same colour.
DEVICE Colour colour_of(uint32_t rgb)
{
    const int r = rgb >> 16 & 0xff, g = rgb >> 8 & 0xff, b = rgb & 0xff, y = 5 * r + 9 * g + 2 * b;
    return {{y, (16 * b - y) >> 1, (16 * r - y) * 11 >> 4}};
}

DEVICE Colour operator+(const Colour &a, const Colour &b)
{
    return {{a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2]}};
}
DEVICE Colour operator-(const Colour &a, const Colour &b)
{
    return {{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2]}};
}
DEVICE int norm(const Colour &v) { return v.c[0] * v.c[0] + v.c[1] * v.c[1] + v.c[2] * v.c[2]; }
DEVICE int weigh(int weight, int distance) { return multiply_high(weight << 24, (uint32_t)distance << 2); }

/// A colour and one more number, for a single load from shared memory.
struct alignas(8) Short4 {
    int16_t c[3], extra;

    DEVICE Colour colour() const { return {{c[0], c[1], c[2]}}; }
};

DEVICE Short4 shorten(const Colour &v, int extra = 0)
{
    return {{(int16_t)v.c[0], (int16_t)v.c[1], (int16_t)v.c[2]}, (int16_t)extra};
}

/// The first of the nearest.
DEVICE int nearest_of(const Short4 *palette, int count, const Colour &v)
{
    int least = INT32_MAX, best = 0;

#pragma unroll 4
    for (int i = 0; i < count; i++) {
        const int distance = norm(Short4(palette[i]).colour() - v);
        best = distance < least ? i : best;
        least = lesser(least, distance);
    }
    return best;
}

/// A pixel's record is loaded and stored whole.
struct Record {
    Words<2> *words;

    DEVICE Record(const GIFArgs &a, int frame, int x, int y)
        : words((Words<2> *)a.pixels + ((int64_t)frame * a.height + y) * a.pitch + x)
    {
    }
    DEVICE GIFPixel load() const { return bit_cast<GIFPixel>(Words<2>(*words)); }
    DEVICE void store(const GIFPixel &p) const { *words = bit_cast<Words<2>>(p); }
};

struct Rectangle {
    int left, top, width, height;

    DEVICE explicit Rectangle(const CUDABox &box)
        : left(~box.not_x1), top(~box.not_y1), width(box.area ? box.x2 + 1 - left : 0),
          height(box.area ? box.y2 + 1 - top : 0)
    {
    }
    DEVICE bool holds(int x, int y) const
    {
        return (unsigned)(x - left) < (unsigned)width && (unsigned)(y - top) < (unsigned)height;
    }
};

/// Each warp has a tile, and a block has a row of them.
DEVICE int tile_x() { return (block_x() * (CUDA_THREADS / 32) + warp_id()) * GIF_TILE_W + lane_id() % GIF_TILE_W; }
DEVICE int tile_y() { return block_y() * GIF_TILE_H + lane_id() / GIF_TILE_W; }

#endif /* AVFILTER_CUDA_GIF_PIXEL_CUH */
