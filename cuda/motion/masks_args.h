/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the filters on masks.
 */

#ifndef AVFILTER_CUDA_MOTION_MASKS_ARGS_H
#define AVFILTER_CUDA_MOTION_MASKS_ARGS_H

#include "core/image_args.h"
#include "regions/box_args.h"

/// Sets the pixels around which more than a share of a square is set.
typedef struct Vote {
    CUDAMask in;
    uint32_t *out;
    const uint32_t *within; ///< where they may be set; optional
    uint32_t *also;         ///< gains them too; optional
    int radius;
    int percent; ///< 0 dilates, and 100 erodes
} Vote;

typedef struct VoteArgs {
    Vote vote[6]; ///< on masks of one size; a layer of the grid for each
} VoteArgs;

#define CLOSE_RADIUS  11 ///< parts of a thing that are twice this far apart still belong together
#define CLOSE_THREADS 128
#define CLOSE_ROWS    (CLOSE_THREADS - 4 * CLOSE_RADIUS) ///< that a block gives

/// Fills the gaps of a mask, as far as they are within another.
typedef struct Closing {
    CUDAMask in;
    uint32_t *out;
    const uint32_t *within; ///< optional
} Closing;

typedef struct CloseArgs {
    Closing of[2]; ///< a layer of the grid for each
} CloseArgs;

typedef struct EnlargeArgs {
    CUDAMask in, out;
    const uint32_t *watched; ///< optional
    CUDABox *box;            ///< grows around the result; optional
    int log2_cell;
} EnlargeArgs;

#endif /* AVFILTER_CUDA_MOTION_MASKS_ARGS_H */
