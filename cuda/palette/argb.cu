/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Frames to ARGB, and palette indices to frames.
 */

#include "palette/argb.cuh"
#include "palette/argb_args.h"
#include "regions/box.cuh"

KERNEL(unpack_argb, UnpackArgs, CUDA_THREADS)
{
    const int x = run_x(), y = run_y();
    int argb[CUDA_RUN];

    if (x >= a.argb.width || y >= a.argb.height)
        return;
    pack_argb(load_rgba(a.src, a.to_rgb, x, y), argb);
    store_samples<uint32_t>(a.argb, x, y, 0, argb);
}

KERNEL(expand_indices, ExpandArgs, CUDA_THREADS)
{
    store_rgb(a.dst, a.to_yuv, [&](int x, int y) {
        int indices[CUDA_RUN];
        load_samples<uint8_t>(a.indices, x, y, 0, indices);
        return colours_of(a.colours, indices);
    });
}

/// The bounding box of the pixels that differ.
KERNEL(find_changes, ChangesArgs, CUDA_THREADS)
{
    const int x = run_x(), y = run_y();
    CUDABox box = {};

    if (x < a.argb.width && y < a.argb.height) {
        int now[CUDA_RUN], before[CUDA_RUN];
        uint32_t bits = 0;
        load_samples<uint32_t>(a.argb, x, y, 0, now);
        load_samples<uint32_t>(a.previous, x, y, 0, before);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            bits |= (x + i < a.argb.width && now[i] != before[i]) << i;
        if (bits)
            add_bits(box, bits, x, y);
    }
    block_merge(a.box, box);
}
