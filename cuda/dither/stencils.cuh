/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The classic stencils of error diffusion.
 */

#ifndef AVFILTER_CUDA_DITHER_STENCILS_CUH
#define AVFILTER_CUDA_DITHER_STENCILS_CUH

#include "core/portable.cuh"

/// Where a pixel's error goes, in 1/DIVISOR. It reaches so many columns left, and rows down. Its rows are centred on
/// the pixel.
#define STENCIL(Name, divisor, reach, rows, ...)                            \
    struct Name {                                                           \
        static constexpr int DIVISOR = divisor, REACH = reach, ROWS = rows; \
        static DEVICE int weight(int down, int right)                       \
        {                                                                   \
            constexpr int WEIGHTS[3][5] = {__VA_ARGS__};                    \
            return WEIGHTS[down][2 + right];                                \
        }                                                                   \
    }

// clang-format off
STENCIL(Heckbert,        8, 0, 1, {0, 0, 0, 3, 0}, {0, 0, 3, 2, 0});
STENCIL(FloydSteinberg, 16, 1, 1, {0, 0, 0, 7, 0}, {0, 3, 5, 1, 0});
STENCIL(SierraLite,      4, 1, 1, {0, 0, 0, 2, 0}, {0, 1, 1, 0, 0});
STENCIL(Sierra2,        16, 2, 1, {0, 0, 0, 4, 3}, {1, 2, 3, 2, 1});
STENCIL(Sierra3,        32, 2, 2, {0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0});
STENCIL(Burkes,         32, 2, 1, {0, 0, 0, 8, 4}, {2, 4, 8, 4, 2});
STENCIL(Atkinson,        8, 1, 2, {0, 0, 0, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0});
// clang-format on

#endif /* AVFILTER_CUDA_DITHER_STENCILS_CUH */
