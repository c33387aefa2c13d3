/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The connected regions of a mask.
 */

#include "libavutil/macros.h"

#include "regions/label.h"

CUDA_KERNEL(regions_label);
CUDA_KERNEL(regions_join);
CUDA_KERNEL(regions_merge);
CUDA_KERNEL(regions_rank);
CUDA_KERNEL(regions_list);
CUDA_KERNEL(regions_erase);

static CUDAGrid word_grid(const CUDAMask *mask)
{
    return (CUDAGrid){.x = ff_cuda_blocks((int64_t)mask->words * mask->height, CUDA_THREADS)};
}

LabelArgs ff_cuda_join_regions(CUDADevice *dev, CUDALabels *labels, const CUDAMask *mask, RegionList *list)
{
    const size_t count   = (size_t)mask->words * mask->height * LABELS_PER_WORD;
    const LabelArgs args = {
        .mask   = *mask,
        .parent = ff_cuda_reserve(dev, &labels->parents, count * sizeof(uint32_t)),
        .box    = ff_cuda_reserve(dev, &labels->boxes, count * sizeof(CUDABox)),
        .list   = list,
    };

    ff_cuda_launch(dev, &regions_label, word_grid(mask), &args);
    ff_cuda_launch(dev, &regions_join, word_grid(mask), &args);
    return args;
}

void ff_cuda_label(CUDADevice *dev, CUDALabels *labels, RegionList *list, const CUDAMask *mask, int max_regions,
                   int min_area, int erases, int log2_scale)
{
    LabelArgs args = ff_cuda_join_regions(dev, labels, mask, list);

    args.max_regions = max_regions;
    args.min_area    = ((min_area - 1) >> 2 * log2_scale) + 1;
    args.log2_scale  = log2_scale;
    ff_cuda_launch(dev, &regions_merge, word_grid(mask), &args);
    ff_cuda_launch(dev, &regions_rank, word_grid(mask), &args);
    ff_cuda_launch(dev, &regions_list, (CUDAGrid){.threads = LABEL_MAX_REGIONS}, &args);
    if (erases && args.min_area > 1)
        ff_cuda_launch(dev, &regions_erase, word_grid(mask), &args);
}
