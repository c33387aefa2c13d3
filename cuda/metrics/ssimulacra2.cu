/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * SSIMULACRA 2.1, the metric of Jon Sneyers: both pictures in XYB at six scales, and three maps of error for each
 * channel.
 *
 * Every sum is taken in an order that only the picture's size decides, so each run gives the same score.
 */

#include "colour/lab.cuh"
#include "metrics/heat.cuh"
#include "metrics/ssimulacra2_args.h"

struct alignas(16) Floats {
    float v[4];
};

DEVICE float *plane_of(const SSIMULACRA2Scale &s, int channel, int plane)
{
    return s.channels[channel].planes + (int64_t)plane * s.plane;
}

DEVICE unsigned row_at(const SSIMULACRA2Scale &s, unsigned y) { return y / 4 * s.pitch + y % 4 * 4; }
DEVICE unsigned column_at(unsigned x) { return x / 4 * 16 + x % 4; }

/// JPEG XL's XYB, shifted and scaled so that each channel is about 0 to 1.
DEVICE Float3 lms_to_xyb(Float3 lms)
{
    constexpr float BIAS = 0.0037930732552754493F, ROOT_OF_BIAS = 0.15595420054924863F;

#pragma unroll
    for (float &c : lms.c)
        c = power(greater(c + BIAS, 0.0F), 1.0F / 3);

    const float y = (lms.c[0] + lms.c[1]) / 2;

    return {{mad(7, lms.c[0] - lms.c[1], 0.42F), y + (0.01F - ROOT_OF_BIAS), lms.c[2] - y + 0.55F}};
}

/// Writes the first scale as XYB, and the second as light. Past an odd edge, the last pixel repeats.
KERNEL(ssimulacra2_read, SSIMULACRA2Args, CUDA_THREADS)
{
    const LabSource &src = a.source[block_z()];
    const SSIMULACRA2Scale &full = a.scales[0], &half = a.scales[1];

    walk_with_curve(src.transform, full.width, half.height, [&](const SharedCurve &curve, int x, int row) {
        Floats mean[3] = {};

#pragma unroll 1
        for (int n = 0; n < 2; n++) {
            const int y = lesser(2 * row + n, full.height - 1);
            Float3 v[CUDA_RUN];

            read_xyz(src, curve, x, y, v);
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                v[i] = i && x + i >= full.width ? v[i - 1] : apply_matrix(a.to_lms, v[i]);
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++) {
#pragma unroll
                for (int k = 0; k < 3; k++)
                    mean[k].v[i / 2] = mad(v[i].c[k], 0.25F, mean[k].v[i / 2]);
                v[i] = lms_to_xyb(v[i]);
            }
#pragma unroll
            for (int i = 0; i < 6; i++) {
                const int k = i / 2, first = i % 2 * 4;

                *(Floats *)&plane_of(full, k, block_z())[row_at(full, y) + column_at(x + first)] = {
                    {v[first].c[k], v[first + 1].c[k], v[first + 2].c[k], v[first + 3].c[k]}};
            }
        }
#pragma unroll
        for (int k = 0; k < 3; k++)
            *(Floats *)&plane_of(half, k, block_z())[row_at(half, row) + column_at(x / 2)] = mean[k];
    });
}

/// Turns one scale from light into XYB, and gives the next its light. A thread has 2x2 pixels.
KERNEL(ssimulacra2_halve, SSIMULACRA2Args, CUDA_THREADS)
{
    const SSIMULACRA2Scale &own = a.scales[a.scale], &half = a.scales[a.scale + 1];
    const int x = block_x() * 32 + lane_id(), y = block_y() * CUDA_RUN_ROWS + warp_id();
    int at[4];
    Float3 v[4];

    if (2 * x >= own.width || 2 * y >= own.height)
        return;
#pragma unroll
    for (int n = 0; n < 4; n++) {
        at[n] = row_at(own, lesser(2 * y + n / 2, own.height - 1)) + column_at(lesser(2 * x + n % 2, own.width - 1));
#pragma unroll
        for (int k = 0; k < 3; k++)
            v[n].c[k] = plane_of(own, k, block_z())[at[n]];
    }
#pragma unroll
    for (int k = 0; k < 3; k++) {
        if (a.scale + 1 < a.nb_scales)
            plane_of(half, k, block_z())[row_at(half, y) + column_at(x)] =
                (v[0].c[k] + v[1].c[k] + v[2].c[k] + v[3].c[k]) / 4;
#pragma unroll
        for (int n = 0; n < 4; n++)
            plane_of(own, k, block_z())[at[n]] = lms_to_xyb(v[n]).c[k];
    }
}

