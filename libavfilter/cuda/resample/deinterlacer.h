/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Makes frames progressive, one for one and without delay.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_DEINTERLACER_H
#define AVFILTER_CUDA_RESAMPLE_DEINTERLACER_H

#include "core/image.h"

typedef struct CUDADeinterlacer {
    CUDAScratch progressive, copies[2];
    int turn;
    int64_t next_number; ///< that follows the latest copy
} CUDADeinterlacer;

/// @param number counts the stream's frames from 1, also those that do not come here
const CUDAImage *ff_cuda_deinterlace(CUDADevice *dev, CUDADeinterlacer *d, const CUDAImage *image, int top_first,
                                     int64_t number);

#endif /* AVFILTER_CUDA_RESAMPLE_DEINTERLACER_H */
