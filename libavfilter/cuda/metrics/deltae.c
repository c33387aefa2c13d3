/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the colour difference kernels.
 */

#include "libavutil/common.h"
#include "libavutil/intfloat.h"

#include "metrics/deltae.h"

CUDA_KERNEL(deltae_cie76);
CUDA_KERNEL(deltae_cie94);
CUDA_KERNEL(deltae_ciede2000);
CUDA_KERNEL(percentile_refine);
CUDA_KERNEL(percentile_select);

int ff_cuda_deltae(CUDADevice *dev, CUDADeltaE *d, DeltaEArgs *args, int with_bins, DeltaEResult *result)
{
    static const CUDAKernel *const formulas[] = {&deltae_cie76, &deltae_cie94, &deltae_ciede2000};
    const int width = args->source[0].image.plane[0].width, height = args->source[0].image.plane[0].height;
    const DeltaETotals *totals = &result->state.totals;
    PercentileArgs percentile  = {
         .ranks = args->ranks = ff_cuda_scratch_plane(dev, &d->ranks, width, height, 4),
         .state = args->state = ff_cuda_reserve(dev, &d->state, sizeof(DeltaEState)),
         .rank                = ((int64_t)width * height * 95 + 99) / 100,
    };

    ff_cuda_clear(dev, args->state, sizeof(DeltaEState));
    ff_cuda_launch(dev, formulas[d->formula], ff_cuda_walk_grid(dev, width, height, 6), args);
    ff_cuda_launch(dev, &percentile_select, (CUDAGrid){0}, &percentile);
    ff_cuda_launch(dev, &percentile_refine, ff_cuda_walk_grid(dev, width, height, 6), &percentile);
    percentile.fine = 1;
    ff_cuda_launch(dev, &percentile_select, (CUDAGrid){0}, &percentile);
    if (ff_cuda_download(dev, &result->state, args->state, sizeof(*totals) + with_bins * sizeof(*result->state.bins)) <
        0)
        return dev->error;
    result->mean = (double)totals->sum / DELTAE_SUM_SCALE / width / height;
    result->max  = av_int2float(totals->max);
    result->p95  = FFMIN((double)totals->p95 / DELTAE_RANK_SCALE, result->max);
    return 0;
}
