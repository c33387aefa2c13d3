/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A stats_file option: a line of key:value pairs for each frame.
 */

#ifndef AVFILTER_CUDA_GRAPH_STATS_FILE_H
#define AVFILTER_CUDA_GRAPH_STATS_FILE_H

#include <stdio.h>

#include "libavfilter/avfilter.h"

typedef struct CUDAStatsFile {
    char *path; ///< the option; "-" is the standard output
    int appends;
    FILE *file;
} CUDAStatsFile;

/// For configure, and not init: a filter in a rebuilt graph must not empty the file. Does nothing to an open one.
int ff_cuda_stats_open(AVFilterContext *ctx, CUDAStatsFile *stats);

/// Whether the path is a file that keeps what an earlier run wrote, or none yet; and no pipe or terminal.
int ff_cuda_stats_is_stored(const CUDAStatsFile *stats);

/// For inherit: takes over the open file.
static inline void ff_cuda_stats_inherit(CUDAStatsFile *stats, CUDAStatsFile *old)
{
    FFSWAP(FILE *, stats->file, old->file);
}

/// Writes the frame's number and time, then the metadata that this filter gave it.
int ff_cuda_stats_write(AVFilterContext *ctx, CUDAStatsFile *stats, const AVFrame *frame, int64_t number);

int ff_cuda_stats_flush(AVFilterContext *ctx, CUDAStatsFile *stats);
void ff_cuda_stats_close(CUDAStatsFile *stats);

#endif /* AVFILTER_CUDA_GRAPH_STATS_FILE_H */
