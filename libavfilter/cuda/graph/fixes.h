/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * All that depends on whether FFmpeg has the fixes in patches/. docs/building.md lists what differs without them.
 */

#ifndef AVFILTER_CUDA_GRAPH_FIXES_H
#define AVFILTER_CUDA_GRAPH_FIXES_H

#include "libavutil/avstring.h"

#include "core/image.h"
#include "core/warnings.h"
#include "graph/compat.h"
#include "graph/neighbours.h"

#ifdef FF_FILTER_HAS_HANDOVER
#define CUDA_HAS_FIXES 1
#define CUDA_HANDOVER  .drain = ff_cuda_filter_drain, .inherit = ff_cuda_filter_inherit, .finish = ff_cuda_filter_finish,
#else
#define CUDA_HAS_FIXES 0
#define CUDA_HANDOVER
#endif

#if LIBAVFILTER_VERSION_MAJOR < 11 && CUDA_HAS_FIXES
/// Before 8.0 links have no side data, and the fixes give them a field for the matrix.
static inline int32_t *link_display_matrix(AVFilterLink *link)
{
    return ff_filter_link(link)->display_matrix;
}

static inline void remove_display_matrix(AVFilterLink *link)
{
    memset(link_display_matrix(link), 0, sizeof(ff_filter_link(link)->display_matrix));
}
#else
/// Without the fixes, the ffmpeg program puts a matrix on links only for -noautorotate.
static inline const int32_t *link_display_matrix(AVFilterLink *link)
{
    const AVFrameSideData *data = LINK_DISPLAY_MATRIX(link);

    return data ? (const int32_t *)data->data : NULL;
}

static inline void remove_display_matrix(AVFilterLink *link)
{
    av_frame_side_data_remove(LINK_SIDE_DATA(link), AV_FRAME_DATA_DISPLAYMATRIX);
}
#endif

/// For the error about a pool of frames that cannot be made.
#define CUDA_FLOAT_HINT (CUDA_HAS_FIXES ? "" : " This FFmpeg has no float CUDA frames: use yuv444p16.")

/// Whether the graph is the ffmpeg program's, which names its sources so and runs each graph in a thread of its own.
static inline int is_run_by_ffmpeg(const AVFilterGraph *graph)
{
    for (int i = 0; i < graph->nb_filters; i++)
        if (graph->filters[i]->name && av_stristart(graph->filters[i]->name, "graph ", NULL) &&
            strstr(graph->filters[i]->name, " input from stream "))
            return 1;
    return 0;
}

/**
 * When the video changes, an unfixed ffmpeg frees its graph and builds another, so that frames and counts are lost.
 *
 * @param follows_another whether a filter that had frames was freed in this thread
 */
static inline int refuse_rebuild(AVFilterContext *ctx, int follows_another)
{
    if (CUDA_HAS_FIXES || !follows_another || !is_run_by_ffmpeg(ctx->graph))
        return 0;
    av_log(
        ctx, AV_LOG_ERROR,
        "The video changed in mid-stream, and this ffmpeg restarts its filters then, which loses frames and counts. "
        "Put -reinit_filter 0 before -i, leave out -hwaccel_output_format, and start the filters with convert_cuda.\n");
    return AVERROR(ENOSYS);
}

/// The first filter after this one that goes by its link's size and not by its frames', or NULL.
static inline const AVFilterContext *bound_to_link_size(const AVFilterContext *ctx)
{
    const AVFilterContext *found = NULL;

    for (int i = 0; i < ctx->nb_outputs && !found; i++) {
        const AVFilterContext *next = ctx->outputs[i]->dst;

        if (next->filter->flags & AVFILTER_FLAG_METADATA_ONLY)
            found = bound_to_link_size(next);
        else if (next->nb_outputs && !ff_cuda_filter_of(next))
            found = next;
    }
    return found;
}

/// Without the fixes only frames tell of rotation and cropping, by when the later filters are configured.
static inline int refuse_late_size(AVFilterContext *ctx, int width, int height)
{
    const AVFilterLink *link     = ctx->outputs[0];
    const AVFilterContext *bound = CUDA_HAS_FIXES ? NULL : bound_to_link_size(ctx);

    if (!bound || (link->w == width && link->h == height))
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "The frames are %dx%d, but %s was set up for %dx%d: this FFmpeg does not announce rotation or cropping. "
           "Start the filters with convert_cuda, and give it rotate or crop, or both w and h.\n",
           link->w, link->h, bound->filter->name, width, height);
    return AVERROR(ENOSYS);
}

static inline void warn_of_odd_height(void *log, CUDAWarnings *warnings, const CUDAImage *image)
{
    if (!CUDA_HAS_FIXES && image->plane[0].height & image->log2_chroma_h)
        ff_cuda_warn_once(log, warnings,
                          "In this FFmpeg, hwupload and hwdownload lose the last chroma row of an odd height. "
                          "Give convert_cuda an even height, or format=yuv444p.");
}

#endif /* AVFILTER_CUDA_GRAPH_FIXES_H */
