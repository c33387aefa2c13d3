/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Positional dithering from frame to frame, in one kernel.
 */

#ifndef AVFILTER_CUDA_DITHER_DIRECT_CUH
#define AVFILTER_CUDA_DITHER_DIRECT_CUH

#include "dither/dither_args.h"
#include "palette/argb.cuh"

/// @param choose gives the indices for the Run of R, G, B and alpha at (x, y)
template <bool IS_NV12, class Choose>
DEVICE void dither_frame(FramePair frames, const PaletteLookup &lookup, Choose choose)
{
    frames.to_yuv.noise = nullptr;
    if (IS_NV12) {
        assume_semi_planar_420(frames.src, 8);
        assume_semi_planar_420(frames.dst, 8);
    }
    store_rgb(frames.dst, frames.to_yuv, [&](int x, int y) {
        int indices[CUDA_RUN];

        choose(x, y, load_rgba(frames.src, frames.to_rgb, x, y), indices);
        return colours_of(lookup.palette->colour, indices);
    });
}

#endif /* AVFILTER_CUDA_DITHER_DIRECT_CUH */
