/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells whether two inputs are a frame or two apart.
 */

#ifndef AVFILTER_CUDA_METRICS_SHIFT_H
#define AVFILTER_CUDA_METRICS_SHIFT_H

#include "core/device.h"
#include "metrics/shift_args.h"

/// Arrays go from SHIFT_MOST frames early to as many late.
typedef struct ShiftVotes {
    double error;                         ///< of all frames, as they are paired
    double explained[2 * SHIFT_MOST + 1]; ///< the part in frames that this shift pairs far better
    int64_t first[2 * SHIFT_MOST + 1];    ///< the first of those
} ShiftVotes;

typedef struct CUDAShifts {
    CUDABuffer state;
    int nb_pairs, size[2];
} CUDAShifts;

/// Queues the comparison of a pair with those before it.
void ff_cuda_shifts_compare(CUDADevice *dev, CUDAShifts *s, const LabSource sources[2]);

/// Counts its result.
int ff_cuda_shifts_vote(CUDADevice *dev, const CUDAShifts *s, ShiftVotes *votes, int64_t frame);

/// Logs the shift that explains most of the error, if one does.
void ff_cuda_shifts_explain(void *log, const ShiftVotes *votes);

#endif /* AVFILTER_CUDA_METRICS_SHIFT_H */
