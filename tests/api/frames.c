/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What decoders, encoders and stock filters rely on in the frames that go in and come out.
 */

#include <string.h>

#include "subjects.h"

static const AVHWFramesContext *pool_of(const AVFrame *frame)
{
    return (AVHWFramesContext *)frame->hw_frames_ctx->data;
}

static AVFrame *output_on_device(const char *filter, const AVFrame *in, int inputs)
{
    Graph *g = open_graph(filter, in, inputs > 1 ? in : NULL);

    g->keep_on_device = 1;
    for (int i = 0; i < inputs; i++)
        send_frame(g, i, in);
    CHECK(end_graph(g)->error >= 0 && g->count == 1);
    return g->out[0];
}

/// nvenc.c passes only data[0], linesize[0] and the pool's size and format; NVENC derives the planes.
static void check_nvenc_layout(const AVFrame *f)
{
    const AVHWFramesContext *pool = pool_of(f);
    const ptrdiff_t pitch = f->linesize[0], plane = pitch * pool->height;

    CHECK(f->data[0] == f->buf[0]->data && pitch % 16 == 0 && pool->width == f->width && pool->height == f->height);
    if (pool->sw_format == AV_PIX_FMT_YUV420P) {
        CHECK(f->linesize[1] == pitch / 2 && f->linesize[2] == pitch / 2);
        CHECK(f->data[2] == f->data[0] + plane && f->data[1] == f->data[2] + plane / 4);
        return;
    }
    for (int i = 1; i < av_pix_fmt_count_planes(pool->sw_format); i++)
        CHECK(f->linesize[i] == pitch && f->data[i] == f->data[0] + i * plane);
}

TEST(outputs_are_laid_out_for_nvenc)
{
    static const char *const formats[] = {"nv12", "p010", "p016", "yuv420p", "yuv444p", "yuv444p16",
                                          "bgr0", "rgb0", "bgra", "rgba",    "nv16",    "p210"};

    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++) {
        const enum AVPixelFormat format = av_get_pix_fmt(formats[i]), *known = cuda_formats();
        const AVFrame *in = noise_picture(format, 22, 10);

        while (*known != format && *known != AV_PIX_FMT_NONE)
            known++;
        if (*known == AV_PIX_FMT_NONE) // this FFmpeg has no such CUDA frames
            continue;
        FOR_SUBJECTS(s) {
            const AVFrame *out = output_on_device(s->filter, in, s->inputs);

            if (out->hw_frames_ctx && !s->keeps_pool)
                check_nvenc_layout(out);
        }
        check_nvenc_layout(output_on_device("dither_cuda=depth=8", in, 1));
        check_nvenc_layout(output_on_device(text("rgb2lab_cuda,lab2rgb_cuda=format=%s", formats[i]), in, 1));
        release();
    }
}

/// The ffmpeg tool ends the graph with such a filter for NVENC, and adds the matrix of -colorspace.
TEST(outputs_negotiate_as_nvenc_asks)
{
    static const char *const converting[] = {"dither_cuda=cga:format=nv12", "rgb2lab_cuda,lab2rgb_cuda=format=nv12"};
    AVFrame *yuv = noise_picture(AV_PIX_FMT_NV12, 8, 8), *rgb = noise_picture(AV_PIX_FMT_0RGB32, 8, 8);

    FOR_SUBJECTS(s)
        if (!strstr(s->filter, "max_colors"))
            run_pair(text("%s,format=pix_fmts=cuda:color_ranges=tv|pc", s->filter), yuv, s->inputs > 1 ? yuv : NULL);
    for (int i = 0; i < 4; i++) {
        const AVFrame *out =
            run(text("%s,format=pix_fmts=cuda:color_ranges=tv|pc:color_spaces=smpte170m", converting[i / 2]),
                i & 1 ? yuv : rgb);

        CHECK(out->colorspace == AVCOL_SPC_SMPTE170M && out->color_range == AVCOL_RANGE_MPEG);
    }
}

