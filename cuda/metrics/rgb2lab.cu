/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Any RGB or YUV picture to Lab.
 */

#include "colour/lab.cuh"
#include "core/store.cuh"
#include "metrics/lab_frames_args.h"

DEVICE void store_floats(const CUDAImage &dst, int x, int y, const Float3 (&opponent)[CUDA_RUN])
{
#pragma unroll
    for (int k = 0; k < 3; k++) {
        int out[CUDA_RUN];
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            out[i] = bit_cast<int>(opponent_to_lab(opponent[i]).c[k]);
        store_samples<uint32_t>(dst.plane[k], x, y, 0, out);
    }
}

/// L from 0 to 100, and a and b from -128 to 127, span the codes of T.
template <class T> DEVICE void store_codes(const CUDAImage &dst, int x, int y, const Float3 (&opponent)[CUDA_RUN])
{
    constexpr float SCALE[3] = {1.16F, 500.0F / 255, 200.0F / 255}, OFFSET[3] = {-0.16F, 128.0F / 255, 128.0F / 255};
#pragma unroll
    for (int k = 0; k < 3; k++) {
        int out[CUDA_RUN];
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            out[i] = round_scaled(saturate(mad(opponent[i].c[k], SCALE[k], OFFSET[k])), (T)~0U);
        store_samples<T>(dst.plane[k], x, y, 0, out);
    }
}

DEVICE void convert(const RGB2LabArgs &a)
{
    const CUDAPlane &plane = a.dst.plane[0];

    walk_with_curve(a.src.transform, plane.width, plane.height, [&](const SharedCurve &curve, int x, int y) {
        const Run run = load_run<true>(a.src.image, x, y);
        Float3 opponent[CUDA_RUN];

        if (a.dst.has_alpha) {
            int alpha[CUDA_RUN];
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                alpha[i] = bit_cast<int>(real_alpha(a.src.image, run, i));
            store_samples<uint32_t>(a.dst.plane[3], x, y, 0, alpha);
        }
        convert_to_opponent(a.src, curve, run, opponent);
        if (a.dst.bytes == 2)
            store_codes<uint16_t>(a.dst, x, y, opponent);
        else if (a.dst.bytes == 1)
            store_codes<uint8_t>(a.dst, x, y, opponent);
        else
            store_floats(a.dst, x, y, opponent);
    });
}

KERNEL(rgb2lab, RGB2LabArgs, CUDA_THREADS) { convert(a); }

/// The usual job, nv12 to 16 bits and not HLG, is bound by instructions. Told so, the compiler drops an eighth of them.
KERNEL(rgb2lab_nv12, RGB2LabArgs, CUDA_THREADS)
{
    RGB2LabArgs known = a;
    CUDAImage &src = known.src.image;

    src.layout = CUDA_SEMI_PLANAR;
    src.bytes = src.log2_chroma_w = src.log2_chroma_h = 1;
    src.depth = 8;
    src.has_alpha = known.dst.has_alpha = known.src.transform.is_hlg = 0;
    known.dst.bytes = 2;
    convert(known);
}
