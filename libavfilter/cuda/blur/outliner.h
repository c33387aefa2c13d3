/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Draws boxes and their ids, for a review.
 */

#ifndef AVFILTER_CUDA_BLUR_OUTLINER_H
#define AVFILTER_CUDA_BLUR_OUTLINER_H

#include "blur/redactor.h"
#include "regions/tracks.h"

typedef struct CUDAOutliner {
    CUDATracks boxes[2]; ///< this frame's, in pixels: those that would be hidden, and those that are spared
    CUDARedactor pen;
} CUDAOutliner;

/// Draws the boxes on a copy of the picture, and forgets them. The frame gives the tags.
int ff_cuda_outline(CUDADevice *dev, CUDAOutliner *o, const CUDAImage *dst, const CUDAImage *src, const AVFrame *frame);

void ff_cuda_outliner_uninit(CUDAOutliner *o);

#endif /* AVFILTER_CUDA_BLUR_OUTLINER_H */
