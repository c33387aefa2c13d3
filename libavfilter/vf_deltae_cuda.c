/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * deltae_cuda: the colour difference between two CUDA videos.
 */

#include <float.h>

#include "libavutil/intfloat.h"

#include "colour/lab.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "metrics/deltae_args.h"
#include "video.h"

CUDA_KERNEL(deltae_cie76);
CUDA_KERNEL(deltae_cie94);
CUDA_KERNEL(deltae_ciede2000);
CUDA_KERNEL(percentile_refine);
CUDA_KERNEL(percentile_select);

enum { DELTAE_CIE76, DELTAE_CIE94, DELTAE_CIEDE2000 };
enum { OUTPUT_SOURCE, OUTPUT_HEATMAP };

static const CUDAKernel *const formulas[] = {&deltae_cie76, &deltae_cie94, &deltae_ciede2000};

typedef struct DeltaECUDAContext {
    CUDAFilter f;
    int formula;
    int white;
    int trc;
    int output;
    float heat_max;
    CUDAStatsFile stats;

    CUDALabSpace space[2];
    CUDABuffer ranks, state;

    int64_t nb_frames;
    double sum_of_means, worst_mean, worst_p95, max;
} DeltaECUDAContext;

static int configure(AVFilterContext *ctx)
{
    DeltaECUDAContext *s = ctx->priv;

    s->f.out_format = s->output == OUTPUT_HEATMAP ? AV_PIX_FMT_BGR0 : CUDA_PASS_THROUGH;
    return ff_cuda_stats_open(ctx, &s->stats);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    DeltaECUDAContext *s = ctx->priv, *before = old->priv;

    ff_cuda_stats_inherit(&s->stats, &before->stats);
    FFSWAP(int64_t, s->nb_frames, before->nb_frames);
    s->sum_of_means = before->sum_of_means;
    s->worst_mean   = before->worst_mean;
    s->worst_p95    = before->worst_p95;
    s->max          = before->max;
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

static int measure(AVFilterContext *ctx, DeltaEArgs *args, int width, int height, DeltaETotals *totals)
{
    DeltaECUDAContext *s      = ctx->priv;
    CUDADevice *dev           = &s->f.dev;
    PercentileArgs percentile = {
        .ranks = args->ranks = ff_cuda_scratch_plane(dev, &s->ranks, width, height, 4),
        .state = args->state = ff_cuda_reserve(dev, &s->state, sizeof(DeltaEState)),
        .rank                = ((int64_t)width * height * 95 + 99) / 100,
    };

    ff_cuda_clear(dev, args->state, sizeof(DeltaEState));
    ff_cuda_launch(dev, formulas[s->formula], ff_cuda_walk_grid(dev, width, height, 2), args);
    ff_cuda_launch(dev, &percentile_select, (CUDAGrid){.threads = 32}, &percentile);
    ff_cuda_launch(dev, &percentile_refine, ff_cuda_walk_grid(dev, width, height, 6), &percentile);
    percentile.fine = 1;
    ff_cuda_launch(dev, &percentile_select, (CUDAGrid){.threads = 32}, &percentile);
    return ff_cuda_download(dev, totals, args->state, sizeof(*totals));
}

static int report(AVFilterContext *ctx, AVFrame *out, const DeltaETotals *totals)
{
    DeltaECUDAContext *s = ctx->priv;
    const double mean    = (double)totals->sum / DELTAE_SUM_SCALE / out->width / out->height;
    const double max = av_int2float(totals->max), p95 = FFMIN((double)totals->p95 / DELTAE_RANK_SCALE, max);

    ff_cuda_set_key(&s->f.keys, out, "mean", "%f", mean);
    ff_cuda_set_key(&s->f.keys, out, "max", "%f", max);
    ff_cuda_set_key(&s->f.keys, out, "p95", "%f", p95);
    s->sum_of_means += mean;
    s->worst_mean = FFMAX(s->worst_mean, mean);
    s->worst_p95  = FFMAX(s->worst_p95, p95);
    s->max        = FFMAX(s->max, max);
    return ff_cuda_stats_write(ctx, &s->stats, out, ++s->nb_frames);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *reference)
{
    DeltaECUDAContext *s = ctx->priv;
    CUDAFilter *f        = &s->f;
    DeltaEArgs args      = {.heat_scale = 1 / s->heat_max};
    DeltaETotals totals;
    int ret = ff_cuda_filter_output(ctx, in);

    if (ret < 0)
        return ret;
    if (s->output == OUTPUT_HEATMAP) {
        AVFrame *out = f->out_frame;

        args.heatmap         = f->out.plane[0];
        out->color_trc       = AVCOL_TRC_IEC61966_2_1;
        out->color_primaries = AVCOL_PRI_BT709;
        ff_cuda_tag_stored(out, &f->out, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
        if ((ret = av_dict_set(&out->metadata, CUDA_LAB_KEY, NULL, 0)) < 0)
            return ret;
        if (!reference)
            ff_cuda_clear(&f->dev, args.heatmap.data, (size_t)args.heatmap.pitch * args.heatmap.height);
    }
    if (!reference)
        return 0;
    if ((ret = prepare_sources(ctx, args.source, (const AVFrame *[]){in, reference})) < 0 ||
        (ret = measure(ctx, &args, in->width, in->height, &totals)) < 0)
        return ret;
    return report(ctx, f->out_frame, &totals);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .inherit = inherit, .takes_float = 1};

    return ff_cuda_filter_init(ctx, &ops, "reference");
}

static av_cold void uninit(AVFilterContext *ctx)
{
    DeltaECUDAContext *s = ctx->priv;

    if (s->nb_frames)
        av_log(ctx, AV_LOG_INFO, "DeltaE mean:%f worst_mean:%f worst_p95:%f max:%f frames:%" PRId64 "\n",
               s->sum_of_means / s->nb_frames, s->worst_mean, s->worst_p95, s->max, s->nb_frames);
    ff_cuda_stats_close(&s->stats);
    ff_cuda_filter_uninit(ctx);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const DeltaECUDAContext *s = ctx->priv;
    const int heatmap          = s->output == OUTPUT_HEATMAP;

    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, heatmap ? AVCOL_SPC_RGB : CUDA_AS_INPUT,
                                  heatmap ? AVCOL_RANGE_JPEG : CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(DeltaECUDAContext, x)
static const AVOption deltae_cuda_options[] = {
    { "formula", "colour difference formula", OFFSET(formula), AV_OPT_TYPE_INT, { .i64 = DELTAE_CIEDE2000 }, 0, DELTAE_CIEDE2000, CUDA_COMMAND, .unit = "formula" },
        CUDA_CHOICE("formula", "ciede2000", "with kL = kC = kH = 1", DELTAE_CIEDE2000),
        CUDA_CHOICE("formula", "cie94",     "for graphic arts, with the second input as the standard", DELTAE_CIE94),
        CUDA_CHOICE("formula", "cie76",     "the distance in Lab", DELTAE_CIE76),
    LAB_OPTIONS(DeltaECUDAContext, "reference white, unless an input is Lab", "transfer curve of both inputs"),
    { "output", "what the frames show", OFFSET(output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_SOURCE }, 0, OUTPUT_HEATMAP, CUDA_OPTION, .unit = "output" },
        CUDA_CHOICE("output", "source",  "the first input, untouched", OUTPUT_SOURCE),
        CUDA_CHOICE("output", "heatmap", "the differences in bgr0, from black through red and yellow to white", OUTPUT_HEATMAP),
    { "heat_max", "difference that is white in the heat map", OFFSET(heat_max), AV_OPT_TYPE_FLOAT, { .dbl = 10 }, 0.001, 1000, CUDA_COMMAND },
    { "stats_file", "file that gets a line for each frame; - is the standard output", OFFSET(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "f",          "same as stats_file", OFFSET(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { NULL }
};

FRAMESYNC_DEFINE_CLASS(deltae_cuda, DeltaECUDAContext, f.fs);

const FFFilter ff_vf_deltae_cuda = {
    CUDA_FILTER(deltae_cuda, DeltaECUDAContext, "Measure the colour difference between two CUDA videos.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .preinit = deltae_cuda_framesync_preinit,
    .uninit  = uninit,
};
// clang-format on
