/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * rgb2lab_cuda and lab2rgb_cuda against the colour model, and that against lcms2.
 */

#include <lcms2.h>
#include <stdio.h>

#include "colour_model.h"
#include "graph.h"

/// All 2^24 colours on a GPU; else a seeded sample, with every grey and the cube's edges.
static AVFrame *colour_cube(void)
{
    const int whole = on_gpu();
    AVFrame *f      = new_picture(AV_PIX_FMT_0RGB32, whole ? 4096 : 256, whole ? 4096 : 400);

    FOR_PIXELS(f) {
        const uint32_t edge =
            x << y % 3 * 8 | (y & 1 ? 255 : 0) << (y + 1) % 3 * 8 | (y & 2 ? 255 : 0) << (y + 2) % 3 * 8;

        put_argb(f, x, y, whole ? y * 4096 + x : y < 12 ? edge : y == 12 ? x * 0x010101 : random_in(0, 0xffffff));
    }
    return f;
}

static void check_cube(int d65)
{
    static const char *const formats[] = {"gbrpf32", "yuv444p16", "yuv444p"};
    AVFrame *in                        = colour_cube(), *out[3];
    double worst[2]                    = {0};

    for (int i = 0; i < 3; i++)
        out[i] = run(text("rgb2lab_cuda=white=%s:format=%s", d65 ? "d65" : "d50", formats[i]), in);
    FOR_PIXELS(in) {
        double rgb[4], expected[3], lab[3];

        model_rgb(in, x, y, rgb);
        model_lab(rgb, AVCOL_TRC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, d65, expected);
        for (int i = 0; i < 3; i++) {
            read_lab(out[i], x, y, lab);
            CHECK(rgb[0] != rgb[1] || rgb[1] != rgb[2] || (lab[1] == 0 && lab[2] == 0));
            if (i < 2)
                worst[i] = FFMAX(worst[i], model_cie76(lab, expected));
        }
        CHECK(fabs(lab[0] - expected[0]) * 2.55 < 0.51 && fabs(lab[1] - expected[1]) < 0.51 &&
              fabs(lab[2] - expected[2]) < 0.51);
    }
    printf("worst CIE76 error: %.5f in float, %.5f in 16 bits\n", worst[0], worst[1]);
    CHECK(worst[0] <= 0.002 && worst[1] <= 0.01);
}

TEST(lab_accuracy_d50) { check_cube(0); }
TEST(lab_accuracy_d65) { check_cube(1); }

TEST(lab_round_trip)
{
    AVFrame *in = colour_cube();

    for (int i = 0; i < 4; i++)
        check_near(run(text("rgb2lab_cuda=white=%s:format=%s,lab2rgb_cuda", i & 1 ? "d65" : "d50",
                            i & 2 ? "gbrpf32" : "yuv444p16"),
                       in),
                   in, 0);
}

