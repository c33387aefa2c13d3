/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the GIF kernels on batches of pictures.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "gif/coder.h"
#include "gif/syntax.h"

CUDA_KERNEL(gif_analyse);
CUDA_KERNEL(gif_find_box);
CUDA_KERNEL(gif_take_box);
CUDA_KERNEL(gif_choose_palettes);
CUDA_KERNEL(gif_find_nearest);
CUDA_KERNEL(gif_paint);

#define BATCH_PIXELS (1 << 24)
#define STRIP_PIXELS 24576 ///< most of what fills a dictionary, so that the clear code after it costs little

/// The counters, images and strips lie together, for one download.
static void place_results(const GIFCoder *c, GIFArgs *a, void *memory)
{
    a->counters = memory;
    a->images   = (GIFImage *)(a->counters + 1);
    a->strips   = (GIFStrip *)(a->images + c->batch);
}

int ff_cuda_gif_coder_open(GIFCoder *c, void *log, AVBufferRef *device, int width, int height, AVRational time_base)
{
    const int ret = ff_cuda_device_open(&c->dev, log, device);
    GIFArgs *a    = &c->args;
    size_t plane, code_bytes;
    void *results;

    if (ret < 0)
        return ret;
    *a              = (GIFArgs){.width = width, .height = height, .pitch = FFALIGN(width, 32)};
    a->strip_rows   = ff_cuda_blocks(height, ff_cuda_blocks((int64_t)width * height, STRIP_PIXELS));
    a->nb_strips    = ff_cuda_blocks(height, a->strip_rows);
    plane           = (size_t)a->pitch * height;
    c->time_base    = time_base;
    c->batch        = av_clip(BATCH_PIXELS / plane, 1, GIF_MAX_BATCH);
    c->results_size = sizeof(GIFCounters) + c->batch * (sizeof(GIFImage) + a->nb_strips * sizeof(GIFStrip));
    code_bytes      = sizeof(uint32_t) * c->batch * a->nb_strips * GIF_STRIP_WORDS(*a);
    if (!(c->host_results = av_malloc(c->results_size)))
        return AVERROR(ENOMEM);

    ff_cuda_enter(&c->dev);
    ff_cuda_own_stream(&c->dev);
    a->pixels = ff_cuda_reserve(&c->dev, &c->pixels, c->batch * plane * sizeof(GIFPixel));
    a->shadow = ff_cuda_reserve(&c->dev, &c->planes, 2 * plane * sizeof(uint32_t) + sizeof(CUDABox));
    a->bins   = ff_cuda_reserve(&c->dev, &c->bins, c->batch * sizeof(GIFBin) * GIF_SLOTS);
    a->codes  = ff_cuda_reserve(&c->dev, &c->codes, code_bytes);
    a->packed = ff_cuda_reserve(&c->dev, &c->packed, code_bytes);
    results   = ff_cuda_reserve(&c->dev, &c->results, c->results_size);
    if (c->dev.error >= 0) {
        a->canvas   = a->shadow + plane;
        a->disposed = (CUDABox *)(a->canvas + plane);
        place_results(c, a, results);
    }
    return ff_cuda_leave(&c->dev, 0);
}

void ff_cuda_gif_coder_close(GIFCoder *c)
{
    ff_cuda_device_close(&c->dev);
    av_freep(&c->host_results);
    av_freep(&c->host_words);
}

void ff_cuda_gif_start(GIFCoder *c, int lambda)
{
    c->args.lambda    = lambda;
    c->args.tolerance = lambda > ff_cuda_gif_lambda(100) ? lambda : 0;
    c->nb_submitted   = 0;
}

/// The first image covers the canvas. After a long pause there is one of a pixel at least.
static CUDABox required_box(GIFCoder *c, int64_t pts)
{
    const int64_t time = av_rescale_q(pts, c->time_base, GIF_TIME_BASE);
    const int is_first = !c->nb_submitted++;

    if (!is_first && time - c->last_required < GIF_LONGEST_PAUSE)
        return (CUDABox){0};
    c->last_required = time;
    return (CUDABox){~0U, ~0U, is_first * (c->args.width - 1), is_first * (c->args.height - 1), 1};
}