/// A decoder's surface is read-only and scarce, and overlay_cuda writes into a frame only if nobody else holds it.
TEST(frames_are_neither_written_nor_hoarded)
{
    static const Subject passing[] = {
        {"framediff_cuda=output=source", 1},
        {"framediff_cuda=ref=held:output=source", 1},
        {"framediff_cuda=ref=held", 1, 1},
        {"framediff_cuda=enable=0", 1, 1},
    };

    for (int n = 0; n < nb_subjects + FF_ARRAY_ELEMS(passing); n++) {
        const Subject *s       = n < FF_ARRAY_ELEMS(passing) ? &passing[n] : &subjects[n - FF_ARRAY_ELEMS(passing)];
        const AVFrame *picture = noise_picture(AV_PIX_FMT_NV12, 20, 12);
        AVFrame *surface[3]    = {upload_plainly(picture), upload_plainly(picture), upload_plainly(picture)};
        Graph *g               = open_graph(s->filter, surface[0], s->inputs > 1 ? picture : NULL);
        int error;

        g->keep_on_device = 1;
        for (int i = 0, seen = 0; i < 3; i++) {
            send_frame(g, 0, surface[i]);
            if (s->inputs > 1)
                send_frame(g, 1, picture);
            // A batch with a delay starts after the first frame, which leaves at once.
            CHECK(g->count ==
                  (strstr(s->filter, "batch=2") ? s->delay + (i + 1 - s->delay) / 2 * 2 : FFMAX(i + 1 - s->delay, 0)));
            for (; seen < g->count; seen++) {
                AVFrame *out = g->out[seen];

                CHECK(av_buffer_get_ref_count(out->buf[0]) == 1 + (out->data[0] == surface[seen]->data[0]));
                av_frame_unref(out);
            }
            CHECK(av_buffer_get_ref_count(surface[i]->buf[0]) <= 1 + s->has_memory);
            for (int old = 0; old < i - (i == 1 && strstr(s->filter, "model:batch")); old++) // its work may be queued
                CHECK(av_buffer_get_ref_count(surface[old]->buf[0]) == 1);
            check_near(download(surface[i], &error), picture, 0);
        }
        release();
    }
}

TEST(odd_heights_survive_transfers)
{
    for (const enum AVPixelFormat *format = cuda_formats(); *format != AV_PIX_FMT_NONE; format++) {
        const AVFrame *picture = noise_picture(*format, 270, 33);
        int error;

        CHECK(depth_of(picture) != 32); // floats are not advertised
        check_near(download(upload_plainly(picture), &error), picture, 0);
    }
}

TEST(sizes_past_the_limit_are_refused)
{
    FOR_SUBJECTS(s) {
        const AVFrame *in =
            (s - subjects) & 1 ? new_picture(AV_PIX_FMT_NV12, 16385, 2) : new_picture(AV_PIX_FMT_NV12, 2, 16385);

        check_refused(s->filter, in, s->inputs > 1 ? in : NULL, "limit of 1 to 16384");
        release();
    }
}

/// A picture that repeats every 64 pixels.
static AVFrame *tiled(const AVFrame *tile, int width, int height)
{
    AVFrame *f = new_picture(tile->format, width, height);

    for (int plane = 0; plane < 2; plane++)
        for (int y = 0; y < height >> plane; y++)
            for (int x = 0; x < width; x += 64)
                memcpy(f->data[plane] + (ptrdiff_t)y * f->linesize[plane] + x,
                       tile->data[plane] + y % (64 >> plane) * tile->linesize[plane], 64);
    return f;
}

