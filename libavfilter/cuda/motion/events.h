/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Joins the frames with motion into events, and writes events as lines of JSON. Times are in microseconds.
 */

#ifndef AVFILTER_CUDA_MOTION_EVENTS_H
#define AVFILTER_CUDA_MOTION_EVENTS_H

#include <stdio.h>

#include "core/keys.h"
#include "regions/box_args.h"

typedef struct MotionFacts {
    int64_t time, number;
    int has_motion;
    CUDABox box;
    double changed;
} MotionFacts;

typedef struct MotionEvent {
    enum { EVENT_NONE, EVENT_BRIEF, EVENT_CONFIRMED } state;
    int is_moving;      ///< in the latest frame
    int64_t start, end; ///< of its first frame with motion; of the frame after its last
    CUDABox box;
    MotionFacts peak;
} MotionEvent;

typedef struct MotionEvents {
    int64_t least_duration, gap; ///< options
    FILE *file;                  ///< optional
    MotionEvent event;
} MotionEvents;

/// Sets the keys that are due. duration is the frame's.
void ff_cuda_events_step(const CUDAKeys *keys, MotionEvents *e, AVFrame *frame, const MotionFacts *facts,
                         int64_t duration);

/// Ends the event, if there is one. The frame is optional.
void ff_cuda_events_end(const CUDAKeys *keys, MotionEvents *e, AVFrame *frame);

void ff_cuda_events_cut(const CUDAKeys *keys, const MotionEvents *e, AVFrame *frame, const MotionFacts *facts);
void ff_cuda_events_freeze(const CUDAKeys *keys, const MotionEvents *e, int64_t start, int64_t end);

#endif /* AVFILTER_CUDA_MOTION_EVENTS_H */
