/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda's sizes, turns, formats and alpha.
 */

#include <string.h>

#include "libavutil/detection_bbox.h"
#include "libavutil/display.h"

#include "colour_model.h"
#include "graph.h"

static AVFrame *with_matrix(const AVFrame *picture, double degrees, int mirrored)
{
    AVFrame *f      = copy_picture(picture);
    int32_t *matrix = (int32_t *)av_frame_new_side_data(f, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data;

    av_display_rotation_set(matrix, degrees);
    av_display_matrix_flip(matrix, mirrored, 0);
    return f;
}

/// With whole chroma, to turn first and then convert must give what one filter gives.
TEST(convert_turns_on_every_path)
{
    static const char *const by_hand[] = {"null", "transpose=clock", "hflip,vflip", "transpose=cclock"};
    static const char *const options[] = {"upright=1", "format=nv12", "format=bgra",
                                          "37:22",     "22:37:bgra",  "trc=linear"};

    for (int n = 0; n < 8 * FF_ARRAY_ELEMS(options); n++, release()) {
        const char *filter = text("convert_cuda=%s", options[n / 8]);
        AVFrame *in =
            noise_picture(ONE_OF(AV_PIX_FMT_YUV444P, AV_PIX_FMT_RGB32), 2 * random_in(1, 70), 2 * random_in(1, 12));
        AVFrame *turned    = run(text("%s,%s", by_hand[n % 4], n & 4 ? "hflip" : "null"), in);
        const AVFrame *out = run(filter, with_matrix(in, n % 4 * 90, n & 4));

        CHECK(!out->nb_side_data);
        check_near(out, run(filter, turned), n >= 8);
    }
    check_refused("convert_cuda", with_matrix(new_picture(AV_PIX_FMT_NV12, 8, 4), 30, 0), NULL, "no multiple of 90");
    CHECK(run("convert_cuda=upright=0", with_matrix(new_picture(AV_PIX_FMT_NV12, 8, 4), 90, 0))->nb_side_data);
}

TEST(convert_turns_chroma_with_its_siting)
{
    for (int n = rounds(20); n--; release()) {
        AVFrame *in = any_picture(0, 40, 30);

        random_tags(in);
        check_near(run("convert_cuda=format=bgr0", with_matrix(in, 90, 0)),
                   run("transpose=clock", run("convert_cuda=format=bgr0", in)), 1);
    }
}

TEST(convert_without_scaling_follows_the_model)
{
    for (int n = rounds(60); n--; release()) {
        AVFrame *in      = any_picture(0, 520, 12);
        double(*rgba)[4] = scratch(in->width * in->height, sizeof(*rgba));
        const AVFrame *out;

        random_tags(in);
        in->colorspace = is_rgb(in) ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
        out            = run(text("convert_cuda=format=%s:matrix=bt470bg", av_get_pix_fmt_name(any_format(0))), in);
        FOR_PIXELS(in) {
            model_rgb(in, x, y, rgba[y * in->width + x]);
        }
        check_stored(out, rgba, (depth_of(out) < depth_of(in) ? 1 : 0.51) + max_of(out) * 1e-6);
    }
}

TEST(convert_takes_software_frames_alike)
{
    static const char *const formats[][2] = {{"yuvj420p", "yuv420p"}, {"rgb24", NULL},     {"yuva444p12", NULL},
                                             {"gray", NULL},          {"yuv422p10", NULL}, {"pal8", NULL}};

    for (int n = rounds(30); n--; release()) {
        AVFrame *in = any_picture(1, 70, 30);

        check_near(run("convert_cuda@software", in), in, 0);
        check_near(run("vflip,convert_cuda@software=33:21", in),
                   run("convert_cuda=33:21", run("vflip,hflip,hflip", in)), 0);
    }
    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++) {
        AVFrame *in        = run(text("format=%s", formats[i][0]), flat_picture(AV_PIX_FMT_0RGB32, 16, 8, 85));
        const AVFrame *out = run("convert_cuda@software", in);

        CHECK(!formats[i][1] || out->format == av_get_pix_fmt(formats[i][1]));
        check_near(run("convert_cuda=format=rgba", (AVFrame *)out), run("format=rgba", in), 2);
    }
}

TEST(convert_sizes)
{
    static const struct {
        const char *options;
        int sar[2], degrees, width, height, out_sar[2];
    } cases[] = {
        {"upright=1", {0, 1}, 0, 72, 48, {1, 1}},
        {"upright=1", {32, 27}, 0, 86, 48, {1, 1}},
        {"upright=1", {8, 9}, 90, 48, 64, {1, 1}},
        {"31", {1, 1}, 0, 31, 20, {1, 1}},
        {"h=ih/2", {4, 3}, 90, 24, 48, {1, 1}},
        {"-1:10", {1, 1}, 0, 15, 10, {1, 1}},
        {"20:20", {1, 1}, 0, 20, 20, {3, 2}},
        {"50:50:force_original_aspect_ratio=decrease:force_divisible_by=4", {1, 1}, 0, 48, 32, {1, 1}},
        {"20:20:force_original_aspect_ratio=increase", {1, 1}, 270, 20, 30, {1, 1}},
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        AVFrame *in = with_matrix(new_picture(AV_PIX_FMT_NV12, 72, 48), cases[i].degrees, 0);
        const AVFrame *out;

        in->sample_aspect_ratio = (AVRational){cases[i].sar[0], cases[i].sar[1]};
        out                     = run(text("convert_cuda=%s", cases[i].options), in);
        CHECKF(out->width == cases[i].width && out->height == cases[i].height &&
                   !av_cmp_q(out->sample_aspect_ratio, (AVRational){cases[i].out_sar[0], cases[i].out_sar[1]}),
               "it is %dx%d", out->width, out->height);
    }
    check_refused("convert_cuda=20000", new_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "limit of 1 to 16384");
    check_refused("convert_cuda=w=nonsense", new_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "nonsense");
    check_refused("convert_cuda=format=pal8", new_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "Cannot make CUDA frames");
    check_refused("rgb2lab_cuda,convert_cuda", new_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "hold Lab");
}

