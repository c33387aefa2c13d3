/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The device's part of framediff_cuda: differences, masks, regions and backgrounds.
 */

#ifndef AVFILTER_CUDA_DIFFER_H
#define AVFILTER_CUDA_DIFFER_H

#include "image.h"
#include "kernels/framediff.h"
#include "rectangles.h"

typedef struct CUDADiffer {
    int components; ///< bit mask of those compared
    int threshold;  ///< of 255
    int erode, dilate;

    int64_t samples[4]; ///< that count towards each plane's sum of differences
    int64_t pixels;     ///< that are not ignored
    int ignores;
    CUDAScratch watched;

    DiffMask mask;
    CUDABuffer mask_bits, figures, parents, boxes, list, average;
    int figures_slot;
    CUDAScratch eroded, background;
} CUDADiffer;

/// Sets the shape of the pictures to come, and the parts of them that are ignored.
void ff_cuda_differ_watch(CUDADevice *dev, CUDADiffer *d, const CUDAImage *image, const CUDARectangles *ignored);

/**
 * Compares two pictures and waits for the figures.
 *
 * @param out       receives the differences; optional
 * @param keep_mask whether the mask is wanted afterwards, for painting or regions
 */
int ff_cuda_differ_compare(CUDADevice *dev, CUDADiffer *d, DiffFigures *figures, const CUDAImage *frame,
                           const CUDAImage *reference, const CUDAImage *out, int keep_mask);

/// The same for the sums of differences alone.
int ff_cuda_differ_sum(CUDADevice *dev, CUDADiffer *d, DiffFigures *figures, const CUDAImage *frame,
                       const CUDAImage *reference);

/// The mean absolute difference over the first planes, as a fraction of 2^depth.
double ff_cuda_differ_mean(const CUDADiffer *d, const DiffFigures *figures, const CUDAImage *image, int nb_planes);

/// Draws the mask in black and white; or, given a source, as that tinted with the three components.
void ff_cuda_differ_paint(CUDADevice *dev, const CUDADiffer *d, const CUDAImage *out, const CUDAImage *source,
                          const int tint[3]);

/// The mask's largest regions, followed by empty boxes.
int ff_cuda_differ_regions(CUDADevice *dev, CUDADiffer *d, RegionList *list, int max_regions, int min_area);

/// Moves the background, d->background.image, towards a frame. A rate of 1 starts it afresh.
void ff_cuda_differ_follow(CUDADevice *dev, CUDADiffer *d, const CUDAImage *frame, double rate);

#endif /* AVFILTER_CUDA_DIFFER_H */
