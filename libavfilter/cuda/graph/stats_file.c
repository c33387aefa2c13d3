/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A stats_file option.
 */

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "libavutil/file_open.h"
#include "libavutil/timestamp.h"

#include "graph/filter.h"
#include "graph/stats_file.h"

static int report(AVFilterContext *ctx, const CUDAStatsFile *stats)
{
    const int ret = AVERROR(errno);

    av_log(ctx, AV_LOG_ERROR, "Cannot write the file %s: %s\n", stats->path, av_err2str(ret));
    return ret;
}

int ff_cuda_stats_open(AVFilterContext *ctx, CUDAStatsFile *stats)
{
    const int mends  = stats->appends && ff_cuda_stats_is_stored(stats);
    const char *mode = mends ? "a+" : stats->appends ? "a" : "w";

    if (!stats->path || stats->file)
        return 0;
    stats->file = strcmp(stats->path, "-") ? avpriv_fopen_utf8(stats->path, mode) : stdout;
    if (!stats->file)
        return report(ctx, stats);
    // A last line that a power cut has torn stays, but by itself.
    if (mends && !fseek(stats->file, -1, SEEK_END) && getc(stats->file) != '\n' && !fseek(stats->file, 0, SEEK_END))
        fputc('\n', stats->file);
    return ff_cuda_stats_flush(ctx, stats);
}

int ff_cuda_stats_is_stored(const CUDAStatsFile *stats)
{
    struct stat info;

    return stats->path && strcmp(stats->path, "-") != 0 && (stat(stats->path, &info) || S_ISREG(info.st_mode));
}

int ff_cuda_stats_write(AVFilterContext *ctx, CUDAStatsFile *stats, const AVFrame *frame, int64_t number)
{
    const AVDictionaryEntry *entry = NULL;
    const char *prefix             = ((const CUDAFilter *)ctx->priv)->keys.prefix;

    if (!stats->file)
        return 0;
    fprintf(stats->file, "n:%" PRId64 " time:%s", number, av_ts2timestr(frame->pts, &ctx->inputs[0]->time_base));
    while ((entry = av_dict_get(frame->metadata, prefix, entry, AV_DICT_IGNORE_SUFFIX)))
        fprintf(stats->file, " %s:%s", entry->key + strlen(prefix), entry->value);
    fputc('\n', stats->file);
    return ff_cuda_stats_flush(ctx, stats);
}

int ff_cuda_stats_flush(AVFilterContext *ctx, CUDAStatsFile *stats)
{
    return fflush(stats->file) ? report(ctx, stats) : 0;
}

void ff_cuda_stats_close(CUDAStatsFile *stats)
{
    if (stats->file && stats->file != stdout)
        fclose(stats->file);
    stats->file = NULL;
}
