/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a run of pixels from any layout, as samples or as RGB.
 */

#ifndef AVFILTER_CUDA_CORE_LOAD_CUH
#define AVFILTER_CUDA_CORE_LOAD_CUH

#include "core/vector.cuh"
#include "core/yuv_args.h"

/**
 * Components 0 to 2 are Y, U, V; or R, G, B when packed; or the bits of the
 * floats in planes 0 to 2. Component 3 is alpha.
 */
struct Run {
    int c[4][CUDA_RUN];
};

/// States that an image is nv12 or p010. Told so, the compiler drops the code for all other layouts.
DEVICE void assume_semi_planar_420(CUDAImage &im, int depth)
{
    im.layout = CUDA_SEMI_PLANAR;
    im.log2_chroma_w = im.log2_chroma_h = 1;
    im.is_rgb = im.has_alpha = 0;
    im.bytes = (depth + 7) / 8;
    im.depth = depth;
    im.shift = 8 * im.bytes - depth;
}

DEVICE int run_x() { return block_x() * CUDA_RUN_COLUMNS + lane_id() * CUDA_RUN; }
DEVICE int run_y() { return block_y() * CUDA_RUN_ROWS + warp_id(); }

/// Reads samples x to x + N - 1 of a row; x is a multiple of N.
template <class T, int N> DEVICE void load_samples(const CUDAPlane &p, int x, int y, int shift, int (&out)[N])
{
    if constexpr (sizeof(T) == 4) {
#pragma unroll
        for (int i = 0; i < N; i += 4) {
            const Vector v = x + i < p.width ? vector_at(p, (x + i) / 4, y) : Vector{};
#pragma unroll
            for (int j = 0; j < 4; j++)
                out[i + j] = v.w[j];
        }
    } else {
        const auto v = *(const Words<N * sizeof(T) / 4> *)&pixel_at<T>(p, x, y);
#pragma unroll
        for (int i = 0; i < N; i++)
            out[i] = sample_of<T>(v, i) >> (sizeof(T) == 2 ? shift : 0);
    }
}

/// Samples x - 1 to x + 4 of a chroma row, edges repeated. A pixel is CHANNELS samples.
template <class T, int CHANNELS> struct ChromaRow {
    static constexpr int STEP = CHANNELS * sizeof(T);
    uint32_t before, after;
    Words<STEP> middle;

    static DEVICE uint32_t pixel(const uint8_t *row, unsigned x)
    {
        return STEP == 1 ? row[x] : STEP == 2 ? ((const uint16_t *)row)[x] : ((const uint32_t *)row)[x];
    }

    DEVICE ChromaRow(const CUDAPlane &p, int x, int y)
    {
        const uint8_t *row = row_of(p, y);
        middle = ((const Words<STEP> *)row)[(unsigned)x / 4];
        before = pixel(row, greater(x - 1, 0));
        after = pixel(row, lesser(x + 4, p.width - 1));
    }

    DEVICE uint32_t word(int i) const { return i == 0 ? before : i == 5 ? after : middle.w[(i - 1) * STEP / 4]; }

    /// One channel of pixel i in this row and in another, as the low two samples of a word.
    DEVICE uint32_t stack(const ChromaRow &other, int i, int channel) const
    {
        const int byte = (i == 0 || i == 5 ? 0 : (i - 1) * STEP % 4) + channel * sizeof(T);
        return permute_bytes(word(i), other.word(i), sizeof(T) == 1 ? 0x40 + byte * 0x11 : 0x5410 + byte * 0x1111);
    }
};

/**
 * Bilinear chroma for a run. Positions and weights are in quarters of a chroma sample.
 *
 *     pixel         0   1   2   3   4   5   6   7
 *     upper  s0     s1      s2      s3      s4      s5      (sited left; if centred,
 *     lower  s0     s1      s2      s3      s4      s5       half a pixel to the right)
 *
 * Invariant: at any siting, pixel i lies between the samples (i + 1) / 2 and the next,
 * and a sample outside the plane equals the nearest one inside. So there is no branch on
 * the position. A "stack" is an upper and a lower sample in one word, which one dot
 * product weights; two make a pixel. The weights sum to CUDA_CHROMA_SCALE, so nothing is rounded.
 */
template <class T> DEVICE void interpolate_chroma(const CUDAImage &im, int x, int y, Run &run)
{
    const int position = im.log2_chroma_h ? 2 * y - im.chroma_y : 4 * y, fraction = position & 3;
    const int above = greater(position >> 2, 0), below = lesser((position + 3) >> 2, im.plane[1].height - 1);
    const int inside = im.plane[1].width - x / 2, shift = sizeof(T) == 2 ? im.shift : 0;
    const uint32_t down = (4 - fraction) | fraction << 8, centre = -(CUDA_CHROMA_SCALE << (im.depth + shift - 1));
    uint32_t stacks[2][6];

    if (im.layout == CUDA_SEMI_PLANAR) {
        const ChromaRow<T, 2> upper(im.plane[1], x >> 1, above), lower(im.plane[1], x >> 1, below);
#pragma unroll
        for (int n = 0; n < 12; n++)
            stacks[n / 6][n % 6] = upper.stack(lower, n % 6, n / 6);
    } else {
#pragma unroll
        for (int k = 0; k < 2; k++) {
            const ChromaRow<T, 1> upper(im.plane[1 + k], x >> 1, above), lower(im.plane[1 + k], x >> 1, below);
#pragma unroll
            for (int i = 0; i < 6; i++)
                stacks[k][i] = upper.stack(lower, i, 0);
        }
    }
    if (sizeof(T) == 2) {
#pragma unroll
        for (int n = 0; n < 12; n++)
            stacks[n / 6][n % 6] &= (uint16_t)(~0U << shift) * 0x10001U;
    }
    if (inside < 4) {
#pragma unroll
        for (int n = 0; n < 6; n++)
            stacks[n / 3][2 + n % 3] = 1 + n % 3 < inside ? stacks[n / 3][2 + n % 3] : stacks[n / 3][5];
    }
#pragma unroll
    for (int n = 0; n < 2 * CUDA_RUN; n++) {
        const int k = n / CUDA_RUN, i = n % CUDA_RUN, left = (i + 1) / 2, to_right = (i & 1 ? 2 : 4) - im.chroma_x;
        const uint32_t sum = Lanes<T>::dot(stacks[k][left], down * (4 - to_right), centre);
        run.c[1 + k][i] = (int)Lanes<T>::dot(stacks[k][left + 1], down * to_right, sum) >> shift;
    }
}

