/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The exact form of a clip of flat graphics. Each image is the rectangle that changes, coded in the best of a few ways.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "gif/exact.h"
#include "gif/lzw.h"
#include "gif/syntax.h"

// Both forms wait in memory until the clip ends, or passes one of these.
#define MOST_PIXELS   (1 << 25)
#define MOST_PICTURES 10000
#define MOST_BYTES    (64 << 20)

#define SEE_THROUGH 0 ///< the colour of the transparent index

#define FOR_BOX(e, box, at)                              \
    for (int y = ~(box).not_y1; y <= (int)(box).y2; y++) \
        for (int x = ~(box).not_x1, (at) = y * (e)->width + x; x <= (int)(box).x2; x++, (at)++)

/// What a pixel that stays as it is may be written as.
enum Staying { AS_EITHER, AS_TRANSPARENT, AS_ITS_COLOUR, NB_WAYS };

typedef struct Coding {
    GIFLayout layout;
    GIFColours colours, global;
    GIFStrip strip;
    uint32_t *words;
} Coding;

typedef struct ExactWork {
    GIFDictionary dictionary;
    uint8_t *choices[2];
    Coding trial, best;
} ExactWork;

int ff_cuda_gif_exact_open(GIFExact *e, int width, int height, AVRational time_base)
{
    const size_t pixels = (size_t)width * height;

    *e = (GIFExact){.size = GIF_MUXER_BYTES, .width = width, .height = height, .time_base = time_base};
    if (pixels > MOST_PIXELS)
        return 0;
    if (!(e->work = av_mallocz(sizeof(*e->work))))
        return AVERROR(ENOMEM);
    for (int i = 0; i < 2; i++)
        if (!(e->pictures[i] = av_malloc_array(pixels, sizeof(uint32_t))) ||
            !(e->work->choices[i] = av_malloc(pixels)) ||
            !((i ? &e->work->best : &e->work->trial)->words =
                  av_malloc_array(ff_cuda_gif_lzw_words(pixels), sizeof(uint32_t))))
            return AVERROR(ENOMEM);
    e->canvas = av_calloc(pixels, sizeof(uint32_t));
    e->chunks = ff_cuda_gif_new_chunks();
    return e->canvas && e->chunks ? 0 : AVERROR(ENOMEM);
}

void ff_cuda_gif_exact_close(GIFExact *e)
{
    for (int i = 0; i < 2 && e->work; i++) {
        av_freep(&e->pictures[i]);
        av_free(e->work->choices[i]);
        av_free((i ? &e->work->best : &e->work->trial)->words);
    }
    av_freep(&e->work);
    av_freep(&e->canvas);
    ff_cuda_gif_free_chunks(&e->chunks);
}

/// Returns -1 if the colour is missing and is not to be added, or has no room.
static int index_of(GIFColours *c, uint32_t rgb, int adds)
{
    unsigned slot = rgb * 0x9e3779b1U >> 22;

    while (c->slots[slot] && c->rgb[c->slots[slot] - 1] != rgb)
        slot = (slot + 1) % FF_ARRAY_ELEMS(c->slots);
    if (!c->slots[slot] && adds && c->count < FF_ARRAY_ELEMS(c->rgb)) {
        c->rgb[c->count] = rgb;
        c->slots[slot]   = ++c->count;
    }
    return c->slots[slot] - 1;
}

static int depth_for(int highest)
{
    return FFMAX(av_log2(highest) + 1, 2);
}

static void grow(CUDABox *box, uint32_t x, uint32_t y)
{
    *box = (CUDABox){FFMAX(box->not_x1, ~x), FFMAX(box->not_y1, ~y), FFMAX(box->x2, x), FFMAX(box->y2, y), 1};
}

/// Lists the image's colours, and each pixel's choices among them. Returns their number, or 0 if they are too many.
static size_t choose_indices(const GIFExact *e, GIFColours *c, CUDABox box, enum Staying way)
{
    const uint32_t *picture = e->pictures[0];
    size_t count            = 0;

    *c = (GIFColours){0};
    FOR_BOX(e, box, at) {
        const int stays = picture[at] == e->canvas[at] && way != AS_ITS_COLOUR;
        const int index = index_of(c, stays ? SEE_THROUGH : picture[at], 1);

        if (index < 0)
            return 0;
        e->work->choices[0][count] = e->work->choices[1][count] = index;
        count++;
    }
    count = 0;
    FOR_BOX(e, box, at) {
        const int own = way == AS_EITHER ? index_of(c, picture[at], 0) : -1;

        if (own >= 0)
            e->work->choices[1][count] = own;
        count++;
    }
    return count;
}

/**
 * Gives the colours their places in a palette, and the layout its depth and transparent index. An image that needs none
 * names one all the same if it can, since by that Pillow tells whether the file has alpha, and FFmpeg what a disposal
 * leaves.
 */
static int place_colours(Coding *c, uint8_t map[256], int is_global)
{
    const int see_through = index_of(&c->colours, SEE_THROUGH, 0);
    uint8_t is_used[257]  = {0};
    int highest = 0, unused = 0;

    for (int i = 0; i < c->colours.count; i++) {
        const int place = i == see_through ? 256 : is_global ? index_of(&c->global, c->colours.rgb[i], 1) : i;

        if (place < 0)
            return 0;
        is_used[place] = 1;
        highest        = FFMAX(highest, map[i] = place % 256);
    }
    while (unused < 256 && is_used[unused])
        unused++;
    if (see_through >= 0)
        highest = FFMAX(highest, map[see_through] = unused % 256);
    c->layout.depth       = depth_for(highest);
    c->layout.transparent = unused < 256 ? unused : -1;
    c->layout.count       = is_global ? 0 : c->colours.count;
    return unused < 256 || (see_through < 0 && !c->layout.disposes);
}

