/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda against its definition.
 */

#include <string.h>

#include "graph.h"

typedef struct Settings {
    int planes, threshold, erode, dilate;
    int x, y, w, h; ///< ignored, if w is not 0; on whole chroma samples
} Settings;

typedef struct Box {
    int area, x1, y1, x2, y2, order;
} Box;

static int ignored(const AVFrame *f, const Settings *s, int c, int x, int y)
{
    x <<= log2_w(f, c);
    y <<= log2_h(f, c);
    return x >= s->x && x < s->x + s->w && y >= s->y && y < s->y + s->h;
}

/// The square maximum if sign is 1, the minimum if it is -1.
static AVFrame *extreme(AVFrame *in, int radius, int sign)
{
    for (int down = 0; down < 2; down++) {
        AVFrame *out = copy_picture(in);

        FOR_SAMPLES(in) {
            double best = -INFINITY;

            for (int d = -radius; d <= radius; d++)
                best = fmax(best, sign * get(in, c, av_clip(x + d * !down, 0, width_of(in, c) - 1),
                                             av_clip(y + d * down, 0, height_of(in, c) - 1)));
            put(out, c, x, y, sign * best);
        }
        in = out;
    }
    return in;
}

static double black(const AVFrame *f, int c)
{
    return c == 3 ? max_of(f) : is_chroma(f, c) ? (max_of(f) + 1) / 2.0 : 0;
}

/// With is_mask, thresholds before eroding, as the definition has it.
static AVFrame *model_samples(const AVFrame *a, const AVFrame *b, const Settings *s, int is_mask)
{
    AVFrame *d = copy_picture(a);

    FOR_SAMPLES(d) {
        const double difference = ignored(a, s, c, x, y) ? 0 : fabs(get(a, c, x, y) - get(b, c, x, y));

        put(d, c, x, y, is_mask ? difference * 255 > s->threshold * max_of(a) : difference);
    }
    d = extreme(extreme(d, s->erode, -1), s->dilate, 1);
    FOR_SAMPLES(d)
        put(d, c, x, y, !(s->planes >> c & 1) ? black(d, c) * !is_mask : ignored(a, s, c, x, y) ? 0 : get(d, c, x, y));
    return d;
}

static uint8_t *model_mask(const AVFrame *a, const AVFrame *b, const Settings *s)
{
    const AVFrame *d = model_samples(a, b, s, 1);
    uint8_t *mask    = scratch(a->width, a->height);

    FOR_PIXELS(a)
        for (int c = 0; c < components(a); c++)
            mask[y * a->width + x] |= get(d, c, x >> log2_w(d, c), y >> log2_h(d, c)) > 0;
    return mask;
}

static void grow(Box *box, int x, int y)
{
    *box = (Box){box->area + 1, FFMIN(box->x1, x), FFMIN(box->y1, y), FFMAX(box->x2, x), FFMAX(box->y2, y), box->order};
}

static Box flood(uint8_t *mask, int w, int h, int start, int *stack)
{
    Box box   = {0, w, h, 0, 0, start};
    int depth = 1;

    stack[0]    = start;
    mask[start] = 0;
    while (depth) {
        const int at = stack[--depth];

        grow(&box, at % w, at / w);
        for (int n = 0; n < 9; n++) {
            const int next = av_clip(at / w + n / 3 - 1, 0, h - 1) * w + av_clip(at % w + n % 3 - 1, 0, w - 1);

            if (mask[next])
                stack[depth++] = next;
            mask[next] = 0;
        }
    }
    return box;
}

static int larger_first(const void *p, const void *q)
{
    const Box *a = p, *b = q;

    return a->area != b->area ? b->area - a->area : a->order - b->order;
}

