/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Makes frames progressive.
 */

#include "libavutil/common.h"

#include "resample/deinterlace_args.h"
#include "resample/deinterlacer.h"

CUDA_KERNEL(deinterlace);

const CUDAImage *ff_cuda_deinterlace(CUDADevice *dev, CUDADeinterlacer *d, const CUDAImage *image, int top_first,
                                     int64_t number)
{
    const CUDAImage *before = &d->copies[d->turn].image, *copy = ff_cuda_scratch(dev, &d->copies[!d->turn], image);
    const CUDAImage *dst = ff_cuda_scratch(dev, &d->progressive, image);
    DeinterlaceArgs a    = {.bytes      = image->bytes,
                            .shift      = image->shift,
                            .most       = (1 << FFMIN(image->depth, 16)) - 1,
                            .kept_field = !top_first,
                            .has_before = number == d->next_number && before->format == image->format &&
                                          before->plane[0].width == image->plane[0].width &&
                                          before->plane[0].height == image->plane[0].height};

    for (int i = 0; i < image->nb_planes; i++) {
        a.src[i]    = image->plane[i];
        a.dst[i]    = dst->plane[i];
        a.before[i] = (a.has_before ? before : image)->plane[i];
        a.copy[i]   = copy->plane[i];
    }
    ff_cuda_launch(dev, &deinterlace, ff_cuda_vector_grid(image, 32, CUDA_RUN_ROWS), &a);
    d->turn ^= 1;
    d->next_number = number + 1;
    return dst;
}
