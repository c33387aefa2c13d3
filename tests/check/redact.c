/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * redact_cuda against a model, pixel by pixel.
 */

#include <string.h>

#include "libavutil/detection_bbox.h"

#include "graph.h"

typedef struct Box {
    int x, y, w, h;
} Box;

static AVFrame *with_boxes(const AVFrame *picture, const Box *boxes, int count, int backwards)
{
    AVFrame *f                        = copy_picture(picture);
    const AVDetectionBBoxHeader *list = av_detection_bbox_create_side_data(f, count);

    for (int i = 0; i < count; i++)
        *av_get_detection_bbox(list, backwards ? count - 1 - i : i) =
            (AVDetectionBBox){boxes[i].x, boxes[i].y, boxes[i].w, boxes[i].h};
    return f;
}

static Box *random_boxes(const AVFrame *f, int count)
{
    Box *boxes = scratch(count, sizeof(*boxes));

    for (int i = 0; i < count; i++)
        boxes[i] = (Box){random_in(-9, f->width), random_in(-9, f->height), random_in(1, 1 + f->width / count),
                         random_in(1, 1 + f->height / 2)};
    return boxes;
}

/// Whether a box, grown by some pixels, touches the chroma sample that this sample belongs to.
static int is_covered(const AVFrame *f, const Box *boxes, int count, int grown, int c, int x, int y)
{
    const int w = 1 << log2_w(f, 1), h = 1 << log2_h(f, 1), left = x << log2_w(f, c) & -w, top = y << log2_h(f, c) & -h;

    for (const Box *b = boxes; b < boxes + count; b++)
        if (FFMAX(left, b->x - grown) < FFMIN(left + w, b->x + b->w + grown) &&
            FFMAX(top, b->y - grown) < FFMIN(top + h, b->y + b->h + grown) && b->x < f->width && b->y < f->height &&
            b->x + b->w > 0 && b->y + b->h > 0)
            return 1;
    return 0;
}

static double black(const AVFrame *f, int c)
{
    return c == 3 ? max_of(f) : is_rgb(f) ? 0 : (c ? 128 : 16) << (depth_of(f) - 8);
}

TEST(redact_fills_exactly_the_boxes)
{
    for (int n = rounds(40); n--; release()) {
        const AVFrame *in = any_picture(0, 300, 70);
        const int count = n % 10 ? random_in(1, 5) : 300, invert = n % 3 == 1;
        const Box *boxes = random_boxes(in, count);
        const AVFrame *out =
            run(text("redact_cuda=margin=0:hold=0:mode=fill:invert=%d", invert), with_boxes(in, boxes, count, 0));

        FOR_SAMPLES(out)
            CHECK(get(out, c, x, y) ==
                  (is_covered(in, boxes, count, 0, c, x, y) != invert ? black(in, c) : get(in, c, x, y)));
    }
}

/// An ellipse, a margin and a feather only ever hide more, and not without end.
TEST(redact_shapes_hold_the_whole_box)
{
    static const char *const options[] = {"margin=0:shape=ellipse", "margin=0:feather=5", "margin=0.2",
                                          "margin=0:feather=5:invert=1"};

    for (int n = 0; n < rounds(24); n++, release()) {
        const AVFrame *in  = noise_picture(any_format(0), 90, 70);
        const Box box      = {random_in(20, 30), random_in(15, 20), random_in(10, 30), random_in(10, 30)};
        const AVFrame *out = run(text("redact_cuda=mode=fill:%s", options[n % 4]), with_boxes(in, &box, 1, 0));
        int more           = 0;

        FOR_SAMPLES(out) {
            if (is_covered(in, &box, 1, 0, c, x, y) != (n % 4 == 3))
                CHECK(get(out, c, x, y) == black(in, c));
            else if (!is_covered(in, &box, 1, 9, c, x, y))
                CHECK(get(out, c, x, y) == get(in, c, x, y));
            else
                more += get(out, c, x, y) != get(in, c, x, y);
        }
        CHECK(more > box.w);
        if (n % 4 == 0) // the corner of the ellipse's own box
            CHECK(box.w < 25 || box.h < 25 || get(out, 0, box.x - 4, box.y - 4) == get(in, 0, box.x - 4, box.y - 4));
    }
}

static double cell_mean(const AVFrame *f, int c, int side, int column, int row)
{
    const int w = side >> log2_w(f, c), h = side >> log2_h(f, c);
    double sum = 0, count = 0;

    column = av_clip(column, 0, (f->width - 1) / side);
    row    = av_clip(row, 0, (f->height - 1) / side);
    for (int y = row * h; y < FFMIN((row + 1) * h, height_of(f, c)); y++)
        for (int x = column * w; x < FFMIN((column + 1) * w, width_of(f, c)); x++, count++)
            sum += get(f, c, x, y);
    return sum / count;
}

