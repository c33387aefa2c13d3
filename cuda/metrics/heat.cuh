/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The colours of a heat map.
 */

#ifndef AVFILTER_CUDA_METRICS_HEAT_CUH
#define AVFILTER_CUDA_METRICS_HEAT_CUH

#include "core/vector.cuh"

/// From 0 to 1: black, red, yellow, white.
DEVICE uint32_t heat(float v)
{
    return 0xff000000 | round_scaled(saturate(3 * v), 255) << 16 | round_scaled(saturate(mad(3, v, -1)), 255) << 8 |
           round_scaled(saturate(mad(3, v, -2)), 255);
}

#endif /* AVFILTER_CUDA_METRICS_HEAT_CUH */