/**
 * The blur is Charalampidis's recursive Gaussian of sigma 1.5: the sum of three oscillators, each of which is
 *
 *     y[n] = GAIN (x[n - 6] + x[n + 4]) + TURN y[n - 1] - y[n - 2].
 *
 * In exact arithmetic that is a filter of nine taps. But in floats its rounding adds up along a line, and the metric
 * counts that as damage: up to 3.5 points in a smooth 1080p picture. Scores must compare with everyone else's, so we
 * keep the recursion.
 */
constexpr int BEHIND = 6, AHEAD = 4;

struct Oscillator {
    float gain, turn;

    /// What is left, some steps later, of a value of 1.
    DEVICE constexpr double echo(int steps) const
    {
        double before = 0, now = steps >= 0;

        for (int i = 0; i < steps; i++) {
            const double next = turn * now - before;

            before = now;
            now = next;
        }
        return now;
    }
};

DEVICE constexpr Oscillator oscillator(int k)
{
    return k == 0   ? Oscillator{0.0552952357F, 1.90211303F}
           : k == 1 ? Oscillator{-0.058836687F, 1.1755705F}
                    : Oscillator{0.0129558191F, 0};
}

struct Blur {
    float last[3] = {}, before[3] = {};

    DEVICE float step(float taps)
    {
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const float next =
                mad(oscillator(k).gain, taps, k < 2 ? mad(oscillator(k).turn, last[k], -before[k]) : -before[k]);

            before[k] = last[k];
            last[k] = next;
        }
        return last[0] + last[1] + last[2];
    }

    /// Four steps, each straight from the state before them.
    DEVICE Floats leap(const float (&taps)[4])
    {
        Floats sum;

#pragma unroll
        for (int k = 2; k >= 0; k--) {
            const Oscillator o = oscillator(k);
            float y[4] = {};

#pragma unroll
            for (int i = 0; i < 4; i++) {
#pragma unroll
                for (int j = 0; j <= i; j++)
                    y[i] = mad(o.gain * o.echo(i - j), taps[j], y[i]);
                y[i] = mad(o.echo(i + 1), last[k], mad(-o.echo(i), before[k], y[i]));
                sum.v[i] = k == 2 ? y[i] : sum.v[i] + y[i];
            }
            before[k] = y[2];
            last[k] = y[3];
        }
        return sum;
    }
};

/// The scale that the block works on. @param line is set to the thread's row or column
DEVICE const SSIMULACRA2Scale &find_line(const SSIMULACRA2Args &a, bool is_row, int &line)
{
    int n = 0;

#pragma unroll
    for (int i = 1; i < SSIMULACRA2_SCALES; i++)
        n += i < a.nb_scales && block_x() >= a.scales[i].first_warp[is_row];
    line = (block_x() - a.scales[n].first_warp[is_row]) * 32 + lane_id();
    return a.scales[n];
}

