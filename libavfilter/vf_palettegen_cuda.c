/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * palettegen_cuda: a palette for CUDA frames, as the 16x16 frame that palettegen makes.
 */

#include "libavutil/imgutils.h"
#include "libavutil/intreadwrite.h"

#include "graph/filter.h"
#include "palette/quantizer.h"
#include "video.h"

#define SIDE 16

enum { STATS_FULL, STATS_DIFF, STATS_SINGLE };

typedef struct PaletteGenCUDAContext {
    CUDAFilter f;
    int max_colors;
    int reserve_transparent;
    uint8_t transparency_color[4];
    int stats_mode;
    int alpha_threshold;

    CUDAARGB argb;
    CUDAQuantizer quantizer;
} PaletteGenCUDAContext;

static int configure(AVFilterContext *ctx)
{
    AVFilterLink *outlink = ctx->outputs[0];

    outlink->w = outlink->h      = SIDE;
    outlink->sample_aspect_ratio = (AVRational){1, 1};
    return 0;
}

static int emit_palette(AVFilterContext *ctx, int64_t pts)
{
    PaletteGenCUDAContext *s = ctx->priv;
    uint32_t entries[AVPALETTE_COUNT];
    CUDAPalette palette;
    int ret;

    if ((ret = ff_cuda_quantizer_choose(&s->f.dev, &s->quantizer, &palette, s->max_colors - s->reserve_transparent)) <
            0 ||
        (ret = ff_cuda_filter_output(ctx, NULL)) < 0)
        return ret;
    ff_cuda_quantizer_reset(&s->quantizer);
    ff_cuda_palette_pad(entries, &palette);
    if (s->reserve_transparent)
        entries[AVPALETTE_COUNT - 1] = AV_RB24(s->transparency_color);
    av_image_copy_plane(s->f.out_frame->data[0], s->f.out_frame->linesize[0], (uint8_t *)entries, 4 * SIDE, 4 * SIDE,
                        SIDE);
    s->f.out_frame->pts = pts;
    return 0;
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    PaletteGenCUDAContext *s = ctx->priv;
    const int ret            = ff_cuda_argb_load(&s->f.dev, &s->argb, &s->f.in[0], in, s->stats_mode == STATS_DIFF);

    if (ret < 0)
        return ret;
    ff_cuda_quantizer_count(&s->f.dev, &s->quantizer, &s->argb.current, &s->argb.previous,
                            s->reserve_transparent ? s->alpha_threshold : 0);
    return s->stats_mode == STATS_SINGLE ? emit_palette(ctx, in->pts) : 0;
}

static int end(AVFilterContext *ctx, int is_whole)
{
    const PaletteGenCUDAContext *s = ctx->priv;

    return is_whole && s->quantizer.is_counting ? emit_palette(ctx, 0) : 0;
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    PaletteGenCUDAContext *s = ctx->priv, *before = old->priv;

    return ff_cuda_quantizer_inherit(&s->f.dev, &s->quantizer, &before->f.dev, &before->quantizer);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .end = end, .inherit = inherit};

    return ff_cuda_filter_init(ctx, &ops, NULL);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_RGB32, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
}

// clang-format off
#define OFFSET(x) offsetof(PaletteGenCUDAContext, x)
static const AVOption palettegen_cuda_options[] = {
    { "max_colors", "most entries in the palette, the transparent one included", OFFSET(max_colors), AV_OPT_TYPE_INT, { .i64 = 256 }, 2, 256, CUDA_COMMAND },
    { "reserve_transparent", "make the last entry transparent", OFFSET(reserve_transparent), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, CUDA_OPTION },
    { "transparency_color", "colour of that entry", OFFSET(transparency_color), AV_OPT_TYPE_COLOR, { .str = "lime" }, .flags = CUDA_OPTION },
    { "stats_mode", "which pixels are counted", OFFSET(stats_mode), AV_OPT_TYPE_INT, { .i64 = STATS_FULL }, 0, STATS_SINGLE, CUDA_OPTION, .unit = "stats_mode" },
        CUDA_CHOICE("stats_mode", "full",   "all, for one palette at the end",          STATS_FULL),
        CUDA_CHOICE("stats_mode", "diff",   "those that differ from the frame before",  STATS_DIFF),
        CUDA_CHOICE("stats_mode", "single", "each frame's, for a palette of its own",   STATS_SINGLE),
    { "alpha_threshold", "with reserve_transparent, pixels with less alpha are not counted", OFFSET(alpha_threshold), AV_OPT_TYPE_INT, { .i64 = 128 }, 0, 255, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(palettegen_cuda);

const FFFilter ff_vf_palettegen_cuda = {
    CUDA_FILTER(palettegen_cuda, PaletteGenCUDAContext, "Find the best palette for CUDA frames.", 0),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
