/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Streams that change, end early or lack timestamps; the timeline and commands.
 */

#include <pthread.h>
#include <string.h>

#include "libavutil/display.h"

#include "subjects.h"

TEST(stream_changes_without_a_rebuild)
{
    FOR_SUBJECTS(s) {
        AVFrame *clip[7] = {0}, *other[7] = {0};
        const Graph *g;

        for (int i = 0; i < 6; i++) {
            // The size changes, then the format, then only the tags.
            clip[i] = noise_picture(i < 2   ? AV_PIX_FMT_NV12
                                    : i < 3 ? AV_PIX_FMT_RGB32
                                            : AV_PIX_FMT_P010,
                                    i ? 37 : 12, i ? 9 : 20);
            other[i]            = noise_picture(clip[i]->format, clip[i]->width, clip[i]->height);
            clip[i]->colorspace = other[i]->colorspace = i == 2  ? AVCOL_SPC_RGB
                                                         : i < 4 ? AVCOL_SPC_BT709
                                                                 : AVCOL_SPC_BT2020_NCL;
            clip[i]->color_range = other[i]->color_range = i == 2 || i == 5 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        }
        g = run_clips(s->filter, clip, s->inputs > 1 ? other : NULL);
        CHECK(g->count == 6);
        for (int i = 0; i < (s->keeps_first_size ? 1 : s->has_memory ? 4 : 6); i++)
            check_same(g->out[i], run_pair(s->filter, clip[i], s->inputs > 1 ? other[i] : NULL));
        release();
    }
}

TEST(stream_of_no_frames)
{
    FOR_SUBJECTS(s) {
        const AVFrame *like = new_picture(AV_PIX_FMT_NV12, 16, 16);
        const Graph *g      = end_graph(open_graph(s->filter, like, s->inputs > 1 ? like : NULL));

        CHECK(g->error >= 0 && !g->count);
    }
    CHECK(!end_graph(open_graph("palettegen_cuda", new_picture(AV_PIX_FMT_NV12, 16, 16), NULL))->count);
}

TEST(stream_without_timestamps)
{
    FOR_SUBJECTS(s) {
        AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 18, 10), *b = noise_picture(AV_PIX_FMT_NV12, 18, 10);
        const Graph *timed = run_clips(s->filter, CLIP(a, b, a), s->inputs > 1 ? CLIP(b, a, a) : NULL);
        Graph *g           = open_graph(s->filter, a, s->inputs > 1 ? a : NULL);

        g->own_timestamps = 1;
        for (int i = 0; i < 3; i++) {
            send_frame(g, 0, i == 1 ? b : a);
            if (s->inputs > 1)
                send_frame(g, 1, i ? a : b);
        }
        CHECK(end_graph(g)->error >= 0 && g->count == 3);
        for (int i = 0; i < 3; i++) {
            CHECK(g->out[i]->pts == AV_NOPTS_VALUE);
            check_same(g->out[i], timed->out[i]);
        }
        release();
    }
}

TEST(stream_keeps_frame_properties)
{
    FOR_SUBJECTS(s) {
        AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 18, 10);
        const AVFrame *out;

        if (strstr(s->filter, "palettegen") || s->keeps_first_size)
            continue;
        in->sample_aspect_ratio = (AVRational){4, 3};
        CHECK(av_dict_set(&in->metadata, "lavfi.mine", "7", 0) >= 0 &&
              av_frame_new_side_data(in, AV_FRAME_DATA_A53_CC, 3));
        out = run_pair(s->filter, in, s->inputs > 1 ? in : NULL);
        CHECK(out->width == 18 && out->height == 10 && out->duration == 1);
        CHECK(out->sample_aspect_ratio.num == 4 && number(out, "mine") == 7 &&
              av_frame_get_side_data(out, AV_FRAME_DATA_A53_CC));
        release();
    }
}

