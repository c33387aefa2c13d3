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

/// In the tiled kernels a thread has a stretch of words along a line. An odd number meets no bank twice.
#define BLUR_STRETCH 33
#define BLUR_LOADS   12 ///< the most vectors that a thread brings into a tile

#define BLUR_TILE_ROWS      16 ///< of a block that blurs along them
#define BLUR_ROW_STRETCHES  8
#define BLUR_TILE_ROW_WORDS 360                                     ///< 8 more than a multiple of 32, for the banks
#define BLUR_TILE_ROW_SPAN  (4 * BLUR_ROW_STRETCHES * BLUR_STRETCH) ///< bytes that a pass makes
#define BLUR_TILE_ROW_REACH 320 ///< the most bytes from a window's first pixel to its last

#define BLUR_TILE_VECTORS      4 ///< across a block that blurs down its columns
#define BLUR_TILE_COLUMN_SPAN  (CUDA_THREADS / (4 * BLUR_TILE_VECTORS) * BLUR_STRETCH) ///< rows that a pass makes
#define BLUR_TILE_COLUMN_REACH 238

typedef struct BlurJob {
    CUDAPlane src, dst;
    int radius; ///< from 1 to (size - 1) / 2
    int passes;
    int share;        ///< the rows that a thread of the column kernels takes; or the rows or bytes that a tile gives
    uint32_t blurred; ///< the bits of a word that are blurred; the others are copied
    /// x / (2 radius + 1) is the high word of x * reciprocal, shifted right, for any x below 2^31.
    uint32_t reciprocal, reciprocal_shift;
    float inverse; ///< 1 / (2 radius + 1)
} BlurJob;

typedef struct BlurArgs {
    BlurJob job[4];
    int shift; ///< unused bits below a sample
} BlurArgs;

#endif /* AVFILTER_CUDA_BLUR_BOXBLUR_ARGS_H */
