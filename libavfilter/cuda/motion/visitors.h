/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells visitors from weather: a region counts once it has held together and travelled, or stayed.
 * Flicker in place does neither. Times are in microseconds.
 */

#ifndef AVFILTER_CUDA_MOTION_VISITORS_H
#define AVFILTER_CUDA_MOTION_VISITORS_H

#include "motion/figures.h"

#define MAX_VISITORS 32

typedef struct Visitor {
    int is_real, has_deformed;
    int nb_seen;
    int64_t start, last;
    int64_t steady;   ///< for how long it has kept its place and size
    double box[4];    ///< left, top, right and bottom
    double anchor[4]; ///< the box at the start of that time
    double size[2];   ///< when it was first seen
    double moved[2];  ///< from where it was first seen
    double path;      ///< the length of all its steps
    CUDABox extent;   ///< of all its places
    uint64_t zones;
} Visitor;

typedef struct MotionVisitors {
    Visitor at[MAX_VISITORS];
    int count;
} MotionVisitors;

/**
 * Follows a frame's regions, and leaves its figures with motion only if a visitor is real.
 *
 * @param zones those that each region touches
 * @param size the longer side of the picture
 */
void ff_cuda_visitors_step(MotionVisitors *v, MotionFigures *frame, const CUDABox *regions, const uint64_t *zones,
                           int count, int size);

#endif /* AVFILTER_CUDA_MOTION_VISITORS_H */
