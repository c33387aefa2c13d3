/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * redact_cuda: hides boxes, polygons and masks in CUDA frames. When in doubt, it fails.
 */

#include <float.h>

#include "blur/redactor.h"
#include "colour/yuv.h"
#include "core/turn.h"
#include "graph/filter.h"
#include "redact_cuda_list.h"
#include "regions/carried.h"
#include "video.h"

#define DEFAULT_MARGIN 0.15
#define DEFAULT_HOLD   3

enum { ORIENTATION_UPRIGHT, ORIENTATION_STORED, ORIENTATION_STRETCHED };

typedef struct RedactCUDAContext {
    CUDAFilter f;

    char *polygon;
    CUDABoxChoice choice;
    int carried, mask, hold, orientation;
    uint8_t color[4];
    CUDARedactor redactor;
    RedactList list;

    int carried_by_default, any_carried;
    CUDATracks carried_tracks;
    CUDAPolygons polygons;
    int width, height; ///< of the first frame
} RedactCUDAContext;

/// Whether the user gives places in the picture, which do not move with it.
static int has_places(const RedactCUDAContext *s)
{
    return s->list.path || s->polygons.count;
}

static int has_pixels(const RedactCUDAContext *s)
{
    return (s->list.path && !s->list.are_fractions) || ff_cuda_polygons_have_pixels(&s->polygons);
}

static int take_first_size(AVFilterContext *ctx, int width, int height)
{
    RedactCUDAContext *s = ctx->priv;
    int ret;

    s->width  = width;
    s->height = height;
    if ((s->list.path && (ret = ff_redact_list_load(ctx, &s->list, &s->choice, !s->carried)) < 0) ||
        (has_pixels(s) && s->orientation != ORIENTATION_STRETCHED && (ret = ff_redact_check_size(ctx)) < 0))
        return ret;
    return ff_redact_list_check_places(ctx, &s->list, width, height);
}

static int check_size(AVFilterContext *ctx, int width, int height)
{
    const RedactCUDAContext *s = ctx->priv;

    if (!s->width)
        return take_first_size(ctx, width, height);
    if (!has_pixels(s) || (width == s->width && height == s->height))
        return 0;
    av_log(
        ctx, AV_LOG_ERROR,
        "The picture changed from %dx%d to %dx%d, and boxes or polygons in pixels might mean either. Put convert_cuda before this filter, which keeps the first size.\n",
        s->width, s->height, width, height);
    return AVERROR(EINVAL);
}

static int configure(AVFilterContext *ctx)
{
    RedactCUDAContext *s = ctx->priv;
    const CUDAImage *in  = &s->f.in[0];
    int ret;

    s->f.out_format = CUDA_PASS_THROUGH;
    if (((has_places(s) || s->mask) && s->orientation == ORIENTATION_STORED &&
         (ret = ff_redact_check_stored(ctx)) < 0) ||
        (ret = check_size(ctx, in->plane[0].width, in->plane[0].height)) < 0 ||
        (s->carried && (ret = ff_redact_check_motion(ctx)) < 0))
        return ret;
    if (has_places(s))
        ff_redact_check_framing(ctx, !has_pixels(s));
    return ff_cuda_redactor_configure(&s->f.dev, &s->redactor, in, &s->polygons, s->mask);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    RedactCUDAContext *s = ctx->priv, *before = old->priv;

    FFSWAP(RedactList, s->list, before->list);
    FFSWAP(CUDATracks, s->carried_tracks, before->carried_tracks);
    s->any_carried = before->any_carried;
    s->width       = before->width;
    s->height      = before->height;
    return 0;
}

static int add_listed_box(void *opaque, const float box[4])
{
    RedactCUDAContext *s  = opaque;
    const CUDAPlane *size = &s->f.in[0].plane[0];
    float pixels[4];

    // A fraction has few digits, and is not to spill into the next pixel by its rounding.
    for (int i = 0; i < 4; i++)
        pixels[i] = s->list.are_fractions ? rint(64.0 * box[i] * (i & 1 ? size->height : size->width)) / 64 : box[i];
    return ff_cuda_redactor_add(s->f.dev.log, &s->redactor, pixels);
}

