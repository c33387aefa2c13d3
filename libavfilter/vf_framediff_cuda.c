/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda: motion, duplicates, freezes and cuts in CUDA frames.
 */

#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "core/losses.h"
#include "framediff_cuda_queue.h"
#include "motion/framediff.h"
#include "motion/framediff_report.h"
#include "video.h"

enum { REF_PREVIOUS, REF_INPUT, REF_BACKGROUND, REF_HELD, REF_MODEL };
enum { OUTPUT_DIFF, OUTPUT_MASK, OUTPUT_SOURCE, OUTPUT_OVERLAY };

#define DEFAULT_REGIONS   16
#define DEFAULT_THRESHOLD 25
#define RELEARN_TIME      AV_TIME_BASE ///< for which the model bears too much change

/// A frame that may be needed for long. It is copied only once it is no longer the previous frame.
typedef struct SavedFrame {
    int is_previous;
    CUDAScratch copy;
} SavedFrame;

typedef struct FrameDiffCUDAContext {
    CUDAFilter f;
    int ref, output, planes, max_regions, min_area, dilate, empty_scene;
    double rate, relearn, min_changed;
    int64_t least_duration;
    char *ignore, *watch;
    uint8_t color[4];
    CUDAFrameDiff framediff;
    CUDAModel model;
    CUDACuts cuts;
    FrameDiffFreeze freeze;
    FrameDiffQueue queue;
    CUDAStatsFile events_file;

    CUDAZones zones;
    int zones_changed;
    int zones_width, zones_height; ///< of the first picture that had zones

    int started;
    int64_t nb_frames;
    int64_t time, duration; ///< of the latest frame, in microseconds
    int64_t freeze_start, calm_time;
    double last_mafd;
    CUDAImage previous;
    AVFrame *previous_frame; ///< holds its memory, unless the copy does
    CUDAScratch previous_copy;
    SavedFrame held, moved; ///< the last frame that counted as changed; the last that was not frozen
} FrameDiffCUDAContext;

static int update(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const int is_model      = s->ref == REF_MODEL;
    CUDAZones parsed;
    int ret;

    if ((ret = ff_cuda_polygons_parse(ctx, &parsed.ignore, s->ignore)) < 0 ||
        (ret = ff_cuda_polygons_parse(ctx, &parsed.watch, s->watch)) < 0)
        return ret;
    s->zones_changed |=
        memcmp(&parsed, &s->zones, sizeof(parsed)) != 0; // NOLINT(bugprone-suspicious-memory-comparison): zeroed first
    s->zones                       = parsed;
    s->framediff.dilate            = s->dilate >= 0 ? s->dilate : !is_model;
    s->queue.events.least_duration = s->least_duration >= 0 ? s->least_duration : is_model * AV_TIME_BASE / 5;
    s->queue.keeps_ends            = s->ref != REF_INPUT && !is_model && !s->queue.pre_roll && !s->queue.post_roll;
    if (s->min_changed < 0)
        s->min_changed = is_model ? 0 : 0.001;
    return 0;
}

static int check_formats(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    if (f->in[0].format == f->in[1].format)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "The inputs differ in format: %s and %s. Convert one with convert_cuda=format=%s.\n",
           av_get_pix_fmt_name(f->in[0].format), av_get_pix_fmt_name(f->in[1].format),
           av_get_pix_fmt_name(f->in[0].format));
    return AVERROR(EINVAL);
}

