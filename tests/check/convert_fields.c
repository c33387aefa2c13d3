/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda on interlaced frames.
 */

#include <math.h>

#include "graph.h"

#define FRAMES 3

/// The rows of one field are the first picture's, and those of the other the second's.
static AVFrame *woven(const AVFrame *first, const AVFrame *second, int top_first)
{
    AVFrame *f = copy_picture(first);

    FOR_SAMPLES(f)
        if (y % 2 == top_first)
            put(f, c, x, y, get(second, c, x, y));
    f->flags |= AV_FRAME_FLAG_INTERLACED | (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
    return f;
}

static AVFrame *bar_at(enum AVPixelFormat format, int left)
{
    AVFrame *f = new_picture(format, 80, 16);

    FOR_SAMPLES(f)
        put(f, c, x, y, (x << log2_w(f, c)) / 8 == left ? max_of(f) : max_of(f) / 4);
    return f;
}

TEST(convert_leaves_no_combs)
{
    for (int n = rounds(12); n--; release()) {
        const enum AVPixelFormat format = any_format(0);
        AVFrame *clip[FRAMES + 1]       = {0};
        const Graph *g;

        for (int i = 0; i < FRAMES; i++)
            clip[i] = woven(bar_at(format, 2 * i), bar_at(format, 2 * i + 1), n & 1);
        g = run_clips("convert_cuda=deinterlace=1", clip, NULL);
        for (int i = 0; i < FRAMES; i++) {
            CHECK(!(g->out[i]->flags & AV_FRAME_FLAG_INTERLACED));
            check_near(g->out[i], bar_at(format, 2 * i), 0);
        }
    }
}

TEST(convert_keeps_the_detail_of_still_fields)
{
    for (int n = rounds(12); n--; release()) {
        AVFrame *picture = any_picture(0, 70, 20), *in = woven(picture, picture, n & 1);

        check_near(run_clips("convert_cuda=deinterlace=1", CLIP(in, in), NULL)->out[1], picture, 0);
    }
}

TEST(convert_deinterlaces_where_fields_cannot_stay)
{
    static const struct {
        const char *options;
        int is_progressive;
    } cases[] = {
        {"format=yuv420p", 0}, {"40:16", 0},     {"crop=40x8+0+4", 0}, {"crop=40x8+0+2", 1},
        {"40:8", 1},           {"rotate=90", 1}, {"rotate=180", 1},    {"format=bgra", 1},
    };

    for (int n = 0; n < FF_ARRAY_ELEMS(cases); n++, release()) {
        AVFrame *in        = woven(bar_at(AV_PIX_FMT_NV12, 1), bar_at(AV_PIX_FMT_NV12, 2), 1);
        const char *filter = text("convert_cuda=%s", cases[n].options);
        const AVFrame *out = run(filter, in);

        describe(filter);
        CHECK(!!(out->flags & AV_FRAME_FLAG_INTERLACED) != cases[n].is_progressive);
        check_near(out, run(text("%s:deinterlace=%d", filter, cases[n].is_progressive), in), 0);
        CHECK(run(text("%s:deinterlace=0", filter), in)->flags & AV_FRAME_FLAG_INTERLACED);
    }
}
