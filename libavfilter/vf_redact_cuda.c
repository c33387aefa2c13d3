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
#include "redact_cuda_upstream.h"
#include "regions/carried.h"
#include "video.h"

#define DEFAULT_MARGIN 0.15
#define DEFAULT_HOLD   3

enum { ORIENTATION_UPRIGHT, ORIENTATION_STORED, ORIENTATION_STRETCHED };

/// What lasts across a rebuilt graph.
typedef struct Boxes {
    CUDATracks listed, carried;
    int are_fractions;
    int width, height; ///< of the first frame, once the file has been read
    int any_carried;
    int64_t last_number;
} Boxes;

typedef struct RedactCUDAContext {
    CUDAFilter f;

    char *boxes_file, *polygon;
    CUDABoxChoice choice;
    int carried, mask, hold, first_frame, orientation;
    AVRational frame_rate;
    uint8_t color[4];
    CUDARedactor redactor;

    int carried_by_default;
    CUDAPolygons polygons;
    Boxes boxes;
} RedactCUDAContext;

static int check_listed(AVFilterContext *ctx, int nb_read)
{
    const RedactCUDAContext *s = ctx->priv;
    const Boxes *b             = &s->boxes;
    const float width = b->are_fractions ? 1 : b->width, height = b->are_fractions ? 1 : b->height;
    int outside = 0, tiny = 0;

    for (int i = 0; i < b->listed.count; i++) {
        const float *box = b->listed.at[i].box;

        outside += box[0] >= width || box[1] >= height || box[2] <= 0 || box[3] <= 0;
        tiny += !b->are_fractions && box[2] <= 1 && box[3] <= 1;
    }
    if (!nb_read && !s->carried) {
        av_log(ctx, AV_LOG_ERROR,
               "%s has no boxes, as after a failed export. If the detector may find nothing, give carried=1.\n",
               s->boxes_file);
        return AVERROR(EINVAL);
    }
    if (!b->listed.count) {
        av_log(ctx, AV_LOG_WARNING, "%s has %d boxes, of which none is to be hidden.\n", s->boxes_file, nb_read);
    } else if (outside == b->listed.count || tiny == b->listed.count) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The boxes of %s all miss the picture of %dx%d. They must be in its pixels, so scale after this filter.\n",
            s->boxes_file, b->width, b->height);
        return AVERROR(EINVAL);
    } else if (outside) {
        av_log(ctx, AV_LOG_WARNING,
               "%d of the %d boxes lie outside the picture of %dx%d. Were they found at another size?\n", outside,
               b->listed.count, b->width, b->height);
    }
    return 0;
}

static int load_listed(AVFilterContext *ctx, int width, int height)
{
    RedactCUDAContext *s = ctx->priv;
    Boxes *b             = &s->boxes;
    CUDABoxReader reader = {ctx, &s->choice, FFMIN(s->first_frame, 1), &b->listed};
    int ret;

    if (b->width && !b->are_fractions && (width != b->width || height != b->height)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The picture changed from %dx%d to %dx%d, and the boxes might mean either. Put convert_cuda before this filter, which keeps the first size.\n",
            b->width, b->height, width, height);
        return AVERROR(EINVAL);
    }
    if (b->width)
        return 0;
    if ((ret = ff_cuda_read_boxes(&reader, s->boxes_file)) < 0)
        return ret;
    b->are_fractions = reader.is_yolo;
    b->width         = width;
    b->height        = height;
    if (!b->are_fractions && s->orientation != ORIENTATION_STRETCHED && (ret = ff_redact_check_size(ctx)) < 0)
        return ret;
    return check_listed(ctx, reader.nb_read);
}

static int configure(AVFilterContext *ctx)
{
    RedactCUDAContext *s = ctx->priv;
    const CUDAImage *in  = &s->f.in[0];
    int ret;

    s->f.out_format = CUDA_PASS_THROUGH;
    if (((s->boxes_file || s->polygon) && s->orientation == ORIENTATION_STORED &&
         (ret = ff_redact_check_stored(ctx)) < 0) ||
        (s->boxes_file && (ret = load_listed(ctx, in->plane[0].width, in->plane[0].height)) < 0) ||
        (s->carried && (ret = ff_redact_check_motion(ctx)) < 0))
        return ret;
    return ff_cuda_redactor_configure(&s->f.dev, &s->redactor, in, &s->polygons, s->mask);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    FFSWAP(Boxes, ((RedactCUDAContext *)ctx->priv)->boxes, ((RedactCUDAContext *)old->priv)->boxes);
    return 0;
}

static int add_listed_box(void *opaque, const float box[4])
{
    RedactCUDAContext *s  = opaque;
    const CUDAPlane *size = &s->f.in[0].plane[0];
    float pixels[4];

    // A fraction has few digits, and is not to spill into the next pixel by its rounding.
    for (int i = 0; i < 4; i++)
        pixels[i] = s->boxes.are_fractions ? rint(64.0 * box[i] * (i & 1 ? size->height : size->width)) / 64 : box[i];
    return ff_cuda_redactor_add(s->f.dev.log, &s->redactor, pixels);
}