static int configure(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const CUDAImage *in     = &s->f.in[0];
    int ret;

    if ((ret = ff_cuda_stats_open(ctx, &s->queue.stats)) < 0 || (ret = ff_cuda_stats_open(ctx, &s->events_file)) < 0)
        return ret;
    s->queue.events.file    = s->events_file.file;
    s->framediff.components = s->planes < 0 ? (in->is_rgb ? 7 : 1) : s->planes & (in->has_alpha ? 15 : 7);
    if (!s->framediff.components) {
        av_log(ctx, AV_LOG_ERROR, "planes=%d selects no component of %s.\n", s->planes,
               av_get_pix_fmt_name(in->format));
        return AVERROR(EINVAL);
    }
    if (s->output == OUTPUT_SOURCE)
        s->f.out_format = CUDA_PASS_THROUGH;
    s->zones_changed = 1;
    s->started       = 0;
    return s->ref == REF_INPUT && !s->nb_frames ? check_formats(ctx) : 0;
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    FrameDiffCUDAContext *s = ctx->priv, *before = old->priv;

    ff_cuda_stats_inherit(&s->queue.stats, &before->queue.stats);
    ff_cuda_stats_inherit(&s->events_file, &before->events_file);
    s->queue.events.event = before->queue.events.event;
    s->queue.is_recording = before->queue.is_recording;
    s->queue.last_motion  = before->queue.last_motion;
    s->queue.has_sent     = before->queue.has_sent;
    s->freeze_start       = before->freeze_start;
    s->time               = before->time;
    s->nb_frames          = before->nb_frames;
    s->queue.gap_end      = before->queue.gap_end;
    s->zones_width        = before->zones_width;
    s->zones_height       = before->zones_height;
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

/// Takes the frame's time, or failing that the last one's end. Returns the seconds that have passed.
static double tick(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const FilterLink *l     = ff_filter_link(ctx->inputs[0]);
    const int64_t last      = s->time;

    s->time = in->pts == AV_NOPTS_VALUE
                  ? last + s->duration
                  : av_clip64(av_rescale_q(in->pts, l->pub.time_base, AV_TIME_BASE_Q), INT64_MIN / 4, INT64_MAX / 4);
    s->duration =
        in->duration > 0
            ? FFMIN(av_rescale_q(in->duration, l->pub.time_base, AV_TIME_BASE_Q), INT64_MAX / 4)
            : av_rescale_q(1, l->frame_rate.num > 0 ? av_inv_q(l->frame_rate) : (AVRational){1, 25}, AV_TIME_BASE_Q);
    return (s->started && s->time > last ? s->time - last : s->duration) / (double)AV_TIME_BASE;
}

static void end_freeze(FrameDiffCUDAContext *s, int64_t end)
{
    if (s->freeze_start != AV_NOPTS_VALUE)
        ff_cuda_events_freeze(&s->f.keys, &s->queue.events, s->freeze_start, end);
    s->freeze_start = AV_NOPTS_VALUE;
}

static void report_freeze(AVFilterContext *ctx, int frozen)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const FilterLink *l     = ff_filter_link(ctx->inputs[0]);
    const FrameClock clock  = {l->pub.time_base, l->frame_rate, l->frame_count_out};
    const int64_t lasted    = ff_cuda_report_freeze(&s->f.keys, s->f.out_frame, &s->freeze, &clock, frozen);

    if (lasted >= 0)
        s->freeze_start = s->time - lasted;
    if (!frozen)
        end_freeze(s, s->time);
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
    if (s->ref == REF_MODEL)
        ff_cuda_fail(&s->f.dev, ff_cuda_model_start(&s->f.dev, &s->model, &s->f.in[0], in, 0));
    av_frame_free(&s->queue.dropped);
    s->cuts              = (CUDACuts){s->cuts.ratio};
    s->held.is_previous  = s->ref == REF_HELD;
    s->moved.is_previous = 1;
    s->freeze.number     = 0;
    s->last_mafd         = 0;
    s->calm_time         = s->time;
    s->started           = 1;
}

