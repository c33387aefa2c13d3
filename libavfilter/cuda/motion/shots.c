/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Shows frames to the finders of cuts and transitions, and keeps their figures meanwhile.
 */

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "motion/shots.h"

CUDA_KERNEL(read_lattices);

typedef struct UndecidedFrame {
    MotionFigures figures;
    int is_cut;
} UndecidedFrame;

typedef struct LatticeReader {
    CUDADevice *dev;
    MotionShots *shots;
} LatticeReader;

static void draw_lattices(CUDADevice *dev, MotionShots *s, int frame)
{
    s->have_lattices |= 1 << frame;
    ff_cuda_launch(dev, &read_lattices, (CUDAGrid){ff_cuda_blocks(CUT_LATTICE, CUDA_THREADS / 32), CUT_LATTICE, 2},
                   &s->lattices);
}

static void read_lattice(void *opaque, float *points, int of_previous)
{
    const LatticeReader *r = opaque;
    MotionShots *s         = r->shots;
    ShotPictures *own      = &s->pictures[s->nb_added];

    if (!(s->have_lattices >> s->nb_added & 1)) {
        draw_lattices(r->dev, s, s->nb_added);
        ff_cuda_download(r->dev, own->lattice, s->lattices.points, sizeof(own->lattice));
    }
    memcpy(points, own->lattice[of_previous], sizeof(*own->lattice));
}

/// Of the tags only the range matters, since any matrix and curve show a transition.
static int draw_thumbnail(CUDADevice *dev, MotionShots *s, Thumbnail *drawn, const AVFrame *frame,
                          const CUDAImage *image)
{
    const AVFrame from = {.color_range     = frame->color_range,
                          .colorspace      = image->is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709,
                          .color_primaries = AVCOL_PRI_BT709,
                          .color_trc       = AVCOL_TRC_BT709};
    AVFrame to         = from;
    CUDAImage small;

    to.color_range      = AVCOL_RANGE_MPEG;
    to.colorspace       = AVCOL_SPC_BT709;
    s->converter.scaler = SCALER_AREA;
    ff_cuda_image_describe(&small, AV_PIX_FMT_NV12, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    small.plane[0].data  = drawn->luma[0];
    small.plane[1].data  = drawn->chroma[0];
    small.plane[0].pitch = small.plane[1].pitch = THUMBNAIL_SIDE;
    return ff_cuda_convert(dev, &s->converter, &small, &to, image, &from);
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

int ff_cuda_shots_see(CUDADevice *dev, MotionShots *s, int64_t time, const AVFrame *frame, const CUDAImage *image,
                      const CUDAImage *previous, int waits)
{
    const int is_new    = !s->drawn.data;
    ShotPictures *drawn = ff_cuda_reserve(dev, &s->drawn, sizeof(s->pictures));
    const int own       = s->nb_seen++;

    if (dev->error < 0)
        return dev->error;
    if (is_new) // parts that are never drawn are fetched too
        ff_cuda_clear(dev, drawn, sizeof(s->pictures));
    if (previous) {
        s->lattices = (LatticeArgs){
            {image->plane[0], previous->plane[0]}, image->bytes, image->shift, CUT_LATTICE, drawn[own].lattice[0]};
        for (int i = 0; i < 2; i++)
            s->lattices.plane[i].data += image->is_rgb; // green stands for luma
        if (waits && s->cuts.ratio)
            draw_lattices(dev, s, own);
    }
    if (!s->transitions || !ff_cuda_transitions_want(s->transitions, time))
        return 0;
    s->have_thumbnails |= 1 << own;
    return draw_thumbnail(dev, s, &drawn[own].thumbnail, frame, image);
}

int ff_cuda_shots_add(CUDADevice *dev, MotionShots *s, const MotionFigures *figures)
{
    const CutPictures pictures = {read_lattice, &(LatticeReader){dev, s}};
    UndecidedFrame *frames     = av_fast_realloc(s->frames, &s->allocated, (s->count + 1) * sizeof(*frames));
    enum CutVerdict verdict;

    if (!frames)
        return AVERROR(ENOMEM);
    s->frames = frames;
    if (!s->nb_added && (s->have_thumbnails || s->have_lattices) &&
        ff_cuda_download(dev, s->pictures, s->drawn.data, s->nb_seen * sizeof(*s->pictures)) < 0)
        return dev->error;
    if (s->have_thumbnails >> s->nb_added & 1)
        ff_cuda_transitions_add(s->transitions, &s->pictures[s->nb_added].thumbnail, figures->number, figures->time);
    frames[s->count++] = (UndecidedFrame){*figures};
    verdict            = s->lattices.points ? ff_cuda_cuts_step(&s->cuts, figures->difference, &pictures) : CUT_NONE;
    s->nb_in_doubt     = verdict == CUT_SUSPECT ? 1 : s->nb_in_doubt + 1;
    if (verdict == CUT_NONE || verdict == CUT_FOUND)
        settle(s, verdict == CUT_FOUND);
    if (++s->nb_added == s->nb_seen)
        s->nb_added = s->nb_seen = s->have_thumbnails = s->have_lattices = 0;
    return dev->error;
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
