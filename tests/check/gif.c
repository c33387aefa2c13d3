/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * gif_cuda against its model and giflib.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "encoder.h"
#include "gif_model.h"
#include "gif_player.h"
#include "graph.h"

static int is_same(const AVFrame *a, const AVFrame *b)
{
    FOR_PIXELS(a)
        if (get_argb(a, x, y) != get_argb(b, x, y))
            return 0;
    return 1;
}

/// The bytes are the model's, giflib shows the model's canvases, and those have the source's outline.
static ModelGIF check_against_model(AVFrame *const *clip, int quality)
{
    const Encoder *e     = encode_clip(text("quality=%d:exact=0", quality), clip);
    const ModelGIF model = model_gif(clip, quality);
    AVFrame **shown      = play_gif(e->bytes, e->size + 1);

    CHECKF(e->size == model.size && !memcmp(e->bytes, model.bytes, e->size), "%zu bytes, and the model has %zu",
           e->size, model.size);
    for (int n = 0; clip[n]; n++) {
        while (*shown && !is_same(*shown, model.canvas[n]))
            shown++;
        CHECKF(*shown, "no image shows frame %d", n);
        FOR_PIXELS(*shown)
            CHECK(get_argb(*shown, x, y) >> 31 == get_argb(clip[n], x, y) >> 31);
    }
    return model;
}

/// Patches of flat colour, gradients, noise or nothing, on the frame before.
static AVFrame **patchwork(int width, int height, int frames, int with_alpha)
{
    AVFrame **clip = scratch(frames + 1, sizeof(AVFrame *));

    for (int n = 0; n < frames; n++) {
        const int left = n ? random_in(0, width) : 0, top = n ? random_in(0, height) : 0;
        const int right = n ? random_in(left, width) : width, bottom = n ? random_in(top, height) : height;
        const uint32_t base = random_in(0, 0xffffff), slope = ONE_OF(0, 0x010102),
                       noise = ONE_OF(0, 0x030303, 0xffffff);
        const uint32_t alpha = with_alpha ? ONE_OF(0, 127, 128, 255) : 255;

        clip[n] = n ? copy_picture(clip[n - 1]) : new_picture(AV_PIX_FMT_RGB32, width, height);
        for (int y = top; y < bottom; y++)
            for (int x = left; x < right; x++)
                put_argb(clip[n], x, y,
                         alpha << 24 | (((base + slope * (x + y)) ^ (random_in(0, 0xffffff) & noise)) & 0xffffff));
    }
    return clip;
}

TEST(gif_follows_the_model)
{
    for (int n = rounds(24); n--; release())
        check_against_model(patchwork(ONE_OF(1, 2, 3, 33, 70, 231), random_in(1, 12), random_in(1, 6), n & 1),
                            ONE_OF(1, 50, 75, 99, 100));
}

TEST(gif_across_batches) { check_against_model(patchwork(9, 5, 150, 1), 75); }

TEST(gif_across_strips_and_dictionaries)
{
    check_against_model(CLIP(noise_picture(AV_PIX_FMT_RGB32, 110, 90)), 90);
    check_against_model(read_clip(sample("vtest.avi"),
                                  on_gpu() ? "scale=400:300,format=bgra" : "scale=240:140,format=bgra",
                                  on_gpu() ? 70 : 2),
                        75);
}

/// Also after a frame of too many colours, and where that had the same pixels.
TEST(gif_is_exact_at_quality_100)
{
    AVFrame *clip[4] = {new_picture(AV_PIX_FMT_RGB32, 51, 20), new_picture(AV_PIX_FMT_RGB32, 51, 20)};

    FOR_PIXELS(clip[0]) {
        const int i = y * 51 + x;

        put_argb(clip[1], x, y, 0xff405060 + i % 255 % 7 + (i % 255 / 7 % 7 << 8) + (i % 255 / 49 << 16));
        put_argb(clip[0], x, y, y < 5 ? get_argb(clip[1], x, y) : 0xff000000 | random_in(0, 0xffffff));
    }
    clip[2] = run("hflip", clip[1]);
    for (AVFrame **canvas = check_against_model(clip, 100).canvas + 1, **source = clip + 1; *source;)
        CHECK(is_same(*canvas++, *source++));
}

/// The first frame's noise is averaged away, so the second changes no target; yet only that one is painted exactly.
TEST(gif_is_exact_after_faint_noise)
{
    AVFrame *clean = new_picture(AV_PIX_FMT_RGB32, 40, 30), *noisy = copy_picture(clean);

    FOR_PIXELS(clean) {
        put_argb(clean, x, y, 0xff404040 + random_in(0, 5) * 0x20000 + random_in(0, 5) * 0x200 + random_in(0, 5) * 2);
        put_argb(noisy, x, y, get_argb(clean, x, y) + (x % 4 == y % 4));
    }
    CHECK(is_same(check_against_model(CLIP(noisy, clean, clean, clean), 100).canvas[1], clean));
}

static int by_value(const void *a, const void *b) { return memcmp(a, b, sizeof(Shade)); }

/// Exact frames rely on this. Colours lie closest where blue is dark beside bright red and green.
TEST(gif_tells_all_colours_apart)
{
    const int count = 1 << 18;
    Shade *all      = scratch(count, sizeof(*all));

    for (int i = 0; i < count; i++)
        all[i] = shade((0xffff - (i >> 4 & 127) - (i >> 11 << 8)) << 8 | (i & 15));
    qsort(all, count, sizeof(*all), by_value);
    for (int i = 1; i < count; i++)
        CHECK(shade_distance(all[i - 1], all[i]) > 0);
}

