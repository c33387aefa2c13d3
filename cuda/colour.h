/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Conversions between stored samples and RGB, as the host hands them to kernels.
 */

#ifndef AVFILTER_CUDA_KERNELS_COLOUR_H
#define AVFILTER_CUDA_KERNELS_COLOUR_H

#include <stdint.h>

/// Loaders give chroma times this, so that interpolation loses nothing.
#define CUDA_CHROMA_SCALE 16

#define CUDA_DECODE_BITS 28
#define CUDA_ENCODE_BITS 30

enum { CUDA_Y, CUDA_RV, CUDA_GU, CUDA_GV, CUDA_BU, CUDA_NB_TERMS };

typedef struct CUDADecoder {
    int black;
    int fixed[CUDA_NB_TERMS];  ///< to 0..255, with CUDA_DECODE_BITS of fraction
    float real[CUDA_NB_TERMS]; ///< to 0..1
} CUDADecoder;

/// From 16-bit RGB to YUV samples.
typedef struct CUDAEncoder {
    int matrix[3][3]; ///< with CUDA_ENCODE_BITS of fraction
    int offset[3];
} CUDAEncoder;

#endif /* AVFILTER_CUDA_KERNELS_COLOUR_H */