int ff_cuda_gif_submit(GIFCoder *c, const GIFPicture *pictures, int count)
{
    CUDADevice *dev    = &c->dev;
    GIFArgs *a         = &c->args;
    const int frames   = FFMIN(count, c->batch),
              at_once  = dev->nb_multiprocessors * FFMAX(dev->shared_size / GIF_PAINTER_BYTES, 1);
    const CUDAGrid one = {ff_cuda_blocks(a->width, CUDA_THREADS / GIF_TILE_H), ff_cuda_blocks(a->height, GIF_TILE_H)};
    const CUDAGrid all = {one.x, one.y, frames};

    for (int i = 0; i < FF_ARRAY_ELEMS(a->source); i++)
        a->source[i] = i < count ? pictures[i].argb : NULL;
    ff_cuda_enter(dev);
    if (!c->nb_submitted)
        ff_cuda_clear(dev, c->planes.data, c->planes.size);
    ff_cuda_clear(dev, c->results.data, c->results_size);
    ff_cuda_launch(dev, &gif_analyse, all, a);
    for (a->frame = 0; a->frame < frames; a->frame++) {
        a->required = required_box(c, c->running_pts[a->frame] = pictures[a->frame].pts);
        ff_cuda_launch(dev, &gif_find_box, one, a);
        ff_cuda_launch(dev, &gif_take_box, one, a);
    }
    ff_cuda_launch(dev, &gif_choose_palettes, (CUDAGrid){frames, .threads = GIF_PALETTE_THREADS}, a);
    ff_cuda_launch(dev, &gif_find_nearest, all, a);
    // A launch has no more strips than run at once, which keeps it short on a small GPU.
    for (int left = frames * a->nb_strips; left > 0; left -= at_once)
        ff_cuda_launch(dev, &gif_paint, (CUDAGrid){FFMIN(left, at_once), .threads = 32}, a);
    c->nb_running = frames;
    return ff_cuda_leave(dev, 0) < 0 ? dev->error : frames;
}

static int download(GIFCoder *c, GIFArgs *host)
{
    const int ret = ff_cuda_download(&c->dev, c->host_results, c->results.data, c->results_size);
    size_t size;

    place_results(c, host, c->host_results);
    if (ret < 0 || !(size = host->counters->words * sizeof(uint32_t)))
        return ret;
    av_fast_malloc(&c->host_words, &c->host_words_size, size);
    return c->host_words ? ff_cuda_download(&c->dev, c->host_words, c->args.packed, size) : AVERROR(ENOMEM);
}

int ff_cuda_gif_collect(GIFCoder *c, AVFifo *chunks)
{
    const int frames = c->nb_running;
    GIFArgs host     = c->args;
    int ret;

    if (!frames)
        return 0;
    c->nb_running = 0;
    ff_cuda_enter(&c->dev);
    ret = ff_cuda_leave(&c->dev, download(c, &host));
    for (int i = 0; i < frames && ret >= 0; i++) {
        const GIFImage *image = &host.images[i];
        GIFChunk chunk        = {.pts = c->running_pts[i]};

        if (!image->box.area)
            continue;
        // Even an opaque first image names a transparent index, since Pillow decides by it whether the file has alpha.
        chunk.bytes = ff_cuda_gif_write_image(
            &(GIFLayout){image->box, image->disposes, image->depth, image->count, FFMAX(image->count, 1), image->rgb},
            &host.strips[i * host.nb_strips], host.nb_strips, c->host_words);
        ret = chunk.bytes ? 0 : AVERROR(ENOMEM);
        if (ret >= 0 && !i && c->nb_submitted == frames)
            ret = ff_cuda_gif_add_header(chunk.bytes, host.width, host.height, NULL, 0);
        if (ret < 0 || (ret = av_fifo_write(chunks, &chunk, 1)) < 0)
            av_buffer_unref(&chunk.bytes);
    }
    return ret;
}

AVFifo *ff_cuda_gif_new_chunks(void)
{
    AVFifo *chunks = av_fifo_alloc2(GIF_MAX_BATCH, sizeof(GIFChunk), AV_FIFO_FLAG_AUTO_GROW);

    if (chunks)
        av_fifo_auto_grow_limit(chunks, INT_MAX);
    return chunks;
}

int64_t ff_cuda_gif_file_size(const AVFifo *chunks)
{
    int64_t size = GIF_MUXER_BYTES;
    GIFChunk chunk;

    for (size_t i = 0; av_fifo_peek(chunks, &chunk, 1, i) >= 0; i++)
        size += chunk.bytes->size;
    return size;
}

void ff_cuda_gif_free_chunks(AVFifo **chunks)
{
    for (GIFChunk chunk; *chunks && av_fifo_read(*chunks, &chunk, 1) >= 0;)
        av_buffer_unref(&chunk.bytes);
    av_fifo_freep2(chunks);
}
