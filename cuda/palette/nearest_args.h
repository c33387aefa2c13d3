/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette as kernels search it for the nearest colour.
 */

#ifndef AVFILTER_CUDA_PALETTE_NEAREST_ARGS_H
#define AVFILTER_CUDA_PALETTE_NEAREST_ARGS_H

#include "colour/oklab_args.h"

enum PaletteMetric {
    METRIC_OKLAB, ///< as paletteuse; ties go by the order in which a k-d tree is walked
    METRIC_LUMA,  ///< Yliluoma's; ties go to the lower index
};

/// Yliluoma's metric, times 10^6, is 750 (299 dR^2 + 587 dG^2 + 114 dB^2) + dY^2 with this Y.
#define METRIC_Y(r, g, b) (299 * (r) + 587 * (g) + 114 * (b))

/// One of a palette's distinct, opaque colours.
typedef struct PaletteNode {
    int point[4];               ///< L, a, b, 0; or R, G, B, Y
    uint8_t index;              ///< in the palette
    uint8_t axis, parent, last; ///< in the tree: the split, and the last node below this one
} PaletteNode;

typedef struct PaletteNodes {
    uint32_t colour[256];  ///< ARGB, by index
    PaletteNode node[256]; ///< in the tree's preorder, or in the order of their indices
    int nb_nodes;
    int metric;
} PaletteNodes;

/// How colours become indices.
typedef struct PaletteLookup {
    const PaletteNodes *palette;
    const OkLabTables *oklab;
    uint8_t *table;      ///< the nearest index for each of 2^24 colours; without it, they are searched for
    int transparent;     ///< the index for alpha below the threshold
    int alpha_threshold; ///< 0 if the palette has no such entry
} PaletteLookup;

#define NEAREST_TABLE_SIZE (1 << 24)

/// The table is filled by cells of this many blues, greens and reds, a block each.
#define NEAREST_CELL_B 16
#define NEAREST_CELL_G 8
#define NEAREST_CELL_R 16

#endif /* AVFILTER_CUDA_PALETTE_NEAREST_ARGS_H */
