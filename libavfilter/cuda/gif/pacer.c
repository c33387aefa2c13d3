/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Chooses the frames that a GIF can show.
 */

#include "gif/pacer.h"

enum GIFPace ff_cuda_gif_pace(GIFPacer *p, int64_t pts, int64_t duration)
{
    // Rounded as the muxer will see it.
    const int64_t start = av_rescale_q(pts, p->time_base, GIF_TIME_BASE);

    if (!p->has_started || start - p->start >= p->least_delay) {
        p->has_started = 1;
        p->start       = start;
        p->duration    = duration;
        return PACE_ADD;
    }
    // At a variable rate, a frame that comes too soon may be the one that stays.
    if (duration <= 2 * p->duration)
        return PACE_DROP;
    p->duration = duration;
    return PACE_REPLACE;
}

int64_t ff_cuda_gif_without_brief_end(AVRational time_base, int64_t count, int64_t last_pts, int64_t end)
{
    return count - (count > 1 && av_rescale_q(end - last_pts, time_base, GIF_TIME_BASE) < GIF_LEAST_DELAY);
}
