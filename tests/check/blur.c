/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The box blurs against their definition, and against stock boxblur.
 */

#include "graph.h"

typedef struct Blur {
    int radius[3], power[3]; ///< luma, chroma, alpha
    int columns;
    int x, y, w, h; ///< the region, if w is not 0
} Blur;

static void blur_line(double *line, int size, int radius, int is_float)
{
    double *out = scratch(size, sizeof(*out));

    for (int i = 0; i < size; i++) {
        for (int j = i - radius; j <= i + radius; j++)
            out[i] += line[j < 0 ? -j - 1 : j >= size ? 2 * size - 1 - j : j];
        out[i] /= 2 * radius + 1;
    }
    for (int i = 0; i < size; i++)
        line[i] = is_float ? (float)out[i] : round(out[i]);
}

/// Blurs the samples from start up to end along one axis.
static void blur_axis(AVFrame *f, int c, const int start[2], const int end[2], int axis, int radius, int power)
{
    const int size = end[axis] - start[axis];
    double *line   = scratch(size, sizeof(*line));

    for (int across = start[!axis]; across < end[!axis]; across++) {
        for (int i = 0; i < size; i++)
            line[i] = get(f, c, axis ? across : start[0] + i, axis ? start[1] + i : across);
        for (int pass = 0; pass < power; pass++)
            blur_line(line, size, FFMIN(radius, (size - 1) / 2), depth_of(f) == 32);
        for (int i = 0; i < size; i++)
            put(f, c, axis ? across : start[0] + i, axis ? start[1] + i : across, line[i]);
    }
}

static AVFrame *model(const AVFrame *in, const Blur *b)
{
    const int size[2] = {in->width, in->height}, sub[2] = {log2_w(in, 1), log2_h(in, 1)};
    const int from[2] = {b->x, b->y}, to[2] = {b->w ? b->x + b->w : size[0], b->w ? b->y + b->h : size[1]};
    AVFrame *f = copy_picture(in);

    for (int c = 0; c < components(f); c++) {
        const int group = c == 3 ? 2 : is_chroma(f, c);
        int start[2], end[2];

        for (int axis = 0; axis < 2; axis++) {
            const int scale = is_chroma(f, c) ? 0 : sub[axis];

            if (to[axis] <= 0 || from[axis] >= size[axis])
                return f;
            start[axis] = FFMAX(from[axis], 0) >> sub[axis] << scale;
            end[axis]   = FFMIN(AV_CEIL_RSHIFT(to[axis], sub[axis]) << scale, axis ? height_of(f, c) : width_of(f, c));
        }
        for (int axis = 0; axis <= b->columns; axis++)
            blur_axis(f, c, start, end, axis, b->radius[group], b->power[group]);
    }
    return f;
}

static void check_blur(AVFrame *in, Blur b)
{
    const char *filter = text("%s=%d:%d:%d:%d:%d:%d%s", b.columns ? "boxblur_cuda" : "boxblur_row_cuda", b.radius[0],
                              b.power[0], b.radius[1], b.power[1], b.radius[2], b.power[2],
                              b.w ? text(":x=%d:y=%d:w=%d:h=%d", b.x, b.y, b.w, b.h) : "");

    check_near(run(filter, in), model(in, &b), depth_of(in) == 32 ? 2e-7 : 0);
    release();
}

static Blur random_blur(int columns, int size)
{
    Blur b = {.columns = columns};

    for (int i = 0; i < 3; i++) {
        b.radius[i] = ONE_OF(0, 1, 2, 7, 15, 16, 17, random_in(1, size), random_in(1, size / 2 + 1));
        b.power[i]  = ONE_OF(0, 1, 1, 1, 2, 2, 3, 4);
    }
    return b;
}

TEST(blur_rows)
{
    for (int n = rounds(200); n--;) {
        AVFrame *in = any_picture(1, 600, 4);

        check_blur(in, random_blur(0, in->width));
    }
}

TEST(blur_both_ways)
{
    for (int n = rounds(100); n--;) {
        AVFrame *in = any_picture(1, 40, 300);

        check_blur(in, random_blur(1, in->height));
    }
}

TEST(blur_regions)
{
    for (int n = rounds(100); n--;) {
        AVFrame *in = any_picture(1, 70, 50);
        Blur b      = random_blur(1, 10);

        b.x = random_in(-20, in->width + 2);
        b.y = random_in(-20, in->height + 2);
        b.w = random_in(1, 60);
        b.h = random_in(1, 60);
        check_blur(in, b);
    }
}

/// Rows that take several stretches, and that fit in shared memory twice, once or not at all.
TEST(blur_long_lines)
{
    static const int formats[] = {AV_PIX_FMT_NV12, AV_PIX_FMT_P016, AV_PIX_FMT_RGB32, AV_PIX_FMT_GBRPF32};

    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++) {
        check_blur(noise_picture(formats[i], 7680, 1), (Blur){{3839, 1500, 3}, {1, 3, 2}});
        check_blur(noise_picture(formats[i], 16384, 1), (Blur){{70, 129, 70}, {4, 3, 4}});
        check_blur(noise_picture(formats[i], 1, 4321), (Blur){{2160, 700, 1}, {1, 1, 2}, 1});
    }
    check_blur(noise_picture(AV_PIX_FMT_NV12, 200, 6), (Blur){{3, 2, 0}, {32, 31, 0}, 1});
}

