/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The connected regions of a mask.
 */

#include "regions/label.h"

CUDA_KERNEL(regions_label);
CUDA_KERNEL(regions_join);
CUDA_KERNEL(regions_merge);
CUDA_KERNEL(regions_rank);
CUDA_KERNEL(regions_finish);

static CUDAGrid word_grid(const CUDAMask *mask)
{
    return (CUDAGrid){.x = ff_cuda_blocks((int64_t)mask->words * mask->height, CUDA_THREADS)};
}

void ff_cuda_join_regions(CUDADevice *dev, CUDALabels *labels, Regions *first, Regions *second)
{
    const size_t count  = (size_t)first->mask.words * first->mask.height * LABELS_PER_WORD;
    const CUDAGrid grid = {word_grid(&first->mask).x, second ? 2 : 1};
    JoinArgs args       = {0};

    first->parent = ff_cuda_reserve(dev, &labels->parents, grid.y * count * sizeof(uint32_t));
    first->box    = ff_cuda_reserve(dev, &labels->boxes, grid.y * count * sizeof(CUDABox));
    if (dev->error < 0)
        return;
    args.of[0] = *first;
    if (second)
        args.of[1] = *second = (Regions){second->mask, first->parent + count, first->box + count};
    ff_cuda_launch(dev, &regions_label, grid, &args);
    ff_cuda_launch(dev, &regions_join, grid, &args);
}

void ff_cuda_list_regions(CUDADevice *dev, RegionList *list, const Regions *regions, int max_regions, int min_area,
                          int erases, int log2_scale)
{
    const uint32_t least = ((min_area - 1) >> 2 * log2_scale) + 1;
    const LabelArgs args = {*regions, list, max_regions, least, erases && least > 1, log2_scale};
    const CUDAGrid grid  = word_grid(&regions->mask);

    ff_cuda_launch(dev, &regions_merge, grid, &args);
    ff_cuda_launch(dev, &regions_rank, grid, &args);
    ff_cuda_launch(dev, &regions_finish, args.erases ? grid : (CUDAGrid){0}, &args);
}

void ff_cuda_label(CUDADevice *dev, CUDALabels *labels, RegionList *list, const CUDAMask *mask, int max_regions,
                   int min_area, int erases)
{
    Regions regions = {*mask};

    ff_cuda_join_regions(dev, labels, &regions, NULL);
    ff_cuda_list_regions(dev, list, &regions, max_regions, min_area, erases, 0);
}
