/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A change of curve and primaries, with gamut and tone mapping. Neither changes
 * the ratio of R - G to B - G in linear light, and so neither changes the hue.
 */

#ifndef AVFILTER_CUDA_COLOUR_RECOLOUR_CUH
#define AVFILTER_CUDA_COLOUR_RECOLOUR_CUH

#include "colour/curve.cuh"
#include "colour/recolour_args.h"

/// Mixes in the grey of the same luminance, until no component is negative.
DEVICE void fit_gamut(const Recolour &r, Float3 &v)
{
    const float grey = mad(r.luminance[0], v.c[0], mad(r.luminance[1], v.c[1], r.luminance[2] * v.c[2]));
    const float least = lesser(lesser(v.c[0], v.c[1]), lesser(v.c[2], 0.0F));
    const float share = saturate(least * fast_inverse(least - grey));
#pragma unroll
    for (float &c : v.c)
        c = mad(share, grey - c, c);
}

/// The usual output curve needs no table.
DEVICE Float3 to_bt1886(Float3 light)
{
#pragma unroll
    for (float &c : light.c)
        c = power(saturate(c), 1 / 2.4F);
    return light;
}

struct Recolourer {
    SharedCurve from, to, tone;

    /// By the whole block.
    static DEVICE const Recolourer &load(const Recolour &r)
    {
        SHARED(Recolourer, curves);

        curves.from.load(r.from.curve);
        curves.to.load(r.to_bt1886 ? nullptr : r.to.curve);
        curves.tone.load(r.tone);
        sync_block();
        return curves;
    }

    /// Scales a colour by what becomes of its largest component: the tone curve, or else clipping.
    DEVICE void fit_peak(const Recolour &r, Float3 &v) const
    {
        const float most = greater(greater(v.c[0], v.c[1]), v.c[2]);
        const float gain = r.tone ? tone(saturate(fast_sqrt(most * (1 / TONE_TOP))))
                                  : lesser(fast_inverse(most * r.to.inverse_peak), 1.0F);
#pragma unroll
        for (float &c : v.c)
            c *= gain;
    }

    /// @param v R, G and B signals in [0, 1]
    template <int N> DEVICE void apply(const Recolour &r, Float3 (&v)[N]) const
    {
        from.apply(v);
        apply_hlg_gain(r.from, v);
#pragma unroll
        for (Float3 &light : v) {
            light = apply_matrix(r.from, light);
            fit_gamut(r, light);
            fit_peak(r, light);
            light = r.to_bt1886 ? to_bt1886(light) : to_signal(r.to, to, light);
        }
    }
};

#endif /* AVFILTER_CUDA_COLOUR_RECOLOUR_CUH */
