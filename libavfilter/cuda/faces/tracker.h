/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Joins faces into tracks, and says where each is in the frames in which it was not found.
 *
 * Frames go in as they are searched, and come out once enough of their future is known. Times are in microseconds.
 */

#ifndef AVFILTER_CUDA_FACES_TRACKER_H
#define AVFILTER_CUDA_FACES_TRACKER_H

#include "regions/tracks.h"
#include "shots/cuts.h"

#define TRACKER_MOST_WAITING 256 ///< frames, whatever their times say

typedef struct FaceMoment {
    int64_t frame, time;
} FaceMoment;

typedef struct CUDAFaceTracker {
    int64_t lookahead, max_gap; ///< options

    FaceMoment waiting[TRACKER_MOST_WAITING], latest;
    int nb_waiting;
    struct FaceTrack *tracks; ///< by id
    int nb_tracks, last_id;

    CUDACuts cuts;
    float luma[2][CUT_LATTICE * CUT_LATTICE]; ///< of the latest frame, and of the one before
    int64_t suspect, shot_start;              ///< frames
} CUDAFaceTracker;

/**
 * @param now   its frame counts from 1, and both it and its time must be later than the last
 * @param faces in fractions of the picture; they get their ids
 * @param luma  from 0 to 1
 */
int ff_cuda_tracker_add(void *log, CUDAFaceTracker *t, FaceMoment now, CUDATracks *faces,
                        const float luma[CUT_LATTICE * CUT_LATTICE]);

int ff_cuda_tracker_is_ready(const CUDAFaceTracker *t);

/// Replaces a list with the boxes of the oldest frame that waits, ready or not.
int ff_cuda_tracker_take(CUDAFaceTracker *t, CUDATracks *boxes);

void ff_cuda_tracker_free(CUDAFaceTracker *t);

#endif /* AVFILTER_CUDA_FACES_TRACKER_H */
