/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A tile with a halo, held in registers. Neighbours in a row are reached by
 * shuffles, and neighbours in a column through shared memory.
 *
 *     lane 0   1 ... 30   31
 *         +--+----------+--+  warp 0: rows 0 to 3
 *         |  | interior |  |  warp 1: rows 4 to 7
 *         +--+----------+--+  ...
 */

#ifndef AVFILTER_CUDA_CORE_TILE_CUH
#define AVFILTER_CUDA_CORE_TILE_CUH

#include "core/tile_args.h"
#include "core/vector.cuh"

template <class T> struct Tile {
    Vector row[TILE_WARP_ROWS];
    int x, y; ///< in the plane, of row[0]; x counts vectors
    int halo, step, height;
    bool exists, interior_column;
    Vector within; ///< the bytes of this thread's vectors that lie between the plane's sides

    DEVICE Tile(const CUDAPlane &plane, int margin) : row(), halo(margin), step(plane.step), height(plane.height)
    {
        const int side = TILE_HALO_VECTORS(halo, step);
        const int left = block_x() * TILE_COLUMNS(halo, step), top = block_y() * TILE_ROWS(halo, block_size());

        exists = left < vectors_in(plane) && top < height;
        x = left - side + lane_id();
        y = top - halo + warp_id() * TILE_WARP_ROWS;
        interior_column = lane_id() >= side && lane_id() < 32 - side;
        within = first_bytes(x < 0 ? 0 : plane.width * step - x * CUDA_VECTOR);
    }

    DEVICE bool in_plane(int i) const { return within.w[0] && (unsigned)(y + i) < (unsigned)height; }

    /// Whether this tile, and no other, answers for row[i].
    DEVICE bool owns(int i) const
    {
        const unsigned r = warp_id() * TILE_WARP_ROWS + i - halo;
        return interior_column && in_plane(i) && r < (unsigned)TILE_ROWS(halo, block_size());
    }

    /// XORs the tile with a word, and clears what lies outside the plane.
    DEVICE void flip(uint32_t word)
    {
#pragma unroll
        for (int i = 0; i < TILE_WARP_ROWS; i++)
            row[i] = in_plane(i) ? (row[i] ^ splat(word)) & within : Vector{};
    }

    static DEVICE Vector maximum(Vector a, const Vector &b)
    {
#pragma unroll
        for (int i = 0; i < 4; i++)
            a.w[i] = Lanes<T>::maximum(a.w[i], b.w[i]);
        return a;
    }

    /// The maximum of each pixel and its two neighbours in the row.
    DEVICE Vector widen(const Vector &v) const
    {
        const uint32_t w[6] = {shuffle(v.w[3], lane_id() - 1), v.w[0], v.w[1], v.w[2], v.w[3],
                               shuffle(v.w[0], lane_id() + 1)};
        Vector left, right;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            left.w[i] = funnel_right(w[i], w[i + 1], 32 - 8 * step);
            right.w[i] = funnel_right(w[i + 1], w[i + 2], 8 * step);
        }
        return maximum(maximum(left, right), v);
    }

    /**
     * The square maximum, which uses up that much of the halo. The tile must be
     * 0 outside the plane: for a maximum, that equals clamping the edges.
     */
    DEVICE void dilate(int radius)
    {
        Vector *const column = (Vector *)dynamic_shared() + lane_id();
        const int first = warp_id() * TILE_WARP_ROWS, last = TILE_ROWS(0, block_size()) - 1;

#pragma unroll 1
        for (int r = 0; r < radius; r++) {
#pragma unroll
            for (Vector &v : row)
                v = widen(v);
        }
#pragma unroll
        for (int i = 0; i < TILE_WARP_ROWS; i++)
            column[(first + i) * 32] = row[i];
        sync_block();
#pragma unroll 1
        for (int r = 1; r <= radius; r++) {
#pragma unroll
            for (int i = 0; i < TILE_WARP_ROWS; i++)
                row[i] = maximum(
                    maximum(column[greater(first + i - r, 0) * 32], column[lesser(first + i + r, last) * 32]), row[i]);
        }
    }

    DEVICE void erode(int radius)
    {
        flip(~0U);
        dilate(radius);
        flip(~0U);
        sync_block();
    }
};

#endif /* AVFILTER_CUDA_CORE_TILE_CUH */
