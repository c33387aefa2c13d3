/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * redact_cuda: hides boxes, polygons and masks in CUDA frames. When in doubt, it fails.
 */

#include <float.h>

#include "blur/audit.h"
#include "blur/outliner.h"
#include "colour/yuv.h"
#include "core/orientation.h"
#include "graph/boxes.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "regions/box_list.h"
#include "regions/carried.h"
#include "video.h"

#define DEFAULT_MARGIN 0.15 ///< detectors' boxes are tight, and leave out hair and chin
#define DEFAULT_HOLD   3    ///< frames; a detector finds someone a little after they appear
#define MODE_OUTLINE   (REDACT_FILL + 1)

enum { ORIENTATION_UPRIGHT, ORIENTATION_STORED, ORIENTATION_STRETCHED };

/// What outlives a rebuild of the graph.
typedef struct History {
    CUDABoxList list;
    CUDATracks carried;
    CUDAAudit audit;
    int width, height; ///< of the first frame
    int has_report, has_detections, has_chosen;
} History;

typedef struct RedactCUDAContext {
    CUDAFilter f;

    char *polygon, *trusted;
    CUDABoxChoice choice;
    int carried, mask, hold, orientation;
    int boxes_size[2];
    int *spared;
    unsigned nb_spared;
    uint8_t color[4];
    CUDAStatsFile audit_file;
    CUDAOutliner outliner;
    CUDARedactor redactor;
    History h;

    int carried_by_default, is_audited;
    int64_t number; ///< of the current frame, among the boxes that are being added
    int is_checked[CUDA_NB_BOX_KINDS];
    CUDAPolygons polygons;
} RedactCUDAContext;

/// Whether the user gives places in the picture, which do not move with it.
static int has_places(const RedactCUDAContext *s)
{
    return s->h.list.path || s->polygons.count;
}

/// Of the picture that the file's boxes are for; 0 if it is not stated.
static const int *listed_size(const RedactCUDAContext *s)
{
    return s->h.list.notes.size[0] ? s->h.list.notes.size : s->boxes_size;
}

/// Whether any places are in pixels of a picture whose size is not stated.
static int has_pixels(const RedactCUDAContext *s)
{
    return (s->h.list.path && !s->h.list.are_fractions && !listed_size(s)[0]) ||
           (!s->boxes_size[0] && ff_cuda_polygons_have_pixels(&s->polygons));
}

/// A file that states its size is for this video, at most scaled.
static int check_noted_size(AVFilterContext *ctx, int width, int height)
{
    const RedactCUDAContext *s = ctx->priv;
    const int *noted           = s->h.list.notes.size;
    const double aspect        = (double)noted[0] / noted[1];

    if (s->boxes_size[0] && (s->boxes_size[0] != noted[0] || s->boxes_size[1] != noted[1])) {
        width  = s->boxes_size[0];
        height = s->boxes_size[1];
    } else if (ff_cuda_same_aspect(aspect, (double)width / height) ||
               ff_cuda_same_aspect(aspect,
                                   ff_cuda_display_aspect(width, height, ctx->inputs[0]->sample_aspect_ratio))) {
        return 0;
    }
    av_log(ctx, AV_LOG_ERROR,
           "%s is for an upright picture of %dx%d, and not for %dx%d. Give both passes the same clip and the same "
           "filters before, starting with convert_cuda.\n",
           s->h.list.path, noted[0], noted[1], width, height);
    return AVERROR(EINVAL);
}

