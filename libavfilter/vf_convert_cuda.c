/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda: any video, in CUDA or software frames, to the picture that a player shows.
 */

#include "libavutil/detection_bbox.h"
#include "libavutil/pixdesc.h"

#include "colour/choices.h"
#include "colour/yuv.h"
#include "core/turn.h"
#include "graph/filter.h"
#include "resample/converter.h"
#include "resample/formats.h"
#include "scale_eval.h"
#include "video.h"

/// Shapes that differ by less than this factor count as the same.
#define SHAPE_TOLERANCE 1.02

typedef struct Tags {
    int matrix, range, primaries, trc;
} Tags;

/// What the first frame decides, for all that follow.
typedef struct Output {
    int is_settled;
    int width, height;
    enum AVPixelFormat format;
    AVRational pixel_shape;
    double shape; ///< the width over the height of what it shows
    Tags tags;
} Output;

typedef struct ConvertCUDAContext {
    CUDAFilter f;
    char *w, *h;
    enum AVPixelFormat format;
    int force_original_aspect_ratio, force_divisible_by;
    Tags wanted;
    int upright;

    Output out;
    AVRational pixel_shape; ///< of the input
    CUDAConverter converter;
} ConvertCUDAContext;

static int take_geometry(AVFilterContext *ctx, int turn, AVRational pixel_shape)
{
    ConvertCUDAContext *s = ctx->priv;

    if (s->upright && turn < 0) {
        av_log(ctx, AV_LOG_ERROR,
               "The video is to be shown at an angle that is no multiple of 90 degrees. "
               "Decode it without -hwaccel, or give upright=0.\n");
        return turn;
    }
    s->converter.turn = s->upright ? turn : 0;
    s->pixel_shape    = pixel_shape.num > 0 && pixel_shape.den > 0 ? pixel_shape : (AVRational){1, 1};
    return 0;
}

/// The input upright and in square pixels. As players do, that changes the stored width.
static void shown_size(const ConvertCUDAContext *s, int size[2])
{
    const CUDAPlane *in  = &s->f.in[0].plane[0];
    const int transposes = !!(s->converter.turn & CUDA_TRANSPOSE);
    const double width   = in->width * av_q2d(s->pixel_shape);

    size[transposes]  = fabs(width - in->width) < 1 ? in->width : 2 * lrint(av_clipd(width, 2, 1 << 24) / 2);
    size[!transposes] = in->height;
}

static int choose_size(AVFilterContext *ctx, Output *out)
{
    ConvertCUDAContext *s = ctx->priv;
    AVFilterLink shown    = {.dst = ctx, .format = s->f.in[0].format, .sample_aspect_ratio = {1, 1}};
    const char *open      = s->w || s->h ? "-2" : "0";
    int size[2], keeps_shape, ret;

    shown_size(s, size);
    shown.w = size[0];
    shown.h = size[1];
    if ((ret = ff_scale_eval_dimensions(ctx, s->w ? s->w : open, s->h ? s->h : open, &shown,
                                        &(AVFilterLink){.format = out->format}, &out->width, &out->height)) < 0)
        return ret;
    keeps_shape = out->width < 0 || out->height < 0 || s->force_original_aspect_ratio;
    ADJUST_DIMENSIONS(&shown, &out->width, &out->height, s->force_original_aspect_ratio, s->force_divisible_by);
    if (FFMIN(out->width, out->height) < 1 || FFMAX(out->width, out->height) > CUDA_MAX_SIDE) {
        av_log(ctx, AV_LOG_ERROR, "The output of %dx%d is outside the limit of 1 to %d on a side. Give w and h.\n",
               out->width, out->height, CUDA_MAX_SIDE);
        return AVERROR(EINVAL);
    }
    out->shape       = (double)shown.w / shown.h;
    out->pixel_shape = av_d2q(out->shape * out->height / out->width, 1 << 16);
    if (keeps_shape || fabs(out->shape * out->height - out->width) < FFMAX(out->shape, 1) + 1)
        out->pixel_shape = (AVRational){1, 1};
    return 0;
}

/// Links do not tell the curve, and the next filter needs the format now. So BT.2020's matrix stands for HDR.
static int becomes_sdr(const ConvertCUDAContext *s, int matrix)
{
    return matrix == AVCOL_SPC_BT2020_NCL && !ff_cuda_is_hdr(s->wanted.trc) && s->wanted.primaries != AVCOL_PRI_BT2020;
}

