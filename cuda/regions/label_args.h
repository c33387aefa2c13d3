/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that find a mask's connected regions.
 */

#ifndef AVFILTER_CUDA_REGIONS_LABEL_ARGS_H
#define AVFILTER_CUDA_REGIONS_LABEL_ARGS_H

#include "regions/box_args.h"

#define LABEL_MAX_REGIONS 64

typedef struct RegionList {
    uint64_t largest[LABEL_MAX_REGIONS]; ///< the area, then the inverted label; descending
    CUDABox box[LABEL_MAX_REGIONS];
    CUDABox rest; ///< around those that found no place
} RegionList;

/// A mask word holds at most this many runs of ones, and has a label for each.
#define LABELS_PER_WORD 16

typedef struct Regions {
    CUDAMask mask;
    uint32_t *parent; ///< by label
    CUDABox *box;     ///< by label
} Regions;

/// Joining waits on memory with few threads, so two masks take no longer than one.
typedef struct JoinArgs {
    Regions of[2];
} JoinArgs;

typedef struct LabelArgs {
    Regions regions;
    RegionList *list;
    int max_regions;
    uint32_t min_area;
    int erases;
    int log2_scale; ///< the list is for the mask enlarged so much
} LabelArgs;

#endif /* AVFILTER_CUDA_REGIONS_LABEL_ARGS_H */