static void bypass(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;

    tick(ctx, in);
    ff_cuda_events_end(&s->f.keys, &s->queue.events, NULL);
    restart(ctx, in);
    ff_framediff_queue_retime(&s->f, &s->queue, s->f.out_frame);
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

/// Makes the mask and its regions, and draws the output.
static int find_changes(AVFilterContext *ctx, const AVFrame *in, const CUDAImage *reference, double elapsed)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    CUDAFrameDiff *d        = &s->framediff;
    const int regions       = FFMAX(s->max_regions, s->min_area > 1);
    int ret;

    if (reference)
        ret = ff_cuda_framediff_compare(&f->dev, d, &f->in[0], reference, s->output == OUTPUT_DIFF ? &f->out : NULL,
                                        regions || s->output == OUTPUT_MASK || s->output == OUTPUT_OVERLAY);
    else if ((ret = ff_cuda_model_step(&f->dev, &s->model, &f->in[0], in, (double)d->threshold / DEFAULT_THRESHOLD,
                                       elapsed)) >= 0)
        ret = ff_cuda_framediff_by_model(&f->dev, d, &s->model, regions, s->min_area);
    if (ret < 0)
        return ret;
    if (regions && reference)
        ff_cuda_label(&f->dev, &d->labels, &d->results->regions, &d->mask, regions, s->min_area, 0);
    return paint(ctx, in);
}

/**
 * Measures and reports. Scene scores go by the previous frame, or the second input; freezes
 * by the last frame that moved. A picture that serves twice is compared once.
 *
 * @param difference receives the mean from the previous frame
 * @return whether the frame is frozen
 */
static int examine(AVFilterContext *ctx, const CUDAImage *reference, QueuedFrame *q, double *difference)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    CUDAFrameDiff *d        = &s->framediff;
    const CUDAImage *frame = &f->in[0], *before = s->ref == REF_INPUT ? reference : &s->previous;
    const CUDAImage *moved = saved_image(s, &s->moved);
    const int scene        = before == reference ? 0 : ff_cuda_framediff_sum(&f->dev, d, frame, before);
    const int freeze       = moved == before ? scene : ff_cuda_framediff_sum(&f->dev, d, frame, moved);
    FrameDiffResults r;
    int frozen = ff_cuda_framediff_fetch(&f->dev, d, &r);

    if (frozen < 0)
        return frozen;
    q->facts.box        = r.totals[0].changed;
    q->facts.changed    = (double)q->facts.box.area / FFMAX(d->pixels, 1);
    q->facts.has_motion = q->facts.changed > s->min_changed && (s->min_area == 1 || r.regions.box[0].area);
    *difference         = ff_cuda_framediff_mean(d, &r.totals[scene], frame, frame->nb_planes);
    ff_cuda_report_changes(&f->keys, f->out_frame, &q->facts.box, q->facts.changed);
    if (s->max_regions)
        ff_cuda_report_regions(&f->keys, f->out_frame, &r.regions);
    ff_cuda_report_scene(&f->keys, f->out_frame, ff_cuda_framediff_mean(d, &r.totals[scene], frame, 1), &s->last_mafd);
    frozen = !q->is_first && ff_cuda_framediff_mean(d, &r.totals[freeze], frame, frame->nb_planes) <= s->freeze.noise;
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
    case REF_MODEL:
        return NULL;
    default:
        return &s->previous;
    }
}

static int learn(FrameDiffCUDAContext *s, const AVFrame *in, double changed)
{
    CUDAFilter *f = &s->f;
    int relearns  = changed > s->relearn;

    if (s->ref == REF_MODEL) {
        s->calm_time = relearns ? s->calm_time : s->time;
        relearns     = s->time - s->calm_time >= RELEARN_TIME;
    } else if (s->ref == REF_BACKGROUND) {
        ff_cuda_framediff_follow(&f->dev, &s->framediff, &f->in[0], relearns ? 1 : s->rate);
    } else {
        return 0;
    }
    if (relearns)
        ff_cuda_set_key(&f->keys, f->out_frame, "relearned", "1");
    return relearns && s->ref == REF_MODEL ? ff_cuda_model_start(&f->dev, &s->model, &f->in[0], in, 0) : 0;
}

