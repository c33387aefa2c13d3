/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Software output goes to GIF and other formats without tags, and ffmpeg turns only
 * the frames that it decodes in software. These say, once each, what is lost so.
 */

#ifndef AVFILTER_CUDA_CORE_LOSSES_H
#define AVFILTER_CUDA_CORE_LOSSES_H

#include "libavutil/frame.h"

/// @param warned starts as 0
void ff_cuda_warn_of_geometry(void *log, unsigned *warned, const AVFrame *frame);
void ff_cuda_warn_of_hdr(void *log, unsigned *warned, const AVFrame *frame);

#endif /* AVFILTER_CUDA_CORE_LOSSES_H */
