/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Warnings that are given once, and those about tags that a picture is about to lose.
 */

#ifndef AVFILTER_CUDA_CORE_WARNINGS_H
#define AVFILTER_CUDA_CORE_WARNINGS_H

#include "libavutil/frame.h"
#include "libavutil/log.h"

/// The share by which two aspect ratios may differ, since each picture may have been scaled to whole pixels.
#define CUDA_SAME_ASPECT 0.02

/// The warnings given so far. It starts as all zeros.
typedef struct CUDAWarnings {
    const char *given[16];
} CUDAWarnings;

/// Logs a warning unless this string has been logged before. It must outlive the list.
void ff_cuda_warn_once(void *log, CUDAWarnings *warnings, const char *text);

/// For output that has no tags, such as a GIF: warns of a rotation, and of pixels that are not square.
void ff_cuda_warn_of_geometry(void *log, CUDAWarnings *warnings, const AVFrame *frame);

static inline double ff_cuda_display_aspect(int width, int height, AVRational sar)
{
    return (sar.num > 0 ? av_q2d(sar) : 1) * width / height;
}

static inline int ff_cuda_same_aspect(double a, double b)
{
    return fabs(a / b - 1) <= CUDA_SAME_ASPECT;
}

#endif /* AVFILTER_CUDA_CORE_WARNINGS_H */
