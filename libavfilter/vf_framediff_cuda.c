/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda: motion, duplicates, freezes and cuts in CUDA frames.
 */

#include <assert.h>

#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "core/orientation.h"
#include "graph/batch.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "motion/gate.h"
#include "motion/meter.h"
#include "motion/report.h"
#include "motion/shots.h"
#include "regions/stamp.h"
#include "video.h"

#define DEFAULT_REGIONS     16
#define DEFAULT_MIN_CHANGED 0.001              ///< more than a blinking cursor, less than a line of text
#define MODEL_MIN_DURATION  (AV_TIME_BASE / 5) ///< a bird or a raindrop is gone sooner
#define MAX_HELD_BYTES      (2LL << 30)
#define MAX_HELD_FRAMES     10000

/// What outlives a rebuild of the graph.
typedef struct History {
    MotionFigures latest;
    MotionEvents events;
    MotionFreezes freezes;
    MotionGate gate;
    MotionGaps gaps;
    CUDAStatsFile stats, events_file;
    int zones_width, zones_height; ///< of the first picture that had zones
} History;

static_assert(CUDA_MAX_BATCH <= FRAMEDIFF_BATCH, "a batch is one fetch");

/// The held frames are those that the gate keeps waiting, then those that wait for the verdict on a cut, and then the
/// batch.
typedef struct FrameDiffCUDAContext {
    CUDAFilter f;
    int planes, dilate, empty_scene, closes_gaps, finds_transitions;
    int64_t least_duration;
    char *ignore, *watch, *name;
    uint8_t color[4];

    CUDABatch batch;
    MotionMeter meter;
    MotionShots shots;
    MotionReport report;
    History h;

    CUDAZones zones;
    int zones_changed, has_started;
    AVFrame *dropped; ///< the latest frame, if it was dropped and may be the clip's last
} FrameDiffCUDAContext;

static int update(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    MotionGate *gate        = &s->h.gate;
    const int is_model      = s->meter.ref == REF_MODEL;
    CUDAZones parsed;
    int ret;

    if ((ret = ff_cuda_polygons_parse(ctx, &parsed.ignore, s->ignore)) < 0 ||
        (ret = ff_cuda_polygons_parse(ctx, &parsed.watch, s->watch)) < 0)
        return ret;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): zeroed first
    s->zones_changed |= memcmp(&parsed, &s->zones, sizeof(parsed)) != 0;
    s->zones                   = parsed;
    s->meter.framediff.dilate  = s->dilate >= 0 ? s->dilate : !is_model;
    s->h.events.least_duration = s->least_duration >= 0 ? s->least_duration : is_model * MODEL_MIN_DURATION;
    gate->keeps_first          = s->meter.ref != REF_INPUT && !is_model && !gate->pre_roll && !gate->post_roll;
    s->meter.drops             = gate->drops;
    s->f.alters                = (gate->drops ? CUDA_KEEPS_FRAMES | CUDA_KEEPS_START | CUDA_KEEPS_END : 0) |
                  (s->closes_gaps ? CUDA_KEEPS_TIMES : 0);
    if (s->meter.min_changed < 0)
        s->meter.min_changed = is_model ? 0 : DEFAULT_MIN_CHANGED;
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
    const int bytes         = av_image_get_buffer_size(in->format, in->plane[0].width, in->plane[0].height, 256);
    const int components    = s->planes < 0 ? (in->is_rgb ? 7 : 1) : s->planes & (in->has_alpha ? 15 : 7);
    int ret;

    if ((ret = ff_cuda_stats_open(ctx, &s->h.stats)) < 0 || (ret = ff_cuda_stats_open(ctx, &s->h.events_file)) < 0)
        return ret;
    if (!(s->meter.framediff.components = components)) {
        av_log(ctx, AV_LOG_ERROR, "planes=%d selects no component of %s.\n", s->planes,
               av_get_pix_fmt_name(in->format));
        return AVERROR(EINVAL);
    }
    if (s->meter.output == OUTPUT_SOURCE)
        s->f.out_format = CUDA_PASS_THROUGH;
    s->f.sizes_may_differ = s->empty_scene; // after the first size, the scene is no longer used
    s->h.gate.capacity = s->shots.capacity = av_clip64(MAX_HELD_BYTES / bytes, 1, MAX_HELD_FRAMES);
    s->report = (MotionReport){&s->f.keys, s->h.events_file.file, s->h.events_file.appends, s->name, s->h.latest.time};
    s->batch.may_delay = ff_cuda_may_delay(ctx) && s->shots.cuts.ratio && !s->h.events_file.appends;
    s->zones_changed   = 1;
    s->has_started     = 0;
    return s->meter.ref == REF_INPUT && !s->f.nb_taken ? check_formats(ctx) : 0;
}

