/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the colour difference kernels.
 */

#ifndef AVFILTER_CUDA_METRICS_DELTAE_ARGS_H
#define AVFILTER_CUDA_METRICS_DELTAE_ARGS_H

#include "colour/lab_args.h"

/// Differences are ranked as 24-bit numbers: first by coarse bins, then by the place within one.
#define DELTAE_RANK_SCALE 16384
#define DELTAE_MAX_RANK   0xffffffU
#define DELTAE_SUM_SCALE  65536

#define DELTAE_BLOCKS 3 ///< that a multiprocessor holds

/// Coarse bins are 1/64 wide up to a difference of 16, and 1/4 from there on.
#define DELTAE_BINS           5120
#define DELTAE_BIN(rank)      ((rank) < 1 << 18 ? (rank) >> 8 : ((rank) >> 12) + 960)
#define DELTAE_BIN_START(bin) ((bin) < 1024 ? (bin) << 8 : ((bin)-960) << 12)

typedef struct DeltaETotals {
    uint64_t sum; ///< times DELTAE_SUM_SCALE
    uint32_t max; ///< a float's bits
    uint32_t p95; ///< times DELTAE_RANK_SCALE
} DeltaETotals;

typedef struct DeltaEState {
    DeltaETotals totals;
    uint32_t bins[2][DELTAE_BINS]; ///< coarse, then fine
    uint32_t below;                ///< pixels in the coarse bins under the percentile's
} DeltaEState;

typedef struct DeltaEArgs {
    LabSource source[2]; ///< the main picture, and the reference
    CUDAPlane ranks;     ///< 32 bits a pixel
    CUDAPlane peaks;     ///< for each run, the top 16 bits of its highest rank
    CUDAPlane heatmap;   ///< bgr0; or of no size
    float heat_scale;
    DeltaEState *state;
} DeltaEArgs;

typedef struct PercentileArgs {
    CUDAPlane ranks, peaks;
    DeltaEState *state;
    uint32_t rank; ///< from 1
    int fine;
} PercentileArgs;

#endif /* AVFILTER_CUDA_METRICS_DELTAE_ARGS_H */