/// A lane walks along a row, and a warp has one moment. There are few warps, so each loads far ahead.
KERNEL(ssimulacra2_rows, SSIMULACRA2Args, 32 * SSIMULACRA2_MOMENTS)
{
    constexpr int RING = 8;
    int y;
    const SSIMULACRA2Scale &s = find_line(a, true, y);
    const int moment = warp_id(), width = s.width, last = (width - 1) / 4;

    if (y >= s.height || moment >= s.channels[block_y()].nb_moments)
        return;

    const Floats *first = (const Floats *)(plane_of(s, block_y(), moment % 2) + row_at(s, y));
    const Floats *second = (const Floats *)(plane_of(s, block_y(), moment == PRODUCT || moment % 2) + row_at(s, y));
    Floats *out = (Floats *)(plane_of(s, block_y(), PLANE_MOMENTS + moment) + row_at(s, y));
    Floats loaded[RING][2];
    float window[4 * 4] = {};
    Blur blur;

#pragma unroll
    for (int i = 0; i < RING; i++) {
        loaded[i][0] = first[4U * lesser(i, last)];
        loaded[i][1] = second[4U * lesser(i, last)];
    }
#pragma unroll 1
    for (int start = 0; start <= last + 1; start += RING) {
#pragma unroll
        for (int i = 0; i < RING; i++) {
            const int vector = start + i; // its taps are ahead of the vector before it
            float taps[4];

#pragma unroll
            for (int k = 0; k < 4; k++) {
                const float value = loaded[i][0].v[k] * (moment < SQUARE_MAIN ? 1 : loaded[i][1].v[k]);

                window[(4 * i + k) % 16] = 4 * vector + k < width ? value : 0;
                taps[k] = window[(4 * i + k) % 16] + window[(4 * i + k + 16 - BEHIND - AHEAD) % 16];
            }
            loaded[i][0] = first[4U * lesser(vector + RING, last)];
            loaded[i][1] = second[4U * lesser(vector + RING, last)];

            const Floats blurred = blur.leap(taps);

            if ((unsigned)(vector - 1) <= (unsigned)last)
                out[4U * (vector - 1)] = blurred;
        }
    }
}

/// One less SSIM, without the luminance term's denominator. For equal pictures it is exactly 0.
DEVICE float structure_error(const float (&m)[SSIMULACRA2_MOMENTS])
{
    constexpr float C2 = 0.0009F;
    const float offset = m[MEAN_MAIN] - m[MEAN_REFERENCE];
    const float covariance = mad(2, m[PRODUCT] - m[MEAN_MAIN] * m[MEAN_REFERENCE], C2);
    const float variances = (m[SQUARE_MAIN] - m[MEAN_MAIN] * m[MEAN_MAIN]) +
                            (m[SQUARE_REFERENCE] - m[MEAN_REFERENCE] * m[MEAN_REFERENCE]) + C2;

    return greater(mad(mad(offset, offset, -1), covariance, variances) * fast_inverse(variances), 0.0F);
}

/// Returns the pixel's damage.
template <int MOMENTS>
DEVICE float add_errors(SSIMULACRA2Sums &sums, const SSIMULACRA2Sums &weights, const float (&own)[2],
                        const float (&m)[SSIMULACRA2_MOMENTS], bool counts)
{
    const float detail = magnitude(own[PLANE_REFERENCE] - m[MEAN_REFERENCE]);
    const float gain = counts ? (magnitude(own[PLANE_MAIN] - m[MEAN_MAIN]) - detail) * fast_inverse(1 + detail) : 0;
    const float map[] = {MOMENTS > SQUARE_MAIN && counts ? structure_error(m) : 0, greater(gain, 0.0F),
                         greater(-gain, 0.0F)};
    float damage = 0;

#pragma unroll
    for (int k = MOMENTS > SQUARE_MAIN ? MAP_STRUCTURE : MAP_RINGING; k < SSIMULACRA2_MAPS; k++) {
        sums.of[0][k] += map[k];
        sums.of[1][k] = mad(map[k] * map[k], map[k] * map[k], sums.of[1][k]);
        damage = mad(map[k], weights.of[0][k] + weights.of[1][k], damage);
    }
    return damage;
}

