/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Measures each frame against its reference, and keeps the pictures that this takes.
 */

#ifndef AVFILTER_CUDA_MOTION_METER_H
#define AVFILTER_CUDA_MOTION_METER_H

#include "motion/figures.h"
#include "motion/framediff.h"
#include "motion/visitors.h"

enum MotionReference { REF_PREVIOUS, REF_INPUT, REF_BACKGROUND, REF_HELD, REF_MODEL };
enum MotionOutput { OUTPUT_DIFF, OUTPUT_MASK, OUTPUT_SOURCE, OUTPUT_OVERLAY };

#define METER_THRESHOLD 25 ///< of 255: above the noise of compressed video

/// A frame that may be needed for long. It is copied only once it is no longer the previous frame.
typedef struct SavedFrame {
    int is_previous;
    CUDAScratch copy;
} SavedFrame;

typedef struct MotionMeter {
    int ref, output, max_regions, min_area;   ///< options
    double rate, relearn, min_changed, noise; ///< options
    int drops;                                ///< frames without motion are dropped, so their changes must add up
    CUDAFrameDiff framediff;
    CUDAModel model;
    MotionVisitors visitors;

    RegionList regions; ///< of the latest frame
    int64_t time, relearn_time;
    CUDAImage previous;
    AVFrame *previous_frame; ///< holds its memory, unless the copy does
    CUDAScratch previous_copy;
    SavedFrame held, moved; ///< the last frame that counted as changed; the last that was not still
} MotionMeter;

/// One frame's pictures.
typedef struct MeterJob {
    const CUDAImage *image;
    const AVFrame *frame;
    const CUDAImage *partner; ///< for REF_INPUT
    const CUDAImage *out;
    const CUDAPolygons *watched;
    int is_full_range; ///< of out
    int tint[3];       ///< for OUTPUT_OVERLAY
} MeterJob;

/// Makes the frame all the history that there is.
void ff_cuda_meter_restart(CUDADevice *dev, MotionMeter *m, const MeterJob *job, int64_t time);

/// Draws the output, and completes figures that have their times. The previous picture stays.
int ff_cuda_meter_measure(CUDADevice *dev, MotionMeter *m, const MeterJob *job, MotionFigures *figures);

/// Makes the frame the previous one.
void ff_cuda_meter_advance(CUDADevice *dev, MotionMeter *m, const MeterJob *job, const MotionFigures *figures);

#endif /* AVFILTER_CUDA_MOTION_METER_H */
