/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that dither to a palette.
 */

#ifndef AVFILTER_CUDA_DITHER_DITHER_ARGS_H
#define AVFILTER_CUDA_DITHER_DITHER_ARGS_H

#include "core/image_args.h"
#include "core/yuv_args.h"
#include "palette/nearest_args.h"
#include "regions/box_args.h"

#define DITHER_UNIT 256 ///< a strength of 1

typedef struct OrderedArgs {
    PaletteLookup lookup;
    CUDAPlane argb, indices;
    const int16_t *offsets; ///< a map of what to add to each of R, G and B
} OrderedArgs;

/// For kernels that go from frame to frame.
typedef struct FramePair {
    CUDAImage src, dst;
    CUDAYUVToRGB to_rgb;
    CUDARGBToYUV to_yuv;
} FramePair;

typedef struct DirectArgs {
    OrderedArgs ordered; ///< without planes
    FramePair frames;
} DirectArgs;

typedef struct PaletteErrorArgs {
    PaletteLookup lookup;
    CUDAPlane argb;
    uint64_t *sum; ///< of the squared RGB distances to the nearest colours
} PaletteErrorArgs;

typedef struct PackArgs {
    CUDAPlane indices, bytes;
    int bits;
} PackArgs;

#define DIFFUSE_BAND    32 ///< rows: one for each lane of a warp
#define DIFFUSE_FRAMES  16 ///< the most in one launch
#define DIFFUSE_THREADS 128
#define DIFFUSE_CHUNK   4 ///< steps between a block's barriers
#define DIFFUSE_LEAD    2 ///< steps before the first pixel, in which errors from above its right arrive

#define DIFFUSE_CHUNKS(width, rows, lag) ((DIFFUSE_LEAD + (width) + (rows) * (lag) + DIFFUSE_CHUNK - 1) / DIFFUSE_CHUNK)

/// A job's handoff has a ticket counter, and then up to 8 words for each step of each band, at a lag of up to 3.
#define DIFFUSE_HEADER 32
#define DIFFUSE_HANDOFF_WORDS(width, bands) \
    (DIFFUSE_HEADER + (bands)*DIFFUSE_CHUNKS(width, DIFFUSE_BAND, 3) * DIFFUSE_CHUNK * 8)

/// Blocks after the first job's bands may read the table in slices, so many blocks each.
#define DIFFUSE_SLICES  16
#define DIFFUSE_READERS 6

typedef struct DiffuseJob {
    CUDAPlane argb, indices; ///< in linear light, argb has aims
    const CUDABox *changes;  ///< only this is dithered; optional
    uint32_t *handoff;       ///< zeros
} DiffuseJob;

typedef struct DiffuseArgs {
    PaletteLookup lookup;
    const struct Inks *inks; ///< in linear light
    int strength;
    int nb_bands;
    DiffuseJob job[DIFFUSE_FRAMES];
} DiffuseArgs;

#define PLAN_SIZE 64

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
    PaletteLookup lookup;
    CUDAPlane argb, indices; ///< a batch of rows
    int top;                 ///< its first row in the picture
    int is_pair;             ///< a plan is two colours and their ratio, and not a list
    int from, at_once;       ///< which of its new plans a launch makes
    int three_colours;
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

#endif /* AVFILTER_CUDA_DITHER_DITHER_ARGS_H */
