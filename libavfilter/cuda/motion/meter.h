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

/// A frame whose work is queued.
typedef struct PendingFrame {
    MotionFigures figures;
    int scene, drift; ///< its comparisons with the frame before, and with the last that was not still
    float age;        ///< of the model
} PendingFrame;

typedef struct MotionMeter {
    int ref, output, max_regions, min_area;   ///< options
    double rate, relearn, min_changed, noise; ///< options
    int drops;                                ///< frames without motion are dropped, so their changes must add up
    CUDAFrameDiff framediff;
    CUDAModel model;
    MotionVisitors visitors;

    const CUDAPolygons *watched;

    PendingFrame pending[FRAMEDIFF_BATCH];
    FrameDiffResults results[FRAMEDIFF_BATCH];
    int nb_pending, nb_read;
    RegionList regions; ///< of the frame that was read last
    int64_t time, relearn_time;
    CUDAImage previous;
    AVFrame *previous_frame; ///< holds its memory, unless the copy does and is made
    AVFrame *older_frame;    ///< the one before, while a pending frame's work may be reading it
    CUDAScratch previous_copy;
    SavedFrame held, moved; ///< the last frame that counted as changed; the last that was not still
} MotionMeter;

/// One frame's pictures.
typedef struct MeterJob {
    const CUDAImage *image;
    const AVFrame *frame;
    const CUDAImage *partner; ///< for REF_INPUT
    const CUDAImage *out;
    int is_full_range; ///< of out
    int tint[3];       ///< for OUTPUT_OVERLAY
} MeterJob;

/// Makes the frame all the history that there is.
void ff_cuda_meter_restart(CUDADevice *dev, MotionMeter *m, const MeterJob *job, int64_t time);

/// Whether the next frame's work cannot depend on the figures of a frame at this time, nor on those that are pending.
int ff_cuda_meter_may_wait(const MotionMeter *m, const MotionFigures *figures);

/**
 * Queues the drawing of the output, and the measuring of a frame whose figures have their times.
 *
 * @param waits whether more frames may be queued before it is read
 */
int ff_cuda_meter_measure(CUDADevice *dev, MotionMeter *m, const MeterJob *job, const MotionFigures *figures,
                          int waits);

/**
 * Gives the figures of the oldest pending frame. After one, all the others must be read too.
 *
 * @param newest the job of the last of them; NULL if that was allowed to wait
 */
int ff_cuda_meter_read(CUDADevice *dev, MotionMeter *m, const MeterJob *newest, MotionFigures *figures);

/// Makes the frame the previous one, once it is read or allowed to wait.
void ff_cuda_meter_advance(CUDADevice *dev, MotionMeter *m, const MeterJob *job);

#endif /* AVFILTER_CUDA_MOTION_METER_H */
