/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a display matrix.
 */

#include <math.h>

#include "libavutil/display.h"
#include "libavutil/error.h"

#include "core/orientation.h"

int ff_cuda_orientation(const int32_t *matrix)
{
    const int32_t *m     = matrix;
    const double degrees = m ? round(av_display_rotation_get(m)) : NAN;

    if (!m || isnan(degrees)) // players ignore a matrix that shows nothing
        return 0;
    if (fabs(remainder(degrees, 90)) > 1)
        return AVERROR(ENOSYS);
    // The stored point (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    if (fabs(remainder(degrees, 180)) > 45)
        return CUDA_TRANSPOSE | (m[1] < 0 ? CUDA_FLIP_X : 0) | (m[3] < 0 ? CUDA_FLIP_Y : 0);
    return (m[0] < 0 ? CUDA_FLIP_X : 0) | (m[4] < 0 ? CUDA_FLIP_Y : 0);
}
