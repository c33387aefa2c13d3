/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The shapes of the blur's tiles. A tile's span is what one pass makes of a line, and its reach is the most
 * from a window's first pixel to its last. Both count bytes along a row, and rows down a column.
 */

#ifndef AVFILTER_CUDA_BLUR_TILED_ARGS_H
#define AVFILTER_CUDA_BLUR_TILED_ARGS_H

#include "blur/boxblur_args.h"

/// The words of a line that one thread makes. With an odd number, neighbours meet no bank twice.
#define TILED_STRETCH 33

#define TILED_ROWS        16 ///< in a block that blurs along them
#define TILED_ROW_LANES   8
#define TILED_ROW_THREADS (TILED_ROWS * TILED_ROW_LANES)
#define TILED_ROW_SPAN    (4 * TILED_ROW_LANES * TILED_STRETCH)
#define TILED_ROW_REACH   320

#define TILED_VECTORS      4 ///< across a block that blurs down its columns
#define TILED_COLUMN_SPAN  (CUDA_THREADS / (4 * TILED_VECTORS) * TILED_STRETCH)
#define TILED_COLUMN_REACH 238

/// With a row before and one after, which are read for nothing.
#define TILED_COLUMN_SHARED(reach) ((TILED_COLUMN_SPAN + (reach) + 2) * TILED_VECTORS * CUDA_VECTOR)

#endif /* AVFILTER_CUDA_BLUR_TILED_ARGS_H */