/// The options in the history are those of the same command line; any that commands have changed stay changed.
static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    FFSWAP(History, ((FrameDiffCUDAContext *)ctx->priv)->h, ((FrameDiffCUDAContext *)old->priv)->h);
    return update(ctx);
}

static void drop_frames(AVFilterContext *ctx, int count)
{
    FrameDiffCUDAContext *s = ctx->priv;

    while (count--) {
        av_frame_free(&s->dropped);
        s->dropped = ff_cuda_filter_take(ctx);
        if (s->closes_gaps)
            ff_cuda_gaps_drop(&s->h.gaps, s->dropped->pts, s->dropped->duration);
        if (s->closes_gaps || !s->h.gate.keeps_first)
            av_frame_free(&s->dropped);
    }
    s->f.shortened = s->h.gaps.total;
}

static int send_frames(AVFilterContext *ctx, const GateOrder *order)
{
    FrameDiffCUDAContext *s = ctx->priv;

    for (int i = 0; i < order->nb_sent; i++) {
        const int is_key = (!i && order->first_is_key) || (i == order->nb_sent - 1 && order->last_is_key);
        AVFrame *frame   = s->f.held[i];

        if (s->h.gate.key_frames) {
            frame->flags     = (frame->flags & ~AV_FRAME_FLAG_KEY) | (is_key ? AV_FRAME_FLAG_KEY : 0);
            frame->pict_type = is_key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
        }
        frame->pts = ff_cuda_gaps_close(&s->h.gaps, frame->pts);
        av_frame_free(&s->dropped);
    }
    s->f.shortened = s->h.gaps.total;
    return ff_cuda_filter_release(ctx, order->nb_sent);
}

/// Gives the oldest undecided frame its events, and does what the gate says.
static int decide(AVFilterContext *ctx, const MotionFigures *figures, const Transition *cut)
{
    FrameDiffCUDAContext *s = ctx->priv;
    AVFrame *frame          = s->f.held[s->f.nb_held - s->meter.nb_pending - s->shots.count - 1];
    EventNews news          = {0};
    GateOrder order;
    int ret = 0;

    if (figures->is_measured) {
        if (cut->is_cut)
            ff_cuda_report_cut(&s->report, frame, figures, cut);
        news = ff_cuda_events_step(&s->h.events, figures);
        ff_cuda_report_motion(&s->report, frame, &news, &s->h.events.event);
        ret = ff_cuda_stats_write(ctx, &s->h.stats, frame, figures->number);
    }
    if (ret < 0 ||
        (ret = ff_cuda_gate_step(&s->h.gate, &order, figures, &s->h.events.event, news.has_started, cut->is_cut)) < 0)
        return ret;
    if (order.is_cut_short)
        ff_cuda_warn_once(ctx, &s->f.warnings, "pre_roll is cut short, to hold at most 2 GiB and 10,000 frames.");
    drop_frames(ctx, order.nb_dropped);
    return send_frames(ctx, &order);
}

static int decide_what_is_known(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    MotionFigures figures;
    Transition cut;
    int ret = 0;

    while (ret >= 0 && ff_cuda_shots_next(&s->shots, &figures, &cut))
        ret = decide(ctx, &figures, &cut);
    if (s->shots.is_cut_short)
        ff_cuda_warn_once(ctx, &s->f.warnings,
                          "Long transitions may be missed, since at most 2 GiB and 10,000 frames wait for them.");
    return ret;
}