/// Lines of several tiles, with radii on both sides of what a tile holds, and passes that take more than one launch.
TEST(blur_tiles)
{
    for (int n = rounds(48); n--;) {
        const int down = n & 1, along = random_in(500, down ? 1700 : 2300), across = random_in(1, down ? 70 : 18);
        const int format = ONE_OF(AV_PIX_FMT_NV12, AV_PIX_FMT_YUV444P, AV_PIX_FMT_RGB32);
        const int most   = down ? 119 : format == AV_PIX_FMT_YUV444P ? 160 : format == AV_PIX_FMT_NV12 ? 80 : 40;
        const int radius = ONE_OF(most, most + 1, random_in(1, most), random_in(1, 32)), power = ONE_OF(1, 2, 3, 5);

        check_blur(noise_picture(format, down ? across : along, down ? along : across),
                   (Blur){{radius, radius, radius}, {power, power, power}, down});
    }
}

/// The largest sums, and the cases that stock gets wrong.
TEST(blur_keeps_flat_pictures)
{
    static const struct {
        int format, width, height, radius;
        double value;
    } cases[] = {
        {AV_PIX_FMT_YUV444P, 400, 2, 177, 255},        {AV_PIX_FMT_YUV444P16, 64, 16, 4, 65535},
        {AV_PIX_FMT_YUV444P16, 16384, 1, 8191, 65535}, {AV_PIX_FMT_P016, 1, 16384, 8191, 65535},
        {AV_PIX_FMT_P010, 16384, 2, 8191, 1022},       {AV_PIX_FMT_GBRPF32, 16384, 1, 5000, 0.1},
        {AV_PIX_FMT_GBRPF32, 300, 9, 49, 3e37},        {AV_PIX_FMT_YUV444P, 400, 2, 160, 255},
        {AV_PIX_FMT_YUV444P, 2, 400, 119, 255},
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        AVFrame *in = flat_picture(cases[i].format, cases[i].width, cases[i].height, cases[i].value);

        check_near(run(text("boxblur_cuda=%d", cases[i].radius), in), in, 0);
    }
}

/// A step of one level comes through unchanged. At the step the mean is as near to a tie as it can be.
TEST(blur_rounds_exactly_in_wide_windows)
{
    for (int n = rounds(12); n--;) {
        const int radius = random_in(7000, 8191), low = ONE_OF(254, 254, random_in(128, 253));
        AVFrame *in = new_picture(AV_PIX_FMT_YUV444P, 16384, 1);
        const AVFrame *out;

        FOR_SAMPLES(in)
            put(in, c, x, y, low - c + (x >= 8192));
        out = run(text("boxblur_row_cuda=%d:1", radius), in);
        check_near(out, in, 0);
        release();
    }
}

TEST(blur_cuts_the_radius_with_one_warning)
{
    AVFrame *in    = noise_picture(AV_PIX_FMT_YUV420P, 192, 36);
    const Graph *g = run_clips("boxblur_cuda=10", CLIP(in, in), NULL);

    check_near(g->out[1], model(in, &(Blur){{10, 10}, {2, 2}, 1}), 0);
    CHECK(logged("is cut to 8") == 1);
}

TEST(blur_expressions)
{
    AVFrame *in    = noise_picture(AV_PIX_FMT_YUV420P, 64, 48);
    const Graph *g = run_clips("boxblur_cuda=lr=min(w\\,h)/12:cr=cw/hsub/8:lp=1:x=n*3+0.5:y=t*100:w=iw/4:h=ih/2",
                               CLIP(in, in, in), NULL);

    for (int n = 0; n < 3; n++)
        check_near(g->out[n], model(in, &(Blur){{4, 2}, {1, 1}, 1, 3 * n, 4 * n, 17, 24}), 0);
    check_refused("boxblur_cuda=-1", in, NULL, "from 0 to");
    check_refused("boxblur_cuda=1e30", in, NULL, "from 0 to");
    check_refused("boxblur_row_cuda=2:33", in, NULL, "out of range");
    check_refused("boxblur_cuda=x=nonsense", in, NULL, "x='nonsense'");
    check_refused("boxblur_cuda=w=0/0", in, NULL, "is not a number");
}

TEST(blur_region_names_mean_the_region)
{
    static const char *const same[][2] = {
        {"x=(iw-w)/2:w=16", "x=24:w=16"},
        {"y=ih-h:h=w:w=x:x=10", "x=10:y=22:w=10:h=10"},
        {"x=w:w=w/4:h=h/2", "x=16:w=16:h=16"},
        {"w=h/2:h=w/4", "w=16:h=16"},
    };
    AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 64, 32);

    for (int i = 0; i < FF_ARRAY_ELEMS(same); i++)
        check_near(run(text("boxblur_cuda=w/20:%s", same[i][0]), in), run(text("boxblur_cuda=3:%s", same[i][1]), in),
                   0);
    check_refused("boxblur_cuda=x=y:y=x", in, NULL, "must not depend on themselves");
}

