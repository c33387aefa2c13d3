/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda: any video, in CUDA or software frames, to the picture that a player shows.
 */

#include "libavutil/display.h"
#include "libavutil/pixdesc.h"

#include "colour/choices.h"
#include "colour/guess.h"
#include "colour/yuv.h"
#include "core/orientation.h"
#include "graph/filter.h"
#include "regions/stamp.h"
#include "resample/converter.h"
#include "resample/deinterlacer.h"
#include "resample/formats.h"
#include "resample/framing.h"
#include "scale_eval.h"
#include "video.h"

#define ROTATE_AUTO 360
#define FIELD_FLAGS (AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST)

typedef struct Tags {
    int matrix, range, primaries, trc;
} Tags;

/// What the first frame decides, for all that follow.
typedef struct Output {
    int is_settled;
    int size[2];
    enum AVPixelFormat format;
    AVRational sar;
    double aspect; ///< on a screen
    Tags tags;
} Output;

typedef struct ConvertCUDAContext {
    CUDAFilter f;
    char *w, *h, *crop;
    enum AVPixelFormat format;
    int force_original_aspect_ratio, force_divisible_by;
    Tags wanted;
    int upright, rotate, deinterlace;

    int needs_range; ///< something downstream takes no unspecified range, as only encoders do
    Output out;
    CUDAFraming framing;
    CUDADeinterlacer deinterlacer;
    CUDAScratch cropped;
    CUDAConverter converter;
} ConvertCUDAContext;

static int take_geometry(AVFilterContext *ctx, int orientation, AVRational sar)
{
    ConvertCUDAContext *s = ctx->priv;

    if (s->rotate != ROTATE_AUTO) {
        const int tagged = orientation;
        int32_t matrix[9];

        av_display_rotation_set(matrix, s->rotate);
        if ((orientation = ff_cuda_orientation(matrix)) != tagged && tagged)
            ff_cuda_warn_once(ctx, &s->f.warnings,
                              "rotate differs from the video's rotation metadata, and overrides it.");
    } else if (!s->upright) {
        orientation = 0;
    }
    if (orientation < 0) {
        av_log(ctx, AV_LOG_ERROR,
               "The rotation is no multiple of 90 degrees. Decode the video without -hwaccel, or give upright=0.\n");
        return orientation;
    }
    s->framing.orientation = s->converter.orientation = orientation;
    s->framing.sar                                    = sar.num > 0 && sar.den > 0 ? sar : (AVRational){1, 1};
    return 0;
}

/// NVENC is the one encoder of CUDA frames that asks for a range.
static int feeds_nvenc(const AVFilterContext *ctx)
{
    return ((const ConvertCUDAContext *)ctx->priv)->needs_range && ff_cuda_reaches_sink(ctx);
}

/// NVENC takes an odd size only with whole chroma.
static int must_be_even(const AVFilterContext *ctx)
{
    const ConvertCUDAContext *s    = ctx->priv;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(s->out.format);

    return feeds_nvenc(ctx) && (desc->log2_chroma_w || desc->flags & AV_PIX_FMT_FLAG_RGB);
}

/// Finds the part of the input that is used. Where nothing is scaled, an even size is had by leaving out a line.
static int place_window(AVFilterContext *ctx)
{
    ConvertCUDAContext *s = ctx->priv;

    return ff_cuda_framing_place(ctx, &s->framing, &s->f.in[0], !s->w && !s->h && must_be_even(ctx));
}

