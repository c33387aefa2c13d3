/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Conversions between stored samples and RGB, as the host hands them to kernels.
 */

#ifndef AVFILTER_CUDA_CORE_YUV_ARGS_H
#define AVFILTER_CUDA_CORE_YUV_ARGS_H

#include <stdint.h>

/// Loaders give chroma times this, so that interpolation loses nothing.
#define CUDA_CHROMA_SCALE 16

#define CUDA_TO_RGB_BITS 28
#define CUDA_TO_YUV_BITS 30

enum { CUDA_Y, CUDA_RV, CUDA_GU, CUDA_GV, CUDA_BU, CUDA_NB_TERMS };

typedef struct CUDAYUVToRGB {
    int black;
    int fixed[CUDA_NB_TERMS];  ///< to 0..255, with CUDA_TO_RGB_BITS of fraction
    float real[CUDA_NB_TERMS]; ///< to 0..1
} CUDAYUVToRGB;

/// From 16-bit RGB to YUV samples.
typedef struct CUDARGBToYUV {
    int matrix[3][3]; ///< with CUDA_TO_YUV_BITS of fraction
    int offset[3];
} CUDARGBToYUV;

#endif /* AVFILTER_CUDA_CORE_YUV_ARGS_H */
