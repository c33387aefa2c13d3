/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the colour difference kernels.
 */

#ifndef AVFILTER_CUDA_METRICS_DELTAE_ARGS_H
#define AVFILTER_CUDA_METRICS_DELTAE_ARGS_H

#include "colour/lab_args.h"

/// Differences are ranked as 24-bit numbers, half of the bits at a time.
#define DELTAE_RANK_SCALE 16384
#define DELTAE_BINS       4096
#define DELTAE_SUM_SCALE  65536

typedef struct DeltaETotals {
    uint64_t sum; ///< times DELTAE_SUM_SCALE
    uint32_t max; ///< a float's bits
    uint32_t p95; ///< times DELTAE_RANK_SCALE
} DeltaETotals;

typedef struct DeltaEState {
    DeltaETotals totals;
    uint32_t below; ///< pixels in the coarse bins under the percentile's
    uint32_t bins[2][DELTAE_BINS];
} DeltaEState;

typedef struct DeltaEArgs {
    LabSource source[2]; ///< the main picture, and the reference
    CUDAPlane ranks;     ///< 32 bits a pixel
    CUDAPlane heatmap;   ///< bgr0; optional
    float heat_scale;
    DeltaEState *state;
} DeltaEArgs;

typedef struct PercentileArgs {
    CUDAPlane ranks;
    DeltaEState *state;
    uint32_t rank; ///< from 1
    int fine;
} PercentileArgs;

#endif /* AVFILTER_CUDA_METRICS_DELTAE_ARGS_H */
