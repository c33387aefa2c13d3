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

/// A warp takes whole tiles: four lanes have the four rows of each. Past the picture's edge, the last pixel repeats.
DEVICE int tile_row(int band) { return 4 * band + lane_id() % 4; }

/// Stores N pixels of light as XYB, and their means with the next lane's as the next scale's light.
template <int N> DEVICE void store_scale(const SSIMULACRA2Args &a, int scale, int x, int y, Float3 (&v)[N])
{
    struct alignas(2 * N) Means {
        float v[N / 2];
    } mean[3];
    const SSIMULACRA2Scale &own = a.scales[scale], &half = a.scales[scale + 1];

#pragma unroll
    for (int i = 3; i < 3 * N; i++) {
        const float is = v[i / 3].c[i % 3], before = v[i / 3 - 1].c[i % 3];

        v[i / 3].c[i % 3] = x + i / 3 < own.width ? is : before;
    }
#pragma unroll
    for (int i = 0; i < 3 * N / 2; i++) {
        const float sum = v[i / 3 * 2].c[i % 3] + v[i / 3 * 2 + 1].c[i % 3];

        mean[i % 3].v[i / 3] = (sum + shuffle(sum, lane_id() ^ 1)) / 4;
    }
#pragma unroll
    for (Float3 &light : v)
        light = lms_to_xyb(light);
    if (x >= own.width || y >= own.height)
        return;
#pragma unroll
    for (int k = 0; k < 3; k++) {
#pragma unroll
        for (int i = 0; i < N; i += 4)
            *(Floats *)&plane_of(own, k, block_z())[row_at(own, y) + column_at(x + i)] = {
                {v[i].c[k], v[i + 1].c[k], v[i + 2].c[k], v[i + 3].c[k]}};
        if (scale + 1 < a.nb_scales && y % 2 == 0)
            *(Means *)&plane_of(half, k, block_z())[row_at(half, y / 2) + column_at(x / 2)] = mean[k];
    }
}

/// A block has CUDA_RUN_COLUMNS columns, and walks down them.
KERNEL(ssimulacra2_read, SSIMULACRA2Args, CUDA_THREADS)
{
    SHARED(SharedCurve, curve);
    const LabSource &src = a.source[block_z()];
    const int width = a.scales[0].width, height = a.scales[0].height;
    const int x = block_x() * CUDA_RUN_COLUMNS + thread_id() % 128 / 4 * CUDA_RUN;

    curve.load(src.transform.curve);
    sync_block();
    for (int band = 2 * block_y() + thread_id() / 128; 4 * band < height; band += 2 * grid_height()) {
        Float3 v[CUDA_RUN];

        read_xyz(src, curve, x < width ? x : 0, lesser(tile_row(band), height - 1), v);
#pragma unroll
        for (Float3 &light : v)
            light = apply_matrix(a.to_lms, light);
        store_scale(a, 0, x, tile_row(band), v);
    }
}

/// A block has CUDA_THREADS columns of one row of tiles.
KERNEL(ssimulacra2_halve, SSIMULACRA2Args, CUDA_THREADS)
{
    const SSIMULACRA2Scale &own = a.scales[a.scale];
    const int x = global_id() & -4, y = tile_row(block_y());
    const unsigned at = row_at(own, lesser(y, own.height - 1)) + column_at(x < own.width ? x : 0);
    Float3 v[4];

#pragma unroll
    for (int k = 0; k < 3; k++) {
        const Floats four = *(const Floats *)&plane_of(own, k, block_z())[at];

#pragma unroll
        for (int i = 0; i < 4; i++)
            v[i].c[k] = four.v[i];
    }
    store_scale(a, a.scale, x, y, v);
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
        n += i < a.nb_scales && block_x() >= a.scales[i].first_block[is_row];
    line = (block_x() - a.scales[n].first_block[is_row]) * 32 + lane_id();
    return a.scales[n];
}