/// A corner of the largest picture that FFmpeg allocates must equal that of a small one with the same pattern.
TEST(largest_pictures)
{
    static const Subject cases[] = {
        {"boxblur_cuda=9:2", 1},
        {"framediff_cuda=ref=input:output=mask:threshold=230", 2},
        {"rgb2lab_cuda,lab2rgb_cuda=format=nv12", 1},
        {"deltae_cuda=output=heatmap:heat_max=99", 2},
        {"dither_cuda=cga:dither=knoll", 1},
        {"dither_cuda=depth=3", 1},
        {"dither_cuda=web:dither=bayer", 1},
        {"dither_cuda=web", 1},
        {"palettegen_cuda=max_colors=2", 1},
    };

    need_gpu("the largest pictures are too slow on the test driver");
    for (const Subject *s = cases; s < cases + FF_ARRAY_ELEMS(cases); s++) {
        const AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 64, 64), *b = noise_picture(AV_PIX_FMT_NV12, 64, 64);
        const AVFrame *small = run_pair(s->filter, tiled(a, 256, 256), s->inputs > 1 ? tiled(b, 256, 256) : NULL);
        const AVFrame *large = run_pair(s->filter, upload_plainly(tiled(a, 16384, 16128)),
                                        s->inputs > 1 ? upload_plainly(tiled(b, 16384, 16128)) : NULL);
        const int diffuses = !strcmp(s->filter, "dither_cuda=web"), is_palette = small->width == 16;

        FOR_SAMPLES(small) {
            const int dx = width_of(large, c) - width_of(small, c), dy = height_of(large, c) - height_of(small, c);

            if (diffuses ? x + y < 60 : is_palette || (x > 100 && y > 100))
                CHECK(fabs(get(large, c, x + dx * !diffuses, y + dy * !diffuses) - get(small, c, x, y)) <= is_palette);
        }
        release();
    }
}

/// FFmpeg makes no pool or link of 16384x16384, but a caller's own frames can grow that large in mid-stream.
static AVFrame *largest_frame(int byte)
{
    const size_t pitch               = 2 * 16384;
    AVFrame *f                       = upload_plainly(new_picture(AV_PIX_FMT_P016, 2, 2)),
            *memory                  = upload_plainly(new_picture(AV_PIX_FMT_YUV444P16, 16384, 8192));
    const AVCUDADeviceContext *hwctx = test_hwctx();
    CUcontext popped;

    CHECK(!hwctx->internal->cuda_dl->cuCtxPushCurrent(hwctx->cuda_ctx));
    CHECK(!hwctx->internal->cuda_dl->cuMemsetD8Async((CUdeviceptr)memory->data[0], byte, pitch * 3 * 8192,
                                                     hwctx->stream));
    CHECK(!hwctx->internal->cuda_dl->cuCtxPopCurrent(&popped));
    f->width = f->height = 16384;
    f->linesize[0] = f->linesize[1] = pitch;
    f->data[0]                      = memory->data[0];
    f->data[1]                      = memory->data[2];
    return f;
}

TEST(largest_figures)
{
    const AVFrame *small = new_picture(AV_PIX_FMT_P016, 2, 2), *white, *black;
    Graph *g;

    need_gpu("the largest pictures are too slow on the test driver");
    white = largest_frame(0xff);
    black = largest_frame(0);
    g     = open_graph(
            "[b]split[c][d];[a][c]framediff_cuda=ref=input:output=source:dilate=32[e];[e][d]deltae_cuda=formula=cie76",
            small, small);
    g->keep_on_device = 1;
    send_frame(g, 0, white);
    send_frame(g, 1, black);
    CHECK(end_graph(g)->count == 1);
    CHECK(number(g->out[0], "framediff_cuda.mafd") == 99.998 && number(g->out[0], "framediff_cuda.changed") == 1);
    CHECK(!strcmp(metadata(g->out[0], "framediff_cuda.regions"), "0,0,16383,16383"));
    CHECK(number(g->out[0], "deltae_cuda.max") > 100 &&
          number(g->out[0], "deltae_cuda.max") - number(g->out[0], "deltae_cuda.mean") < 1e-4);
}
