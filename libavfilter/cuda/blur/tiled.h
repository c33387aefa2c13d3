/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the blur of bytes with a small radius.
 */

#ifndef AVFILTER_CUDA_BLUR_TILED_H
#define AVFILTER_CUDA_BLUR_TILED_H

#include "blur/boxblur_args.h"
#include "core/image.h"

/// How many of a job's passes one launch can make; 0 if tiles cannot do it.
int ff_cuda_tiled_passes(const CUDAImage *image, const BlurJob *job, int columns);

/// Gives each job its share, and launches them.
void ff_cuda_blur_tiles(CUDADevice *dev, const CUDAImage *image, int columns, BlurArgs *args, int nb_jobs);

#endif /* AVFILTER_CUDA_BLUR_TILED_H */
