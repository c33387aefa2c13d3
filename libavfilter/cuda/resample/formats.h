/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The format of CUDA frames that best holds a picture.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_FORMATS_H
#define AVFILTER_CUDA_RESAMPLE_FORMATS_H

#include "core/image.h"

/// The picture's own format if CUDA frames have it with at most this many bits, else the most like it.
enum AVPixelFormat ff_cuda_nearest_format(CUDADevice *dev, const CUDAImage *image, int depth);

/// @param is_decoded whether it comes as CUDA frames: a card that decodes 4:2:2 also encodes it
int ff_cuda_nvenc_takes(enum AVPixelFormat format, int is_decoded);

#endif /* AVFILTER_CUDA_RESAMPLE_FORMATS_H */
