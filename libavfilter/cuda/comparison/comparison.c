/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the filters that judge a video against its reference share.
 */

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "libavfilter/video.h"

#include "colour/curve.h"
#include "colour/guess.h"
#include "comparison/comparison.h"

static int configure(AVFilterContext *ctx)
{
    CUDAComparison *s = ctx->priv;
    const int ret     = ff_cuda_stats_open(ctx, &s->stats);

    s->f.out_format = s->output == OUTPUT_HEATMAP ? s->format : CUDA_PASS_THROUGH;
    return ret < 0 ? ret : ff_cuda_stats_open(ctx, &s->summary);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAComparison *s = ctx->priv, *before = old->priv;

    ff_cuda_stats_inherit(&s->stats, &before->stats);
    ff_cuda_stats_inherit(&s->summary, &before->summary);
    s->verdict                = before->verdict;
    before->verdict.nb_frames = 0;
    FFSWAP(void *, s->tally, before->tally);
    FFSWAP(unsigned, s->tally_size, before->tally_size);
    s->is_concluded      = before->is_concluded;
    before->is_concluded = 1;
    return 0;
}

/// Makes in[1] the reference at the main picture's size.
static int resize_reference(CUDAComparison *s, const AVFrame *reference)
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
static int prepare_sources(AVFilterContext *ctx, ComparedPair *pair, const AVFrame *const frame[2])
{
    CUDAComparison *s = ctx->priv;
    LabSource *src    = pair->source;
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
        pair->is_hdr |= !is_lab[i] && ff_cuda_is_hdr(s->space[i].trc);
    }
    pair->white = white[!is_lab[0]];
    return 0;
}

/// An encode of an untagged master has the matrix that convert_cuda guessed. Where the two agree, the guess holds.
static const AVFrame *with_matrix(AVFrame *copy, const AVFrame *frame, const CUDAImage *image, const AVFrame *other)
{
    *copy = *frame;
    return ff_cuda_guess_tags(copy, image) && copy->colorspace == other->colorspace &&
                   copy->colorspace != AVCOL_SPC_BT470BG
               ? copy
               : frame;
}

static int measure(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference, const CUDAPlane *heat)
{
    CUDAComparison *s = ctx->priv;
    CUDAFilter *f     = &s->f;
    AVFrame copies[2];
    const AVFrame *frames[]         = {with_matrix(&copies[0], in, &f->in[0], reference),
                                       with_matrix(&copies[1], reference, &f->in[1], in)};
    const int has_limits            = ff_cuda_verdict_has_limits(&s->verdict);
    ComparedPair pair               = {.heatmap = *heat};
    double figures[VERDICT_FIGURES] = {0};
    int ret;

    if ((ret = resize_reference(s, frames[1])) < 0 || (ret = prepare_sources(ctx, &pair, frames)) < 0)
        return ret;
    if (has_limits)
        ff_cuda_shifts_compare(&f->dev, &s->shifts, pair.source);
    if ((ret = s->metric->measure(ctx, &pair, figures)) < 0 ||
        (has_limits &&
         (ret = ff_cuda_shifts_vote(&f->dev, &s->shifts, &s->verdict.shifts, s->verdict.nb_frames + 1)) < 0))
        return ret;
    ff_cuda_warn_of_mismatch(ctx, in, reference);
    ff_cuda_verdict_tags(ctx, &s->verdict, f->in, frames, s->trc);
    ff_cuda_verdict_add(&s->verdict, figures,
                        in->pts == AV_NOPTS_VALUE ? 0 : in->pts * av_q2d(ctx->inputs[0]->time_base));
    return ff_cuda_stats_write(ctx, &s->stats, f->out_frame, s->verdict.nb_frames);
}

