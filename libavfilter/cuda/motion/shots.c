/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Shows frames to the finders of cuts and transitions, and keeps their figures meanwhile.
 */

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "motion/shots.h"

typedef struct UndecidedFrame {
    MotionFigures figures;
    int is_cut;
} UndecidedFrame;

typedef struct ImagePair {
    CUDADevice *dev;
    const CUDAImage *images[2]; ///< the current one, and the previous
} ImagePair;

/// Reads luma, or green. Few frames need this, so it takes whole rows and no kernel.
static void read_lattice(void *opaque, float *points, int of_previous)
{
    const ImagePair *pair  = opaque;
    const CUDAImage *image = pair->images[of_previous];
    CUDAPlane rows         = image->plane[0];
    const int pitch = rows.width * rows.step, spacing = FFMAX(rows.height / CUT_LATTICE, 1);
    uint8_t *bytes = av_calloc(pitch, CUT_LATTICE);

    rows.data += (ptrdiff_t)(spacing / 2) * rows.pitch;
    rows.pitch *= spacing;
    rows.height = FFMIN(rows.height, CUT_LATTICE);
    ff_cuda_fail(pair->dev, bytes ? 0 : AVERROR(ENOMEM));
    ff_cuda_download_plane(pair->dev, bytes, pitch, &rows);
    for (int i = 0; i < CUT_LATTICE * CUT_LATTICE; i++) {
        const int left = i % CUT_LATTICE * rows.width / CUT_LATTICE, count = FFMAX(rows.width / CUT_LATTICE, 1);
        int sum = 0;

        // Single samples of a fine texture would be unlike at the least shift.
        for (int x = left; bytes && x < left + count; x++) {
            const uint8_t *at = &bytes[i / CUT_LATTICE % rows.height * pitch + x * rows.step];

            sum += image->bytes == 2 ? *(const uint16_t *)at >> image->shift : at[image->is_rgb];
        }
        points[i] = (float)sum / count;
    }
    av_free(bytes);
}

/// Of the tags only the range matters, since any matrix and curve show a transition.
static int read_thumbnail(CUDADevice *dev, MotionShots *s, Thumbnail *thumbnail, const AVFrame *frame,
                          const CUDAImage *image)
{
    const AVFrame from = {.color_range     = frame->color_range,
                          .colorspace      = image->is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709,
                          .color_primaries = AVCOL_PRI_BT709,
                          .color_trc       = AVCOL_TRC_BT709};
    Thumbnail *drawn   = ff_cuda_reserve(dev, &s->thumbnail, sizeof(*drawn));
    AVFrame to         = from;
    CUDAImage small;
    int ret;

    if (!drawn)
        return dev->error;
    to.color_range      = AVCOL_RANGE_MPEG;
    to.colorspace       = AVCOL_SPC_BT709;
    s->converter.scaler = SCALER_AREA;
    ff_cuda_image_describe(&small, AV_PIX_FMT_NV12, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    small.plane[0].data  = drawn->luma[0];
    small.plane[1].data  = drawn->chroma[0];
    small.plane[0].pitch = small.plane[1].pitch = THUMBNAIL_SIDE;
    if ((ret = ff_cuda_convert(dev, &s->converter, &small, &to, image, &from)) < 0)
        return ret;
    return ff_cuda_download(dev, thumbnail, drawn, sizeof(*drawn));
}

void ff_cuda_shots_uninit(MotionShots *s)
{
    av_freep(&s->frames);
    av_freep(&s->transitions);
}

void ff_cuda_shots_restart(MotionShots *s)
{
    s->cuts = (CUDACuts){s->cuts.ratio};
    if (s->transitions)
        ff_cuda_transitions_restart(s->transitions);
}

static void settle(MotionShots *s, int is_cut)
{
    if (is_cut)
        s->frames[s->count - s->nb_in_doubt].is_cut = 1;
    s->nb_in_doubt = 0;
}

int ff_cuda_shots_add(CUDADevice *dev, MotionShots *s, const MotionFigures *figures, const AVFrame *frame,
                      const CUDAImage *image, const CUDAImage *previous)
{
    const CutPictures pictures = {read_lattice, &(ImagePair){dev, {image, previous}}};
    UndecidedFrame *frames     = av_fast_realloc(s->frames, &s->allocated, (s->count + 1) * sizeof(*frames));
    enum CutVerdict verdict;

    if (!frames)
        return AVERROR(ENOMEM);
    s->frames = frames;
    if (s->transitions && ff_cuda_transitions_want(s->transitions, figures->time)) {
        Thumbnail thumbnail;
        const int ret = read_thumbnail(dev, s, &thumbnail, frame, image);

        if (ret < 0)
            return ret;
        ff_cuda_transitions_add(s->transitions, &thumbnail, figures->number, figures->time);
    }
    frames[s->count++] = (UndecidedFrame){*figures};
    verdict            = previous ? ff_cuda_cuts_step(&s->cuts, figures->difference, &pictures) : CUT_NONE;
    s->nb_in_doubt     = verdict == CUT_SUSPECT ? 1 : s->nb_in_doubt + 1;
    if (verdict == CUT_NONE || verdict == CUT_FOUND)
        settle(s, verdict == CUT_FOUND);
    return 0;
}

void ff_cuda_shots_end(MotionShots *s)
{
    settle(s, ff_cuda_cuts_end(&s->cuts));
    if (s->transitions)
        s->transitions->has_ended = 1;
}

int ff_cuda_shots_next(MotionShots *s, MotionFigures *figures, Transition *transition)
{
    const UndecidedFrame *oldest = s->frames;

    if (s->count == s->nb_in_doubt)
        return 0;
    *figures = oldest->figures;
    if (s->transitions && !s->transitions->has_ended &&
        llabs(s->frames[s->count - 1].figures.time - figures->time) < TRANSITION_WAIT) {
        if (s->count <= s->capacity)
            return 0;
        s->is_cut_short = 1;
    }
    *transition = s->transitions
                      ? ff_cuda_transitions_judge(s->transitions, figures->number, figures->time, oldest->is_cut)
                      : (Transition){oldest->is_cut};
    memmove(s->frames, s->frames + 1, --s->count * sizeof(*s->frames));
    return 1;
}
