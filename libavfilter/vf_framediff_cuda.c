/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda: motion, duplicates, freezes and cuts in CUDA frames.
 */

#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "motion/framediff.h"
#include "motion/framediff_report.h"
#include "video.h"

enum { REF_PREVIOUS, REF_INPUT, REF_BACKGROUND, REF_HELD };
enum { OUTPUT_DIFF, OUTPUT_MASK, OUTPUT_SOURCE, OUTPUT_OVERLAY };

#define DEFAULT_REGIONS 16

/// A frame that may be needed for long. It is copied only once it is no longer the previous frame.
typedef struct SavedFrame {
    int is_previous;
    CUDAScratch copy;
} SavedFrame;

typedef struct FrameDiffCUDAContext {
    CUDAFilter f;
    int ref, output, planes, drop, max_regions, min_area;
    double rate, relearn, min_changed;
    char *ignore;
    uint8_t color[4];
    CUDAFrameDiff framediff;
    FrameDiffFreeze freeze;
    CUDAStatsFile stats;

    CUDARectangles ignored;
    int ignored_changed;

    int started;
    int64_t nb_frames;
    double last_mafd;
    CUDAImage previous;
    AVFrame *previous_frame; ///< holds its memory, unless the copy does
    CUDAScratch previous_copy;
    SavedFrame held, moved; ///< the last frame that counted as changed; the last that was not frozen
    AVFrame *dropped;       ///< the latest frame, if it was dropped
} FrameDiffCUDAContext;

static int update(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDARectangles parsed;
    const int ret = ff_cuda_rectangles_parse(ctx, &parsed, s->ignore);

    if (ret >= 0 && memcmp(&parsed, &s->ignored, sizeof(parsed)) != 0) {
        s->ignored         = parsed;
        s->ignored_changed = 1;
    }
    return ret;
}

static int check_formats(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    if (f->in[0].format == f->in[1].format)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "The inputs differ in format: %s and %s. Convert one with scale_cuda=format=%s.\n",
           av_get_pix_fmt_name(f->in[0].format), av_get_pix_fmt_name(f->in[1].format),
           av_get_pix_fmt_name(f->in[0].format));
    return AVERROR(EINVAL);
}

static int configure(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const CUDAImage *in     = &s->f.in[0];
    const int ret           = ff_cuda_stats_open(ctx, &s->stats);

    if (ret < 0)
        return ret;
    s->framediff.components = s->planes < 0 ? (in->is_rgb ? 7 : 1) : s->planes & (in->has_alpha ? 15 : 7);
    if (!s->framediff.components) {
        av_log(ctx, AV_LOG_ERROR, "planes=%d selects no component of %s.\n", s->planes,
               av_get_pix_fmt_name(in->format));
        return AVERROR(EINVAL);
    }
    if (s->output == OUTPUT_SOURCE)
        s->f.out_format = CUDA_PASS_THROUGH;
    s->ignored_changed = 1;
    s->started         = 0;
    return s->ref == REF_INPUT && !s->nb_frames ? check_formats(ctx) : 0;
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    FrameDiffCUDAContext *s = ctx->priv, *before = old->priv;

    ff_cuda_stats_inherit(&s->stats, &before->stats);
    s->nb_frames = before->nb_frames;
    return 0;
}

static const CUDAImage *saved_image(const FrameDiffCUDAContext *s, const SavedFrame *k)
{
    return k->is_previous ? &s->previous : &k->copy.image;
}

/// Before the previous frame is replaced: keeps the current frame, or else what was kept.
static void keep(FrameDiffCUDAContext *s, SavedFrame *k, int current)
{
    if (k->is_previous && !current)
        ff_cuda_scratch_copy(&s->f.dev, &k->copy, &s->previous);
    k->is_previous = current;
}

