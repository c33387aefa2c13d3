/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * facedetect_cuda: its kernels against the plain C network, its reader, and the boxes that frames get.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/detection_bbox.h"
#include "libavutil/display.h"
#include "libavutil/file.h"

#include "faces/network.h"
#include "graph.h"
#include "yunet_model.h"

#define FACEDETECT "facedetect_cuda=model=" SPOTTER

static const char *model_file(const YuNetForm *form)
{
    const char *path = text("%s/model.onnx", getenv("TMP") ? getenv("TMP") : "/tmp");

    write_yunet(path, form);
    return path;
}

static void check_network(const YuNetForm *form, int width, int height)
{
    YuNet *net          = scratch(1, sizeof(*net));
    YuNetArgs args      = {.least_logit = -INFINITY};
    CUDADevice dev      = {0};
    CUDANetwork network = {0};
    CUDABuffer found    = {0};
    Tensor right[YUNET_VIEWS][3][3];
    int expected = 0, count;
    YuNetCell *cells;

    describe(text("the network of seed %u on %dx%d", form->seed, width, height));
    CHECK(ff_cuda_yunet_load(NULL, net, model_file(form)) >= 0 && ff_cuda_device_open(&dev, NULL, test_device()) >= 0);
    for (int i = 0; i < YUNET_VIEWS; i++) {
        const AVFrame *picture =
            noise_picture(AV_PIX_FMT_BGR0, i ? random_in(1, 70) : width, i ? random_in(1, 40) : height);
        const AVFrame *up = upload_plainly(picture);

        args.picture[i] = (CUDAPlane){up->data[0], up->linesize[0], up->width, up->height, 4};
        run_yunet(form, picture, right[i]);
        for (int s = 0; s < 3; s++)
            expected += right[i][s][0].width * right[i][s][0].height;
    }
    cells = scratch(expected + 1, sizeof(*cells));
    ff_cuda_enter(&dev);
    CHECK(args.nb_cells = ff_cuda_reserve(&dev, &found, (ff_cuda_network_cells(args.picture) + 1) * sizeof(*cells)));
    args.cells = (YuNetCell *)found.data + 1;
    ff_cuda_clear(&dev, found.data, found.size);
    ff_cuda_network_run(&dev, &network, net, args);
    CHECK(ff_cuda_leave(&dev, ff_cuda_download(&dev, cells, found.data, (expected + 1) * sizeof(*cells))) >= 0);
    ff_cuda_device_close(&dev);
    memcpy(&count, cells, sizeof(count));
    CHECK(count == expected);
    for (const YuNetCell *c = cells + 1; c <= cells + count; c++) {
        for (int k = 0; k < YUNET_OUTPUTS; k++) {
            const Tensor *t = &right[c->view][c->log2_stride - 3][FFMIN(k, 2)];
            float *value    = &t->at[(FFMAX(k - 2, 0) * t->height + c->y) * t->width + c->x];

            CHECKF(c->output[k] == *value && *value, "output %d at stride %d, (%d, %d): %g, not %g", k,
                   1 << c->log2_stride, c->x, c->y, c->output[k], *value);
            *value = NAN; // no cell comes twice
        }
    }
}

TEST(yunet_equals_its_model)
{
    check_network(&yunet_n_form, on_gpu() ? 1000 : 130, on_gpu() ? 490 : 60);
    for (int n = 0; n < rounds(3); n++) {
        const int neck       = 16 * random_in(1, 2);
        const YuNetForm form = {{{16 * random_in(1, 4), 16 * random_in(0, 3)}, {neck}, {32, neck}, {neck}},
                                random_in(0, 1),
                                random_in(1, 1 << 30)};

        check_network(&form, n % 3 ? random_in(1, 300) : 1000, n % 3 ? random_in(1, 500 / n % 470 + 1) : 3);
        release();
    }
}

TEST(other_networks_are_refused)
{
    static const char *const changes[][3] = {
        {"Relu", "Tanh", "a Relu node"},
        {"cls_16", "cls_17", "lacks one of the outputs"},
        {"MaxPool", "MinPool", "a Relu node"},
        {"floor", "floos", "a Resize node"},
        {"strides@\2@\2", "strides@\1@\2", "a Conv node"},
        {"group\30\20", "group\30\10", "a Conv node"},
        {"\20\1B\2w0", "\20\12B\2w0", "not 32-bit floats"},
        {"\x80\xbf", "\x80\xff", "no number"},
    };
    uint8_t *mapped, *data;
    size_t size;

    CHECK(av_file_map(SPOTTER, &mapped, &size, 0, NULL) >= 0);
    data = memcpy(scratch(size, 1), mapped, size);
    av_file_unmap(mapped, size);
    for (int n = 0; n < FF_ARRAY_ELEMS(changes); n++) {
        const size_t length = strlen(changes[n][0]);
        uint8_t *copy = memcpy(scratch(size, 1), data, size), *at = copy;

        while (at + length < copy + size && memcmp(at, changes[n][0], length) != 0)
            at++;
        memcpy(at, changes[n][1], length);
        describe(changes[n][2]);
        CHECK(ff_cuda_yunet_read(NULL, scratch(1, sizeof(YuNet)), "", copy, size) < 0 && logged(changes[n][2]));
    }
    for (size_t part = 0; part < size; part += random_in(1, 2000))
        CHECK(ff_cuda_yunet_read(NULL, scratch(1, sizeof(YuNet)), "", data, part) < 0 && logged("no whole ONNX"));
    check_refused(text("facedetect_cuda=%s", model_file(&(YuNetForm){{{24}, {16}, {16}, {16}}, .seed = 1})),
                  new_picture(AV_PIX_FMT_NV12, 8, 8), NULL, "another shape");
}

