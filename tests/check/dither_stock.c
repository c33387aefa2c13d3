/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda against stock paletteuse, and its conversions against the colour model.
 */

#include "colour_model.h"
#include "palettes.h"

static const char *const modes[] = {"none",       "bayer",   "heckbert", "floyd_steinberg", "sierra2",
                                    "sierra2_4a", "sierra3", "burkes",   "atkinson"};

/// As stock needs it: 256 entries, a grey so that no distance overflows, and any transparent one last.
static AVFrame *stock_palette(int transparent)
{
    AVFrame *f     = random_palette(256);
    const int used = ONE_OF(1, 2, 5, 16, 100, 256);

    put_argb(f, 0, 0, 0xff777777);
    for (int x = used; x < 256; x++)
        put_argb(f, x, 0, get_argb(f, used - 1, 0));
    if (transparent)
        put_argb(f, 255, 0, 0x0000ff00);
    return f;
}

static void check_as_stock(const char *options, AVFrame *const *clip, AVFrame *const *palettes)
{
    const Graph *stock = run_clips(text("paletteuse=%s", options), clip, palettes);
    const Graph *ours  = run_clips(text("dither_cuda=palette=input:format=pal8:%s", options), clip, palettes);

    CHECK(ours->count == stock->count && ours->count);
    for (int i = 0; i < ours->count; i++)
        check_same_colours(ours->out[i], stock->out[i]);
}

TEST(dither_as_stock)
{
    for (int n = rounds(90); n--;) {
        const int transparent = random_in(0, 1), renew = !random_in(0, 3), rectangle = !renew && random_in(0, 1);
        AVFrame *clip[5] = {
            random_picture(AV_PIX_FMT_RGB32, ONE_OF(1, 2, 3, 15, 16, 17, 50), ONE_OF(1, 2, 3, 31, 32, 33, 64, 70))};

        if (!transparent)
            FOR_PIXELS(clip[0])
                put(clip[0], 3, x, y, 255);
        for (int i = 1; i < 4; i++) {
            clip[i] = copy_picture(clip[i - 1]);
            for (int changes = random_in(0, 2); changes--;)
                put(clip[i], 1, random_in(0, clip[0]->width - 1), random_in(0, clip[0]->height - 1), random_in(0, 255));
        }
        check_as_stock(text("dither=%s:bayer_scale=%d:alpha_threshold=%d:new=%d:diff_mode=%d", modes[n % 9],
                            random_in(0, 5), ONE_OF(1, 128, 255), renew, rectangle),
                       clip, CLIP(stock_palette(transparent), stock_palette(transparent)));
        release();
    }
}

TEST(dither_as_stock_on_a_photo)
{
    AVFrame *photo = read_photo("chelsea.png"), *palette = run("palettegen", photo);
    Graph *ours = open_graph("dither_cuda=palette=input:format=pal8", photo, palette);

    send_frame(ours, 1, palette);
    send_frame(ours, 1, NULL);
    for (int i = 0; i < FF_ARRAY_ELEMS(modes); i++) {
        CHECK(send_command(ours, "dither", modes[i]) >= 0);
        send_frame(ours, 0, photo);
        CHECK(ours->count == i + 1);
        check_same_colours(ours->out[i], run_pair(text("paletteuse=dither=%s", modes[i]), photo, palette));
    }
}

TEST(dither_as_stock_on_clips)
{
    AVFrame *const *camera =
        read_clip(sample("VID_20191220_170832.mp4"), on_gpu() ? "format=bgra" : "scale=160:90,format=bgra", 3);
    AVFrame *const *screen =
        read_clip(sample("movie-hello.mp4"), on_gpu() ? "format=bgra" : "scale=128:72,format=bgra", 6);
    AVFrame *for_camera = run("palettegen", camera[0]), *for_screen = run("palettegen", screen[0]);

    for (int i = 0; i < FF_ARRAY_ELEMS(modes); i++) {
        check_as_stock(text("dither=%s", modes[i]), camera, CLIP(for_camera));
        check_as_stock(text("dither=%s:diff_mode=rectangle", modes[i]), screen, CLIP(for_screen));
    }
}

/// Every colour on a GPU, else a sixteenth of them. A grey ramp gives thousands of ties.
TEST(dither_table_as_stock)
{
    const int step = on_gpu() ? 1 : 17;
    AVFrame *cube = new_picture(AV_PIX_FMT_RGB32, 4096, 4096 / step), *ramp = new_picture(AV_PIX_FMT_RGB32, 256, 1);

    FOR_PIXELS(cube)
        put_argb(cube, x, y, 0xff000000 | (y * 4096 + x) * step);
    FOR_PIXELS(ramp)
        put_argb(ramp, x, y, 0xff000000 | x * 0x010101);
    check_as_stock("dither=none", CLIP(cube), CLIP(ramp));
    if (step == 1)
        check_as_stock("dither=none", CLIP(cube), CLIP(run("palettegen", read_photo("astronaut.png"))));
}

