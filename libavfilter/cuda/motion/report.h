/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's findings as frame metadata and as lines of JSON. The frame is optional for news.
 */

#ifndef AVFILTER_CUDA_MOTION_REPORT_H
#define AVFILTER_CUDA_MOTION_REPORT_H

#include <stdio.h>

#include "core/keys.h"
#include "motion/events.h"
#include "motion/freezes.h"
#include "regions/label_args.h"
#include "shots/transitions.h"

typedef struct MotionReport {
    const CUDAKeys *keys;
    FILE *events; ///< optional
    int is_live;
    const char *name;   ///< of the camera; optional
    int64_t time;       ///< of the latest frame
    int64_t wall_start; ///< of the latest motion event
    double last_mafd;
} MotionReport;

/// Refuses a name that cannot stand in JSON as the text that it is.
int ff_cuda_report_check_name(void *log, const char *name);

/// @param regions optional
void ff_cuda_report_figures(MotionReport *r, AVFrame *frame, const MotionFigures *figures, const RegionList *regions);

void ff_cuda_report_motion(MotionReport *r, AVFrame *frame, const EventNews *news, const MotionEvent *current);
void ff_cuda_report_freeze(const MotionReport *r, AVFrame *frame, const FreezeNews *news);
void ff_cuda_report_cut(const MotionReport *r, AVFrame *frame, const MotionFigures *figures, const Transition *cut);

#endif /* AVFILTER_CUDA_MOTION_REPORT_H */
