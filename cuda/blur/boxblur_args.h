/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the box blur kernels.
 */

#ifndef AVFILTER_CUDA_BLUR_BOXBLUR_ARGS_H
#define AVFILTER_CUDA_BLUR_BOXBLUR_ARGS_H

#include "core/image_args.h"

/// A block of the column kernels is this many vectors across, and this many chunks of rows down.
#define BLUR_STRIP  16
#define BLUR_CHUNKS (CUDA_THREADS / BLUR_STRIP)
#define BLUR_BATCH  4 ///< rows whose loads a thread has under way at once

#define BLUR_ROW_WARPS  4           ///< the most rows in a block of the row kernels
#define BLUR_ROW_SHARED (48 * 1024) ///< bytes that the row kernels may use for rows

typedef struct BlurJob {
    CUDAPlane src, dst;
    int radius; ///< from 1 to (size - 1) / 2
    int passes;
    int share;        ///< the rows that a thread of the column kernels takes; or the rows or bytes that a tile gives
    uint32_t blurred; ///< the bits of a word that are blurred; the others are copied
    /// x / (2 radius + 1) is the high word of x * reciprocal, shifted right, for any x below 2^31.
    uint32_t reciprocal, reciprocal_shift;
    float inverse;            ///< 1 / (2 radius + 1)
    uint64_t long_reciprocal; ///< the same as a double, times 2^(64 + reciprocal_shift)
} BlurJob;

typedef struct BlurArgs {
    BlurJob job[4];
    int shift; ///< unused bits below a sample
} BlurArgs;

#endif /* AVFILTER_CUDA_BLUR_BOXBLUR_ARGS_H */
