/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * deltae_cuda: the colour difference between two CUDA videos.
 */

#include "libavutil/pixdesc.h"

#include "colour/lab.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "metrics/verdict.h"
#include "resample/converter.h"
#include "video.h"

enum { OUTPUT_SOURCE, OUTPUT_HEATMAP };

typedef struct DeltaECUDAContext {
    CUDAFilter f;
    int white;
    int trc;
    int output;
    float heat_max;
    enum AVPixelFormat format;
    CUDAStatsFile stats, summary;
    CUDADeltaE deltae;
    Verdict verdict;
    int is_concluded;

    CUDALabSpace space[2];
    CUDAConverter resizer, heat_converter;
    CUDAScratch resized, heat;
    DeltaEResult result;
} DeltaECUDAContext;

static int configure(AVFilterContext *ctx)
{
    DeltaECUDAContext *s = ctx->priv;
    const int ret        = ff_cuda_stats_open(ctx, &s->stats);

    s->f.out_format = s->output == OUTPUT_HEATMAP ? s->format : CUDA_PASS_THROUGH;
    return ret < 0 ? ret : ff_cuda_stats_open(ctx, &s->summary);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    DeltaECUDAContext *s = ctx->priv, *before = old->priv;

    ff_cuda_stats_inherit(&s->stats, &before->stats);
    ff_cuda_stats_inherit(&s->summary, &before->summary);
    s->verdict                = before->verdict;
    before->verdict.nb_frames = 0;
    s->is_concluded           = before->is_concluded;
    before->is_concluded      = 1;
    return 0;
}

static int wants_verdict(const DeltaECUDAContext *s)
{
    return s->summary.path || ff_cuda_verdict_has_limits(&s->verdict);
}

/// Makes in[1] the reference at the main picture's size.
static int resize_reference(DeltaECUDAContext *s, const AVFrame *reference)
{
    CUDAImage *in = s->f.in, like;
    AVFrame tags  = *reference;
    int ret;

    if (in[0].plane[0].width == reference->width && in[0].plane[0].height == reference->height)
        return 0;
    if ((ret = ff_cuda_image_describe(&like, in[1].format, in[0].plane[0].width, in[0].plane[0].height)) < 0)
        return ret;
    like = *ff_cuda_scratch(&s->f.dev, &s->resized, &like);
    if ((ret = s->f.dev.error) < 0 ||
        (ret = ff_cuda_convert(&s->f.dev, &s->resizer, &like, &tags, &in[1], reference)) < 0)
        return ret;
    in[1]          = like;
    in[1].chroma_x = 0; // sited left
    in[1].chroma_y = 1;
    return 0;
}

/// A Lab input sets the white for both.
static int prepare_sources(AVFilterContext *ctx, LabSource src[2], const AVFrame *const frame[2])
{
    DeltaECUDAContext *s = ctx->priv;
    int is_lab[2], white[2] = {s->white, s->white}, ret;

    for (int i = 0; i < 2; i++)
        if ((is_lab[i] = ff_cuda_lab_marked(ctx, frame[i], &white[i])) < 0)
            return is_lab[i];
    if (is_lab[0] && is_lab[1] && white[0] != white[1]) {
        av_log(ctx, AV_LOG_ERROR, "One Lab input is D50 and the other D65. Make both with the same white.\n");
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < 2; i++) {
        src[i].image = s->f.in[i];
        ret          = is_lab[i]
                           ? ff_cuda_lab_check_format(ctx, s->f.in[i].format)
                           : ff_cuda_lab_source(&s->f.dev, &s->space[i], &src[i], &s->f.in[i], frame[i], s->trc, white[!i]);
        if (ret < 0)
            return ret;
    }
    return 0;
}

