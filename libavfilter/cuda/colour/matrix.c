/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * 3x3 matrices, and those that lead from RGB primaries to XYZ.
 */

#include <stddef.h>

#include "libavutil/log.h"
#include "libavutil/pixdesc.h"

#include "colour/matrix.h"

Vector3 ff_cuda_matrix_apply(Matrix3 a, Vector3 x)
{
    Vector3 y = {0};

    for (int i = 0; i < 9; i++)
        y.v[i / 3] += a.m[i / 3][i % 3] * x.v[i % 3];
    return y;
}

Matrix3 ff_cuda_matrix_product(Matrix3 a, Matrix3 b)
{
    Matrix3 c = {0};

    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            c.m[i / 3][i % 3] += a.m[i / 3][k] * b.m[k][i % 3];
    return c;
}

static double cofactor(const Matrix3 *a, int row, int column)
{
    const double *p = a->m[(row + 1) % 3], *q = a->m[(row + 2) % 3];

    return p[(column + 1) % 3] * q[(column + 2) % 3] - p[(column + 2) % 3] * q[(column + 1) % 3];
}

Matrix3 ff_cuda_matrix_inverse(Matrix3 a)
{
    double determinant = 0;
    Matrix3 inverse;

    for (int k = 0; k < 3; k++)
        determinant += a.m[0][k] * cofactor(&a, 0, k);
    for (int i = 0; i < 9; i++)
        inverse.m[i / 3][i % 3] = cofactor(&a, i % 3, i / 3) / determinant;
    return inverse;
}

const AVColorPrimariesDesc *ff_cuda_primaries(void *log, enum AVColorPrimaries primaries)
{
    const AVColorPrimariesDesc *desc =
        av_csp_primaries_desc_from_id(primaries == AVCOL_PRI_UNSPECIFIED ? AVCOL_PRI_BT709 : primaries);
    const char *name = av_color_primaries_name(primaries);

    if (desc && primaries != AVCOL_PRI_SMPTE428)
        return desc;
    av_log(log, AV_LOG_ERROR,
           "Cannot honour the primaries %s. Override them with setparams=color_primaries=bt709 before this filter.\n",
           name ? name : "?");
    return NULL;
}

Vector3 ff_cuda_xyz_of(const AVCIExy *xy)
{
    const double x = av_q2d(xy->x), y = av_q2d(xy->y);

    return (Vector3){{x / y, 1, (1 - x - y) / y}};
}

/// Scales each column of a so that it takes "from" to "to".
static Matrix3 balance(Matrix3 a, Vector3 from, Vector3 to)
{
    const Vector3 needed = ff_cuda_matrix_apply(ff_cuda_matrix_inverse(a), to);

    for (int i = 0; i < 9; i++)
        a.m[i / 3][i % 3] *= needed.v[i % 3] / from.v[i % 3];
    return a;
}

Matrix3 ff_cuda_rgb_to_xyz(const AVColorPrimariesDesc *desc, Vector3 white)
{
    static const Matrix3 to_cones = {{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const Vector3 primary[3]      = {ff_cuda_xyz_of(&desc->prim.r), ff_cuda_xyz_of(&desc->prim.g),
                                     ff_cuda_xyz_of(&desc->prim.b)};
    const Vector3 own_white       = ff_cuda_xyz_of(&desc->wp);
    const Matrix3 from_cones =
        balance(ff_cuda_matrix_inverse(to_cones), ff_cuda_matrix_apply(to_cones, own_white), white);
    Matrix3 xyz;

    for (int i = 0; i < 9; i++)
        xyz.m[i / 3][i % 3] = primary[i % 3].v[i / 3];
    xyz = balance(xyz, (Vector3){{1, 1, 1}}, own_white);
    return ff_cuda_matrix_product(from_cones, ff_cuda_matrix_product(to_cones, xyz));
}