static int check_places(AVFilterContext *ctx, int width, int height)
{
    RedactCUDAContext *s = ctx->priv;
    const int is_first   = !s->h.width;
    const int *stated;
    int ret;

    if (is_first) {
        s->h.width  = width;
        s->h.height = height;
        if (s->h.list.path &&
            (ret = ff_cuda_box_list_load(ctx, &s->h.list, &s->choice, s->carried, !s->redactor.invert)) < 0)
            return ret;
    }
    stated = listed_size(s);
    if ((s->h.list.notes.size[0] && (ret = check_noted_size(ctx, width, height)) < 0) ||
        (is_first && (ret = ff_cuda_box_list_check_places(ctx, &s->h.list, stated[0] ? stated[0] : width,
                                                          stated[0] ? stated[1] : height)) < 0))
        return ret;
    if (has_pixels(s) && (width != s->h.width || height != s->h.height)) {
        av_log(ctx, AV_LOG_ERROR,
               "The picture changed from %dx%d to %dx%d, and boxes or polygons in pixels might mean either. "
               "Give boxes_size, or put convert_cuda before this filter, which keeps the first size.\n",
               s->h.width, s->h.height, width, height);
        return AVERROR(EINVAL);
    }
    if (stated[0])
        return ff_cuda_check_scaled(ctx, stated[0], stated[1], s->trusted);
    return ff_cuda_check_unstated(ctx, has_pixels(s) && s->orientation != ORIENTATION_STRETCHED && !s->f.nb_taken,
                                  s->trusted);
}

static int configure(AVFilterContext *ctx)
{
    RedactCUDAContext *s = ctx->priv;
    const CUDAImage *in  = &s->f.in[0];
    int ret;

    s->f.out_format = CUDA_PASS_THROUGH;
    if (s->redactor.mode == MODE_OUTLINE)
        ff_cuda_warn_once(ctx, &s->f.warnings, "mode=outline hides nothing. Its output is for review only.");
    memset(s->is_checked, 0, sizeof(s->is_checked));
    if (((has_places(s) || s->mask) && s->orientation == ORIENTATION_STORED &&
         (ret = ff_cuda_check_stored(ctx, s->trusted)) < 0) ||
        (has_places(s) && (ret = check_places(ctx, in->plane[0].width, in->plane[0].height)) < 0) ||
        (s->carried && (ret = ff_cuda_check_producer(ctx, s->trusted)) < 0) ||
        (ret = ff_cuda_stats_open(ctx, &s->audit_file)) < 0)
        return ret;
    return ff_cuda_redactor_configure(&s->f.dev, &s->redactor, in, &s->polygons, s->mask);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    RedactCUDAContext *s = ctx->priv, *before = old->priv;

    FFSWAP(History, s->h, before->h);
    ff_cuda_stats_inherit(&s->audit_file, &before->audit_file);
    s->is_audited      = before->is_audited;
    before->is_audited = 1;
    return 0;
}

static BoxTiming find_timing(const AVFilterContext *ctx, const AVFrame *in)
{
    const RedactCUDAContext *s = ctx->priv;
    BoxTiming t                = {.is_chunk = ff_cuda_is_chunk(in)};
    int has_new_times          = 0;

    for (const AVFilterLink *link = ctx->inputs[0]; ff_cuda_upstream(link); link = ff_cuda_upstream(link)) {
        const unsigned altered = ~ff_cuda_kept_by(link, s->trusted);
        const int skips = !!(altered & CUDA_KEEPS_FRAMES), retimes = !!(altered & CUDA_KEEPS_TIMES);

        has_new_times |= retimes;
        t.may_skip |= skips;
        t.may_retime |= skips && has_new_times;
        t.is_explained |= skips && (!retimes || ff_cuda_filter_of(link->src));
        t.may_cut_start |= altered & CUDA_KEEPS_START && (!retimes || ff_cuda_filter_of(link->src));
        t.is_cut_by_user |= altered & CUDA_KEEPS_END && !skips;
    }
    return t;
}

static int is_spared(const RedactCUDAContext *s, int id)
{
    for (unsigned i = 0; i < s->nb_spared; i++)
        if (s->spared[i] == id)
            return 1;
    return 0;
}

/// Takes a box in pixels: the current frame's own, or one that is held.
static int add_box(RedactCUDAContext *s, CUDASighting box)
{
    const int spares = is_spared(s, box.id), is_own = box.frame == s->number;
    double bounds[4];
    int ret;

    if (s->redactor.invert && box.is_inferred)
        return 0;
    if (is_own && (s->audit_file.path || spares) && (ret = ff_cuda_audit_box(&s->h.audit, &box, spares)) < 0)
        return ret;
    if (s->redactor.mode != MODE_OUTLINE)
        return spares ? 0 : ff_cuda_redactor_add(s->f.dev.log, &s->redactor, box.box);
    ff_cuda_redactor_grow(&s->redactor, box.box, bounds);
    for (int i = 0; i < 4; i++)
        box.box[i] = bounds[i];
    return is_own ? ff_cuda_tracks_add(&s->outliner.boxes[spares], box) : 0;
}

