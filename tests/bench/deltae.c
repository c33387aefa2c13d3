/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for deltae_cuda.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "deltae_cuda",            NV12, ALL,   3 },
)
// clang-format on
