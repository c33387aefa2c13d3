/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * ffmpeg builds its graph anew whenever the video changes. Each of our filters
 * then carries on from the instance that it replaces, so that nothing is lost.
 */

#ifndef AVFILTER_CUDA_GRAPH_REBUILD_H
#define AVFILTER_CUDA_GRAPH_REBUILD_H

#include "libavfilter/avfilter.h"

/// Takes over the count of frames, those that wait at the inputs, and what the filter itself inherits.
int ff_cuda_carry_on(AVFilterContext *ctx, AVFilterContext *old);

#endif /* AVFILTER_CUDA_GRAPH_REBUILD_H */