/// A frame that is sent on as it is must be copied, so that it stays writable downstream.
static void remember(FrameDiffCUDAContext *s, const AVFrame *in)
{
    CUDAFilter *f = &s->f;

    av_frame_unref(s->previous_frame);
    if (s->output == OUTPUT_SOURCE || f->in[0].plane[0].data != in->data[0]) {
        s->previous = *ff_cuda_scratch_copy(&f->dev, &s->previous_copy, &f->in[0]);
    } else {
        s->previous = f->in[0];
        ff_cuda_fail(&f->dev, av_frame_ref(s->previous_frame, in));
    }
}

static void report_freeze(AVFilterContext *ctx, int frozen)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const FilterLink *l     = ff_filter_link(ctx->inputs[0]);
    const FrameClock clock  = {l->pub.time_base, l->frame_rate, l->frame_count_out};

    ff_cuda_report_freeze(&s->f.keys, s->f.out_frame, &s->freeze, &clock, frozen);
}

/// The history starts again from this frame, which ends any freeze.
static void restart(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;

    if (s->freeze.reported)
        report_freeze(ctx, 0);
    remember(s, in);
    if (s->ref == REF_BACKGROUND)
        ff_cuda_framediff_follow(&s->f.dev, &s->framediff, &s->f.in[0], 1);
    av_frame_free(&s->dropped);
    s->held.is_previous  = s->ref == REF_HELD;
    s->moved.is_previous = 1;
    s->freeze.number     = 0;
    s->last_mafd         = 0;
    s->started           = 1;
}

static int paint(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    int tint[3], ret;

    if (s->output == OUTPUT_OVERLAY) {
        if ((ret = ff_cuda_colour_samples(ctx, tint, s->color, &f->out, in)) < 0)
            return ret;
        ff_cuda_framediff_tint(&f->dev, &s->framediff, &f->out, &f->in[0], tint);
    } else if (s->output != OUTPUT_SOURCE) {
        f->out_frame->color_range = f->out.is_rgb ? AVCOL_RANGE_JPEG : ctx->outputs[0]->color_range;
        if (s->output == OUTPUT_MASK)
            ff_cuda_framediff_draw(&f->dev, &s->framediff, &f->out, f->out_frame->color_range == AVCOL_RANGE_JPEG);
        return av_dict_set(&f->out_frame->metadata, CUDA_LAB_KEY, NULL, 0);
    }
    return 0;
}

/**
 * Compares, draws and reports. Scene scores go by the previous frame, or the second input; freezes
 * by the last frame that moved. A picture that serves twice is compared once.
 *
 * @param changed receives the fraction of changed pixels
 * @return whether the frame is frozen
 */
static int examine(AVFilterContext *ctx, const AVFrame *in, const CUDAImage *reference, int first, double *changed)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    CUDAFrameDiff *d        = &s->framediff;
    const CUDAImage *frame = &f->in[0], *before = s->ref == REF_INPUT ? reference : &s->previous;
    const CUDAImage *moved = saved_image(s, &s->moved);
    const int keep_mask    = s->max_regions || s->output == OUTPUT_MASK || s->output == OUTPUT_OVERLAY;
    FrameDiffResults r;
    int scene, freeze, frozen, ret;

    if ((ret = ff_cuda_framediff_compare(&f->dev, d, frame, reference, s->output == OUTPUT_DIFF ? &f->out : NULL,
                                         keep_mask)) < 0 ||
        (ret = paint(ctx, in)) < 0)
        return ret;
    scene  = before == reference ? 0 : ff_cuda_framediff_sum(&f->dev, d, frame, before);
    freeze = moved == before ? scene : ff_cuda_framediff_sum(&f->dev, d, frame, moved);
    if (s->max_regions)
        ff_cuda_framediff_regions(&f->dev, d, s->max_regions, s->min_area);
    if ((ret = ff_cuda_framediff_fetch(&f->dev, d, &r)) < 0)
        return ret;

    *changed = (double)r.totals[0].changed.area / FFMAX(d->pixels, 1);
    ff_cuda_report_changes(&f->keys, f->out_frame, &r.totals[0].changed, *changed);
    if (s->max_regions)
        ff_cuda_report_regions(&f->keys, f->out_frame, &r.regions);
    ff_cuda_report_scene(&f->keys, f->out_frame, ff_cuda_framediff_mean(d, &r.totals[scene], frame, 1), &s->last_mafd);
    frozen = !first && ff_cuda_framediff_mean(d, &r.totals[freeze], frame, frame->nb_planes) <= s->freeze.noise;
    report_freeze(ctx, frozen);
    return frozen;
}

