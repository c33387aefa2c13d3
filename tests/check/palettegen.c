/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * palettegen_cuda, and dither_cuda's automatic palette.
 */

#include <stdio.h>

#include "dither/modes.h"
#include "palette/quantizer.h"
#include "palette/quantize_args.h"

#include "colour_model.h"
#include "palettes.h"

static double mean_ciede2000(const AVFrame *a, const AVFrame *b)
{
    double sum = 0;

    FOR_PIXELS(a) {
        double rgb[2][3], lab[2][3];

        for (int i = 0; i < 2; i++) {
            for (int k = 0; k < 3; k++)
                rgb[i][k] = channel(get_argb(i ? a : b, x, y), k) / 255.0;
            model_lab(rgb[i], AVCOL_TRC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, 1, lab[i]);
        }
        sum += model_ciede2000(lab[0], lab[1]);
    }
    return sum / a->width / a->height;
}

/// pngquant's picture is made with the samples, by pngquant --speed 1 --nofs.
static void check_quality(const char *name, double bound)
{
    AVFrame *photo = read_photo(text("%s.png", name)), *palette = run("palettegen_cuda=reserve_transparent=0", photo);
    const double ours  = mean_ciede2000(photo, run_pair("paletteuse=dither=none", photo, palette));
    const double stock = mean_ciede2000(
        photo, run_pair("paletteuse=dither=none", photo, run("palettegen=reserve_transparent=0", photo)));
    const double pngquant = mean_ciede2000(photo, read_photo(text("%s-pngquant.png", name)));

    printf("%s: ours %.3f, stock %.3f, pngquant %.3f\n", name, ours, stock, pngquant);
    fflush(stdout);
    CHECK(ours < stock && ours <= pngquant && ours <= bound);
}

TEST(palettegen_quality_astronaut) { check_quality("astronaut", 1.852); }
TEST(palettegen_quality_coffee) { check_quality("coffee", 1.130); }
TEST(palettegen_quality_chelsea) { check_quality("chelsea", 1.577); }

static int has_colour(const AVFrame *f, uint32_t argb)
{
    FOR_PIXELS(f)
        if (get_argb(f, x, y) == argb)
            return 1;
    return 0;
}

static int count_colours(const AVFrame *palette)
{
    int count = 0;

    for (int i = 0; i < 256; i++)
        count += !i || get_argb(palette, i % 16, i / 16) != get_argb(palette, (i - 1) % 16, (i - 1) / 16);
    return count;
}

TEST(palettegen_keeps_few_colours_exactly)
{
    for (int n = rounds(12); n--;) {
        const int count = ONE_OF(1, 2, 30, 255), base = random_in(0, 0xf00000);
        AVFrame *in = new_picture(AV_PIX_FMT_RGB32, random_in(16, 270), 17);
        const AVFrame *palette;

        FOR_PIXELS(in) // neighbours in the cube, which share bins
            put_argb(in, x, y, 0xff000000 | (base + FFMIN(y * in->width + x, count - 1)));
        palette = run("palettegen_cuda=transparency_color=0x123456", in);
        CHECK(palette->width == 16 && palette->height == 16 && get_argb(palette, 15, 15) == 0x00123456 &&
              count_colours(palette) == count + 1);
        for (int i = 0; i < count; i++)
            CHECK(has_colour(palette, 0xff000000 | (base + i)));
        check_same_colours(run("dither_cuda=format=pal8", in), in);
        release();
    }
}

/// The test driver orders threads differently in each launch, as a GPU may.
TEST(palettegen_is_deterministic)
{
    for (int n = rounds(8); n--;) {
        AVFrame *in            = n ? any_picture(0, 60, 40) : noise_picture(AV_PIX_FMT_NV12, 300, 200);
        const int most         = n ? ONE_OF(2, 16, 256) : 8;
        const char *filter     = text("palettegen_cuda=max_colors=%d", most);
        const AVFrame *palette = run(filter, in);

        check_near(run(filter, in), palette, 0);
        CHECK(count_colours(palette) <= most && (n || count_colours(palette) == most));
        release();
    }
}

TEST(palettegen_stats_modes)
{
    AVFrame *a = flat_picture(AV_PIX_FMT_0RGB32, 9, 9, 10), *b = copy_picture(a), *c = copy_picture(a);
    const Graph *single, *full, *diff;

    put_argb(b, 1, 1, 0xff0000);
    for (int x = 0; x < 9; x++)
        for (int y = 0; y < 8; y++)
            put_argb(c, x, y, 0x0000ff);
    single = run_clips("palettegen_cuda=stats_mode=single", CLIP(a, b), NULL);
    CHECK(single->count == 2 && single->out[1]->pts == 1 && !has_colour(single->out[0], 0xffff0000) &&
          has_colour(single->out[1], 0xffff0000));

    // With room for one colour, blue wins only if its unchanged frames are counted.
    full = run_clips("palettegen_cuda=max_colors=2", CLIP(a, c, c, c, c), NULL);
    diff = run_clips("palettegen_cuda=max_colors=2:stats_mode=diff", CLIP(a, c, c, c, c), NULL);
    CHECK(full->count == 1 && channel(get_argb(full->out[0], 0, 0), 2) > 200 &&
          channel(get_argb(diff->out[0], 0, 0), 2) < 128);
}

