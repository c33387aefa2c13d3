/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda: CUDA frames to a palette, or to fewer bits.
 */

#include <assert.h>

#include "libavutil/avstring.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"

#include "colour/threshold_map.h"
#include "colour/yuv.h"
#include "dither/depth.h"
#include "dither/palette_auto.h"
#include "graph/batch.h"
#include "graph/filter.h"
#include "video.h"

enum { PALETTE_AUTO, PALETTE_INPUT, PALETTE_FIXED };

static_assert(CUDA_MAX_BATCH <= DIFFUSE_FRAMES, "a batch is one launch");

typedef struct DitherCUDAContext {
    CUDAFilter f;
    char *palette_text, *palette_file;
    int mode; ///< -1 for the default
    DitherSettings settings;
    int new_palette;
    CUDABatch batch;
    enum AVPixelFormat format;
    CUDADepth depth;
    CUDAAutoPalette automatic;

    int source;
    CUDAPalette palette; ///< unless it is automatic
    DitherJob jobs[CUDA_MAX_BATCH];
    CUDADitherer ditherer;
    CUDAPlane panel; ///< has the size of the pictures that are packed
} DitherCUDAContext;

static int source_of(const DitherCUDAContext *s)
{
    if (s->palette_file)
        return PALETTE_FIXED;
    return !av_strcasecmp(s->palette_text, "auto")    ? PALETTE_AUTO
           : !av_strcasecmp(s->palette_text, "input") ? PALETTE_INPUT
                                                      : PALETTE_FIXED;
}

static int refuse(AVFilterContext *ctx, const char *why)
{
    av_log(ctx, AV_LOG_ERROR, "%s\n", why);
    return AVERROR(EINVAL);
}

static int read_fixed_palette(AVFilterContext *ctx)
{
    DitherCUDAContext *s = ctx->priv;
    CUDAPalette palette;
    int opaque = 0;
    int ret    = s->palette_file ? ff_cuda_palette_read_file(ctx, &palette, s->palette_file)
                                 : ff_cuda_palette_parse(ctx, &palette, s->palette_text);

    if (ret < 0)
        return ret;
    for (int i = 0; i < palette.count; i++)
        opaque |= palette.colour[i] >> 24 == 0xff;
    if (!opaque)
        return refuse(ctx, "The palette has no opaque colour.");
    s->palette = palette;
    return 0;
}

static int update(AVFilterContext *ctx)
{
    DitherCUDAContext *s = ctx->priv;
    const int source = source_of(s), mode = s->mode >= 0    ? s->mode
                                            : s->depth.bits ? DITHER_BLUE_NOISE
                                                            : DITHER_SIERRA2_4A;
    int ret;

    if (s->palette_file && av_strcasecmp(s->palette_text, "auto"))
        return refuse(ctx, "Give either palette or palette_file, not both.");
    if (s->depth.bits && (source != PALETTE_AUTO || s->format == AV_PIX_FMT_PAL8))
        return refuse(ctx,
                      "depth uses no palette. Leave out palette, palette_file and format=pal8, or leave out depth.");
    if (s->depth.bits && !(ff_cuda_dither_modes[mode].needs & NEEDS_NO_PALETTE))
        return refuse(ctx, "With depth, dither must be blue_noise, bayer or none.");
    if (s->depth.temporal && !s->depth.bits)
        return refuse(ctx, "temporal works only with depth.");
    if (s->batch.size > 1 && s->settings.rectangle)
        return refuse(ctx, "With diff_mode=rectangle each frame builds on the last. Leave out batch or diff_mode.");
    if (s->settings.faithful && (s->depth.bits || s->settings.three_colours))
        return refuse(
            ctx, "faithful does not work with depth or three_colors. For mixes of more colours, use dither=yliluoma3.");
    if (s->ditherer.pack & (s->ditherer.pack - 1))
        return refuse(ctx, "pack must be 1, 2, 4 or 8.");
    if (s->ditherer.pack && (source == PALETTE_AUTO || s->format != AV_PIX_FMT_NONE))
        return refuse(ctx, "pack gives bare indices. Name the panel's palette, and leave out format and depth.");
    if ((source == PALETTE_INPUT) != (ctx->nb_inputs > 1))
        return refuse(ctx, "A command cannot add or remove the palette input.");
    if (source == PALETTE_FIXED && !s->palette_file && (ret = read_fixed_palette(ctx)) < 0)
        return ret;
    s->source               = source;
    s->settings.mode        = mode;
    s->settings.keeps_tones = source == PALETTE_AUTO;
    return 0;
}