static int configure(AVFilterContext *ctx)
{
    ConvertCUDAContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    int ret;

    if (!s->pixel_shape.num &&
        (ret = take_geometry(ctx, ff_cuda_turn_by(link_display_matrix(inlink)), inlink->sample_aspect_ratio)) < 0)
        return ret;
    if (!s->out.is_settled) {
        s->out.format =
            s->format != AV_PIX_FMT_NONE
                ? s->format
                : ff_cuda_nearest_format(&s->f.dev, &s->f.in[0], becomes_sdr(s, inlink->colorspace) ? 8 : 32);
        if ((ret = choose_size(ctx, &s->out)) < 0)
            return ret;
    }
    s->f.out_format              = s->out.format;
    outlink->w                   = s->out.width;
    outlink->h                   = s->out.height;
    outlink->sample_aspect_ratio = s->out.pixel_shape;
    if (s->upright)
        remove_display_matrix(outlink);
    if (!ff_cuda_is_hdr(s->wanted.trc)) // an encoder takes these from the link
        ff_cuda_forget_colour(LINK_SIDE_DATA(outlink));
    return 0;
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    ConvertCUDAContext *s = ctx->priv;

    s->out = ((const ConvertCUDAContext *)old->priv)->out;
    return 0;
}

static int is_wide(enum AVColorPrimaries primaries)
{
    return primaries == AVCOL_PRI_BT2020 || primaries == AVCOL_PRI_SMPTE431 || primaries == AVCOL_PRI_SMPTE432;
}

static Tags choose_tags(AVFilterContext *ctx, const AVFrame *in)
{
    const ConvertCUDAContext *s = ctx->priv;
    const AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    const int was_hdr = ff_cuda_is_hdr(in->color_trc), was_rgb = s->f.in[0].is_rgb;
    Tags t = s->wanted;

    if (t.trc == AVCOL_TRC_UNSPECIFIED)
        t.trc = was_hdr                                                   ? AVCOL_TRC_BT709
                : in->color_trc == AVCOL_TRC_LINEAR && s->f.out.bytes < 4 ? AVCOL_TRC_IEC61966_2_1
                                                                          : in->color_trc;
    if (t.primaries == AVCOL_PRI_UNSPECIFIED && ff_cuda_is_hdr(t.trc))
        t.primaries = was_hdr ? in->color_primaries : AVCOL_PRI_BT2020;
    else if (t.primaries == AVCOL_PRI_UNSPECIFIED)
        t.primaries = was_hdr || is_wide(in->color_primaries) ? AVCOL_PRI_BT709 : in->color_primaries;

    // A link that differs from the input's has what an option or the next filter asked for.
    if (t.matrix == AVCOL_SPC_UNSPECIFIED && outlink->colorspace != inlink->colorspace)
        t.matrix = outlink->colorspace;
    if (t.matrix == AVCOL_SPC_UNSPECIFIED || t.matrix == AVCOL_SPC_RGB)
        t.matrix = was_rgb || t.primaries != in->color_primaries ? ff_cuda_usual_matrix(t.primaries) : in->colorspace;
    if (t.range == AVCOL_RANGE_UNSPECIFIED)
        t.range = outlink->color_range != inlink->color_range ? outlink->color_range
                  : was_rgb                                   ? AVCOL_RANGE_MPEG
                                                              : in->color_range;
    return t;
}

/// A picture whose shape is not the first one's gets bars, as in a player.
static void place_picture(ConvertCUDAContext *s)
{
    const int full[2] = {s->out.width, s->out.height};
    double wider;
    int size[2];

    shown_size(s, size);
    wider = (double)size[0] / size[1] / s->out.shape;
    for (int i = 0; i < 2; i++) {
        const double share = i ? 1 / wider : wider;

        s->converter.bars[i] =
            share < 1 / SHAPE_TOLERANCE ? FFMIN(lrint(full[i] * (1 - share) / 4), (full[i] - 1) / 4) * 2 : 0;
    }
}

static void tag_output(const ConvertCUDAContext *s, AVFrame *out, const AVFrame *in)
{
    out->sample_aspect_ratio = s->out.pixel_shape;
    out->color_trc           = s->out.tags.trc;
    out->color_primaries     = s->out.tags.primaries;
    ff_cuda_tag_stored(out, &s->f.out, s->out.tags.matrix, s->out.tags.range);
    if (ff_cuda_colours_differ(out, in))
        ff_cuda_forget_colour(&out->side_data, &out->nb_side_data);
    if (s->upright)
        av_frame_remove_side_data(out, AV_FRAME_DATA_DISPLAYMATRIX);
}