static int add_listed(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDATracks *t        = &s->boxes.listed;
    const double time    = TS2T(in->pts, ctx->inputs[0]->time_base);
    int64_t number       = s->first_frame + count;
    int ret;

    if (s->frame_rate.num && isnan(time)) {
        av_log(ctx, AV_LOG_ERROR, "frame_rate needs frames with timestamps.\n");
        return AVERROR(EINVAL);
    }
    if (s->frame_rate.num)
        number = s->first_frame + llrint(av_clipd(time * av_q2d(s->frame_rate), INT_MIN, INT_MAX));
    else if (!count && time > 1 && s->first_frame <= 1)
        av_log(
            ctx, AV_LOG_WARNING,
            "The frame at %g s counts as the file's first. If the start was cut off, give first_frame or frame_rate.\n",
            time);
    s->boxes.last_number = number;
    ret                  = ff_cuda_tracks_bridge(t, number, add_listed_box, s);
    for (int i = ff_cuda_tracks_find(t, number - s->hold);
         ret >= 0 && i < t->count && t->at[i].frame <= number + s->hold; i++)
        ret = add_listed_box(s, t->at[i].box);
    return ret;
}

static int add_carried(AVFilterContext *ctx, const AVFrame *in, int64_t count)
{
    RedactCUDAContext *s = ctx->priv;
    CUDATracks *t        = &s->boxes.carried;
    const int number     = count % INT_MAX;
    int ret;

    ff_cuda_tracks_forget(t, number ? number - s->hold : INT_MAX);
    ret = ff_cuda_carried_boxes(ctx, t, &s->choice, in, number);
    s->boxes.any_carried |= ret > 0;
    for (int i = 0; ret >= 0 && i < t->count; i++)
        ret = ff_cuda_redactor_add(ctx, &s->redactor, t->at[i].box);
    return ret;
}

static int take_mask(AVFilterContext *ctx, const AVFrame *mask)
{
    RedactCUDAContext *s   = ctx->priv;
    const CUDAImage *image = &s->f.in[1];
    CUDACodeRange range;

    if (!mask || image->plane[0].width != s->f.in[0].plane[0].width ||
        image->plane[0].height != s->f.in[0].plane[0].height) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame has no mask of its size. The mask must start no later than the video, and last as long.\n");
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

    if ((s->boxes_file || s->polygon) && s->orientation != ORIENTATION_STORED && ff_cuda_turn_of(in)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The video is stored turned or mirrored, so the boxes might mean either way. If they are for the upright picture, put convert_cuda before this filter; else give orientation=stored.\n");
        return AVERROR(EINVAL);
    }
    ff_cuda_redactor_start(&s->redactor);
    if ((s->boxes_file && (ret = add_listed(ctx, in, count)) < 0) ||
        (s->carried && (ret = add_carried(ctx, in, count)) < 0) || (s->mask && (ret = take_mask(ctx, second)) < 0))
        return ret;
    if (!s->redactor.nb_shapes)
        return ff_cuda_filter_output(ctx, in);
    if ((s->redactor.mode == REDACT_FILL && (ret = ff_cuda_colour_samples(ctx, fill, s->color, &f->in[0], in)) < 0) ||
        (ret = ff_cuda_filter_new_output(ctx, in)) < 0)
        return ret;
    ff_cuda_redact(&f->dev, &s->redactor, &f->out, &f->in[0], fill);
    return 0;
}

/// Only the video's end shows whether the boxes were for it.
static int flush(AVFilterContext *ctx)
{
    const RedactCUDAContext *s = ctx->priv;
    const CUDATracks *t        = &s->boxes.listed;
    const int64_t last         = s->boxes.last_number;

    if (!t->count || ctx->enable_str || !s->f.nb_taken || t->at[t->count - 1].frame <= last)
        return 0;
    av_log(
        ctx, t->at[0].frame > last ? AV_LOG_ERROR : AV_LOG_WARNING,
        "The video ends at frame %" PRId64
        ", and the boxes are for frames %d to %d. They count every frame of the clip, so put -ss after -i, and fps after this filter.\n",
        last, t->at[0].frame, t->at[t->count - 1].frame);
    return t->at[0].frame > last ? AVERROR(EINVAL) : 0;
}

static int finish(AVFilterContext *ctx)
{
    const RedactCUDAContext *s = ctx->priv;

    if (!s->carried_by_default || s->boxes.any_carried || ctx->enable_str || !s->f.nb_taken)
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
        s->carried = s->carried_by_default = !s->boxes_file && !s->polygons.count && !s->mask;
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
    ff_cuda_tracks_free(&s->boxes.listed);
    ff_cuda_tracks_free(&s->boxes.carried);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(RedactCUDAContext, x)
static const AVOption redact_cuda_options[] = {
    { "boxes_file", "boxes in MOT's form, or in YOLO's if the name has %d", OFFSET(boxes_file), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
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
    { "first_frame", "the file's number for the first frame", OFFSET(first_frame), AV_OPT_TYPE_INT, { .i64 = 1 }, 0, INT_MAX, CUDA_OPTION },
    { "frame_rate", "number frames by their time at this rate, with first_frame at time 0; 0 counts them", OFFSET(frame_rate), AV_OPT_TYPE_RATIONAL, { .dbl = 0 }, 0, 100000, CUDA_OPTION },
    { "orientation", "what boxes_file and polygon refer to", OFFSET(orientation), AV_OPT_TYPE_INT, { .i64 = ORIENTATION_UPRIGHT }, 0, ORIENTATION_STRETCHED, CUDA_OPTION, .unit = "orientation" },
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
