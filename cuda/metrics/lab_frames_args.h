/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that make and read Lab frames.
 */

#ifndef AVFILTER_CUDA_METRICS_LAB_FRAMES_ARGS_H
#define AVFILTER_CUDA_METRICS_LAB_FRAMES_ARGS_H

#include "colour/lab_args.h"

typedef struct RGB2LabArgs {
    LabSource src;
    CUDAImage dst;
} RGB2LabArgs;

typedef struct Lab2RGBArgs {
    CUDAImage src, dst;
    LightTransform transform;
    CUDARGBToYUV to_yuv;
} Lab2RGBArgs;

#endif /* AVFILTER_CUDA_METRICS_LAB_FRAMES_ARGS_H */
