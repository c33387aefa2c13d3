/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the colour difference kernels.
 */

#ifndef AVFILTER_CUDA_METRICS_DELTAE_H
#define AVFILTER_CUDA_METRICS_DELTAE_H

#include "core/image.h"
#include "metrics/deltae_args.h"

enum DeltaEFormula { DELTAE_CIE76, DELTAE_CIE94, DELTAE_CIEDE2000 };

typedef struct CUDADeltaE {
    int formula; ///< option
    CUDABuffer ranks, peaks, state;
} CUDADeltaE;

/// A frame's figures.
typedef struct DeltaEResult {
    double mean, p95, max;
    DeltaEState state; ///< has the coarse bins, if they were asked for
} DeltaEResult;

/// @param args has the sources and the heat map
int ff_cuda_deltae(CUDADevice *dev, CUDADeltaE *d, DeltaEArgs *args, int with_bins, DeltaEResult *result);

#endif /* AVFILTER_CUDA_METRICS_DELTAE_H */
