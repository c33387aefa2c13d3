/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda's faithful and pack options.
 */

#include <math.h>

#include "dither/modes.h"

#include "palettes.h"
#include "picture.h"

#define PANEL "0x1a1c24|0xb9c3c3|0xbeb418|0x62201e|0x1e4080|0x2c5640"
#define SIDE  128

#define FOR_MIXING_MODES() \
    for (const DitherMode *mode = ff_cuda_dither_modes + 1; mode < ff_cuda_dither_modes + DITHER_NB_MODES; mode++)

static double light(uint32_t argb, int k)
{
    const double v = channel(argb, k) / 255.0;

    return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

static double luminance(uint32_t argb)
{
    return 0.2126 * light(argb, 0) + 0.7152 * light(argb, 1) + 0.0722 * light(argb, 2);
}

static AVFrame *faithfully(const char *palette, const char *mode, AVFrame *picture)
{
    return run(text("dither_cuda=%s:dither=%s:faithful=1:format=pal8", palette, mode), picture);
}

/// The share of a flat patch that each of the first 16 indices gets.
static const double *shares(const char *palette, const char *mode, uint32_t rgb)
{
    AVFrame *patch = new_picture(AV_PIX_FMT_RGB32, SIDE, SIDE);
    double *share  = scratch(16, sizeof(*share));

    FOR_PIXELS(patch)
        put_argb(patch, x, y, 0xff000000 | rgb);
    patch = faithfully(palette, mode, patch);
    FOR_PIXELS(patch)
        share[index_at(patch, x, y)] += 1.0 / SIDE / SIDE;
    return share;
}

TEST(faithful_mono_is_white_by_luminance)
{
    FOR_MIXING_MODES() {
        for (int n = 0; n < rounds(3); n++) {
            const uint32_t rgb = n == 0 ? 0xff0000 : n & 1 ? random_in(0, 255) * 0x010101 : random_in(0, 0xffffff);
            const double white = shares("mono", mode->name, rgb)[1];

            CHECKF(fabs(white - luminance(rgb)) < 0.03, "%06x is %.3f white, not %.3f", rgb, white, luminance(rgb));
            release();
        }
    }
}

TEST(faithful_keeps_hues_on_a_panel)
{
    FOR_MIXING_MODES() {
        CHECK(shares(PANEL, mode->name, 0xc81e1e)[3] >= 0.65);
        release();
    }
    for (int i = 0; i < 2; i++) {
        const char *mode   = i ? "blue_noise" : "floyd_steinberg";
        const double *grey = shares(PANEL, mode, 0x999999);

        CHECK(shares(PANEL, mode, 0x000000)[0] == 1 && shares(PANEL, mode, 0xffffff)[1] == 1);
        CHECK(shares(PANEL, mode, 0xffff00)[2] >= 0.65 && shares(PANEL, mode, 0x0000ff)[4] >= 0.65);
        CHECKF(fabs(grey[1] + grey[2] - luminance(0x999999)) < 0.05, "grey is %.3f white", grey[1]);
        CHECK(shares("eink_bwr", mode, 0x00c000)[2] < 0.01);
    }
    CHECK(shares(PANEL, "none", 0xc81e1e)[3] == 1);
}

TEST(faithful_leaves_the_palettes_colours)
{
    for (const DitherMode *mode = ff_cuda_dither_modes; mode < ff_cuda_dither_modes + DITHER_NB_MODES; mode++) {
        AVFrame *palette = random_palette(ONE_OF(1, 2, 7, 16, 256)), *in = new_picture(AV_PIX_FMT_RGB32, 37, 35);

        FOR_PIXELS(in)
            put_argb(in, x, y, get_argb(palette, random_in(0, FFMIN(palette->width, 20) - 1), 0));
        check_same_colours(
            run_pair(text("dither_cuda=palette=input:faithful=1:format=pal8:dither=%s", mode->name), in, palette), in);
        release();
    }
}

/// The first picture gets its own mixes, and the second all of them.
TEST(faithful_mixes_do_not_depend_on_earlier_frames)
{
    AVFrame *first = flat_picture(AV_PIX_FMT_BGR0, 31, 9, 77), *second = noise_picture(AV_PIX_FMT_BGR0, 31, 9);
    const Graph *g =
        run_clips("dither_cuda=eink_bwr:dither=yliluoma1:faithful=1:format=pal8", CLIP(first, second), NULL);

    check_same_colours(g->out[1], faithfully("eink_bwr", "yliluoma1", second));
}

/// From the third picture on, one kernel does the whole job.
TEST(faithful_frames_are_alike_by_either_way)
{
    for (int i = 0; i < 2; i++) {
        AVFrame *in = noise_picture(i ? AV_PIX_FMT_NV12 : AV_PIX_FMT_RGB32, 37, 9);
        const Graph *g;

        if (!i)
            put_argb(in, 3, 3, 0xff555555);
        g = run_clips("dither_cuda=0x555555|white|black@0:dither=yliluoma1:faithful=1", CLIP(in, in, in), NULL);
        check_near(g->out[2], g->out[0], 0);
    }
}

/// Error that the rows of a band, or the bands, fail to hand on would show in the mean of some row.
TEST(faithful_diffusion_has_no_seams)
{
    FOR_MIXING_MODES() {
        AVFrame *out;
        double sum = 0;

        if (mode->kind != DITHER_DIFFUSION)
            continue;
        out = faithfully("mono", mode->name, flat_picture(AV_PIX_FMT_BGR0, 300, 100, 70));
        FOR_PIXELS(out)
            sum += y >= 24 && y < 88 ? index_at(out, x, y) : 0;
        CHECKF(fabs(sum / 300 / 64 - luminance(0x464646)) < 0.003, "%s: %.4f", mode->name, sum / 300 / 64);
    }
}

/// Mean CIEDE2000 after a blur in linear light.
static double blurred_error(AVFrame *photo, const AVFrame *dithered)
{
    AVFrame *linear[2];

    for (int i = 0; i < 2; i++) {
        linear[i] = new_picture(AV_PIX_FMT_GBRPF32, photo->width, photo->height);
        FOR_SAMPLES(linear[i])
            put(linear[i], c, x, y, light(get_argb(i ? dithered : photo, x, y), c));
        linear[i] = run("boxblur_cuda=2:2", linear[i]);
    }
    return number(run_pair("deltae_cuda=trc=linear", linear[1], linear[0]), "deltae_cuda.mean");
}

TEST(faithful_photos_beat_yliluoma2)
{
    static const char *const photos[] = {"astronaut.png", "coffee.png", "chelsea.png"};
    static const char *const modes[]  = {"floyd_steinberg", "sierra2_4a", "blue_noise", "knoll"};

    for (int i = 0; i < FF_ARRAY_ELEMS(photos); i++) {
        AVFrame *photo     = read_clip(sample(photos[i]), "scale=160:-1,format=bgra", 1)[0];
        const double today = blurred_error(photo, run("dither_cuda=pico8:dither=yliluoma2:format=pal8", photo));

        for (int m = 0; m < FF_ARRAY_ELEMS(modes); m++) {
            const double ours = blurred_error(photo, faithfully("pico8", modes[m], photo));

            CHECKF(ours <= 1.2 * today, "%s on %s: %.2f against %.2f", modes[m], photos[i], ours, today);
        }
        release();
    }
}

TEST(pack_gives_the_indices_from_the_high_bits)
{
    static const char *const palettes[] = {"mono", "eink_bwyr", "eink_spectra6_measured", "web"};

    for (int n = 0; n < rounds(8); n++) {
        const int bits        = 1 << n % 4;
        AVFrame *in           = noise_picture(AV_PIX_FMT_BGR0, random_in(1, 300), random_in(1, 5));
        const AVFrame *pal8   = run(text("dither_cuda=%s:format=pal8", palettes[n % 4]), in);
        const AVFrame *packed = run(text("dither_cuda=%s:pack=%d", palettes[n % 4], bits), in);

        CHECK(packed->format == AV_PIX_FMT_GRAY8 && packed->width == (in->width * bits + 7) / 8 &&
              packed->height == in->height);
        for (int y = 0; y < in->height; y++)
            for (int x = 0; x < packed->width * 8 / bits; x++)
                CHECK((index_at(packed, x * bits / 8, y) >> (8 - bits - x * bits % 8) & ((1 << bits) - 1)) ==
                      (x < in->width ? index_at(pal8, x, y) : 0));
        release();
    }
}

TEST(faithful_and_pack_refuse_what_they_cannot_do)
{
    const AVFrame *in = new_picture(AV_PIX_FMT_BGR0, 8, 8);

    check_refused("dither_cuda=eink_spectra6:pack=2", in, NULL, "holds indices up to 3, but the palette uses 6");
    check_refused("dither_cuda=mono:pack=3", in, NULL, "pack must be");
    check_refused("dither_cuda=pack=8", in, NULL, "Name the panel's palette");
    check_refused("dither_cuda=depth=4:faithful=1", in, NULL, "faithful does not work");
}
