/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithers each component to fewer bits.
 */

#ifndef AVFILTER_CUDA_DITHER_DEPTH_H
#define AVFILTER_CUDA_DITHER_DEPTH_H

#include "dither/ditherer.h"

typedef struct CUDADepth {
    int bits;     ///< option
    int temporal; ///< option

    DitherSettings settings; ///< that the map was made for
    int levels_key;
    CUDABuffer map, levels[3];
} CUDADepth;

/// The narrowest format with the layout of the input that holds this many bits.
enum AVPixelFormat ff_cuda_depth_format(const CUDAImage *in, int bits);

/// Fails, with a message, if pictures cannot be reduced to this format.
int ff_cuda_depth_check(void *log, const CUDAImage *in, enum AVPixelFormat format, int bits);

/// @param time of the frame in milliseconds, which moves the map if that is asked for
void ff_cuda_depth_reduce(CUDADevice *dev, CUDADepth *d, const DitherSettings *settings, const CUDAImage *dst,
                          const CUDAImage *src, int full_range, int64_t time);

#endif /* AVFILTER_CUDA_DITHER_DEPTH_H */
