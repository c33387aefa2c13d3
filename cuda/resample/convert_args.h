/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that scale, rotate and convert pictures.
 *
 * "Stored" coordinates are the source's. A "value" is a sample less its black or
 * neutral code, over its span; so it is 0 in the bars around a picture.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_CONVERT_ARGS_H
#define AVFILTER_CUDA_RESAMPLE_CONVERT_ARGS_H

#include "colour/recolour_args.h"
#include "core/image_args.h"
#include "core/orientation_args.h"
#include "core/yuv_args.h"

#define TAP_GROUP 4 ///< taps that are loaded at once

/// A filter along one stored axis: for each output sample, its first tap and the weights.
typedef struct Taps {
    const int *first;
    const float *weights; ///< [group][TAPS_SLOT()][TAP_GROUP]
    int groups, count;    ///< of taps for an output sample; of output samples
} Taps;

/// Threads take four neighbouring samples each. Ordered so, the weights that a warp loads together are neighbours.
#define TAPS_SLOTS(count)   (((count) + 3) / 4 * 4)
#define TAPS_SLOT(count, i) ((i) % 4 * (((count) + 3) / 4) + (i) / 4)

/// One of Y, U, V and alpha, or of R, G, B and alpha.
typedef struct Component {
    CUDAPlane stored;    ///< data points at its first sample; without data, its value is 1
    float scale, offset; ///< from a sample to its value
    CUDAPlane columns;   ///< its values, as floats, after the pass along the columns
    Taps vertical, horizontal;
} Component;

typedef struct ConvertSource {
    CUDAImage image;
    CUDAYUVToRGB to_rgb;
    Component component[4];
    float value_to_rgb[3][3];
    int orientation; ///< CUDAOrientation flags
    int is_weighted; ///< the columns hold RGB times alpha
} ConvertSource;

/// For kernels that convert whole pixels, by way of RGB.
typedef struct PixelArgs {
    ConvertSource src;
    Recolour recolour;
    CUDAImage dst;
    CUDARGBToYUV to_yuv;
} PixelArgs;

typedef struct PlaneJob {
    int component[4];          ///< of each sample in a thread's four
    float scale[4], offset[4]; ///< from a value to its code, over the largest
} PlaneJob;

/// For kernels that convert each component by itself.
typedef struct PlaneArgs {
    ConvertSource src;
    PlaneJob job[4];
    CUDAImage dst;
    const float *noise;
} PlaneArgs;

#endif /* AVFILTER_CUDA_RESAMPLE_CONVERT_ARGS_H */
