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

enum { CUDA_Y, CUDA_RV, CUDA_GU, CUDA_GV, CUDA_BU, CUDA_NB_TERMS };

typedef struct CUDAYUVToRGB {
    int black;
    int fixed[CUDA_NB_TERMS];  ///< to 0..255, with CUDA_TO_RGB_BITS of fraction
    float real[CUDA_NB_TERMS]; ///< to 0..1
} CUDAYUVToRGB;

#define CUDA_NOISE_SIDE 64

/// How R, G and B in [0, 1] become samples.
typedef struct CUDARGBToYUV {
    float real[3][4];   ///< Y, U and V over the largest code: the weights of R, G and B, and a constant
    const float *noise; ///< dither, in codes: a square of CUDA_NOISE_SIDE that repeats; or NULL
} CUDARGBToYUV;

#endif /* AVFILTER_CUDA_CORE_YUV_ARGS_H */
