/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda's batch option changes when frames come out, and nothing else.
 */

#include <string.h>

#include "graph.h"
#include "palettes.h"

#define FRAMES 21

/// Scenes of a few frames, which differ in brightness, tags and sometimes size.
static AVFrame *const *random_scenes(int frames)
{
    AVFrame **clip = scratch(frames + 1, sizeof(AVFrame *));
    int width = 0, height = 0, level = 0;

    for (int i = 0; i < frames; i++) {
        if (!i || !random_in(0, 9)) {
            width  = random_in(1, 12);
            height = ONE_OF(3, 33, 66);
        }
        if (!random_in(0, 4))
            level = random_in(0, 200);
        clip[i] = new_picture(AV_PIX_FMT_NV12, width, height);
        FOR_SAMPLES(clip[i])
            put(clip[i], c, x, y, (c ? 100 : level) + random_in(0, 55));
        random_tags(clip[i]);
    }
    return clip;
}

TEST(dither_batches_as_single_frames)
{
    static const char *const uses[] = {
        "pico8",         "pico8:enable='mod(n,7)-5'",       "max_colors=4", "max_colors=4:format=pal8",
        "palette=input", "palette=input:new=1:format=pal8",
    };

    for (int n = rounds(24); n--;) {
        const char *filter   = text("dither_cuda=%s:dither=%d", uses[n % FF_ARRAY_ELEMS(uses)], random_in(2, 8));
        AVFrame *const *clip = random_scenes(random_in(1, FRAMES));
        AVFrame *palettes[FRAMES + 4] = {0};
        AVFrame *const *second        = strstr(filter, "input") ? palettes : NULL;

        for (int i = ONE_OF(1, 3, FRAMES + 3); i--;) // the palettes end before the clip, or after it
            palettes[i] = random_palette(5);
        check_same_output(run_clips(text("%s:batch=%d", filter, ONE_OF(2, 3, 16)), clip, second),
                          run_clips(filter, clip, second));
        release();
    }
}

TEST(dither_batches_follow_commands)
{
    static const char *const commands[][2] = {{"palette", "auto"},    {"new", "1"},         {"new", "0"},
                                              {"strength", "0.5"},    {"palette", "gray4"}, {"dither", "bayer"},
                                              {"dither", "atkinson"}, {"dither", "knoll"}};
    const AVFrame *like                    = new_picture(AV_PIX_FMT_NV12, 6, 4);
    Graph *g[2] = {open_graph("dither_cuda=cga:batch=4", like, NULL), open_graph("dither_cuda=cga", like, NULL)};

    for (int n = 0; n < 3 * FF_ARRAY_ELEMS(commands); n++) {
        const AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 6, 4);

        for (int i = 0; i < 2; i++) {
            CHECK(n % 3 < 2 || send_command(g[i], commands[n / 3][0], commands[n / 3][1]) >= 0);
            send_frame(g[i], 0, in);
        }
    }
    check_same_output(end_graph(g[0]), end_graph(g[1]));
}

TEST(dither_batches_hold_frames_no_longer_than_asked)
{
    AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 6, 4);
    Graph *g    = open_graph("dither_cuda=cga:batch=3", in, NULL);

    for (int sent = 1; sent <= 7; sent++) {
        send_frame(g, 0, in);
        CHECK(g->count == sent / 3 * 3);
    }
    close_graph(g); // with a frame held, which must not leak
    CHECK(logged("Dropping 1 frames") == 1);
    check_refused("dither_cuda=batch=2:diff_mode=rectangle", in, NULL, "Leave out batch or diff_mode");
}

/// The clip ends while framesync still has its last frame, waiting for a palette.
TEST(dither_batches_wait_for_late_palettes)
{
    AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 6, 4), *palette = random_palette(5);
    Graph *g = open_graph("dither_cuda=palette=input:batch=8", in, palette);

    for (int n = 0; n < 3; n++)
        send_frame(g, 0, in);
    send_frame(g, 0, NULL);
    for (int n = 0; n < 3; n++)
        send_frame(g, 1, palette);
    check_same_output(g, run_clips("dither_cuda=palette=input", CLIP(in, in, in), CLIP(palette)));
}
