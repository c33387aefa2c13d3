/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The pictures that wait for the GIF coder.
 */

#include <string.h>

#include "libavutil/mem.h"

#include "gif/gif_args.h"
#include "gif/reel.h"
#include "palette/argb.h"

CUDA_KERNEL(gif_matte);

static int add_picture(GIFReel *r, int64_t pts)
{
    const size_t size = (size_t)r->shape.pitch * r->shape.height;
    const int place = (r->nb_taken + r->count) % r->capacity, n = place / r->per_buffer;
    GIFPicture *list = av_fast_realloc(r->pictures, &r->allocated, (r->count + 1) * sizeof(*list));
    uint8_t *memory;

    if (!list)
        return AVERROR(ENOMEM);
    r->pictures = list;
    if (n == r->nb_buffers) {
        CUDABuffer *buffer = av_mallocz(sizeof(*buffer));

        if (!buffer || av_dynarray_add_nofree(&r->buffers, &r->nb_buffers, buffer) < 0) {
            av_free(buffer);
            return AVERROR(ENOMEM);
        }
    }
    if (!(memory = ff_cuda_reserve(&r->dev, r->buffers[n], r->per_buffer * size)))
        return r->dev.error;
    list[r->count++] = (GIFPicture){(uint32_t *)(memory + place % r->per_buffer * size), pts};
    return 0;
}

int ff_cuda_gif_reel_add(GIFReel *r, const CUDAImage *image, const AVFrame *frame, int64_t pts, int64_t duration)
{
    const enum GIFPace pace = ff_cuda_gif_pace(&r->pacer, pts, duration);
    int ret                 = pace == PACE_ADD ? add_picture(r, pts) : 0;
    CUDAPlane plane         = r->shape;

    if (ret < 0 || pace == PACE_DROP)
        return ret;
    plane.data = (uint8_t *)r->pictures[r->count - 1].argb;
    ret        = ff_cuda_unpack_argb(&r->dev, &plane, image, frame);
    if (ret >= 0 && r->matte[3] && image->has_alpha)
        ff_cuda_launch(&r->dev, &gif_matte, (CUDAGrid){ff_cuda_blocks(plane.width, CUDA_THREADS), plane.height},
                       &(GIFMatteArgs){plane, {r->matte[0], r->matte[1], r->matte[2]}});
    return ret;
}

void ff_cuda_gif_reel_take(GIFReel *r, int count)
{
    r->count -= count;
    r->nb_taken += count;
    memmove(r->pictures, r->pictures + count, r->count * sizeof(*r->pictures));
}

void ff_cuda_gif_reel_close(GIFReel *r)
{
    ff_cuda_device_close(&r->dev);
    while (r->nb_buffers)
        av_free(r->buffers[--r->nb_buffers]);
    av_freep(&r->buffers);
    av_freep(&r->pictures);
}
