/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Decides which frames go on, which wait as a pre-roll, and which are dropped; and closes the gaps that these leave.
 */

#ifndef AVFILTER_CUDA_MOTION_GATE_H
#define AVFILTER_CUDA_MOTION_GATE_H

#include "libavutil/fifo.h"

#include "motion/events.h"

enum { KEY_AT_CUTS = 1, KEY_AT_EVENTS = 2 };

typedef struct MotionGate {
    int drops, key_frames;       ///< options
    int64_t pre_roll, post_roll; ///< options
    int keeps_first;             ///< whether the first frame always goes on
    int capacity;                ///< the most frames that may wait

    AVFifo *times; ///< of the frames that wait
    int is_open, has_sent;
    int64_t last_motion;
} MotionGate;

/// What to do with the frames that wait, of which the newest is the one just given.
typedef struct GateOrder {
    int nb_dropped, nb_sent; ///< the oldest, and then all the rest or none
    int first_is_key, last_is_key;
    int is_cut_short; ///< a part of the pre-roll has been dropped for lack of room
} GateOrder;

/// The time that has been taken out of a stream, in any one time base. It starts as all zeros.
typedef struct MotionGaps {
    int64_t total;
    int is_open;     ///< the latest frame was dropped
    int64_t gap_end; ///< by its duration, which may be wrong or missing; the next frame's start corrects that
} MotionGaps;

int ff_cuda_gate_init(MotionGate *g);
void ff_cuda_gate_uninit(MotionGate *g);

/// @param event as it is after this frame
int ff_cuda_gate_step(MotionGate *g, GateOrder *order, const MotionFigures *frame, const MotionEvent *event,
                      int starts_event, int is_cut);

/// Gives up the frames that wait, and returns their number.
int ff_cuda_gate_clear(MotionGate *g);

void ff_cuda_gaps_drop(MotionGaps *g, int64_t pts, int64_t duration);

/// The new timestamp of a frame that goes on.
int64_t ff_cuda_gaps_close(MotionGaps *g, int64_t pts);

#endif /* AVFILTER_CUDA_MOTION_GATE_H */