/// Uses the mask up.
static void check_regions(const AVFrame *out, uint8_t *mask, int max_regions, int min_area)
{
    const int size   = out->width * out->height;
    Box *boxes       = scratch(size, sizeof(*boxes));
    int *stack       = scratch(size, sizeof(*stack));
    const char *list = "";
    int count        = 0;

    for (int i = 0; i < size; i++)
        if (mask[i] && (boxes[count] = flood(mask, out->width, out->height, i, stack)).area >= min_area)
            count++;
    qsort(boxes, count, sizeof(*boxes), larger_first);
    count = FFMIN(count, max_regions);
    for (const Box *b = boxes; b < boxes + count; b++)
        list = text("%s|%d,%d,%d,%d", list, b->x1, b->y1, b->x2, b->y2);
    CHECK(number(out, "framediff_cuda.nb_regions") == count);
    CHECKF(count ? !strcmp(metadata(out, "framediff_cuda.regions"), list + 1)
                 : !metadata(out, "framediff_cuda.regions"),
           "the regions should be %s", list);
}

static void check_figures(const AVFrame *out, const AVFrame *a, const AVFrame *b, const Settings *s,
                          const uint8_t *mask)
{
    Box box    = {0, a->width, a->height};
    double sad = 0, samples = 0, pixels = 0;

    FOR_PIXELS(a) {
        if (mask[y * a->width + x])
            grow(&box, x, y);
        for (int c = 0; c < (is_rgb(a) ? components(a) : 1) && !ignored(a, s, 0, x, y); c++, samples++)
            sad += fabs(get(a, c, x, y) - get(b, c, x, y));
        pixels += !ignored(a, s, 0, x, y);
    }
    CHECK(fabs(number(out, "framediff_cuda.changed") - box.area / fmax(pixels, 1)) < 1e-9);
    CHECK(fabs(number(out, "framediff_cuda.mafd") - 100 * sad / fmax(samples, 1) / (max_of(a) + 1)) < 0.00051);
    CHECK(box.area ? number(out, "framediff_cuda.x1") == box.x1 && number(out, "framediff_cuda.y1") == box.y1 &&
                         number(out, "framediff_cuda.x2") == box.x2 && number(out, "framediff_cuda.y2") == box.y2
                   : !metadata(out, "framediff_cuda.x1"));
}

/// The picture with specks and blocks of other values.
static AVFrame *disturb(const AVFrame *in, int size)
{
    const AVFrame *other = noise_picture(in->format, in->width, in->height);
    AVFrame *out         = copy_picture(in);
    const int specks     = ONE_OF(3, 50, 2000);

    for (int n = random_in(0, 5); n--;) {
        const Settings block = {.x = random_in(-size / 2, in->width),
                                random_in(-size / 2, in->height),
                                random_in(1, size),
                                random_in(1, size)};

        FOR_SAMPLES(out)
            if (ignored(in, &block, c, x, y))
                put(out, c, x, y, (int)(get(in, c, x, y) + max_of(in) / 3.0 + get(other, c, x, y) / 3) & max_of(in));
    }
    FOR_SAMPLES(out)
        if (!random_in(0, specks))
            put(out, c, x, y, get(other, c, x, y));
    return out;
}

static void check_pair(AVFrame *a, int max_radius)
{
    Settings s = {random_in(0, 1) ? (is_rgb(a) ? 7 : 1) : random_in(1, 7) | random_in(0, 1) << 3,
                  ONE_OF(0, 25, 25, 100, 254, 255), ONE_OF(0, 0, random_in(0, max_radius)),
                  ONE_OF(1, random_in(0, max_radius), max_radius)};
    AVFrame *b        = disturb(a, 20 + 4 * s.erode);
    const int is_mask = random_in(0, 1), max_regions = ONE_OF(0, 3, 64), min_area = ONE_OF(1, 12),
              paired = random_in(0, 1);
    const char *filter;
    AVFrame *out, *expected;
    uint8_t *mask;

    if (!random_in(0, 2))
        s = (Settings){s.planes,
                       s.threshold,
                       s.erode,
                       s.dilate,
                       2 * random_in(-2, 20),
                       2 * random_in(-2, 10),
                       2 * random_in(1, 20),
                       2 * random_in(1, 9)};
    filter =
        text("framediff_cuda=ref=%s:output=%s:planes=%d:threshold=%d:erode=%d:dilate=%d:max_regions=%d:min_area=%d%s",
             paired ? "input" : "previous", is_mask ? "mask" : "diff", s.planes, s.threshold, s.erode, s.dilate,
             max_regions, min_area, s.w ? text(":ignore=%dx%d+%d+%d", s.w, s.h, s.x, s.y) : "");
    out      = paired ? run_pair(filter, a, b) : run_clips(filter, CLIP(b, a), NULL)->out[1];
    mask     = model_mask(a, b, &s);
    expected = is_mask ? copy_picture(a) : model_samples(a, b, &s, 0);
    if (is_mask)
        FOR_SAMPLES(a)
            put(expected, c, x, y, c < 3 && !is_chroma(a, c) && mask[y * a->width + x] ? max_of(a) : black(a, c));
    check_near(out, expected, 0);
    CHECK(out->color_range == AVCOL_RANGE_JPEG);
    check_figures(out, a, b, &s, mask);
    if (max_regions)
        check_regions(out, mask, max_regions, min_area);
    release();
}

