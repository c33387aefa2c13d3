/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Writes runs of pixels to any layout, from samples or from RGB.
 */

#ifndef AVFILTER_CUDA_CORE_STORE_CUH
#define AVFILTER_CUDA_CORE_STORE_CUH

#include "core/load.cuh"

/// Writes samples x to x + N - 1 of a row; x is a multiple of N.
template <class T, int N> DEVICE void store_samples(const CUDAPlane &p, int x, int y, int shift, const int (&in)[N])
{
    constexpr int AT_ONCE = sizeof(T) == 4 ? 4 : N; // NOLINT(bugprone-branch-clone): N may be 4
#pragma unroll
    for (int i = 0; i < N; i += AT_ONCE) {
        Words<AT_ONCE * sizeof(T) / 4> v = {};
#pragma unroll
        for (int j = 0; j < AT_ONCE; j++)
            set_sample<T>(v, j, (uint32_t)in[i + j] << shift);
        if (!i || x + i < p.width)
            *(decltype(v) *)&pixel_at<T>(p, x + i, y) = v;
    }
}

template <int N> DEVICE void store_integers(const CUDAImage &im, int plane, int x, int y, const int (&in)[N])
{
    if (im.bytes == 1)
        store_samples<uint8_t>(im.plane[plane], x, y, 0, in);
    else
        store_samples<uint16_t>(im.plane[plane], x, y, im.shift, in);
}

/// Component k from the sum of 2^log2_count pixels.
DEVICE int yuv_component(const CUDAImage &im, const CUDARGBToYUV &e, int k, int r, int g, int b, int log2_count)
{
    const int bits = CUDA_TO_YUV_BITS + log2_count;
    const int64_t sum = (int64_t)r * e.matrix[k][0] + (int64_t)g * e.matrix[k][1] + (int64_t)b * e.matrix[k][2];
    return clamp((int)((sum + (1LL << (bits - 1))) >> bits) + e.offset[k], 0, (1 << im.depth) - 1);
}

DEVICE int to_8_bits(uint32_t v) { return (v + 128) / 257; }

/// @param byte gives component k of pixel i in 8 bits
template <class Byte> DEVICE void store_packed(const CUDAImage &im, int x, int y, Byte byte)
{
    int pixels[CUDA_RUN];
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        Words<1> rgba = {};
#pragma unroll
        for (int k = 0; k < 4; k++)
            set_sample<uint8_t>(rgba, k, k < 3 || im.has_alpha ? byte(k, i) : 255);
        pixels[i] = permute_bytes(rgba.w[0], 0, im.blue_first ? 0x3012 : 0x3210);
    }
    store_samples<uint32_t>(im.plane[0], x, y, 0, pixels);
}

/// @param sum R, G and B of four pixels for each chroma sample
DEVICE void store_subsampled(const CUDAImage &im, const CUDARGBToYUV &e, int x, int y, const int (&sum)[3][4])
{
    int chroma[2][4], pairs[8];
#pragma unroll
    for (int i = 0; i < 8; i++)
        pairs[i] = chroma[i & 1][i / 2] =
            yuv_component(im, e, 1 + (i & 1), sum[0][i / 2], sum[1][i / 2], sum[2][i / 2], 2);
    if (im.layout == CUDA_SEMI_PLANAR) {
        store_integers(im, 1, x, y, pairs);
    } else {
        store_integers(im, 1, x / 2, y, chroma[0]);
        store_integers(im, 2, x / 2, y, chroma[1]);
    }
}

DEVICE void store_component(const CUDAImage &im, const CUDARGBToYUV &e, int k, int x, int y, const Run &run)
{
    int samples[CUDA_RUN];
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++)
        samples[i] = k < 3 ? yuv_component(im, e, k, run.c[0][i], run.c[1][i], run.c[2][i], 0) : to_8_bits(run.c[3][i]);
    store_integers(im, k, x, y, samples);
}

/**
 * Writes the runs at x of rows 2 * pair and the next to any integer format.
 * A subsampled chroma sample is the mean of its pixels, so it is centred.
 *
 * @param source gives a row's run as 16-bit R, G, B and alpha
 */
template <class Source>
DEVICE void store_rgb(const CUDAImage &im, const CUDARGBToYUV &e, int x, int pair, Source source)
{
    const int width = im.plane[0].width, end = lesser(2 * pair + 2, im.plane[0].height);
    int sum[3][4] = {};

#pragma unroll 1
    for (int y = 2 * pair; y < end; y++) {
        const Run run = source(y);
        if (im.layout == CUDA_PACKED) {
            store_packed(im, x, y, [&](int k, int i) { return to_8_bits(run.c[k][i]); });
            continue;
        }
#pragma unroll 1
        for (int k = 0; k < 3 + im.has_alpha; k += im.log2_chroma_w ? 3 : 1)
            store_component(im, e, k, x, y, run);
        if (!im.log2_chroma_w)
            continue;
        const bool starts = !im.log2_chroma_h || !(y & 1), ends = !im.log2_chroma_h || y == end - 1;
#pragma unroll
        for (int n = 0; n < 12; n++) {
            const int k = n / 4, i = n % 4;
            const int both = run.c[k][2 * i] + (x + 2 * i + 1 < width ? run.c[k][2 * i + 1] : run.c[k][2 * i]);
            sum[k][i] = starts ? both << ends : sum[k][i] + both;
        }
        if (ends)
            store_subsampled(im, e, x, y >> im.log2_chroma_h, sum);
    }
}

#endif /* AVFILTER_CUDA_CORE_STORE_CUH */
