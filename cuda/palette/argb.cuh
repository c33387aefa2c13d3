/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Runs of pixels from a frame to ARGB, and from indices to colours.
 */

#ifndef AVFILTER_CUDA_PALETTE_ARGB_CUH
#define AVFILTER_CUDA_PALETTE_ARGB_CUH

#include "core/store.cuh"

/// A run as 8-bit R, G, B and alpha.
DEVICE Run load_rgba(const CUDAImage &im, const CUDAYUVToRGB &to_rgb, int x, int y)
{
    Run run = load_run<true, false>(im, x, y);

    to_rgb8(im, to_rgb, run);
#pragma unroll
    for (int &alpha : run.c[3])
        alpha = im.has_alpha ? alpha : 255;
    return run;
}

DEVICE void pack_argb(const Run &run, int (&argb)[CUDA_RUN])
{
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++)
        argb[i] = (uint32_t)run.c[3][i] << 24 | run.c[0][i] << 16 | run.c[1][i] << 8 | run.c[2][i];
}

DEVICE Colours<> colours_of(const uint32_t *palette, const int (&indices)[CUDA_RUN])
{
    Colours<> run;
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const Words<1> bgra = {{palette[indices[i]]}};
#pragma unroll
        for (int k = 0; k < 4; k++)
            run.c[k][i] = (float)sample_of<uint8_t>(bgra, k < 3 ? 2 - k : 3) * (1.0F / 255);
    }
    return run;
}

#endif /* AVFILTER_CUDA_PALETTE_ARGB_CUH */