static int add_listed_box(void *opaque, const CUDASighting *listed)
{
    RedactCUDAContext *s = opaque;
    const int size[2]    = {s->f.in[0].plane[0].width, s->f.in[0].plane[0].height};
    CUDASighting box     = *listed;

    for (int i = 0; i < 4; i++) {
        const int whole = s->h.list.are_fractions ? 1 : listed_size(s)[i & 1];

        // A fraction has few digits, and is not to spill into the next pixel by its rounding.
        if (whole)
            box.box[i] = rint(64.0 * box.box[i] * size[i & 1] / whole) / 64;
    }
    return add_box(s, box);
}

/// With invert a box is a window, so it opens only where it was seen.
static int add_listed(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDABoxList *l       = &s->h.list;
    const int hold       = s->hold + (s->redactor.invert ? 0 : l->frame_step - 1);
    int ret;

    if (!l->is_numbering)
        l->timing = find_timing(ctx, in);
    ret       = ff_cuda_box_list_number(ctx, l, s->h.audit.time, count);
    s->number = l->number;
    if (ret >= 0 && !s->redactor.invert)
        ret = ff_cuda_tracks_bridge(&l->tracks, l->number, add_listed_box, s);
    for (int i = ff_cuda_tracks_find(&l->tracks, l->number - hold);
         ret >= 0 && i < l->tracks.count && l->tracks.at[i].frame <= l->number + hold; i++)
        ret = add_listed_box(s, &l->tracks.at[i]);
    return ret;
}

static int check_stamp(AVFilterContext *ctx, const AVFrame *in, enum CUDABoxKind kind)
{
    RedactCUDAContext *s = ctx->priv;
    CUDAStamp stamp;
    const int is_stamped = ff_cuda_stamp_read(&stamp, in, kind);
    const int ret = s->is_checked[kind] ? 0 : ff_cuda_check_since(ctx, is_stamped ? stamp.producer : NULL, s->trusted);

    s->is_checked[kind] = ret >= 0;
    if (ret < 0 || !is_stamped || ff_cuda_stamp_fits(&stamp, in))
        return ret;
    av_log(ctx, AV_LOG_ERROR,
           "The boxes of %s are for a picture that has since been cropped, scaled or rotated without them. "
           "Do that with convert_cuda, or before the boxes are found, or after this filter.\n",
           stamp.producer);
    return AVERROR(EINVAL);
}

static int add_carried(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDATracks *t        = &s->h.carried;
    const int number     = count % INT_MAX;
    int ret;

    for (int kind = 0; kind < CUDA_NB_BOX_KINDS; kind++) {
        if (!ff_cuda_carries(in, kind))
            continue;
        s->h.has_report = 1;
        if ((ret = check_stamp(ctx, in, kind)) < 0)
            return ret;
    }
    s->number = number;
    ff_cuda_tracks_forget(t, number ? number - s->hold : INT_MAX);
    ret = ff_cuda_carried_boxes(ctx, t, &s->choice, in, number);
    s->h.has_detections |= ret > 0;
    s->h.has_chosen |= t->count > 0;
    for (int i = 0; ret >= 0 && i < t->count; i++)
        ret = add_box(s, t->at[i]);
    return ret;
}

