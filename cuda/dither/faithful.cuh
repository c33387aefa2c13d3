/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * From a pixel to its aim.
 */

#ifndef AVFILTER_CUDA_DITHER_FAITHFUL_CUH
#define AVFILTER_CUDA_DITHER_FAITHFUL_CUH

#include "core/vector.cuh"
#include "dither/faithful_args.h"
#include "palette/nearest.cuh"

DEVICE Light operator-(const Light &p, const Light &q) { return {p.r - q.r, p.g - q.g, p.b - q.b, p.y - q.y}; }
DEVICE Light operator*(const Light &p, const Light &q) { return {p.r * q.r, p.g * q.g, p.b * q.b, p.y * q.y}; }
DEVICE float dot(const Light &p, const Light &q) { return mad(p.r, q.r, mad(p.g, q.g, mad(p.b, q.b, p.y * q.y))); }

/// p + times * q
DEVICE Light plus(const Light &p, const Light &q, float times = 1)
{
    return {mad(q.r, times, p.r), mad(q.g, times, p.g), mad(q.b, times, p.b), mad(q.y, times, p.y)};
}

/// How much each part of a Light counts in a squared distance.
DEVICE Light light_weights() { return {0.5F, 0.6F, 0.3F, 0.2F}; }

/// The index that a pixel has whatever its neighbours are, or AIM_FREE: for transparency, and the palette's own
/// colours.
DEVICE int fixed_index(const FaithfulArgs &a, uint32_t argb)
{
    const uint32_t rgb = argb & 0xffffff;

    if (is_transparent(a.lookup, argb))
        return a.lookup.transparent;
    for (uint32_t slot = INK_SLOT(rgb), ink; (ink = a.inks->slot[slot % INK_SLOTS]); slot++)
        if (a.inks->code[ink - 1] >> 8 == rgb)
            return a.inks->code[ink - 1] & 0xff;
    return AIM_FREE;
}

DEVICE int reach_level(int point) { return lesser(16 * point, 255); }

/**
 * Interpolates over the tetrahedron of lattice points around a colour, with weights in linear light.
 * So a colour within reach keeps its light, and any result is a mix of mixes.
 */
DEVICE Light aim_of(const FaithfulArgs &a, uint32_t rgb)
{
    struct Axis {
        float share;
        int stride;
    } axis[3];
    const Light *corner = a.reach;

#pragma unroll
    for (int k = 0, stride = 1; k < 3; k++, stride *= REACH_SIDE) {
        const int point = channel(rgb, k) / 16;
        const float low = a.inks->of_byte[reach_level(point)], high = a.inks->of_byte[reach_level(point + 1)];

        axis[k] = {(a.inks->of_byte[channel(rgb, k)] - low) / (high - low), stride};
        corner += point * stride;
    }
#pragma unroll
    for (int n = 0; n < 3; n++) { // the largest share first
        const Axis p = axis[n & 1], q = axis[(n & 1) + 1];

        axis[n & 1] = p.share < q.share ? q : p;
        axis[(n & 1) + 1] = p.share < q.share ? p : q;
    }

    Light aim = *corner;
#pragma unroll
    for (const Axis &along : axis) {
        aim = plus(aim, corner[along.stride] - *corner, along.share);
        corner += along.stride;
    }
    return aim;
}

#endif /* AVFILTER_CUDA_DITHER_FAITHFUL_CUH */