static int measure(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference, const CUDAPlane *heat)
{
    DeltaECUDAContext *s    = ctx->priv;
    CUDAFilter *f           = &s->f;
    const AVFrame *frames[] = {in, reference};
    DeltaEArgs args         = {.heatmap = *heat, .heat_scale = 1 / s->heat_max};
    int ret;

    if ((ret = resize_reference(s, reference)) < 0 || (ret = prepare_sources(ctx, args.source, frames)) < 0 ||
        (ret = ff_cuda_deltae(&f->dev, &s->deltae, &args, wants_verdict(s), &s->result)) < 0)
        return ret;
    ff_cuda_warn_of_mismatch(ctx, in, reference);
    ff_cuda_verdict_tags(ctx, &s->verdict, f->in, frames, s->trc);
    ff_cuda_verdict_add(&s->verdict, &s->result,
                        in->pts == AV_NOPTS_VALUE ? 0 : in->pts * av_q2d(ctx->inputs[0]->time_base));
    ff_cuda_set_key(&f->keys, f->out_frame, "mean", "%f", s->result.mean);
    ff_cuda_set_key(&f->keys, f->out_frame, "max", "%f", s->result.max);
    ff_cuda_set_key(&f->keys, f->out_frame, "p95", "%f", s->result.p95);
    return ff_cuda_stats_write(ctx, &s->stats, f->out_frame, s->verdict.nb_frames);
}