/// After a change of size, ffmpeg would scale the packed bytes as if they were a picture.
static int configure_packing(AVFilterContext *ctx)
{
    DitherCUDAContext *s  = ctx->priv;
    const CUDAPlane *size = &s->f.in[0].plane[0];

    if (s->f.nb_taken && (size->width != s->panel.width || size->height != s->panel.height))
        return refuse(ctx,
                      "With pack, the size cannot change. Put convert_cuda before this filter, which keeps the first.");
    s->panel           = *size;
    ctx->outputs[0]->w = (size->width * s->ditherer.pack + 7) / 8;
    return 0;
}

static int configure(AVFilterContext *ctx)
{
    DitherCUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    int ret;

    // Not in init: ffmpeg initialises a graph more than once, and a pipe can be read only once.
    if (s->palette_file && !s->palette.count && (ret = read_fixed_palette(ctx)) < 0)
        return ret;
    if (s->ditherer.pack && (ret = configure_packing(ctx)) < 0)
        return ret;
    if (s->format != AV_PIX_FMT_NONE)
        f->out_format = s->format;
    else if (s->depth.bits)
        f->out_format = ff_cuda_depth_format(&f->in[0], s->depth.bits);
    if (av_pix_fmt_desc_get(f->out_format)->flags & AV_PIX_FMT_FLAG_FLOAT)
        return refuse(ctx, "format must be pal8 or an integer format of CUDA frames.");

    // Even an opaque GIF wants the entry: its encoder marks unchanged pixels with it.
    s->automatic.with_transparency =
        f->out_format == AV_PIX_FMT_PAL8 ||
        (f->in[0].has_alpha && av_pix_fmt_desc_get(f->out_format)->flags & AV_PIX_FMT_FLAG_ALPHA);
    s->automatic.palette.count = 0;
    s->batch.may_delay         = ff_cuda_may_delay(ctx);
    return s->depth.bits ? ff_cuda_depth_check(ctx, &f->in[0], f->out_format, s->depth.bits) : 0;
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    DitherCUDAContext *s = ctx->priv;

    s->panel = ((const DitherCUDAContext *)old->priv)->panel;
    if (s->palette_file || s->source == PALETTE_INPUT)
        s->palette = ((const DitherCUDAContext *)old->priv)->palette;
    return 0;
}

static int take_palette(AVFilterContext *ctx, const AVFrame *frame)
{
    DitherCUDAContext *s = ctx->priv;

    if ((int64_t)frame->width * frame->height > AVPALETTE_COUNT) {
        av_log(ctx, AV_LOG_ERROR,
               "The palette input is %dx%d, but must have 1 to 256 pixels. Make it with palettegen_cuda.\n",
               frame->width, frame->height);
        return AVERROR(EINVAL);
    }
    s->palette.count = frame->width * frame->height;
    av_image_copy_plane((uint8_t *)s->palette.colour, 4 * frame->width, frame->data[0], frame->linesize[0],
                        4 * frame->width, frame->height);
    return 0;
}

