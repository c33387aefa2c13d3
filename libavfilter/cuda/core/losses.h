/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Filters work on pictures as they are stored, and ffmpeg turns only the frames that it decodes in software.
 * These say, once each, what is lost so: in software output, which goes to GIF and other formats without
 * tags, in a comparison, and in zones.
 */

#ifndef AVFILTER_CUDA_CORE_LOSSES_H
#define AVFILTER_CUDA_CORE_LOSSES_H

#include "libavutil/frame.h"

/// The share by which two shapes may differ, since each may have been scaled to whole pixels.
#define CUDA_SAME_SHAPE 0.02

/// The width over the height, on a screen.
static inline double ff_cuda_shown_shape(int width, int height, AVRational pixel)
{
    return (pixel.num > 0 ? av_q2d(pixel) : 1) * width / height;
}

/// @param warned starts as 0
void ff_cuda_warn_of_geometry(void *log, unsigned *warned, const AVFrame *frame);
void ff_cuda_warn_of_hdr(void *log, unsigned *warned, const AVFrame *frame);

/// For pictures that are compared pixel by pixel.
void ff_cuda_warn_of_mismatch(void *log, unsigned *warned, const AVFrame *a, const AVFrame *b);

/// For areas that the user has drawn.
void ff_cuda_warn_of_zones(void *log, unsigned *warned, const AVFrame *frame, int is_resized);

#endif /* AVFILTER_CUDA_CORE_LOSSES_H */
