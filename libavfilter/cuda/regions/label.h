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

/// Finds which runs belong together, for region_at(). The masks are given; a second one is optional, and has the same
/// size.
void ff_cuda_join_regions(CUDADevice *dev, CUDALabels *labels, Regions *first, Regions *second);

/**
 * Fills a list on the device with the largest of the joined regions, followed by empty boxes.
 *
 * @param erases whether the regions under min_area leave the mask
 */
void ff_cuda_list_regions(CUDADevice *dev, RegionList *list, const Regions *regions, int max_regions, int min_area,
                          int erases, int log2_scale);

/// Joins and lists.
void ff_cuda_label(CUDADevice *dev, CUDALabels *labels, RegionList *list, const CUDAMask *mask, int max_regions,
                   int min_area, int erases);

#endif /* AVFILTER_CUDA_REGIONS_LABEL_H */
