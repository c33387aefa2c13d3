/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * From signals to light and back.
 */

#ifndef AVFILTER_CUDA_COLOUR_CURVE_CUH
#define AVFILTER_CUDA_COLOUR_CURVE_CUH

#include "colour/curve_args.h"
#include "core/load.cuh"

DEVICE float power(float x, float exponent) { return fast_exp2(fast_log2(x) * exponent); }

struct alignas(16) SharedCurve {
    struct alignas(8) Line {
        float at_zero, slope;
    } line[CURVE_STEPS + 2];
    float of_byte[256];

    /// By the whole block, which must then synchronise.
    DEVICE void load(const CurveTable *from)
    {
        constexpr int VECTORS = sizeof(CurveTable) / CUDA_VECTOR;
#pragma unroll
        for (int first = 0; first < VECTORS; first += CUDA_THREADS)
            if (from && first + thread_id() < VECTORS)
                ((Vector *)this)[first + thread_id()] = ((const Vector *)from)[first + thread_id()];
    }

    DEVICE float operator()(float x) const
    {
        const Line l = line[round_scaled(x, CURVE_STEPS)];
        return mad(x, l.slope, l.at_zero);
    }

    template <int N> DEVICE void apply(Float3 (&v)[N]) const
    {
#pragma unroll
        for (int i = 0; i < 3 * N; i++)
            v[i / 3].c[i % 3] = (*this)(v[i / 3].c[i % 3]);
    }
};

/// Calls visit(curve, x, row) for each run. A block walks down a column of them, so that it loads the curve once.
template <class Visit> DEVICE void walk_with_curve(const LightTransform &t, int width, int rows, Visit visit)
{
    SHARED(SharedCurve, curve);
    const int x = run_x(), end = x < width ? rows : 0;

    curve.load(t.curve);
    sync_block();
    for (int row = run_y(); row < end; row += grid_height() * CUDA_RUN_ROWS)
        visit(curve, x, row);
}

DEVICE Float3 apply_matrix(const LightTransform &t, const Float3 &v)
{
    const float first = v.c[0] - v.c[1], last = v.c[2] - v.c[1];
    Float3 out;
#pragma unroll
    for (int k = 0; k < 3; k++)
        out.c[k] = mad(t.matrix[k][0], first, mad(t.matrix[k][1], last, v.c[1]));
    return out;
}

/// HLG's system gamma scales a pixel by a power of its luminance over the peak.
DEVICE void scale_by_luminance(const LightTransform &t, Float3 &v, float exponent)
{
    const float luminance = mad(0.2627F, v.c[0], mad(0.6780F, v.c[1], 0.0593F * v.c[2])) * t.inverse_peak;
    const float gain = power(greater(luminance, 1e-20F), exponent);
#pragma unroll
    for (float &c : v.c)
        c *= gain;
}

/// From HLG's scene light to the display's. Does nothing for other curves.
template <int N> DEVICE void apply_hlg_gain(const LightTransform &t, Float3 (&v)[N])
{
    if (!t.is_hlg)
        return;
#pragma unroll
    for (Float3 &light : v)
        scale_by_luminance(t, light, 0.2F);
}

/// The signals for a display's light, clipped.
DEVICE Float3 to_signal(const LightTransform &t, const SharedCurve &curve, Float3 light)
{
    if (t.is_hlg) {
#pragma unroll
        for (float &c : light.c)
            c = greater(c, 0.0F);
        scale_by_luminance(t, light, -0.2F / 1.2F);
    }
#pragma unroll
    for (float &c : light.c)
        c = saturate(curve(saturate(fast_sqrt(fast_sqrt(c * t.inverse_peak)))));
    return light;
}

#endif /* AVFILTER_CUDA_COLOUR_CURVE_CUH */
