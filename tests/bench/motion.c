/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for framediff_cuda.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "framediff_cuda",         NV12, ALL,   3.5, NPP_DIFFERENCE },
    { "framediff_cuda=ref=background:output=overlay", NV12, USUAL | NOISE, 15 },
    { "framediff_cuda=ref=model:output=mask", NV12, USUAL | NOISE, 3 },
)
// clang-format on
