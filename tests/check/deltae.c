/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * deltae_cuda against the colour model and the published CIEDE2000 pairs.
 */

#include <stdio.h>

#include "colour_model.h"
#include "graph.h"

static AVFrame *lab_pixel(const double lab[3])
{
    AVFrame *f = new_picture(AV_PIX_FMT_GBRPF32, 1, 1);

    for (int k = 0; k < 3; k++)
        put(f, (k + 1) % 3, 0, 0, lab[k]);
    CHECK(av_dict_set(&f->metadata, "lavfi.lab.white", "d65", 0) >= 0);
    return f;
}

TEST(deltae_sharma_pairs)
{
    FILE *file = fopen(sample("ciede2000_test_data.txt"), "r");
    char line[1024];
    int pairs = 0;

    CHECK(file);
    while (fgets(line, sizeof(line), file)) {
        double column[23], rounded[2][3], published;
        AVFrame *pixel[2];
        char *at = line;

        if (*line == '#')
            continue;
        for (int i = 0; i < 23; i++)
            column[i] = strtod(at, &at);
        published = column[15];
        for (int i = 0; i < 2; i++)
            read_lab(pixel[i] = lab_pixel(column + (i ? 17 : 2)), 0, 0, rounded[i]);
        for (int i = 0; i < 2; i++) {
            const double ours = number(run_pair("deltae_cuda", pixel[i], pixel[!i]), "deltae_cuda.max");

            CHECKF(fabs(ours - published) <= 0.0005, "pair %g gives %f, not %f", column[0], ours, published);
            CHECK(fabs(ours - model_ciede2000(rounded[0], rounded[1])) <= 0.0005);
        }
        pairs++;
        release();
    }
    fclose(file);
    CHECK(pairs == 34);
}

static void lab_of(const AVFrame *f, int x, int y, int d65, double lab[3])
{
    double rgb[4];

    if (metadata(f, "lab.white")) {
        read_lab(f, x, y, lab);
        return;
    }
    model_rgb(f, x, y, rgb);
    model_lab(rgb, f->color_trc, f->color_primaries, d65, lab);
}

static int ascending(const void *a, const void *b) { return FFDIFFSIGN(*(const double *)a, *(const double *)b); }

TEST(deltae_figures)
{
    static const char *const names[]                                  = {"cie76", "cie94", "ciede2000"};
    static double (*const formulas[])(const double *, const double *) = {model_cie76, model_cie94, model_ciede2000};
    static const char *const lab_formats[]                            = {"yuv444p", "yuv444p16", "gbrpf32"};

    for (int n = rounds(90); n--;) {
        AVFrame *in[2] = {any_picture(1, 260, 12)};
        const int size = in[0]->width * in[0]->height, d65 = random_in(0, 1), lab_input = random_in(0, 3);
        double *e = scratch(size, sizeof(*e)), sum = 0;
        const AVFrame *out;

        in[1] = random_picture(any_format(1), in[0]->width, in[0]->height);
        random_tags(in[0]);
        random_tags(in[1]);
        if (lab_input < 2)
            in[lab_input] =
                run(text("rgb2lab_cuda=white=%d:format=%s", d65, lab_formats[random_in(0, 2)]), in[lab_input]);
        out = run_pair(text("deltae_cuda=formula=%s:white=%d", names[n % 3], lab_input < 2 ? !d65 : d65), in[0], in[1]);
        check_near(out, in[0], 0);
        FOR_PIXELS(out) {
            double main[3], reference[3];

            lab_of(in[0], x, y, d65, main);
            lab_of(in[1], x, y, d65, reference);
            sum += e[y * out->width + x] = formulas[n % 3](reference, main);
        }
        qsort(e, size, sizeof(*e), ascending);
        CHECKF(fabs(number(out, "deltae_cuda.mean") - sum / size) < 0.003, "the mean should be %f", sum / size);
        CHECK(fabs(number(out, "deltae_cuda.max") - e[size - 1]) < 0.003);
        CHECK(fabs(number(out, "deltae_cuda.p95") - e[(95 * size + 99) / 100 - 1]) < 0.003);
        release();
    }
}

/// nv12 has a kernel of its own.
TEST(deltae_is_the_same_in_either_layout)
{
    static const char *const keys[] = {"deltae_cuda.mean", "deltae_cuda.p95", "deltae_cuda.max"};

    for (int n = rounds(12); n--;) {
        const int width = random_in(1, 600), height = random_in(1, 40);
        AVFrame *semi[2], *planar[2];
        const AVFrame *out[2];

        for (int i = 0; i < 2; i++) {
            random_tags(semi[i] = random_picture(AV_PIX_FMT_NV12, width, height));
            semi[i]->color_trc = n == i ? AVCOL_TRC_ARIB_STD_B67 : semi[i]->color_trc;
            CHECK(av_frame_copy_props(planar[i] = new_picture(AV_PIX_FMT_YUV420P, width, height), semi[i]) >= 0);
            FOR_SAMPLES(semi[i])
                put(planar[i], c, x, y, get(semi[i], c, x, y));
        }
        out[0] = run_pair("deltae_cuda=output=heatmap", semi[0], semi[1]);
        out[1] = run_pair("deltae_cuda=output=heatmap", planar[0], planar[1]);
        check_near(out[0], out[1], 0);
        for (int i = 0; i < FF_ARRAY_ELEMS(keys); i++)
            CHECK(number(out[0], keys[i]) == number(out[1], keys[i]));
        release();
    }
}

TEST(deltae_of_identical_inputs_is_zero)
{
    for (int n = rounds(30); n--;) {
        AVFrame *in = any_picture(1, 100, 20);

        random_tags(in);
        CHECK(number(run_pair(text("deltae_cuda=formula=%d", n % 3), in, in), "deltae_cuda.max") == 0);
        CHECK(logged("DeltaE mean:0.000000"));
        release();
    }
}

TEST(deltae_heat_map)
{
    static const uint32_t expected[] = {0xff000000, 0xffff0000, 0xffffff00, 0xffffffff, 0xffffffff};
    AVFrame *grey = lab_pixel((double[]){50, 0, 0}), *other = lab_pixel((double[]){50, 0, 0});

    for (int i = 0; i < FF_ARRAY_ELEMS(expected); i++) {
        put(other, 2, 0, 0, 2 * i);
        CHECK(get_argb(run_pair("deltae_cuda=formula=cie76:output=heatmap:heat_max=6", grey, other), 0, 0) ==
              expected[i]);
    }
    CHECK(av_dict_set(&other->metadata, "lavfi.lab.white", "d50", 0) >= 0);
    check_refused("deltae_cuda", grey, other, "same white");
    check_refused("deltae_cuda", grey, new_picture(AV_PIX_FMT_NV12, 2, 1), "differ in size");
}

/// ffmpeg's threads deliver the reference's extra frame before or after the main input's end, as they happen to.
TEST(deltae_sees_one_frame_too_many)
{
    const AVFrame *in = flat_picture(AV_PIX_FMT_NV12, 8, 8, 100);

    for (int early = 0; early < 2; early++) {
        Graph *g = open_graph("deltae_cuda=max_mean=1", in, in);

        for (int n = 0; n < 6; n++)
            send_frame(g, n & 1, in);
        send_frame(g, early, early ? in : NULL);
        send_frame(g, !early, early ? NULL : in);
        CHECK(end_graph(g)->error < 0);
        CHECK(logged("differ in length: 3 frames were compared") == 1 + early);
    }
}
