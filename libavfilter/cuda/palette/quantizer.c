/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Counts colours on the device, and chooses a palette for them.
 */

#include <stdlib.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "colour/oklab.h"
#include "palette/quantize_args.h"
#include "palette/quantizer.h"

CUDA_KERNEL(count_colours);
CUDA_KERNEL(list_points);
CUDA_KERNEL(assign_points);
CUDA_KERNEL(move_centres);

#define SETTLING_ROUNDS 2 ///< after each growth
#define FINAL_ROUNDS    12

void ff_cuda_quantizer_count(CUDADevice *dev, CUDAQuantizer *q, const CUDAPlane *argb, const CUDAPlane *previous,
                             int alpha_threshold)
{
    const CountArgs args = {*argb, previous ? *previous : (CUDAPlane){0}, alpha_threshold,
                            ff_cuda_reserve(dev, &q->histogram, sizeof(QuantHistogram))};

    if (!q->is_counting)
        ff_cuda_clear(dev, args.histogram, sizeof(QuantHistogram));
    q->is_counting = 1;
    ff_cuda_launch(dev, &count_colours, ff_cuda_run_grid(argb->width, argb->height), &args);
}

int ff_cuda_quantizer_inherit(CUDADevice *dev, CUDAQuantizer *q, CUDADevice *old_dev, const CUDAQuantizer *old)
{
    QuantHistogram *counts;
    int ret;

    if (!old->is_counting)
        return 0;
    if (!(counts = av_malloc(sizeof(*counts))))
        return AVERROR(ENOMEM);
    ff_cuda_enter(old_dev);
    ret = ff_cuda_leave(old_dev, ff_cuda_download(old_dev, counts, old->histogram.data, sizeof(*counts)));
    if (ret >= 0)
        ff_cuda_upload(dev, &q->histogram, counts, sizeof(*counts));
    q->is_counting = ret >= 0;
    av_free(counts);
    return ret;
}

static void run_rounds(CUDADevice *dev, const QuantArgs *args, int rounds)
{
    while (rounds--) {
        ff_cuda_launch(dev, &assign_points, (CUDAGrid){.x = ff_cuda_blocks(args->nb_points, CUDA_THREADS)}, args);
        ff_cuda_launch(dev, &move_centres, (CUDAGrid){0}, args);
    }
}

static int cluster(CUDADevice *dev, CUDAQuantizer *q, QuantArgs *args, QuantPalette *result, int max_colors)
{
    args->state = ff_cuda_reserve(dev, &q->state, sizeof(QuantState));
    args->oklab = ff_cuda_oklab_tables(dev, &q->oklab);
    ff_cuda_clear(dev, args->state, sizeof(QuantState));
    for (args->grow_to = 1; args->grow_to < max_colors; args->grow_to += 1 + args->grow_to / 4)
        run_rounds(dev, args, SETTLING_ROUNDS);
    args->grow_to = max_colors;
    run_rounds(dev, args, FINAL_ROUNDS);
    return ff_cuda_download(dev, result, args->state, sizeof(*result));
}

static int take_all(CUDADevice *dev, const QuantArgs *args, QuantPalette *result)
{
    QuantPoint points[AVPALETTE_COUNT] = {0};

    result->count = FFMAX(args->nb_points, 1);
    if (args->nb_points)
        ff_cuda_download(dev, points, args->points, args->nb_points * sizeof(*points));
    for (int i = 0; i < result->count; i++)
        result->rgb[i] = points[i].rgb;
    return dev->error;
}

static int compare_colours(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const uint32_t *)a, *(const uint32_t *)b);
}

int ff_cuda_quantizer_choose(CUDADevice *dev, CUDAQuantizer *q, CUDAPalette *palette, int max_colors)
{
    QuantArgs args = {q->histogram.data, ff_cuda_reserve(dev, &q->points, QUANT_BINS * sizeof(QuantPoint))};
    QuantPalette result;
    int ret;

    if (dev->error < 0)
        return dev->error;
    ff_cuda_clear(dev, &args.histogram->totals.points, sizeof(uint32_t));
    ff_cuda_launch(dev, &list_points, (CUDAGrid){.x = QUANT_BINS / CUDA_THREADS}, &args);
    if ((ret = ff_cuda_download(dev, &args.nb_points, &args.histogram->totals.points, sizeof(uint32_t))) < 0 ||
        (ret = args.nb_points <= max_colors ? take_all(dev, &args, &result)
                                            : cluster(dev, q, &args, &result, max_colors)) < 0)
        return ret;

    qsort(result.rgb, result.count, sizeof(*result.rgb), compare_colours);
    palette->count = 0;
    for (int i = 0; i < result.count; i++)
        if (!i || result.rgb[i] != result.rgb[i - 1])
            palette->colour[palette->count++] = 0xff000000 | result.rgb[i];
    return 0;
}
