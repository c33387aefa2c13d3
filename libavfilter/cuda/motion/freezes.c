/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds freezes.
 */

#include "motion/freezes.h"

FreezeNews ff_cuda_freezes_step(MotionFreezes *f, const MotionFigures *frame)
{
    const int is_still = frame->is_still && !frame->is_first;
    FreezeNews news    = {.start = f->moved};

    // If the clock goes back, the frames' durations count instead.
    f->lasted = frame->time >= f->moved + f->lasted ? frame->time - f->moved : f->lasted + frame->duration;
    f->end    = frame->time + frame->duration;
    if (f->is_reported || (f->has_started && !frame->is_first && f->lasted >= f->least_duration)) {
        news           = (FreezeNews){!f->is_reported, !is_still, f->moved, f->lasted};
        f->is_reported = is_still;
    }
    if (!is_still) {
        f->moved  = frame->time;
        f->lasted = 0;
    }
    f->has_started = 1;
    return news;
}

FreezeNews ff_cuda_freezes_end(MotionFreezes *f)
{
    const FreezeNews news = {0, f->is_reported, f->moved,
                             f->end > f->moved + f->lasted ? f->end - f->moved : f->lasted};

    f->is_reported = 0;
    return news;
}
