/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the SSIMULACRA 2 kernels, and makes a score of their sums.
 */

#ifndef AVFILTER_CUDA_METRICS_SSIMULACRA2_H
#define AVFILTER_CUDA_METRICS_SSIMULACRA2_H

#include "core/image.h"
#include "metrics/ssimulacra2_args.h"

#define SSIMULACRA2_LEAST_SIDE 8

typedef struct CUDASSIMULACRA2 {
    CUDABuffer planes, sums;
    size_t cleared;
} CUDASSIMULACRA2;

/// @param args has the sources, whose white this is, and the heat map
int ff_cuda_ssimulacra2(CUDADevice *dev, CUDASSIMULACRA2 *s, SSIMULACRA2Args *args, int white, double *score);

#endif /* AVFILTER_CUDA_METRICS_SSIMULACRA2_H */
