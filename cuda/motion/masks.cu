/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Filters on masks of one bit a pixel.
 */

#include "motion/masks_args.h"
#include "regions/box.cuh"

/// The 32 pixels of a row from x on, which is inside it.
DEVICE uint32_t bits_from(const CUDAMask &mask, int x, int y)
{
    const uint32_t *word = mask.bits + y * mask.words + x / 32;

    return funnel_right(word[0], x / 32 + 1 < mask.words ? word[1] : 0, x % 32);
}

/// A warp makes a word. The square is cut at the edges.
KERNEL(vote_on_mask, VoteArgs, CUDA_THREADS)
{
    const Vote &v = a.vote[block_z()];
    const int x = block_x() * 32 + lane_id(), y = block_y() * (CUDA_THREADS / 32) + warp_id(),
              word = y * v.in.words + block_x();
    const int left = greater(x - v.radius, 0), right = lesser(x + v.radius + 1, v.in.width);
    const int top = greater(y - v.radius, 0), bottom = lesser(y + v.radius + 1, v.in.height);
    uint32_t near = 0;
    int count = 0;

    if (y >= v.in.height)
        return;
    // Most of a mask is empty, which the warp finds out a row to a lane.
    for (int row = top + lane_id(); row < bottom; row += 32) {
        const uint32_t *middle = v.in.bits + row * v.in.words + block_x();

        near |= middle[block_x() ? -1 : 0] | middle[0] | middle[block_x() + 1 < v.in.words];
    }
    for (int from = lanes_where(near) ? left : right; from < right; from += 32) {
        for (int row = top; row < bottom; row++)
            count += count_bits(bits_from(v.in, from, row) << greater(32 - (right - from), 0));
    }

    const uint32_t bits =
        lanes_where(x < v.in.width && 100 * count + (v.percent == 100) > v.percent * (right - left) * (bottom - top));

    if (lane_id())
        return;
    v.out[word] = v.within ? bits & v.within[word] : bits;
    if (v.also)
        v.also[word] |= bits;
}

/// A word of a row, and those on both sides of it.
struct Span {
    uint32_t w[3];

    /// Sets the pixels up to this far from one that is set.
    DEVICE void spread(int by)
    {
        const uint32_t from[5] = {0, w[0], w[1], w[2], 0};
#pragma unroll
        for (int i = 0; i < 3; i++)
            w[i] |= funnel_right(from[i], from[i + 1], 32 - by) | funnel_right(from[i + 1], from[i + 2], by);
    }
};

/// Dilates the block's spans, of which each thread has one.
DEVICE void dilate(Span &own, Span (&rows)[CLOSE_THREADS])
{
    static_assert(1 + 3 + 7 == CLOSE_RADIUS, "each step fills the gaps of the next");
    own.spread(1);
    own.spread(3);
    own.spread(7);
    sync_block();
    rows[thread_id()] = own;
    sync_block();
#pragma unroll
    for (int n = 0; n < 3 * (2 * CLOSE_RADIUS + 1); n++)
        own.w[n % 3] |= rows[clamp(thread_id() + n / 3 - CLOSE_RADIUS, 0, CLOSE_THREADS - 1)].w[n % 3];
}

/// A block has a column of words, and a thread a row. Erosion is the dilation of what is not set.
KERNEL(close_mask, CloseArgs, CLOSE_THREADS)
{
    struct Rows {
        Span of[CLOSE_THREADS];
    };
    SHARED(Rows, rows);
    const Closing c = either(a.of, block_z());
    const int row = thread_id() - 2 * CLOSE_RADIUS, y = block_y() * CLOSE_ROWS + row, word = y * c.in.words + block_x();
    Span inside, own;

#pragma unroll
    for (int i = 0; i < 3; i++) {
        const int x = 32 * (block_x() + i - 1);

        inside.w[i] = x >= 0 && (unsigned)y < (unsigned)c.in.height ? first_bits(c.in.width - x) : 0;
        own.w[i] = inside.w[i] ? c.in.bits[word + i - 1] : 0;
    }
    dilate(own, rows.of);
#pragma unroll
    for (int i = 0; i < 3; i++)
        own.w[i] = ~own.w[i] & inside.w[i];
    dilate(own, rows.of);
    if (inside.w[1] && (unsigned)row < CLOSE_ROWS)
        c.out[word] = (~own.w[1] & (c.within ? c.within[word] : inside.w[1])) | c.in.bits[word];
}

/// From cells to pixels, a thread a word.
KERNEL(enlarge_mask, EnlargeArgs, CUDA_THREADS)
{
    const int word = global_id(), x = word % a.out.words * 32, y = word / a.out.words;
    CUDABox box = {};

    if (y < a.out.height) {
        const uint32_t cells = bits_from(a.in, x >> a.log2_cell, y >> a.log2_cell);
        uint32_t bits = 0;

#pragma unroll
        for (int i = 0; i < 32; i++)
            bits |= (cells >> (i >> a.log2_cell) & 1) << i;
        a.out.bits[word] = bits &= first_bits(a.out.width - x) & (a.watched ? a.watched[word] : ~0U);
        if (bits)
            add_bits(box, bits, x, y);
    }
    if (a.box)
        block_merge(a.box, box);
}