/// Counts are multiplied in place, to what ten days of 4K at 60 frames a second would give.
TEST(palettegen_counts_survive_long_jobs)
{
    for (int side = 100; side <= 200; side += 100) { // few enough colours to count one by one, then too many
        AVFrame *in       = noise_picture(AV_PIX_FMT_0RGB32, side, side);
        const AVFrame *f  = upload_plainly(in);
        QuantHistogram *h = scratch(1, sizeof(*h));
        CUDAPalette before, after;
        CUDAQuantizer q = {0};
        CUDADevice dev  = {0};

        CHECK(ff_cuda_device_open(&dev, NULL, test_device()) >= 0);
        ff_cuda_enter(&dev);
        ff_cuda_quantizer_count(&dev, &q, &(CUDAPlane){f->data[0], f->linesize[0], side, side, 4}, NULL, 0);
        CHECK(ff_cuda_quantizer_choose(&dev, &q, &before, 1) >= 0 &&
              ff_cuda_download(&dev, h, q.histogram.data, sizeof(*h)) >= 0);
        CHECK(h->totals.pixels == side * side && (h->totals.distinct > QUANT_EXACT) == (side == 200));
        for (int i = 0; i < QUANT_BINS; i++) {
            h->bin[i].count <<= 34;
            for (int k = 0; k < 3; k++)
                h->bin[i].low_bits[k] <<= 34;
            if (i < 2 * QUANT_EXACT)
                h->exact_count[i] <<= 34;
        }
        h->totals.pixels <<= 34;
        ff_cuda_upload(&dev, &q.histogram, h, sizeof(*h));
        ff_cuda_quantizer_count(&dev, &q, &(CUDAPlane){f->data[0], f->linesize[0], side, side, 4}, NULL, 0);
        CHECK(ff_cuda_quantizer_choose(&dev, &q, &after, 1) >= 0 &&
              ff_cuda_download(&dev, h, q.histogram.data, sizeof(*h)) >= 0);
        CHECK(h->totals.pixels == ((1ULL << 34) + 1) * side * side && after.colour[0] == before.colour[0]);
        CHECK(ff_cuda_leave(&dev, 0) >= 0);
        ff_cuda_device_close(&dev);
    }
}

TEST(auto_palette_changes_at_cuts_only)
{
    AVFrame *const *walk = read_clip(sample("vtest.avi"), "scale=64:48,format=bgra", 12);
    AVFrame *cat = read_clip(sample("chelsea.png"), "scale=64:48,format=bgra", 1)[0], *clip[16] = {0};
    const Graph *g;

    for (int i = 0; i < 15; i++)
        clip[i] = i < 12 ? walk[i] : cat;
    g = run_clips("dither_cuda=format=pal8:dither=bayer", clip, NULL);
    for (int i = 0; i < 15; i++) {
        CHECK(!!metadata(g->out[i], "dither_cuda.new_palette") == (i == 0 || i == 12));
        FOR_PIXELS(cat)
            CHECK(i % 12 == 0 || get_argb(clip[i], x, y) != get_argb(clip[i - 1], x, y) ||
                  get_argb(g->out[i], x, y) == get_argb(g->out[i - 1], x, y));
    }
    check_same_colours(g->out[12], run("dither_cuda=format=pal8:dither=bayer", cat));
}

static double worst_frame(AVFrame *const *dithered, AVFrame *const *clip)
{
    double worst = 0;

    for (; *clip; clip++, dithered++) {
        double sum = 0;

        FOR_PIXELS(*clip)
            for (int k = 0; k < 3; k++)
                sum += pow(channel(get_argb(*dithered, x, y), k) - channel(get_argb(*clip, x, y), k), 2);
        worst = fmax(worst, sum);
    }
    return worst;
}

/// The camera swings, and the bird brings in colours that the first frames lack.
TEST(auto_palette_is_never_worse_than_stock)
{
    AVFrame *const *clip = read_clip(sample("cockatoo.mp4"), "scale=96:54,format=bgra", 140);
    const Graph *stock   = run_clips("split[a][b];[b]palettegen[p];[a][p]paletteuse", clip, NULL);

    CHECK(worst_frame(run_clips("dither_cuda=format=pal8", clip, NULL)->out, clip) <= worst_frame(stock->out, clip));
}

TEST(auto_palette_keeps_transparency)
{
    AVFrame *in = noise_picture(AV_PIX_FMT_RGB32, 30, 20);

    for (int mode = 0; mode < DITHER_NB_MODES; mode++) {
        const AVFrame *out =
            run(text("dither_cuda=max_colors=4:dither=%d:format=%s", mode, mode & 1 ? "pal8" : "none"), in);

        FOR_PIXELS(in)
            CHECK(get_argb(out, x, y) >> 24 == (get(in, 3, x, y) < 128 ? 0 : 255));
    }
}