static const CUDAImage *choose_reference(FrameDiffCUDAContext *s, const AVFrame *second)
{
    switch (s->ref) {
    case REF_INPUT:
        return &s->f.in[!!second];
    case REF_BACKGROUND:
        return &s->framediff.background.image;
    case REF_HELD:
        return saved_image(s, &s->held);
    default:
        return &s->previous;
    }
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    const int first         = !s->started;
    double changed          = 0;
    int frozen, counts, ret;

    if ((second && (ret = check_formats(ctx)) < 0) || (ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    if (s->ignored_changed)
        ff_cuda_framediff_watch(&f->dev, &s->framediff, &f->in[0], &s->ignored);
    s->ignored_changed = 0;
    if (first)
        restart(ctx, in);
    if ((frozen = examine(ctx, in, choose_reference(s, second), first, &changed)) < 0)
        return frozen;

    if (s->ref == REF_INPUT && !second) { // it was compared with itself, for the picture's sake
        ff_cuda_clear_keys(&f->keys, f->out_frame);
        return 0;
    }

    counts = changed > s->min_changed || (first && s->ref != REF_INPUT);
    if (s->ref == REF_BACKGROUND) {
        if (changed > s->relearn)
            ff_cuda_set_key(&f->keys, f->out_frame, "relearned", "1");
        ff_cuda_framediff_follow(&f->dev, &s->framediff, &f->in[0], changed > s->relearn ? 1 : s->rate);
    }
    keep(s, &s->held, counts && s->ref == REF_HELD);
    keep(s, &s->moved, !frozen);
    remember(s, in);

    ret = ff_cuda_stats_write(ctx, &s->stats, f->out_frame, ++s->nb_frames);
    av_frame_free(&s->dropped);
    if (s->drop && !counts)
        FFSWAP(AVFrame *, s->dropped, f->out_frame);
    return ret;
}

/// The last frame is never dropped, so that the clip keeps its length.
static int flush(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    if (s->ref != REF_INPUT)
        FFSWAP(AVFrame *, s->dropped, s->f.out_frame);
    av_frame_unref(s->previous_frame);
    return 0;
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure,
                                      .filter    = filter,
                                      .bypass    = restart,
                                      .flush     = flush,
                                      .update    = update,
                                      .inherit   = inherit};
    FrameDiffCUDAContext *s        = ctx->priv;
    const int plain                = s->output == OUTPUT_DIFF && (s->ref == REF_PREVIOUS || s->ref == REF_INPUT);

    if (s->max_regions < 0)
        s->max_regions = plain ? 0 : DEFAULT_REGIONS;
    if (!(s->previous_frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    return ff_cuda_filter_init(ctx, &ops, s->ref == REF_INPUT ? "reference" : NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    ff_cuda_filter_uninit(ctx);
    ff_cuda_stats_close(&s->stats);
    av_frame_free(&s->previous_frame);
    av_frame_free(&s->dropped);
}

/// A mask has full range, unless what follows takes none, as overlay_cuda on ordinary video.
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const FrameDiffCUDAContext *s = ctx->priv;
    int range                     = s->output == OUTPUT_DIFF ? AVCOL_RANGE_JPEG : CUDA_AS_INPUT;

    if (s->output == OUTPUT_MASK) {
        if (ff_cuda_must_wait(ctx))
            return AVERROR(EAGAIN);
        range = ff_cuda_agree(ctx->outputs[0]->outcfg.color_ranges, AVCOL_RANGE_JPEG);
    }
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, range);
}

// clang-format off
#define OFFSET(x) offsetof(FrameDiffCUDAContext, x)
static const AVOption framediff_cuda_options[] = {
    { "ref", "what each frame is compared with", OFFSET(ref), AV_OPT_TYPE_INT, { .i64 = REF_PREVIOUS }, 0, REF_HELD, CUDA_OPTION, .unit = "ref" },
        CUDA_CHOICE("ref", "previous",   "the frame before",                       REF_PREVIOUS),
        CUDA_CHOICE("ref", "input",      "a second CUDA input",                    REF_INPUT),
        CUDA_CHOICE("ref", "background", "a running average",                      REF_BACKGROUND),
        CUDA_CHOICE("ref", "held",       "the last frame that counted as changed", REF_HELD),
    { "output", "what the frames show", OFFSET(output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_DIFF }, 0, OUTPUT_OVERLAY, CUDA_OPTION, .unit = "output" },
        CUDA_CHOICE("output", "diff",    "the differences, not thresholded", OUTPUT_DIFF),
        CUDA_CHOICE("output", "mask",    "white where a pixel has changed",  OUTPUT_MASK),
        CUDA_CHOICE("output", "source",  "the input, untouched",             OUTPUT_SOURCE),
        CUDA_CHOICE("output", "overlay", "the input with changes tinted",    OUTPUT_OVERLAY),
    { "threshold",   "a sample has changed when its difference is above this, of 255 at any depth", OFFSET(framediff.threshold), AV_OPT_TYPE_INT, { .i64 = 25 }, 0, 255, CUDA_COMMAND },
    { "erode",       "radius of a square minimum, which removes specks", OFFSET(framediff.erode),  AV_OPT_TYPE_INT, { .i64 = 0 }, 0, TILE_MAX_HALO, CUDA_COMMAND },
    { "dilate",      "radius of a square maximum, taken after that",     OFFSET(framediff.dilate), AV_OPT_TYPE_INT, { .i64 = 1 }, 0, TILE_MAX_HALO, CUDA_COMMAND },
    { "planes",      "bit mask of the components compared (Y or R is 1, alpha is 8); -1 for luma, or R, G and B", OFFSET(planes), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 15, CUDA_OPTION },
    { "rate",        "how much of the way the background follows each frame", OFFSET(rate), AV_OPT_TYPE_DOUBLE, { .dbl = 0.02 }, 0, 1, CUDA_COMMAND },
    { "min_changed", "fraction of the pixels above which a frame counts as changed", OFFSET(min_changed), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "ignore",      "rectangles left out of masks and totals: WxH+X+Y, joined by |", OFFSET(ignore), AV_OPT_TYPE_STRING, .flags = CUDA_COMMAND },
    { "drop",        "drop the frames that did not change", OFFSET(drop), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "relearn",     "fraction of changed pixels above which the background starts again; 1 for never", OFFSET(relearn), AV_OPT_TYPE_DOUBLE, { .dbl = 0.4 }, 0, 1, CUDA_COMMAND },
    { "max_regions", "most regions listed; -1 for 16, or for none with output=diff and ref=previous or input", OFFSET(max_regions), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, LABEL_MAX_REGIONS, CUDA_OPTION },
    { "min_area",    "regions of fewer pixels are not listed", OFFSET(min_area), AV_OPT_TYPE_INT, { .i64 = 1 }, 1, INT_MAX, CUDA_COMMAND },
    { "color",       "tint of the overlay", OFFSET(color), AV_OPT_TYPE_COLOR, { .str = "red" }, .flags = CUDA_OPTION },
    { "noise",       "mean difference, of 1, up to which a frame is frozen", OFFSET(freeze.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "n",           "same as noise", OFFSET(freeze.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "duration",    "shortest freeze that is reported", OFFSET(freeze.duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "d",           "same as duration", OFFSET(freeze.duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "stats_file",  "file that gets a line for each frame; - is the standard output", OFFSET(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { NULL }
};

FRAMESYNC_DEFINE_CLASS(framediff_cuda, FrameDiffCUDAContext, f.fs);

const FFFilter ff_vf_framediff_cuda = {
    CUDA_FILTER(framediff_cuda, FrameDiffCUDAContext, "Find motion, duplicates, freezes and cuts in CUDA frames.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .preinit = framediff_cuda_framesync_preinit,
    .uninit  = uninit,
};
// clang-format on
