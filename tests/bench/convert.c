/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for convert_cuda.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc,convert_cuda", AV_PIX_FMT_P010, USUAL, 4.5 },
    { "convert_cuda=640:format=bgra",            NV12, USUAL, 1.95 },
    { "convert_cuda=640",                        NV12, P1080, 1.67 },
    { "scale_cuda=640:360:interp_algo=lanczos",  NV12, P1080, 1.67 },
    { "convert_cuda=format=bgra",                NV12, USUAL, 5.5 },
    { "convert_cuda=format=nv12",     AV_PIX_FMT_P010, USUAL, 4.5 },
    { "convert_cuda=3840",                       NV12, P1080, 7.5 },
)
// clang-format on