static int choose_size(AVFilterContext *ctx, Output *out)
{
    ConvertCUDAContext *s = ctx->priv;
    AVFilterLink shown    = {.dst = ctx, .format = s->f.in[0].format, .sample_aspect_ratio = {1, 1}};
    const char *open      = s->w || s->h ? "-2" : "0";
    int *size             = out->size, shown_size[2], keeps_aspect, ret;

    ff_cuda_framing_shown(&s->framing, shown_size);
    shown.w = shown_size[0];
    shown.h = shown_size[1];
    if ((ret = ff_scale_eval_dimensions(ctx, s->w ? s->w : open, s->h ? s->h : open, &shown,
                                        &(AVFilterLink){.format = out->format}, &size[0], &size[1])) < 0)
        return ret;
    keeps_aspect = size[0] < 0 || size[1] < 0 || s->force_original_aspect_ratio;
    for (int i = 0; i < 2; i++) // a side that follows the other must not be rounded to nothing
        if (size[i] < 0 && size[!i] > 0 && (double)size[!i] * shown_size[i] / shown_size[!i] < -(double)size[i])
            size[i] = -FFMAX(size[i], -CUDA_MAX_SIDE);
    ADJUST_DIMENSIONS(&shown, &size[0], &size[1], s->force_original_aspect_ratio, s->force_divisible_by);
    if (FFMIN(size[0], size[1]) < 1 || FFMAX(size[0], size[1]) > CUDA_MAX_SIDE) {
        av_log(ctx, AV_LOG_ERROR, "The output of %dx%d is outside the limit of 1 to %d on a side. Give w and h.\n",
               size[0], size[1], CUDA_MAX_SIDE);
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < 2 && must_be_even(ctx); i++)
        size[i] = FFMAX(size[i] & ~1, 2);
    out->aspect = (double)shown.w / shown.h;
    out->sar    = av_d2q(out->aspect * size[1] / size[0], 1 << 16);
    if (keeps_aspect || fabs(out->aspect * size[1] - size[0]) < FFMAX(out->aspect, 1) + 1)
        out->sar = (AVRational){1, 1};
    return 0;
}

/// Links do not tell the curve, and the next filter needs the format now. So BT.2020's matrix stands for HDR.
static int becomes_sdr(const ConvertCUDAContext *s, int matrix)
{
    return matrix == AVCOL_SPC_BT2020_NCL && !ff_cuda_is_hdr(s->wanted.trc) && s->wanted.primaries != AVCOL_PRI_BT2020;
}

static enum AVPixelFormat choose_format(AVFilterContext *ctx)
{
    ConvertCUDAContext *s = ctx->priv;
    const CUDAImage *in   = &s->f.in[0];
    enum AVPixelFormat format;

    if (s->format != AV_PIX_FMT_NONE)
        return s->format;
    format = ff_cuda_nearest_format(&s->f.dev, in, becomes_sdr(s, ctx->inputs[0]->colorspace) ? 8 : 32);
    if (!feeds_nvenc(ctx) || ff_cuda_nvenc_takes(format, ctx->inputs[0]->format == AV_PIX_FMT_CUDA))
        return format;
    format = ff_cuda_is_hdr(s->wanted.trc) ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12; // H.264 has 8 bits on most cards
    if (!s->out.format)
        av_log(ctx, AV_LOG_INFO, "NVENC does not take %s, so it becomes %s. Give format for another.\n",
               av_get_pix_fmt_name(in->format), av_get_pix_fmt_name(format));
    return format;
}

