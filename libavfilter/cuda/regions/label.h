/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The connected regions of a mask.
 */

#ifndef AVFILTER_CUDA_REGIONS_LABEL_H
#define AVFILTER_CUDA_REGIONS_LABEL_H

#include "core/device.h"
#include "regions/label_args.h"

typedef struct CUDALabels {
    CUDABuffer parents, boxes;
} CUDALabels;

/// Finds which runs belong together, for region_at(). The list, if there is one, is emptied.
LabelArgs ff_cuda_join_regions(CUDADevice *dev, CUDALabels *labels, const CUDAMask *mask, RegionList *list);

/**
 * Fills a list on the device with the mask's largest regions, followed by empty boxes.
 *
 * @param erases whether the regions under min_area leave the mask
 */
void ff_cuda_label(CUDADevice *dev, CUDALabels *labels, RegionList *list, const CUDAMask *mask, int max_regions,
                   int min_area, int erases, int log2_scale);

#endif /* AVFILTER_CUDA_REGIONS_LABEL_H */
