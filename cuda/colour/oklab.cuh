/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * OkLab in 16-bit integers, equal to ff_srgb_u8_to_oklab_int() for every colour.
 */

#ifndef AVFILTER_CUDA_COLOUR_OKLAB_CUH
#define AVFILTER_CUDA_COLOUR_OKLAB_CUH

#include "colour/oklab_args.h"
#include "core/portable.cuh"

struct Point {
    int c[4];
};

/// Channel 0, 1 or 2 (R, G or B) of an ARGB word.
DEVICE int channel(uint32_t argb, int k) { return argb >> (16 - 8 * k) & 0xff; }
DEVICE uint32_t pack_rgb(int r, int g, int b) { return r << 16 | g << 8 | b; }

DEVICE Point to_oklab(const OkLabTables *t, uint32_t rgb)
{
    constexpr uint32_t CONES[3][3] = OKLAB_CONES;
    constexpr int64_t AXES[3][3] = OKLAB_AXES;
    const uint32_t r = t->light[channel(rgb, 0)], g = t->light[channel(rgb, 1)], b = t->light[channel(rgb, 2)];
    int root[3];
    Point p = {};

#pragma unroll
    for (int k = 0; k < 3; k++) {
        const uint32_t cone = (CONES[k][0] * r + CONES[k][1] * g + CONES[k][2] * b + OKLAB_ONE / 2) / OKLAB_ONE;
        root[k] = t->cube_root[lesser<uint32_t>(cone, OKLAB_ONE)];
    }
#pragma unroll
    for (int k = 0; k < 3; k++) {
        // The divisor is odd, so there are no ties, and a and b can be lifted to round as unsigned.
        const int lift = k ? 32768 : 0;
        const uint32_t sum =
            AXES[k][0] * root[0] + AXES[k][1] * root[1] + AXES[k][2] * root[2] + (int64_t)lift * OKLAB_ONE;
        p.c[k] = (int)((sum + OKLAB_ONE / 2) / OKLAB_ONE) - lift;
    }
    return p;
}

#endif /* AVFILTER_CUDA_COLOUR_OKLAB_CUH */