/// A detector's boxes stay on what they mark.
static void move_detections(const ConvertCUDAContext *s, AVFrame *out, const AVFrame *in)
{
    const AVFrameSideData *data       = av_frame_get_side_data(out, AV_FRAME_DATA_DETECTION_BBOXES); // our own copy
    const AVDetectionBBoxHeader *list = data ? (const AVDetectionBBoxHeader *)data->data : NULL;
    const int from[2] = {in->width, in->height}, to[2] = {out->width, out->height}, *bars = s->converter.bars;

    for (int n = 0; list && n < list->nb_bboxes; n++) {
        AVDetectionBBox *box  = av_get_detection_bbox(list, n);
        const double start[2] = {box->x, box->y}, size[2] = {box->w, box->h};
        int *const moved[2][2] = {{&box->x, &box->w}, {&box->y, &box->h}};

        for (int axis = 0; axis < 2; axis++) {
            const int i        = axis ^ !!(s->converter.turn & CUDA_TRANSPOSE);
            const double scale = (to[i] - 2.0 * bars[i]) / from[axis];
            const double low =
                s->converter.turn & CUDA_FLIP_X << axis ? from[axis] - start[axis] - size[axis] : start[axis];

            *moved[i][0] = av_clipd(floor(bars[i] + low * scale), -1e9, 1e9);
            *moved[i][1] = av_clipd(ceil(bars[i] + (low + size[axis]) * scale), -1e9, 1e9) - *moved[i][0];
        }
    }
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    ConvertCUDAContext *s = ctx->priv;
    CUDAFilter *f         = &s->f;
    int ret               = take_geometry(ctx, ff_cuda_turn_of(in), in->sample_aspect_ratio);

    if (ret < 0)
        return ret;
    if (!s->out.is_settled) {
        if ((ret = ff_cuda_filter_reconfigure(ctx, in)) < 0)
            return ret;
        s->out.tags       = choose_tags(ctx, in);
        s->out.is_settled = 1;
    }
    if ((ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    place_picture(s);
    tag_output(s, f->out_frame, in);
    move_detections(s, f->out_frame, in);
    return ff_cuda_convert(&f->dev, &s->converter, &f->out, f->out_frame, &f->in[0], in);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .inherit = inherit, .takes_float = 1, .takes_software = 1};

    return ff_cuda_filter_init(ctx, &ops, NULL);
}

/// Says on the link what choose_tags() will most likely say, or else gives way to the next filter.
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const ConvertCUDAContext *s     = ctx->priv;
    const AVFilterFormatsConfig *in = &ctx->inputs[0]->incfg, *next = &ctx->outputs[0]->outcfg;
    const int in_matrix = ff_cuda_settled(in->color_spaces, AVCOL_SPC_UNSPECIFIED);
    int matrix = in_matrix, range = ff_cuda_settled(in->color_ranges, AVCOL_RANGE_UNSPECIFIED), ret;

    if (ff_cuda_must_wait(ctx))
        return AVERROR(EAGAIN);
    if (s->format != AV_PIX_FMT_NONE && av_pix_fmt_desc_get(s->format)->flags & AV_PIX_FMT_FLAG_RGB) {
        matrix = AVCOL_SPC_RGB;
        range  = ff_cuda_agree(next->color_ranges, AVCOL_RANGE_JPEG); // libwebp asks for limited, even of RGB
    } else {
        const int was_rgb = in_matrix == AVCOL_SPC_RGB && s->format != AV_PIX_FMT_NONE;

        if (s->wanted.primaries != AVCOL_PRI_UNSPECIFIED)
            matrix = ff_cuda_usual_matrix(s->wanted.primaries);
        else if (ff_cuda_is_hdr(s->wanted.trc))
            matrix = AVCOL_SPC_BT2020_NCL;
        else if (was_rgb || becomes_sdr(s, in_matrix))
            matrix = AVCOL_SPC_BT709;
        matrix =
            s->wanted.matrix != AVCOL_SPC_UNSPECIFIED ? s->wanted.matrix : ff_cuda_agree(next->color_spaces, matrix);
        range =
            s->wanted.range ? s->wanted.range : ff_cuda_agree(next->color_ranges, was_rgb ? AVCOL_RANGE_MPEG : range);
    }
    ret = ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, matrix, range);
    return ret < 0 ? ret : want_straight_alpha(cfg_in[0], cfg_out[0]);
}

