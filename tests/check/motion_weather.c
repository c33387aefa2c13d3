/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda=ref=model outdoors: trouble that is no event, and a walker who is one. Also against the plain C model.
 */

#include <math.h>
#include <string.h>

#include "libavutil/imgutils.h"

#include "graph.h"
#include "motion_reference.h"

#define TROUBLE 2.5 ///< seconds, as are all times here

typedef enum Weather {
    INFRARED,
    SHAKE,
    DARKNESS,
    CLOUD,
    OVERCAST,
    LEAVES,
    DOORBELL,
    CLOCK_JUMP,
    SWAYING,
    NB_WEATHERS
} Weather;

typedef struct Film {
    const AVFrame *photo;
    Weather weather;
    int rate;
    double walk; ///< the time at which someone starts across the picture, for 2 s
} Film;

static double bell_curve(void)
{
    return (random_in(-1000, 1000) + random_in(-1000, 1000) + random_in(-1000, 1000)) / 1000.0;
}

/// Places are in 320ths of the width.
static int is_on_person(const Film *film, double time, double x, double y, double *left)
{
    const double since = time - film->walk;

    if (film->weather == DOORBELL) {
        *left = since < 1 ? 290 * since - 250 : since < 5 ? 40 + 3 * sin(3 * since) : 40 + 280 * (since - 5);
        return since >= 0 && x >= *left && x < *left + 240 && y >= 10;
    }
    *left = film->weather == SWAYING ? 100 + 1.5 * FFMIN(time, 1) : 60 + 70 * since;
    return (film->weather == SWAYING || (since >= 0 && since < 2)) && x >= *left && x < *left + 24 && y >= 20 && y < 90;
}

static void shoot_cell(const Film *film, double time, double x, double y, double yuv[3])
{
    const AVFrame *photo = film->photo;
    const double unit = 320.0 / photo->width, since = time - TROUBLE;
    double left, light                              = film->weather == DARKNESS ? 0.15 : 1;

    if (is_on_person(film, time, x * unit, y * unit, &left)) {
        memcpy(yuv, (double[]){(y * unit < 55 ? 190 : 25) + 12 * sin((x * unit - left) / 2), 30, -20},
               3 * sizeof(*yuv));
    } else {
        const int is_leaf  = film->weather == LEAVES && y * unit < 100;
        const double phase = time * 5 + x / 23 + y / 17, u = x + 3 * sin(phase) * sin(time),
                     v = y + 2 * cos(1.3 * phase);
        const double leaf =
            is_leaf ? av_clipd(2 * sin(u / 1.7 + 2 * sin(v / 2.3)) * cos(v / 1.9 + sin(u / 3.1)), 0, 1) : 0;

        for (int c = 0; c < 3; c++)
            yuv[c] = is_leaf ? (double[]){50 + 130 * leaf, -18 + 22 * leaf, -8}[c]
                             : get(photo, c, av_clip(lrint(x), 0, photo->width - 1),
                                   av_clip(lrint(y), 0, photo->height - 1)) -
                                   (c ? 128 : 16);
    }
    if (film->weather == CLOUD)
        light = 1 - 0.4 * av_clipd((110 - fabs((x + 0.3 * y) * unit - (150 * since - 120))) / 50, 0, 1);
    if (film->weather == OVERCAST)
        light = 1 - 0.4 * av_clipd(FFMIN(250 * since - x * unit, x * unit + 900 - 300 * since) / 80, 0, 1);
    if (film->weather == INFRARED && since >= 0) {
        yuv[0] = 219 * pow(av_clipd((yuv[0] + 0.4 * yuv[2]) / 219, 0, 1), 0.7);
        yuv[1] = yuv[2] = 0;
        light           = 1 - 0.65 * (pow(x * unit - 160, 2) + pow(y * unit - 90, 2)) / (184 * 184);
    }
    for (int c = 0; c < 3; c++)
        yuv[c] *= light;
}

static AVFrame *shoot(const Film *film, int n)
{
    AVFrame *f        = new_picture(AV_PIX_FMT_YUV444P, film->photo->width, film->photo->height);
    const double time = (double)n / film->rate, noise = film->weather == DARKNESS ? 9 : 1.5;
    const int shake = film->weather == SHAKE && time >= TROUBLE ? f->width / 50 : 0;
    const int dx = random_in(-shake, shake), dy = random_in(-shake, shake);

    FOR_PIXELS(f) {
        double yuv[3];

        shoot_cell(film, time, x + dx, y + dy, yuv);
        for (int c = 0; c < 3; c++)
            put(f, c, x, y, av_clip_uint8(lrint(yuv[c] + (c ? 128 : 16) + bell_curve() * noise / (c ? 2 : 1))));
    }
    f->pts      = n + (film->weather == CLOCK_JUMP && time >= TROUBLE ? 3600 * film->rate : 0);
    f->duration = 1;
    return f;
}