static int add_listed(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDATracks *t        = &s->list.tracks;
    int ret              = ff_redact_list_number(ctx, &s->list, in, count);
    const int64_t number = s->list.number;

    if (ret >= 0)
        ret = ff_cuda_tracks_bridge(t, number, add_listed_box, s);
    for (int i = ff_cuda_tracks_find(t, number - s->hold);
         ret >= 0 && i < t->count && t->at[i].frame <= number + s->hold; i++)
        ret = add_listed_box(s, t->at[i].box);
    return ret;
}

static int add_carried(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDATracks *t        = &s->carried_tracks;
    const int number     = count % INT_MAX;
    int ret;

    ff_cuda_tracks_forget(t, number ? number - s->hold : INT_MAX);
    ret = ff_cuda_carried_boxes(ctx, t, &s->choice, in, number);
    s->any_carried |= ret > 0;
    for (int i = 0; ret >= 0 && i < t->count; i++)
        ret = ff_cuda_redactor_add(ctx, &s->redactor, t->at[i].box);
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
    if (ff_cuda_turn_of(mask) != ff_cuda_turn_of(in) &&
        (s->orientation != ORIENTATION_STORED || ff_cuda_turn_of(mask))) {
        av_log(ctx, AV_LOG_ERROR,
               "The video and the mask are stored turned or mirrored in different ways. Put convert_cuda on both; "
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

    if (has_places(s) && s->orientation != ORIENTATION_STORED && ff_cuda_turn_of(in)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The video is stored turned or mirrored, so the boxes might mean either way. If they are for the upright picture, put convert_cuda before this filter; else give orientation=stored.\n");
        return AVERROR(EINVAL);
    }
    ff_cuda_redactor_start(&s->redactor);
    if ((s->list.path && (ret = add_listed(ctx, in, count)) < 0) ||
        (s->carried && (ret = add_carried(ctx, in, count)) < 0) || (s->mask && (ret = take_mask(ctx, in, second)) < 0))
        return ret;
    if (!s->redactor.nb_shapes)
        return ff_cuda_filter_output(ctx, in);
    if ((s->redactor.mode == REDACT_FILL && (ret = ff_cuda_colour_samples(ctx, fill, s->color, &f->in[0], in)) < 0) ||
        (ret = ff_cuda_filter_new_output(ctx, in)) < 0)
        return ret;
    ff_cuda_redact(&f->dev, &s->redactor, &f->out, &f->in[0], fill);
    return 0;
}

static int flush(AVFilterContext *ctx)
{
    const RedactCUDAContext *s = ctx->priv;

    return ctx->enable_str ? 0 : ff_redact_list_end(ctx, &s->list);
}

static int finish(AVFilterContext *ctx)
{
    const RedactCUDAContext *s = ctx->priv;

    if (!s->carried_by_default || s->any_carried || ctx->enable_str || !s->f.nb_taken)
        return 0;
    av_log(
        ctx, AV_LOG_ERROR,
        "Nothing was hidden, since no frame carried boxes. Give boxes_file or polygon, or put a detector or framediff_cuda first. If the detector may find nothing, give carried=1.\n");
    return AVERROR(EINVAL);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .flush = flush, .finish = finish, .inherit = inherit};
    RedactCUDAContext *s = ctx->priv;
    const int ret        = ff_cuda_polygons_parse(ctx, &s->polygons, s->polygon);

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

    ff_cuda_filter_uninit(ctx);
    ff_cuda_redactor_uninit(&s->redactor);
    ff_cuda_tracks_free(&s->list.tracks);
    ff_cuda_tracks_free(&s->carried_tracks);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(RedactCUDAContext, x)
static const AVOption redact_cuda_options[] = {
    { "boxes_file", "boxes in MOT's form, or in YOLO's if the name has %d", OFFSET(list.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "polygon", "fixed areas, joined by |: X Y for each corner, or WxH+X+Y", OFFSET(polygon), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "mask", "take a second input, and hide where that is bright", OFFSET(mask), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "carried", "hide the detections and motion regions that frames carry; auto if nothing else is named", OFFSET(carried), AV_OPT_TYPE_BOOL, { .i64 = -1 }, -1, 1, CUDA_OPTION },
    { "invert", "hide all but those", OFFSET(redactor.invert), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    { "min_confidence", "leave out boxes with less", OFFSET(choice.min_confidence), AV_OPT_TYPE_DOUBLE, { .dbl = -DBL_MAX }, -DBL_MAX, DBL_MAX, CUDA_OPTION },
    { "classes", "leave out boxes of other classes: numbers or labels, joined by |", OFFSET(choice.classes), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "mode", "what is shown instead", OFFSET(redactor.mode), AV_OPT_TYPE_INT, { .i64 = REDACT_BLUR }, 0, REDACT_FILL, CUDA_OPTION, .unit = "mode" },
    CUDA_CHOICE("mode", "blur",   "a smooth blend of the cells' means", REDACT_BLUR),
    CUDA_CHOICE("mode", "mosaic", "each cell's mean",                   REDACT_MOSAIC),
    CUDA_CHOICE("mode", "fill",   "one colour",                         REDACT_FILL),
    { "color", "colour of the fill, which is always opaque", OFFSET(color), AV_OPT_TYPE_COLOR, { .str = "black" }, .flags = CUDA_OPTION },
    { "cells", "most cells across a square box; fewer hide more", OFFSET(redactor.cells_across), AV_OPT_TYPE_DOUBLE, { .dbl = 6 }, 1, 100, CUDA_OPTION },
    { "shape", "outline around each box", OFFSET(redactor.outline), AV_OPT_TYPE_INT, { .i64 = REDACT_RECTANGLE }, 0, REDACT_ELLIPSE, CUDA_OPTION, .unit = "shape" },
    CUDA_CHOICE("shape", "rectangle", "the box",                       REDACT_RECTANGLE),
    CUDA_CHOICE("shape", "ellipse",   "one that holds the whole box",  REDACT_ELLIPSE),
    { "feather", "pixels over which the edge fades, outside what is hidden", OFFSET(redactor.feather), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1024, CUDA_OPTION },
    { "margin", "share of a box's size that is added on each side; -1 for 0.15, or 0 with invert", OFFSET(redactor.margin), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 10, CUDA_OPTION },
    { "hold", "frames for which a box is kept before and after it is seen; -1 for 3, or 0 with invert", OFFSET(hold), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, 10000, CUDA_OPTION },
    { "first_frame", "the file's number for the first frame", OFFSET(list.first_frame), AV_OPT_TYPE_INT, { .i64 = 1 }, 0, INT_MAX, CUDA_OPTION },
    { "frame_rate", "number frames by their time at this rate, with first_frame at time 0; 0 counts them", OFFSET(list.frame_rate), AV_OPT_TYPE_RATIONAL, { .dbl = 0 }, 0, 100000, CUDA_OPTION },
    { "orientation", "what boxes_file, polygon and the mask refer to", OFFSET(orientation), AV_OPT_TYPE_INT, { .i64 = ORIENTATION_UPRIGHT }, 0, ORIENTATION_STRETCHED, CUDA_OPTION, .unit = "orientation" },
    CUDA_CHOICE("orientation", "upright", "the picture as it is shown; a turned one is refused", ORIENTATION_UPRIGHT),
    CUDA_CHOICE("orientation", "stored",  "the picture as it is stored",                         ORIENTATION_STORED),
    CUDA_CHOICE("orientation", "stretched", "upright, and after its pixels were made square",    ORIENTATION_STRETCHED),
    { NULL }
};

FRAMESYNC_DEFINE_CLASS(redact_cuda, RedactCUDAContext, f.fs);

const FFFilter ff_vf_redact_cuda = {
    CUDA_FILTER(redact_cuda, RedactCUDAContext, "Hide boxes, polygons and masks in CUDA frames.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .preinit = redact_cuda_framesync_preinit,
    .uninit  = uninit,
};
// clang-format on
