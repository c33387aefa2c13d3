/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda=ref=model on staged scenes, whose truth is known.
 */

#include <math.h>
#include <string.h>

#include "libavutil/mathematics.h"

#include "graph.h"
#include "picture.h"

#define WIDTH  128
#define HEIGHT 64
#define SIDE   20
#define TOP    22

/// What is in front of the wall at some time.
typedef struct Stage {
    int person, shadow; ///< their left edges; 0 for none
    double light;       ///< more than usual, as a fraction
    int leaves;         ///< how much the right quarter flickers
} Stage;

static int is_inside(int left, int x, int y)
{
    return left && x >= left && x < left + SIDE && y >= TOP && y < TOP + SIDE;
}

static AVFrame *photograph(Stage s)
{
    AVFrame *f = new_picture(AV_PIX_FMT_YUV444P, WIDTH, HEIGHT);

    FOR_PIXELS(f) {
        const int on_person = is_inside(s.person, x, y), noise = x >= WIDTH * 3 / 4 ? 2 + s.leaves : 2;
        const double light     = (1 + s.light) * (is_inside(s.shadow, x, y) ? 0.65 : 1);
        const double wall[3]   = {100 + 25 * sin(x / 9.0) + 15 * cos(y / 5.0), -12, 10},
                     person[3] = {40 + (x - s.person) / 4 % 2 * 20, 25, -20};

        for (int c = 0; c < 3; c++)
            put(f, c, x, y,
                (c ? 128 : 16) + lrint((on_person ? person : wall)[c] * light) + (random_in(-noise, noise) >> !!c));
    }
    return f;
}

/// The mask of the last frame of a scene.
static AVFrame *film(const char *options, Stage (*script)(double time), double seconds, int rate, AVFrame *empty)
{
    Graph *g = open_graph(text("framediff_cuda=ref=model:cut_ratio=0%s", options), photograph(script(0)), empty);

    g->own_timestamps = 1;
    if (empty) {
        empty->pts = 0;
        send_frame(g, 1, empty);
        send_frame(g, 1, NULL);
    }
    for (int n = 0; n <= seconds * rate; n++) {
        AVFrame *f = photograph(script((double)n / rate));

        f->pts = av_rescale(n, 25, rate);
        send_frame(g, 0, f);
    }
    CHECK(!end_graph(g)->error);
    return g->out[g->count - 1];
}

/// The mask must be the square there, or with 0 nothing; give or take a fifth of a square.
static void check_mask(const AVFrame *mask, int left)
{
    int wrong = 0;

    FOR_PIXELS(mask)
        wrong += (get(mask, 0, x, y) > 128) != is_inside(left, x, y);
    CHECKF(wrong <= SIDE * SIDE / 5, "%d pixels are wrong", wrong);
}

static Stage walks_off(double t) { return (Stage){.person = 8 + FFMIN(lrint(60 * t), 60)}; }
static Stage comes_and_stays(double t) { return (Stage){.person = t < 1 ? 0 : FFMIN(lrint(60 * (t - 0.9)), 30)}; }
static Stage shadow_comes(double t) { return (Stage){.person = t < 1 ? 0 : 10, .shadow = t < 1 ? 0 : 70}; }
static Stage only_shadow(double t) { return (Stage){.shadow = t < 1 ? 0 : 70}; }
static Stage lamp_goes_on(double t) { return (Stage){.person = t < 0.8 ? 0 : 30, .light = t < 1 ? 0 : 0.6}; }
static Stage windy(double t) { return (Stage){.person = t < 5.9 ? 0 : 30, .leaves = 22}; }

TEST(model_clears_a_ghost_within_a_second) { check_mask(film("", walks_off, 1, 25, NULL), 68); }

TEST(model_starts_from_the_empty_scene)
{
    check_mask(film("", walks_off, 0, 25, NULL), 0);
    check_mask(film(":empty_scene=1", walks_off, 0, 25, photograph((Stage){0})), 8);
}

/// The wall was seen for a second, so the person stays for about four, at any frame rate.
TEST(model_keeps_a_person_who_pauses_by_time)
{
    for (int rate = 5; rate <= 25; rate += 20) {
        check_mask(film("", comes_and_stays, 4.4, rate, NULL), 30);
        check_mask(film("", comes_and_stays, 8, rate, NULL), 0);
        release();
    }
}

TEST(model_tells_shadows_from_things)
{
    check_mask(film("", shadow_comes, 1.2, 25, NULL), 10);
    check_mask(film(":shadows=1", only_shadow, 1.2, 25, NULL), 70);
}

TEST(model_rides_out_a_change_of_light)
{
    check_mask(film(":shadows=1", lamp_goes_on, 1, 25, NULL), 30);
    check_mask(film(":shadows=1", lamp_goes_on, 1.6, 25, NULL), 30);
}

TEST(model_learns_what_always_flickers)
{
    const AVFrame *mask = film("", windy, 6, 25, NULL);

    check_mask(mask, 30);
    CHECK(number(mask, "framediff_cuda.x2") < WIDTH / 2.0);
}

/// Each way of reading a large picture's cells and of finding their regions gives the small picture's result, enlarged.
TEST(model_works_on_squares_of_a_large_picture)
{
    static const char *const ways[] = {"nv12", "yuv420p", "p010"};
    AVFrame *empty = photograph((Stage){0}), *person = photograph((Stage){.person = 40});

    for (int i = 0; i < FF_ARRAY_ELEMS(ways); i++) {
        const char *enlarge = text("scale=512:256:flags=neighbor,pad=1600:1208,format=%s", ways[i]);
        const Graph *g =
            run_clips(text("framediff_cuda=ref=model:cut_ratio=0:min_area=5000%s", i == 2 ? ":ignore=2x2+900+900" : ""),
                      CLIP(run(enlarge, empty), run(enlarge, person)), NULL);
        const AVFrame *mask = g->out[1];

        CHECK(fabs(number(mask, "framediff_cuda.x1") - 4 * 40) <= 4 &&
              fabs(number(mask, "framediff_cuda.y2") - 4 * (TOP + SIDE)) <= 5);
        CHECK(!strcmp(metadata(mask, "framediff_cuda.regions"),
                      text("%s,%s,%s,%s", metadata(mask, "framediff_cuda.x1"), metadata(mask, "framediff_cuda.y1"),
                           metadata(mask, "framediff_cuda.x2"), metadata(mask, "framediff_cuda.y2"))));
    }
}