TEST(blur_float_outliers_stay_in_their_windows)
{
    static const double outliers[] = {NAN, INFINITY, -INFINITY, 1e30, -3e38};

    for (int n = rounds(6); n--;) {
        const Blur b = {{random_in(1, 40)}, {1}, 1};
        AVFrame *in  = n & 1 ? noise_picture(AV_PIX_FMT_GBRPF32, 3000, 1) : noise_picture(AV_PIX_FMT_GBRPF32, 1, 3000);
        const AVFrame *out, *expected;

        for (int i = 0; i < 9; i++) { // the infinities come close enough to meet
            const int at = i < 5 ? 300 * i + random_in(0, 99) : 2500 + 30 * i;

            put(in, n % 3, n & 1 ? at : 0, n & 1 ? 0 : at, outliers[i < 5 ? i : 1 + i % 2]);
        }
        out      = run(text("boxblur_cuda=%d:1", b.radius[0]), in);
        expected = model(in, &b);
        FOR_SAMPLES(out) {
            const double a = get(out, c, x, y), e = get(expected, c, x, y);

            CHECKF(isnan(e) ? isnan(a) : a == e || fabs(a / e - 1) < 2e-7, "%g, not %g, at %d", a, e, x + y);
        }
    }
}

TEST(blur_is_near_stock)
{
    for (int n = rounds(10); n--;) {
        const int radius = random_in(1, 24), power = random_in(1, 3);
        AVFrame *in = random_picture(ONE_OF(AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUVA420P), 130, 100);

        check_near(run(text("boxblur_cuda=%d:%d", radius, power), in), run(text("boxblur=%d:%d", radius, power), in),
                   2 * power);
        FOR_SAMPLES(in) // with equal rows, stock's column passes change nothing
            put(in, c, x, y, get(in, c, x, 0));
        check_near(run(text("boxblur_row_cuda=%d:1", radius), in), run(text("boxblur=%d:1", radius), in), 1);
    }
}

/// 24 is the radius that the manual's rule gives for sigma 24.5.
TEST(blur_power_3_is_near_gaussian)
{
    const double sigma = sqrt(24 * 25);
    AVFrame *in        = new_picture(AV_PIX_FMT_GBRPF32, 301, 1);
    const AVFrame *out;

    put(in, 0, 150, 0, sigma * sqrt(2 * M_PI));
    out = run("boxblur_row_cuda=24:3", in);
    FOR_PIXELS(out)
        CHECK(fabs(get(out, 0, x, y) - exp(-pow((x - 150) / sigma, 2) / 2)) < 0.07);
}

/// Also where samples span so many octaves that double precision rounds.
TEST(blur_floats_alike_on_all_cards)
{
    for (int n = rounds(12); n--; release()) {
        const char *filter = text("boxblur_cuda=%d:%d", n % 3 ? 70 : ONE_OF(1, 8), random_in(1, 2));
        AVFrame *in        = new_picture(AV_PIX_FMT_GBRPF32, 400 + random_in(0, 9), n % 4 ? 3 : 150);
        const int most     = 8 - n % 6;

        FOR_SAMPLES(in)
            put(in, c, x, y, ldexp(random_in(1 << 23, (1 << 24) - 1), (x > 200 ? -17 : most) - 23));
        check_near(run_with_ratio(filter, in, 32), run_with_ratio(filter, in, 2), 0);
    }
}

/// Where double precision sums a row exactly, the kernels without it give the same bits, even where the mean is a tie.
TEST(blur_floats_as_in_double_precision)
{
    for (int n = rounds(20); n--;) {
        const int radius = ONE_OF(1, 2, 3, 24, random_in(1, 140)), size = 300, bits = ONE_OF(2, 12, 24);
        AVFrame *in     = n & 1 ? new_picture(AV_PIX_FMT_GBRPF32, size, 1) : new_picture(AV_PIX_FMT_GBRPF32, 1, size);
        const int least = random_in(-19, 4); // some are too small or too large for fixed point
        const AVFrame *out;

        FOR_SAMPLES(in)
            put(in, c, x, y,
                (c ? random_in(-1, 1) : 1) *
                    ldexp((1 << 23) + random_in(0, (1 << (bits - 1)) - 1), least + random_in(0, 5) - 23));
        out = run_with_ratio(text("boxblur_cuda=%d:1", radius), in, 32);
        FOR_SAMPLES(in) {
            double sum = 0;

            for (int i = x + y - radius; i <= x + y + radius; i++) {
                const int at = i < 0 ? -i - 1 : i >= size ? 2 * size - 1 - i : i;

                sum += get(in, c, n & 1 ? at : 0, n & 1 ? 0 : at);
            }
            CHECKF(get(out, c, x, y) == (float)(sum * (1.0 / (2 * radius + 1))), "sample %d of %d", x + y, c);
        }
        release();
    }
}