static void report_freeze(FrameDiffCUDAContext *s, AVFrame *frame, const MotionFigures *figures)
{
    const FreezeNews news = ff_cuda_freezes_step(&s->h.freezes, figures);

    ff_cuda_report_freeze(&s->report, frame, &news);
}

/// Waits for the batch's figures, and takes its frames on from there.
static int read_batch(AVFilterContext *ctx, const MeterJob *newest)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    MotionMeter *m          = &s->meter;
    int ret                 = 0;

    while (m->nb_pending && ret >= 0) {
        AVFrame *frame = f->held[f->nb_held - m->nb_pending];
        MotionFigures figures;

        if ((ret = ff_cuda_meter_read(&f->dev, m, newest, &figures)) < 0)
            break;
        if (figures.is_measured) {
            ff_cuda_report_figures(&s->report, frame, &figures, m->max_regions ? &m->regions : NULL);
            report_freeze(s, frame, &figures);
            if (figures.has_relearned)
                ff_cuda_set_key(&f->keys, frame, "relearned", "1");
            ff_cuda_fail(&f->dev, ff_cuda_stamp_new(frame, CUDA_REGIONS, ctx->name));
        }
        if ((ret = ff_cuda_shots_add(&f->dev, &s->shots, &figures)) >= 0)
            ret = decide_what_is_known(ctx);
    }
    return ret;
}

static int catch_up(AVFilterContext *ctx)
{
    ff_cuda_join(&((CUDAFilter *)ctx->priv)->dev);
    return read_batch(ctx, NULL);
}

static int drain(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;
    int ret                 = catch_up(ctx);

    if (ret < 0)
        return ret;
    ff_cuda_shots_end(&s->shots);
    if ((ret = decide_what_is_known(ctx)) >= 0)
        drop_frames(ctx, ff_cuda_gate_clear(&s->h.gate));
    return ret;
}

static void end_event(FrameDiffCUDAContext *s)
{
    const EventNews news = ff_cuda_events_end(&s->h.events);

    ff_cuda_report_motion(&s->report, NULL, &news, NULL);
}

/// What is still going on ends with the last frame. That frame goes on, so that the clip keeps its length.
static int end(AVFilterContext *ctx, int is_whole)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const FreezeNews freeze = ff_cuda_freezes_end(&s->h.freezes);

    end_event(s);
    ff_cuda_report_freeze(&s->report, NULL, &freeze);
    if (is_whole)
        FFSWAP(AVFrame *, s->dropped, s->f.out_frame);
    av_frame_unref(s->meter.previous_frame);
    av_frame_unref(s->meter.older_frame);
    return 0;
}

static MotionFigures start_figures(AVFilterContext *ctx, const AVFrame *in)
{
    const FrameDiffCUDAContext *s = ctx->priv;
    const MotionFigures *latest   = &s->h.latest;

    return (MotionFigures){
        .time     = ff_cuda_input_time(ctx, in, latest->time + latest->duration),
        .duration = ff_cuda_input_duration(ctx, in),
        .number   = latest->number,
        .is_first = !s->has_started || ctx->is_disabled,
    };
}

static void draw_zones(AVFilterContext *ctx, const AVFrame *in)
{
    FrameDiffCUDAContext *s = ctx->priv;
    const CUDAZones *z      = &s->zones;

    ff_cuda_framediff_watch(&s->f.dev, &s->meter.framediff, &s->f.in[0], z);
    s->zones_changed = 0;
    if (!z->watch.count && !z->ignore.count)
        return;
    if (!s->h.zones_width) {
        s->h.zones_width  = in->width;
        s->h.zones_height = in->height;
    }
    if (ff_cuda_orientation_of(in))
        ff_cuda_warn_once(
            ctx, &s->f.warnings,
            "The video has rotation metadata, so zones for the upright picture will miss. Put convert_cuda first.");
    if ((in->width != s->h.zones_width || in->height != s->h.zones_height) &&
        (ff_cuda_polygons_have_pixels(&z->watch) || ff_cuda_polygons_have_pixels(&z->ignore)))
        ff_cuda_warn_once(ctx, &s->f.warnings,
                          "The video has changed size, so zones in pixels will miss. Put convert_cuda first.");
}

