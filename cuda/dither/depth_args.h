/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that dither to fewer bits.
 */

#ifndef AVFILTER_CUDA_DITHER_DEPTH_ARGS_H
#define AVFILTER_CUDA_DITHER_DEPTH_ARGS_H

#include "core/image_args.h"

/// A thread takes CUDA_RUN samples of this many rows, and loads them all first.
#define DEPTH_ROWS 4

typedef struct DepthJob {
    CUDAPlane src, dst;
    /// A sample's place on the output's scale, with 16 bits of fraction, is (v << 16) * scale / 2^32 + offset.
    uint32_t scale; ///< 0 stands for 2^32
    int offset;
    const uint32_t *levels; ///< if the output has fewer levels than codes: by code, the two around it
} DepthJob;

typedef struct DepthArgs {
    DepthJob job[4];
    const uint16_t *thresholds; ///< of 65536
    int map_x, map_y;           ///< the map's origin; x is a multiple of 8
    int src_shift, dst_bytes, dst_shift, dst_max;
} DepthArgs;

#endif /* AVFILTER_CUDA_DITHER_DEPTH_ARGS_H */
