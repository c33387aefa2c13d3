/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The frame flow that all the CUDA filters share: the device, checks on each
 * frame, the output pool, a second input, the timeline and commands.
 *
 * A filter's private context starts with a CUDAFilter. Its callbacks run with
 * the CUDA context entered, and own nothing: frames are freed and sent on here.
 */

#ifndef AVFILTER_CUDA_FILTER_H
#define AVFILTER_CUDA_FILTER_H

#include "libavutil/internal.h"
#include "libavutil/opt.h"

#include "libavfilter/avfilter.h"
#include "libavfilter/formats.h"
#include "libavfilter/framesync.h"

#include "compat.h"
#include "image.h"

typedef struct CUDAFilterOps {
    /**
     * Called when the graph is configured, and again when the size or format of
     * the frames changes. in[0] is described; set out_format if it differs.
     */
    int (*configure)(AVFilterContext *ctx);

    /// Makes at most one output frame. second is NULL if there is none at this time.
    int (*filter)(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second);

    /// Optional: sees the frames that pass unchanged while the filter is disabled.
    void (*bypass)(AVFilterContext *ctx, const AVFrame *in);

    /// Optional: may make a last output frame, for a filter with one input.
    int (*flush)(AVFilterContext *ctx);

    /// Optional: takes in the options, at the start and after each command. On failure it changes nothing.
    int (*update)(AVFilterContext *ctx);

    /// For a filter that uses ff_cuda_filter_hold(): completes the pictures of the held frames.
    int (*finish)(AVFilterContext *ctx);

    int takes_float;
    int has_palette_input; ///< the second input is in software, and its first frame holds from the start
} CUDAFilterOps;

/// An out_format: the input frames themselves go on.
#define CUDA_PASS_THROUGH AV_PIX_FMT_NB

#define CUDA_MAX_HELD 16

typedef struct CUDAFilter {
    const AVClass *class;
    const CUDAFilterOps *ops;
    char key_prefix[32]; ///< of metadata: lavfi.FILTER.
    FFFrameSync fs;
    CUDADevice dev;

    CUDAImage in[2]; ///< the current frames, aligned
    CUDAScratch staged[2];
    enum AVPixelFormat out_format; ///< of CUDA output
    CUDAImage out;                 ///< set by ff_cuda_filter_output()
    AVFrame *out_frame;            ///< sent on when the callback has succeeded
    AVFrame *held[CUDA_MAX_HELD];
    int nb_held;
} CUDAFilter;

/// @param second_input the name of a second pad, or NULL
int ff_cuda_filter_init(AVFilterContext *ctx, const CUDAFilterOps *ops, const char *second_input);
void ff_cuda_filter_uninit(AVFilterContext *ctx);
int ff_cuda_filter_activate(AVFilterContext *ctx);
int ff_cuda_filter_command(AVFilterContext *ctx, const char *cmd, const char *arg, char *res, int res_len, int flags);

#define CUDA_AS_INPUT (-1)
#define CUDA_ANY_YUV  (-2) ///< the output link's matrix is then the one to use, unless it is unspecified

/**
 * For query_formats: the output's format, matrix and range. Encoders accept no
 * unspecified range, and no converter can be put between CUDA frames and them.
 */
int ff_cuda_filter_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out,
                           enum AVPixelFormat format, int matrix, int range);

/**
 * Makes out_frame with the properties of in: a new picture, or for CUDA_PASS_THROUGH the
 * same one. It lacks any metadata that an earlier filter of this kind left.
 */
int ff_cuda_filter_output(AVFilterContext *ctx, const AVFrame *in);

/**
 * Holds out_frame back, unfinished. All the held frames are finished and sent on once there
 * are this many, and before a change of size or format, a frame that bypasses, or the end.
 */
int ff_cuda_filter_hold(AVFilterContext *ctx, int frames);

/// Sets lavfi.FILTER.key on a frame. A failure is left in the device's error.
void ff_cuda_filter_metadata(AVFilterContext *ctx, AVFrame *frame, const char *key, const char *format, ...)
    av_printf_format(4, 5);

extern const AVFilterPad ff_cuda_filter_outputs[1];

#define CUDA_OPTION  (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define CUDA_COMMAND (CUDA_OPTION | AV_OPT_FLAG_RUNTIME_PARAM)

/// A named value of an option.
#define CUDA_CHOICE(of, name, help, value)                                                   \
    {                                                                                        \
        name, help, 0, AV_OPT_TYPE_CONST, {.i64 = (value)}, 0, 0, CUDA_COMMAND, .unit = (of) \
    }

/// The fields of an FFFilter that are the same for all. The file defines init and query_formats.
#define CUDA_FILTER(filter, Context, text, filter_flags)                                                              \
    FILTER_PUBLIC(name) = #filter, FILTER_PUBLIC(description) = NULL_IF_CONFIG_SMALL(text),                           \
    FILTER_PUBLIC(priv_class) = &filter##_class, FILTER_PUBLIC(flags) = (filter_flags), .priv_size = sizeof(Context), \
    .init = init, .activate = ff_cuda_filter_activate, .process_command = ff_cuda_filter_command,                     \
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE, FILTER_INPUTS(ff_video_default_filterpad),                        \
    FILTER_OUTPUTS(ff_cuda_filter_outputs), FILTER_QUERY_FUNC2(query_formats)

#endif /* AVFILTER_CUDA_FILTER_H */
