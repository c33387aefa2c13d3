/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's metadata: scene scores, boxes and freezes.
 */

#ifndef AVFILTER_CUDA_DIFF_REPORT_H
#define AVFILTER_CUDA_DIFF_REPORT_H

#include "libavfilter/avfilter.h"

#include "kernels/framediff.h"

typedef struct DiffFreeze {
    double noise;     ///< option
    int64_t duration; ///< option

    int64_t pts, number; ///< of the last frame that moved
    int reported;
} DiffFreeze;

/// Sets mafd and score. mean is a fraction of full scale; *last_mafd is kept between frames.
void ff_cuda_report_scene(AVFilterContext *ctx, AVFrame *frame, double mean, double *last_mafd);

/// Sets changed and the bounding box.
void ff_cuda_report_changes(AVFilterContext *ctx, AVFrame *frame, const DiffBox *box, double fraction);

void ff_cuda_report_regions(AVFilterContext *ctx, AVFrame *frame, const RegionList *list);

/// Sets the freeze keys that are due. frozen says that the frame matches the last one that moved.
void ff_cuda_report_freeze(AVFilterContext *ctx, AVFrame *frame, DiffFreeze *freeze, int frozen);

#endif /* AVFILTER_CUDA_DIFF_REPORT_H */
