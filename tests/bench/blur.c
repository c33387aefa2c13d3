/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for the blurs.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "boxblur_row_cuda=1:1",   NV12, USUAL, 3, NPP_ROW_BLUR, 1 },
    { "boxblur_row_cuda=2:1",   NV12, P2160, 3, NPP_ROW_BLUR, 2 },
    { "boxblur_row_cuda=8:1",   NV12, ALL,   3, NPP_ROW_BLUR, 8 },
    { "boxblur_row_cuda=32:1",  NV12, P2160, 3, NPP_ROW_BLUR, 32 },
    { "boxblur_row_cuda=128:1", NV12, USUAL, 3, NPP_ROW_BLUR, 128 },
    { "boxblur_row_cuda=900:1", NV12, P2160, 3 },
    { "boxblur_row_cuda=8:3",   NV12, P2160, 3 },
    { "boxblur_cuda=1:1",       NV12, P2160, 3 },
    { "boxblur_cuda=8:1",       NV12, ALL,   3, NPP_BLUR, 8 },
    { "boxblur_cuda=32:1",      NV12, P2160, 3 },
    { "boxblur_cuda=24:3",      NV12, P2160, 3 },
    { "boxblur_cuda=128:1",     NV12, P2160, 3 },
    { "boxblur_cuda=500:1",     NV12, P2160, 3 },
    { "boxblur_cuda=8:1",       AV_PIX_FMT_P010,    P2160, 6 },
    { "boxblur_cuda=8:1",       AV_PIX_FMT_BGR0,    P2160, 8 },
    { "boxblur_cuda=8:1",       AV_PIX_FMT_GBRPF32, P1080, 24 },
)
// clang-format on
