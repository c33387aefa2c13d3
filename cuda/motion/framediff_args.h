/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the frame difference kernels. A "word" is a pattern of samples
 * that repeats every four bytes along a plane's rows.
 */

#ifndef AVFILTER_CUDA_MOTION_FRAMEDIFF_ARGS_H
#define AVFILTER_CUDA_MOTION_FRAMEDIFF_ARGS_H

#include "core/tile_args.h"
#include "regions/box_args.h"

#define FRAMEDIFF_COMPARISONS 3 ///< the most that one frame takes part in

typedef struct FrameDiffTotals {
    uint64_t sad[4]; ///< each plane's sum of absolute differences, as stored
    CUDABox changed;
} FrameDiffTotals;

typedef struct FrameDiffJob {
    CUDAPlane frame;
    CUDAPlane reference; ///< without data, the frame is already a difference
    CUDAPlane watched;   ///< zeros in ignored areas; optional
    CUDAPlane out;       ///< optional
    uint32_t valid;      ///< word: the bits that hold samples
    uint32_t compared;   ///< word: those of the compared components
    uint32_t fill;       ///< word: the output for the others
    int log2_w, log2_h;  ///< the plane's subsampling
} FrameDiffJob;

typedef struct FrameDiffArgs {
    FrameDiffJob job[4];
    int erode, dilate;  ///< together at most TILE_MAX_HALO
    uint32_t threshold; ///< word
    int count;          ///< whether to measure the changed pixels; right only if plane 0 alone is compared
    CUDAMask mask;      ///< receives the changed pixels; optional
    FrameDiffTotals *totals;
    FrameDiffTotals *clear; ///< FRAMEDIFF_COMPARISONS of them are zeroed, for the next frame
} FrameDiffArgs;

/// Sums the differences from the last frame that was not still, where the host does not yet know which that is.
typedef struct DriftArgs {
    FrameDiffArgs sums;            ///< its reference is that frame, as of the frame before
    CUDAPlane previous[4];         ///< replaces the reference, unless it was still
    const FrameDiffTotals *before; ///< its own drift,
    uint64_t most_still;           ///< and the sum over all planes up to which that is still
    int shift;
} DriftArgs;

typedef struct MeasureArgs {
    CUDAMask mask;
    CUDABox *changed;
} MeasureArgs;

typedef struct PaintJob {
    CUDAPlane source; ///< averaged with "on" where the mask is set; without data, "off" stands in
    CUDAPlane out;
    uint32_t on, off, painted; ///< words
    int log2_w, log2_h;
} PaintJob;

typedef struct PaintArgs {
    PaintJob job[4];
    CUDAMask mask;
    int bytes;
} PaintArgs;

typedef struct BackgroundArgs {
    CUDAImage frame;
    CUDAImage rounded;    ///< the average, in the frame's format
    uint32_t *average[4]; ///< whole vectors' worth of samples, each scaled to fill 32 bits
    uint32_t rate;        ///< of 2^30
} BackgroundArgs;

#endif /* AVFILTER_CUDA_MOTION_FRAMEDIFF_ARGS_H */
