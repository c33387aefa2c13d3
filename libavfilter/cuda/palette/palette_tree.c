/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette as the kernels search it.
 *
 * paletteuse gives a colour that is equally near two entries to the one that
 * its k-d tree reaches first. To give the same pixels, the tree here has the
 * same shape: that depends on starting from RGB order, on AV_QSORT's treatment
 * of equal keys, on the upper median, and on preferring L to a, and a to b.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"
#include "libavutil/qsort.h"

#include "colour/oklab.h"
#include "palette/palette_tree.h"

typedef struct Keyed {
    int64_t key;
    int item;
} Keyed;

static int compare_keys(const Keyed *a, const Keyed *b)
{
    return FFDIFFSIGN(a->key, b->key);
}

static void sort(Keyed *list, int count)
{
    AV_QSORT(list, count, Keyed, compare_keys);
}

static int widest_axis(const PaletteNode *nodes, int count)
{
    int widest = 0, most = -1;

    for (int axis = 0; axis < 3; axis++) {
        int low = INT_MAX, high = INT_MIN;

        for (int i = 0; i < count; i++) {
            low  = FFMIN(low, nodes[i].point[axis]);
            high = FFMAX(high, nodes[i].point[axis]);
        }
        if (high - low > most) {
            most   = high - low;
            widest = axis;
        }
    }
    return widest;
}

/// Reorders nodes first to last into preorder: the median, those not above it, then the others.
static void build_tree(PaletteNode *all, int first, int last, int parent)
{
    PaletteNode *nodes = all + first, copy[AVPALETTE_COUNT];
    const int count    = last + 1 - first;
    Keyed order[AVPALETTE_COUNT];
    int axis, median, placed = 1, split = 0;

    if (count <= 0)
        return;
    axis = widest_axis(nodes, count);
    for (int i = 0; i < count; i++) {
        copy[i]  = nodes[i];
        order[i] = (Keyed){nodes[i].point[axis], i};
    }
    sort(order, count);
    median          = order[count / 2].item;
    nodes[0]        = copy[median];
    nodes[0].axis   = axis;
    nodes[0].parent = parent;
    nodes[0].last   = last;
    for (int above = 0; above < 2; above++) {
        split = first + placed;
        for (int i = 0; i < count; i++)
            if (i != median && (copy[i].point[axis] > nodes[0].point[axis]) == above)
                nodes[placed++] = copy[i];
    }
    build_tree(all, first + 1, split - 1, first);
    build_tree(all, split, last, first);
}

void ff_cuda_palette_nodes(PaletteNodes *out, const CUDAPalette *palette, enum PaletteMetric metric)
{
    Keyed order[AVPALETTE_COUNT] = {{0}};

    *out = (PaletteNodes){.metric = metric};
    ff_cuda_palette_pad(out->colour, palette);
    for (int i = 0; i < palette->count; i++) {
        int twin = 0;

        while (palette->colour[twin] != palette->colour[i])
            twin++;
        if (twin == i && palette->colour[i] >> 24 == 0xff)
            order[out->nb_nodes++] = (Keyed){palette->colour[i], i};
    }
    if (metric == METRIC_OKLAB && out->nb_nodes)
        sort(order, out->nb_nodes);
    for (int i = 0; i < out->nb_nodes; i++) {
        const uint32_t rgb = order[i].key;
        const OkLab lab    = ff_cuda_oklab(rgb);
        const int r = rgb >> 16 & 0xff, g = rgb >> 8 & 0xff, b = rgb & 0xff;

        out->node[i] = metric == METRIC_OKLAB ? (PaletteNode){{lab.L, lab.a, lab.b}, order[i].item}
                                              : (PaletteNode){{r, g, b, METRIC_Y(r, g, b)}, order[i].item};
    }
    if (metric == METRIC_OKLAB)
        build_tree(out->node, 0, out->nb_nodes - 1, 0);
}

static int64_t distance(const PaletteNode *p, const PaletteNode *q)
{
    int64_t square[4];

    for (int k = 0; k < 4; k++)
        square[k] = (int64_t)(p->point[k] - q->point[k]) * (p->point[k] - q->point[k]);
    return 750 * METRIC_Y(square[0], square[1], square[2]) + square[3];
}

int ff_cuda_palette_pairs(uint16_t **pairs, const PaletteNodes *palette)
{
    const int count = palette->nb_nodes * (palette->nb_nodes + 1) / 2;
    Keyed *order = av_malloc_array(count, sizeof(*order)), *next = order;

    *pairs = order ? av_malloc_array(count, sizeof(**pairs)) : NULL;
    if (*pairs) {
        for (int p = 0; p < palette->nb_nodes; p++)
            for (int q = p; q < palette->nb_nodes; q++)
                *next++ = (Keyed){distance(&palette->node[p], &palette->node[q]) << 16 | p << 8 | q, p << 8 | q};
        sort(order, count);
        for (int i = 0; i < count; i++)
            (*pairs)[i] = order[i].item;
    }
    av_free(order);
    return *pairs ? count : AVERROR(ENOMEM);
}

int ff_cuda_palette_spacing(const PaletteNodes *palette)
{
    const PaletteNode *end = palette->node + palette->nb_nodes;
    int sum                = 0;

    if (palette->nb_nodes < 2)
        return 0;
    for (const PaletteNode *p = palette->node; p < end; p++) {
        int least = 255;

        for (const PaletteNode *q = palette->node; q < end; q++)
            if (q != p)
                least = FFMIN(least, FFMAX3(abs(p->point[0] - q->point[0]), abs(p->point[1] - q->point[1]),
                                            abs(p->point[2] - q->point[2])));
        sum += least;
    }
    return sum / palette->nb_nodes;
}
