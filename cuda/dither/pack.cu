/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Packs indices into bytes, the first in the high bits.
 */

#include "core/vector.cuh"
#include "dither/dither_args.h"

KERNEL(pack_indices, PackArgs, CUDA_THREADS)
{
    const int each = 8 / a.bits, first = global_id() * each;
    uint32_t byte = 0;

    if (global_id() >= a.bytes.width)
        return;
    for (int x = first; x < first + each; x++)
        byte = byte << a.bits | (x < a.indices.width ? pixel_at<uint8_t>(a.indices, x, block_y()) : 0);
    pixel_at<uint8_t>(a.bytes, global_id(), block_y()) = byte;
}
