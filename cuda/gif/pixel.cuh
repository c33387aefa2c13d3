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

/// Lightness, blue against yellow and red against green, in 1/16 of a step, scaled by how much errors in each show.
struct Colour {
    float c[3];
};

/// A square root to 5 digits, by Newton's method. Unlike an exact one it has no branch, and unlike a fast one it never
/// varies.
DEVICE float smooth_sqrt(float v)
{
    float inverse = bit_cast<float>(0x5f376000 - (bit_cast<uint32_t>(v) >> 1));

#pragma unroll
    for (int n = 0; n < 2; n++)
        inverse *= mad(-0.5F * v * inverse, inverse, 1.5F);
    return v * inverse;
}

/// By the eye's three kinds of cones, as JPEG XL's XYB; but with squares for light. No two RGB values give the same.
DEVICE Colour colour_of(uint32_t rgb)
{
    constexpr float CONES[3][3] = {{0.3F, 0.622F, 0.078F}, {0.23F, 0.692F, 0.078F}, {0.243F, 0.205F, 0.552F}};
    constexpr int FLARE = 10;
    float light[3], cone[3];

#pragma unroll
    for (int k = 0; k < 3; k++) {
        const float code = (rgb >> (16 - 8 * k) & 0xff) + FLARE;

        light[k] = code * code;
    }
#pragma unroll
    for (int k = 0; k < 3; k++)
        cone[k] = smooth_sqrt(mad(CONES[k][0], light[0], mad(CONES[k][1], light[1], CONES[k][2] * light[2])));

    const float y = 8 * (cone[0] + cone[1]);

    return {{y, 1.25F * mad(16, cone[2], -y), 90 * (cone[0] - cone[1])}};
}

/// Near a Colour's lightness, in one instruction.
DEVICE int rough_luma(uint32_t rgb) { return dot_u8x4(rgb, 0x050902, 0); }

DEVICE Colour operator+(const Colour &a, const Colour &b)
{
    return {{a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2]}};
}
DEVICE Colour operator-(const Colour &a, const Colour &b)
{
    return {{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2]}};
}
/// The conditional operator would choose between their addresses, and so keep them in memory.
DEVICE Colour pick(bool condition, const Colour a, const Colour b)
{
    return {{condition ? a.c[0] : b.c[0], condition ? a.c[1] : b.c[1], condition ? a.c[2] : b.c[2]}};
}

DEVICE float norm(const Colour &v) { return mad(v.c[2], v.c[2], mad(v.c[1], v.c[1], v.c[0] * v.c[0])); }

/// A colour and one more number, for a single load from shared memory.
struct alignas(16) ColourAnd {
    Colour colour;
    float extra;
};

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

DEVICE int tolerance_of(const GIFArgs &a, int frame) { return a.images[frame].is_exact ? 0 : a.tolerance; }

DEVICE bool is_opaque(uint32_t argb) { return argb >> 31; }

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
