/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * How many frames a filter gathers before it waits for the device.
 */

#include "libavutil/common.h"
#include "libavutil/time.h"

#include "graph/batch.h"
#include "graph/filter.h"

/// A batch of the filter's own choosing is full at either of these.
#define MOST_SECONDS 0.5
#define MOST_PIXELS  (32 << 20)

#define LEAST_SPEED 1.25 ///< against real time, so that a live stream's lead after a hitch soon fades

static double seconds_of(const AVFilterContext *ctx, int nb_waiting, const AVFrame *last)
{
    const CUDAFilter *f  = ctx->priv;
    const AVFrame *first = nb_waiting ? f->held[f->nb_held - nb_waiting] : last;

    return ((double)last->pts - first->pts + last->duration) * av_q2d(ctx->inputs[0]->time_base);
}

int ff_cuda_batch_has_room(const AVFilterContext *ctx, const CUDABatch *b, int nb_waiting, const AVFrame *frame)
{
    const double seconds = seconds_of(ctx, nb_waiting, frame);
    const int64_t count  = nb_waiting + 1;

    if (b->size)
        return count < b->size;
    return b->may_delay && count < CUDA_MAX_BATCH && count * frame->width * frame->height < MOST_PIXELS &&
           frame->pts != AV_NOPTS_VALUE && seconds >= 0 && seconds < MOST_SECONDS;
}

int ff_cuda_batch_has_time(const AVFilterContext *ctx, CUDABatch *b, int nb_waiting, const AVFrame *frame)
{
    const int64_t now = av_gettime_relative();

    b->lead    = av_clipd(b->lead + seconds_of(ctx, 0, frame) - LEAST_SPEED * (now - b->arrival) / AV_TIME_BASE, 0,
                          2 * MOST_SECONDS);
    b->arrival = now;
    return ff_cuda_batch_has_room(ctx, b, nb_waiting, frame) &&
           (b->size || b->lead > seconds_of(ctx, nb_waiting, frame));
}