/// On a ramp, tied entries are parent and descendant in the tree. In a dense cloud they are also cousins.
TEST(dither_ties_across_the_tree_as_stock)
{
    AVFrame *block = new_picture(AV_PIX_FMT_RGB32, 256, 128), *cloud = new_picture(AV_PIX_FMT_RGB32, 256, 1);

    FOR_PIXELS(block)
        put_argb(block, x, y, 0xffe0e0e0 | (y >> 2) << 16 | ((y & 3) << 3 | x >> 5) << 8 | (x & 31));
    for (int n = 0; n < 4; n++) {
        FOR_PIXELS(cloud)
            put_argb(cloud, x, y, 0xffe0e0e0 | random_in(0, 0xffffff));
        check_as_stock("dither=none", CLIP(block), CLIP(cloud));
    }
}

/// The cases that the manual lists, in which stock is wrong.
TEST(dither_where_stock_is_wrong)
{
    AVFrame *white = flat_picture(AV_PIX_FMT_RGB32, 2, 1, 255), *first = random_palette(2), *second = random_palette(2);
    const Graph *g;

    put_argb(white, 1, 0, 0x00ffffff);
    CHECK(index_at(run("dither_cuda=palette=000000|040404|080808:dither=none:format=pal8", white), 0, 0) == 2);
    CHECK(index_at(run("dither_cuda=palette=black|gray|white:format=pal8", white), 1, 0) == 2);
    CHECK(index_at(run("dither_cuda=palette=red@0|black|white:format=pal8", white), 1, 0) == 0);
    for (int i = 0; i < 2; i++) {
        put_argb(first, i, 0, i ? 0xffffffff : 0xff000000);
        put_argb(second, i, 0, i ? 0xff000000 : 0xffffffff);
    }
    g = run_clips("dither_cuda=palette=input:new=1:diff_mode=rectangle:format=pal8", CLIP(white, white),
                  CLIP(first, second));
    CHECK(get_argb(g->out[1], 0, 0) == 0xffffffff);
}

/// The picture as 8-bit RGB. Its samples are changed until no rounding is a toss-up.
static AVFrame *as_rgb(AVFrame *in)
{
    AVFrame *out = new_picture(AV_PIX_FMT_RGB32, in->width, in->height);

    for (int changed = 1; changed--;) {
        FOR_SAMPLES(out) {
            const int k = random_in(0, 2);
            double rgb[4];

            model_rgb(in, x, y, rgb);
            put(out, c, x, y, round(255 * rgb[c]));
            if (fabs(255 * rgb[c] - get(out, c, x, y)) > 0.498) {
                put(in, k, x >> log2_w(in, k), y >> log2_h(in, k), random_in(0, max_of(in)));
                changed = 1;
            }
        }
    }
    return out;
}

TEST(dither_between_all_formats)
{
    for (int n = rounds(120); n--;) {
        AVFrame *in = any_picture(0, 260, 9), *palette = stock_palette(1);
        const char *format = n & 1 ? "none" : av_get_pix_fmt_name(any_format(0)), *mode = modes[n % 9];
        double(*rgba)[4] = scratch(in->width * in->height, sizeof(*rgba));
        const AVFrame *stock, *out;

        random_tags(in);
        stock = run_pair(text("paletteuse=dither=%s", mode), as_rgb(in), palette);
        out   = run_pair(text("dither_cuda=palette=input:dither=%s:format=%s", mode, format), in, palette);
        FOR_PIXELS(in)
            for (int k = 0; k < 4; k++)
                rgba[y * in->width + x][k] = channel(get_argb(stock, x, y), k < 3 ? k : -1) / 255.0;
        CHECK(!(n & 1) || (out->format == in->format && (is_rgb(in) || out->colorspace == in->colorspace)));
        check_stored(out, rgba, 0.501 + max_of(out) * 3e-7);
        release();
    }
}

TEST(dither_strength_0_is_no_dither)
{
    AVFrame *in = noise_picture(AV_PIX_FMT_0RGB32, 40, 40);

    for (int i = 1; i < FF_ARRAY_ELEMS(modes); i++)
        check_near(run(text("dither_cuda=pico8:dither=%s:strength=0", modes[i]), in),
                   run("dither_cuda=pico8:dither=none", in), 0);
}
