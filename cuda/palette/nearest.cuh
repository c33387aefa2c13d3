/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The palette entry nearest to a colour, in either metric.
 */

#ifndef AVFILTER_CUDA_PALETTE_NEAREST_CUH
#define AVFILTER_CUDA_PALETTE_NEAREST_CUH

#include "colour/oklab.cuh"
#include "palette/nearest_args.h"

struct OkLabMetric {
    static DEVICE Point locate(const OkLabTables *tables, uint32_t rgb) { return to_oklab(tables, rgb); }

    /// The distance for these differences. Between real colours it fits in 32 bits.
    template <class T = uint32_t> static DEVICE T measure(const int (&d)[4])
    {
        return (T)d[0] * (T)d[0] + (T)d[1] * (T)d[1] + (T)d[2] * (T)d[2];
    }

    /**
     * Whether a search for p that takes the near side first reaches node j
     * before node i, which precedes it in preorder. That depends only on the
     * split of their lowest common ancestor.
     */
    static DEVICE bool overtakes(const PaletteNode *node, const Point &p, int i, int j)
    {
        int fork = i;
        while (node[fork].last < j)
            fork = node[fork].parent;
        const int axis = node[fork].axis;
        return fork != i && (axis == 0 ? p.c[0] : axis == 1 ? p.c[1] : p.c[2]) > node[fork].point[axis];
    }
};

struct LumaMetric {
    static DEVICE Point locate(const OkLabTables *, uint32_t rgb)
    {
        const int r = channel(rgb, 0), g = channel(rgb, 1), b = channel(rgb, 2);
        return {{r, g, b, METRIC_Y(r, g, b)}};
    }

    template <class T = uint64_t> static DEVICE T measure(const int (&d)[4])
    {
        return (int64_t)(750 * 299 * d[0]) * d[0] + (int64_t)(750 * 587 * d[1]) * d[1] +
               (int64_t)(750 * 114 * d[2]) * d[2] + (int64_t)d[3] * d[3];
    }

    static DEVICE bool overtakes(const PaletteNode *, const Point &, int, int) { return false; }
};

/// The index of the nearest of count nodes. candidate(n) gives their numbers, ascending.
template <class Metric, class Candidate>
DEVICE int search(const PaletteNode *node, const Point &p, int count, Candidate candidate)
{
    decltype(Metric::measure(p.c)) least = ~0ULL >> (64 - 8 * sizeof(least));
    int best = 0;

#pragma unroll 1
    for (int n = 0; n < count; n++) {
        const int i = candidate(n);
        const int(&q)[4] = node[i].point;
        const auto distance = Metric::measure({p.c[0] - q[0], p.c[1] - q[1], p.c[2] - q[2], p.c[3] - q[3]});
        if (distance < least || (distance == least && Metric::overtakes(node, p, best, i))) {
            least = distance;
            best = i;
        }
    }
    return node[best].index;
}

DEVICE_OUTLINE int search_all(const PaletteNodes *palette, const OkLabTables *tables, uint32_t rgb)
{
    const auto each = [](int n) { return n; };
    if (palette->metric == METRIC_OKLAB)
        return search<OkLabMetric>(palette->node, OkLabMetric::locate(tables, rgb), palette->nb_nodes, each);
    return search<LumaMetric>(palette->node, LumaMetric::locate(tables, rgb), palette->nb_nodes, each);
}

/**
 * A cache line of the table has 4 x 4 x 8 neighbouring colours. From the lowest, a place's bits are 3 of blue, 2 of
 * green, all of red, and the rest of green and of blue. A product has a channel in both of its positions.
 */
DEVICE uint32_t table_place(uint32_t r, uint32_t g, uint32_t b)
{
    return r << 5 | (g * 0x808 & 0x7e018) | (b * 0x10001 & 0xf80007);
}

DEVICE uint32_t table_place(uint32_t rgb) { return table_place(channel(rgb, 0), channel(rgb, 1), channel(rgb, 2)); }

/// @param rgb has no alpha
DEVICE int nearest(const PaletteLookup &l, uint32_t rgb)
{
    return l.table ? l.table[table_place(rgb)] : search_all(l.palette, l.oklab, rgb);
}

DEVICE bool is_transparent(const PaletteLookup &l, uint32_t argb) { return (int)(argb >> 24) < l.alpha_threshold; }

#endif /* AVFILTER_CUDA_PALETTE_NEAREST_CUH */
