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

CUDA_KERNEL(gif_count_colours);
CUDA_KERNEL(gif_analyse);
CUDA_KERNEL(gif_find_box);
CUDA_KERNEL(gif_take_box);
CUDA_KERNEL(gif_choose_palettes);
CUDA_KERNEL(gif_find_nearest);
CUDA_KERNEL(gif_paint);

#define BATCH_PIXELS (1 << 25)
#define USUAL_LAMBDA 5760
#define WAVES        3
#define STRIP_PIXELS 16384 ///< a batch takes as long as a strip; but each strip starts with an empty dictionary

/**
 * Strips differ much in their time, so a launch has a few times as many as the card holds: the quick ones make room
 * for the next frames. With no more than that, it is short on a small card too.
 */
static int strips_at_once(const CUDADevice *dev)
{
    return ff_cuda_at_once(dev, WAVES * (dev->shared_size / (GIF_PAINTER_BYTES + dev->shared_reserve)), INT_MAX);
}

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
    c->batch        = av_clip(FFMIN(BATCH_PIXELS / plane, strips_at_once(&c->dev) / a->nb_strips), 1, GIF_MAX_BATCH);
    c->results_size = sizeof(GIFCounters) + c->batch * (sizeof(GIFImage) + a->nb_strips * sizeof(GIFStrip));
    code_bytes      = sizeof(uint32_t) * c->batch * a->nb_strips * GIF_STRIP_WORDS(*a);
    if (!(c->host_results = av_malloc(c->results_size)))
        return AVERROR(ENOMEM);

    ff_cuda_enter(&c->dev);
    ff_cuda_own_stream(&c->dev);
    a->pixels = ff_cuda_reserve(&c->dev, &c->pixels, (1 + c->batch) * plane * sizeof(GIFPixel));
    a->shadow = ff_cuda_reserve(&c->dev, &c->planes, 2 * plane * sizeof(uint32_t) + sizeof(GIFPast));
    a->bins   = ff_cuda_reserve(&c->dev, &c->bins, c->batch * sizeof(GIFBin) * GIF_SLOTS);
    a->codes  = ff_cuda_reserve(&c->dev, &c->codes, code_bytes);
    a->packed = ff_cuda_reserve(&c->dev, &c->packed, code_bytes);
    results   = ff_cuda_reserve(&c->dev, &c->results, c->results_size);
    if (c->dev.error >= 0) {
        a->pixels += plane;
        a->canvas = a->shadow + plane;
        a->past   = (GIFPast *)(a->canvas + plane);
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

int ff_cuda_gif_lambda(int quality)
{
    static const struct {
        int quality, lambda;
    } scale[] = {{1, 76000}, {30, 36560}, {55, 16560}, {75, USUAL_LAMBDA}, {85, 2160}, {100, 600}};
    int i     = 1;

    while (scale[i].quality < quality)
        i++;
    return scale[i].lambda + (scale[i - 1].lambda - scale[i].lambda) * (scale[i].quality - quality) /
                                 (scale[i].quality - scale[i - 1].quality);
}

void ff_cuda_gif_start(GIFCoder *c, int lambda)
{
    const double usual = FFMIN((double)USUAL_LAMBDA / lambda, 1);

    c->args.tolerance =
        FFMIN(lambda * 3 / 4, FFMAX(lambda, USUAL_LAMBDA) / 2); // with more, a fade would go in visible steps
    c->args.steepness = 1.6e-5 * usual * usual; // where all errors are large, it would only starve the hues
    c->args.lambda    = lambda;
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

static CUDAPlane pixels_of(const GIFArgs *a, int frame)
{
    return (CUDAPlane){(uint8_t *)(a->pixels + (ptrdiff_t)frame * a->pitch * a->height), a->pitch * sizeof(GIFPixel),
                       a->width, a->height, sizeof(GIFPixel)};
}

int ff_cuda_gif_submit(GIFCoder *c, const GIFPicture *pictures, int count)
{
    CUDADevice *dev  = &c->dev;
    GIFArgs *a       = &c->args;
    const int frames = FFMIN(count, c->batch), at_once = strips_at_once(dev);
    const CUDAGrid one = {ff_cuda_blocks(a->width, CUDA_THREADS / GIF_TILE_H), ff_cuda_blocks(a->height, GIF_TILE_H)};
    const CUDAGrid all = {one.x, one.y, frames}, blocks = {frames, .threads = GIF_PALETTE_THREADS};
    const CUDAPlane before = pixels_of(a, -1), last = pixels_of(a, frames - 1);

    for (int i = 0; i < FF_ARRAY_ELEMS(a->source); i++)
        a->source[i] = i < count ? pictures[i].argb : NULL;
    ff_cuda_enter(dev);
    c->running = (GIFBatch){frames, !c->nb_submitted};
    if (c->running.is_first) {
        ff_cuda_clear(dev, c->planes.data, c->planes.size);
        ff_cuda_clear(dev, before.data, (size_t)before.pitch * before.height);
    }
    ff_cuda_clear(dev, c->results.data, c->results_size);
    if (a->lambda == ff_cuda_gif_lambda(100))
        ff_cuda_launch(dev, &gif_count_colours, blocks, a);
    ff_cuda_launch(dev, &gif_analyse, all, a);
    for (a->frame = 0; a->frame < frames; a->frame++) {
        a->required = required_box(c, c->running.pts[a->frame] = pictures[a->frame].pts);
        ff_cuda_launch(dev, &gif_find_box, one, a);
        ff_cuda_launch(dev, &gif_take_box, one, a);
    }
    ff_cuda_launch(dev, &gif_choose_palettes, blocks, a);
    ff_cuda_launch(dev, &gif_find_nearest,
                   (CUDAGrid){ff_cuda_blocks(a->width, 32),
                              ff_cuda_blocks(a->height, CUDA_THREADS / 32 * GIF_NEAREST_ROWS), frames},
                   a);
    for (int left = frames * a->nb_strips; left > 0; left -= at_once)
        ff_cuda_launch(dev, &gif_paint, (CUDAGrid){FFMIN(left, at_once), .threads = 32}, a);
    ff_cuda_copy_plane(dev, &before, &last);
    return ff_cuda_leave(dev, 0) < 0 ? dev->error : frames;
}

int ff_cuda_gif_wait(GIFCoder *c)
{
    GIFArgs host = c->args;
    size_t size;

    if (!c->running.count)
        return 0;
    c->done          = c->running;
    c->running.count = 0;
    place_results(c, &host, c->host_results);
    ff_cuda_enter(&c->dev);
    if (ff_cuda_download(&c->dev, c->host_results, c->results.data, c->results_size) >= 0 &&
        (size = host.counters->words * sizeof(uint32_t))) {
        av_fast_malloc(&c->host_words, &c->host_words_size, size);
        ff_cuda_fail(&c->dev, c->host_words ? 0 : AVERROR(ENOMEM));
        ff_cuda_download(&c->dev, c->host_words, c->args.packed, size);
    }
    return ff_cuda_leave(&c->dev, 0);
}

int ff_cuda_gif_write(GIFCoder *c, AVFifo *chunks)
{
    const int frames = c->done.count;
    GIFArgs host     = c->args;
    int ret          = 0;

    c->done.count = 0;
    place_results(c, &host, c->host_results);
    for (int i = 0; i < frames && ret >= 0; i++) {
        const GIFImage *image = &host.images[i];
        GIFChunk chunk        = {.pts = c->done.pts[i]};

        if (!image->box.area)
            continue;
        // Even an opaque first image names a transparent index, since Pillow decides by it whether the file has alpha.
        chunk.bytes = ff_cuda_gif_write_image(
            &(GIFLayout){image->box, image->disposes, image->depth, image->count, FFMAX(image->count, 1), image->rgb},
            &host.strips[i * host.nb_strips], host.nb_strips, c->host_words);
        ret = chunk.bytes ? 0 : AVERROR(ENOMEM);
        if (ret >= 0 && !i && c->done.is_first)
            ret = ff_cuda_gif_add_header(chunk.bytes, host.width, host.height, NULL, 0);
        if (ret < 0 || (ret = av_fifo_write(chunks, &chunk, 1)) < 0)
            av_buffer_unref(&chunk.bytes);
    }
    return ret;
}

int ff_cuda_gif_collect(GIFCoder *c, AVFifo *chunks)
{
    const int ret = ff_cuda_gif_wait(c);

    return ret < 0 ? ret : ff_cuda_gif_write(c, chunks);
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