TEST(convert_keeps_the_first_size_and_format)
{
    AVFrame *white = flat_picture(AV_PIX_FMT_0RGB32, 10, 10, 255);
    const Graph *g = run_clips("convert_cuda", CLIP(new_picture(AV_PIX_FMT_NV12, 40, 20), white), NULL);

    CHECK(g->out[1]->format == AV_PIX_FMT_NV12 && g->out[1]->width == 40 && g->out[1]->height == 20);
    FOR_SAMPLES(g->out[1])
        CHECK(get(g->out[1], c, x, y) == (c ? 128 : x >= 10 && x < 30 ? 235 : 16));
}

TEST(convert_area_and_nearest)
{
    AVFrame *in           = noise_picture(AV_PIX_FMT_YUV444P16, 48, 18);
    const AVFrame *area   = run("convert_cuda=16:9:interp_algo=area", in);
    const AVFrame *larger = run("convert_cuda=144:36:interp_algo=nearest", in);

    FOR_SAMPLES(area) {
        double sum = 0;

        for (int n = 0; n < 6; n++)
            sum += get(in, c, 3 * x + n % 3, 2 * y + n / 3);
        CHECK(fabs(get(area, c, x, y) - sum / 6) < 0.52);
    }
    FOR_SAMPLES(larger)
        CHECK(get(larger, c, x, y) == get(in, c, x / 3, y / 2));
}

/// The hidden green must not show at the edge of the red.
TEST(convert_weights_colours_by_alpha)
{
    AVFrame *in = new_picture(AV_PIX_FMT_RGB32, 64, 16);
    const AVFrame *out;

    FOR_PIXELS(in)
        put_argb(in, x, y, x < 31 ? 0xffff0000 : 0x0000ff00);
    out = run("convert_cuda=16", in);
    CHECK(get(out, 3, 0, 0) == 255 && get(out, 3, 7, 0) < 230 && get_argb(out, 15, 0) == 0x0000ff00);
    FOR_PIXELS(out)
        CHECK(get(out, 3, x, y) < 8 || (get_argb(out, x, y) & 0xffffff) == 0xff0000);
}

TEST(convert_dithers_to_fewer_bits)
{
    for (int code = 400; code < 404; code++) {
        AVFrame *in        = flat_picture(AV_PIX_FMT_P010, 128, 128, code);
        const AVFrame *out = run(code & 1 ? "convert_cuda=format=nv12" : "convert_cuda=64:64:yuv444p", in);
        double sum         = 0;

        FOR_PIXELS(out) {
            CHECK(fabs(get(out, 0, x, y) - code / 4.0) < 1);
            sum += get(out, 0, x, y) / (out->width * out->height);
        }
        CHECK(fabs(sum - code / 4.0) < 0.02);
    }
}

TEST(convert_moves_detections)
{
    AVFrame *in = with_matrix(new_picture(AV_PIX_FMT_NV12, 40, 20), 90, 0);
    const AVDetectionBBox *box;

    *av_get_detection_bbox(av_detection_bbox_create_side_data(in, 1), 0) = (AVDetectionBBox){4, 2, 9, 6};
    box = av_get_detection_bbox((void *)run("convert_cuda=10", in)->side_data[0]->data, 0);
    CHECK(box->x == 6 && box->w == 3 && box->y == 2 && box->h == 5);
}

TEST(convert_guesses_the_matrix_as_players_do)
{
    static const struct {
        int width, height, tag, meant;
    } cases[] = {
        {1280, 2, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT709},
        {2, 720, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT709},
        {1024, 2, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT470BG},
        {2, 576, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT470BG},
        {64, 2, AVCOL_SPC_RGB, AVCOL_SPC_BT709},
    };

    for (int n = 0; n < FF_ARRAY_ELEMS(cases); n++, release()) {
        AVFrame *in = noise_picture(AV_PIX_FMT_NV12, cases[n].width, cases[n].height), *meant = copy_picture(in);
        const AVFrame *expected;

        meant->colorspace = cases[n].meant;
        expected          = run("convert_cuda=format=bgra", meant);
        CHECK(!logged("as players do"));
        in->colorspace      = cases[n].tag;
        in->color_primaries = AVCOL_PRI_RESERVED0;
        in->color_trc       = AVCOL_TRC_RESERVED;
        check_near(run("convert_cuda=format=bgra", in), expected, 0);
        CHECK(logged("as players do") == 1);
        CHECK(run("convert_cuda=2:2", in)->colorspace == cases[n].meant);
    }
}
