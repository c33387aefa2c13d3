/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The values of a component at a place in the output: straight from the source,
 * or by the second pass of scaling.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_SAMPLING_CUH
#define AVFILTER_CUDA_RESAMPLE_SAMPLING_CUH

#include "core/store.cuh"
#include "resample/convert_args.h"

struct alignas(16) Float4 {
    float f[4];
};

/// NaN counts as 0, and an infinity as very large, so that neither spreads through a weight of 0.
DEVICE float finite(uint32_t bits)
{
    const float v = bit_cast<float>(bits);
    return magnitude(v) >= 0 ? clamp(v, -1e30F, 1e30F) : 0;
}

DEVICE float value_at(const CUDAImage &im, const Component &c, int u, int v)
{
    const uint8_t *p = row_of(c.stored, v) + u * c.stored.step;
    return mad(im.bytes == 1   ? (float)*p
               : im.bytes == 2 ? (float)(*(const uint16_t *)p >> im.shift)
                               : finite(*(const uint32_t *)p),
               c.scale, c.offset);
}

struct Place {
    int u, v;
};

/// Where in a stored plane the output's (x, y) comes from. Beyond the plane, that is its edge.
DEVICE Place stored_place(const CUDAPlane &p, int orientation, int x, int y)
{
    const int u = lesser(orientation & CUDA_TRANSPOSE ? y : x, p.width - 1);
    const int v = lesser(orientation & CUDA_TRANSPOSE ? x : y, p.height - 1);
    return {orientation & CUDA_FLIP_X ? p.width - 1 - u : u, orientation & CUDA_FLIP_Y ? p.height - 1 - v : v};
}

DEVICE Float4 weights_of(const Taps &taps, int group, int i)
{
    return ((const Float4 *)taps.weights)[group * TAPS_SLOTS(taps.count) + TAPS_SLOT(taps.count, (unsigned)i)];
}

/// Calls visit(group) for each, in threes while it can, so that their loads are under way together.
template <class Visit> DEVICE void for_groups(const Taps &taps, Visit visit)
{
    int group = 0;

    for (; group + 3 <= taps.groups; group += 3) {
        visit(group);
        visit(group + 1);
        visit(group + 2);
    }
    if (group + 2 == taps.groups) {
        visit(group);
        visit(group + 1);
    } else if (group < taps.groups) {
        visit(group);
    }
}

/// One output sample's share of the pass along the stored rows. The taps have the flips in them.
struct RowFilter {
    const Float4 *values;
    int i;

    RowFilter() = default;

    DEVICE RowFilter(const Component &c, int orientation, int x, int y)
    {
        const int row = lesser(orientation & CUDA_TRANSPOSE ? x : y, c.columns.height - 1);
        i = lesser(orientation & CUDA_TRANSPOSE ? y : x, c.horizontal.count - 1);
        values = (const Float4 *)&pixel_at<float>(c.columns, c.horizontal.first[i], row);
    }

    DEVICE float add(float sum, const Component &c, int group) const
    {
        const Float4 v = values[group], w = weights_of(c.horizontal, group, i);
        return mad(v.f[0], w.f[0], mad(v.f[1], w.f[1], mad(v.f[2], w.f[2], mad(v.f[3], w.f[3], sum))));
    }
};

#endif /* AVFILTER_CUDA_RESAMPLE_SAMPLING_CUH */