/// The ring holds the rows between the blur's two taps, and as many that are on their way from memory.
template <int MOMENTS> DEVICE SSIMULACRA2Sums walk_column(const SSIMULACRA2Scale &scale, int x, bool keeps_damage)
{
    constexpr int SPAN = BEHIND + AHEAD, RING = 2 * SPAN;
    const SSIMULACRA2Scale s = {{scale.channels[block_y()]}, scale.width, scale.height, scale.pitch, scale.plane, {}};
    const auto at = [&](int plane, int y) -> float & {
        return (plane_of(s, 0, plane) + column_at(x))[row_at(s, clamp(y, 0, s.height - 1))];
    };
    float ring[RING][MOMENTS] = {}, own[SPAN][2];
    SSIMULACRA2Sums sums = {};
    Blur blur[MOMENTS];
    const auto load = [&](int slot, int y) {
#pragma unroll
        for (int k = 0; k < MOMENTS; k++)
            ring[slot][k] = at(PLANE_MOMENTS + k, y);
#pragma unroll
        for (int k = 0; k < 2; k++)
            own[slot % SPAN][k] = at(k, y - AHEAD);
    };

#pragma unroll
    for (int i = 0; i < SPAN; i++)
        load(i, i);
#pragma unroll 1
    for (int start = 0; start < s.height + AHEAD; start += RING) {
#pragma unroll
        for (int i = 0; i < RING; i++) {
            const int y = start + i - AHEAD;
            const bool counts = (unsigned)y < (unsigned)s.height;
            float m[SSIMULACRA2_MOMENTS] = {};

#pragma unroll
            for (int k = 0; k < MOMENTS; k++) {
                ring[i][k] = start + i < s.height ? ring[i][k] : 0;
                m[k] = blur[k].step(ring[i][k] + ring[(i + SPAN) % RING][k]);
            }

            const float damage = add_errors<MOMENTS>(sums, s.channels->weights, own[i % SPAN], m, counts);

            load((i + SPAN) % RING, start + i + SPAN);
            if (keeps_damage && counts)
                at(PLANE_MOMENTS + MOMENTS, y) = damage;
        }
    }
    return sums;
}

DEVICE SSIMULACRA2Sums operator+(SSIMULACRA2Sums s, const SSIMULACRA2Sums &t)
{
#pragma unroll
    for (int n = 0; n < 2 * SSIMULACRA2_MAPS; n++)
        s.of[n % 2][n / 2] += t.of[n % 2][n / 2];
    return s;
}

/// A lane walks down a column: it finishes the blur, and sums the errors.
KERNEL(ssimulacra2_columns, SSIMULACRA2Args, 32)
{
    int x;
    const SSIMULACRA2Scale &s = find_line(a, false, x);
    SSIMULACRA2Sums sums = {};

    if (x < s.width)
        sums = s.channels[block_y()].nb_moments == SSIMULACRA2_MOMENTS
                   ? walk_column<SSIMULACRA2_MOMENTS>(s, x, a.heatmap.height)
                   : walk_column<SQUARE_MAIN>(s, x, a.heatmap.height);
    sums = warp_sum(sums);
    if (!lane_id())
        a.of_warps[3 * block_x() + block_y()] = sums;
}

KERNEL(ssimulacra2_sum, SSIMULACRA2Args, 32)
{
    SSIMULACRA2Sums sums = {};

    for (int i = a.scales[block_x()].first_warp[0] + lane_id(); i < a.scales[block_x() + 1].first_warp[0]; i += 32)
        sums = sums + a.of_warps[3 * i + block_y()];
    sums = warp_sum(sums);
    if (!lane_id())
        a.of_scales[3 * block_x() + block_y()] = sums;
}

/// A pixel shows the points that the picture would lose if all of it were like this place.
KERNEL(ssimulacra2_heat, SSIMULACRA2Args, CUDA_THREADS)
{
    const int x = global_id(), y = block_y();
    float sum = 0;

    if (x >= a.heatmap.width)
        return;
#pragma unroll
    for (int n = 0; n < 3 * SSIMULACRA2_SCALES; n++) {
        const SSIMULACRA2Scale &s = a.scales[n / 3];

        if (n / 3 < a.nb_scales)
            sum += plane_of(
                s, n % 3, PLANE_MOMENTS + s.channels[n % 3].nb_moments)[row_at(s, y >> n / 3) + column_at(x >> n / 3)];
    }
    pixel_at<uint32_t>(a.heatmap, x, y) =
        heat(10 * power(SSIMULACRA2_CUBIC(float, sum), SSIMULACRA2_POWER) * a.heat_scale);
}