TEST(framediff_small_radii)
{
    for (int n = rounds(150); n--;)
        check_pair(n & 1 ? any_picture(0, 520, 33) : any_picture(0, 130, 70), 3);
}

TEST(framediff_large_radii)
{
    for (int n = rounds(40); n--;)
        check_pair(n & 1 ? any_picture(0, 500, 26) : any_picture(0, 130, 100), 32);
}

/// A spiral is one region, though it crosses every word and block many times.
TEST(framediff_winding_region)
{
    AVFrame *before = new_picture(AV_PIX_FMT_NV12, 333, 333), *after = copy_picture(before);
    int at[2] = {0, 0};

    for (int leg = 0; leg < 330; leg++) {
        for (int n = 332 - FFMAX(leg - 1, 0) / 2 * 2; n--; at[leg & 1] += leg & 2 ? -1 : 1)
            put(after, 0, at[0], at[1], 255);
    }
    CHECK(!strcmp(
        metadata(run_pair("framediff_cuda=ref=input:dilate=0:output=source", after, before), "framediff_cuda.regions"),
        "0,0,332,332"));
}

/// Thin diagonals hold together only by their corners, which fall on every border of words and of blocks.
TEST(framediff_diagonal_regions)
{
    for (int n = 0; n < 16; n++) {
        AVFrame *before = new_picture(AV_PIX_FMT_NV12, 333, 100), *after = copy_picture(before);

        FOR_PIXELS(after)
            put(after, 0, x, y, (x + (n & 1 ? y : 7 * y)) % 8 == n / 2 ? 255 : 0);
        check_regions(
            run_pair("framediff_cuda=ref=input:dilate=0:output=source:max_regions=64:min_area=1", after, before),
            model_mask(after, before, &(Settings){1, 25}), 64, 1);
        release();
    }
}

TEST(framediff_overlay)
{
    for (int n = rounds(30); n--;) {
        AVFrame *a = any_picture(0, 70, 40), *b = disturb(a, 20), *expected = copy_picture(a);
        const uint8_t *mask    = model_mask(a, b, &(Settings){is_rgb(a) ? 7 : 1, 25, 0, 1});
        const int unit         = 1 << (depth_of(a) - 8);
        const double red[2][3] = {{round(81.481 * unit), round(90.2032 * unit), 240 * unit}, {255, 0, 0}};

        FOR_SAMPLES(a)
            if (c < 3 && mask[(y << log2_h(a, c)) * a->width + (x << log2_w(a, c))])
                put(expected, c, x, y, (get(a, c, x, y) + red[is_rgb(a)][c]) / 2);
        check_near(run_pair("framediff_cuda=ref=input:output=overlay", a, b), expected, 0);
        release();
    }
}

