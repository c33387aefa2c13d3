/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's batch option changes when frames come out, and nothing else.
 */

#include "graph.h"
#include "upload.h"

#define FRAMES 70

/// Shots that freeze, creep by less than the noise, and are crossed by something.
static AVFrame *const *random_film(enum AVPixelFormat format)
{
    AVFrame **clip = scratch(FRAMES + 1, sizeof(AVFrame *));

    for (int n = 0, activity = 0; n < FRAMES; n++) {
        const int is_cut = !n || !random_in(0, 30), keeps_size = n && random_in(0, 3);
        AVFrame *f = clip[n] = is_cut ? noise_picture(format, keeps_size ? clip[n - 1]->width : random_in(5, 60),
                                                      keeps_size ? clip[n - 1]->height : random_in(5, 40))
                                      : copy_picture(clip[n - 1]);

        activity = random_in(0, 3) ? activity : random_in(0, 2);
        FOR_SAMPLES(f) {
            if (activity == 1 && !random_in(0, 7))
                put(f, c, x, y, FFMIN(get(f, c, x, y) + (max_of(f) + 1) / 256.0, max_of(f)));
            if (activity == 2 && x / 4 == n % 8 && y < 6)
                put(f, c, x, y, random_in(0, max_of(f)));
        }
    }
    return clip;
}

static int count_key(const Graph *g, const char *key)
{
    int count = 0;

    for (int i = 0; i < g->count; i++)
        count += !!metadata(g->out[i], text("framediff_cuda.%s", key));
    return count;
}

TEST(framediff_batches_as_single_frames)
{
    static const char *const uses[] = {
        "output=diff",
        "ref=model:relearn=0.1",
        "output=source:drop=1:ignore=3x3+1+1",
        "output=source:transitions=1:enable='mod(n,23)-5'",
        "ref=model:output=overlay:min_duration=0",
        "ref=model:output=source:erode=1:ignore=3x3+1+1",
        "ref=held:output=mask",
    };
    int freezes = 0, cuts = 0;

    for (int n = rounds(14); n--;) {
        const char *filter   = text("boxblur_cuda=0,framediff_cuda=%s:duration=0.05", uses[n % FF_ARRAY_ELEMS(uses)]);
        AVFrame *const *clip = random_film(any_format(0));
        const Graph *single  = run_clips(filter, clip, NULL);

        check_same_output(run_clips(text("%s:batch=%d", filter, ONE_OF(2, 5, 16)), clip, NULL), single);
        freezes += count_key(single, "freeze_end");
        cuts += count_key(single, "cut");
        release();
    }
    CHECKF(freezes && cuts, "%d freezes and %d cuts", freezes, cuts);
}

/// Nothing is freed meanwhile, which would make the device catch up.
TEST(framediff_batches_share_no_memory_with_their_neighbours)
{
    static const char *const filters[] = {"boxblur_cuda=1,framediff_cuda=output=mask",
                                          "boxblur_cuda=1,framediff_cuda=output=source",
                                          "framediff_cuda=output=source"};
    AVFrame *clip[15]                  = {0};

    for (int i = 0; i < FF_ARRAY_ELEMS(filters); i++) {
        for (int n = 0; n < FF_ARRAY_ELEMS(clip) - 1; n++) {
            clip[n]            = upload_plainly(noise_picture(AV_PIX_FMT_NV12, 40, 30));
            clip[n]->crop_left = 2 * (i == 2); // so that they are staged
        }
        check_same_output(run_clips(text("%s:cut_ratio=0:batch=4,boxblur_cuda=1", filters[i]), clip, NULL),
                          run_clips(text("%s:cut_ratio=0,boxblur_cuda=1", filters[i]), clip, NULL));
    }
}

/// A batch here is longer than the model's patience.
TEST(framediff_batches_end_where_the_model_starts_again)
{
    AVFrame *scenes[2]        = {flat_picture(AV_PIX_FMT_NV12, 40, 30, 120), noise_picture(AV_PIX_FMT_NV12, 40, 30)};
    AVFrame *clip[FRAMES + 1] = {0};
    const Graph *single;

    for (int n = 0; n < FRAMES; n++)
        clip[n] = scenes[n > 7];
    single = run_clips("setpts=4*PTS,framediff_cuda=ref=model", clip, NULL);
    CHECK(count_key(single, "relearned"));
    check_same_output(run_clips("setpts=4*PTS,framediff_cuda=ref=model:batch=16", clip, NULL), single);
}

TEST(framediff_batches_follow_commands)
{
    static const char *const commands[][2] = {{"noise", "0.1"}, {"ignore", "4x4+0+0"}, {"noise", "0"}, {"drop", "1"}};
    AVFrame *const *clip                   = random_film(AV_PIX_FMT_NV12);
    Graph *g[2]                            = {open_graph("framediff_cuda=d=0.05:batch=16", *clip, NULL),
                                              open_graph("framediff_cuda=d=0.05", *clip, NULL)};

    for (int i = 0; i < 2; i++) {
        for (int n = 0; n < FRAMES; n++) {
            CHECK(n % 15 < 14 || send_command(g[i], commands[n / 15][0], commands[n / 15][1]) >= 0);
            send_frame(g[i], 0, clip[n]);
        }
    }
    check_same_output(end_graph(g[0]), end_graph(g[1]));
}

TEST(framediff_batches_hold_frames_no_longer_than_asked)
{
    const AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 6, 4);
    Graph *g          = open_graph("framediff_cuda=batch=3", in, NULL);

    for (int after_first = 0; after_first <= 7; after_first++) {
        send_frame(g, 0, in);
        CHECK(g->count == 1 + after_first / 3 * 3);
    }
    CHECK(end_graph(g)->count == 8);
}
