/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's metadata: scene scores, boxes and freezes.
 */

#ifndef AVFILTER_CUDA_MOTION_FRAMEDIFF_REPORT_H
#define AVFILTER_CUDA_MOTION_FRAMEDIFF_REPORT_H

#include "core/keys.h"
#include "regions/label_args.h"

/// What tells a frame's time: its timestamp, or failing that its number.
typedef struct FrameClock {
    AVRational time_base, frame_rate;
    int64_t number; ///< from 1
} FrameClock;

typedef struct FrameDiffFreeze {
    double noise;     ///< option
    int64_t duration; ///< option

    int64_t pts, number; ///< of the last frame that moved
    int reported;
} FrameDiffFreeze;

/// Sets mafd and score. mean is a fraction of full scale; *last_mafd is kept between frames.
void ff_cuda_report_scene(const CUDAKeys *keys, AVFrame *frame, double mean, double *last_mafd);

/// Sets changed and the bounding box.
void ff_cuda_report_changes(const CUDAKeys *keys, AVFrame *frame, const CUDABox *box, double fraction);

void ff_cuda_report_regions(const CUDAKeys *keys, AVFrame *frame, const RegionList *list);

/**
 * Sets the freeze keys that are due. frozen says that the frame matches the last one that moved.
 *
 * @return for how many microseconds the picture has stood, if that is a freeze; else -1
 */
int64_t ff_cuda_report_freeze(const CUDAKeys *keys, AVFrame *frame, FrameDiffFreeze *freeze, const FrameClock *clock,
                              int frozen);

#endif /* AVFILTER_CUDA_MOTION_FRAMEDIFF_REPORT_H */