template <class T, bool ALPHA> DEVICE void load_planes(const CUDAImage &im, int x, int y, Run &run)
{
    load_samples<T>(im.plane[0], x, y, im.shift, run.c[0]);
    if (sizeof(T) < 4 && im.log2_chroma_w) {
        if constexpr (sizeof(T) < 4)
            interpolate_chroma<T>(im, x, y, run);
    } else {
#pragma unroll
        for (int k = 1; k < 3; k++) {
            load_samples<T>(im.plane[k], x, y, im.shift, run.c[k]);
#pragma unroll
            for (int &c : run.c[k])
                c = sizeof(T) < 4 ? (c - (1 << (im.depth - 1))) * CUDA_CHROMA_SCALE : c;
        }
    }
    if (ALPHA && im.has_alpha)
        load_samples<T>(im.plane[3], x, y, im.shift, run.c[3]);
}

DEVICE Run load_packed(const CUDAPlane &plane, bool blue_first, int x, int y)
{
    int pixels[CUDA_RUN];
    Run run;

    load_samples<uint32_t>(plane, x, y, 0, pixels);
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
#pragma unroll
        for (int k = 0; k < 4; k++)
            run.c[k][i] = permute_bytes(pixels[i], 0, 0x4440 | (blue_first && !(k & 1) ? 2 - k : k));
    }
    return run;
}

/**
 * The run that starts at x, a multiple of CUDA_RUN. Integer chroma comes centred
 * on 0 and times CUDA_CHROMA_SCALE. Alpha means something only if asked for and present.
 */
template <bool ALPHA, bool FLOAT = true> DEVICE Run load_run(const CUDAImage &im, int x, int y)
{
    Run run = {};

    if (im.layout == CUDA_PACKED) {
        run = load_packed(im.plane[0], im.blue_first, x, y);
    } else if (im.bytes == 1) {
        load_planes<uint8_t, ALPHA>(im, x, y, run);
    } else if (im.bytes == 2 || !FLOAT) {
        load_planes<uint16_t, ALPHA>(im, x, y, run);
    } else {
        load_planes<uint32_t, ALPHA>(im, x, y, run);
    }
    return run;
}

/// Turns an integer run into 8-bit RGB, in place.
DEVICE void to_rgb8(const CUDAImage &im, const CUDAYUVToRGB &d, Run &run)
{
    const int64_t offset = multiply_wide(-d.black, d.fixed[CUDA_Y], 1 << (CUDA_TO_RGB_BITS - 1));

    if (im.is_rgb)
        return;
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const int64_t y = multiply_wide(run.c[0][i], d.fixed[CUDA_Y], offset);
        const int u = run.c[1][i], v = run.c[2][i];
        const int64_t rgb[3] = {multiply_wide(v, d.fixed[CUDA_RV], y),
                                multiply_wide(v, d.fixed[CUDA_GV], multiply_wide(u, d.fixed[CUDA_GU], y)),
                                multiply_wide(u, d.fixed[CUDA_BU], y)};
#pragma unroll
        for (int k = 0; k < 3; k++)
            run.c[k][i] = clamp_byte((int)(rgb[k] >> CUDA_TO_RGB_BITS));
    }
}

struct Float3 {
    float c[3];
};

/// A run as R, G, B in [0, 1].
DEVICE void to_float_rgb(const CUDAImage &im, const CUDAYUVToRGB &d, const Run &run, Float3 (&rgb)[CUDA_RUN])
{
    if (im.layout == CUDA_PACKED) {
#pragma unroll
        for (int i = 0; i < 3 * CUDA_RUN; i++)
            rgb[i / 3].c[i % 3] = (float)run.c[i % 3][i / 3] * (1.0F / 255); // NOLINT(bugprone-integer-division)
    } else if (im.bytes == 4) {
#pragma unroll
        for (int i = 0; i < 3 * CUDA_RUN; i++) // the planes are G, B, R
            rgb[i / 3].c[i % 3] = saturate(bit_cast<float>(run.c[(i + 2) % 3][i / 3]));
    } else {
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            const float y = mad(run.c[0][i], d.real[CUDA_Y], (float)-d.black * d.real[CUDA_Y]);
            const float u = run.c[1][i], v = run.c[2][i];
            rgb[i] = {{saturate(mad(v, d.real[CUDA_RV], y)),
                       saturate(mad(v, d.real[CUDA_GV], mad(u, d.real[CUDA_GU], y))),
                       saturate(mad(u, d.real[CUDA_BU], y))}};
        }
    }
}

/// Alpha of pixel i in [0, 1].
DEVICE float real_alpha(const CUDAImage &im, const Run &run, int i)
{
    if (!im.has_alpha)
        return 1;
    return im.bytes == 4 ? bit_cast<float>(run.c[3][i])
                         : (float)run.c[3][i] * (im.bytes == 1 ? 1.0F / 255 : 1 / (float)((1 << im.depth) - 1));
}

#endif /* AVFILTER_CUDA_CORE_LOAD_CUH */
