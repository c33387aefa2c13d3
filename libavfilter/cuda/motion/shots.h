/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Keeps the figures of frames until it is known which of them start a shot.
 */

#ifndef AVFILTER_CUDA_MOTION_SHOTS_H
#define AVFILTER_CUDA_MOTION_SHOTS_H

#include "motion/figures.h"
#include "resample/converter.h"
#include "shots/cuts.h"
#include "shots/transitions.h"

typedef struct MotionShots {
    CUDACuts cuts;
    CUDATransitions *transitions; ///< optional
    int capacity;                 ///< the most frames that may wait for those

    struct UndecidedFrame *frames; ///< the oldest first
    unsigned allocated;
    int count;
    int nb_in_doubt;  ///< the newest, of which the first may be a hard cut
    int is_cut_short; ///< a frame has had to leave early, for lack of room

    CUDAConverter converter;
    CUDABuffer thumbnail;
} MotionShots;

void ff_cuda_shots_uninit(MotionShots *s);

/// The next frame has no past. No frame may be waiting.
void ff_cuda_shots_restart(MotionShots *s);

/// @param previous NULL to find no cuts
int ff_cuda_shots_add(CUDADevice *dev, MotionShots *s, const MotionFigures *figures, const AVFrame *frame,
                      const CUDAImage *image, const CUDAImage *previous);

/// No more frames follow before a restart, so none has to wait.
void ff_cuda_shots_end(MotionShots *s);

/// Gives up the oldest frame, and returns 1; or 0 if it must wait.
int ff_cuda_shots_next(MotionShots *s, MotionFigures *figures, Transition *transition);

#endif /* AVFILTER_CUDA_MOTION_SHOTS_H */
