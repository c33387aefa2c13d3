/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds fades, dissolves and wipes, and settles which frames start a shot.
 * Thumbnails go in as the frames come, and each frame is judged TRANSITION_WAIT later.
 */

#ifndef AVFILTER_CUDA_SHOTS_TRANSITIONS_H
#define AVFILTER_CUDA_SHOTS_TRANSITIONS_H

#include "shots/gradual.h"

/// A transition must be over before its first frame is judged, since that may look like a hard cut.
#define TRANSITION_WAIT (7 * AV_TIME_BASE / 2)

typedef struct Transition {
    int is_cut;
    const char *kind; ///< optional, with the times
    int64_t start, end;
} Transition;

typedef struct CUDATransitions {
    int has_ended; ///< set by the caller: no more thumbnails follow

    int has_wanted;
    int64_t last_wanted;
    Gradual pending[STRIP_LENGTH / 2]; ///< in order, and apart
    int nb_pending;
    int is_certain;      ///< the first of these can no longer be replaced or cleared
    int64_t taken_until; ///< the last picture of the latest that was certain,
    int64_t taken_frame; ///< and its frame
    Strip strip;
} CUDATransitions;

/// Forgets the film so far.
void ff_cuda_transitions_restart(CUDATransitions *t);

/// Whether the next frame, at this time, is needed. If so it must be added, but the frames after it may be asked about
/// first.
int ff_cuda_transitions_want(CUDATransitions *t, int64_t time);

/// @param frame a number that grows with each frame
void ff_cuda_transitions_add(CUDATransitions *t, const Thumbnail *thumbnail, int64_t frame, int64_t time);

/**
 * Gives the transition whose middle this frame is. Frames are judged in order.
 *
 * @param is_cut whether it looks like a hard cut, which it is not within a gradual one
 */
Transition ff_cuda_transitions_judge(CUDATransitions *t, int64_t frame, int64_t time, int is_cut);

#endif /* AVFILTER_CUDA_SHOTS_TRANSITIONS_H */