/// A lane walks along a row, and a warp has one moment. There are few warps, so each has many loads in flight.
KERNEL(ssimulacra2_rows, SSIMULACRA2Args, 32 * SSIMULACRA2_MOMENTS)
{
    constexpr int AT_ONCE = 8;
    int y;
    const SSIMULACRA2Scale &s = find_line(a, true, y);
    const int moment = warp_id(), width = s.width, last = (width - 1) / 4;

    if (y >= s.height || moment >= s.channels[block_y()].nb_moments)
        return;

    const Floats *first = (const Floats *)(plane_of(s, block_y(), moment % 2) + row_at(s, y));
    const Floats *second = (const Floats *)(plane_of(s, block_y(), moment == PRODUCT || moment % 2) + row_at(s, y));
    Floats *out = (Floats *)(plane_of(s, block_y(), PLANE_MOMENTS + moment) + row_at(s, y));
    float window[4 * 4] = {};
    Blur blur;

#pragma unroll 1
    for (int start = 0; start <= last + 1; start += AT_ONCE) {
        Floats loaded[AT_ONCE][2];

        // Four lanes share their tiles, so each asks for a quarter of a later turn's.
        prefetch(first + 4U * lesser(start + 2 * AT_ONCE + lane_id() % 4 * 2, last));
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            loaded[i][0] = first[4U * lesser(start + i, last)];
            loaded[i][1] = second[4U * lesser(start + i, last)];
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            const int vector = start + i; // its taps are ahead of the vector before it
            float taps[4];

#pragma unroll
            for (int k = 0; k < 4; k++) {
                const float value = loaded[i][0].v[k] * (moment < SQUARE_MAIN ? 1 : loaded[i][1].v[k]);

                window[(4 * i + k) % 16] = 4 * vector + k < width ? value : 0;
                taps[k] = window[(4 * i + k) % 16] + window[(4 * i + k + 16 - BEHIND - AHEAD) % 16];
            }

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
DEVICE float add_errors(SSIMULACRA2Sums &sums, const SSIMULACRA2Channel &channel, const float (&own)[2],
                        const float (&m)[SSIMULACRA2_MOMENTS])
{
    const float detail = magnitude(own[PLANE_REFERENCE] - m[MEAN_REFERENCE]);
    const float gain = (magnitude(own[PLANE_MAIN] - m[MEAN_MAIN]) - detail) * fast_inverse(1 + detail);
    const float map[] = {channel.nb_moments > SQUARE_MAIN ? structure_error(m) : 0, greater(gain, 0.0F),
                         greater(-gain, 0.0F)};
    float damage = 0;

#pragma unroll
    for (int k = 0; k < SSIMULACRA2_MAPS; k++) {
        sums.of[0][k] += map[k];
        sums.of[1][k] = mad(map[k] * map[k], map[k] * map[k], sums.of[1][k]);
        damage = mad(map[k], channel.weights.of[0][k] + channel.weights.of[1][k], damage);
    }
    return damage;
}

DEVICE SSIMULACRA2Sums operator+(SSIMULACRA2Sums s, const SSIMULACRA2Sums &t)
{
#pragma unroll
    for (int n = 0; n < 2 * SSIMULACRA2_MAPS; n++)
        s.of[n % 2][n / 2] += t.of[n % 2][n / 2];
    return s;
}

/**
 * A lane walks down a column, and a warp finishes one moment's blur. After every 20 rows the warps meet, and each sums
 * the errors in four of those rows.
 */
KERNEL(ssimulacra2_columns, SSIMULACRA2Args, 32 * SSIMULACRA2_MOMENTS)
{
    constexpr int SPAN = BEHIND + AHEAD, ROWS = 4 * SSIMULACRA2_MOMENTS;
    struct Blurred {
        float at[ROWS][SSIMULACRA2_MOMENTS][32];
    };
    SHARED(Blurred, blurred);
    int x;
    const SSIMULACRA2Scale &scale = find_line(a, false, x);
    const SSIMULACRA2Scale s = {{scale.channels[block_y()]}, scale.width, scale.height, scale.pitch, scale.plane, {}};
    const SSIMULACRA2Channel &channel = s.channels[0];
    const auto at = [&](int plane, int band) {
        return plane_of(s, 0, plane) +
               (column_at(lesser(x, s.width - 1)) + (unsigned)clamp(band, 0, (s.height - 1) / 4) * s.pitch);
    };
    float window[SPAN] = {};
    SSIMULACRA2Sums sums = {};
    Blur blur;

#pragma unroll 1
    for (int band = 0; 4 * band < s.height + AHEAD; band += ROWS / 4) {
        const int own_band = band - AHEAD / 4 + warp_id();
        float own[4][2];

#pragma unroll
        for (int n = 0; n < 8; n++)
            own[n / 2][n % 2] = at(n % 2, own_band)[n / 2 * 4];
        if (warp_id() < channel.nb_moments) {
            float loaded[ROWS];

#pragma unroll
            for (int i = 0; i < ROWS; i++)
                loaded[i] = at(PLANE_MOMENTS + warp_id(), band + i / 4)[i % 4 * 4];
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                const float value = 4 * band + i < s.height ? loaded[i] : 0;

                blurred.at[i][warp_id()][lane_id()] = blur.step(value + window[i % SPAN]);
                window[i % SPAN] = value;
            }
        }
        sync_block();
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float m[SSIMULACRA2_MOMENTS];

            if (x >= s.width || (unsigned)(4 * own_band + i) >= (unsigned)s.height)
                continue;
#pragma unroll
            for (int k = 0; k < SSIMULACRA2_MOMENTS; k++)
                m[k] = blurred.at[4 * warp_id() + i][k][lane_id()];

            const float damage = add_errors(sums, channel, own[i], m);

            if (a.heatmap.height)
                at(PLANE_MOMENTS + channel.nb_moments, own_band)[4 * i] = damage;
        }
        sync_block();
    }
    sums = warp_sum(sums);
    if (!lane_id())
        a.of_warps[3 * (SSIMULACRA2_MOMENTS * block_x() + warp_id()) + block_y()] = sums;
}

KERNEL(ssimulacra2_sum, SSIMULACRA2Args, 32)
{
    SSIMULACRA2Sums sums = {};

    for (int i = SSIMULACRA2_MOMENTS * a.scales[block_x()].first_block[0] + lane_id();
         i < SSIMULACRA2_MOMENTS * a.scales[block_x() + 1].first_block[0]; i += 32)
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
