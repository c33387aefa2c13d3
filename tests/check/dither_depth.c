/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda's depth option.
 */

#include "colour/threshold_map.h"

#include "graph.h"

/// Where a sample lies on the output's scale.
static double place(const AVFrame *in, const AVFrame *out, int c, double v)
{
    const double in_zero  = is_chroma(in, c) * (max_of(in) + 1) / 2.0,
                 out_zero = is_chroma(in, c) * (max_of(out) + 1) / 2.0;

    if (in->color_range == AVCOL_RANGE_JPEG || is_rgb(in) || c == 3)
        return (v - in_zero) * max_of(out) / max_of(in) + out_zero;
    return ldexp(v, depth_of(out) - depth_of(in));
}

TEST(depth_8_follows_the_map)
{
    int16_t map[THRESHOLD_MAP_SIZE];

    for (int n = rounds(100); n--;) {
        AVFrame *in      = any_picture(0, 520, 40);
        const int levels = ff_cuda_threshold_map(map, n % 3 ? MAP_BLUE_NOISE : MAP_BAYER8), rounded = n % 3 == 2;
        const AVFrame *out;

        random_tags(in);
        out = run(text("dither_cuda=depth=8%s", rounded ? ":dither=none" : n % 3 ? "" : ":dither=bayer"), in);
        CHECK(depth_of(out) == 8 && out->color_range == in->color_range && out->chroma_location == in->chroma_location);
        CHECK(log2_w(out, 1) == log2_w(in, 1) && log2_h(out, 1) == log2_h(in, 1));
        CHECK(av_pix_fmt_count_planes(out->format) == av_pix_fmt_count_planes(in->format));
        FOR_SAMPLES(in) {
            const double raised =
                place(in, out, c, get(in, c, x, y)) + (rounded ? 0.5 : (map[y % 64 * 64 + x % 64] + 0.5) / levels);

            CHECK(get(out, c, x, y) == fmin(floor(raised + 4e-5), 255) ||
                  get(out, c, x, y) == fmin(floor(raised - 4e-5), 255));
        }
        release();
    }
}

/// A ramp whose every code fills a band 4 wide and 256 high, or 2 by 128 in chroma.
TEST(depth_keeps_the_mean_of_a_ramp)
{
    for (int range = AVCOL_RANGE_MPEG; range <= AVCOL_RANGE_JPEG; range++) {
        AVFrame *in         = new_picture(AV_PIX_FMT_P010, 64, 4096);
        double sum[3][1024] = {{0}};
        const AVFrame *out;

        in->color_range = range;
        FOR_SAMPLES(in)
            put(in, c, x, y, y >> (2 - log2_h(in, c)));
        out = run("dither_cuda=depth=8", in);
        CHECK(out->format == AV_PIX_FMT_NV12);
        FOR_SAMPLES(in) {
            const double exact = place(in, out, c, get(in, c, x, y));

            CHECK(exact != floor(exact) || get(out, c, x, y) == exact);
            sum[c][(int)get(in, c, x, y)] += get(out, c, x, y) - fmin(exact, 255);
        }
        for (int code = 0; code < 1024; code++)
            CHECKF(fabs(sum[0][code]) / 256 <= 0.05 && fabs(sum[1][code]) / 64 <= 0.15, "code %d is off by %g, %g",
                   code, sum[0][code] / 256, sum[1][code] / 64);
    }
}

TEST(depth_any_bits_keeps_mean_black_white_and_neutral)
{
    for (int n = rounds(60); n--;) {
        AVFrame *in    = new_picture(any_format(0), 128, 128);
        const int bits = random_in(1, 16), unit = 1 << (depth_of(in) - 8), kind = n % 3;
        const int full = is_rgb(in) || random_in(0, 1), grey = random_in(16 * unit, 235 * unit);
        const int luma = kind == 2 ? grey : full ? kind * max_of(in) : (16 + 219 * kind) * unit;
        double sum = 0, low = INFINITY, high = 0, step;
        const AVFrame *out;

        in->color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        FOR_SAMPLES(in)
            put(in, c, x, y, c == 3 ? max_of(in) : is_chroma(in, c) ? 128 * unit : luma);
        out = run(text("dither_cuda=depth=%d", bits), in);
        FOR_SAMPLES(in) {
            const double v = get(out, c, x, y);

            CHECK((kind == 2 && c < 3 && !is_chroma(in, c)) || v == place(in, out, c, get(in, c, x, y)));
            if (!c) {
                sum += v;
                low  = fmin(low, v);
                high = fmax(high, v);
            }
        }
        step =
            (full || bits >= 8 ? max_of(out) : 219 << (depth_of(out) - 8)) / (ldexp(1, FFMIN(bits, depth_of(in))) - 1);
        CHECK(high == low || fabs(high - low - step) <= 1);
        CHECK(fabs(sum / (128 * 128) - place(in, out, 0, luma)) <= step / 1000);
        CHECK(high > low || kind < 2 || step < 300);
        release();
    }
}

TEST(depth_keeps_the_mean_of_chroma_on_both_sides)
{
    for (int n = 0; n < 7 * 2 * 3; n++, release()) {
        const int bits = 1 + n % 7, full = n / 7 % 2, away = (const int[]){9, 72, 112}[n / 14];
        AVFrame *in   = new_picture(AV_PIX_FMT_YUV444P, 64, 64);
        double sum[3] = {0};
        const AVFrame *out;

        in->color_range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        FOR_SAMPLES(in)
            put(in, c, x, y, c == 1 ? 128 + away : 128 - away);
        out = run(text("dither_cuda=depth=%d", bits), in);
        FOR_SAMPLES(in)
            sum[c] += get(out, c, x, y) / (64 * 64);
        CHECKF(fabs(sum[1] - 128 - away) < 0.1 && fabs(sum[2] - 128 + away) < 0.1, "U is %g, V %g", sum[1], sum[2]);
    }
}

TEST(depth_pattern_follows_the_timestamp)
{
    AVFrame *in        = flat_picture(AV_PIX_FMT_P010, 32, 32, 402);
    const Graph *pass  = run_clips("dither_cuda=depth=8:temporal=1", CLIP(in, in, in), NULL),
                *still = run_clips("dither_cuda=depth=8", CLIP(in, in), NULL);
    int moved          = 0;

    check_near(still->out[1], still->out[0], 0);
    check_near(run("setpts=PTS+2,dither_cuda=depth=8:temporal=1", in), pass->out[2], 0);
    FOR_PIXELS(in)
        moved += get(pass->out[1], 0, x, y) != get(pass->out[2], 0, x, y);
    CHECK(moved > 32 * 32 / 4);
}

TEST(depth_refuses_bad_combinations)
{
    const AVFrame *in = noise_picture(AV_PIX_FMT_P010, 8, 8);

    check_refused("dither_cuda=depth=8:palette=mono", in, NULL, "depth uses no palette");
    check_refused("dither_cuda=depth=8:dither=atkinson", in, NULL, "blue_noise, bayer or none");
    check_refused("dither_cuda=depth=8:format=yuv444p", in, NULL, "must have the layout of p010");
    check_refused("dither_cuda=depth=8:enable=1", in, NULL, "enable= needs");
    check_refused("dither_cuda=temporal=1", in, NULL, "only with depth");
}
