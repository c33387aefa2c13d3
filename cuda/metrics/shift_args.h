/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernel that compares a pair of frames with the pairs before it.
 */

#ifndef AVFILTER_CUDA_METRICS_SHIFT_ARGS_H
#define AVFILTER_CUDA_METRICS_SHIFT_ARGS_H

#include "colour/lab_args.h"

#define SHIFT_MOST 2  ///< frames
#define SHIFT_GRID 64 ///< so many runs across and down are compared

typedef struct ShiftState {
    /// Squared differences in lightness, with the main input from SHIFT_MOST frames early to as many late.
    uint64_t errors[2 * SHIFT_MOST + 1];
    uint64_t runs[SHIFT_MOST][2][SHIFT_GRID * SHIFT_GRID]; ///< a byte a pixel; the latest pair first
} ShiftState;

typedef struct ShiftArgs {
    LabSource source[2];
    ShiftState *state;
} ShiftArgs;

#endif /* AVFILTER_CUDA_METRICS_SHIFT_ARGS_H */
