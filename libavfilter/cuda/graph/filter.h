/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The frame flow that all the CUDA filters share. docs/contributing.md has a diagram.
 *
 * A filter's private context starts with a CUDAFilter. Its callbacks run with the CUDA context entered,
 * and own no frames. The frames that they see are cropped already.
 */

#ifndef AVFILTER_CUDA_GRAPH_FILTER_H
#define AVFILTER_CUDA_GRAPH_FILTER_H

#include "libavutil/internal.h"

#include "libavfilter/avfilter.h"
#include "libavfilter/formats.h"

#include "core/image.h"
#include "core/keys.h"
#include "core/options.h"
#include "graph/fixes.h"
#include "graph/input.h"
#include "graph/negotiation.h"
#include "graph/output.h"
#include "graph/pairing.h"

typedef struct CUDAFilterOps {
    /**
     * Called when the graph is configured, and again when the size or format of the frames changes.
     * in[0] is described; set out_format, and the output link's size, if they differ.
     */
    int (*configure)(AVFilterContext *ctx);

    /// Makes at most one output frame. second is NULL if there is none at this time.
    int (*filter)(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second);

    /// For a filter that holds frames: must release or discard them all.
    int (*drain)(AVFilterContext *ctx);

    /// Optional: finishes a batch, before a command changes the options that its frames came under.
    int (*catch_up)(AVFilterContext *ctx);

    /**
     * Optional: called once, after drain(). It may make a last output frame. An error fails the job.
     *
     * @param is_whole whether the input has ended; else no more output is wanted
     */
    int (*end)(AVFilterContext *ctx, int is_whole);

    /// Optional: takes in the options, at the start and after each command. On failure it changes nothing.
    int (*update)(AVFilterContext *ctx);

    /**
     * Optional: takes counts and open files from the instance that this one replaces in a rebuilt graph, before
     * the first configure(). That instance is drained but never ended, and may be on another device.
     */
    int (*inherit)(AVFilterContext *ctx, AVFilterContext *old);

    int sees_disabled; ///< filter() also gets the frames that enable= leaves out, with out_frame made for it
    int takes_float;
    int has_resize;        ///< an option that sets sizes_may_differ
    int takes_software;    ///< the first input may also be software frames, which are uploaded
    int second_is_palette; ///< the second input is software RGB32 frames, the first of which holds from the start
} CUDAFilterOps;

/// An out_format: the input frames themselves go on.
#define CUDA_PASS_THROUGH AV_PIX_FMT_NB

typedef struct CUDAFilter {
    const AVClass *class;
    const CUDAFilterOps *ops;
    CUDADevice dev;
    CUDAKeys keys;
    CUDAWarnings warnings;
    CUDAPairing pairing;

    int sizes_may_differ; ///< set by the filter, to take a second input of any size
    unsigned alters;      ///< set by the filter: CUDAKeeps flags for what it does not keep
    int finds_boxes;      ///< set by the filter: it puts boxes on its frames
    int64_t shortened;    ///< set by the filter: the time that it has taken out, by which its output ends earlier

    int64_t nb_taken; ///< frames of the first input, with the current one
    CUDAImage in[2];  ///< the current frames, cropped and aligned
    CUDAScratch staged[2];
    int must_copy; ///< the current frame cannot go on as it is: it is cropped, or from the pool of an earlier graph

    enum AVPixelFormat out_format; ///< of CUDA output
    CUDAImage out;                 ///< set by ff_cuda_filter_output()
    AVFrame *out_frame;            ///< sent on when the callback has succeeded
    AVFrame **held;                ///< the oldest first
    int nb_held;

    int is_waiting; ///< a frame of the first input is there, and may be waiting for its partner
    int has_ended;
    int outcome; ///< end()'s error, until it is reported

    int has_handover;             ///< the program drains its graph before a rebuild, and asks for the outcome
    AVFilterContext *predecessor; ///< while a rebuilt graph is configured
    int nb_inherited;             ///< frames from it that still wait at the first input
    int has_waited;               ///< for negotiation.h
} CUDAFilter;

/// @param second_input the name of a second pad, or NULL
int ff_cuda_filter_init(AVFilterContext *ctx, const CUDAFilterOps *ops, const char *second_input);
void ff_cuda_filter_uninit(AVFilterContext *ctx);
int ff_cuda_filter_activate(AVFilterContext *ctx);
int ff_cuda_filter_command(AVFilterContext *ctx, const char *cmd, const char *arg, char *res, int res_len, int flags);

/// The callbacks that the fixes add to FFFilter.
int ff_cuda_filter_drain(AVFilterContext *ctx);
void ff_cuda_filter_inherit(AVFilterContext *ctx, AVFilterContext *old);
int ff_cuda_filter_finish(AVFilterContext *ctx);

/// Calls configure again, for a frame that differs in a way that only the filter knows.
int ff_cuda_filter_reconfigure(AVFilterContext *ctx, const AVFrame *in);

extern const AVFilterPad ff_cuda_filter_outputs[1];

/// The fields of an FFFilter that are the same for all. The file defines init and query_formats.
#define CUDA_FILTER(filter, Context, text, filter_flags)                                                              \
    FILTER_PUBLIC(name) = #filter, FILTER_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                           \
    FILTER_PUBLIC(priv_class) = &filter##_class, FILTER_PUBLIC(flags) = (filter_flags), .priv_size = sizeof(Context), \
    .init = init, .activate = ff_cuda_filter_activate, .process_command = ff_cuda_filter_command,                     \
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE, CUDA_HANDOVER FILTER_INPUTS(ff_video_default_filterpad),          \
    FILTER_OUTPUTS(ff_cuda_filter_outputs), FILTER_QUERY_FUNC2(query_formats)

#endif /* AVFILTER_CUDA_GRAPH_FILTER_H */
