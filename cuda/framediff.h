/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the frame difference kernels. A "word" is a pattern of samples
 * that repeats every four bytes along a plane's rows.
 */

#ifndef AVFILTER_CUDA_KERNELS_FRAMEDIFF_H
#define AVFILTER_CUDA_KERNELS_FRAMEDIFF_H

#include "tile.h"

#define DIFF_MAX_REGIONS 64
#define DIFF_COMPARISONS 3 ///< the most that one frame takes part in

/// One bit a pixel, the leftmost lowest; the bits past the width are 0.
typedef struct DiffMask {
    uint32_t *bits;
    int words; ///< in a row
    int width, height;
} DiffMask;

/// An inclusive box that grows by maxima alone, so that all zeros is an empty one.
typedef struct DiffBox {
    uint32_t not_x1, not_y1, x2, y2;
    uint32_t area; ///< changed pixels
} DiffBox;

typedef struct DiffFigures {
    uint64_t sad[4]; ///< each plane's sum of absolute differences, as stored
    DiffBox changed;
} DiffFigures;

typedef struct DiffJob {
    CUDAPlane frame;
    CUDAPlane reference; ///< without data, the frame is already a difference
    CUDAPlane watched;   ///< zeros in ignored areas; optional
    CUDAPlane out;       ///< optional
    uint32_t valid;      ///< word: the bits that hold samples
    uint32_t compared;   ///< word: those of the compared components
    uint32_t fill;       ///< word: the output for the others
    int log2_w, log2_h;  ///< the plane's subsampling
} DiffJob;

typedef struct DiffArgs {
    DiffJob job[4];
    int erode, dilate;  ///< together at most TILE_MAX_HALO
    uint32_t threshold; ///< word
    int count;          ///< whether to measure the changed pixels; right only if plane 0 alone is compared
    DiffMask mask;      ///< receives the changed pixels; optional
    DiffFigures *figures;
    DiffFigures *clear; ///< DIFF_COMPARISONS of them are zeroed, for the next frame
} DiffArgs;

typedef struct MeasureArgs {
    DiffMask mask;
    DiffBox *changed;
} MeasureArgs;

typedef struct PaintJob {
    CUDAPlane source; ///< averaged with "on" where the mask is set; without data, "off" stands in
    CUDAPlane out;
    uint32_t on, off, painted; ///< words
    int log2_w, log2_h;
} PaintJob;

typedef struct PaintArgs {
    PaintJob job[4];
    DiffMask mask;
    int bytes;
} PaintArgs;

typedef struct BackgroundArgs {
    CUDAImage frame;
    CUDAImage rounded;    ///< the average, in the frame's format
    uint32_t *average[4]; ///< whole vectors' worth of samples, each scaled to fill 32 bits
    uint32_t rate;        ///< of 2^30
} BackgroundArgs;

typedef struct RegionList {
    uint64_t largest[DIFF_MAX_REGIONS]; ///< the area, then the inverted label; descending
    DiffBox box[DIFF_MAX_REGIONS];
} RegionList;

/// A mask word holds at most this many runs of ones, and has a label for each.
#define REGION_WORD_LABELS 16

typedef struct RegionArgs {
    DiffMask mask;
    uint32_t *parent; ///< by label
    DiffBox *box;     ///< by label
    RegionList *list;
    int max_regions;
    uint32_t min_area;
} RegionArgs;

#endif /* AVFILTER_CUDA_KERNELS_FRAMEDIFF_H */
