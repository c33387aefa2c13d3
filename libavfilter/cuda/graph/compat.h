/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What differs between the FFmpeg releases that these filters build in.
 */

#ifndef AVFILTER_CUDA_GRAPH_COMPAT_H
#define AVFILTER_CUDA_GRAPH_COMPAT_H

#include "libavfilter/filters.h"
#include "libavfilter/formats.h"
#include "libavfilter/version_major.h"

#if LIBAVFILTER_VERSION_MAJOR < 11
#define FFFilter               AVFilter
#define FILTER_PUBLIC(field)   .field
#define FILTER_PRIVATE(filter) (filter)
#define LINK_SIDE_DATA(link)            \
    &(AVFrameSideData **){NULL}, &(int) \
    {                                   \
        0                               \
    }
#define LINK_DISPLAY_MATRIX(link) NULL
#define ADJUST_DIMENSIONS         ff_scale_adjust_dimensions

static inline int want_straight_alpha(AVFilterFormatsConfig *in, AVFilterFormatsConfig *out)
{
    return 0;
}
#else
#define FILTER_PUBLIC(field)   .p.field
#define FILTER_PRIVATE         fffilter
/// The list and its count, as av_frame_side_data_remove() takes them. Before 8.0, links have none.
#define LINK_SIDE_DATA(link)   &(link)->side_data, &(link)->nb_side_data
#define ADJUST_DIMENSIONS(...) ff_scale_adjust_dimensions(__VA_ARGS__, 1)
#define LINK_DISPLAY_MATRIX(link) \
    av_frame_side_data_get((link)->side_data, (link)->nb_side_data, AV_FRAME_DATA_DISPLAYMATRIX)

/// For query_formats. Before 8.1, all alpha counts as straight.
static inline int want_straight_alpha(AVFilterFormatsConfig *in, AVFilterFormatsConfig *out)
{
    const int ret = ff_formats_ref(
        ff_make_format_list((const int[]){AVALPHA_MODE_UNSPECIFIED, AVALPHA_MODE_STRAIGHT, -1}), &in->alpha_modes);

    return ret < 0 ? ret : ff_formats_ref(in->alpha_modes, &out->alpha_modes);
}
#endif

#endif /* AVFILTER_CUDA_GRAPH_COMPAT_H */