static int take_mask(AVFilterContext *ctx, const AVFrame *in, const AVFrame *mask)
{
    RedactCUDAContext *s   = ctx->priv;
    const CUDAImage *image = &s->f.in[1];
    CUDACodeRange range;

    if (!mask || ff_cuda_pairing_is_stale(&s->f.pairing) || image->plane[0].width != s->f.in[0].plane[0].width ||
        image->plane[0].height != s->f.in[0].plane[0].height) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame has no mask of its size. The mask must start no later than the video, and last as long.\n");
        return AVERROR(EINVAL);
    }
    if (ff_cuda_orientation_of(mask) != ff_cuda_orientation_of(in) &&
        (s->orientation != ORIENTATION_STORED || ff_cuda_orientation_of(mask))) {
        av_log(ctx, AV_LOG_ERROR,
               "The video and the mask differ in their rotation metadata. Put convert_cuda on both; "
               "or, if the mask is for the picture as it is stored, give orientation=stored.\n");
        return AVERROR(EINVAL);
    }
    range = ff_cuda_code_range(image, mask, 0);
    ff_cuda_redactor_mask(&s->f.dev, &s->redactor, image, range.zero + range.span / 4);
    return 0;
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    RedactCUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    const int64_t count  = f->nb_taken - 1;
    int fill[4]          = {[3] = (1 << f->in[0].depth) - 1}, ret;

    if (has_places(s) && s->orientation != ORIENTATION_STORED && ff_cuda_orientation_of(in)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The video has rotation metadata, so the boxes might mean either way. If they are for the upright picture, put convert_cuda before this filter; else give orientation=stored.\n");
        return AVERROR(EINVAL);
    }
    if (ff_cuda_has_notes(&s->h.list.notes) && ff_cuda_orientation_of(in)) {
        av_log(ctx, AV_LOG_ERROR, "%s is for the upright picture. Put convert_cuda before this filter.\n",
               s->h.list.path);
        return AVERROR(EINVAL);
    }
    s->h.audit.nb_frames = f->nb_taken;
    s->h.audit.time      = TS2T(in->pts, ctx->inputs[0]->time_base);
    ff_cuda_redactor_start(&s->redactor);
    if ((s->h.list.path && (ret = add_listed(ctx, in, count)) < 0) ||
        (s->carried && (ret = add_carried(ctx, in, count)) < 0) || (s->mask && (ret = take_mask(ctx, in, second)) < 0))
        return ret;
    if (!s->redactor.nb_shapes && !s->outliner.boxes[0].count && !s->outliner.boxes[1].count)
        return ff_cuda_filter_output(ctx, in);
    s->h.audit.nb_changed++;
    if ((s->redactor.mode == REDACT_FILL && (ret = ff_cuda_colour_samples(ctx, fill, s->color, &f->in[0], in)) < 0) ||
        (ret = ff_cuda_filter_new_output(ctx, in)) < 0)
        return ret;
    if (s->redactor.mode == MODE_OUTLINE)
        return ff_cuda_outline(&f->dev, &s->outliner, &f->out, &f->in[0], in);
    ff_cuda_redact(&f->dev, &s->redactor, &f->out, &f->in[0], fill);
    return 0;
}

static int check_outcome(AVFilterContext *ctx, int is_whole)
{
    const RedactCUDAContext *s = ctx->priv;

    if (ctx->enable_str || !s->f.nb_taken)
        return 0;
    if (!s->carried_by_default || (s->h.has_report && s->h.has_chosen >= s->h.has_detections))
        return is_whole ? ff_cuda_box_list_end(ctx, &s->h.list) : 0;
    av_log(ctx, AV_LOG_ERROR, "Nothing was hidden, since %s. If there may be nothing to hide, give carried=1.\n",
           s->h.has_report
               ? "min_confidence and classes left out every detection"
               : "no frame carried boxes. Give boxes_file or polygon, or put a detector or framediff_cuda first");
    return AVERROR(EINVAL);
}

static int write_audit(AVFilterContext *ctx, int is_finished)
{
    RedactCUDAContext *s = ctx->priv;
    int ret              = ff_cuda_stats_open(ctx, &s->audit_file);
    AVBPrint text;

    s->is_audited = 1;
    if (!s->audit_file.file)
        return ret;
    s->h.audit.nb_frames = s->f.nb_taken;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    if ((ret = ff_cuda_audit_print(&s->h.audit, &text, s, is_finished, s->redactor.mode != MODE_OUTLINE)) >= 0)
        fputs(text.str, s->audit_file.file);
    av_bprint_finalize(&text, NULL);
    return ret < 0 ? ret : ff_cuda_stats_flush(ctx, &s->audit_file);
}

