/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's output frames: their pool, and those that it holds back.
 */

#ifndef AVFILTER_CUDA_GRAPH_OUTPUT_H
#define AVFILTER_CUDA_GRAPH_OUTPUT_H

#include "libavfilter/avfilter.h"

/// Gives the output link a pool for out_format and the link's size.
int ff_cuda_output_pool(AVFilterContext *ctx, const AVBufferRef *in_frames);

/// Makes out_frame the current frame, unchanged.
int ff_cuda_output_unchanged(AVFilterContext *ctx, const AVFrame *in);

/**
 * Makes out_frame with the properties of in: a new picture, or for CUDA_PASS_THROUGH the
 * same one. It lacks any metadata that an earlier filter of this kind left.
 */
int ff_cuda_filter_output(AVFilterContext *ctx, const AVFrame *in);

/// The same, but always a new picture in out.
int ff_cuda_filter_new_output(AVFilterContext *ctx, const AVFrame *in);

/// Moves out_frame to the end of held[], where it waits until the filter releases or discards it.
int ff_cuda_filter_hold(AVFilterContext *ctx);

/// If the newest held frame is the input frame itself, replaces it with a copy: a decoder's pool is small.
int ff_cuda_filter_detach(AVFilterContext *ctx, const AVFrame *in);

/// Sends the oldest held frames on.
int ff_cuda_filter_release(AVFilterContext *ctx, int count);

/// Takes the oldest held frame, for the caller to free.
AVFrame *ff_cuda_filter_take(AVFilterContext *ctx);

#endif /* AVFILTER_CUDA_GRAPH_OUTPUT_H */
