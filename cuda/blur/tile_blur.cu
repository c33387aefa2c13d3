/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A box blur of small radius in both directions, which crosses memory once. A block blurs the
 * rows of its tile, and r more above and below, into shared memory; and then its columns from there.
 */

#include "blur/row.cuh"

using Window = IntegerWindow<uint8_t>;

constexpr int TILE_BYTES = BLUR_STRIP * CUDA_VECTOR, TILE_WORDS = TILE_BYTES / 4;

/// Half a warp takes a row.
template <class Pixel> DEVICE void rows_to_tile(const BlurJob &job, int top, int rows)
{
    using Pass = RowPass<Window, Pixel>;
    const int part = thread_id() % BLUR_STRIP, left = block_x() * BLUR_STRIP * Pass::PIXELS;
    const int x = left + part * Pass::PIXELS < job.src.width ? left + part * Pass::PIXELS : left;
    const int in_head = 2 * job.radius + 1 - part * Pass::PIXELS;
    const Vector head_mask = first_bytes(in_head * (int)sizeof(Pixel));
    const auto source = [&](int row) { return row_of(job.src, mirror(top + lesser(row, rows - 1), job.src.height)); };

    if (thread_id() < rows) {
        prefetch(source(thread_id()) + block_x() * TILE_BYTES);
        prefetch(source(thread_id()) +
                 lesser(block_x() * TILE_BYTES + TILE_BYTES / 2, job.src.width * job.src.step - 1));
    }
#pragma unroll 1
    for (int first = 0; first < rows; first += BLUR_CHUNKS) {
        const int row = first + thread_id() / BLUR_STRIP;
        const uint8_t *src = source(row);
        const MirroredVector<Pixel> before(src, left - job.radius - 1 + (in_head > 0 ? part * Pass::PIXELS : 0),
                                           job.src.width);
        const typename Pass::Ends ends(job, src, x);
        const Vector head = before.get() & head_mask;
        uint32_t carry[Pass::CHANNELS] = {};

#pragma unroll
        for (int c = 0; c < Pass::CHANNELS; c++) {
#pragma unroll
            for (const uint32_t word : head.w)
                carry[c] = dot_u8x4(word, Pass::CHANNELS == 1 ? 0x01010101 : 0x00010001 << 8 * c, carry[c]);
            carry[c] = warp_sum<BLUR_STRIP>(carry[c]);
        }

        const Vector out = Pass::template blur_vector<BLUR_STRIP>(job, 0, ends, carry);

        if (row < rows)
            ((Vector *)dynamic_shared())[row * BLUR_STRIP + part] = out;
    }
}

/// A thread takes four columns of a quarter of the tile.
DEVICE void tile_to_columns(const BlurJob &job, int top, int rows)
{
    constexpr int EACH = BLUR_TILE_ROWS * TILE_WORDS / CUDA_THREADS;
    const int word = block_x() * TILE_WORDS + thread_id() % TILE_WORDS, first = thread_id() / TILE_WORDS * EACH;
    const uint32_t *leaving = (const uint32_t *)dynamic_shared() + first * TILE_WORDS + thread_id() % TILE_WORDS,
                   *entering = leaving;
    uint32_t even = 0, odd = 0;

    if (first >= rows || 4 * word >= job.src.width * job.src.step)
        return;
    for (int n = 0; n < 2 * job.radius; n++, entering += TILE_WORDS) {
        even += *entering & 0x00ff00ff;
        odd += permute_bytes(*entering, 0, 0x4341);
    }

    uint32_t window[4] = {even & 0xffff, odd & 0xffff, even >> 16, odd >> 16};

    for (int y = first; y < lesser(first + EACH, rows); y++, entering += TILE_WORDS, leaving += TILE_WORDS) {
        Words<1> out = {};
#pragma unroll
        for (int i = 0; i < 4; i++) {
            window[i] = Window::add(window[i], {{*entering}}, i, 1);
            set_sample<uint8_t>(out, i, Window::mean(window[i], job, 0));
            window[i] = Window::add(window[i], {{*leaving}}, i, -1);
        }
        pixel_at<uint32_t>(job.dst, word, top + y) = out.w[0];
    }
}

KERNEL(blur_tiles_8, BlurArgs, CUDA_THREADS)
{
    const BlurJob &job = a.job[block_z()];
    const int top = block_y() * BLUR_TILE_ROWS, rows = lesser(job.src.height - top, BLUR_TILE_ROWS);

    if (rows <= 0 || block_x() * BLUR_STRIP >= vectors_in(job.src))
        return;
    if (job.src.step == 1)
        rows_to_tile<uint8_t>(job, top - job.radius, rows + 2 * job.radius);
    else
        rows_to_tile<uint16_t>(job, top - job.radius, rows + 2 * job.radius);
    sync_block();
    tile_to_columns(job, top, rows);
}
