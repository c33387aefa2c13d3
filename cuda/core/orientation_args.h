/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The eight ways to rotate and flip a picture.
 */

#ifndef AVFILTER_CUDA_CORE_ORIENTATION_ARGS_H
#define AVFILTER_CUDA_CORE_ORIENTATION_ARGS_H

/// What makes a stored picture upright: first the flips, and then the transposition.
enum CUDAOrientation {
    CUDA_FLIP_X = 1,    ///< left for right
    CUDA_FLIP_Y = 2,    ///< top for bottom
    CUDA_TRANSPOSE = 4, ///< rows for columns
};

#endif /* AVFILTER_CUDA_CORE_ORIENTATION_ARGS_H */
