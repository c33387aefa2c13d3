/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Lab to any RGB or YUV picture. Colours outside the gamut clip in linear light.
 */

#include "colour/lab.cuh"
#include "core/store.cuh"
#include "metrics/lab_frames_args.h"

/// R, G, B and alpha in [0, 1], as the bits of floats.
DEVICE Run convert_run(const Lab2RGBArgs &a, const SharedCurve &curve, int x, int y)
{
    Run run = load_run<true>(a.src, x, y);
    Float3 lab[CUDA_RUN];

    decode_lab(a.src, run, lab);
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        Float3 light = apply_matrix(a.transform, lab_to_xyz(lab[i]));
        if (a.transform.is_hlg) {
#pragma unroll
            for (float &c : light.c)
                c = greater(c, 0.0F);
            apply_hlg_gain(a.transform, light, -0.2F / 1.2F);
        }
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const float root = saturate(fast_sqrt(fast_sqrt(light.c[k] * a.transform.inverse_peak)));
            run.c[k][i] = bit_cast<int>(saturate(curve(root)));
        }
        run.c[3][i] = a.src.has_alpha ? bit_cast<int>(saturate(bit_cast<float>(run.c[3][i]))) : bit_cast<int>(1.0F);
    }
    return run;
}

DEVICE Run to_16_bits(Run run)
{
#pragma unroll
    for (int i = 0; i < 4 * CUDA_RUN; i++)
        run.c[i % 4][i / 4] = round_scaled(bit_cast<float>(run.c[i % 4][i / 4]), 65535);
    return run;
}

KERNEL(lab2rgb_float, Lab2RGBArgs, CUDA_THREADS)
{
    walk_with_curve(a.transform, a.dst.plane[0].width, a.dst.plane[0].height,
                    [&](const SharedCurve &curve, int x, int y) {
                        const Run run = convert_run(a, curve, x, y);
#pragma unroll
                        for (int k = 0; k < 4; k++) // the planes are G, B, R, alpha
                            if (k < a.dst.nb_planes)
                                store_samples<uint32_t>(a.dst.plane[k], x, y, 0, run.c[k < 3 ? (k + 1) % 3 : 3]);
                    });
}

/// Takes the rows in pairs.
KERNEL(lab2rgb_integer, Lab2RGBArgs, CUDA_THREADS)
{
    walk_with_curve(a.transform, a.dst.plane[0].width, (a.dst.plane[0].height + 1) / 2,
                    [&](const SharedCurve &curve, int x, int pair) {
                        store_rgb(a.dst, a.to_yuv, x, pair,
                                  [&](int y) { return to_16_bits(convert_run(a, curve, x, y)); });
                    });
}

/// The usual job, 16 bits to packed RGB and not HLG, needs few registers once the compiler is told so.
KERNEL(lab2rgb_packed, Lab2RGBArgs, CUDA_THREADS)
{
    Lab2RGBArgs known = a;

    known.src.layout = CUDA_PLANAR;
    known.src.bytes = 2;
    known.src.depth = 16;
    known.src.log2_chroma_w = known.src.shift = known.src.has_alpha = known.transform.is_hlg = 0;
    walk_with_curve(
        a.transform, a.dst.plane[0].width, a.dst.plane[0].height, [&](const SharedCurve &curve, int x, int y) {
            const Run run = convert_run(known, curve, x, y);
            store_packed(a.dst, x, y, [&](int k, int i) { return round_scaled(bit_cast<float>(run.c[k][i]), 255); });
        });
}
