/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes on the device, and the arguments of the dithering kernels.
 */

#ifndef AVFILTER_CUDA_KERNELS_DITHER_H
#define AVFILTER_CUDA_KERNELS_DITHER_H

#include "framediff.h"
#include "oklab.h"

#define DITHER_MAP_SIDE 64 ///< threshold maps are tiled up to this size
#define DITHER_MAP_SIZE (DITHER_MAP_SIDE * DITHER_MAP_SIDE)
#define DITHER_UNIT     256 ///< a strength of 1

enum DitherMetric {
    METRIC_OKLAB, ///< as paletteuse; ties go by the order in which a k-d tree is walked
    METRIC_LUMA,  ///< Yliluoma's; ties go to the lower index
};

/// Yliluoma's metric, times 10^6, is 750 (299 dR^2 + 587 dG^2 + 114 dB^2) + dY^2 with this Y.
#define DITHER_LUMA(r, g, b) (299 * (r) + 587 * (g) + 114 * (b))

/// One of a palette's distinct, opaque colours.
typedef struct DitherNode {
    int point[4];               ///< L, a, b, 0; or R, G, B, Y
    uint8_t index;              ///< in the palette
    uint8_t axis, parent, last; ///< in the tree: the split, and the last node below this one
} DitherNode;

typedef struct DitherPalette {
    uint32_t colour[256]; ///< ARGB, by index
    DitherNode node[256]; ///< in the tree's preorder, or in the order of their indices
    int nb_nodes;
    int metric;
} DitherPalette;

/// How colours become indices.
typedef struct DitherLookup {
    const DitherPalette *palette;
    const OkLabTables *oklab;
    uint8_t *table;      ///< the nearest index for each of 2^24 colours; without it, they are searched for
    int transparent;     ///< the index for alpha below the threshold
    int alpha_threshold; ///< 0 if the palette has no such entry
} DitherLookup;

/// The table is filled by cells of this many blues, greens and reds, a block each.
#define NEAREST_CELL_B 16
#define NEAREST_CELL_G 8
#define NEAREST_CELL_R 16

typedef struct OrderedArgs {
    DitherLookup lookup;
    CUDAPlane argb, indices;
    const int16_t *offsets; ///< a map of what to add to each of R, G and B
} OrderedArgs;

typedef struct MisfitArgs {
    DitherLookup lookup;
    CUDAPlane argb;
    uint64_t *sum; ///< of the squared RGB distances to the nearest colours
} MisfitArgs;

#define DIFFUSE_BAND   32 ///< rows: one for each lane of a warp
#define DIFFUSE_FRAMES 16 ///< the most in one launch

typedef struct DiffuseJob {
    CUDAPlane argb, indices;
    const DiffBox *changes; ///< only this is dithered; optional
    uint64_t *handoff;      ///< zeros: a ticket counter, then a row of errors for each band
} DiffuseJob;

typedef struct DiffuseArgs {
    DitherLookup lookup;
    int strength;
    DiffuseJob job[DIFFUSE_FRAMES];
} DiffuseArgs;

#define PLAN_SIZE 64

enum PlanMode { PLAN_YLILUOMA1, PLAN_YLILUOMA2, PLAN_YLILUOMA3, PLAN_KNOLL };

/// Gamma 2.2, for the means that Yliluoma's modes 2 and 3 take.
#define PLAN_LEVEL_SCALE 16
#define PLAN_LEVELS      (255 * PLAN_LEVEL_SCALE)
typedef struct PlanGamma {
    uint32_t light[256];        ///< of 2^24
    uint32_t step[PLAN_LEVELS]; ///< the light, of 2^32, halfway from this level to the next
} PlanGamma;

typedef struct PlanCounters {
    uint32_t used;         ///< plans in the table before this batch of rows
    uint32_t first, added; ///< this batch's new plans
} PlanCounters;

typedef struct PlanArgs {
    DitherLookup lookup;
    CUDAPlane argb, indices; ///< a batch of rows
    int top;                 ///< its first row in the picture
    int mode, three_colours;
    int size;         ///< entries in a plan
    int knoll_factor; ///< of 65536
    const int16_t *thresholds;
    const PlanGamma *gamma;
    const uint16_t *pairs; ///< of nodes, p << 8 | q with p <= q, the closest first

    uint32_t *slot_of;   ///< by colour: its plan's slot + 1, or 0
    uint32_t *colour_of; ///< by slot
    uint8_t *plans;
    PlanCounters *counters;
    uint32_t evict_above; ///< the table is emptied if it holds more plans than this
} PlanArgs;

/// A thread takes CUDA_RUN samples of this many rows, and loads them all first.
#define DEPTH_ROWS 4

typedef struct DepthJob {
    CUDAPlane src, dst;
    /// A sample's place on the output's scale, with 16 bits of fraction, is (v << 16) * scale / 2^32 + offset.
    uint32_t scale; ///< 0 stands for 2^32
    int offset;
    const uint32_t *levels; ///< if the output has fewer levels than codes: by code, the two around it
} DepthJob;

typedef struct DepthArgs {
    DepthJob job[4];
    const uint16_t *thresholds; ///< of 65536
    int map_x, map_y;           ///< the map's origin; x is a multiple of 8
    int src_shift, dst_bytes, dst_shift, dst_max;
} DepthArgs;

#endif /* AVFILTER_CUDA_KERNELS_DITHER_H */