/// The picture in a border of noise, which its crop fields leave out.
static AVFrame *framed(const AVFrame *picture, int left, int top)
{
    AVFrame *f = noise_picture(picture->format, left + picture->width + 6, top + picture->height + 4);

    FOR_SAMPLES(picture)
        put(f, c, x + (left >> log2_w(f, c)), y + (top >> log2_h(f, c)), get(picture, c, x, y));
    f->crop_left   = left;
    f->crop_top    = top;
    f->crop_right  = 6;
    f->crop_bottom = 4;
    return f;
}

static void check_cropped(const char *filter, int inputs, int left, int top)
{
    AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 18, 10), *b = noise_picture(AV_PIX_FMT_NV12, 18, 10);
    const Graph *right = run_clips(filter, CLIP(a, b), inputs > 1 ? CLIP(b) : NULL);
    Graph *g           = open_graph(filter, a, inputs > 1 ? a : NULL);

    if (inputs > 1) // this one serves twice, and is cropped once
        send_frame(g, 1, framed(b, top, left));
    send_frame(g, 0, framed(a, left, top));
    send_frame(g, 0, framed(b, left, top));
    CHECK(end_graph(g)->error >= 0 && g->count == right->count);
    for (int i = 0; i < g->count; i++) {
        const AVDictionaryEntry *key = NULL;
        const AVFrame *out           = g->out[i];

        check_same(out, right->out[i]);
        CHECK(!out->crop_left && !out->crop_top && !out->crop_right && !out->crop_bottom);
        while ((key = av_dict_iterate(right->out[i]->metadata, key)))
            CHECK(!strcmp(metadata(out, key->key + strlen("lavfi.")), key->value));
    }
    release();
}

TEST(stream_with_crop_fields)
{
    const AVFrame *out;
    AVFrame *in;

    FOR_SUBJECTS(s)
        check_cropped(s->filter, s->inputs, ONE_OF(2, 16), ONE_OF(0, 6));
    for (int i = 0; i < 3; i++) {
        check_cropped("deltae_cuda,framediff_cuda=output=source,boxblur_cuda=1", 2, 2 * i, 4 * (i / 2));
        check_cropped("palettegen_cuda", 1, 2 * i, 2 * i);
    }
    // The link has the uncropped size here, as it has after a decoder.
    in  = noise_picture(AV_PIX_FMT_P010, 18, 10);
    out = run("boxblur_cuda=1", framed(in, 4, 2));
    check_same(out, run("boxblur_cuda=1", in));
    in->crop_left = 18;
    check_refused("boxblur_cuda=1", in, NULL, "leaves nothing");
}

TEST(software_output_warns_once_of_what_it_loses)
{
    static const char *const messages[] = {"rotation metadata", "not square", "is HDR"};

    for (int n = 0; n < 3; n++) {
        AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 8, 8);

        run("dither_cuda=mono:format=pal8", in);
        if (n == 0)
            av_display_rotation_set((int32_t *)av_frame_new_side_data(in, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data, 90);
        in->sample_aspect_ratio = (AVRational){n == 1 ? 4 : 3, 3};
        in->color_trc           = n == 2 ? AVCOL_TRC_ARIB_STD_B67 : AVCOL_TRC_BT709;
        run("dither_cuda=mono", in);
        CHECK(!logged("convert_cuda"));
        run_clips("dither_cuda=mono:format=pal8", CLIP(in, in), NULL);
        CHECK(logged(messages[n]) == 1 && logged("convert_cuda") == 1);
        run("palettegen_cuda", in);
        CHECK(logged("convert_cuda") == 1 + (n == 2));
        release();
    }
}

/// MP4 holds the times of 29.97 frames/s exactly, Matroska rounds them to 1 ms, and QuickTime to 1/600 s.
TEST(second_input_with_rounded_times)
{
    static const char *const times[] = {"settb=1/30000,setpts=N*1001", "settb=1/1000,setpts=round(N*1001/30)",
                                        "settb=1/600,setpts=round(N*1001/50)"};
    static const char *const ends[]  = {"repeat", "pass", "endall"};
    AVFrame *clip[7]                 = {0};

    for (int i = 0; i < 6; i++)
        clip[i] = noise_picture(AV_PIX_FMT_NV12, 8, 2);
    for (int n = 0; n < 27; n++) {
        const int end = n / 9, shared = 4 + n % 2;
        const Graph *g = run_clips(text("[a]%s[c];[b]%s,trim=end_frame=%d[d];[c][d]deltae_cuda=eof_action=%s",
                                        times[n % 3], times[n / 3 % 3], shared, ends[end]),
                                   clip, clip);

        CHECK(g->count == (end == 2 ? shared : 6));
        for (int i = 0; i < g->count; i++)
            CHECK(i >= shared && end == 1 ? !metadata(g->out[i], "deltae_cuda.max")
                                          : (number(g->out[i], "deltae_cuda.max") > 0) == (i >= shared));
    }
}

