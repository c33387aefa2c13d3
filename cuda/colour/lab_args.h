/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The way between a picture and Lab, as the host hands it to kernels.
 */

#ifndef AVFILTER_CUDA_COLOUR_LAB_ARGS_H
#define AVFILTER_CUDA_COLOUR_LAB_ARGS_H

#include "colour/curve_args.h"
#include "core/image_args.h"
#include "core/yuv_args.h"

/// A picture to be read as Lab.
typedef struct LabSource {
    CUDAImage image;
    CUDAYUVToRGB to_rgb;
    LightTransform transform; ///< without a curve, the picture holds Lab already
} LabSource;

#endif /* AVFILTER_CUDA_COLOUR_LAB_ARGS_H */
