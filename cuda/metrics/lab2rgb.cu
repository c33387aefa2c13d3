/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Lab to any RGB or YUV picture. Colours outside the gamut clip in linear light.
 */

#include "colour/lab.cuh"
#include "core/store.cuh"
#include "metrics/lab_frames_args.h"

DEVICE Colours<> convert_run(const Lab2RGBArgs &a, const SharedCurve &curve, int x, int y)
{
    const Run run = load_run<true>(a.src, x, y);
    Float3 lab[CUDA_RUN];
    Colours<> rgb;

    decode_lab(a.src, run, lab);
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const Float3 signal = to_signal(a.transform, curve, apply_matrix(a.transform, lab_to_xyz(lab[i])));
#pragma unroll
        for (int k = 0; k < 3; k++)
            rgb.c[k][i] = signal.c[k];
        rgb.c[3][i] = a.src.has_alpha ? saturate(bit_cast<float>(run.c[3][i])) : 1;
    }
    return rgb;
}

KERNEL(lab2rgb, Lab2RGBArgs, CUDA_THREADS)
{
    SHARED(SharedCurve, curve);

    curve.load(a.transform.curve);
    sync_block();
    store_rgb(a.dst, a.to_yuv, [&](int x, int y) { return convert_run(a, curve, x, y); });
}

/// The usual job, 16 bits to packed RGB and not HLG, needs few registers once the compiler is told so.
KERNEL(lab2rgb_packed, Lab2RGBArgs, CUDA_THREADS)
{
    Lab2RGBArgs known = a;

    known.src.layout = CUDA_PLANAR;
    known.src.bytes = 2;
    known.src.depth = 16;
    known.src.log2_chroma_w = known.src.shift = known.src.has_alpha = known.transform.is_hlg = 0;
    walk_with_curve(a.transform, a.dst.plane[0].width, a.dst.plane[0].height,
                    [&](const SharedCurve &curve, int x, int y) {
                        const Colours<> rgb = convert_run(known, curve, x, y);
                        store_packed(a.dst, x, y, [&](int k, int i) { return round_scaled(rgb.c[k][i], 255); });
                    });
}