TEST(second_input_late_short_or_empty)
{
    static const char *const filters[][2] = {{"framediff_cuda=ref=input:output=source", "framediff_cuda.mafd"},
                                             {"deltae_cuda=formula=cie76", "deltae_cuda.mean"}};
    AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 16, 8), *b = noise_picture(AV_PIX_FMT_NV12, 16, 8);
    Graph *g;

    for (int i = 0; i < 2; i++) {
        const char *filter = filters[i][0], *key = filters[i][1];

        g = run_clips(text("[a]null[c];[b]setpts=PTS+1[d];[c][d]%s", filter), CLIP(a, a, a), CLIP(b));
        CHECK(g->count == 3 && !av_dict_count(g->out[0]->metadata) && number(g->out[1], key) > 1 &&
              number(g->out[2], key) > 1);
        g = run_clips(text("%s:eof_action=pass", filter), CLIP(a, a), CLIP(b));
        CHECK(g->count == 2 && number(g->out[0], key) > 1 && !av_dict_count(g->out[1]->metadata));
        CHECK(run_clips(text("%s:shortest=1", filter), CLIP(a, a, a), CLIP(b))->count == 1);
        g = open_graph(filter, a, b);
        send_frame(g, 0, a);
        CHECK(end_graph(g)->error < 0 && !g->count && logged("reference input ended without a frame") == i + 1);
    }
    g = run_clips("[a]null[c];[b]setpts=PTS+5[d];[c][d]dither_cuda=palette=input:format=pal8", CLIP(a, a),
                  CLIP(flat_picture(AV_PIX_FMT_RGB32, 1, 1, 255)));
    CHECK(g->count == 2 && get_argb(g->out[0], 3, 3) == 0xffffffff);
}

TEST(second_input_with_a_finer_time_base)
{
    AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 16, 8), *b = noise_picture(AV_PIX_FMT_NV12, 16, 8);
    const Graph *g =
        run_clips("[a]null[c];[b]settb=1/50,setpts=N[d];[c][d]deltae_cuda", CLIP(a, a, a), CLIP(a, b, a, b, a, b));

    CHECK(g->count == 3);
    for (int i = 0; i < 3; i++)
        CHECK(g->out[i]->pts == i && number(g->out[i], "deltae_cuda.max") == 0);
}

TEST(metadata_is_never_stale)
{
    AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 16, 8);
    Graph *g   = open_graph("dither_cuda=max_colors=4", a, NULL);

    send_frame(g, 0, a);
    CHECK(send_command(g, "strength", "0.5") >= 0);
    send_frame(g, 0, a);
    CHECK(metadata(g->out[0], "dither_cuda.new_palette") && !metadata(g->out[1], "dither_cuda.new_palette"));
    CHECK(!metadata(run("dither_cuda=max_colors=4,dither_cuda=mono", a), "dither_cuda.new_palette"));
    g = run_clips("split=3[a][b][c];[a][b]deltae_cuda[d];[c]setpts=PTS+1[e];[d][e]deltae_cuda", CLIP(a, a), NULL);
    CHECK(!metadata(g->out[0], "deltae_cuda.mean") && metadata(g->out[1], "deltae_cuda.mean"));
    g = run_clips("framediff_cuda=d=0.04:enable=n-2", CLIP(a, a, a), NULL);
    CHECK(number(g->out[1], "framediff_cuda.freeze_start") == 0 &&
          number(g->out[2], "framediff_cuda.freeze_end") == 0.08);
}

