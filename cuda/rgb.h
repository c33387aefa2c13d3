/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels between frames and the planes that the palette
 * kernels work on: "ARGB" planes of 0xAARRGGBB words, and planes of indices.
 */

#ifndef AVFILTER_CUDA_KERNELS_RGB_H
#define AVFILTER_CUDA_KERNELS_RGB_H

#include "colour.h"
#include "framediff.h"

typedef struct UnpackArgs {
    CUDAImage src;
    CUDADecoder decoder;
    CUDAPlane argb;
} UnpackArgs;

typedef struct ExpandArgs {
    CUDAPlane indices;
    const uint32_t *colours;
    CUDAImage dst;
    CUDAEncoder encoder;
} ExpandArgs;

typedef struct ChangesArgs {
    CUDAPlane argb, previous;
    DiffBox *box;
} ChangesArgs;

#endif /* AVFILTER_CUDA_KERNELS_RGB_H */