static int restart(AVFilterContext *ctx, const MeterJob *job, const AVFrame *scene)
{
    FrameDiffCUDAContext *s = ctx->priv;

    ff_cuda_meter_restart(&s->f.dev, &s->meter, job, s->h.latest.time);
    av_frame_free(&s->dropped);
    ff_cuda_shots_restart(&s->shots);
    s->has_started = 1;
    if (!s->empty_scene || ctx->is_disabled)
        return 0;
    if (scene && scene->width == job->frame->width && scene->height == job->frame->height)
        return ff_cuda_model_start(&s->f.dev, &s->meter.model, &s->f.in[1], scene, 1);
    av_log(ctx, AV_LOG_WARNING, "The empty scene comes after the first frame, or has another size, and is not used.\n");
    return 0;
}

static int prepare_output(AVFilterContext *ctx, MeterJob *job)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    const int ret           = ff_cuda_filter_output(ctx, job->frame);

    if (ret < 0 || s->meter.output == OUTPUT_SOURCE)
        return ret;
    if (s->meter.output == OUTPUT_OVERLAY)
        return ff_cuda_colour_samples(ctx, job->tint, s->color, &f->out, job->frame);
    f->out_frame->color_range = f->out.is_rgb ? AVCOL_RANGE_JPEG : ctx->outputs[0]->color_range;
    job->is_full_range        = f->out_frame->color_range == AVCOL_RANGE_JPEG;
    return av_dict_set(&f->out_frame->metadata, CUDA_LAB_KEY, NULL, 0);
}

