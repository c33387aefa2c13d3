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

/// The same for two bytes, which are less than a word.
template <> DEVICE void store_samples<uint8_t, 2>(const CUDAPlane &p, int x, int y, int, const int (&in)[2])
{
    pixel_at<uint16_t>(p, x / 2, y) = in[0] | in[1] << 8;
}

template <int N> DEVICE void store_integers(const CUDAImage &im, int plane, int x, int y, const int (&in)[N])
{
    if (im.bytes == 1)
        store_samples<uint8_t>(im.plane[plane], x, y, 0, in);
    else
        store_samples<uint16_t>(im.plane[plane], x, y, im.shift, in);
}

/// @param byte gives component k of pixel i in 8 bits
template <int N = CUDA_RUN, class Byte> DEVICE void store_packed(const CUDAImage &im, int x, int y, Byte byte)
{
    int pixels[N];
#pragma unroll
    for (int i = 0; i < N; i++) {
        Words<1> rgba = {};
#pragma unroll
        for (int k = 0; k < 4; k++)
            set_sample<uint8_t>(rgba, k, k < 3 || im.has_alpha ? byte(k, i) : 255);
        pixels[i] = permute_bytes(rgba.w[0], 0, im.blue_first ? 0x3012 : 0x3210);
    }
    store_samples<uint32_t>(im.plane[0], x, y, 0, pixels);
}

/// Writes N samples of U and of V, from x on in the chroma planes.
template <int N> DEVICE void store_chroma(const CUDAImage &im, int x, int y, const int (&chroma)[2][N])
{
    if (im.layout == CUDA_SEMI_PLANAR) {
        int pairs[2 * N];
#pragma unroll
        for (int i = 0; i < 2 * N; i++)
            pairs[i] = chroma[i & 1][i / 2];
        store_integers(im, 1, 2 * x, y, pairs);
    } else {
        store_integers(im, 1, x, y, chroma[0]);
        store_integers(im, 2, x, y, chroma[1]);
    }
}

/// Turns the values of N samples in a row, where 1 is the largest code, into codes.
template <int N> struct Rounder {
    struct alignas(N < 4 ? 4 * N : 16) Noise {
        float at[N];
    } noise;
    float top, step;

    DEVICE Rounder(const CUDAImage &im, const float *map, int x, int y) : noise()
    {
        top = im.bytes == 1 ? 255.0F : (float)((1 << im.depth) - 1);
        step = im.bytes == 1 ? 1.0F / 255 : 1 / top;
        if (map)
            noise = *(const Noise *)&map[(y & (CUDA_NOISE_SIDE - 1)) * CUDA_NOISE_SIDE + (x & (CUDA_NOISE_SIDE - 1))];
    }

    DEVICE int operator()(float v, int i) const { return round_scaled(saturate(mad(noise.at[i], step, v)), top); }
};

/// A run of pixels: R, G, B and alpha, from 0 to 1.
template <int N = CUDA_RUN> struct Colours {
    float c[4][N];
};

/// Added to alpha where it is a weight, so that wholly transparent areas keep their colours.
constexpr float LEAST_WEIGHT = 0x1p-14F;

DEVICE float yuv_component(const float (&row)[4], float r, float g, float b)
{
    return mad(r, row[0], mad(g, row[1], mad(b, row[2], row[3])));
}

/// Writes all but subsampled chroma.
template <int N>
DEVICE void store_whole_planes(const CUDAImage &im, const CUDARGBToYUV &e, int x, int y, const Colours<N> &run)
{
    int out[N];

    if (im.bytes == 4) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
#pragma unroll
            for (int i = 0; i < N; i++) // the planes are G, B, R, alpha
                out[i] = bit_cast<int>(run.c[k < 3 ? (k + 1) % 3 : 3][i]);
            if (k < 3 || im.has_alpha)
                store_samples<uint32_t>(im.plane[k], x, y, 0, out);
        }
        return;
    }
    const Rounder<N> round(im, e.noise, x, y);
    if (im.layout == CUDA_PACKED)
        return store_packed<N>(im, x, y, [&](int k, int i) { return round(run.c[k][i], i); });
#pragma unroll
    for (int k = 0; k < 4; k++) {
        if (k == 3 ? !im.has_alpha : k && im.log2_chroma_w)
            continue;
#pragma unroll
        for (int i = 0; i < N; i++)
            out[i] =
                round(k < 3 ? yuv_component(e.real[k % 3], run.c[0][i], run.c[1][i], run.c[2][i]) : run.c[3][i], i);
        store_integers(im, k, x, y, out);
    }
}

