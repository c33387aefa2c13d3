/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The region that a mask's pixel belongs to.
 */

#ifndef AVFILTER_CUDA_REGIONS_LABEL_CUH
#define AVFILTER_CUDA_REGIONS_LABEL_CUH

#include "core/portable.cuh"
#include "regions/label_args.h"

/// Follows parents to the root, pointing each label on the way at its grandparent.
DEVICE uint32_t find_root(uint32_t *parent, uint32_t label)
{
    for (uint32_t up = load_live(&parent[label]); up != label;) {
        const uint32_t next = load_live(&parent[up]);
        if (next != up)
            atomic_min(&parent[label], next);
        label = up;
        up = next;
    }
    return label;
}

DEVICE bool is_set(const CUDAMask &mask, int x, int y) { return mask.bits[y * mask.words + x / 32] >> x % 32 & 1; }

/// For a pixel that is set, once the runs have been joined.
DEVICE uint32_t region_at(const CUDAMask &mask, uint32_t *parent, int x, int y)
{
    const uint32_t word = y * mask.words + x / 32, bits = mask.bits[word], starts = bits & ~(bits << 1);

    return find_root(parent, word * LABELS_PER_WORD + count_bits(starts << (31 - x % 32)) - 1);
}

#endif /* AVFILTER_CUDA_REGIONS_LABEL_CUH */
