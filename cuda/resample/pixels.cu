/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Conversions by way of RGB: between matrices, curves, primaries, and YUV and RGB.
 */

#include "colour/recolour.cuh"
#include "resample/sampling.cuh"

/// @param source gives N pixels at (x, y): their R, G and B in [0, 1], and their alpha
template <int N, class Source> DEVICE void convert(const PixelArgs &a, bool recolours, Source source)
{
    const Recolourer &recolourer = Recolourer::load(a.recolour);

    store_rgb<N>(a.dst, a.to_yuv, [&](int x, int y) {
        Float3 rgb[N];
        Colours<N> out;

        source(x, y, rgb, out.c[3]);
        if (recolours)
            recolourer.apply(a.recolour, rgb);
#pragma unroll
        for (int i = 0; i < 3 * N; i++)
            out.c[i % 3][i / 3] = rgb[i / 3].c[i % 3];
        return out;
    });
}

DEVICE void convert_in_place(const PixelArgs &a, bool recolours)
{
    convert<CUDA_RUN>(a, recolours, [&](int x, int y, Float3(&rgb)[CUDA_RUN], float(&alpha)[CUDA_RUN]) {
        const Run run = load_run<true>(a.src.image, x, y);

        to_float_rgb(a.src.image, a.src.to_rgb, run, rgb);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            alpha[i] = saturate(real_alpha(a.src.image, run, i));
    });
}

KERNEL(convert_pixels, PixelArgs, CUDA_THREADS) { convert_in_place(a, false); }
KERNEL(recolour_pixels, PixelArgs, CUDA_THREADS) { convert_in_place(a, true); }

/// The usual HDR job, p010 to nv12 by the tone curve, is bound by instructions.
KERNEL(tone_map_p010, PixelArgs, CUDA_THREADS)
{
    PixelArgs known = a;

    assume_semi_planar_420(known.src.image, 10);
    assume_semi_planar_420(known.dst, 8);
    known.recolour.to_bt1886 = 1;
    if (a.recolour.tone)
        convert_in_place(known, true);
}

DEVICE Float3 to_rgb(const ConvertSource &src, float first, float second, float third)
{
    Float3 rgb;
#pragma unroll
    for (int k = 0; k < 3; k++) {
        const float(&row)[3] = src.value_to_rgb[k];
        rgb.c[k] = saturate(mad(row[0], first, mad(row[1], second, row[2] * third)));
    }
    return rgb;
}

/// Bilinear, as load_run() has it.
DEVICE float interpolated(const CUDAImage &im, const Component &c, Place at)
{
    const int u = c.stored.width < im.plane[0].width ? 2 * at.u - im.chroma_x : 4 * at.u;
    const int v = c.stored.height < im.plane[0].height ? 2 * at.v - im.chroma_y : 4 * at.v;
    float sum = 0;

#pragma unroll
    for (int n = 0; n < 4; n++) {
        const int weight = (n & 1 ? u & 3 : 4 - (u & 3)) * (n & 2 ? v & 3 : 4 - (v & 3));
        if (weight)
            sum = mad(value_at(im, c, clamp((u >> 2) + (n & 1), 0, c.stored.width - 1),
                               clamp((v >> 2) + n / 2, 0, c.stored.height - 1)),
                      weight * (1.0F / 16), sum);
    }
    return sum;
}

/// @param values gives those of one component for four pixels
template <class Values> DEVICE void convert_values(const PixelArgs &a, Values values)
{
    convert<4>(a, a.recolour.from.curve, [&](int x, int y, Float3(&rgb)[4], float(&alpha)[4]) {
        Float4 v[4] = {};

        // Each round shifts the components along, so that one copy of the reader serves all.
#pragma unroll 1
        for (int n = 0; n < 4; n++) {
            const Component &c = a.src.component[n];

#pragma unroll
            for (int k = 0; k < 3; k++)
                v[k] = v[k + 1];
            v[3] = c.stored.data ? values(c, x, y) : Float4{{1, 1, 1, 1}};
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const float share = a.src.is_weighted ? 1 / v[3].f[i] : 1;
            rgb[i] = to_rgb(a.src, v[0].f[i] * share, v[1].f[i] * share, v[2].f[i] * share);
            alpha[i] = saturate(a.src.is_weighted ? v[3].f[i] - LEAST_WEIGHT : v[3].f[i]);
        }
    });
}

KERNEL(rotate_pixels, PixelArgs, CUDA_THREADS)
{
    convert_values(a, [&](const Component &c, int x, int y) {
        Float4 v;
#pragma unroll
        for (int i = 0; i < 4; i++)
            v.f[i] = interpolated(a.src.image, c, stored_place(a.src.image.plane[0], a.src.orientation, x + i, y));
        return v;
    });
}

KERNEL(scale_rows_to_pixels, PixelArgs, CUDA_THREADS)
{
    convert_values(a, [&](const Component &c, int x, int y) {
        RowFilter filter[4];
        Float4 v = {};
#pragma unroll
        for (int i = 0; i < 4; i++)
            filter[i] = RowFilter(c, a.src.orientation, x + i, y);
        for (int group = 0; group < c.horizontal.groups; group++) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                v.f[i] = filter[i].add(v.f[i], c, group);
        }
        return v;
    });
}

/// The same for packed RGB, as on the way to a GIF. Small pictures need a thread for each pixel to fill the GPU.
KERNEL(scale_rows_to_packed, PixelArgs, CUDA_THREADS)
{
    const int x = block_x() * 32 + lane_id(), y = run_y();
    float v[3] = {};

    if (x >= a.dst.plane[0].width || y >= a.dst.plane[0].height)
        return;

    const Component(&c)[4] = a.src.component;
    const RowFilter first(c[0], a.src.orientation, x, y), second(c[1], a.src.orientation, x, y);
    RowFilter third = second; // it has the same taps and pitch

    third.values = (const Float4 *)((const uint8_t *)second.values + (c[2].columns.data - c[1].columns.data));
    for_groups(c[0].horizontal, [&](int group) { v[0] = first.add(v[0], c[0], group); });
    for_groups(c[1].horizontal, [&](int group) {
        v[1] = second.add(v[1], c[1], group);
        v[2] = third.add(v[2], c[1], group);
    });

    const Float3 rgb = to_rgb(a.src, v[0], v[1], v[2]);
    const Rounder<1> round(a.dst, a.to_yuv.noise, x, y);

    pixel_at<uint32_t>(a.dst.plane[0], x, y) =
        permute_bytes(round(rgb.c[0], 0) | round(rgb.c[1], 0) << 8 | round(rgb.c[2], 0) << 16, 0xff,
                      a.dst.blue_first ? 0x4012 : 0x4210);
}
