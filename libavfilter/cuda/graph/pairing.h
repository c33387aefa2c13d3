/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pairs each frame of the first input with the second input's frame for that time.
 *
 * Containers round times: Matroska to 1 ms, QuickTime to 1/600 s. So times that are
 * less than 1 ms apart count as the same, and a clip pairs up with its own remux.
 */

#ifndef AVFILTER_CUDA_GRAPH_PAIRING_H
#define AVFILTER_CUDA_GRAPH_PAIRING_H

#include "libavfilter/avfilter.h"
#include "libavfilter/framesync.h"

typedef struct CUDAPairing {
    enum FFFrameSyncExtMode after_second; ///< what the user wants once the second input has ended
    int64_t tolerance;                    ///< in the time base of the FFFrameSync
} CUDAPairing;

/// @param holds_from_start whether the second input's first frame also serves the times before it
int ff_cuda_pairing_configure(AVFilterContext *ctx, CUDAPairing *p, FFFrameSync *fs, int holds_from_start);

/**
 * For on_event. The caller owns *first, which is NULL if the output has just ended.
 * *second stays the FFFrameSync's, and is NULL if there is none at this time.
 */
int ff_cuda_pairing_get(const CUDAPairing *p, FFFrameSync *fs, AVFrame **first, AVFrame **second);

#endif /* AVFILTER_CUDA_GRAPH_PAIRING_H */