/// Grey, with a red cell that has its corner at this place.
static AVFrame *spot(int width, int height, int left, int top, int side)
{
    AVFrame *f = flat_picture(AV_PIX_FMT_BGR0, width, height, 90);

    FOR_SAMPLES(f)
        if (x >= left && x < left + side && y >= top && y < top + side)
            put(f, c, x, y, c ? 0 : 255);
    return f;
}

static void check_face(const AVFrame *f, int x, int y, int w, int h)
{
    const AVFrameSideData *data = av_frame_get_side_data(f, AV_FRAME_DATA_DETECTION_BBOXES);
    const AVDetectionBBox *b;

    CHECK(data && number(f, "facedetect_cuda.faces") == 1);
    b = av_get_detection_bbox((const AVDetectionBBoxHeader *)data->data, 0);
    CHECKF(b->x == x && b->y == y && b->w == w && b->h == h, "the face is %dx%d+%d+%d", b->w, b->h, b->x, b->y);
    CHECK(!strcmp(b->detect_label, "face") && !strcmp(b->classify_labels[0], "track 1"));
}

TEST(faces_are_placed_in_any_picture)
{
    AVFrame *upright = spot(96, 64, 56, 16, 8);

    for (const enum AVPixelFormat *format = cuda_formats(); *format != AV_PIX_FMT_NONE; format += random_in(1, 3)) {
        check_face(run(text("convert_cuda=format=%s," FACEDETECT, av_get_pix_fmt_name(*format)), upright), 48, 8, 24,
                   24);
        if (format[1] == AV_PIX_FMT_NONE || format[2] == AV_PIX_FMT_NONE)
            break;
    }
    check_face(run("convert_cuda=format=p010:trc=smpte2084," FACEDETECT, upright), 48, 8, 24, 24);
    check_face(run(FACEDETECT ":size=96", spot(192, 128, 112, 32, 16)), 96, 16, 48, 48);
    check_face(run("setsar=2," FACEDETECT, run("scale=48:64:flags=neighbor,format=bgr0", upright)), 24, 8, 12, 24);
    // In every orientation, the box is in the stored picture, and convert_cuda brings it to the upright place.
    for (int n = 0; n < 8; n++) {
        AVFrame *stored =
            run(text("%s,%s,format=bgr0", n & 4 ? "hflip" : "null",
                     (const char *[]){"null", "transpose=clock", "hflip,vflip", "transpose=cclock"}[n & 3]),
                upright);
        int32_t *matrix = (int32_t *)av_frame_new_side_data(stored, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data;

        av_display_rotation_set(matrix, -90 * (n & 3));
        av_display_matrix_flip(matrix, !!(n & 4), 0);
        check_face(run(FACEDETECT ",convert_cuda", stored), 48, 8, 24, 24);
    }
}

/// The spotter sees a large square as a grid of small faces, and in the second view as one large face.
TEST(large_faces_come_from_the_second_view)
{
    const AVFrame *out = run(FACEDETECT ",redact_cuda=mode=fill:margin=0", spot(400, 384, 160, 160, 32));

    CHECK(get(out, 0, 130, 130) == 0 && get(out, 0, 222, 222) == 0 && get(out, 0, 126, 130) == 90);
}

TEST(faces_wait_in_copies_and_all_come_out)
{
    AVFrame *surface = upload_plainly(spot(32, 32, 8, 8, 8));
    Graph *g         = open_graph(FACEDETECT, surface, NULL);

    for (int n = 0; n < 20; n++) {
        send_frame(g, 0, surface);
        CHECK(av_buffer_get_ref_count(surface->buf[0]) == 1 && g->count == FFMAX(n - 16, 0));
    }
    CHECK(end_graph(g)->error >= 0 && g->count == 20);
    for (int n = 0; n < 20; n++)
        CHECK(g->out[n]->pts == n && number(g->out[n], "facedetect_cuda.faces") == 1);
    check_refused(FACEDETECT "," FACEDETECT, surface, NULL, "carry detections already");
}