/// The test driver gets a smaller picture.
static const AVFrame *photo_of(const char *name)
{
    return read_clip(sample(name), text("scale=%s,format=yuv444p", on_gpu() ? "320:180" : "160:90"), 1)[0];
}

/// Runs the filter, whose every mask must be the plain model's. Gives the starts of the events, and the last mask's
/// area.
static int watch(const Film *film, double seconds, double starts[8], int *area)
{
    const int width = film->photo->width, height = film->photo->height;
    Graph *g = open_graph(text("settb=1/%d,setpts=N+%d*gte(N\\,%g),framediff_cuda=ref=model:cut_ratio=0", film->rate,
                               film->weather == CLOCK_JUMP ? 3600 * film->rate : 0, TROUBLE * film->rate),
                          shoot(film, 0), NULL);
    uint8_t *planes      = scratch(3, (size_t)width * height);
    Reference *reference = NULL;
    int64_t last         = -1;
    int count            = 0;

    for (int n = 0; n < seconds * film->rate; n++) {
        const void *mark = reference ? ownership_mark() : NULL;
        const AVFrame *f = shoot(film, n);
        const uint8_t *expected;
        int has_relearned;

        av_image_copy_to_buffer(planes, 3 * width * height, (const uint8_t *const *)f->data, f->linesize, f->format,
                                width, height, 1);
        reference = reference ? reference : reference_start(width, height, planes);
        // The first frame has the source's duration of 1/25 s, in whole ticks if setpts leaves it any.
        expected = reference_step(reference, planes,
                                  n ? FFMIN((av_rescale(f->pts, 1000000, film->rate) - last) / 1e6, 10)
                                  : film->rate < 13 || LIBAVFILTER_VERSION_MAJOR < 11
                                      ? 0.04
                                      : av_rescale(av_rescale(1, film->rate, 25), 1000000, film->rate) / 1e6);
        last     = av_rescale(f->pts, 1000000, film->rate);
        send_frame(g, 0, f);
        CHECK(g->count == 1);
        *area = 0;
        FOR_PIXELS(f) {
            CHECKF((get(g->out[0], 0, x, y) > 128) == expected[y * width + x], "weather %d, frame %d: %d,%d",
                   film->weather, n, x, y);
            *area += expected[y * width + x];
        }
        if (metadata(g->out[0], "framediff_cuda.motion_start") && count < 8)
            starts[count++] = fmod(number(g->out[0], "framediff_cuda.motion_start"), 3600);
        has_relearned = !!metadata(g->out[0], "framediff_cuda.relearned");
        g->count      = 0;
        if (mark)
            release_since(mark);
        if (has_relearned)
            reference = reference_start(width, height, planes);
    }
    return count;
}

static void check_one_visit(Weather weather, int rate, double walk, double seconds)
{
    for (int n = 0; n < (on_gpu() ? 3 : 1); n++, release()) {
        const Film film = {photo_of((const char *[]){"coffee.png", "astronaut.png", "chelsea.png"}[(n + weather) % 3]),
                           weather, rate, walk};
        double starts[8];
        int area, count = watch(&film, seconds, starts, &area), first = 0;

        while (weather == LEAVES && first < count && starts[first] < 1) // they have yet to be learnt
            first++;
        CHECKF(count - first == 1 && starts[first] > walk - 0.01 && starts[first] < walk + 1.01,
               "%d events, the last from %g s, with photo %d", count - first, count ? starts[count - 1] : 0, n);
    }
}

TEST(model_rides_out_a_switch_to_infrared) { check_one_visit(INFRARED, 10, 5, 7.5); }
TEST(model_rides_out_a_shake) { check_one_visit(SHAKE, 10, 5, 7.5); }
TEST(model_sees_in_noisy_darkness) { check_one_visit(DARKNESS, 10, 4, 6.5); }
TEST(model_rides_out_the_shadow_of_a_cloud) { check_one_visit(CLOUD, 10, 8, 10); }
TEST(model_rides_out_a_cloud_over_everything) { check_one_visit(OVERCAST, 10, 8, 10); }
TEST(model_rides_out_a_jump_of_the_clock) { check_one_visit(CLOCK_JUMP, 4, 4, 6.5); }
TEST(model_makes_one_event_of_a_visitor_at_the_door) { check_one_visit(DOORBELL, 5, 2, 10); }

TEST(model_learns_leaves_at_any_rate)
{
    for (int rate = 2; rate <= (on_gpu() ? 60 : 5); rate = rate < 5 ? 5 : 12 * rate)
        check_one_visit(LEAVES, rate, 15, 17.5);
}

TEST(model_finds_someone_who_sways_in_the_first_frame)
{
    const Film film   = {photo_of("chelsea.png"), SWAYING, 10};
    const double unit = 320.0 / film.photo->width;
    int area          = 0;

    watch(&film, 2.5, (double[8]){0}, &area);
    CHECKF(area * unit * unit > 0.6 * 24 * 70, "%d pixels", area);
}
