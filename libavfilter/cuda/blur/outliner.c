/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Draws boxes and their ids. Lines and digits are all rectangles, which the redactor fills: a pass for each colour.
 */

#include "libavutil/common.h"

#include "blur/outliner.h"
#include "colour/yuv.h"

#define LINES_PER_STROKE 270 ///< of the picture's shorter side

enum Ink { INK_PLATE, INK_HIDDEN, INK_SPARED, NB_INKS };

static const uint8_t inks[NB_INKS][3] = {{0, 0, 0}, {255, 220, 0}, {0, 255, 80}};

/// A digit is 3 strokes wide and 5 high. Each has a bit for those of the seven segments that it shows.
static const uint8_t segments[7][4] = {{0, 0, 3, 1}, {2, 0, 3, 3}, {2, 2, 3, 5}, {0, 4, 3, 5},
                                       {0, 2, 1, 5}, {0, 0, 1, 3}, {0, 2, 3, 3}};
static const uint8_t digits[10]     = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};

/// Places are counted in strokes, which are even, so that chroma keeps them sharp.
typedef struct Pen {
    CUDADevice *dev;
    CUDARedactor *redactor;
    int stroke, size[2];
} Pen;

static void fill(const Pen *p, int left, int top, int right, int bottom)
{
    const float s = p->stroke;

    if (p->dev->error >= 0)
        ff_cuda_fail(p->dev, ff_cuda_redactor_add(p->dev->log, p->redactor,
                                                  (float[]){left * s, top * s, right * s, bottom * s}));
}

static void draw_box(const Pen *p, const CUDASighting *box, int is_plate)
{
    char id[16]      = "";
    const int length = box->id < 0 ? 0 : snprintf(id, sizeof(id), "%d", box->id);
    int e[4], x, y;

    for (int i = 0; i < 4; i++)
        e[i] = av_clipd((i < 2 ? floor : ceil)((double)box->box[i] / p->stroke), 0, p->size[i & 1]);
    if (e[0] >= e[2] || e[1] >= e[3])
        return;
    x = FFMAX(FFMIN(e[0], p->size[0] - 4 * length - 1), 0);
    y = e[1] >= 7 ? e[1] - 7 : FFMIN(e[3], p->size[1] - 7);
    if (is_plate) {
        fill(p, x, y, x + 4 * length + !!length, y + 7);
        return;
    }
    fill(p, e[0], e[1], e[2], e[1] + 1);
    fill(p, e[0], e[3] - 1, e[2], e[3]);
    fill(p, e[0], e[1], e[0] + 1, e[3]);
    fill(p, e[2] - 1, e[1], e[2], e[3]);
    for (int n = 0; n < 7 * length; n++) {
        const uint8_t *s = segments[n % 7];
        const int left   = x + 1 + n / 7 * 4;

        if (digits[id[n / 7] - '0'] >> n % 7 & 1)
            fill(p, left + s[0], y + 1 + s[1], left + s[2], y + 1 + s[3]);
    }
}

int ff_cuda_outline(CUDADevice *dev, CUDAOutliner *o, const CUDAImage *dst, const CUDAImage *src, const AVFrame *frame)
{
    const int width = src->plane[0].width, height = src->plane[0].height;
    const int stroke = FFMAX(FFMIN(width, height) / LINES_PER_STROKE & ~1, 2);
    const Pen pen    = {dev, &o->pen, stroke, {ff_cuda_blocks(width, stroke), ff_cuda_blocks(height, stroke)}};
    int ret;

    o->pen.mode = REDACT_FILL;
    ret         = ff_cuda_redactor_configure(dev, &o->pen, src, &(CUDAPolygons){0}, 0);
    for (int ink = 0; ink < NB_INKS && ret >= 0; ink++) {
        int samples[4] = {[3] = (1 << src->depth) - 1};

        ff_cuda_redactor_start(&o->pen);
        for (int is_spared = 0; is_spared < 2; is_spared++)
            for (int i = 0; i < o->boxes[is_spared].count && (ink == INK_PLATE || ink == INK_HIDDEN + is_spared); i++)
                draw_box(&pen, &o->boxes[is_spared].at[i], ink == INK_PLATE);
        if ((ret = ff_cuda_colour_samples(dev->log, samples, inks[ink], src, frame)) >= 0)
            ff_cuda_redact(dev, &o->pen, dst, ink ? dst : src, samples);
    }
    o->boxes[0].count = o->boxes[1].count = 0;
    return ret;
}

void ff_cuda_outliner_uninit(CUDAOutliner *o)
{
    ff_cuda_tracks_free(&o->boxes[0]);
    ff_cuda_tracks_free(&o->boxes[1]);
    ff_cuda_redactor_uninit(&o->pen);
}