/// The kernel draws in bgr0, from which any other format is converted.
static int draw_heat_map(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference)
{
    CUDAComparison *s = ctx->priv;
    CUDAFilter *f     = &s->f;
    AVFrame *out      = f->out_frame, tags;
    CUDAImage heat    = f->out;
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
    const CUDAComparison *s = ctx->priv;
    const int ret           = ff_cuda_filter_output(ctx, in);

    if (ret < 0)
        return ret;
    if (s->output == OUTPUT_HEATMAP)
        return draw_heat_map(ctx, in, reference);
    return reference ? measure(ctx, in, reference, &(CUDAPlane){0}) : 0;
}

static void find_percentile(AVFilterContext *ctx)
{
    CUDAComparison *s = ctx->priv;

    if (s->verdict.nb_frames && ff_cuda_wants_verdict(s))
        s->verdict.percentile = s->metric->percentile(ctx);
}

static int write_summary(AVFilterContext *ctx, int passes)
{
    CUDAComparison *s = ctx->priv;
    const int ret     = ff_cuda_stats_open(ctx, &s->summary);

    s->is_concluded = 1;
    if (!s->summary.file)
        return ret;
    ff_cuda_verdict_write(&s->verdict, s->summary.file, passes);
    return ff_cuda_stats_flush(ctx, &s->summary);
}

static int end(AVFilterContext *ctx, int is_whole)
{
    CUDAComparison *s = ctx->priv;
    int64_t unpaired[2];
    int passes, ret;

    s->verdict.lengths_differ = ff_cuda_pairing_mismatch(&s->f.pairing, unpaired);
    for (int i = 0; i < 2; i++)
        s->verdict.input[i].unpaired = unpaired[i];
    find_percentile(ctx);
    passes = ff_cuda_verdict_passes(ctx, &s->verdict);
    ret    = write_summary(ctx, passes);
    return ret < 0 || passes ? ret : s->verdict.nb_frames ? VERDICT_FAILED : AVERROR_INVALIDDATA;
}

av_cold int ff_cuda_comparison_init(AVFilterContext *ctx, const CUDAMetric *metric)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .inherit = inherit, .end = end, .takes_float = 1, .has_resize = 1};
    CUDAComparison *s = ctx->priv;

    s->metric        = metric;
    s->verdict.terms = &metric->terms;
    if (s->format == AV_PIX_FMT_NONE || (s->format != AV_PIX_FMT_BGR0 && s->output != OUTPUT_HEATMAP)) {
        av_log(ctx, AV_LOG_ERROR, "format is that of the heat map. Give output=heatmap, and a format such as nv12.\n");
        return AVERROR(EINVAL);
    }
    s->f.pairing.reads_on =
        ff_cuda_wants_verdict(s) ? INT64_MAX : 1; // one tells that it is longer, and it may never end
    return ff_cuda_filter_init(ctx, &ops, "reference");
}

av_cold void ff_cuda_comparison_uninit(AVFilterContext *ctx, const CUDAMetric *metric)
{
    CUDAComparison *s = ctx->priv;
    const Verdict *v  = &s->verdict;

    s->verdict.terms = &metric->terms; // init is not called if an option is refused
    // Even a job that never starts must not leave an earlier run's verdict.
    if (!s->is_concluded && (s->summary.file || ff_cuda_stats_is_stored(&s->summary))) {
        find_percentile(ctx);
        write_summary(ctx, 0);
    }
    if (v->nb_frames && !s->f.has_ended && ff_cuda_verdict_has_limits(v))
        av_log(ctx, AV_LOG_WARNING, "The graph was freed before its inputs ended, so there is no verdict.\n");
    ff_cuda_stats_close(&s->stats);
    ff_cuda_stats_close(&s->summary);
    av_freep(&s->tally);
    ff_cuda_filter_uninit(ctx);
}

int ff_cuda_comparison_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out)
{
    const CUDAComparison *s = ctx->priv;
    const int is_rgb        = av_pix_fmt_desc_get(s->format)->flags & AV_PIX_FMT_FLAG_RGB;

    if (s->output != OUTPUT_HEATMAP)
        return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709,
                                  is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
}
