/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the blur of bytes with a small radius.
 */

#include "libavutil/common.h"

#include "blur/tiled.h"
#include "blur/tiled_args.h"

CUDA_KERNEL(blur_row_tiles);
CUDA_KERNEL(blur_row_tiles_packed);
CUDA_KERNEL(blur_column_tiles);
CUDA_KERNEL(blur_short_row_tiles);
CUDA_KERNEL(blur_short_column_tiles);

static int reach_of(const BlurJob *job, int columns)
{
    return 2 * job->radius * (columns ? 1 : job->src.step);
}

static int most_reach(int stretch, int columns)
{
    return columns ? TILED_COLUMN_REACH(stretch) : TILED_ROW_REACH(stretch);
}

int ff_cuda_tiled_passes(const CUDAImage *image, const BlurJob *job, int columns)
{
    const int reach  = reach_of(job, columns);
    const int span   = columns ? TILED_COLUMN_SPAN(TILED_LONG) : TILED_ROW_SPAN(TILED_LONG),
              pixels = columns ? job->src.height : job->src.width;

    if (image->bytes > 1 || ~job->blurred || reach > most_reach(TILED_LONG, columns))
        return 0;
    // The passes may spoil half a tile, and their halo is mirrored only once.
    return FFMIN(1 + span / 2 / reach, pixels / job->radius);
}

/// Cuts a line into equal shares of at most so much, and returns their number.
static int share_out(BlurJob *job, int length, int most, int unit)
{
    const int tiles = ff_cuda_blocks(length, most / unit);

    job->share = ff_cuda_blocks(length, tiles) * unit;
    return tiles;
}

static void add_rows(CUDAGrid *grid, BlurJob *job, int stretch)
{
    const int spoilt = reach_of(job, 0) * (job->passes - 1);
    const int tiles  = share_out(job, ff_cuda_vectors(&job->src), TILED_ROW_SPAN(stretch) - spoilt, CUDA_VECTOR);

    grid->x = FFMAX(grid->x, tiles);
    grid->y = FFMAX(grid->y, ff_cuda_blocks(job->src.height, TILED_ROWS));
}

static void add_columns(CUDAGrid *grid, BlurJob *job, int stretch)
{
    const int reach = reach_of(job, 1);
    const int tiles = share_out(job, job->src.height, TILED_COLUMN_SPAN(stretch) - reach * (job->passes - 1), 1);

    grid->x      = FFMAX(grid->x, ff_cuda_blocks(ff_cuda_vectors(&job->src), TILED_VECTORS));
    grid->y      = FFMAX(grid->y, tiles);
    grid->shared = FFMAX(grid->shared, TILED_COLUMN_SHARED(stretch, reach));
}

void ff_cuda_blur_tiles(CUDADevice *dev, const CUDAImage *image, int columns, BlurArgs *args, int nb_jobs)
{
    static const CUDAKernel *const kernels[][2] = {
        {&blur_row_tiles, &blur_short_row_tiles},
        {&blur_column_tiles, &blur_short_column_tiles},
    };
    const int is_packed = !columns && image->layout == CUDA_PACKED;
    CUDAGrid grid       = {.z = nb_jobs, .threads = columns ? CUDA_THREADS : TILED_ROW_THREADS};
    int is_short        = !is_packed;

    for (const BlurJob *job = args->job; job < args->job + nb_jobs; job++)
        is_short &= reach_of(job, columns) * job->passes <= most_reach(TILED_SHORT, columns);
    for (int i = 0; i < nb_jobs; i++)
        (columns ? add_columns : add_rows)(&grid, &args->job[i], is_short ? TILED_SHORT : TILED_LONG);
    ff_cuda_launch(dev, is_packed ? &blur_row_tiles_packed : kernels[columns][is_short], grid, args);
}
