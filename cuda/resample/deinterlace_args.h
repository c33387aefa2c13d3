/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernel that makes a frame progressive.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_DEINTERLACE_ARGS_H
#define AVFILTER_CUDA_RESAMPLE_DEINTERLACE_ARGS_H

#include "core/image_args.h"

typedef struct DeinterlaceArgs {
    CUDAPlane src[4], dst[4];
    CUDAPlane before[4], copy[4]; ///< the frame before this one; and where this one is kept for the next
    int bytes, shift, most;       ///< most is the highest integer sample
    int kept_field;               ///< the earlier one: 0 for the even rows
    int has_before;
} DeinterlaceArgs;

#endif /* AVFILTER_CUDA_RESAMPLE_DEINTERLACE_ARGS_H */