static int end(AVFilterContext *ctx, int is_whole)
{
    const RedactCUDAContext *s = ctx->priv;
    const int outcome = check_outcome(ctx, is_whole), ret = write_audit(ctx, outcome >= 0);

    for (unsigned i = 0; i < s->nb_spared; i++)
        if (!ff_cuda_audit_has(&s->h.audit, s->spared[i]))
            av_log(ctx, AV_LOG_WARNING, "spare names the track %d, which no frame had.\n", s->spared[i]);
    return FFMIN(outcome, ret);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .end = end, .inherit = inherit};
    RedactCUDAContext *s           = ctx->priv;
    const int ret                  = ff_cuda_polygons_parse(ctx, &s->polygons, s->polygon);

    if (s->redactor.mode == MODE_OUTLINE && (s->polygon || s->mask || s->redactor.invert)) {
        av_log(ctx, AV_LOG_ERROR, "mode=outline draws boxes. It takes no polygon, mask or invert.\n");
        return AVERROR(EINVAL);
    }
    if (s->nb_spared && s->redactor.invert) {
        av_log(ctx, AV_LOG_ERROR, "With invert every box stays visible, so spare has no meaning.\n");
        return AVERROR(EINVAL);
    }
    if (s->boxes_size[0])
        ff_cuda_polygons_to_percent(&s->polygons, s->boxes_size[0], s->boxes_size[1]);
    if (s->carried < 0)
        s->carried = s->carried_by_default = !has_places(s) && !s->mask;
    // What hides more in a box would show more around an inverted one.
    if (s->redactor.margin < 0)
        s->redactor.margin = s->redactor.invert ? 0 : DEFAULT_MARGIN;
    if (s->hold < 0)
        s->hold = s->redactor.invert ? 0 : DEFAULT_HOLD;
    return ret < 0 ? ret : ff_cuda_filter_init(ctx, &ops, s->mask ? "mask" : NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    RedactCUDAContext *s = ctx->priv;

    // A job that fails must not leave an earlier run's record.
    if (!s->is_audited && (s->audit_file.file || ff_cuda_stats_is_stored(&s->audit_file)))
        write_audit(ctx, 0);
    ff_cuda_stats_close(&s->audit_file);
    ff_cuda_filter_uninit(ctx);
    ff_cuda_audit_free(&s->h.audit);
    ff_cuda_outliner_uninit(&s->outliner);
    ff_cuda_redactor_uninit(&s->redactor);
    ff_cuda_tracks_free(&s->h.list.tracks);
    ff_cuda_tracks_free(&s->h.carried);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(RedactCUDAContext, x)
static const AVOption redact_cuda_options[] = {
    { "boxes_file", "boxes in MOT's form, or in YOLO's if the name has %d", OFFSET(h.list.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "polygon", "fixed areas, joined by |: X Y for each corner, or WxH+X+Y", OFFSET(polygon), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "mask", "take a second input, and hide where that is bright", OFFSET(mask), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "carried", "hide the detections and motion regions in frames' side data and metadata; auto if nothing else is named", OFFSET(carried), AV_OPT_TYPE_BOOL, { .i64 = -1 }, -1, 1, CUDA_OPTION },
    { "invert", "hide all but those", OFFSET(redactor.invert), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "min_confidence", "leave out boxes with less", OFFSET(choice.min_confidence), AV_OPT_TYPE_DOUBLE, { .dbl = -DBL_MAX }, -DBL_MAX, DBL_MAX, CUDA_OPTION },
    { "classes", "leave out boxes of other classes: numbers or labels, joined by |", OFFSET(choice.classes), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "mode", "what is shown instead", OFFSET(redactor.mode), AV_OPT_TYPE_INT, { .i64 = REDACT_BLUR }, 0, MODE_OUTLINE, CUDA_OPTION, .unit = "mode" },
    CUDA_CHOICE("mode", "blur",   "a smooth blend of the cells' means", REDACT_BLUR),
    CUDA_CHOICE("mode", "mosaic", "each cell's mean",                   REDACT_MOSAIC),
    CUDA_CHOICE("mode", "fill",   "one colour",                         REDACT_FILL),
    CUDA_CHOICE("mode", "outline", "everything, with each box and its id drawn for review", MODE_OUTLINE),
    { "color", "colour of the fill, which is always opaque", OFFSET(color), AV_OPT_TYPE_COLOR, { .str = "black" }, .flags = CUDA_OPTION },
    { "cells", "most cells across a square box; fewer hide more", OFFSET(redactor.cells_across), AV_OPT_TYPE_DOUBLE, { .dbl = 6 }, 1, 100, CUDA_OPTION },
    { "shape", "outline around each box", OFFSET(redactor.outline), AV_OPT_TYPE_INT, { .i64 = REDACT_RECTANGLE }, 0, REDACT_ELLIPSE, CUDA_OPTION, .unit = "shape" },
    CUDA_CHOICE("shape", "rectangle", "the box",                       REDACT_RECTANGLE),
    CUDA_CHOICE("shape", "ellipse",   "one that holds the whole box",  REDACT_ELLIPSE),
    { "feather", "pixels over which the edge fades, outside what is hidden", OFFSET(redactor.feather), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1024, CUDA_OPTION },
    { "margin", "share of a box's size that is added on each side; -1 for 0.15, or 0 with invert", OFFSET(redactor.margin), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 10, CUDA_OPTION },
    { "hold", "frames for which a box is kept before and after it is seen; -1 for 3, or 0 with invert", OFFSET(hold), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 10000, CUDA_OPTION },
    { "first_frame", "the file's number for the first frame", OFFSET(h.list.first_frame), AV_OPT_TYPE_INT, { .i64 = 1 }, 0, INT_MAX, CUDA_OPTION },
    { "frame_rate", "number frames by their time at this rate, with first_frame at time 0; 0 counts them", OFFSET(h.list.frame_rate), AV_OPT_TYPE_RATIONAL, { .dbl = 0 }, 0, 100000, CUDA_OPTION },
    { "orientation", "what boxes_file, polygon and the mask refer to", OFFSET(orientation), AV_OPT_TYPE_INT, { .i64 = ORIENTATION_UPRIGHT }, 0, ORIENTATION_STRETCHED, CUDA_OPTION, .unit = "orientation" },
    CUDA_CHOICE("orientation", "upright", "the picture as it is shown; one with rotation metadata is refused", ORIENTATION_UPRIGHT),
    CUDA_CHOICE("orientation", "stored",  "the picture as it is stored",                         ORIENTATION_STORED),
    CUDA_CHOICE("orientation", "stretched", "upright, with square pixels",    ORIENTATION_STRETCHED),
    { "boxes_size", "size of the picture that boxes and polygons in pixels are for; they are scaled to the frames", OFFSET(boxes_size), AV_OPT_TYPE_IMAGE_SIZE, .flags = CUDA_OPTION },
    { "frame_step", "the file numbers only every so many frames, as with Ultralytics' vid_stride", OFFSET(h.list.frame_step), AV_OPT_TYPE_INT, { .i64 = 1 }, 1, 10000, CUDA_OPTION },
    { "first_pixel", "a MOT file's number for the first column and row; -1 for 1, but to cover 0 too where the form leaves it open", OFFSET(h.list.first_pixel), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 1, CUDA_OPTION },
    { "trust", "earlier filters that move nothing and drop no frame, beside those that are known to; joined by |", OFFSET(trusted), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    CUDA_PAIRING_OPTIONS,
    { "spare", "ids of tracks that stay visible, joined by |", OFFSET(spared), AV_OPT_TYPE_INT | AV_OPT_TYPE_FLAG_ARRAY, { .arr = &(const AVOptionArrayDef){ .sep = '|' } }, 0, INT_MAX, CUDA_OPTION },
    { "audit_file", "file that gets a record of the job as JSON; - is the standard output", OFFSET(audit_file.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(redact_cuda);

const FFFilter ff_vf_redact_cuda = {
    CUDA_FILTER(redact_cuda, RedactCUDAContext, "Hide boxes, polygons and masks in CUDA frames.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = uninit,
};
// clang-format on
