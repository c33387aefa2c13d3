/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The CIE's colour differences. Hues are kept as unit vectors, so CIEDE2000
 * needs one arctangent and one sine instead of two and six.
 */

#ifndef AVFILTER_CUDA_METRICS_CIEDE_CUH
#define AVFILTER_CUDA_METRICS_CIEDE_CUH

#include "core/load.cuh"

struct Hue {
    float cos, sin;

    /// Adds the angles.
    DEVICE Hue operator+(const Hue &o) const { return {mad(cos, o.cos, -sin * o.sin), mad(sin, o.cos, cos * o.sin)}; }
    /// The cosine of the angle between them.
    DEVICE float dot(const Hue &o) const { return mad(cos, o.cos, sin * o.sin); }
};

DEVICE float length(float x, float y) { return fast_sqrt(mad(x, x, y * y)); }

DEVICE Hue hue_of(float x, float y, float size)
{
    const float scale = fast_inverse(greater(size, 1e-18F));
    return {x * scale, y * scale};
}

/// In [0, 360], within 0.001.
DEVICE float degrees(const Hue &h)
{
    // The half-angle tangent of the first quadrant lies in [0, 1], where a polynomial serves.
    const float t = magnitude(h.sin) * fast_inverse(1 + magnitude(h.cos)), s = t * t;
    const float half =
        t * mad(s, mad(s, mad(s, mad(s, mad(s, -0.01172120F, 0.05265332F), -0.11643287F), 0.19354346F), -0.33262347F),
                0.99997726F);
    const float upper = h.cos < 0 ? mad(half, -114.591559F, 180) : half * 114.591559F;
    return h.sin < 0 ? 360 - upper : upper;
}

/// sqrt(c^7 / (c^7 + 25^7)), for the mean c of two chromas with this sum.
DEVICE float chroma_weight(float sum)
{
    const float x = sum * 0.02F, cube = x * x * x, seventh = cube * cube * x;
    return fast_sqrt(seventh * fast_inverse(seventh + 1));
}

/**
 * +1 if the short way from hue p to hue q is anticlockwise, else -1. The formula
 * jumps where they are opposite, so the cross product's sign is found exactly.
 */
DEVICE float turn(const Float3 &p, const Float3 &q)
{
    const float rounded = q.c[1] * p.c[2];
    const float cross = mad(p.c[1], q.c[2], -rounded) - mad(q.c[1], p.c[2], -rounded);
    const float aside = p.c[2] != 0 ? p.c[2] : p.c[1];
    return (cross < 0) | ((cross == 0) & (aside < 0)) ? -1 : 1;
}

DEVICE float ciede2000(const Float3 &p, const Float3 &q)
{
    const float stretch = mad(chroma_weight(length(p.c[1], p.c[2]) + length(q.c[1], q.c[2])), -0.5F, 1.5F);
    const float a1 = p.c[1] * stretch, a2 = q.c[1] * stretch;
    const float c1 = length(a1, p.c[2]), c2 = length(a2, q.c[2]), chromas = c1 + c2;
    const Hue h1 = hue_of(a1, p.c[2], c1), h2 = hue_of(a2, q.c[2], c2);
    const float sign = turn(p, q);
    const Hue chord = {(h2.cos - h1.cos) * sign, (h2.sin - h1.sin) * sign};

    // The mean hue lies along the sum, or across the chord: whichever is longer.
    const bool near = h1.dot(h2) >= 0;
    const float x = near ? h1.cos + h2.cos : chord.sin, y = near ? h1.sin + h2.sin : -chord.cos;
    const Hue h = hue_of(x, y, length(x, y)), twice = h + h;
    const float t = mad(-0.17F, h.dot({0.86602540F, 0.5F}),                              // cos(h - 30)
                        mad(0.32F, (twice + h).dot({0.99452190F, -0.10452846F}),         // cos(3h + 6)
                            mad(-0.20F, (twice + twice).dot({0.45399050F, 0.89100652F}), // cos(4h - 63)
                                mad(0.24F, twice.cos, 1))));
    const float blue = (degrees(h) - 275) * 0.04F;
    const float rotation = -2 * chroma_weight(chromas) * fast_sin(1.04719755F * fast_exp2(blue * blue * -1.44269504F));

    const float mid = mad(p.c[0] + q.c[0], 0.5F, -50), mid2 = mid * mid;
    const float dl = (q.c[0] - p.c[0]) * fast_inverse(mad(0.015F * mid2, fast_inverse(fast_sqrt(20 + mid2)), 1));
    const float dc = (c2 - c1) * fast_inverse(mad(0.045F / 2, chromas, 1));
    const float dh = sign * fast_sqrt(c1 * c2 * chord.dot(chord)) * fast_inverse(mad(0.015F / 2 * chromas, t, 1));
    return fast_sqrt(mad(dl, dl, mad(dc, mad(rotation, dh, dc), dh * dh)));
}

/// With the weights for graphic arts; p is the standard.
DEVICE float cie94(const Float3 &p, const Float3 &q)
{
    const float c1 = length(p.c[1], p.c[2]), c2 = length(q.c[1], q.c[2]);
    const Hue h1 = hue_of(p.c[1], p.c[2], c1), h2 = hue_of(q.c[1], q.c[2], c2);
    const float dh = fast_sqrt(c1 * c2) * length(h2.cos - h1.cos, h2.sin - h1.sin);
    return length(q.c[0] - p.c[0],
                  length((c2 - c1) * fast_inverse(mad(0.045F, c1, 1)), dh * fast_inverse(mad(0.015F, c1, 1))));
}

DEVICE float cie76(const Float3 &p, const Float3 &q)
{
    return length(q.c[0] - p.c[0], length(q.c[1] - p.c[1], q.c[2] - p.c[2]));
}

#endif /* AVFILTER_CUDA_METRICS_CIEDE_CUH */
