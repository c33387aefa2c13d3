/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The jobs that need one look-up a pixel: ordered dithering, and a palette's error.
 */

#include "colour/threshold_map.cuh"
#include "dither/direct.cuh"
#include "palette/nearest.cuh"

/// @param look_up gives the nearest index to a colour
template <class LookUp>
DEVICE void choose(const OrderedArgs &a, int x, int y, const Run &pixels, int (&indices)[CUDA_RUN], LookUp look_up)
{
    const Vector offsets = *(const Vector *)&a.offsets[map_position(x, y)];
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const int offset = (int16_t)sample_of<uint16_t>(offsets, i);
        const auto moved = [&](int k) { return clamp_byte(pixels.c[k][i] + offset); };
        indices[i] = look_up(moved(0), moved(1), moved(2));
    }
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++)
        indices[i] = pixels.c[3][i] < a.lookup.alpha_threshold ? a.lookup.transparent : indices[i];
}

KERNEL(dither_ordered, OrderedArgs, CUDA_THREADS)
{
    const int x = run_x(), y = run_y();
    int indices[CUDA_RUN];

    if (x >= a.argb.width || y >= a.argb.height)
        return;
    choose(a, x, y, load_packed(a.argb, true, x, y), indices,
           [&](int r, int g, int b) { return nearest(a.lookup, pack_rgb(r, g, b)); });
    store_samples<uint8_t>(a.indices, x, y, 0, indices);
}

/// The same from frame to frame, for a lookup with a table.
template <bool IS_NV12> DEVICE void order_frame(const DirectArgs &a)
{
    const PaletteLookup &lookup = a.ordered.lookup;

    dither_frame<IS_NV12>(a.frames, lookup, [&](int x, int y, const auto &pixels, auto &indices) {
        choose(a.ordered, x, y, pixels, indices,
               [&](int r, int g, int b) { return lookup.table[table_place(r, g, b)]; });
    });
}

KERNEL(dither_directly, DirectArgs, CUDA_THREADS) { order_frame<false>(a); }
KERNEL(dither_nv12, DirectArgs, CUDA_THREADS, 4) { order_frame<true>(a); }

KERNEL(sum_palette_error, PaletteErrorArgs, CUDA_THREADS)
{
    const int x = run_x(), y = run_y();
    uint32_t sum = 0;

    if (x < a.argb.width && y < a.argb.height) {
        int pixels[CUDA_RUN];
        load_samples<uint32_t>(a.argb, x, y, 0, pixels);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            const uint32_t chosen = a.lookup.palette->colour[nearest(a.lookup, pixels[i] & 0xffffff)];
#pragma unroll
            for (int k = 0; k < 3; k++) {
                const int d = channel(pixels[i], k) - channel(chosen, k);
                sum += x + i < a.argb.width && !is_transparent(a.lookup, pixels[i]) ? d * d : 0;
            }
        }
    }
    sum = warp_sum(sum);
    if (!lane_id() && sum)
        atomic_add(a.sum, (uint64_t)sum);
}
