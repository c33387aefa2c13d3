/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * CIE L*a*b*: its definition, its encodings in frames, and the way there from any picture.
 */

#ifndef AVFILTER_CUDA_COLOUR_LAB_CUH
#define AVFILTER_CUDA_COLOUR_LAB_CUH

#include "colour/curve.cuh"
#include "colour/lab_args.h"

constexpr float LAB_KNEE = 6.0F / 29, LAB_SLOPE = 841.0F / 108, LAB_TOE = 4.0F / 29;

/// Lab before its scaling: f(Y), f(X) - f(Y) and f(Y) - f(Z).
DEVICE Float3 xyz_to_opponent(const Float3 &xyz)
{
    float f[3];
#pragma unroll
    for (int k = 0; k < 3; k++) {
        const float root = power(xyz.c[k], 1.0F / 3), toe = mad(xyz.c[k], LAB_SLOPE, LAB_TOE);
        f[k] = xyz.c[k] > LAB_KNEE * LAB_KNEE * LAB_KNEE ? root : toe;
    }
    return {{f[1], f[0] - f[1], f[1] - f[2]}};
}

DEVICE Float3 opponent_to_lab(const Float3 &v) { return {{116 * (v.c[0] - LAB_TOE), 500 * v.c[1], 200 * v.c[2]}}; }

DEVICE Float3 lab_to_xyz(const Float3 &lab)
{
    const float y = mad(lab.c[0], 1.0F / 116, LAB_TOE);
    Float3 f = {{mad(lab.c[1], 1.0F / 500, y), y, mad(lab.c[2], -1.0F / 200, y)}};
#pragma unroll
    for (float &c : f.c)
        c = c > LAB_KNEE ? c * c * c : (c - LAB_TOE) * (1 / LAB_SLOPE);
    return f;
}

/// Reads a run of a Lab frame. NaN counts as 0, and infinities as far out of any gamut.
DEVICE void decode_lab(const CUDAImage &im, const Run &run, Float3 (&lab)[CUDA_RUN])
{
    if (im.bytes == 4) {
#pragma unroll
        for (int i = 0; i < 3 * CUDA_RUN; i++) {
            const float v = bit_cast<float>(run.c[i % 3][i / 3]);
            lab[i / 3].c[i % 3] = magnitude(v) >= 0 ? clamp(v, -1e4F, 1e4F) : 0;
        }
        return;
    }
    const int zero = im.bytes == 1 ? 0 : 128 * CUDA_CHROMA_SCALE; // 128 x 257 is that far above the middle
    const float lightness = im.bytes == 1 ? 100.0F / 255 : 100.0F / 65535;
    const float opponent = (im.bytes == 1 ? 1 : 1.0F / 257) / CUDA_CHROMA_SCALE;
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++)
        lab[i] = {{(float)run.c[0][i] * lightness, (float)(run.c[1][i] - zero) * opponent,
                   (float)(run.c[2][i] - zero) * opponent}};
}

/// Converts a run of an RGB or YUV frame to XYZ, relative to the white.
DEVICE void convert_to_xyz(const LabSource &src, const SharedCurve &curve, const Run &run, Float3 (&v)[CUDA_RUN])
{
    if (src.image.layout == CUDA_PACKED) {
#pragma unroll
        for (int i = 0; i < 3 * CUDA_RUN; i++)
            v[i / 3].c[i % 3] = curve.of_byte[run.c[i % 3][i / 3]];
    } else {
        to_float_rgb(src.image, src.to_rgb, run, v);
        curve.apply(v);
    }
    apply_hlg_gain(src.transform, v);
#pragma unroll
    for (Float3 &light : v)
        light = apply_matrix(src.transform, light);
}

DEVICE void convert_to_opponent(const LabSource &src, const SharedCurve &curve, const Run &run, Float3 (&v)[CUDA_RUN])
{
    convert_to_xyz(src, curve, run, v);
#pragma unroll
    for (Float3 &xyz : v)
        xyz = xyz_to_opponent(xyz);
}

/// From any frame, Lab included.
DEVICE void read_xyz(const LabSource &src, const SharedCurve &curve, int x, int y, Float3 (&v)[CUDA_RUN])
{
    const Run run = load_run<false>(src.image, x, y);

    if (src.transform.curve) {
        convert_to_xyz(src, curve, run, v);
        return;
    }
    decode_lab(src.image, run, v);
#pragma unroll
    for (Float3 &lab : v)
        lab = lab_to_xyz(lab);
}

#endif /* AVFILTER_CUDA_COLOUR_LAB_CUH */
