/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Filters on masks of one bit a pixel.
 */

#include "core/portable.cuh"
#include "motion/model_args.h"

/// The 32 pixels of a row from x on, which is inside it.
DEVICE uint32_t bits_from(const CUDAMask &mask, int x, int y)
{
    const uint32_t *word = mask.bits + y * mask.words + x / 32;

    return funnel_right(word[0], x / 32 + 1 < mask.words ? word[1] : 0, x % 32);
}

/// A warp makes a word. The square is cut at the edges.
KERNEL(vote_on_mask, VoteArgs, CUDA_THREADS)
{
    const int x = block_x() * 32 + lane_id(), y = block_y() * (CUDA_THREADS / 32) + warp_id(),
              word = y * a.in.words + block_x();
    const int left = greater(x - a.radius, 0), right = lesser(x + a.radius + 1, a.in.width);
    const int top = greater(y - a.radius, 0), bottom = lesser(y + a.radius + 1, a.in.height);
    int count = 0;

    if (y >= a.in.height)
        return;
    for (int from = left; from < right; from += 32) {
        for (int row = top; row < bottom; row++)
            count += count_bits(bits_from(a.in, from, row) << greater(32 - (right - from), 0));
    }

    const uint32_t bits =
        lanes_where(x < a.in.width && 100 * count + (a.percent == 100) > a.percent * (right - left) * (bottom - top));

    if (!lane_id())
        a.out.bits[word] = (a.both ? bits & a.both[word] : bits) | (a.either ? a.either[word] : 0);
}

/// From cells to pixels, a thread a word.
KERNEL(enlarge_mask, EnlargeArgs, CUDA_THREADS)
{
    const int word = global_id(), x = word % a.out.words * 32, y = word / a.out.words;

    if (y >= a.out.height)
        return;

    const uint32_t cells = bits_from(a.in, x >> a.log2_cell, y >> a.log2_cell);
    uint32_t bits = 0;

#pragma unroll
    for (int i = 0; i < 32; i++)
        bits |= (cells >> (i >> a.log2_cell) & 1) << i;
    a.out.bits[word] =
        bits & funnel_right(~0U, 0, greater(32 - (a.out.width - x), 0)) & (a.watched ? a.watched[word] : ~0U);
}
