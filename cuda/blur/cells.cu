/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The means of a picture's cells, at every level.
 */

#include "blur/redact_args.h"
#include "core/vector.cuh"

/// Sums by a sample's place in a word, and the number of pixels.
struct CellSum {
    uint32_t of[4], pixels;

    DEVICE CellSum operator+(const CellSum &b) const
    {
        return {{of[0] + b.of[0], of[1] + b.of[1], of[2] + b.of[2], of[3] + b.of[3]}, pixels + b.pixels};
    }
};

/// A word of the mean pixel, repeated.
template <class T> DEVICE uint32_t mean_of(const CellSum &sum, int step, int shift)
{
    constexpr int SAMPLES = 4 / sizeof(T);
    const uint32_t pairs[2] = {sum.of[0] + sum.of[2], sum.of[1] + sum.of[3]};
    Words<1> word = {};

#pragma unroll
    for (int i = 0; i < SAMPLES; i++) {
        const uint32_t total = step == 4 ? sum.of[i] : step == sizeof(T) ? pairs[0] + pairs[1] : pairs[i & 1];

        set_sample<T>(word, i, (total + sum.pixels / 2) / sum.pixels << shift);
    }
    return word.w[0];
}

template <class T> DEVICE CellSum sum_least_cell(const RedactPlane &p, int shift, int column, int row)
{
    const int columns = 1 << REDACT_LEAST_LEVEL >> p.log2_w, rows = 1 << REDACT_LEAST_LEVEL >> p.log2_h;
    const int width = clamp(p.src.width - column * columns, 0, columns),
              height = clamp(p.src.height - row * rows, 0, rows);
    CellSum sum = {{}, (uint32_t)(width * height)};

    for (int byte = 0; byte < width * p.src.step; byte += 4) {
        const uint32_t within = first_bytes(width * p.src.step - byte).w[0] & (T)(~0U << shift) * Lanes<T>::ONES;
        uint32_t words[1 << REDACT_LEAST_LEVEL];

#pragma unroll
        for (int y = 0; y < 1 << REDACT_LEAST_LEVEL; y++)
            words[y] =
                y < height ? pixel_at<uint32_t>(p.src, (column * columns * p.src.step + byte) / 4, row * rows + y) : 0;
#pragma unroll
        for (const uint32_t word : words) {
#pragma unroll
            for (int i = 0; i < 32 / Lanes<T>::BITS; i++)
                sum.of[i] = Lanes<T>::dot((word & within) >> shift, 1 << 8 * i, sum.of[i]);
        }
    }
    return sum;
}

/// A block takes a tile, with a thread for each least cell. Each level then needs a quarter of the threads.
template <class T> DEVICE void sum_tile(const RedactArgs &a)
{
    constexpr int SIDE = 1 << (REDACT_TILE_LEVEL - REDACT_LEAST_LEVEL);
    struct Sums {
        CellSum at[SIDE][SIDE];
    };
    SHARED(Sums, sums);
    const RedactPlane &p = a.plane[block_z()];
    const int shift = sizeof(T) == 2 ? a.shift : 0;

    static_assert(SIDE * SIDE == CUDA_THREADS, "a thread for each cell");
    CellSum sum =
        sum_least_cell<T>(p, shift, block_x() * SIDE + thread_id() % SIDE, block_y() * SIDE + thread_id() / SIDE);

#pragma unroll 1
    for (int level = REDACT_LEAST_LEVEL; level <= lesser(a.highest_level, REDACT_TILE_LEVEL); level++) {
        const int log2_side = REDACT_TILE_LEVEL - level, up = level - REDACT_LEAST_LEVEL;
        const int x = thread_id() & ((1 << log2_side) - 1), y = thread_id() >> log2_side, half = 1 << up >> 1;

        if (y >> log2_side == 0) {
            CellSum *first = &sums.at[y << up][x << up];

            if (up)
                sum = first[0] + first[half] + first[half * SIDE] + first[half * SIDE + half];
            *first = sum;
            if (sum.pixels && level >= lesser(a.lowest_level, REDACT_TILE_LEVEL))
                p.cells[a.first_cell[level] + ((block_y() << log2_side) + y) * REDACT_CELLS(a.width, level) +
                        (block_x() << log2_side) + x] = mean_of<T>(sum, p.src.step, shift);
        }
        sync_block();
    }
}

KERNEL(sum_cells_8, RedactArgs, CUDA_THREADS) { sum_tile<uint8_t>(a); }
KERNEL(sum_cells_16, RedactArgs, CUDA_THREADS) { sum_tile<uint16_t>(a); }

/// A cell above the tiles' level is the mean of its tiles' means. The grid has a row for each level.
KERNEL(sum_large_cells, RedactArgs, CUDA_THREADS)
{
    const RedactPlane &p = a.plane[block_z()];
    const int up = 1 + block_y(), level = REDACT_TILE_LEVEL + up, columns = REDACT_CELLS(a.width, level);
    const int tile_columns = REDACT_CELLS(a.width, REDACT_TILE_LEVEL),
              tile_rows = REDACT_CELLS(a.height, REDACT_TILE_LEVEL);
    const int left = global_id() % columns << up, top = global_id() / columns << up;
    CellSum sum = {};

    for (int y = top; y < lesser(top + (1 << up), tile_rows); y++) {
        for (int x = left; x < lesser(left + (1 << up), tile_columns); x++) {
            const Words<1> v = {{p.cells[a.first_cell[REDACT_TILE_LEVEL] + y * tile_columns + x]}};

            sum =
                sum + (a.bytes == 1
                           ? CellSum{{sample_of<uint8_t>(v, 0), sample_of<uint8_t>(v, 1), sample_of<uint8_t>(v, 2),
                                      sample_of<uint8_t>(v, 3)},
                                     1}
                           : CellSum{{sample_of<uint16_t>(v, 0) >> a.shift, sample_of<uint16_t>(v, 1) >> a.shift}, 1});
        }
    }
    if (sum.pixels)
        p.cells[a.first_cell[level] + global_id()] =
            a.bytes == 1 ? mean_of<uint8_t>(sum, 4, 0) : mean_of<uint16_t>(sum, 4, a.shift);
}
