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
CUDA_KERNEL(deltae_ciede2000_nv12);
CUDA_KERNEL(percentile_refine);
CUDA_KERNEL(percentile_select);

static int is_plain_nv12(const LabSource *src)
{
    return src->image.format == AV_PIX_FMT_NV12 && src->transform.curve && !src->transform.is_hlg;
}

static const CUDAKernel *kernel_for(int formula, const LabSource sources[2])
{
    static const CUDAKernel *const formulas[] = {&deltae_cie76, &deltae_cie94, &deltae_ciede2000};

    return formula == DELTAE_CIEDE2000 && is_plain_nv12(&sources[0]) && is_plain_nv12(&sources[1])
               ? &deltae_ciede2000_nv12
               : formulas[formula];
}

/// As many blocks as run at once, since each has tables to load and a histogram to add.
static CUDAGrid grid_for(const CUDADevice *dev, const CUDAPlane *plane)
{
    const CUDAGrid all = ff_cuda_run_grid(plane->width, plane->height);

    return (CUDAGrid){FFMIN(all.x * all.y, dev->nb_multiprocessors * DELTAE_BLOCKS)};
}

int ff_cuda_deltae(CUDADevice *dev, CUDADeltaE *d, DeltaEArgs *args, int with_bins, DeltaEResult *result)
{
    const int width = args->source[0].image.plane[0].width, height = args->source[0].image.plane[0].height;
    const DeltaETotals *totals = &result->state.totals;
    PercentileArgs percentile  = {
         .ranks = args->ranks = ff_cuda_scratch_plane(dev, &d->ranks, width, height, 4),
         .peaks = args->peaks = ff_cuda_scratch_plane(dev, &d->peaks, ff_cuda_blocks(width, CUDA_RUN), height, 2),
         .state = args->state = ff_cuda_reserve(dev, &d->state, sizeof(DeltaEState)),
         .rank                = ((int64_t)width * height * 95 + 99) / 100,
    };

    ff_cuda_clear(dev, args->state, sizeof(DeltaEState));
    ff_cuda_launch(dev, kernel_for(d->formula, args->source), grid_for(dev, &args->ranks), args);
    ff_cuda_launch(dev, &percentile_select, (CUDAGrid){0}, &percentile);
    ff_cuda_launch(dev, &percentile_refine, grid_for(dev, &args->ranks), &percentile);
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
