/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The shape of a tile with a halo. A warp spans its width, one vector a lane,
 * and holds TILE_WARP_ROWS of its rows.
 */

#ifndef AVFILTER_CUDA_CORE_TILE_ARGS_H
#define AVFILTER_CUDA_CORE_TILE_ARGS_H

#include "core/image_args.h"

#define TILE_WARP_ROWS   4
#define TILE_MAX_HALO    32
#define TILE_MAX_THREADS 704 ///< as many rows as fit in shared memory

/// The vectors on each side that hold a halo of this many pixels.
#define TILE_HALO_VECTORS(halo, step) (((halo) * (step) + CUDA_VECTOR - 1) / CUDA_VECTOR)

/// The vectors and rows inside the halo.
#define TILE_COLUMNS(halo, step) (32 - 2 * TILE_HALO_VECTORS(halo, step))
#define TILE_ROWS(halo, threads) ((threads) / 32 * TILE_WARP_ROWS - 2 * (halo))

#define TILE_SHARED(threads) ((threads)*TILE_WARP_ROWS * CUDA_VECTOR)

#endif /* AVFILTER_CUDA_CORE_TILE_ARGS_H */
