/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Schedules the box blur's passes.
 */

#include "libavutil/common.h"

#include "blur/boxblur.h"
#include "blur/tiled.h"

CUDA_KERNEL(blur_rows_8);
CUDA_KERNEL(blur_rows_packed);
CUDA_KERNEL(blur_rows_16);
CUDA_KERNEL(blur_rows_float);
CUDA_KERNEL(blur_rows_fixed);
CUDA_KERNEL(blur_columns_8);
CUDA_KERNEL(blur_columns_16);
CUDA_KERNEL(blur_columns_float);
CUDA_KERNEL(blur_columns_fixed);

/// At least. They grow with the radius, so that a block spends no more on its first window than on moving it.
#define CHUNK_ROWS 8

/// The passes in one direction over the components that share a radius.
typedef struct Stage {
    BlurJob job[4]; ///< by plane; passes counts those that are left
    int columns;
    int is_tiled;
} Stage;

static int fits_tiles(const Stage *stage, const CUDAImage *image)
{
    for (const BlurJob *job = stage->job; job < stage->job + image->nb_planes; job++)
        if (job->passes && !ff_cuda_tiled_passes(image, job, stage->columns))
            return 0;
    return 1;
}

/// The passes that one launch can make over a plane. Between its passes, a scan keeps up to two rows in shared memory.
static int passes_at_once(const Stage *stage, const CUDAImage *image, int plane)
{
    const BlurJob *job = &stage->job[plane];
    const int rows     = BLUR_ROW_SHARED / (ff_cuda_vectors(&job->src) * CUDA_VECTOR);

    if (stage->is_tiled && job->passes)
        return ff_cuda_tiled_passes(image, job, stage->columns);
    return stage->columns ? 1 : rows < 2 ? rows + 1 : INT_MAX;
}

static void plan_job(CUDADevice *dev, CUDABlur *blur, Stage *stage, const CUDAImage *src, int plane, int group,
                     uint32_t blurred)
{
    const int size   = stage->columns ? src->plane[plane].height : src->plane[plane].width;
    const int radius = FFMIN(blur->radius[group], (size - 1) / 2), window = 2 * radius + 1;

    if (radius < blur->radius[group] && blur->power[group] && !blur->warned) {
        av_log(dev->log, AV_LOG_WARNING, "Radius %d is too large for %d samples, and is cut to %d.\n",
               blur->radius[group], size, radius);
        blur->warned = 1;
    }
    stage->job[plane] = (BlurJob){
        .src              = src->plane[plane],
        .radius           = radius,
        .passes           = radius ? blur->power[group] : 0,
        .share            = FFALIGN(FFMAX(radius / (2 * BLUR_CHUNKS), CHUNK_ROWS), BLUR_BATCH),
        .blurred          = blurred,
        .reciprocal       = (1ULL << (32 + av_log2(window))) / window + 1,
        .reciprocal_shift = av_log2(window),
        .inverse          = 1.0 / window,
        .long_reciprocal  = radius ? ldexp(1.0 / window, 64 + av_log2(window)) : 0,
    };
}

/// @return the number of stages
static int plan_stages(CUDADevice *dev, CUDABlur *blur, Stage stages[4], const CUDAImage *src)
{
    const int alpha_apart =
        src->layout == CUDA_PACKED && src->has_alpha &&
        (blur->radius[BLUR_ALPHA] != blur->radius[BLUR_LUMA] || blur->power[BLUR_ALPHA] != blur->power[BLUR_LUMA]);
    Stage *stage = stages;

    for (int columns = 0; columns <= blur->columns; columns++) {
        stage->columns = columns;
        for (int i = 0; i < src->nb_planes; i++) {
            const int group = i == 3 ? BLUR_ALPHA : i && (!src->is_rgb || blur->is_lab) ? BLUR_CHROMA : BLUR_LUMA;

            plan_job(dev, blur, stage, src, i, group, alpha_apart ? 0x00ffffff : ~0U);
        }
        stage++;
        if (alpha_apart) {
            stage->columns = columns;
            plan_job(dev, blur, stage++, src, 0, BLUR_ALPHA, 0xff000000);
        }
    }
    for (Stage *planned = stages; planned < stage; planned++)
        planned->is_tiled = fits_tiles(planned, src);
    return stage - stages;
}

