/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the Lab kernels.
 */

#ifndef AVFILTER_CUDA_KERNELS_LAB_H
#define AVFILTER_CUDA_KERNELS_LAB_H

#include "colour.h"
#include "image.h"

/// A multiple of 255, so that every 8-bit value falls on a node of the curve.
#define LAB_CURVE_STEPS 1020

/**
 * A curve on [0, 1] as one straight line around each node. Towards light, its
 * argument is the signal. Towards the signal, it is the fourth root of light
 * over the peak, which is nearly as smooth.
 */
typedef struct LabCurve {
    float line[LAB_CURVE_STEPS + 2][2]; ///< the value at 0, and the slope; one spare
    float of_byte[256];                 ///< its values at the 8-bit codes
} LabCurve;

/// One direction between RGB signals and XYZ relative to the white.
typedef struct LabTransform {
    const LabCurve *curve;
    /// Each row sums to 1, so only its first and last entries are given, and greys stay exactly grey.
    float matrix[3][2];
    float inverse_peak; ///< of light, with diffuse white at 1
    int is_hlg;
} LabTransform;

/// A picture to be read as Lab.
typedef struct LabSource {
    CUDAImage image;
    CUDADecoder decoder;
    LabTransform transform; ///< without a curve, the picture holds Lab already
} LabSource;

typedef struct RGB2LabArgs {
    LabSource src;
    CUDAImage dst;
} RGB2LabArgs;

typedef struct Lab2RGBArgs {
    CUDAImage src, dst;
    LabTransform transform;
    CUDAEncoder encoder;
} Lab2RGBArgs;

/// Differences are ranked as 24-bit numbers, half of the bits at a time.
#define DELTAE_RANK_SCALE 16384
#define DELTAE_BINS       4096
#define DELTAE_SUM_SCALE  65536

typedef struct DeltaEFigures {
    uint64_t sum; ///< times DELTAE_SUM_SCALE
    uint32_t max; ///< a float's bits
    uint32_t p95; ///< times DELTAE_RANK_SCALE
} DeltaEFigures;

typedef struct DeltaEState {
    DeltaEFigures figures;
    uint32_t below; ///< pixels in the coarse bins under the percentile's
    uint32_t bins[2][DELTAE_BINS];
} DeltaEState;

typedef struct DeltaEArgs {
    LabSource source[2]; ///< the main picture, and the reference
    CUDAPlane ranks;     ///< 32 bits a pixel
    CUDAPlane heatmap;   ///< bgr0; optional
    float heat_scale;
    DeltaEState *state;
} DeltaEArgs;

typedef struct PercentileArgs {
    CUDAPlane ranks;
    DeltaEState *state;
    uint32_t rank; ///< from 1
    int fine;
} PercentileArgs;

#endif /* AVFILTER_CUDA_KERNELS_LAB_H */
