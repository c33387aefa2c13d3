/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the filters that judge a video against its reference share: all but the metric.
 *
 * Such a filter's private context starts with a CUDAComparison.
 */

#ifndef AVFILTER_CUDA_COMPARISON_COMPARISON_H
#define AVFILTER_CUDA_COMPARISON_COMPARISON_H

#include "colour/lab.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "metrics/verdict.h"
#include "resample/converter.h"

enum { OUTPUT_SOURCE, OUTPUT_HEATMAP };

/// The main picture and its reference, of one size.
typedef struct ComparedPair {
    LabSource source[2];
    int white, is_hdr;
    CUDAPlane heatmap; ///< bgr0; or of no size
} ComparedPair;

typedef struct CUDAMetric {
    VerdictTerms terms;

    /// Gives the terms' figures, sets them as keys of the output frame, and adds to the tally if a verdict is wanted.
    int (*measure)(AVFilterContext *ctx, const ComparedPair *pair, double figures[VERDICT_FIGURES]);

    /// The clip's, from the tally. It has a frame.
    double (*percentile)(AVFilterContext *ctx);
} CUDAMetric;

typedef struct CUDAComparison {
    CUDAFilter f;
    const CUDAMetric *metric;
    int white, trc, output;
    float heat_max;
    enum AVPixelFormat format;
    CUDAStatsFile stats, summary;
    Verdict verdict;
    int is_concluded;
    void *tally; ///< the metric's; it is handed on and freed here
    unsigned tally_size;

    CUDALabSpace space[2];
    CUDAConverter resizer, heat_converter;
    CUDAScratch resized, heat;
    CUDAShifts shifts;
} CUDAComparison;

int ff_cuda_comparison_init(AVFilterContext *ctx, const CUDAMetric *metric);
void ff_cuda_comparison_uninit(AVFilterContext *ctx, const CUDAMetric *metric);
int ff_cuda_comparison_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                               AVFilterFormatsConfig **cfg_out);

static inline int ff_cuda_wants_verdict(const CUDAComparison *c)
{
    return c->summary.path || ff_cuda_verdict_has_limits(&c->verdict);
}

// clang-format off
#define COMPARED(x) offsetof(CUDAComparison, x)

#define COMPARISON_OUTPUT_OPTIONS(heat_help, usual_heat) \
    { "output", "what the frames show", COMPARED(output), AV_OPT_TYPE_INT, { .i64 = OUTPUT_SOURCE }, 0, OUTPUT_HEATMAP, CUDA_OPTION, .unit = "output" }, \
        CUDA_CHOICE("output", "source",  "the first input, untouched", OUTPUT_SOURCE), \
        CUDA_CHOICE("output", "heatmap", "the differences, from black through red and yellow to white", OUTPUT_HEATMAP), \
    { "heat_max", heat_help, COMPARED(heat_max), AV_OPT_TYPE_FLOAT, { .dbl = (usual_heat) }, 0.001, 1000, CUDA_COMMAND }, \
    { "stats_file", "file that gets a line for each frame; - is the standard output", COMPARED(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION }, \
    { "f",          "same as stats_file", COMPARED(stats.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION }, \
    { "format", "format of the heat map", COMPARED(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_BGR0 }, 0, INT_MAX, CUDA_OPTION }

#define COMPARISON_VERDICT_OPTIONS \
    { "max_unpaired", "with any limit, fail if more than this share of an input's frames have no partner", COMPARED(verdict.max_unpaired), AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, 1, CUDA_OPTION }, \
    { "summary_file", "file that gets the verdict as JSON; - is the standard output", COMPARED(summary.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION }, \
    { "resize", "scale the reference to the size of the main input", COMPARED(f.sizes_may_differ), AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION }, \
    CUDA_PAIRING_OPTIONS
// clang-format on

#endif /* AVFILTER_CUDA_COMPARISON_COMPARISON_H */
