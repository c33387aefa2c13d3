/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Bounding boxes that many threads grow at once.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_CUH
#define AVFILTER_CUDA_REGIONS_BOX_CUH

#include "core/portable.cuh"
#include "regions/box_args.h"

/// Adds the pixels of row y whose bits are set; bit 0 is at x. At least one is.
DEVICE void add_bits(CUDABox &box, uint32_t bits, int x, int y)
{
    box.not_x1 = greater(box.not_x1, ~(uint32_t)(x + lowest_bit(bits)));
    box.not_y1 = greater(box.not_y1, ~(uint32_t)y);
    box.x2 = greater(box.x2, x + highest_bit(bits));
    box.y2 = greater(box.y2, (uint32_t)y);
    box.area += count_bits(bits);
}

DEVICE void atomic_merge(CUDABox *to, const CUDABox &box)
{
    if (!box.area)
        return;
    atomic_max(&to->not_x1, box.not_x1);
    atomic_max(&to->not_y1, box.not_y1);
    atomic_max(&to->x2, box.x2);
    atomic_max(&to->y2, box.y2);
    atomic_add(&to->area, box.area);
}

/// Merges the box of every thread of the block into one in global memory.
DEVICE void block_merge(CUDABox *to, const CUDABox &box)
{
    SHARED(CUDABox, merged);

    if (!thread_id())
        merged = {};
    sync_block();
    atomic_merge(&merged, box);
    sync_block();
    if (!thread_id())
        atomic_merge(to, merged);
}

#endif /* AVFILTER_CUDA_REGIONS_BOX_CUH */
