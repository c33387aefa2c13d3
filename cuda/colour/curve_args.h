/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The way between signals and light, as the host hands it to kernels.
 */

#ifndef AVFILTER_CUDA_COLOUR_CURVE_ARGS_H
#define AVFILTER_CUDA_COLOUR_CURVE_ARGS_H

/// A multiple of 255, so that every 8-bit value falls on a node of the curve.
#define CURVE_STEPS 1020

/**
 * A curve on [0, 1] as one straight line around each node. Towards light, its
 * argument is the signal. Towards the signal, it is the fourth root of light
 * over the peak, which is nearly as smooth.
 */
typedef struct CurveTable {
    float line[CURVE_STEPS + 2][2]; ///< the value at 0, and the slope; one spare
    float of_byte[256];             ///< its values at the 8-bit codes
} CurveTable;

/// One direction between RGB signals and light: XYZ relative to the white, or RGB of other primaries.
typedef struct LightTransform {
    const CurveTable *curve;
    /// Each row sums to 1, so only its first and last entries are given, and greys stay exactly grey.
    float matrix[3][2];
    float inverse_peak; ///< of light, with diffuse white at 1
    int is_hlg;
} LightTransform;

/// Where the tone curve ends, in diffuse whites: beyond PQ's peak, which narrower primaries can exceed.
#define TONE_TOP 100.0F

#endif /* AVFILTER_CUDA_COLOUR_CURVE_ARGS_H */
