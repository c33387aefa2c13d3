/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The shapes of the blur's tiles. A tile's span is what one pass makes of a line, and its reach is the most
 * from a window's first pixel to its last. Both count bytes along a row, and rows down a column.
 */

#ifndef AVFILTER_CUDA_BLUR_TILED_ARGS_H
#define AVFILTER_CUDA_BLUR_TILED_ARGS_H

#include "blur/boxblur_args.h"

/**
 * The words of a line that one thread makes. With an odd number, neighbours meet no bank twice. Short stretches give
 * more blocks, whose loads and sums overlap; long ones pay less for the first window of each.
 */
#define TILED_SHORT 17
#define TILED_LONG  33

#define TILED_ROWS               16 ///< in a block that blurs along them
#define TILED_ROW_LANES          8
#define TILED_ROW_THREADS        (TILED_ROWS * TILED_ROW_LANES)
#define TILED_ROW_SPAN(stretch)  (4 * TILED_ROW_LANES * (stretch))
#define TILED_ROW_REACH(stretch) ((stretch) == TILED_LONG ? 320 : 192)

#define TILED_VECTORS               4 ///< across a block that blurs down its columns
#define TILED_COLUMN_SPAN(stretch)  (CUDA_THREADS / (4 * TILED_VECTORS) * (stretch))
#define TILED_COLUMN_REACH(stretch) ((stretch) == TILED_LONG ? 238 : 48)

/// With a row before and one after, which are read for nothing.
#define TILED_COLUMN_SHARED(stretch, reach) ((TILED_COLUMN_SPAN(stretch) + (reach) + 2) * TILED_VECTORS * CUDA_VECTOR)

#endif /* AVFILTER_CUDA_BLUR_TILED_ARGS_H */