static int64_t bits_of(const Coding *c)
{
    return c->strip.bits + (c->layout.count ? 24 << c->layout.depth : 0);
}

/// Leaves the shortest coding in work->best. Returns whether there is any.
static int code_image(GIFExact *e, GIFLayout layout)
{
    ExactWork *w = e->work;
    int found    = 0;

    // Nothing stays in the first image but what is transparent.
    for (int way = e->nb_pictures > 1 ? 0 : AS_ITS_COLOUR; way < NB_WAYS; way++) {
        GIFColours colours;
        const size_t count = choose_indices(e, &colours, layout.box, way);

        for (int is_global = 1; count && is_global >= 0; is_global--) {
            uint8_t map[256];

            w->trial = (Coding){layout, colours, e->global, .words = w->trial.words};
            if (!place_colours(&w->trial, map, is_global))
                continue;
            w->trial.strip.bits = ff_cuda_gif_lzw(&w->dictionary, w->trial.words, (const uint8_t *const *)w->choices,
                                                  count, map, w->trial.layout.depth);
            if (!found++ || bits_of(&w->trial) < bits_of(&w->best))
                FFSWAP(Coding, w->trial, w->best);
            if (e->nb_pictures == 1)
                break;
        }
    }
    return found;
}

/// The first image covers the canvas. One of a pixel at least follows a disposal, and a long pause.
static GIFLayout find_layout(const GIFExact *e, const uint32_t *next)
{
    const CUDABox all       = {~0U, ~0U, e->width - 1, e->height - 1, 1};
    const uint32_t *picture = e->pictures[0];
    GIFLayout layout        = {e->nb_pictures == 1 ? all : (CUDABox){0}};

    FOR_BOX(e, all, at) {
        const int vanishes = next && picture[at] && !next[at];

        layout.disposes |= vanishes;
        if (vanishes || picture[at] != e->canvas[at])
            grow(&layout.box, x, y);
    }
    if (!layout.box.area &&
        (e->disposed.area || av_rescale_q(e->pts - e->last_written, e->time_base, GIF_TIME_BASE) >= GIF_LONGEST_PAUSE))
        grow(&layout.box, 0, 0);
    return layout;
}

static int write_picture(GIFExact *e, const uint32_t *next)
{
    const GIFLayout layout = find_layout(e, next);
    Coding *best           = &e->work->best;
    GIFChunk chunk         = {.pts = e->pts};

    if (!layout.box.area)
        return 0;
    if (e->size > MOST_BYTES || e->nb_pictures > MOST_PICTURES || !code_image(e, layout)) {
        ff_cuda_gif_exact_close(e);
        return 0;
    }
    best->layout.rgb = best->colours.rgb;
    if (!(chunk.bytes = ff_cuda_gif_write_image(&best->layout, &best->strip, 1, best->words)) ||
        av_fifo_write(e->chunks, &chunk, 1) < 0) {
        av_buffer_unref(&chunk.bytes);
        return AVERROR(ENOMEM);
    }
    e->size += chunk.bytes->size;
    e->last_written = e->pts;
    e->global       = best->global;
    e->global_depth = FFMAX(e->global_depth, best->layout.count ? 0 : best->layout.depth);
    e->disposed     = layout.disposes ? layout.box : (CUDABox){0};
    FOR_BOX(e, layout.box, at)
        e->canvas[at] = layout.disposes ? SEE_THROUGH : e->pictures[0][at];
    return 0;
}

int ff_cuda_gif_exact_add(GIFExact *e, CUDADevice *dev, CUDAPlane shape, const GIFPicture *pictures, int count)
{
    for (int n = 0; n < count && e->chunks; n++) {
        uint32_t *next = e->pictures[1];
        int ret;

        shape.data = (uint8_t *)pictures[n].argb;
        if ((ret = ff_cuda_download_plane(dev, (uint8_t *)next, e->width * sizeof(*next), &shape)) < 0)
            return ret;
        for (int i = 0; i < e->width * e->height; i++)
            next[i] = next[i] >> 31 ? next[i] | 0xff000000 : SEE_THROUGH;
        if (e->nb_pictures && (ret = write_picture(e, next)) < 0)
            return ret;
        FFSWAP(uint32_t *, e->pictures[0], e->pictures[1]);
        e->pts = pictures[n].pts;
        e->nb_pictures++;
    }
    return 0;
}

int ff_cuda_gif_exact_finish(GIFExact *e)
{
    int ret = e->chunks ? write_picture(e, NULL) : 0;
    GIFChunk first;

    if (ret < 0 || !e->chunks || av_fifo_peek(e->chunks, &first, 1, 0) < 0)
        return ret;
    e->size -= first.bytes->size;
    ret = ff_cuda_gif_add_header(first.bytes, e->width, e->height, e->global.rgb, e->global_depth);
    e->size += first.bytes->size;
    return ret;
}
