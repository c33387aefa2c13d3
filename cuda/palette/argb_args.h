/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels between frames and the planes that the palette
 * kernels work on: "ARGB" planes of 0xAARRGGBB words, and planes of indices.
 */

#ifndef AVFILTER_CUDA_PALETTE_ARGB_ARGS_H
#define AVFILTER_CUDA_PALETTE_ARGB_ARGS_H

#include "core/image_args.h"
#include "core/yuv_args.h"
#include "regions/box_args.h"

typedef struct UnpackArgs {
    CUDAImage src;
    CUDAYUVToRGB to_rgb;
    CUDAPlane argb;
} UnpackArgs;

typedef struct ExpandArgs {
    CUDAPlane indices;
    const uint32_t *colours;
    CUDAImage dst;
    CUDARGBToYUV to_yuv;
} ExpandArgs;

typedef struct ChangesArgs {
    CUDAPlane argb, previous;
    CUDABox *box;
} ChangesArgs;

#endif /* AVFILTER_CUDA_PALETTE_ARGB_ARGS_H */