static void launch_scans(CUDADevice *dev, const CUDAImage *image, int columns, const BlurArgs *args, int nb_jobs)
{
    static const CUDAKernel *const kernels[][5] = {
        {&blur_rows_8, &blur_rows_16, &blur_rows_float, &blur_rows_fixed, &blur_rows_packed},
        {&blur_columns_8, &blur_columns_16, &blur_columns_float, &blur_columns_fixed, &blur_columns_8},
    };
    const int kind = image->layout == CUDA_PACKED ? 4
                     : image->bytes == 4          ? 2 + dev->has_slow_doubles
                                                  : image->bytes - 1;
    CUDAGrid grid  = {.z = nb_jobs};
    int vectors = 0, rows = 0, shared = 0;

    for (const BlurJob *job = args->job; job < args->job + nb_jobs; job++) {
        vectors = FFMAX(vectors, ff_cuda_vectors(&job->src));
        rows    = FFMAX(rows, columns ? ff_cuda_blocks(job->src.height, job->share) : job->src.height);
        shared  = FFMAX(shared, FFMIN(job->passes - 1, 2) * ff_cuda_vectors(&job->src) * CUDA_VECTOR);
    }
    if (columns) {
        grid.x = ff_cuda_blocks(vectors, BLUR_STRIP);
        grid.y = ff_cuda_blocks(rows, BLUR_CHUNKS);
    } else {
        const int warps = FFMIN(BLUR_ROW_SHARED / FFMAX(shared, 1), BLUR_ROW_WARPS);

        grid = (CUDAGrid){ff_cuda_blocks(rows, warps), 1, nb_jobs, 32 * warps, shared * warps};
    }
    ff_cuda_launch(dev, kernels[columns][kind], grid, args);
}

void ff_cuda_blur(CUDADevice *dev, CUDABlur *blur, const CUDAImage *dst, const CUDAImage *src)
{
    Stage stages[4]     = {0};
    const int nb_stages = plan_stages(dev, blur, stages, src);
    CUDAImage current   = *src;
    int launches[4]     = {0}; // that each plane has left

    for (int i = 0; i < src->nb_planes; i++) {
        for (int n = 0; n < nb_stages; n++)
            launches[i] += ff_cuda_blocks(stages[n].job[i].passes, passes_at_once(&stages[n], src, i));
        if (!launches[i])
            ff_cuda_copy_plane(dev, &dst->plane[i], &src->plane[i]);
    }

    for (Stage *stage = stages; stage < stages + nb_stages;) {
        BlurArgs args = {.shift = src->shift};
        int nb_jobs   = 0;

        for (int i = 0; i < src->nb_planes; i++) {
            BlurJob *job = &args.job[nb_jobs];

            if (!stage->job[i].passes)
                continue;
            *job        = stage->job[i];
            job->passes = FFMIN(job->passes, passes_at_once(stage, src, i));
            job->src    = current.plane[i];
            // A plane goes back and forth so that its last launch ends in dst.
            job->dst = current.plane[i] =
                (launches[i]-- & 1 ? dst : ff_cuda_scratch(dev, &blur->between, src))->plane[i];
            stage->job[i].passes -= job->passes;
            nb_jobs++;
        }
        if (!nb_jobs)
            stage++;
        else if (stage->is_tiled)
            ff_cuda_blur_tiles(dev, src, stage->columns, &args, nb_jobs);
        else
            launch_scans(dev, src, stage->columns, &args, nb_jobs);
    }
}
