/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for dither_cuda and palettegen_cuda.
 */

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "dither_cuda=depth=8",    AV_PIX_FMT_P010, ALL, 4.5 },
    { "dither_cuda=palette=input:dither=bayer",           NV12, ALL,   3 },
    { "dither_cuda=palette=input:dither=blue_noise",      NV12, USUAL | NOISE, 3 },
    { "dither_cuda=palette=input:dither=sierra2_4a",      NV12, ALL,   3 },
    { "dither_cuda=palette=input:dither=floyd_steinberg", NV12, USUAL | NOISE, 3 },
    { "dither_cuda=palette=input:dither=sierra2_4a:batch=8", NV12, ALL & ~P4320, 3 },
    { "dither_cuda=palette=input:dither=sierra2_4a:batch=16", NV12, P1080, 3 },
    { "dither_cuda=palette=input:dither=floyd_steinberg:batch=8", NV12, P1080, 3 },
    { "dither_cuda=palette=input:dither=sierra3",         NV12, P1080, 3 },
    { "dither_cuda=palette=input:dither=knoll",           NV12, ALL,   3 },
    { "dither_cuda=palette=input:dither=yliluoma1",       NV12, USUAL | NOISE, 3 },
    { "dither_cuda=palette=input:dither=yliluoma2",       NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=yliluoma3",               NV12, P1080, 3 },
    { "dither_cuda=palette=input:dither=yliluoma3",       NV12, P1080 | NOISE, 3 },
    { "dither_cuda=pico8:dither=yliluoma3:faithful=1",       NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=floyd_steinberg",            NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=floyd_steinberg:faithful=1", NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=sierra3",                    NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=sierra3:faithful=1",         NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=blue_noise",                 NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=blue_noise:faithful=1",      NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=knoll",                      NV12, P1080, 3 },
    { "dither_cuda=pico8:dither=knoll:faithful=1",           NV12, P1080, 3 },
    { "palettegen_cuda",                                  NV12, ALL,   1.5 },
    { "dither_cuda=new=1:dither=none",                    NV12, P1080 | NOISE, 3 },
)
// clang-format on
