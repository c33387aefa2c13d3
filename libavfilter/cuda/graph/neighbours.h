/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The few things that a filter must know of the others in its graph, because no frame can tell them.
 *
 * What is not known of a filter is not assumed. Each answer comes from what the filter declares, or from a list of
 * those that are known to be safe.
 */

#ifndef AVFILTER_CUDA_GRAPH_NEIGHBOURS_H
#define AVFILTER_CUDA_GRAPH_NEIGHBOURS_H

#include "libavfilter/avfilter.h"

/// What a filter leaves as it is.
enum CUDAKeeps {
    CUDA_KEEPS_PLACES      = 1,  ///< everything in the picture, as fractions of its size
    CUDA_KEEPS_ORIENTATION = 2,  ///< it neither rotates nor flips
    CUDA_KEEPS_FRAMES      = 4,  ///< each frame after the first that it gives, once and in order
    CUDA_KEEPS_START       = 8,  ///< the first frame
    CUDA_KEEPS_END         = 16, ///< the last frame
    CUDA_KEEPS_TIMES       = 32, ///< the timestamps of the frames that it gives
    CUDA_KEEPS_ALL         = 63,
};

/// The context of one of these filters, or NULL for any other.
const struct CUDAFilter *ff_cuda_filter_of(const AVFilterContext *ctx);

/// The first input of the link's source, if that is video; or NULL.
AVFilterLink *ff_cuda_upstream(const AVFilterLink *link);

/**
 * What the link's source is known to keep of ff_cuda_upstream()'s frames.
 *
 * @param trusted filters, joined by '|', for which the user vouches; or NULL
 */
unsigned ff_cuda_kept_by(const AVFilterLink *link, const char *trusted);

/// Whether the ffmpeg program added the link's source by itself, to rotate and crop the video as its file says.
int ff_cuda_is_automatic(const AVFilterLink *link);

/// Whether frames can be held back without the user's asking: nothing is lost, piles up, or comes at the wrong time.
int ff_cuda_may_delay(const AVFilterContext *ctx);

/// Whether the filter's frames leave the graph as CUDA frames.
int ff_cuda_reaches_sink(const AVFilterContext *ctx);

#endif /* AVFILTER_CUDA_GRAPH_NEIGHBOURS_H */
