/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The device's part of framediff_cuda: differences, masks, regions and backgrounds.
 */

#ifndef AVFILTER_CUDA_MOTION_FRAMEDIFF_H
#define AVFILTER_CUDA_MOTION_FRAMEDIFF_H

#include "core/image.h"
#include "motion/framediff_args.h"
#include "motion/model.h"
#include "regions/polygons.h"

typedef struct CUDAZones {
    CUDAPolygons watch; ///< if there are none, the whole picture
    CUDAPolygons ignore;
} CUDAZones;

#define FRAMEDIFF_BATCH 16 ///< the most frames between two fetches

/// All that the host learns about a frame. It is fetched at once, so that there is one wait.
typedef struct FrameDiffResults {
    FrameDiffTotals totals[FRAMEDIFF_COMPARISONS];
    RegionList regions;
} FrameDiffResults;

typedef struct CUDAFrameDiff {
    int components; ///< bit mask of those compared
    int threshold;  ///< of 255
    int erode, dilate;

    int64_t samples[4]; ///< that count towards each plane's sum of differences
    int64_t pixels;     ///< that are not ignored
    int ignores;
    CUDAScratch watched;

    CUDAMask mask;
    CUDABuffer mask_bits, watched_bits, result_sets, average;
    CUDALabels labels;
    FrameDiffResults *results;   ///< on the device: the current frame's, which clears the totals of the set after it
    int nb_sets, nb_comparisons; ///< that are used so far
    CUDAScratch eroded, background;
} CUDAFrameDiff;

/// Sets the shape of the pictures to come, and the parts of them that are ignored.
void ff_cuda_framediff_watch(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *image, const CUDAZones *zones);

/// Starts a frame's results.
int ff_cuda_framediff_start(CUDADevice *dev, CUDAFrameDiff *d);

/**
 * Compares two pictures, which gives totals[0].
 *
 * @param out       receives the differences; optional
 * @param keep_mask whether the mask is wanted afterwards, for painting or regions
 */
int ff_cuda_framediff_compare(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *reference,
                              const CUDAImage *out, int keep_mask);

/// A further comparison, for the sums of differences alone. Returns the index of its totals.
int ff_cuda_framediff_sum(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *reference);

/**
 * The same against moved, which first becomes a copy of previous unless that was still.
 *
 * @param before the index of the previous frame's totals that tell this
 * @param noise  the mean difference up to which it was
 */
int ff_cuda_framediff_drift(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *moved,
                            const CUDAImage *previous, int before, double noise);

/// Takes the model's mask instead, less its small regions. The first sum then completes
/// totals[0].
void ff_cuda_framediff_by_model(CUDADevice *dev, CUDAFrameDiff *d, CUDAModel *model, int max_regions, int min_area);

/// Waits for the results of the latest frames, which are all since the last fetch.
int ff_cuda_framediff_fetch(CUDADevice *dev, CUDAFrameDiff *d, FrameDiffResults *results, int count);

/// The mean absolute difference over the first planes, as a fraction of 2^depth.
double ff_cuda_framediff_mean(const CUDAFrameDiff *d, const FrameDiffTotals *totals, const CUDAImage *image,
                              int nb_planes);

/// Draws the mask in black and white.
void ff_cuda_framediff_draw(CUDADevice *dev, const CUDAFrameDiff *d, const CUDAImage *out, int full_range);

/// Copies a picture, and mixes the three components of a tint into it under the mask.
void ff_cuda_framediff_tint(CUDADevice *dev, const CUDAFrameDiff *d, const CUDAImage *out, const CUDAImage *source,
                            const int tint[3]);

/// Moves the background, d->background.image, towards a frame. A rate of 1 starts it afresh.
void ff_cuda_framediff_follow(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, double rate);

#endif /* AVFILTER_CUDA_MOTION_FRAMEDIFF_H */
