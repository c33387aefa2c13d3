/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Masks and bounding boxes on the device.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_ARGS_H
#define AVFILTER_CUDA_REGIONS_BOX_ARGS_H

#include <stdint.h>

/// One bit a pixel, the leftmost lowest; the bits past the width are 0.
typedef struct CUDAMask {
    uint32_t *bits;
    int words; ///< in a row
    int width, height;
} CUDAMask;

/// An inclusive box that grows by maxima alone, so that all zeros is an empty one.
typedef struct CUDABox {
    uint32_t not_x1, not_y1, x2, y2;
    uint32_t area; ///< in pixels
} CUDABox;

#endif /* AVFILTER_CUDA_REGIONS_BOX_ARGS_H */