static void tag_output(AVFilterContext *ctx, const AVFrame *in)
{
    DitherCUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    AVFrame *out         = f->out_frame;
    const int matrix     = ctx->outputs[0]->colorspace;

    if (s->ditherer.pack)
        ff_cuda_tag_stored(out, &(CUDAImage){0}, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG);
    else if (s->format == AV_PIX_FMT_PAL8)
        ff_cuda_tag_stored(out, &(CUDAImage){.is_rgb = 1}, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
    else if (s->format == AV_PIX_FMT_NONE)
        ff_cuda_tag_stored(out, &f->out, in->colorspace, in->color_range);
    else
        ff_cuda_tag_stored(out, &f->out, matrix == AVCOL_SPC_UNSPECIFIED ? AVCOL_SPC_BT470BG : matrix,
                           AVCOL_RANGE_MPEG);
}

static int queue_with_auto_palettes(DitherCUDAContext *s)
{
    CUDAFilter *f = &s->f;
    const int remade =
        ff_cuda_auto_palettes(&f->dev, &s->automatic, &s->ditherer, &s->settings, s->jobs, f->nb_held, s->new_palette);

    for (int i = 0; remade > 0 && i < f->nb_held; i++)
        if (remade >> i & 1)
            ff_cuda_set_key(&f->keys, f->held[i], "new_palette", "1");
    return remade;
}

/// Finishes the batch, and sends it on.
static int drain(AVFilterContext *ctx)
{
    DitherCUDAContext *s = ctx->priv;
    int ret;

    if ((s->source == PALETTE_AUTO && (ret = queue_with_auto_palettes(s)) < 0) ||
        (ret = ff_cuda_ditherer_finish(&s->f.dev, &s->ditherer)) < 0)
        return ret;
    return ff_cuda_filter_release(ctx, s->f.nb_held);
}

static int use_given_palette(AVFilterContext *ctx, const AVFrame *frame)
{
    DitherCUDAContext *s = ctx->priv;
    const int ret        = frame && (s->new_palette || !s->palette.count) ? take_palette(ctx, frame) : 0;

    return ret < 0 ? ret : ff_cuda_ditherer_set(&s->f.dev, &s->ditherer, &s->palette, &s->settings);
}

static int to_palette(AVFilterContext *ctx, const AVFrame *in, const AVFrame *palette)
{
    DitherCUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    DitherJob *job       = &s->jobs[f->nb_held];
    const int waits      = ff_cuda_dither_mode(&s->settings)->kind == DITHER_DIFFUSION && !s->settings.rectangle &&
                      ff_cuda_batch_has_room(ctx, &s->batch, f->nb_held, in);
    int ret;

    tag_output(ctx, in);
    job->out   = f->out_frame;
    job->image = f->out;
    if (s->source != PALETTE_AUTO) {
        if ((ret = use_given_palette(ctx, palette)) < 0)
            return ret;
        if (!f->nb_held && ff_cuda_ditherer_can_go_direct(&s->ditherer, job))
            return ff_cuda_ditherer_direct(&f->dev, &s->ditherer, job, &f->in[0], in);
    }
    if ((ret = ff_cuda_argb_load(&f->dev, &job->argb, &f->in[0], in, s->settings.rectangle)) < 0)
        return ret;
    if ((ret = ff_cuda_filter_hold(ctx)) < 0)
        return ret;
    if (s->source != PALETTE_AUTO)
        ff_cuda_ditherer_queue(&f->dev, &s->ditherer, job);
    return waits ? 0 : drain(ctx);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *palette)
{
    DitherCUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    int64_t time;
    int ret = ff_cuda_filter_output(ctx, in);

    if (ret < 0 || (ret = ff_cuda_refuse_lab(ctx, in)) < 0)
        return ret;
    if (!s->depth.bits)
        return to_palette(ctx, in, palette);

    time = in->pts == AV_NOPTS_VALUE ? ff_filter_link(ctx->inputs[0])->frame_count_out
                                     : av_rescale_q(in->pts, ctx->inputs[0]->time_base, (AVRational){1, 1000});
    ff_cuda_depth_reduce(&f->dev, &s->depth, &s->settings, &f->out, &f->in[0],
                         f->in[0].is_rgb || in->color_range == AVCOL_RANGE_JPEG, time);
    return 0;
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure         = configure,
                                      .filter            = filter,
                                      .drain             = drain,
                                      .catch_up          = drain,
                                      .update            = update,
                                      .inherit           = inherit,
                                      .second_is_palette = 1};

    return ff_cuda_filter_init(ctx, &ops, source_of(ctx->priv) == PALETTE_INPUT ? "palette" : NULL);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const DitherCUDAContext *s = ctx->priv;

    if (s->ditherer.pack)
        return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_GRAY8, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG);
    if (s->format == AV_PIX_FMT_NONE || s->depth.bits)
        return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
    if (!(av_pix_fmt_desc_get(s->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)))
        return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_ANY_YUV, AVCOL_RANGE_MPEG);
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out,
                                  s->format == AV_PIX_FMT_PAL8 ? AV_PIX_FMT_PAL8 : AV_PIX_FMT_CUDA, AVCOL_SPC_RGB,
                                  AVCOL_RANGE_JPEG);
}

