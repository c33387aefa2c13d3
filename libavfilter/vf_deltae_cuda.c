/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * deltae_cuda: the colour difference between two CUDA videos.
 */

#include "libavutil/mem.h"

#include "comparison/comparison.h"
#include "graph/filter.h"
#include "metrics/deltae.h"
#include "video.h"

enum { FIGURE_MEAN, FIGURE_P95, FIGURE_MAX };

typedef struct DeltaECUDAContext {
    CUDAComparison c; ///< its tally is the count of pixels in each bin
    CUDADeltaE deltae;
    DeltaEResult result;
} DeltaECUDAContext;

static int measure(AVFilterContext *ctx, const ComparedPair *pair, double figures[VERDICT_FIGURES])
{
    DeltaECUDAContext *s = ctx->priv;
    const int with_bins  = ff_cuda_wants_verdict(&s->c);
    DeltaEArgs args = {{pair->source[0], pair->source[1]}, .heatmap = pair->heatmap, .heat_scale = 1 / s->c.heat_max};
    const int ret   = ff_cuda_deltae(&s->c.f.dev, &s->deltae, &args, with_bins, &s->result);

    figures[FIGURE_MEAN] = s->result.mean;
    figures[FIGURE_P95]  = s->result.p95;
    figures[FIGURE_MAX]  = s->result.max;
    ff_cuda_set_key(&s->c.f.keys, s->c.f.out_frame, "mean", "%f", s->result.mean);
    ff_cuda_set_key(&s->c.f.keys, s->c.f.out_frame, "max", "%f", s->result.max);
    ff_cuda_set_key(&s->c.f.keys, s->c.f.out_frame, "p95", "%f", s->result.p95);
    if (ret < 0 || !with_bins)
        return ret;
    av_fast_mallocz(&s->c.tally, &s->c.tally_size, DELTAE_BINS * sizeof(uint64_t));
    for (int i = 0; s->c.tally && i < DELTAE_BINS; i++)
        ((uint64_t *)s->c.tally)[i] += s->result.state.bins[0][i];
    return s->c.tally ? 0 : AVERROR(ENOMEM);
}

/// Over all pixels of all frames: the top of its bin, or less if no frame's own is so high.
static double whole_p95(AVFilterContext *ctx)
{
    const CUDAComparison *c = ctx->priv;
    const uint64_t *bins    = c->tally;
    uint64_t total = 0, below = 0;
    int bin = 0;

    for (int i = 0; i < DELTAE_BINS; i++)
        total += bins[i];
    while (20 * below < 19 * total)
        below += bins[bin++];
    return FFMIN((double)DELTAE_BIN_START(bin) / DELTAE_RANK_SCALE, c->verdict.extreme[FIGURE_P95]);
}

static const CUDAMetric metric = {
    {.keys     = {"mean", "p95", "max"},
     .totals   = {"mean", "p95", "max"},
     .limits   = {"max_mean", "max_p95", "max_frame_mean"},
     .no_limit = -1},
    measure,
    whole_p95,
};

static av_cold int init(AVFilterContext *ctx)
{
    const CUDAComparison *c = ctx->priv;
    const int ret           = ff_cuda_comparison_init(ctx, &metric);

    for (int i = 0; i < NB_LIMITS; i++) {
        if (c->verdict.limit[i] < 0 && c->verdict.limit[i] != -1) {
            av_log(ctx, AV_LOG_ERROR, "A limit must be 0 or more, or -1 for none.\n");
            return AVERROR(EINVAL);
        }
    }
    return ret;
}

static av_cold void uninit(AVFilterContext *ctx)
{
    const Verdict *v = &((const CUDAComparison *)ctx->priv)->verdict;

    if (v->nb_frames)
        av_log(ctx, AV_LOG_INFO, "DeltaE mean:%f worst_mean:%f worst_p95:%f max:%f frames:%" PRId64 "\n",
               v->sum / v->nb_frames, v->extreme[FIGURE_MEAN], v->extreme[FIGURE_P95], v->extreme[FIGURE_MAX],
               v->nb_frames);
    ff_cuda_comparison_uninit(ctx, &metric);
}

#define query_formats ff_cuda_comparison_formats

// clang-format off
#define OFFSET(x) offsetof(DeltaECUDAContext, x)
static const AVOption deltae_cuda_options[] = {
    { "formula", "colour difference formula", OFFSET(deltae.formula), AV_OPT_TYPE_INT, { .i64 = DELTAE_CIEDE2000 }, 0, DELTAE_CIEDE2000, CUDA_COMMAND, .unit = "formula" },
        CUDA_CHOICE("formula", "ciede2000", "with kL = kC = kH = 1", DELTAE_CIEDE2000),
        CUDA_CHOICE("formula", "cie94",     "for graphic arts, with the second input as the standard", DELTAE_CIE94),
        CUDA_CHOICE("formula", "cie76",     "the distance in Lab", DELTAE_CIE76),
    LAB_OPTIONS(CUDAComparison, "reference white, unless an input is Lab", "transfer curve of both inputs"),
    COMPARISON_OUTPUT_OPTIONS("difference that is white in the heat map", 10),
    { "max_mean",       "fail if the mean of the clip is above this; -1 for no limit", COMPARED(verdict.limit[LIMIT_MEAN]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    { "max_p95",        "fail if the 95th percentile of all its pixels is above this", COMPARED(verdict.limit[LIMIT_PERCENTILE]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    { "max_frame_mean", "fail if the mean of any frame is above this", COMPARED(verdict.limit[LIMIT_FRAME]), AV_OPT_TYPE_DOUBLE, { .dbl = -1 }, -1, 1000, CUDA_OPTION },
    COMPARISON_VERDICT_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(deltae_cuda);

const FFFilter ff_vf_deltae_cuda = {
    CUDA_FILTER(deltae_cuda, DeltaECUDAContext, "Measure the colour difference between two CUDA videos.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = uninit,
};
// clang-format on