// clang-format off
#define OFFSET(x) offsetof(ConvertCUDAContext, x)
static const AVOption convert_cuda_options[] = {
    { "w", "width, as an expression like scale's; iw and ih are those of the upright picture in square pixels", OFFSET(w), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "h", "height, likewise; if only one is given, the other keeps the shape and is even", OFFSET(h), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "format", "any format of CUDA frames; none keeps the input's, in 8 bits after tone mapping", OFFSET(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, -1, INT_MAX, CUDA_OPTION },
    { "force_original_aspect_ratio", "change w or h so as to keep the shape", OFFSET(force_original_aspect_ratio), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 2, CUDA_OPTION, .unit = "force" },
        CUDA_CHOICE("force", "disable",  "take both as they are", 0),
        CUDA_CHOICE("force", "decrease", "fit inside them",       1),
        CUDA_CHOICE("force", "increase", "cover them",            2),
    { "force_divisible_by", "with that, make both sides multiples of this", OFFSET(force_divisible_by), AV_OPT_TYPE_INT, { .i64 = 1 }, 1, 256, CUDA_OPTION },
    { "interp_algo", "scaling filter", OFFSET(converter.scaler), AV_OPT_TYPE_INT, { .i64 = SCALER_LANCZOS }, 0, SCALER_NEAREST, CUDA_OPTION, .unit = "interp_algo" },
        CUDA_CHOICE("interp_algo", "lanczos", "sharp; three lobes",                 SCALER_LANCZOS),
        CUDA_CHOICE("interp_algo", "area",    "the mean of what a pixel covers",    SCALER_AREA),
        CUDA_CHOICE("interp_algo", "nearest", "repeats or drops pixels",            SCALER_NEAREST),
    { "matrix", "matrix of YUV output", OFFSET(wanted.matrix), AV_OPT_TYPE_INT, { .i64 = AVCOL_SPC_UNSPECIFIED }, 1, AVCOL_SPC_NB - 1, CUDA_OPTION, .unit = "matrix" },
        CUDA_CHOICE("matrix", "auto", "what the encoder asks for; else the input's; for new primaries, their own", AVCOL_SPC_UNSPECIFIED),
        MATRIX_CHOICES,
    { "range", "range of YUV output", OFFSET(wanted.range), AV_OPT_TYPE_INT, { .i64 = AVCOL_RANGE_UNSPECIFIED }, 0, AVCOL_RANGE_JPEG, CUDA_OPTION, .unit = "range" },
        CUDA_CHOICE("range", "auto", "what the encoder asks for; else the input's; limited from RGB", AVCOL_RANGE_UNSPECIFIED),
        RANGE_CHOICES,
    { "primaries", "primaries of the output", OFFSET(wanted.primaries), AV_OPT_TYPE_INT, { .i64 = AVCOL_PRI_UNSPECIFIED }, 1, AVCOL_PRI_NB - 1, CUDA_OPTION, .unit = "primaries" },
        CUDA_CHOICE("primaries", "auto", "the input's; but BT.709 for wider ones in SDR, and BT.2020 for new HDR", AVCOL_PRI_UNSPECIFIED),
        PRIMARIES_CHOICES,
    { "trc", "transfer curve of the output", OFFSET(wanted.trc), AV_OPT_TYPE_INT, { .i64 = AVCOL_TRC_UNSPECIFIED }, 1, AVCOL_TRC_NB - 1, CUDA_OPTION, .unit = "trc" },
        CUDA_CHOICE("trc", "auto", "the input's; but bt709 for HDR, and srgb for linear light in integers", AVCOL_TRC_UNSPECIFIED),
        TRC_CHOICES,
    { "tonemap", "what becomes of light that the output cannot show", OFFSET(converter.recolour.tonemap), AV_OPT_TYPE_INT, { .i64 = TONEMAP_BT2390 }, 0, TONEMAP_CLIP, CUDA_OPTION, .unit = "tonemap" },
        CUDA_CHOICE("tonemap", "bt2390", "highlights are compressed", TONEMAP_BT2390),
        CUDA_CHOICE("tonemap", "clip",   "they are cut off",          TONEMAP_CLIP),
    { "peak", "brightest light of HDR input, in cd/m2; 0 for the stream's metadata, else 1000", OFFSET(converter.recolour.peak), AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, 10000, CUDA_OPTION },
    { "upright", "turn and mirror the picture as its display matrix says, and remove that", OFFSET(upright), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(convert_cuda);

const FFFilter ff_vf_convert_cuda = {
    CUDA_FILTER(convert_cuda, ConvertCUDAContext, "Turn, scale and convert any video to CUDA frames.", AVFILTER_FLAG_HWDEVICE),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