static double spline(double d) { return d < 0.5 ? 0.75 - d * d : (1.5 - d) * (1.5 - d) / 2; }

TEST(redact_draws_from_cells_that_follow_the_size)
{
    for (int n = 0; n < rounds(24); n++, release()) {
        const int side = 8 << n / 2 % 6, blurs = n & 1;
        const AVFrame *in  = side > 128 ? noise_picture(any_format(0), 384, 128) : any_picture(0, 300, 150);
        const AVFrame *out = run(blurs ? "redact_cuda" : "redact_cuda=mode=mosaic",
                                 with_boxes(in, &(Box){0, 0, 6 * side, 6 * side}, 1, 0));

        for (int tries = 0; tries < 30; tries++) {
            const int c = tries % components(in), x = random_in(0, FFMIN(in->width, 6 * side) - 1) >> log2_w(in, c),
                      y    = random_in(0, FFMIN(in->height, 6 * side) - 1) >> log2_h(in, c);
            const double u = (x + 0.5) / (side >> log2_w(in, c)), v = (y + 0.5) / (side >> log2_h(in, c));
            double expected = blurs ? 0 : cell_mean(in, c, side, u, v);

            for (int i = 0; blurs && i < 9; i++) {
                const int column = (int)u + i % 3 - 1, row = (int)v + i / 3 - 1;

                expected +=
                    spline(fabs(column + 0.5 - u)) * spline(fabs(row + 0.5 - v)) * cell_mean(in, c, side, column, row);
            }
            CHECKF(fabs(get(out, c, x, y) - expected) <= (blurs        ? 1 + max_of(in) * 0.005
                                                          : side > 128 ? 1
                                                                       : 0.5),
                   "%g, not %g", get(out, c, x, y), expected);
        }
    }
}

TEST(redact_in_any_order)
{
    for (int n = rounds(12); n--; release()) {
        const AVFrame *in  = noise_picture(any_format(0), 280, 130);
        const Box boxes[]  = {{10, 10, 200, 110}, {150, 60, 70, 60}, {140, 50, 30, 30}, *random_boxes(in, 1)};
        const char *filter = text("redact_cuda=mode=%d:shape=%d:feather=%d", n % 2, n / 2 % 2, n / 4 % 2 * 7);

        check_near(run(filter, with_boxes(in, boxes, 4, 1)), run(filter, with_boxes(in, boxes, 4, 0)), 0);
    }
}

TEST(redact_joins_polygons_masks_and_boxes)
{
    for (int n = rounds(16); n--; release()) {
        const AVFrame *in = noise_picture(any_format(0), 71, 41);
        const Box boxes[] = {*random_boxes(in, 1), {33, 5, 4, 3}, {random_in(0, 70), random_in(0, 40), 1, 1}};
        AVFrame *mask     = new_picture(any_format(0), 71, 41);
        const AVFrame *out;

        put(mask, 0, boxes[2].x, boxes[2].y, max_of(mask) >> 1);
        out = run_pair("redact_cuda=mask=1:carried=1:polygon=4x3+33+5:margin=0:mode=fill", with_boxes(in, boxes, 1, 0),
                       mask);
        FOR_SAMPLES(out)
            CHECK(get(out, c, x, y) == (is_covered(in, boxes, 3, 0, c, x, y) ? black(in, c) : get(in, c, x, y)));
    }
}

TEST(redact_holds_carried_boxes)
{
    AVFrame *in = flat_picture(AV_PIX_FMT_YUV444P, 16, 16, 200);
    const Graph *g =
        run_clips("redact_cuda=mode=fill:hold=2", CLIP(in, with_boxes(in, &(Box){4, 4, 4, 4}, 1, 0), in, in, in), NULL);

    for (int n = 0; n < 5; n++)
        CHECK(get(g->out[n], 0, 5, 5) == (n % 4 ? 16 : 200));
}

TEST(redact_covers_motion_past_max_regions)
{
    static const char *const limits[] = {"2", "0"};
    AVFrame *still = flat_picture(AV_PIX_FMT_YUV444P, 90, 30, 100), *moved = copy_picture(still);

    for (int i = 0; i < 8; i++)
        put(moved, 0, 5 + 10 * i, 3 + 3 * i, 250);
    for (int i = 0; i < 2; i++) {
        const Graph *g = run_clips(text("framediff_cuda=output=source:max_regions=%s,redact_cuda=mode=fill", limits[i]),
                                   CLIP(still, moved), NULL);

        FOR_PIXELS(moved)
            CHECK(get(g->out[1], 0, x, y) != 250);
        CHECK(get(g->out[1], 0, 89, 0) == 100);
    }
    check_refused("redact_cuda=polygon=4x4+90+0", still, NULL, "has no area in the picture");
}
