/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What players make of colour tags that are missing or cannot be true.
 */

#ifndef AVFILTER_CUDA_COLOUR_GUESS_H
#define AVFILTER_CUDA_COLOUR_GUESS_H

#include "libavutil/frame.h"

#include "core/image_args.h"

/// Mends the frame's tags. Returns why its matrix is a guess, or NULL if it is not.
const char *ff_cuda_guess_tags(AVFrame *frame, const CUDAImage *image);

#endif /* AVFILTER_CUDA_COLOUR_GUESS_H */