static int start_from_scene(AVFilterContext *ctx, const AVFrame *in, const AVFrame *scene)
{
    FrameDiffCUDAContext *s = ctx->priv;

    if (scene && scene->width == in->width && scene->height == in->height)
        return ff_cuda_model_start(&s->f.dev, &s->model, &s->f.in[1], scene, 1);
    av_log(ctx, AV_LOG_WARNING, "The empty scene comes after the first frame, or has another size, and is not used.\n");
    return 0;
}

static void draw_zones(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const CUDAZones *z      = &s->zones;

    ff_cuda_framediff_watch(&s->f.dev, &s->framediff, &s->f.in[0], z);
    s->zones_changed = 0;
    if (!z->watch.count && !z->ignore.count)
        return;
    if (!s->zones_width) {
        s->zones_width  = in->width;
        s->zones_height = in->height;
    }
    ff_cuda_warn_of_zones(ctx, &s->f.warned, in,
                          (in->width != s->zones_width || in->height != s->zones_height) &&
                              (ff_cuda_polygons_have_pixels(&z->watch) || ff_cuda_polygons_have_pixels(&z->ignore)));
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    const double elapsed    = tick(ctx, in);
    QueuedFrame q           = {{s->time, s->nb_frames + 1}, s->duration, s->ref != REF_INPUT || second, !s->started};
    enum CutVerdict verdict = CUT_NONE;
    double difference       = 0;
    int frozen, ret;

    if ((second && s->ref == REF_INPUT && (ret = check_formats(ctx)) < 0) || (ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    if (s->zones_changed)
        draw_zones(ctx, in);
    if (second)
        ff_cuda_warn_of_mismatch(ctx, &f->warned, in, second);
    if (q.is_first)
        restart(ctx, in);
    if ((ret = f->dev.error) < 0 || (q.is_first && s->empty_scene && (ret = start_from_scene(ctx, in, second)) < 0) ||
        (ret = find_changes(ctx, in, choose_reference(s, second), elapsed)) < 0 ||
        (ret = frozen = examine(ctx, choose_reference(s, second), &q, &difference)) < 0 ||
        (ret = learn(s, in, q.facts.changed)) < 0)
        return ret;
    if (s->ref != REF_INPUT)
        verdict = ff_cuda_cuts_step(&f->dev, &s->cuts, &f->in[0], &s->previous, difference);
    if (q.is_measured) {
        // A change that is dropped must go on adding up.
        keep(s, &s->held,
             s->ref == REF_HELD &&
                 (q.is_first || (s->queue.drop ? q.facts.has_motion : q.facts.changed > s->min_changed)));
        keep(s, &s->moved, !frozen);
        remember(s, in);
        s->nb_frames++;
    } else { // it was compared with itself, for the picture's sake
        ff_cuda_clear_keys(&f->keys, f->out_frame);
    }
    return ff_framediff_queue_add(ctx, &s->queue, in, &q, verdict);
}

static int drain(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    return ff_framediff_queue_drain(ctx, &s->queue, ff_cuda_cuts_end(&s->cuts));
}

/// What is still going on ends with the last frame.
static int finish(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const int ret           = s->f.dev.error < 0 ? 0 : drain(ctx);

    ff_cuda_events_end(&s->f.keys, &s->queue.events, NULL);
    end_freeze(s, s->time + s->duration);
    return ret;
}

static int flush(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    if (!s->queue.closes_gaps) // the last frame goes on, so that the clip keeps its length
        FFSWAP(AVFrame *, s->queue.dropped, s->f.out_frame);
    av_frame_unref(s->previous_frame);
    return finish(ctx);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure,
                                      .filter    = filter,
                                      .bypass    = bypass,
                                      .drain     = drain,
                                      .flush     = flush,
                                      .finish    = finish,
                                      .update    = update,
                                      .inherit   = inherit};
    FrameDiffCUDAContext *s        = ctx->priv;
    const int plain                = s->output == OUTPUT_DIFF && (s->ref == REF_PREVIOUS || s->ref == REF_INPUT);

    if (s->empty_scene && s->ref != REF_MODEL) {
        av_log(ctx, AV_LOG_ERROR, "empty_scene needs ref=model.\n");
        return AVERROR(EINVAL);
    }
    if (s->max_regions < 0)
        s->max_regions = plain ? 0 : DEFAULT_REGIONS;
    if (s->ref == REF_MODEL && s->output == OUTPUT_DIFF)
        s->output = OUTPUT_MASK;
    s->queue.drop |= s->queue.pre_roll || s->queue.post_roll || s->queue.closes_gaps;
    s->freeze_start = s->queue.gap_end = AV_NOPTS_VALUE;
    if (!(s->previous_frame = av_frame_alloc()) ||
        !(s->queue.held_times = av_fifo_alloc2(64, sizeof(int64_t), AV_FIFO_FLAG_AUTO_GROW)))
        return AVERROR(ENOMEM);
    return ff_cuda_filter_init(ctx, &ops, s->ref == REF_INPUT ? "reference" : s->empty_scene ? "scene" : NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    ff_cuda_filter_uninit(ctx);
    ff_cuda_stats_close(&s->queue.stats);
    ff_cuda_stats_close(&s->events_file);
    av_fifo_freep2(&s->queue.held_times);
    av_frame_free(&s->previous_frame);
    av_frame_free(&s->queue.dropped);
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
    { "ref", "what each frame is compared with", OFFSET(ref), AV_OPT_TYPE_INT, { .i64 = REF_PREVIOUS }, 0, REF_MODEL, CUDA_OPTION, .unit = "ref" },
        CUDA_CHOICE("ref", "previous",   "the frame before",                       REF_PREVIOUS),
        CUDA_CHOICE("ref", "input",      "a second CUDA input",                    REF_INPUT),
        CUDA_CHOICE("ref", "background", "a running average",                      REF_BACKGROUND),
        CUDA_CHOICE("ref", "held",       "the last frame that counted as changed", REF_HELD),
    CUDA_CHOICE("ref", "model",      "a background that learns; for cameras",  REF_MODEL),
    { "output", "what the frames show", OFFSET(output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_DIFF }, 0, OUTPUT_OVERLAY, CUDA_OPTION, .unit = "output" },
        CUDA_CHOICE("output", "diff",    "the differences, not thresholded; with ref=model, the mask", OUTPUT_DIFF),
        CUDA_CHOICE("output", "mask",    "white where a pixel has changed",  OUTPUT_MASK),
        CUDA_CHOICE("output", "source",  "the input, untouched",             OUTPUT_SOURCE),
        CUDA_CHOICE("output", "overlay", "the input with changes tinted",    OUTPUT_OVERLAY),
    { "threshold",   "a sample has changed when its difference is above this, of 255 at any depth; with ref=model it scales the model's own", OFFSET(framediff.threshold), AV_OPT_TYPE_INT, { .i64 = DEFAULT_THRESHOLD }, 0, 255, CUDA_COMMAND },
    { "erode",       "radius of a square minimum, which removes specks", OFFSET(framediff.erode),  AV_OPT_TYPE_INT, { .i64 = 0 }, 0, TILE_MAX_HALO, CUDA_COMMAND },
    { "dilate",      "radius of a square maximum, taken after that; -1 for 1, or 0 with ref=model", OFFSET(dilate), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, TILE_MAX_HALO, CUDA_COMMAND },
    { "planes",      "bit mask of the components compared (Y or R is 1, alpha is 8); -1 for luma, or R, G and B", OFFSET(planes), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 15, CUDA_OPTION },
    { "rate",        "how much of the way the background follows each frame", OFFSET(rate), AV_OPT_TYPE_DOUBLE, { .dbl = 0.02 }, 0, 1, CUDA_COMMAND },
    { "min_changed", "fraction of the pixels above which a frame has motion; -1 for 0.001, or 0 with ref=model", OFFSET(min_changed), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1, CUDA_COMMAND },
    { "ignore",      "areas left out of masks and totals, joined by |: X Y for each corner, or WxH+X+Y", OFFSET(ignore), AV_OPT_TYPE_STRING, .flags = CUDA_COMMAND },
    { "drop",        "drop the frames without motion", OFFSET(queue.drop), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "relearn",     "fraction of changed pixels above which the background starts again; 1 for never", OFFSET(relearn), AV_OPT_TYPE_DOUBLE, { .dbl = 0.4 }, 0, 1, CUDA_COMMAND },
    { "max_regions", "most regions listed; -1 for 16, or for none with output=diff and ref=previous or input", OFFSET(max_regions), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, LABEL_MAX_REGIONS, CUDA_OPTION },
    { "min_area",    "regions of fewer pixels are not listed, and are no motion", OFFSET(min_area), AV_OPT_TYPE_INT, { .i64 = 1 }, 1, INT_MAX, CUDA_COMMAND },
    { "color",       "tint of the overlay", OFFSET(color), AV_OPT_TYPE_COLOR, { .str = "red" }, .flags = CUDA_OPTION },
    { "noise",       "mean difference, of 1, up to which a frame is frozen", OFFSET(freeze.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "n",           "same as noise", OFFSET(freeze.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "duration",    "shortest freeze that is reported", OFFSET(freeze.duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "d",           "same as duration", OFFSET(freeze.duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "stats_file",  "file that gets a line for each frame; - is the standard output", OFFSET(queue.stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "events_file", "file that gets a line of JSON for each motion event, freeze and cut; - is the standard output", OFFSET(events_file.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "watch",       "the only areas that count, written like ignore", OFFSET(watch), AV_OPT_TYPE_STRING, .flags = CUDA_COMMAND },
    { "min_duration", "shortest motion event; -1 for 0, or 0.2 s with ref=model", OFFSET(least_duration), AV_OPT_TYPE_DURATION, { .i64 = -AV_TIME_BASE }, -AV_TIME_BASE, 3600LL * AV_TIME_BASE, CUDA_COMMAND },
    { "gap",         "time without motion that ends an event", OFFSET(queue.events.gap), AV_OPT_TYPE_DURATION, { .i64 = AV_TIME_BASE }, 0, INT64_MAX, CUDA_COMMAND },
    { "pre_roll",    "time before motion that is not dropped; sets drop", OFFSET(queue.pre_roll), AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, 3600LL * AV_TIME_BASE, CUDA_OPTION },
    { "post_roll",   "time after motion that is not dropped; sets drop", OFFSET(queue.post_roll), AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, INT64_MAX, CUDA_OPTION },
    { "shadows",     "with ref=model, count shadows as motion", OFFSET(model.shadows), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "empty_scene", "with ref=model, start from a picture on a second input", OFFSET(empty_scene), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "cut_ratio",   "how many times as much a cut differs as any of its neighbours; 0 finds none, and delays no frame", OFFSET(cuts.ratio), AV_OPT_TYPE_DOUBLE, { .dbl = 1.7 }, 0, 100, CUDA_OPTION },
    { "key_frames",  "mark only these as key frames, for -force_key_frames source", OFFSET(queue.key_frames), AV_OPT_TYPE_FLAGS, { .i64 = 0 }, 0, KEY_AT_CUTS | KEY_AT_EVENTS, CUDA_OPTION, .unit = "key_frames" },
    CUDA_CHOICE("key_frames", "cuts",   "each cut",                                          KEY_AT_CUTS),
    CUDA_CHOICE("key_frames", "events", "the start of each motion event, or of its pre_roll", KEY_AT_EVENTS),
    { "close_gaps",  "take the time of dropped frames out of the timestamps; sets drop", OFFSET(queue.closes_gaps), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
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
