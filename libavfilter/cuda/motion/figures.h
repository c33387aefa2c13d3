/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What is measured of a frame. Events, cuts, freezes and the gate decide by these figures alone.
 */

#ifndef AVFILTER_CUDA_MOTION_FIGURES_H
#define AVFILTER_CUDA_MOTION_FIGURES_H

#include "libavutil/macros.h"

#include "regions/box_args.h"

typedef struct MotionFigures {
    int64_t time, duration; ///< in microseconds
    int64_t number;         ///< from 1
    int is_first;           ///< the history starts again here
    int is_measured;        ///< else it has no partner to be compared with, and the rest means nothing

    int has_motion;
    CUDABox box;       ///< around the mask
    CUDABox extent;    ///< of the motion, since it began
    uint64_t zones;    ///< a bit for each watched polygon that it has touched
    int64_t lead;      ///< by which that was before this frame
    int64_t suspense;  ///< for how long there has been something that may yet count as motion; 0 if there is nothing
    double changed;    ///< the mask's share of the pixels
    double difference; ///< the mean from the previous frame, as a share of full scale
    double luma_difference;
    int is_still; ///< it matches the last frame that was not
    int has_relearned;
} MotionFigures;

/// Gives the left, top, right and bottom.
static inline void ff_cuda_box_corners(double corners[4], const CUDABox *box)
{
    corners[0] = ~box->not_x1;
    corners[1] = ~box->not_y1;
    corners[2] = box->x2 + 1;
    corners[3] = box->y2 + 1;
}

static inline CUDABox ff_cuda_box_union(CUDABox a, CUDABox b)
{
    return (CUDABox){FFMAX(a.not_x1, b.not_x1), FFMAX(a.not_y1, b.not_y1), FFMAX(a.x2, b.x2), FFMAX(a.y2, b.y2),
                     FFMAX(a.area, b.area)};
}

#endif /* AVFILTER_CUDA_MOTION_FIGURES_H */
