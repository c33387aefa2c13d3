/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A pixel's place in a threshold map.
 */

#ifndef AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_CUH
#define AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_CUH

#include "colour/threshold_map_args.h"
#include "core/portable.cuh"

DEVICE int map_position(int x, int y)
{
    return (y & (THRESHOLD_MAP_SIDE - 1)) * THRESHOLD_MAP_SIDE + (x & (THRESHOLD_MAP_SIDE - 1));
}

#endif /* AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_CUH */
