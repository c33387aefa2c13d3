/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernel that reads two pictures on a lattice.
 */

#ifndef AVFILTER_CUDA_MOTION_LATTICE_ARGS_H
#define AVFILTER_CUDA_MOTION_LATTICE_ARGS_H

#include "core/image_args.h"

typedef struct LatticeArgs {
    CUDAPlane plane[2]; ///< data points at the first sample
    int bytes, shift;
    int side;
    float *points; ///< side by side for each picture
} LatticeArgs;

#endif /* AVFILTER_CUDA_MOTION_LATTICE_ARGS_H */
