/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Blends the partly transparent pixels of a picture with a colour, which makes them opaque.
 */

#include "core/vector.cuh"
#include "gif/gif_args.h"

KERNEL(gif_matte, GIFMatteArgs, CUDA_THREADS)
{
    if (global_id() >= a.argb.width)
        return;

    Words<1> &pixel = pixel_at<Words<1>>(a.argb, global_id(), block_y());
    const uint32_t alpha = sample_of<uint8_t>(pixel, 3);
    Words<1> blended = {{alpha ? 0xff000000 : 0}};

#pragma unroll
    for (int k = 0; k < 3; k++)
        set_sample<uint8_t>(blended, k,
                            (alpha * sample_of<uint8_t>(pixel, k) + (255 - alpha) * a.rgba[2 - k] + 127) / 255);
    pixel = blended;
}
