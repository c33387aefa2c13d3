/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's frames after they are measured: they wait for the verdict on a cut, make events, and go on or are
 * dropped.
 */

#ifndef AVFILTER_FRAMEDIFF_CUDA_QUEUE_H
#define AVFILTER_FRAMEDIFF_CUDA_QUEUE_H

#include "libavutil/fifo.h"

#include "graph/filter.h"
#include "graph/stats_file.h"
#include "motion/cuts.h"
#include "motion/events.h"

enum { KEY_AT_CUTS = 1, KEY_AT_EVENTS = 2 };

typedef struct QueuedFrame {
    MotionFacts facts;
    int64_t duration;
    int is_measured; ///< else it only passes, with no keys
    int is_first;
} QueuedFrame;

/// The filter's deferred frames are those that may become a pre-roll, and then those that are undecided.
typedef struct FrameDiffQueue {
    int drop, closes_gaps, key_frames; ///< options
    int64_t pre_roll, post_roll;       ///< options
    int keeps_ends;                    ///< whether the first and last frames always go on
    CUDAStatsFile stats;
    MotionEvents events;

    QueuedFrame undecided[CUT_NEIGHBOURS + 1];
    int nb_undecided;
    AVFifo *held_times;
    AVFrame *dropped; ///< the latest frame, if it was dropped
    int is_recording, has_sent, has_warned;
    int64_t last_motion;
    int64_t gap_end; ///< in the link's time base; AV_NOPTS_VALUE unless the latest frame's time was taken out
} FrameDiffQueue;

/// Takes the filter's out_frame.
int ff_framediff_queue_add(AVFilterContext *ctx, FrameDiffQueue *q, const AVFrame *in, const QueuedFrame *frame,
                           enum CutVerdict verdict);

/// Closes the gaps before a frame that is about to go on.
void ff_framediff_queue_retime(CUDAFilter *f, FrameDiffQueue *q, AVFrame *frame);

/// Decides on all frames. is_cut is for the first undecided one.
int ff_framediff_queue_drain(AVFilterContext *ctx, FrameDiffQueue *q, int is_cut);

#endif /* AVFILTER_FRAMEDIFF_CUDA_QUEUE_H */