/// The kernel draws in bgr0, from which any other format is converted.
static int draw_heat_map(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference)
{
    DeltaECUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    AVFrame *out         = f->out_frame, tags;
    CUDAImage heat       = f->out;
    int ret;

    out->color_trc       = AVCOL_TRC_IEC61966_2_1;
    out->color_primaries = AVCOL_PRI_BT709;
    ff_cuda_tag_stored(out, &f->out, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    ff_cuda_forget_colour(&out->side_data, &out->nb_side_data);
    if (s->format != AV_PIX_FMT_BGR0) {
        ff_cuda_fail(&f->dev, ff_cuda_image_describe(&heat, AV_PIX_FMT_BGR0, in->width, in->height));
        heat = *ff_cuda_scratch(&f->dev, &s->heat, &heat);
    }
    if (!reference)
        ff_cuda_clear(&f->dev, heat.plane[0].data, (size_t)heat.plane[0].pitch * in->height);
    if ((ret = av_dict_set(&out->metadata, CUDA_LAB_KEY, NULL, 0)) < 0 ||
        (reference && (ret = measure(ctx, in, reference, &heat.plane[0])) < 0) || s->format == AV_PIX_FMT_BGR0)
        return ret;
    tags = *out;
    ff_cuda_tag_stored(&tags, &heat, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
    return ff_cuda_convert(&f->dev, &s->heat_converter, &f->out, out, &heat, &tags);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference)
{
    const DeltaECUDAContext *s = ctx->priv;
    const int ret              = ff_cuda_filter_output(ctx, in);

    if (ret < 0)
        return ret;
    if (s->output == OUTPUT_HEATMAP)
        return draw_heat_map(ctx, in, reference);
    return reference ? measure(ctx, in, reference, &(CUDAPlane){0}) : 0;
}

static int write_summary(AVFilterContext *ctx, int passes)
{
    DeltaECUDAContext *s = ctx->priv;
    const int ret        = ff_cuda_stats_open(ctx, &s->summary);

    s->is_concluded = 1;
    if (!s->summary.file)
        return ret;
    ff_cuda_verdict_write(&s->verdict, s->summary.file, passes);
    return ff_cuda_stats_flush(ctx, &s->summary);
}

static int end(AVFilterContext *ctx, int is_whole)
{
    DeltaECUDAContext *s = ctx->priv;
    int64_t unpaired[2];
    int passes, ret;

    s->verdict.lengths_differ = ff_cuda_pairing_mismatch(&s->f.pairing, unpaired);
    for (int i = 0; i < 2; i++)
        s->verdict.input[i].unpaired = unpaired[i];
    passes = ff_cuda_verdict_passes(ctx, &s->verdict);
    ret    = write_summary(ctx, passes);
    return ret < 0 || passes ? ret : s->verdict.nb_frames ? VERDICT_FAILED : AVERROR_INVALIDDATA;
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .inherit = inherit, .end = end, .takes_float = 1, .has_resize = 1};
    DeltaECUDAContext *s = ctx->priv;

    if (s->format == AV_PIX_FMT_NONE || (s->format != AV_PIX_FMT_BGR0 && s->output != OUTPUT_HEATMAP)) {
        av_log(ctx, AV_LOG_ERROR, "format is that of the heat map. Give output=heatmap, and a format such as nv12.\n");
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < NB_LIMITS; i++) {
        if (s->verdict.limit[i] < 0 && s->verdict.limit[i] != -1) {
            av_log(ctx, AV_LOG_ERROR, "A limit must be 0 or more, or -1 for none.\n");
            return AVERROR(EINVAL);
        }
    }
    s->f.pairing.reads_on = wants_verdict(s) ? INT64_MAX : 1; // one tells that it is longer, and it may never end
    return ff_cuda_filter_init(ctx, &ops, "reference");
}

static av_cold void uninit(AVFilterContext *ctx)
{
    DeltaECUDAContext *s = ctx->priv;
    const Verdict *v     = &s->verdict;

    if (v->nb_frames)
        av_log(ctx, AV_LOG_INFO, "DeltaE mean:%f worst_mean:%f worst_p95:%f max:%f frames:%" PRId64 "\n",
               v->sum_of_means / v->nb_frames, v->worst[0].mean, v->worst_p95, v->max, v->nb_frames);
    // Even a job that never starts must not leave an earlier run's verdict.
    if (!s->is_concluded && (s->summary.file || ff_cuda_stats_is_stored(&s->summary)))
        write_summary(ctx, 0);
    if (v->nb_frames && !s->f.has_ended && ff_cuda_verdict_has_limits(v))
        av_log(ctx, AV_LOG_WARNING, "The graph was freed before its inputs ended, so there is no verdict.\n");
    ff_cuda_stats_close(&s->stats);
    ff_cuda_stats_close(&s->summary);
    ff_cuda_filter_uninit(ctx);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const DeltaECUDAContext *s = ctx->priv;
    const int is_rgb           = av_pix_fmt_desc_get(s->format)->flags & AV_PIX_FMT_FLAG_RGB;

    if (s->output != OUTPUT_HEATMAP)
        return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709,
                                  is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
}

// clang-format off
#define OFFSET(x) offsetof(DeltaECUDAContext, x)
static const AVOption deltae_cuda_options[] = {
    { "formula", "colour difference formula", OFFSET(deltae.formula), AV_OPT_TYPE_INT, { .i64 = DELTAE_CIEDE2000 }, 0, DELTAE_CIEDE2000, CUDA_COMMAND, .unit = "formula" },
        CUDA_CHOICE("formula", "ciede2000", "with kL = kC = kH = 1", DELTAE_CIEDE2000),
        CUDA_CHOICE("formula", "cie94",     "for graphic arts, with the second input as the standard", DELTAE_CIE94),
        CUDA_CHOICE("formula", "cie76",     "the distance in Lab", DELTAE_CIE76),
    LAB_OPTIONS(DeltaECUDAContext, "reference white, unless an input is Lab", "transfer curve of both inputs"),
    { "output", "what the frames show", OFFSET(output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_SOURCE }, 0, OUTPUT_HEATMAP, CUDA_OPTION, .unit = "output" },
        CUDA_CHOICE("output", "source",  "the first input, untouched", OUTPUT_SOURCE),
        CUDA_CHOICE("output", "heatmap", "the differences, from black through red and yellow to white", OUTPUT_HEATMAP),
    { "heat_max", "difference that is white in the heat map", OFFSET(heat_max), AV_OPT_TYPE_FLOAT, { .dbl = 10 }, 0.001, 1000, CUDA_COMMAND },
    { "stats_file", "file that gets a line for each frame; - is the standard output", OFFSET(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "f",          "same as stats_file", OFFSET(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "format", "format of the heat map", OFFSET(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_BGR0 }, 0, INT_MAX, CUDA_OPTION },
    { "max_mean",       "fail if the mean of the clip is above this; -1 for no limit", OFFSET(verdict.limit[LIMIT_MEAN]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    { "max_p95",        "fail if the 95th percentile of all its pixels is above this", OFFSET(verdict.limit[LIMIT_P95]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    { "max_frame_mean", "fail if the mean of any frame is above this", OFFSET(verdict.limit[LIMIT_FRAME_MEAN]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    { "max_unpaired",   "with any limit, fail if more than this share of an input's frames have no partner", OFFSET(verdict.max_unpaired), AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, 1, CUDA_OPTION },
    { "summary_file", "file that gets the verdict as JSON; - is the standard output", OFFSET(summary.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "resize", "scale the reference to the size of the main input", OFFSET(f.sizes_may_differ), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION },
    CUDA_PAIRING_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(deltae_cuda);

const FFFilter ff_vf_deltae_cuda = {
    CUDA_FILTER(deltae_cuda, DeltaECUDAContext, "Measure the colour difference between two CUDA videos.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = uninit,
};
// clang-format on