TEST(lab_model_agrees_with_lcms2)
{
    cmsHPROFILE srgb = cmsCreate_sRGBProfile(), pcs = cmsCreateLab4Profile(NULL);
    cmsHTRANSFORM transform =
        cmsCreateTransform(srgb, TYPE_RGB_DBL, pcs, TYPE_Lab_DBL, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    double before[3] = {0};

    CHECK(transform);
    for (int n = 0; n < 100000; n++) {
        const double rgb[3] = {random_in(0, 255) / 255.0, random_in(0, 255) / 255.0, random_in(0, 255) / 255.0};
        double ours[3], theirs[3];

        model_lab(rgb, AVCOL_TRC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, 0, ours);
        cmsDoTransform(transform, rgb, theirs, 1);
        CHECK(model_cie76(ours, theirs) < 0.05);
        CHECK(!n || fabs(model_ciede2000(before, ours) - cmsCIE2000DeltaE(&(cmsCIELab){before[0], before[1], before[2]},
                                                                          &(cmsCIELab){ours[0], ours[1], ours[2]}, 1, 1,
                                                                          1)) < 1e-6);
        for (int k = 0; k < 3; k++)
            before[k] = ours[k];
    }
    cmsDeleteTransform(transform);
    cmsCloseProfile(srgb);
    cmsCloseProfile(pcs);
}

static void random_space(AVFrame *f)
{
    f->color_primaries =
        ONE_OF(AVCOL_PRI_UNSPECIFIED, AVCOL_PRI_BT709, AVCOL_PRI_BT2020, AVCOL_PRI_SMPTE431, AVCOL_PRI_SMPTE432);
    f->color_trc = ONE_OF(AVCOL_TRC_UNSPECIFIED, AVCOL_TRC_BT709, AVCOL_TRC_BT2020_10, AVCOL_TRC_GAMMA22,
                          AVCOL_TRC_GAMMA28, AVCOL_TRC_LINEAR, AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67);
}

TEST(lab_from_every_format)
{
    for (int n = rounds(200); n--;) {
        AVFrame *in   = any_picture(1, 270, 19);
        const int d65 = random_in(0, 1);
        const AVFrame *out;

        random_tags(in);
        random_space(in);
        out = run(text("rgb2lab_cuda=white=%d:format=gbrapf32", d65), in);
        FOR_PIXELS(in) {
            const int hdr = in->color_trc == AVCOL_TRC_SMPTE2084 || in->color_trc == AVCOL_TRC_ARIB_STD_B67;
            double rgb[4], expected[3], lab[3];

            model_rgb(in, x, y, rgb);
            model_lab(rgb, in->color_trc, in->color_primaries, d65, expected);
            read_lab(out, x, y, lab);
            CHECKF(model_cie76(lab, expected) < (hdr ? 0.03 : 0.003), "off by %g at %d,%d with curve %d",
                   model_cie76(lab, expected), x, y, in->color_trc);
            CHECK(fabs(get(out, 3, x, y) - rgb[3]) < 1e-6);
        }
        release();
    }
}

/// nv12 has a kernel of its own, which must give what the general one gives for the same samples.
TEST(lab_from_nv12_as_from_planes)
{
    for (int n = rounds(40); n--;) {
        AVFrame *nv12      = random_picture(AV_PIX_FMT_NV12, random_in(1, 270), random_in(1, 19));
        AVFrame *planes    = new_picture(AV_PIX_FMT_YUV420P, nv12->width, nv12->height);
        const char *filter = n % 4 ? "rgb2lab_cuda" : "rgb2lab_cuda=format=yuv444p";

        random_tags(nv12);
        random_space(nv12);
        CHECK(av_frame_copy_props(planes, nv12) >= 0);
        FOR_SAMPLES(nv12)
            put(planes, c, x, y, get(nv12, c, x, y));
        check_near(run(filter, nv12), run(filter, planes), 0);
        release();
    }
}

/// So has the way from 16 bits to packed RGB. Float Lab, which holds the same values, takes the general one.
TEST(lab_to_packed_as_from_float)
{
    for (int n = rounds(40); n--;) {
        AVFrame *codes     = noise_picture(AV_PIX_FMT_YUV444P16, random_in(1, 270), random_in(1, 19));
        AVFrame *values    = new_picture(AV_PIX_FMT_GBRPF32, codes->width, codes->height);
        const char *filter = n & 1 ? "lab2rgb_cuda" : "lab2rgb_cuda=format=rgba";

        random_space(codes);
        CHECK(av_frame_copy_props(values, codes) >= 0);
        FOR_PIXELS(codes) {
            double lab[3];

            read_lab(codes, x, y, lab);
            for (int k = 0; k < 3; k++)
                put(values, (k + 1) % 3, x, y, lab[k]);
        }
        check_near(run(filter, codes), run(filter, values), 1);
        release();
    }
}

TEST(lab_to_every_format)
{
    for (int n = rounds(150); n--;) {
        AVFrame *in        = noise_picture(AV_PIX_FMT_GBRAPF32, ONE_OF(1, 2, 7, 8, 9, 33, 257), random_in(1, 19));
        const char *format = av_get_pix_fmt_name(any_format(1));
        double(*rgba)[4]   = scratch(in->width * in->height, sizeof(*rgba));
        const AVFrame *out;

        random_space(in);
        FOR_SAMPLES(in) // where a channel is black beside a bright one, float Lab cannot hold it precisely
            put(in, c, x, y, 0.3 + 0.4 * get(in, c, x, y));
        FOR_PIXELS(in)
            model_rgb(in, x, y, rgba[y * in->width + x]);
        out = run(text("rgb2lab_cuda=white=%d:format=gbrapf32,lab2rgb_cuda=format=%s:range=%s:matrix=%s", n & 1, format,
                       n & 2 ? "pc" : "tv",
                       in->color_primaries == AVCOL_PRI_BT2020 ? "auto"
                       : n & 4                                 ? "bt709"
                                                               : "smpte170m"),
                  in);
        CHECK(!metadata(out, "lab.white") && out->color_trc == in->color_trc &&
              out->color_primaries == in->color_primaries);
        CHECK(is_rgb(out) || (out->colorspace == AVCOL_SPC_BT2020_NCL) == (in->color_primaries == AVCOL_PRI_BT2020));
        check_stored(out, rgba, depth_of(out) == 32 ? 4e-5 : 0.5 + max_of(out) * 5e-5);
        release();
    }
}

/// Codes from the standards' colour bars and BT.2408; Lab (D65) as published for those colours.
TEST(lab_of_known_colours)
{
    static const struct {
        int yuv[3], matrix, range, primaries, trc;
        double lab[3];
    } known[] = {
        {{326, 361, 960},
         AVCOL_SPC_SMPTE170M,
         AVCOL_RANGE_MPEG,
         AVCOL_PRI_BT709,
         AVCOL_TRC_BT709,
         {53.24, 80.09, 67.20}},
        {{326, 361, 960},
         AVCOL_SPC_UNSPECIFIED,
         AVCOL_RANGE_UNSPECIFIED,
         AVCOL_PRI_UNSPECIFIED,
         AVCOL_TRC_UNSPECIFIED,
         {53.24, 80.09, 67.20}},
        {{691, 167, 105}, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709, {87.73, -86.18, 83.18}},
        {{74, 1023, 465}, AVCOL_SPC_BT709, AVCOL_RANGE_JPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709, {32.30, 79.19, -107.86}},
        {{250, 409, 960},
         AVCOL_SPC_BT709,
         AVCOL_RANGE_MPEG,
         AVCOL_PRI_SMPTE432,
         AVCOL_TRC_IEC61966_2_1,
         {54.97, 94.09, 94.77}},
        {{294, 387, 960},
         AVCOL_SPC_BT2020_NCL,
         AVCOL_RANGE_MPEG,
         AVCOL_PRI_BT2020,
         AVCOL_TRC_BT2020_10,
         {58.29, 117.33, 100.50}},
        {{502, 512, 512}, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, AVCOL_PRI_BT709, AVCOL_TRC_BT709, {50.62, 0, 0}},
        {{573, 512, 512}, AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG, AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084, {100, 0, 0}},
        {{721, 512, 512},
         AVCOL_SPC_BT2020_NCL,
         AVCOL_RANGE_MPEG,
         AVCOL_PRI_BT2020,
         AVCOL_TRC_ARIB_STD_B67,
         {100, 0, 0}},
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(known); i++) {
        AVFrame *in = new_picture(AV_PIX_FMT_P010, 2, 2);
        double lab[3];

        FOR_SAMPLES(in)
            put(in, c, x, y, known[i].yuv[c]);
        in->colorspace      = known[i].matrix;
        in->color_range     = known[i].range;
        in->color_primaries = known[i].primaries;
        in->color_trc       = known[i].trc;
        read_lab(run("rgb2lab_cuda=white=d65:format=gbrpf32", in), 1, 1, lab);
        CHECKF(model_cie76(lab, known[i].lab) < 0.25, "colour %d is %g %g %g", i, lab[0], lab[1], lab[2]);
    }
}

TEST(lab_round_trip_keeps_the_matrix)
{
    static const int matrices[] = {AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT470BG, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL};
    static const int yuv[4]     = {93, 108, 168};
    AVFrame *in                 = new_picture(AV_PIX_FMT_YUV444P, 4, 4);

    FOR_SAMPLES(in)
        put(in, c, x, y, yuv[c]);
    for (int i = 0; i < FF_ARRAY_ELEMS(matrices); i++) {
        const AVFrame *out;

        in->colorspace = matrices[i];
        out            = run("rgb2lab_cuda,lab2rgb_cuda=format=yuv444p", in);
        check_near(out, in, 0);
        CHECK(out->colorspace == in->colorspace && !av_dict_count(out->metadata));
        out = run("rgb2lab_cuda,lab2rgb_cuda", in);
        CHECK(out->colorspace == AVCOL_SPC_RGB && out->color_range == AVCOL_RANGE_JPEG);
    }
    CHECK(run("rgb2lab_cuda,lab2rgb_cuda=format=nv12:primaries=bt709", in)->colorspace == AVCOL_SPC_BT709);
    // Stored Lab has no keys.
    in->colorspace = AVCOL_SPC_UNSPECIFIED;
    CHECK(run("rgb2lab_cuda,metadata=delete,lab2rgb_cuda=format=nv12", in)->colorspace == AVCOL_SPC_BT709);
}

TEST(lab_out_of_gamut_clips)
{
    static const double lab[][3]     = {{200, 0, 0},   {-50, 0, 0},  {NAN, NAN, NAN},           {INFINITY, 0, 0},
                                        {100, NAN, 0}, {50, 500, 0}, {50, -INFINITY, -INFINITY}};
    static const uint32_t expected[] = {0xffffff, 0, 0, 0xffffff, 0xffffff, 0xff009a, 0x00ffff};
    AVFrame *in                      = new_picture(AV_PIX_FMT_GBRPF32, FF_ARRAY_ELEMS(lab), 1);
    const AVFrame *out;

    FOR_SAMPLES(in)
        put(in, (c + 1) % 3, x, y, lab[x][c]);
    out = run("lab2rgb_cuda=white=d65", in);
    FOR_PIXELS(out) // the sixth colour's blue is in gamut
        CHECKF(!((get_argb(out, x, y) ^ expected[x]) & (x == 5 ? 0xffff00 : 0xffffff)), "pixel %d is %x", x,
               get_argb(out, x, y));
}

TEST(lab_blur_treats_a_and_b_as_chroma)
{
    AVFrame *in           = noise_picture(AV_PIX_FMT_0RGB32, 20, 20);
    const AVFrame *sharp  = run("rgb2lab_cuda=format=gbrpf32", in),
                  *smooth = run("rgb2lab_cuda=format=gbrpf32,boxblur_cuda=lr=0:cr=3", in);

    FOR_PIXELS(in)
        CHECK(get(sharp, 1, x, y) == get(smooth, 1, x, y) && get(sharp, 2, x, y) != get(smooth, 2, x, y));
}

TEST(lab_refuses_what_it_cannot_honour)
{
    AVFrame *in = noise_picture(AV_PIX_FMT_YUV444P, 8, 8);

    check_refused("rgb2lab_cuda=format=nv12", in, NULL, "not nv12");
    check_refused("rgb2lab_cuda,rgb2lab_cuda", in, NULL, "hold Lab");
    check_refused("rgb2lab_cuda,dither_cuda", in, NULL, "hold Lab");
    check_refused("rgb2lab_cuda,dither_cuda=depth=8", in, NULL, "hold Lab");
    check_refused("rgb2lab_cuda,lab2rgb_cuda=format=cuda", in, NULL, "Cannot make CUDA frames of format cuda");
    check_refused("dither_cuda=format=cuda", in, NULL, "Cannot make CUDA frames of format cuda");
    check_refused("rgb2lab_cuda,lab2rgb_cuda=format=rgb24", in, NULL, "Cannot make CUDA frames of format rgb24");
    check_refused("lab2rgb_cuda", noise_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "not nv12");
    in->colorspace = AVCOL_SPC_BT709;
    check_refused("lab2rgb_cuda", in, NULL, "tagged as YUV");
    in->color_trc = AVCOL_TRC_LOG;
    check_refused("rgb2lab_cuda", in, NULL, "trc=bt709");
    CHECK(run("rgb2lab_cuda=trc=bt709", in)->color_trc == AVCOL_TRC_BT709);
    in->color_primaries = AVCOL_PRI_SMPTE428;
    check_refused("rgb2lab_cuda=trc=bt709", in, NULL, "setparams=color_primaries");
    in->colorspace = AVCOL_SPC_ICTCP;
    check_refused("rgb2lab_cuda", in, NULL, "setparams=colorspace");
    CHECK(metadata(run("setparams=colorspace=bt709:color_primaries=bt709,rgb2lab_cuda=trc=srgb", in), "lab.white"));
}
