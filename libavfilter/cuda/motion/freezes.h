/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds freezes, as the freezedetect filter does. Times are in microseconds.
 */

#ifndef AVFILTER_CUDA_MOTION_FREEZES_H
#define AVFILTER_CUDA_MOTION_FREEZES_H

#include "motion/figures.h"

typedef struct MotionFreezes {
    int64_t least_duration; ///< option

    int has_started;
    int64_t moved, lasted; ///< the time of the last frame that moved, and from there to the latest frame
    int64_t end;           ///< of the latest frame
    int is_reported;
} MotionFreezes;

typedef struct FreezeNews {
    int has_started, has_ended;
    int64_t start, duration;
} FreezeNews;

FreezeNews ff_cuda_freezes_step(MotionFreezes *f, const MotionFigures *frame);

/// Ends the freeze, if there is one, with the end of the latest frame.
FreezeNews ff_cuda_freezes_end(MotionFreezes *f);

#endif /* AVFILTER_CUDA_MOTION_FREEZES_H */
