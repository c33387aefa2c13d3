/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Chooses the frames that a GIF can show: browsers slow down any that lasts less than 2/100 s.
 */

#ifndef AVFILTER_CUDA_GIF_PACER_H
#define AVFILTER_CUDA_GIF_PACER_H

#include <stdint.h>

#include "libavutil/mathematics.h"

#define GIF_TIME_BASE   ((AVRational){1, 100})
#define GIF_LEAST_DELAY 2

typedef struct GIFPicture {
    uint32_t *argb; ///< on the device
    int64_t pts;
} GIFPicture;

/// Zeroed, but for the first two fields.
typedef struct GIFPacer {
    AVRational time_base;
    int least_delay;

    int has_started;
    int64_t start;    ///< of the last picture, in GIF_TIME_BASE
    int64_t duration; ///< of the frame that it shows
} GIFPacer;

enum GIFPace {
    PACE_DROP,
    PACE_ADD,     ///< the frame is the next picture
    PACE_REPLACE, ///< the last picture shows this frame instead, and keeps its time
};

enum GIFPace ff_cuda_gif_pace(GIFPacer *p, int64_t pts, int64_t duration);

/// The number of pictures, less the last if that would be too brief.
int64_t ff_cuda_gif_without_brief_end(AVRational time_base, int64_t count, int64_t last_pts, int64_t end);

#endif /* AVFILTER_CUDA_GIF_PACER_H */
