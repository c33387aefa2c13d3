/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Schedules the box blur's passes over the planes of a picture.
 */

#ifndef AVFILTER_CUDA_BLUR_BOXBLUR_H
#define AVFILTER_CUDA_BLUR_BOXBLUR_H

#include "core/image.h"

enum BlurGroup { BLUR_LUMA, BLUR_CHROMA, BLUR_ALPHA, BLUR_NB_GROUPS };

typedef struct CUDABlur {
    int radius[BLUR_NB_GROUPS];
    int power[BLUR_NB_GROUPS];
    int columns; ///< whether column passes follow the row passes
    int is_lab;  ///< whether planes 1 and 2 are chroma even in an RGB format
    int warned;
    CUDAScratch between;
} CUDABlur;

/// dst has the shape of src, and is another picture.
void ff_cuda_blur(CUDADevice *dev, CUDABlur *blur, const CUDAImage *dst, const CUDAImage *src);

#endif /* AVFILTER_CUDA_BLUR_BOXBLUR_H */
