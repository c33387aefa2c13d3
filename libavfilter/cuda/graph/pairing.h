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

/// What has been seen of an input. Times are in seconds.
typedef struct PairedInput {
    int has_started;
    double start, last, duration; ///< of its first frame; of its latest, and how long that lasts
    int has_ended;
} PairedInput;

/// This outlives a rebuild of the graph.
typedef struct PairingAccount {
    PairedInput input[2];
    int64_t nb_firsts;
    int64_t nb_pairs; ///< in which the second frame served for the first time
    double paired;    ///< the time of the latest such frame
} PairingAccount;

typedef struct CUDAPairing {
    enum FFFrameSyncExtMode after_second; ///< what the user wants once the second input has ended
    int64_t tolerance;                    ///< in the time base of the FFFrameSync
    int64_t reads_on; ///< set in init: how many of the second input's frames to count after the first's end
    PairingAccount account;
} CUDAPairing;

/// @param holds_from_start whether the second input's first frame also serves the times before it
int ff_cuda_pairing_configure(AVFilterContext *ctx, CUDAPairing *p, FFFrameSync *fs, int holds_from_start);

/**
 * For on_event. The caller owns *first, which is NULL if the output has just ended.
 * *second stays the FFFrameSync's, and is NULL if there is none at this time.
 */
int ff_cuda_pairing_get(CUDAPairing *p, FFFrameSync *fs, AVFrame **first, AVFrame **second);

/// Call before framesync. Returns 1 while the first input has ended and the second is being read on, or an error.
int ff_cuda_pairing_read_on(AVFilterContext *ctx, CUDAPairing *p, FFFrameSync *fs);

/// Whether the second input is a video, not a still, and ended at least the length of one of its frames ago.
int ff_cuda_pairing_is_stale(const CUDAPairing *p);

/// Gives the frames without a partner, and returns whether one input starts or ends a frame or more before the other.
int ff_cuda_pairing_mismatch(const CUDAPairing *p, const FFFrameSync *fs, int64_t unpaired[2]);

#endif /* AVFILTER_CUDA_GRAPH_PAIRING_H */
