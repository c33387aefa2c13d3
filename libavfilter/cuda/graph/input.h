/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's input frames: their device, format and size, and their memory as kernels need it.
 */

#ifndef AVFILTER_CUDA_GRAPH_INPUT_H
#define AVFILTER_CUDA_GRAPH_INPUT_H

#include "libavfilter/avfilter.h"

/// Opens the device, checks that the inputs can be read, and describes them in in[].
int ff_cuda_inputs_configure(AVFilterContext *ctx);

/// Crops a frame, and makes in[i] show it. Returns whether its size or format is new.
int ff_cuda_input_take(AVFilterContext *ctx, int i, AVFrame *frame);

/// In microseconds, and small enough to be added to another. A frame without a timestamp has the given one.
int64_t ff_cuda_input_time(const AVFilterContext *ctx, const AVFrame *frame, int64_t otherwise);

/// The same; a frame without a duration has the frame rate's.
int64_t ff_cuda_input_duration(const AVFilterContext *ctx, const AVFrame *frame);

/// Moves the count of frames, and those that wait at the inputs, from the instance that this one replaces.
int ff_cuda_inputs_inherit(AVFilterContext *ctx, AVFilterContext *old);

/// Warns once if the frames of a pair, which are compared as they are stored, are displayed differently.
void ff_cuda_warn_of_mismatch(AVFilterContext *ctx, const AVFrame *first, const AVFrame *second);

#endif /* AVFILTER_CUDA_GRAPH_INPUT_H */
