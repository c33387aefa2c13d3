/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The way between a picture and Lab, as the host hands it to kernels.
 */

#ifndef AVFILTER_CUDA_COLOUR_LAB_ARGS_H
#define AVFILTER_CUDA_COLOUR_LAB_ARGS_H

#include "core/image_args.h"
#include "core/yuv_args.h"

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
    CUDAYUVToRGB to_rgb;
    LabTransform transform; ///< without a curve, the picture holds Lab already
} LabSource;

#endif /* AVFILTER_CUDA_COLOUR_LAB_ARGS_H */
