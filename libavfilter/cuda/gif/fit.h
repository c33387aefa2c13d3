/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Codes a whole clip, as often as it takes to find the best GIF under a size.
 */

#ifndef AVFILTER_CUDA_GIF_FIT_H
#define AVFILTER_CUDA_GIF_FIT_H

#include "gif/coder.h"

typedef struct GIFFit {
    const GIFPicture *pictures;
    int count;
    int64_t end; ///< of the last picture
    int64_t max_size;
    int best_quality;
} GIFFit;

/// On success, replaces the queue with one of the GIF's chunks.
int ff_cuda_gif_fit(GIFCoder *c, const GIFFit *job, AVFifo **chunks);

#endif /* AVFILTER_CUDA_GIF_FIT_H */
