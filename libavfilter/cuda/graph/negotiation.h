/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The formats, matrices and ranges that a filter offers on its links.
 */

#ifndef AVFILTER_CUDA_GRAPH_NEGOTIATION_H
#define AVFILTER_CUDA_GRAPH_NEGOTIATION_H

#include "libavfilter/avfilter.h"

#define CUDA_AS_INPUT (-1)
#define CUDA_ANY_YUV  (-2) ///< the output link's matrix is then the one to use, unless it is unspecified

/**
 * For query_formats: the output's format, matrix and range. Encoders accept no
 * unspecified range, and no converter can be put between CUDA frames and them.
 */
int ff_cuda_filter_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out,
                           enum AVPixelFormat format, int matrix, int range);

/// True once. query_formats then returns AVERROR(EAGAIN), and is called again when the neighbours have spoken.
int ff_cuda_must_wait(const AVFilterContext *ctx);

/// The value that a neighbour's list leaves: the wanted one if it can be, else the first that is in the list.
int ff_cuda_agree(const AVFilterFormats *list, int wanted);

/// The one value of a neighbour's list, or the fallback if it is still open.
int ff_cuda_settled(const AVFilterFormats *list, int fallback);

#endif /* AVFILTER_CUDA_GRAPH_NEGOTIATION_H */