static int configure(AVFilterContext *ctx)
{
    ConvertCUDAContext *s = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    const int *bars = s->converter.bars;
    int ret;

    if (!s->out.is_settled)
        s->out.format = choose_format(ctx);
    if ((!s->framing.sar.num && (ret = take_geometry(ctx, ff_cuda_orientation(link_display_matrix(inlink)),
                                                     inlink->sample_aspect_ratio)) < 0) ||
        (ret = place_window(ctx)) < 0 || (!s->out.is_settled && (ret = choose_size(ctx, &s->out)) < 0))
        return ret;
    ff_cuda_framing_bars(&s->framing, s->converter.bars, s->out.size, s->out.aspect);
    s->f.alters =
        (s->crop || bars[0] || bars[1] ? CUDA_KEEPS_PLACES : 0) | (s->framing.orientation ? CUDA_KEEPS_ORIENTATION : 0);
    s->f.out_format              = s->out.format;
    outlink->w                   = s->out.size[0];
    outlink->h                   = s->out.size[1];
    outlink->sample_aspect_ratio = s->out.sar;
    if (s->upright)
        remove_display_matrix(outlink);
    // An encoder takes these from the link, before a frame has told whether the curve changes. Only PQ needs them.
    if (s->wanted.trc != AVCOL_TRC_SMPTE2084)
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

static void tag_output(const ConvertCUDAContext *s, AVFrame *out, const AVFrame *in)
{
    out->sample_aspect_ratio = s->out.sar;
    out->color_trc           = s->out.tags.trc;
    out->color_primaries     = s->out.tags.primaries;
    ff_cuda_tag_stored(out, &s->f.out, s->out.tags.matrix, s->out.tags.range);
    if (ff_cuda_colours_differ(out, in))
        ff_cuda_forget_colour(&out->side_data, &out->nb_side_data);
    if (s->upright)
        av_frame_remove_side_data(out, AV_FRAME_DATA_DISPLAYMATRIX);
}

static CUDABoxMap box_map(const ConvertCUDAContext *s)
{
    const int *window = s->framing.window, *bars = s->converter.bars;
    CUDABoxMap map = {.transposes = !!(s->framing.orientation & CUDA_TRANSPOSE)};

    for (int axis = 0; axis < 2; axis++) {
        const int i = axis ^ map.transposes, flips = !!(s->framing.orientation & CUDA_FLIP_X << axis);

        map.scale[i]  = (flips ? -1 : 1) * (s->out.size[i] - 2.0 * bars[i]) / window[axis + 2];
        map.offset[i] = bars[i] - map.scale[i] * (window[axis] + flips * window[axis + 2]);
    }
    return map;
}

/// Whether the fields cannot stay fields in the output.
static int must_deinterlace(const ConvertCUDAContext *s, const AVFrame *in)
{
    const int *window = s->framing.window;

    if (s->deinterlace >= 0)
        return s->deinterlace;
    return in->flags & AV_FRAME_FLAG_INTERLACED &&
           (s->framing.orientation & ~CUDA_FLIP_X || window[3] != s->out.size[1] || s->converter.bars[1] ||
            window[1] % (2 << s->f.in[0].log2_chroma_h) ||
            (s->f.out.is_rgb && (!s->f.in[0].is_rgb || s->format != AV_PIX_FMT_NONE)));
}

static int convert(AVFilterContext *ctx, const AVFrame *in)
{
    ConvertCUDAContext *s    = ctx->priv;
    CUDAFilter *f            = &s->f;
    const CUDAFraming before = s->framing;
    int ret                  = take_geometry(ctx, ff_cuda_orientation_of(in), in->sample_aspect_ratio);
    const CUDAImage *image   = &f->in[0];
    CUDABoxMap map;
    CUDAImage view;

    if (ret >= 0 &&
        (!s->out.is_settled || before.orientation != s->framing.orientation || av_cmp_q(before.sar, s->framing.sar)))
        ret = ff_cuda_filter_reconfigure(ctx, in);
    if (ret < 0 || (ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    if (!s->out.is_settled)
        s->out.tags = choose_tags(ctx, in);
    s->out.is_settled = 1;
    tag_output(s, f->out_frame, in);
    if (must_deinterlace(s, in)) {
        image = ff_cuda_deinterlace(&f->dev, &s->deinterlacer, image,
                                    (in->flags & FIELD_FLAGS) != AV_FRAME_FLAG_INTERLACED, f->nb_taken);
        f->out_frame->flags &= ~FIELD_FLAGS;
    }
    if (f->dev.error < 0)
        return f->dev.error;
    map  = box_map(s);
    view = ff_cuda_framing_view(&f->dev, &s->framing, image, &s->cropped);
    ret  = ff_cuda_stamps_move(f->out_frame, in, &map);
    return ret < 0 ? ret : ff_cuda_convert(&f->dev, &s->converter, &f->out, f->out_frame, &view, in);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    const ConvertCUDAContext *s = ctx->priv;
    AVFrame tagged              = *in;
    const char *doubt           = ff_cuda_guess_tags(&tagged, &s->f.in[0]);

    if (doubt && !s->out.is_settled)
        av_log(ctx, AV_LOG_INFO,
               "The video %s, and is read as %s, as players do. If that is wrong, put setparams=colorspace= first.\n",
               doubt, av_color_space_name(tagged.colorspace));
    return convert(ctx, &tagged);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .inherit = inherit, .takes_float = 1, .takes_software = 1};
    ConvertCUDAContext *s = ctx->priv;
    const int ret         = ff_cuda_framing_parse(ctx, &s->framing, s->crop);

    if (s->rotate % 90) {
        av_log(ctx, AV_LOG_ERROR, "rotate must be a multiple of 90 degrees.\n");
        return AVERROR(EINVAL);
    }
    return ret < 0 ? ret : ff_cuda_filter_init(ctx, &ops, NULL);
}

/// Says on the link what choose_tags() will most likely say, or else gives way to the next filter.
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    ConvertCUDAContext *s           = ctx->priv;
    const AVFilterFormatsConfig *in = &ctx->inputs[0]->incfg, *next = &ctx->outputs[0]->outcfg;
    const int in_matrix = ff_cuda_settled(in->color_spaces, AVCOL_SPC_UNSPECIFIED);
    int matrix = in_matrix, range = ff_cuda_settled(in->color_ranges, AVCOL_RANGE_UNSPECIFIED), ret;

    if (ff_cuda_must_wait(ctx))
        return AVERROR(EAGAIN);
    s->needs_range = ff_cuda_agree(next->color_ranges, AVCOL_RANGE_UNSPECIFIED) != AVCOL_RANGE_UNSPECIFIED;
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
    { "h", "height, likewise; if only one is given, the other keeps the aspect ratio and is even", OFFSET(h), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "format", "any format of CUDA frames; none keeps the input's, unless tone mapping or NVENC needs another", OFFSET(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, -1, INT_MAX, CUDA_OPTION },
    { "force_original_aspect_ratio", "change w or h so as to keep the aspect ratio", OFFSET(force_original_aspect_ratio), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 2, CUDA_OPTION, .unit = "force" },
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
    { "peak", "brightest light of HDR input, in cd/m2; 0 for the stream's metadata, and at least 1000", OFFSET(converter.recolour.peak), AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, 10000, CUDA_OPTION },
    { "upright", "rotate and flip the picture as its display matrix says, and remove that", OFFSET(upright), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, CUDA_OPTION },
    { "crop", "part of the upright picture, taken before scaling: WxH+X+Y or W:H:X:Y; without X and Y, the middle", OFFSET(crop), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "rotate", "degrees clockwise, in place of the display matrix: 0, 90, 180, 270 or -90", OFFSET(rotate), AV_OPT_TYPE_INT, { .i64 = ROTATE_AUTO }, -270, ROTATE_AUTO, CUDA_OPTION, .unit = "rotate" },
        CUDA_CHOICE("rotate", "auto", "as the display matrix says", ROTATE_AUTO),
    { "deinterlace", "make every frame progressive, or none; auto for flagged frames that are scaled in height, rotated or made RGB", OFFSET(deinterlace), AV_OPT_TYPE_BOOL, { .i64 = -1 }, -1, 1, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(convert_cuda);

const FFFilter ff_vf_convert_cuda = {
    CUDA_FILTER(convert_cuda, ConvertCUDAContext, "Rotate, scale and convert any video to CUDA frames.", AVFILTER_FLAG_HWDEVICE),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
