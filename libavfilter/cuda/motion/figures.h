/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What is measured of a frame. Events, cuts, freezes and the gate decide by these figures alone.
 */

#ifndef AVFILTER_CUDA_MOTION_FIGURES_H
#define AVFILTER_CUDA_MOTION_FIGURES_H

#include "regions/box_args.h"

typedef struct MotionFigures {
    int64_t time, duration; ///< in microseconds
    int64_t number;         ///< from 1
    int is_first;           ///< the history starts again here
    int is_measured;        ///< else it has no partner to be compared with, and the rest means nothing

    int has_motion;
    CUDABox box;       ///< around the mask
    double changed;    ///< the mask's share of the pixels
    double difference; ///< the mean from the previous frame, as a share of full scale
    double luma_difference;
    int is_still; ///< it matches the last frame that was not
    int has_relearned;
} MotionFigures;

#endif /* AVFILTER_CUDA_MOTION_FIGURES_H */