/**
 * Adds a row to the sums of its chroma samples. These are sited left, as players
 * assume: on the even pixels, and between the rows. So the first sample of a run
 * needs a pixel from the lane before. Colours count by their alpha.
 *
 *     lane n - 1 | lane n
 *              7 | 0   1   2   3   4   5   6   7     pixel
 *              1   2   1                             weights of sample 0
 *                      1   2   1                     weights of sample 1
 */
template <int N> DEVICE void add_chroma(const CUDAImage &im, int x, Colours<N> &run, float (&sum)[4][N / 2])
{
    const int inside = im.plane[0].width - x;

    if (im.has_alpha) {
#pragma unroll
        for (int i = 0; i < N; i++) {
            run.c[3][i] = greater(run.c[3][i], 0.0F) + LEAST_WEIGHT;
#pragma unroll
            for (int k = 0; k < 3; k++)
                run.c[k][i] *= run.c[3][i];
        }
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
        if (k == 3 && !im.has_alpha)
            break;
        const float *c = run.c[k], before = shuffle(c[N - 1], lane_id() - 1);
#pragma unroll
        for (int i = 0; i < N; i += 2)
            sum[k][i / 2] += mad(c[i], 2.0F, (i ? c[i - 1] : x ? before : c[0]) + (i + 1 == inside ? c[i] : c[i + 1]));
    }
}

template <int N>
DEVICE void store_chroma_sums(const CUDAImage &im, const CUDARGBToYUV &e, int x, int y, const float (&sum)[4][N])
{
    const Rounder<N> round(im, e.noise, x, y);
    int chroma[2][N];
#pragma unroll
    for (int i = 0; i < N; i++) {
        const float share = im.has_alpha ? 1 / sum[3][i] : im.log2_chroma_h ? 0.125F : 0.25F;
#pragma unroll
        for (int k = 0; k < 2; k++)
            chroma[k][i] =
                round(yuv_component(e.real[1 + k], sum[0][i] * share, sum[1][i] * share, sum[2][i] * share), i);
    }
    store_chroma(im, x, y, chroma);
}

/**
 * Writes N pixels at x of rows 2 * pair and the next, in any format. The whole warp
 * must call it, and lanes outside the picture write nothing. For subsampled output,
 * the lane before must have the run to the left, unless is_halo: then it only lends its pixels.
 *
 * @param source gives the Colours<N> at a position inside the picture
 */
template <int N, class Source>
DEVICE void store_runs(const CUDAImage &im, const CUDARGBToYUV &e, int x, int pair, bool is_halo, Source source)
{
    const int width = im.plane[0].width, height = im.plane[0].height;
    const bool writes = !is_halo && x < width;
    float sum[4][N / 2] = {};

#pragma unroll 1
    for (int y = 2 * pair; y < 2 * pair + 2; y++) {
        Colours<N> run = source(clamp(x, 0, (width - 1) & -N), lesser(y, height - 1));

        if (writes && y < height)
            store_whole_planes(im, e, x, y, run);
        if (!im.log2_chroma_w)
            continue;
        add_chroma(im, x, run, sum);
        if (im.log2_chroma_h && !(y & 1))
            continue;
        if (writes && y >> im.log2_chroma_h < im.plane[1].height)
            store_chroma_sums(im, e, x / 2, y >> im.log2_chroma_h, sum);
#pragma unroll
        for (int n = 0; n < 2 * N; n++)
            sum[n % 4][n / 4] = 0;
    }
}

/**
 * Writes a whole picture in any format, on ff_cuda_store_grid(). Every thread must call it.
 *
 * @param source gives the Colours<N> at (x, y), and may be asked for a run twice
 */
template <int N = CUDA_RUN, class Source>
DEVICE void store_rgb(const CUDAImage &im, const CUDARGBToYUV &e, Source source)
{
    const int halo = im.log2_chroma_w, x = (block_x() * (32 - halo) + lane_id() - halo) * N;

    for (int pair = run_y(); 2 * pair < im.plane[0].height; pair += grid_height() * CUDA_RUN_ROWS)
        store_runs<N>(im, e, x, pair, lane_id() < halo, source);
}

#endif /* AVFILTER_CUDA_CORE_STORE_CUH */