TEST(timeline)
{
    FOR_SUBJECTS(s) {
        AVFrame *a = noise_picture(AV_PIX_FMT_YUV420P, 19, 11), *b = noise_picture(AV_PIX_FMT_YUV420P, 19, 11);
        const char *filter = text("%s:enable='not(between(n,1,2))'", s->filter);
        const Graph *g;

        if (s->changes_format || s->keeps_first_size) {
            check_refused(filter, a, s->inputs > 1 ? b : NULL,
                          strstr(filter, "palettegen") || s->keeps_first_size ? "not supported" : "enable= needs");
            continue;
        }
        g = run_clips(filter, CLIP(b, a, b, a), s->inputs > 1 ? CLIP(b, b, b, b) : NULL);
        check_same(g->out[1], a);
        check_same(g->out[2], b);
        check_same(g->out[3], run_clips(s->filter, CLIP(b, a), s->inputs > 1 ? CLIP(b, b) : NULL)->out[1]);
        release();
    }
}

TEST(commands)
{
    static const struct {
        const char *filter, *option, *good, *bad;
    } cases[] = {
        {"boxblur_row_cuda=lp=1", "lr", "w/8", "-3"},
        {"boxblur_cuda=w=8", "x", "iw/2", "1+"},
        {"boxblur_cuda=lr=1", "luma_power", "3", "99"},
        {"framediff_cuda=output=mask:dilate=0", "threshold", "90", "300"},
        {"framediff_cuda=dilate=0", "ignore", "6x6+2+2", "6x6"},
        {"rgb2lab_cuda=trc=srgb", "white", "d65", "d75"},
        {"dither_cuda=palette=mono", "palette", "cga", "input"},
        {"dither_cuda=cga", "palette", "red|blue", "red|blu"},
        {"dither_cuda=cga", "dither", "knoll", "42"},
        {"dither_cuda=depth=3", "dither", "bayer", "sierra2"},
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 32, 12), *b = noise_picture(AV_PIX_FMT_NV12, 32, 12);
        const char *filter = cases[i].filter;
        Graph *g           = open_graph(filter, a, NULL);

        send_frame(g, 0, a);
        CHECK(send_command(g, cases[i].option, cases[i].bad) < 0 && send_command(g, "format", "bgr0") < 0);
        send_frame(g, 0, b);
        CHECK(send_command(g, cases[i].option, cases[i].good) >= 0 &&
              send_command(g, cases[i].option, cases[i].bad) < 0);
        send_frame(g, 0, a);
        CHECK(g->count == 3);
        check_same(g->out[1], run_clips(filter, CLIP(a, b), NULL)->out[1]);
        check_same(g->out[2],
                   run_clips(text("%s:%s=%s", filter, cases[i].option, cases[i].good), CLIP(b, a), NULL)->out[1]);
        release();
    }
}

typedef struct Job {
    AVFrame *in;
    const AVFrame *expected[FF_ARRAY_ELEMS(subjects)];
} Job;

static void *run_job(void *opaque)
{
    const Job *job = opaque;

    FOR_SUBJECTS(s)
        check_same(run_pair(s->filter, job->in, s->inputs > 1 ? job->in : NULL), job->expected[s - subjects]);
    release();
    return NULL;
}

/// The input is a CUDA frame, so both threads share its device and stream.
TEST(two_graphs_in_two_threads)
{
    pthread_t threads[2];
    Job jobs[2];

    for (int i = 0; i < 2; i++) {
        jobs[i].in = upload_plainly(noise_picture(AV_PIX_FMT_NV12, 40, 36 + i));
        FOR_SUBJECTS(s)
            jobs[i].expected[s - subjects] = run_pair(s->filter, jobs[i].in, s->inputs > 1 ? jobs[i].in : NULL);
    }
    for (int i = 0; i < 2; i++)
        CHECK(!pthread_create(&threads[i], NULL, run_job, &jobs[i]));
    for (int i = 0; i < 2; i++)
        CHECK(!pthread_join(threads[i], NULL));
}
