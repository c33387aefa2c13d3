/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Joins the frames with motion into events. Times are in microseconds.
 */

#ifndef AVFILTER_CUDA_MOTION_EVENTS_H
#define AVFILTER_CUDA_MOTION_EVENTS_H

#include "motion/figures.h"

typedef struct MotionEvent {
    enum { EVENT_NONE, EVENT_BRIEF, EVENT_CONFIRMED } state;
    int is_moving;      ///< in the latest frame
    int64_t start, end; ///< of its first frame with motion; of the frame after its last
    int64_t told;       ///< the time of the latest news of it
    CUDABox box;
    uint64_t zones;
    MotionFigures peak;
} MotionEvent;

typedef struct MotionEvents {
    int64_t least_duration, gap, interval; ///< options
    MotionEvent event;
} MotionEvents;

/// What a frame has brought about.
typedef struct EventNews {
    MotionEvent ended; ///< if its state is EVENT_CONFIRMED
    int has_started;   ///< the current event counts from this frame on
    int goes_on;       ///< another interval of it has passed
} EventNews;

EventNews ff_cuda_events_step(MotionEvents *e, const MotionFigures *frame);

/// Ends the event, if there is one.
EventNews ff_cuda_events_end(MotionEvents *e);

#endif /* AVFILTER_CUDA_MOTION_EVENTS_H */