/// Adds a frame to the batch, and reads that unless the frame waits.
static int measure(AVFilterContext *ctx, const MeterJob *job, int waits)
{
    FrameDiffCUDAContext *s      = ctx->priv;
    CUDADevice *dev              = &s->f.dev;
    MotionMeter *m               = &s->meter;
    const MotionFigures *figures = &s->h.latest;
    int ret;

    if ((ret = ff_cuda_filter_hold(ctx)) < 0 || (ret = ff_cuda_meter_measure(dev, m, job, figures, waits)) < 0 ||
        (ret = ff_cuda_shots_see(dev, &s->shots, figures->time, job->frame, job->image,
                                 m->ref == REF_INPUT ? NULL : &m->previous, waits)) < 0 ||
        (!waits && (ret = read_batch(ctx, job)) < 0))
        return ret;
    if (figures->is_measured)
        ff_cuda_meter_advance(dev, m, job);
    return ff_cuda_filter_detach(ctx, job->frame);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    FrameDiffCUDAContext *s = ctx->priv;
    CUDAFilter *f           = &s->f;
    MotionMeter *m          = &s->meter;
    MotionFigures *figures  = &s->h.latest;
    MeterJob job            = {&f->in[0], in, &f->in[!!second], &f->out}; // without a partner, it is its own
    int waits, ret;

    *figures = start_figures(ctx, in);
    if (ctx->is_disabled) {
        end_event(s);
        report_freeze(s, f->out_frame, figures);
        f->out_frame->pts = ff_cuda_gaps_close(&s->h.gaps, f->out_frame->pts);
        f->shortened      = s->h.gaps.total;
        return restart(ctx, &job, NULL);
    }
    if ((second && m->ref == REF_INPUT && (ret = check_formats(ctx)) < 0) || (ret = prepare_output(ctx, &job)) < 0)
        return ret;
    if (s->zones_changed)
        draw_zones(ctx, in);
    if (second && (m->ref == REF_INPUT || f->nb_taken == 1))
        ff_cuda_warn_of_mismatch(ctx, in, second);
    if (figures->is_first && (ret = restart(ctx, &job, second)) < 0)
        return ret;
    figures->is_measured = m->ref != REF_INPUT || second;
    figures->number += figures->is_measured;
    waits = ff_cuda_batch_has_time(ctx, &s->batch, m->nb_pending, in) && ff_cuda_meter_may_wait(m, figures);
    if (!waits && !m->nb_pending)
        return measure(ctx, &job, 0);
    ff_cuda_branch(&f->dev);
    ret = measure(ctx, &job, waits);
    ff_cuda_end_branch(&f->dev);
    // A frame that does not wait may go on now, and a staged one gives way to the next.
    if (!waits || job.image->plane[0].data != in->data[0])
        ff_cuda_join(&f->dev);
    return ret;
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure     = configure,
                                      .filter        = filter,
                                      .drain         = drain,
                                      .catch_up      = catch_up,
                                      .end           = end,
                                      .update        = update,
                                      .inherit       = inherit,
                                      .sees_disabled = 1};
    FrameDiffCUDAContext *s        = ctx->priv;
    MotionMeter *m                 = &s->meter;
    const int is_plain             = m->output == OUTPUT_DIFF && (m->ref == REF_PREVIOUS || m->ref == REF_INPUT);

    if (s->empty_scene && m->ref != REF_MODEL) {
        av_log(ctx, AV_LOG_ERROR, "empty_scene needs ref=model.\n");
        return AVERROR(EINVAL);
    }
    if (s->finds_transitions && m->ref == REF_INPUT) {
        av_log(ctx, AV_LOG_ERROR, "transitions needs one input: ref=input finds no cuts.\n");
        return AVERROR(EINVAL);
    }
    if (ff_cuda_report_check_name(ctx, s->name) < 0)
        return AVERROR(EINVAL);
    if (m->max_regions < 0)
        m->max_regions = is_plain ? 0 : DEFAULT_REGIONS;
    if (m->ref == REF_MODEL && m->output == OUTPUT_DIFF)
        m->output = OUTPUT_MASK;
    m->watched       = &s->zones.watch;
    s->f.finds_boxes = 1;
    s->h.gate.drops |= s->h.gate.pre_roll || s->h.gate.post_roll || s->closes_gaps;
    if (!(m->previous_frame = av_frame_alloc()) || !(m->older_frame = av_frame_alloc()) ||
        ff_cuda_gate_init(&s->h.gate) < 0 ||
        (s->finds_transitions && !(s->shots.transitions = av_mallocz(sizeof(*s->shots.transitions)))))
        return AVERROR(ENOMEM);
    return ff_cuda_filter_init(ctx, &ops, m->ref == REF_INPUT ? "reference" : s->empty_scene ? "scene" : NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    FrameDiffCUDAContext *s = ctx->priv;

    ff_cuda_filter_uninit(ctx);
    ff_cuda_stats_close(&s->h.stats);
    ff_cuda_stats_close(&s->h.events_file);
    ff_cuda_gate_uninit(&s->h.gate);
    ff_cuda_shots_uninit(&s->shots);
    av_frame_free(&s->meter.previous_frame);
    av_frame_free(&s->meter.older_frame);
    av_frame_free(&s->dropped);
}

/// A mask has full range, unless what follows takes none, as overlay_cuda on ordinary video.
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const FrameDiffCUDAContext *s = ctx->priv;
    int range                     = s->meter.output == OUTPUT_DIFF ? AVCOL_RANGE_JPEG : CUDA_AS_INPUT;

    if (s->meter.output == OUTPUT_MASK) {
        if (ff_cuda_must_wait(ctx))
            return AVERROR(EAGAIN);
        range = ff_cuda_agree(ctx->outputs[0]->outcfg.color_ranges, AVCOL_RANGE_JPEG);
    }
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, range);
}