// clang-format off
#define OFFSET(x) offsetof(DitherCUDAContext, x)
#define MODE_CHOICE(ID, name, kind, kernel, faithful, needs, help) CUDA_CHOICE("dither", #name, help, DITHER_##ID),
static const AVOption dither_cuda_options[] = {
    { "palette", "auto, input (a second pad), a built-in name, or colours joined by |", OFFSET(palette_text), AV_OPT_TYPE_STRING, { .str = "auto" }, .flags = CUDA_COMMAND },
    { "palette_file", "a .gpl, .pal, .act, .hex or .txt file", OFFSET(palette_file), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "max_colors", "most colours in an auto palette", OFFSET(automatic.max_colors), AV_OPT_TYPE_INT, { .i64 = 256 }, 1, 256, CUDA_OPTION },
    { "dither", "dithering mode", OFFSET(mode), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, DITHER_NB_MODES - 1, CUDA_COMMAND, .unit = "dither" },
        CUDA_CHOICE("dither", "auto",            "sierra2_4a; blue_noise with depth",   -1),
        DITHER_MODES(MODE_CHOICE)
    { "matrix", "threshold map of the Yliluoma and Knoll modes", OFFSET(settings.matrix), AV_OPT_TYPE_INT, { .i64 = MAP_BAYER8 }, 0, MAP_BLUE_NOISE, CUDA_COMMAND, .unit = "matrix" },
        CUDA_CHOICE("matrix", "bayer2",     "mixes of 4",  MAP_BAYER2),
        CUDA_CHOICE("matrix", "bayer4",     "mixes of 16", MAP_BAYER4),
        CUDA_CHOICE("matrix", "bayer8",     "mixes of 64", MAP_BAYER8),
        CUDA_CHOICE("matrix", "blue_noise", "mixes of 64", MAP_BLUE_NOISE),
    { "strength", "how much dither; 1 is the algorithm as defined", OFFSET(settings.strength), AV_OPT_TYPE_FLOAT, { .dbl = 1 }, 0, 2, CUDA_COMMAND },
    { "bayer_scale", "each step halves the bayer pattern's contrast", OFFSET(settings.bayer_scale), AV_OPT_TYPE_INT, { .i64 = 2 }, 0, 5, CUDA_COMMAND },
    { "diff_mode", "which part of a frame error diffusion redoes", OFFSET(settings.rectangle), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1, CUDA_OPTION, .unit = "diff_mode" },
        CUDA_CHOICE("diff_mode", "none",      "all of it",                   0),
        CUDA_CHOICE("diff_mode", "rectangle", "the box around what changed", 1),
    { "new", "take or make a new palette for each frame", OFFSET(new_palette), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "alpha_threshold", "alpha below this is transparent", OFFSET(settings.alpha_threshold), AV_OPT_TYPE_INT, { .i64 = 128 }, 0, 255, CUDA_COMMAND },
    { "format", "a format of CUDA frames, or pal8 for software frames; none keeps the input's", OFFSET(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, -1, INT_MAX, CUDA_OPTION },
    { "depth", "use no palette, but cut each component to this many bits; 0 for off", OFFSET(depth.bits), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 16, CUDA_OPTION },
    { "temporal", "with depth, move the pattern by each frame's timestamp", OFFSET(depth.temporal), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "three_colors", "let yliluoma1 also mix three colours in a 2x2 pattern", OFFSET(settings.three_colours), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "batch", "frames that error diffusion takes at once: faster, but later; 0 chooses, and 1 adds no delay", OFFSET(batch.size), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, CUDA_MAX_BATCH, CUDA_OPTION },
    { "faithful", "keep light and hue with few colours", OFFSET(settings.faithful), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_COMMAND },
    { "pack", "give software gray frames of indices packed to this many bits: 1, 2, 4 or 8; 0 for off", OFFSET(ditherer.pack), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 8, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(dither_cuda);

const FFFilter ff_vf_dither_cuda = {
    CUDA_FILTER(dither_cuda, DitherCUDAContext, "Dither CUDA frames to a palette or to fewer bits.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
