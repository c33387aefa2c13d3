/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for the two metrics.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "deltae_cuda",            NV12, ALL,   3 },
    { "ssimulacra2_cuda",       NV12, P360 | USUAL, 3 },
    { "ssimulacra2_cuda=min_mean=0", NV12, USUAL, 3 },
)
// clang-format on
