/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The frame flow that all the CUDA filters share: the device, checks on each
 * frame, the output pool, a second input, the timeline and commands.
 *
 * A filter's private context starts with a CUDAFilter. Its callbacks run with
 * the CUDA context entered, and own nothing: frames are freed and sent on here.
 * The frames that they see are cropped already, and their crop fields are 0.
 */

#ifndef AVFILTER_CUDA_GRAPH_FILTER_H
#define AVFILTER_CUDA_GRAPH_FILTER_H

#include "libavutil/internal.h"

#include "libavfilter/avfilter.h"
#include "libavfilter/formats.h"
#include "libavfilter/framesync.h"

#include "core/image.h"
#include "core/keys.h"
#include "core/options.h"
#include "graph/compat.h"
#include "graph/negotiation.h"
#include "graph/pairing.h"

typedef struct CUDAFilterOps {
    /**
     * Called when the graph is configured, and again when the size or format of
     * the frames changes. in[0] is described; set out_format, and the output link's size, if they differ.
     */
    int (*configure)(AVFilterContext *ctx);

    /// Makes at most one output frame. second is NULL if there is none at this time.
    int (*filter)(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second);

    /// Optional: sees the frames that pass unchanged while the filter is disabled.
    void (*bypass)(AVFilterContext *ctx, const AVFrame *in);

    /// Optional: called once, at the end. With one input, it may make a last output frame.
    int (*flush)(AVFilterContext *ctx);

    /// Optional: takes in the options, at the start and after each command. On failure it changes nothing.
    int (*update)(AVFilterContext *ctx);

    /**
     * For a filter that defers frames: must release or discard them all. It is called
     * before a change of size or format, a frame that bypasses, a rebuild of the graph, and the end.
     */
    int (*drain)(AVFilterContext *ctx);

    /**
     * Optional: ffmpeg rebuilds its graph when the video changes. This is then called before the
     * first configure, to take counts, open files and the like from the instance that has run so far.
     * That is drained but never flushed, may be on another device, and is uninitialised afterwards.
     */
    int (*inherit)(AVFilterContext *ctx, AVFilterContext *old);

    /// Optional: ffmpeg is done with the graph, perhaps before the inputs' end. An error fails the command.
    int (*finish)(AVFilterContext *ctx);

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
    CUDAKeys keys;
    FFFrameSync fs;
    CUDAPairing pairing;
    CUDADevice dev;

    int sizes_may_differ; ///< set in init, to take a second input of any size

    int64_t nb_taken; ///< frames of the first input, with the current one; framesync reads ahead of this
    CUDAImage in[2];  ///< the current frames, cropped and aligned
    CUDAScratch staged[2];
    int is_offset;                 ///< cropping has moved the first input's pointers, so that it cannot go on as it is
    enum AVPixelFormat out_format; ///< of CUDA output
    CUDAImage out;                 ///< set by ff_cuda_filter_output()
    AVFrame *out_frame;            ///< sent on when the callback has succeeded
    AVFrame **deferred;            ///< the oldest first
    int nb_deferred;
    int flushed, will_be_drained;
    int64_t shortened;            ///< the time that the filter has taken out, by which its output ends earlier
    int has_waited;               ///< for negotiation.h
    unsigned warned;              ///< for losses.h
    AVFilterContext *predecessor; ///< while a rebuilt graph is configured
} CUDAFilter;

/// @param second_input the name of a second pad, or NULL
int ff_cuda_filter_init(AVFilterContext *ctx, const CUDAFilterOps *ops, const char *second_input);
void ff_cuda_filter_uninit(AVFilterContext *ctx);
int ff_cuda_filter_activate(AVFilterContext *ctx);
int ff_cuda_filter_drain(AVFilterContext *ctx);
void ff_cuda_filter_inherit(AVFilterContext *ctx, AVFilterContext *old);
int ff_cuda_filter_finish(AVFilterContext *ctx);
int ff_cuda_filter_command(AVFilterContext *ctx, const char *cmd, const char *arg, char *res, int res_len, int flags);

/**
 * Makes out_frame with the properties of in: a new picture, or for CUDA_PASS_THROUGH the
 * same one. It lacks any metadata that an earlier filter of this kind left.
 */
int ff_cuda_filter_output(AVFilterContext *ctx, const AVFrame *in);

/// The same, but always a new picture in out. For CUDA_PASS_THROUGH it is from the input's pool.
int ff_cuda_filter_new_output(AVFilterContext *ctx, const AVFrame *in);

/// Calls configure again, for a frame that differs in a way that only the filter knows.
int ff_cuda_filter_reconfigure(AVFilterContext *ctx, const AVFrame *in);

/**
 * Whether frames can be deferred without the user's asking. The program must have promised to drain the graph,
 * no branch may have to queue frames meanwhile, and no filter may time commands for others.
 */
int ff_cuda_filter_may_delay(const AVFilterContext *ctx);

/// Moves out_frame to the end of deferred[], where it waits until the filter releases or discards it.
int ff_cuda_filter_defer(AVFilterContext *ctx);

/// For CUDA_PASS_THROUGH: makes the newest deferred frame, which is this one, a copy. Decoders have few frames to lend.
int ff_cuda_filter_detach(AVFilterContext *ctx, const AVFrame *in);

/// Sends the oldest deferred frames on.
int ff_cuda_filter_release(AVFilterContext *ctx, int count);

/// Frees the oldest deferred frames.
void ff_cuda_filter_discard(AVFilterContext *ctx, int count);

extern const AVFilterPad ff_cuda_filter_outputs[1];

/// The fields of an FFFilter that are the same for all. The file defines init and query_formats.
#define CUDA_FILTER(filter, Context, text, filter_flags)                                                              \
    FILTER_PUBLIC(name) = #filter, FILTER_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                           \
    FILTER_PUBLIC(priv_class) = &filter##_class, FILTER_PUBLIC(flags) = (filter_flags), .priv_size = sizeof(Context), \
    .init = init, .activate = ff_cuda_filter_activate, .drain = ff_cuda_filter_drain,                                 \
    .inherit = ff_cuda_filter_inherit, .finish = ff_cuda_filter_finish, .process_command = ff_cuda_filter_command,    \
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE, FILTER_INPUTS(ff_video_default_filterpad),                        \
    FILTER_OUTPUTS(ff_cuda_filter_outputs), FILTER_QUERY_FUNC2(query_formats)

#endif /* AVFILTER_CUDA_GRAPH_FILTER_H */
