/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * ssimulacra2_cuda: how a CUDA video looks beside its master.
 */

#include <float.h>

#include "libavutil/mem.h"

#include "comparison/comparison.h"
#include "graph/filter.h"
#include "metrics/ssimulacra2.h"
#include "video.h"

typedef struct SSIMULACRA2CUDAContext {
    CUDAComparison c; ///< its tally is each frame's score
    CUDASSIMULACRA2 ssimulacra2;
} SSIMULACRA2CUDAContext;

static int measure(AVFilterContext *ctx, const ComparedPair *pair, double figures[VERDICT_FIGURES])
{
    SSIMULACRA2CUDAContext *s = ctx->priv;
    const CUDAPlane *picture  = &pair->source[0].image.plane[0];
    SSIMULACRA2Args args      = {
             {pair->source[0], pair->source[1]}, .heatmap = pair->heatmap, .heat_scale = 1 / s->c.heat_max};
    double *scores;
    int ret;

    if (pair->is_hdr) {
        av_log(ctx, AV_LOG_ERROR,
               "SSIMULACRA 2 is for SDR, and an input is HDR. Put convert_cuda on each, which maps it to SDR.\n");
        return AVERROR(EINVAL);
    }
    if (FFMIN(picture->width, picture->height) < SSIMULACRA2_LEAST_SIDE) {
        av_log(
            ctx, AV_LOG_ERROR,
            "SSIMULACRA 2 needs %d pixels on each side, and the picture is %dx%d. Enlarge both inputs with convert_cuda.\n",
            SSIMULACRA2_LEAST_SIDE, picture->width, picture->height);
        return AVERROR(EINVAL);
    }
    ret = ff_cuda_ssimulacra2(&s->c.f.dev, &s->ssimulacra2, &args, pair->white, &figures[0]);
    ff_cuda_set_key(&s->c.f.keys, s->c.f.out_frame, "score", "%f", figures[0]);
    if (ret < 0 || !ff_cuda_wants_verdict(&s->c))
        return ret;
    if (!(scores = av_fast_realloc(s->c.tally, &s->c.tally_size, (s->c.verdict.nb_frames + 1) * sizeof(*scores))))
        return AVERROR(ENOMEM);
    s->c.tally                     = scores;
    scores[s->c.verdict.nb_frames] = figures[0];
    return 0;
}

static int ascending(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

/// The score at the rank of 5% of the frames, rounded up.
static double fifth_percentile(AVFilterContext *ctx)
{
    const CUDAComparison *c = ctx->priv;

    qsort(c->tally, c->verdict.nb_frames, sizeof(double), ascending);
    return ((const double *)c->tally)[(c->verdict.nb_frames - 1) / 20];
}

static const CUDAMetric metric = {
    {.keys     = {"score"},
     .totals   = {"mean", "p5", "min"},
     .limits   = {"min_mean", "min_p5", "min_frame"},
     .no_limit = -DBL_MAX,
     .is_score = 1},
    measure,
    fifth_percentile,
};

static av_cold int init(AVFilterContext *ctx)
{
    ((CUDAComparison *)ctx->priv)->white = LAB_D65;
    return ff_cuda_comparison_init(ctx, &metric);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    const Verdict *v = &((const CUDAComparison *)ctx->priv)->verdict;

    if (v->nb_frames)
        av_log(ctx, AV_LOG_INFO, "SSIMULACRA2 mean:%f min:%f frames:%" PRId64 "\n", v->sum / v->nb_frames,
               v->extreme[0], v->nb_frames);
    ff_cuda_comparison_uninit(ctx, &metric);
}

#define query_formats ff_cuda_comparison_formats

// clang-format off
static const AVOption ssimulacra2_cuda_options[] = {
    { "min_mean",  "fail if the mean score of the clip is below this", COMPARED(verdict.limit[LIMIT_MEAN]), AV_OPT_TYPE_DOUBLE, { .dbl = -DBL_MAX }, -DBL_MAX, 100, CUDA_OPTION },
    { "min_p5",    "fail if the 5th percentile of its frames is below this", COMPARED(verdict.limit[LIMIT_PERCENTILE]), AV_OPT_TYPE_DOUBLE, { .dbl = -DBL_MAX }, -DBL_MAX, 100, CUDA_OPTION },
    { "min_frame", "fail if any frame is below this", COMPARED(verdict.limit[LIMIT_FRAME]), AV_OPT_TYPE_DOUBLE, { .dbl = -DBL_MAX }, -DBL_MAX, 100, CUDA_OPTION },
    COMPARISON_OUTPUT_OPTIONS("loss of points that is white in the heat map", 200),
    TRC_OPTION(CUDAComparison, "transfer curve of both inputs"),
    COMPARISON_VERDICT_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(ssimulacra2_cuda);

const FFFilter ff_vf_ssimulacra2_cuda = {
    CUDA_FILTER(ssimulacra2_cuda, SSIMULACRA2CUDAContext, "Score a CUDA video against its master by SSIMULACRA 2.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL | AVFILTER_FLAG_DYNAMIC_INPUTS),
    .uninit = uninit,
};
// clang-format on
