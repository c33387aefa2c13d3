/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Brings colours into what a palette can mix: the convex hull of its inks in linear light.
 */

#include "dither/faithful.cuh"

/// What a squared error costs, against one in chroma.
constexpr float LUMINANCE_COST = 3, HUE_COST = 3;
/// A palette with less range than this is paper, to which the eye adapts: all light is scaled. Else only that above the
/// knee is.
constexpr float NEARLY_FULL = 0.8F, KNEE = 0.6F;
constexpr int STEPS = 96;

/// Distances as they count for one colour.
struct HueMetric {
    float u, v; ///< its chroma, as a direction

    static DEVICE float u_of(const Light &p) { return p.r - p.g; }
    static DEVICE float v_of(const Light &p) { return mad(p.r + p.g, 0.4F, -0.8F * p.b); }

    /// The g for which dot(g, p) is the inner product of d and p.
    DEVICE Light gradient(const Light &d) const
    {
        const float across = (HUE_COST - 1) * (v_of(d) * u - u_of(d) * v) / greater(mad(u, u, v * v), 1e-12F);
        const float du = mad(across, -v, u_of(d)), dv = mad(across, u, v_of(d));

        return {mad(dv, 0.4F, du), mad(dv, 0.4F, -du), -0.8F * dv, LUMINANCE_COST * d.y};
    }
};

/**
 * Moves a lattice colour onto the palette's scale of greys, and then finds the nearest mix by Gilbert's method:
 * again and again, as far towards one ink as brings it closest.
 */
KERNEL(find_reach, FaithfulArgs, 32)
{
    const Inks &inks = *a.inks;
    const int i = global_id();

    if (i >= REACH_SIDE * REACH_SIDE * REACH_SIDE)
        return;

    const float r = inks.of_byte[reach_level(i % REACH_SIDE)],
                g = inks.of_byte[reach_level(i / REACH_SIDE % REACH_SIDE)],
                b = inks.of_byte[reach_level(i / REACH_SIDE / REACH_SIDE)], y = LUMINANCE(r, g, b);
    const float span = inks.grey[2].y - inks.grey[0].y, gain = span < NEARLY_FULL ? span : 1;
    const float above_black = lesser(gain * y, mad(y - 1, (span - gain * KNEE) / (1 - KNEE), span)),
                level = inks.grey[0].y + above_black;
    const Light *from = &inks.grey[level > inks.grey[1].y], chroma = {r - y, g - y, b - y, 0};
    const Light grey = plus(*from, from[1] - *from, saturate((level - from->y) / greater(from[1].y - from->y, 1e-9F)));
    const Light target = plus(grey, chroma, above_black / greater(y, 1e-9F));
    const HueMetric metric = {HueMetric::u_of(chroma), HueMetric::v_of(chroma)};
    Light mix = inks.light[0];

    for (int step = -1; step < STEPS; step++) {
        const Light pull = metric.gradient(target - mix);
        Light best = {};
        float most = 0, share = 0;

        for (int n = 0; n < inks.count; n++) {
            const Light way = inks.light[n] - mix;
            const float along = dot(pull, way), length = dot(metric.gradient(way), way);
            // The first step goes all the way, to the nearest ink.
            const float part = step < 0 ? 1 : saturate(along / greater(length, 1e-20F)),
                        gain = part * mad(part, -length, 2 * along);

            if (gain > most) {
                most = gain;
                share = part;
                best = way;
            }
        }
        if (step >= 0 && most < 1e-12F)
            break;
        mix = plus(mix, best, share);
    }
    a.reach[i] = mix;
}

KERNEL(find_aims, FaithfulArgs, CUDA_THREADS)
{
    if (global_id() >= a.argb.width)
        return;

    const uint32_t argb = pixel_at<uint32_t>(a.argb, global_id(), block_y());
    const Light aim = aim_of(a, argb);
    const auto fixed = [](float v) { return (uint16_t)round_scaled(saturate(v), AIM_UNIT); };

    pixel_at<Aim>(a.out, global_id(), block_y()) = {{fixed(aim.r), fixed(aim.g), fixed(aim.b)},
                                                    (uint16_t)fixed_index(a, argb)};
}