// clang-format off
#define OFFSET(x) offsetof(FrameDiffCUDAContext, x)
static const AVOption framediff_cuda_options[] = {
    { "ref", "what each frame is compared with", OFFSET(meter.ref), AV_OPT_TYPE_INT, { .i64 = REF_PREVIOUS }, 0, REF_MODEL, CUDA_OPTION, .unit = "ref" },
        CUDA_CHOICE("ref", "previous",   "the frame before",                       REF_PREVIOUS),
        CUDA_CHOICE("ref", "input",      "a second CUDA input",                    REF_INPUT),
        CUDA_CHOICE("ref", "background", "a running average",                      REF_BACKGROUND),
        CUDA_CHOICE("ref", "held",       "the last frame that counted as changed", REF_HELD),
    CUDA_CHOICE("ref", "model",      "a background that learns; for cameras",  REF_MODEL),
    { "output", "what the frames show", OFFSET(meter.output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_DIFF }, 0, OUTPUT_OVERLAY, CUDA_OPTION, .unit = "output" },
        CUDA_CHOICE("output", "diff",    "the differences, not thresholded; with ref=model, the mask", OUTPUT_DIFF),
        CUDA_CHOICE("output", "mask",    "white where a pixel has changed",  OUTPUT_MASK),
        CUDA_CHOICE("output", "source",  "the input, untouched",             OUTPUT_SOURCE),
        CUDA_CHOICE("output", "overlay", "the input with changes tinted",    OUTPUT_OVERLAY),
    { "threshold",   "a sample has changed when its difference is above this, of 255 at any depth; with ref=model it scales the model's own", OFFSET(meter.framediff.threshold), AV_OPT_TYPE_INT, { .i64 = METER_THRESHOLD }, 0, 255, CUDA_COMMAND },
    { "erode",       "radius of a square minimum, which removes specks", OFFSET(meter.framediff.erode),  AV_OPT_TYPE_INT, { .i64 = 0 }, 0, TILE_MAX_HALO, CUDA_COMMAND },
    { "dilate",      "radius of a square maximum, taken after that; -1 for 1, or 0 with ref=model", OFFSET(dilate), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, TILE_MAX_HALO, CUDA_COMMAND },
    { "planes",      "bit mask of the components compared (Y or R is 1, alpha is 8); -1 for luma, or R, G and B", OFFSET(planes), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 15, CUDA_OPTION },
    { "rate",        "how much of the way the background follows each frame", OFFSET(meter.rate), AV_OPT_TYPE_DOUBLE, { .dbl = 0.02 }, 0, 1, CUDA_COMMAND },
    { "min_changed", "fraction of the pixels above which a frame has motion; -1 for 0.001, or 0 with ref=model", OFFSET(meter.min_changed), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1, CUDA_COMMAND },
    { "ignore",      "areas left out of masks and totals, joined by |: X Y for each corner, or WxH+X+Y", OFFSET(ignore), AV_OPT_TYPE_STRING, .flags = CUDA_COMMAND },
    { "drop",        "drop the frames without motion", OFFSET(h.gate.drops), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "relearn",     "fraction of changed pixels above which the background starts again; 1 for never", OFFSET(meter.relearn), AV_OPT_TYPE_DOUBLE, { .dbl = 0.4 }, 0, 1, CUDA_COMMAND },
    { "max_regions", "most regions listed; -1 for 16, or for none with output=diff and ref=previous or input", OFFSET(meter.max_regions), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, LABEL_MAX_REGIONS, CUDA_OPTION },
    { "min_area",    "regions of fewer pixels are not listed, and are no motion", OFFSET(meter.min_area), AV_OPT_TYPE_INT, { .i64 = 1 }, 1, INT_MAX, CUDA_COMMAND },
    { "color",       "tint of the overlay", OFFSET(color), AV_OPT_TYPE_COLOR, { .str = "red" }, .flags = CUDA_OPTION },
    { "noise",       "mean difference, of 1, up to which a frame is frozen", OFFSET(meter.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "n",           "same as noise", OFFSET(meter.noise), AV_OPT_TYPE_DOUBLE, { .dbl = 0.001 }, 0, 1, CUDA_COMMAND },
    { "duration",    "shortest freeze that is reported", OFFSET(h.freezes.least_duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "d",           "same as duration", OFFSET(h.freezes.least_duration), AV_OPT_TYPE_DURATION, { .i64 = 2000000 }, 0, INT64_MAX, CUDA_COMMAND },
    { "stats_file",  "file that gets a line for each frame; - is the standard output", OFFSET(h.stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "events_file", "file that gets a line of JSON for each motion event, freeze and cut; - is the standard output", OFFSET(h.events_file.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "watch",       "the only areas that count, written like ignore", OFFSET(watch), AV_OPT_TYPE_STRING, .flags = CUDA_COMMAND },
    { "min_duration", "shortest motion event; -1 for 0, or 0.2 s with ref=model", OFFSET(least_duration), AV_OPT_TYPE_DURATION, { .i64 = -AV_TIME_BASE }, -AV_TIME_BASE, 3600LL * AV_TIME_BASE, CUDA_COMMAND },
    { "gap",         "time without motion that ends an event", OFFSET(h.events.gap), AV_OPT_TYPE_DURATION, { .i64 = AV_TIME_BASE }, 0, INT64_MAX, CUDA_COMMAND },
    { "pre_roll",    "time before motion that is not dropped; sets drop", OFFSET(h.gate.pre_roll), AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, 3600LL * AV_TIME_BASE, CUDA_OPTION },
    { "post_roll",   "time after motion that is not dropped; sets drop", OFFSET(h.gate.post_roll), AV_OPT_TYPE_DURATION, { .i64 = 0 }, 0, INT64_MAX, CUDA_OPTION },
    { "shadows",     "with ref=model, count shadows as motion", OFFSET(meter.model.shadows), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "empty_scene", "with ref=model, start from a picture on a second input", OFFSET(empty_scene), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "cut_ratio",   "how many times as much a cut differs as any of its neighbours; 0 finds none, and delays no frame", OFFSET(shots.cuts.ratio), AV_OPT_TYPE_DOUBLE, { .dbl = CUT_USUAL_RATIO }, 0, 100, CUDA_OPTION },
    { "key_frames",  "mark only these as key frames, for -force_key_frames source", OFFSET(h.gate.key_frames), AV_OPT_TYPE_FLAGS, { .i64 = 0 }, 0, KEY_AT_CUTS | KEY_AT_EVENTS, CUDA_OPTION, .unit = "key_frames" },
    CUDA_CHOICE("key_frames", "cuts",   "each cut",                                          KEY_AT_CUTS),
    CUDA_CHOICE("key_frames", "events", "the start of each motion event, or of its pre_roll", KEY_AT_EVENTS),
    { "close_gaps",  "take the time of dropped frames out of the timestamps; sets drop", OFFSET(closes_gaps), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "live",        "append to events_file, give each line the time of day, and tell of motion as it starts", OFFSET(h.events_file.appends), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "name",        "the camera's name, for each line of events_file", OFFSET(name), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "interval",    "with live, how often motion that goes on is told of; 0 for never", OFFSET(h.events.interval), AV_OPT_TYPE_DURATION, { .i64 = 60 * AV_TIME_BASE }, 0, INT64_MAX, CUDA_COMMAND },
    CUDA_PAIRING_OPTIONS,
    { "transitions", "also find fades, dissolves and wipes, for which frames wait 3.5 s", OFFSET(finds_transitions), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "batch",       "with ref=previous or model, frames whose figures are fetched at once: faster on a busy card, but later; 0 chooses, and 1 adds no delay", OFFSET(batch.size), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, CUDA_MAX_BATCH, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(framediff_cuda);

const FFFilter ff_vf_framediff_cuda = {
    CUDA_FILTER(framediff_cuda, FrameDiffCUDAContext, "Find motion, duplicates, freezes and cuts in CUDA frames.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = uninit,
};
// clang-format on
