/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * 3x3 matrices, and those that lead from RGB primaries to XYZ.
 */

#ifndef AVFILTER_CUDA_COLOUR_MATRIX_H
#define AVFILTER_CUDA_COLOUR_MATRIX_H

#include "libavutil/csp.h"

typedef struct Vector3 {
    double v[3];
} Vector3;

typedef struct Matrix3 {
    double m[3][3]; ///< [row][column]
} Matrix3;

Vector3 ff_cuda_matrix_apply(Matrix3 a, Vector3 x);

/// b, then a.
Matrix3 ff_cuda_matrix_product(Matrix3 a, Matrix3 b);

Matrix3 ff_cuda_matrix_inverse(Matrix3 a);

/// Untagged is BT.709. NULL, with a message, for those that are no RGB primaries.
const AVColorPrimariesDesc *ff_cuda_primaries(void *log, enum AVColorPrimaries primaries);

/// The XYZ of a chromaticity at Y = 1.
Vector3 ff_cuda_xyz_of(const AVCIExy *xy);

/// Linear RGB to XYZ, adapted by Bradford's method so that (1, 1, 1) gives this white.
Matrix3 ff_cuda_rgb_to_xyz(const AVColorPrimariesDesc *desc, Vector3 white);

#endif /* AVFILTER_CUDA_COLOUR_MATRIX_H */