TEST(framediff_background_is_a_running_average)
{
    for (int n = rounds(20); n--;) {
        AVFrame *clip[7]  = {any_picture(0, 50, 10)};
        const double rate = random_in(0, 100) / 100.0;
        const Graph *g;

        for (int i = 1; i < 6; i++)
            clip[i] = noise_picture(clip[0]->format, clip[0]->width, clip[0]->height);
        g = run_clips(text("framediff_cuda=ref=background:dilate=0:planes=15:relearn=1:rate=%g", rate), clip, NULL);
        FOR_SAMPLES(clip[0]) {
            double average = get(clip[0], c, x, y);

            for (int i = 0; i < 6; i++) {
                CHECK(fabs(get(g->out[i], c, x, y) - fabs(get(clip[i], c, x, y) - average)) < 0.501);
                average += rate * (get(clip[i], c, x, y) - average);
            }
        }
        release();
    }
}

/// Each step moves the average by a hundredth of a level.
TEST(framediff_slow_background_converges)
{
    AVFrame *clip[251] = {flat_picture(AV_PIX_FMT_P016, 8, 2, 60000), flat_picture(AV_PIX_FMT_P016, 8, 2, 60100)};

    for (int i = 2; i < 250; i++)
        clip[i] = clip[1];
    CHECK(get(run_clips("framediff_cuda=ref=background:rate=0.0001", clip, NULL)->out[249], 0, 0, 0) ==
          round(100 * pow(0.9999, 248)));
}

TEST(framediff_relearns_when_the_lights_change)
{
    AVFrame *dim = flat_picture(AV_PIX_FMT_NV12, 32, 32, 60), *lit = flat_picture(AV_PIX_FMT_NV12, 32, 32, 160);
    const Graph *g = run_clips("framediff_cuda=ref=background", CLIP(dim, dim, lit, lit), NULL);

    CHECK(!metadata(g->out[1], "framediff_cuda.relearned") && number(g->out[2], "framediff_cuda.relearned") == 1);
    CHECK(number(g->out[2], "framediff_cuda.changed") == 1 && number(g->out[3], "framediff_cuda.changed") == 0);
}

TEST(framediff_held_catches_drift)
{
    AVFrame *clip[12] = {0};
    const Graph *held, *previous;

    for (int i = 0; i < 11; i++)
        clip[i] = flat_picture(AV_PIX_FMT_NV12, 20, 10, 10 * i);
    held     = run_clips("framediff_cuda=ref=held:drop=1:output=source", clip, NULL);
    previous = run_clips("framediff_cuda=drop=1:output=source", clip, NULL);
    CHECK(held->count == 5 && previous->count == 2 && previous->out[1]->pts == 10);
    for (int i = 0; i < 5; i++) {
        CHECK(held->out[i]->pts == FFMIN(3 * i, 10) && held->out[i]->duration == 1);
        CHECK(number(held->out[i], "framediff_cuda.mafd") == (i ? 3.906 : 0));
        check_near(held->out[i], clip[held->out[i]->pts], 0);
    }
}

TEST(framediff_refuses_bad_input)
{
    const AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 16, 16), *here = upload_plainly(in);
    const char *list = "1x1+0+0";

    check_refused("framediff_cuda=ref=input", in, noise_picture(AV_PIX_FMT_NV12, 16, 18),
                  "differ in size: 16x16 and 16x18");
    check_refused("framediff_cuda=ref=input", in, noise_picture(AV_PIX_FMT_P010, 16, 16),
                  "differ in format: nv12 and p010");
    check_refused("framediff_cuda", noise_picture(AV_PIX_FMT_GBRPF32, 4, 4), NULL, "Cannot read gbrpf32");
    check_refused("framediff_cuda=planes=8", in, NULL, "selects no component");
    check_refused("framediff_cuda=dilate=33", in, NULL, "out of range");
    check_refused("framediff_cuda=ignore=10x10", in, NULL, "WxH+X+Y");
    check_refused("framediff_cuda=stats_file=/dev/null/x", in, NULL, "Cannot write the file");
    check_refused("framediff_cuda=stats_file=/dev/full", in, NULL, "Cannot write the file");
    for (int i = 0; i < 64; i++)
        list = text("%s|1x1+0+0", list);
    check_refused(text("framediff_cuda=ignore=%s", list), in, NULL, "up to 64 shapes");
    forget_device();
    check_refused("framediff_cuda=ref=input", here, in, "different CUDA devices");
}
