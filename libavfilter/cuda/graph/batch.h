/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * How many frames a filter gathers before it waits for the device. On a card that other processes use, each wait
 * costs a turn among them, which is longer than most filters' work.
 */

#ifndef AVFILTER_CUDA_GRAPH_BATCH_H
#define AVFILTER_CUDA_GRAPH_BATCH_H

#include "libavfilter/avfilter.h"

#define CUDA_MAX_BATCH 16

typedef struct CUDABatch {
    int size;        ///< option; 0 chooses
    int may_delay;   ///< set by the filter; else it chooses 1
    int64_t arrival; ///< of the last frame, by the clock
    double lead;     ///< the seconds by which frames have lately come too soon for a live stream
} CUDABatch;

/// Whether a frame after the newest held ones, so many of them, may wait for more.
int ff_cuda_batch_has_room(const AVFilterContext *ctx, const CUDABatch *b, int nb_waiting, const AVFrame *frame);

/// The same, but by choice only while frames come faster than they play. So a live stream is not delayed.
int ff_cuda_batch_has_time(const AVFilterContext *ctx, CUDABatch *b, int nb_waiting, const AVFrame *frame);

#endif /* AVFILTER_CUDA_GRAPH_BATCH_H */
