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

static const CUDAKernel *const steps[] = {&regions_label, &regions_join, &regions_merge, &regions_rank};

void ff_cuda_label(CUDADevice *dev, CUDALabels *labels, RegionList *list, const CUDAMask *mask, int max_regions,
                   int min_area)
{
    const size_t words   = (size_t)mask->words * mask->height;
    const LabelArgs args = {
        .mask        = *mask,
        .parent      = ff_cuda_reserve(dev, &labels->parents, words * LABELS_PER_WORD * sizeof(uint32_t)),
        .box         = ff_cuda_reserve(dev, &labels->boxes, words * LABELS_PER_WORD * sizeof(CUDABox)),
        .list        = list,
        .max_regions = max_regions,
        .min_area    = min_area,
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(steps); i++)
        ff_cuda_launch(dev, steps[i], (CUDAGrid){.x = ff_cuda_blocks(words, CUDA_THREADS)}, &args);
    ff_cuda_launch(dev, &regions_list, (CUDAGrid){.threads = LABEL_MAX_REGIONS}, &args);
}
