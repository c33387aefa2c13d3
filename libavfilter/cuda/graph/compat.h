/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What differs between the FFmpeg releases that these filters build in.
 */

#ifndef AVFILTER_CUDA_GRAPH_COMPAT_H
#define AVFILTER_CUDA_GRAPH_COMPAT_H

#include "libavfilter/filters.h"
#include "libavfilter/version_major.h"

#if LIBAVFILTER_VERSION_MAJOR < 11
#define FFFilter             AVFilter
#define FILTER_PUBLIC(field) .field
#else
#define FILTER_PUBLIC(field) .p.field
#endif

#endif /* AVFILTER_CUDA_GRAPH_COMPAT_H */
