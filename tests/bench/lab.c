/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for the Lab filters.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "rgb2lab_cuda",           NV12,            ALL,   7.5, NPP_LAB },
    { "rgb2lab_cuda",           AV_PIX_FMT_BGR0, USUAL | NOISE, 10, NPP_LAB },
    { "lab2rgb_cuda",           AV_PIX_FMT_YUV444P16, USUAL, 10 },
)
// clang-format on
