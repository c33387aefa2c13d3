/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Checks that the filters before this one have not moved the picture from under its boxes, for what no stamp can tell.
 * Each logs what it refuses. trusted is as for ff_cuda_kept_by().
 */

#ifndef AVFILTER_CUDA_GRAPH_BOXES_H
#define AVFILTER_CUDA_GRAPH_BOXES_H

#include "libavfilter/avfilter.h"

/**
 * For boxes that frames carry, from the filter that found them on.
 *
 * @param producer the name of its instance, or NULL for FFmpeg's own detector. If this graph lacks it, all is checked.
 */
int ff_cuda_check_since(AVFilterContext *ctx, const char *producer, const char *trusted);

/// The same for the nearest filter that finds boxes, if there is one: a later filter might drop them, stamp and all.
int ff_cuda_check_producer(AVFilterContext *ctx, const char *trusted);

/// For boxes in the picture as it is stored.
int ff_cuda_check_stored(AVFilterContext *ctx, const char *trusted);

/// For boxes in pixels of a picture of this size, which are to be scaled to the frames.
int ff_cuda_check_scaled(AVFilterContext *ctx, int width, int height, const char *trusted);

/**
 * For boxes that say nothing of their picture, and so are for the frames as they arrive. It warns if those may differ
 * from the file's. It refuses pixels after a change of the sample aspect ratio, since users cannot see that.
 */
int ff_cuda_check_unstated(AVFilterContext *ctx, int in_pixels, const char *trusted);

#endif /* AVFILTER_CUDA_GRAPH_BOXES_H */
