/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A background that learns, and the mask of what moves in front of it.
 */

#ifndef AVFILTER_CUDA_MOTION_MODEL_H
#define AVFILTER_CUDA_MOTION_MODEL_H

#include "core/image.h"
#include "motion/masks_args.h"
#include "motion/model_args.h"
#include "regions/label.h"

typedef struct CUDAModel {
    int shadows; ///< option: whether they count as motion

    ModelArgs args;
    int log2_cell;
    float samples_due;
    CUDAMask result; ///< of cells
    CUDABuffer state, work, full_size;
    CUDALabels labels;
} CUDAModel;

/// Takes a picture for the background. One that is known to show the empty scene is trusted for longer.
int ff_cuda_model_start(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, int is_empty);

/**
 * Finds what moves in a frame, and learns from it.
 *
 * @param sensitivity scales the thresholds; usually 1
 * @param elapsed     seconds since the last frame
 */
int ff_cuda_model_step(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, double sensitivity,
                       double elapsed);

/**
 * Draws the result in a mask of the picture's size, eroded, then dilated.
 *
 * @param watched where it may be drawn; optional
 * @param box     grows around it, as it is before erosion; optional
 */
void ff_cuda_model_mask(CUDADevice *dev, CUDAModel *m, const CUDAMask *mask, const uint32_t *watched, int erode,
                        int dilate, CUDABox *box);

#endif /* AVFILTER_CUDA_MOTION_MODEL_H */