/// A small thing that appears gets colours of its own.
TEST(gif_keeps_a_rare_colour)
{
    AVFrame *const *clip = read_clip(sample("vtest.avi"), "scale=96:64,format=gray,format=bgra", 2);
    const Encoder *e;
    const AVFrame *last;

    put_argb(clip[1], 40, 30, 0xffff0000);
    e    = encode_clip("", clip);
    last = play_gif(e->bytes, e->size + 1)[1];
    CHECK(get(last, 0, 40, 30) > 240 && get(last, 1, 40, 30) < 16);
}

TEST(gif_reads_every_format)
{
    for (int n = rounds(10); n--; release()) {
        AVFrame *in = any_picture(0, 14, 14);
        const Encoder *e;
        const AVFrame *shown, *expected;

        random_tags(in);
        e        = encode_clip("quality=100", CLIP(in));
        shown    = *play_gif(e->bytes, e->size + 1);
        expected = run("convert_cuda=format=bgra", in);
        FOR_SAMPLES(shown)
            CHECK(c == 3 || get(expected, 3, x, y) < 128 || fabs(get(shown, c, x, y) - get(expected, c, x, y)) <= 1);
    }
}

TEST(gif_of_no_frames)
{
    Encoder *e = open_encoder("max_size=1000", new_picture(AV_PIX_FMT_NV12, 8, 8));

    encode_frame(e, NULL, 0);
    CHECK(!e->error && !e->count);
}

/// The palette is made for what changes. Still pixels must not be repainted from it, however little a bit costs.
TEST(gif_leaves_still_pixels_alone)
{
    AVFrame *clip[3] = {read_clip(sample("astronaut.png"), "scale=96:96,format=bgra", 1)[0]};
    AVFrame **canvas;
    double error[2] = {0};

    clip[1] = copy_picture(clip[0]);
    put_argb(clip[1], 0, 0, 0xff00ff00);
    put_argb(clip[1], 95, 95, 0xff00ff00);
    canvas = check_against_model(clip, 98).canvas;
    FOR_PIXELS(clip[0])
        for (int n = 0; n < 2; n++)
            error[n] +=
                pow((int)(get_argb(canvas[n], x, y) >> 8 & 0xff) - (int)(get_argb(clip[n], x, y) >> 8 & 0xff), 2);
    CHECKF(error[1] <= 1.05 * error[0], "the error grew from %.0f to %.0f", error[0], error[1]);
}

static size_t check_exact(const char *options, AVFrame *const *clip)
{
    const Encoder *e = encode_clip(options, clip);
    AVFrame **shown  = play_gif(e->bytes, e->size + 1);

    for (int n = 0; clip[n]; n++) {
        AVFrame *expected = copy_picture(clip[n]);

        FOR_PIXELS(expected)
            put_argb(expected, x, y, get_argb(clip[n], x, y) >> 31 ? get_argb(clip[n], x, y) | 0xff000000 : 0);
        while (*shown && !is_same(*shown, expected))
            shown++;
        CHECKF(*shown, "no image is frame %d", n);
    }
    return e->size;
}

/// Stripes of a few colours, some of them transparent, in a box on the frame before.
static AVFrame **flat_graphics(int width, int height, int frames)
{
    AVFrame **clip    = scratch(frames + 1, sizeof(AVFrame *));
    const int colours = ONE_OF(2, 3, 16, 255), has_holes = random_in(0, 1);

    for (int n = 0; n < frames; n++) {
        const int left = n ? random_in(0, width) : 0, top = n ? random_in(0, height) : 0, run = ONE_OF(1, 3, 40);

        clip[n] = n ? copy_picture(clip[n - 1]) : new_picture(AV_PIX_FMT_RGB32, width, height);
        for (int y = top, index = 0; y < height; y++)
            for (int x = left; x < width; x++) {
                index = x % run ? index : random_in(0, colours - 1);
                put_argb(clip[n], x, y, has_holes && !index ? 0 : 0xff000000 | index * 0x9e3779);
            }
    }
    return clip;
}

TEST(gif_of_flat_graphics_is_never_larger_than_their_exact_form)
{
    for (int n = rounds(20); n--; release()) {
        AVFrame **clip     = flat_graphics(ONE_OF(1, 2, 33, 130), ONE_OF(1, 9, 60), random_in(1, 5));
        const size_t exact = check_exact("quality=100", clip);

        CHECK(encode_clip(text("quality=%d", ONE_OF(1, 75, 99)), clip)->size <= exact);
        CHECK(check_exact(text("max_size=%zu", exact + 20), clip) == exact);
    }
}

TEST(gif_matte_blends_what_is_partly_transparent)
{
    static const int matte[3] = {0x20, 0x80, 0xf0};
    AVFrame *in               = noise_picture(AV_PIX_FMT_RGB32, 15, 15);
    const Encoder *e;
    const AVFrame *shown;

    put_argb(in, 3, 3, 0x00ffffff);
    e     = encode_clip("quality=100:matte=0x2080f0", CLIP(in));
    shown = *play_gif(e->bytes, e->size + 1);
    FOR_SAMPLES(shown) {
        const double alpha = get(in, 3, x, y) / 255;

        CHECK(get(shown, c, x, y) == (!alpha   ? 0
                                      : c == 3 ? 255
                                               : rint(alpha * get(in, c, x, y) + (1 - alpha) * matte[c])));
    }
}
