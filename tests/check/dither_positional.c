/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The positional dithers against plain models, which search exhaustively.
 */

#include <string.h>

#include "colour/threshold_map.h"

#include "palettes.h"

typedef struct Colour {
    int c[3];
} Colour;

/// The distinct colours of a palette, in order.
typedef struct Model {
    Colour colour[256];
    int index[256], count;
    int size; ///< of a plan
    double strength;
} Model;

static const int weight[3] = {299, 587, 114};

// NOLINTBEGIN(bugprone-macro-parentheses): k is declared
#define COLOUR(k, expression)         \
    ({                                \
        Colour made;                  \
        for (int k = 0; k < 3; k++)   \
            made.c[k] = (expression); \
        made;                         \
    })
// NOLINTEND(bugprone-macro-parentheses)

static Model *new_model(const AVFrame *palette, int size, double strength)
{
    Model *m = scratch(1, sizeof(*m));

    FOR_PIXELS(palette) {
        int twin = 0;

        while (get_argb(palette, twin, 0) != get_argb(palette, x, 0))
            twin++;
        m->colour[m->count] = COLOUR(k, channel(get_argb(palette, x, 0), k));
        m->index[m->count]  = x;
        m->count += twin == x;
    }
    m->size     = size;
    m->strength = strength;
    return m;
}

static int64_t luma(Colour p) { return weight[0] * p.c[0] + weight[1] * p.c[1] + weight[2] * p.c[2]; }

/// D, times 10^6.
static int64_t distance(Colour p, Colour q)
{
    int64_t sum = (luma(p) - luma(q)) * (luma(p) - luma(q));

    for (int k = 0; k < 3; k++)
        sum += 750LL * weight[k] * (p.c[k] - q.c[k]) * (p.c[k] - q.c[k]);
    return sum;
}

static int nearest(const Model *m, Colour c)
{
    int best = 0;

    for (int i = 1; i < m->count; i++)
        if (distance(c, m->colour[i]) < distance(c, m->colour[best]))
            best = i;
    return best;
}

static int improves(int64_t *least, int64_t cost)
{
    const int better = cost < *least;

    *least = FFMIN(*least, cost);
    return better;
}

static int mixing_ratio(const Model *m, Colour c, Colour p, Colour q)
{
    int sum = 0, weights = 0;

    for (int k = 0; k < 3; k++) {
        if (p.c[k] != q.c[k]) {
            sum += weight[k] * m->size * (c.c[k] - p.c[k]) / (q.c[k] - p.c[k]);
            weights += weight[k];
        }
    }
    return weights ? av_clip(sum / weights, 0, m->size - 1) : m->size / 2;
}

/// Costs are times 40 N.
static int yliluoma1(const Model *m, Colour c, int t, int corner, int three_colours)
{
    const int n   = m->size;
    int64_t least = INT64_MAX;
    int chosen    = 0;

    for (int i = 0; i < m->count; i++) {
        for (int j = i; j < m->count; j++) {
            const Colour p = m->colour[i], q = m->colour[j];
            const int r = mixing_ratio(m, c, p, q);

            if (improves(&least, distance(c, COLOUR(k, p.c[k] + r * (q.c[k] - p.c[k]) / n)) * 40 * n +
                                     distance(p, q) * 2 * (abs(2 * r - n) + n)))
                chosen = t < r ? j : i;
        }
    }
    for (int trio = 0; three_colours && trio < m->count * m->count * m->count; trio++) {
        const int i = trio / m->count / m->count, j = trio / m->count % m->count, third = trio % m->count;
        const Colour p = m->colour[i], q = m->colour[j], s = m->colour[third];

        if (i < j && third != i && third != j &&
            improves(&least, (distance(c, COLOUR(k, (p.c[k] + q.c[k] + 2 * s.c[k]) / 4)) * 40 + distance(p, q) +
                              distance(COLOUR(k, (p.c[k] + q.c[k]) / 2), s)) *
                                 n))
            chosen = (int[]){third, i, j, third}[corner];
    }
    return chosen;
}

/// The distance from c to the mean of a list: light has 24 bits, and the mean is rounded to a sixteenth of a level.
static int64_t mean_distance(const Model *m, Colour c, const int *list, int length)
{
    static int64_t light[256], halfway[4080];
    Colour mean = {0};

    for (int i = 0; !halfway[4079]; i++) {
        light[i % 256] = llrint(pow(i % 256 / 255.0, 2.2) * 0x1p24);
        halfway[i]     = llrint(pow((i + 0.5) / 4080, 2.2) * 0x1p32);
    }
    for (int k = 0; k < 3; k++) {
        int64_t sum = 0;

        for (int i = 0; i < length; i++)
            sum += light[m->colour[list[i]].c[k]];
        for (int bit = 2048; bit; bit /= 2)
            if (mean.c[k] + bit <= 4080 && halfway[mean.c[k] + bit - 1] * length <= sum * 256)
                mean.c[k] += bit;
    }
    return distance(COLOUR(k, 16 * c.c[k]), mean);
}

static void fill(int *list, int count, int value)
{
    while (count--)
        *list++ = value;
}

static void yliluoma2(const Model *m, Colour c, int *list)
{
    for (int length = 0, chosen = 0, count = 0; length < m->size; length += count) {
        int64_t least = INT64_MAX;

        for (int i = 0; i < m->count; i++) {
            for (int times = 1; times <= FFMAX(length, 1) && length + times <= m->size; times *= 2) {
                fill(list + length, times, i);
                if (improves(&least, mean_distance(m, c, list, length + times))) {
                    chosen = i;
                    count  = times;
                }
            }
        }
        fill(list + length, count, chosen);
    }
}

static void yliluoma3(const Model *m, Colour c, int *list)
{
    int64_t least = mean_distance(m, c, list, m->size), before;

    do {
        int start[64], trial[64];

        before = least;
        memcpy(start, list, sizeof(start));
        for (int old = 0; old < m->count; old++) {
            int kept = 0;

            for (int i = 0; i < m->size; i++)
                if (start[i] != old)
                    trial[kept++] = start[i];
            for (int pair = 0; kept < m->size && pair < m->count * m->count; pair++) {
                fill(trial + kept, m->size - kept, pair % m->count);
                fill(trial + kept, (m->size - kept) / 2, pair / m->count);
                if (pair / m->count != pair % m->count && improves(&least, mean_distance(m, c, trial, m->size)))
                    memcpy(list, trial, m->size * sizeof(*list));
            }
        }
    } while (least < before);
}

static void knoll(const Model *m, Colour c, int *list)
{
    const double factor = round(0.09 * m->strength * 65536) / 65536;
    Colour e            = {0};

    for (int i = 0; i < m->size; i++) {
        list[i] = nearest(m, COLOUR(k, av_clip_uint8(c.c[k] + (int)floor(factor * e.c[k]))));
        e       = COLOUR(k, e.c[k] + c.c[k] - m->colour[list[i]].c[k]);
    }
}

static int planned(const Model *m, const char *mode, Colour c, int t)
{
    int list[64] = {0};

    fill(list, m->size, nearest(m, c));
    if (!strcmp(mode, "knoll"))
        knoll(m, c, list);
    else if (distance(c, m->colour[list[0]]))
        (strcmp(mode, "yliluoma2") ? yliluoma3 : yliluoma2)(m, c, list);
    for (int i = 1; i < m->size; i++)
        for (int j = i;
             j && luma(m->colour[list[j]]) * 256 + list[j] < luma(m->colour[list[j - 1]]) * 256 + list[j - 1]; j--)
            FFSWAP(int, list[j], list[j - 1]);
    return list[t];
}

static void check_mode(const char *mode, int count, int width, int height)
{
    static const char *const matrices[] = {"bayer2", "bayer4", "bayer8", "blue_noise"};
    const int matrix = random_in(MAP_BAYER2, MAP_BLUE_NOISE), three_colours = count <= 40 && random_in(0, 1);
    int16_t map[THRESHOLD_MAP_SIZE];
    const int levels = ff_cuda_threshold_map(map, matrix);
    AVFrame *palette = random_palette(count), *in = random_picture(AV_PIX_FMT_0RGB32, width, height);
    const Model *m = new_model(palette, FFMIN(levels, 64), ONE_OF(2, 2, 2, 1, 3) / 2.0);
    const AVFrame *out;

    put_argb(in, 0, 0, get_argb(palette, count - 1, 0));
    out = run_pair(text("dither_cuda=palette=input:format=pal8:dither=%s:matrix=%s:strength=%g:three_colors=%d", mode,
                        matrices[matrix], m->strength, three_colours),
                   in, palette);
    FOR_PIXELS(in) {
        const Colour c = COLOUR(k, channel(get_argb(in, x, y), k));
        const int rank = map[y % 64 * 64 + x % 64] * m->size / levels, middle = m->size / 2;
        const int t =
            !strcmp(mode, "knoll") ? rank : av_clip(middle + (int)((rank - middle) * m->strength), 0, m->size - 1);
        const int node =
            !strcmp(mode, "yliluoma1") ? yliluoma1(m, c, t, y % 2 * 2 + x % 2, three_colours) : planned(m, mode, c, t);

        CHECKF(index_at(out, x, y) == m->index[node], "%d,%d is %d, not %d, of %d colours", x, y, index_at(out, x, y),
               m->index[node], count);
    }
    CHECK(get_argb(out, 0, 0) == get_argb(palette, count - 1, 0));
    release();
}

static void check_palette_sizes(const char *mode, int largest_side)
{
    static const int sizes[] = {1, 2, 3, 4, 7, 16, 33};

    for (int n = rounds(14); n--;)
        check_mode(mode, sizes[n % 7], random_in(4, 12), random_in(4, 9));
    for (int n = rounds(1); n--;)
        check_mode(mode, 256, largest_side, 2);
}

TEST(dither_yliluoma1) { check_palette_sizes("yliluoma1", 70); }
TEST(dither_yliluoma2) { check_palette_sizes("yliluoma2", 20); }
TEST(dither_yliluoma3) { check_palette_sizes("yliluoma3", 2); }
TEST(dither_knoll) { check_palette_sizes("knoll", 70); }

static void check_blue_noise(int count, int width, int height)
{
    AVFrame *palette = random_palette(count), *in = random_picture(AV_PIX_FMT_0RGB32, width, height);
    const AVFrame *out = run_pair("dither_cuda=palette=input:format=pal8:dither=blue_noise", in, palette);
    const Model *m     = new_model(palette, 0, 1);
    int16_t map[THRESHOLD_MAP_SIZE];
    int spacing = 0;

    ff_cuda_threshold_map(map, MAP_BLUE_NOISE);
    for (int i = 0; i < m->count && m->count > 1; i++) {
        int least = 255;

        for (int j = 0; j < m->count; j++) {
            const Colour d = COLOUR(k, abs(m->colour[i].c[k] - m->colour[j].c[k]));

            least = i == j ? least : FFMIN(least, FFMAX3(d.c[0], d.c[1], d.c[2]));
        }
        spacing += least;
    }
    spacing /= m->count;
    FOR_PIXELS(in) {
        const int offset = lround(((map[y % 64 * 64 + x % 64] + 0.5) / 4096 - 0.5) * FFMAX(spacing - 1, 0));

        CHECK(index_at(out, x, y) ==
              m->index[nearest(m, COLOUR(k, av_clip_uint8(channel(get_argb(in, x, y), k) + offset)))]);
    }
    release();
}

TEST(dither_blue_noise)
{
    for (int n = rounds(20); n--;)
        check_blue_noise(ONE_OF(1, 2, 5, 16, 256), random_in(1, 80), random_in(1, 80));
    check_blue_noise(200, 300, 220); // enough pixels for the table
}

TEST(dither_threshold_maps)
{
    static const int row[] = {0, 48, 12, 60, 3, 51, 15, 63}, column[] = {0, 32, 8, 40, 2, 34, 10, 42};
    int16_t map[THRESHOLD_MAP_SIZE];
    char seen[THRESHOLD_MAP_SIZE] = {0};

    CHECK(ff_cuda_threshold_map(map, MAP_BAYER8) == 64);
    for (int i = 0; i < 8; i++)
        CHECK(map[i] == row[i] && map[64 * i] == column[i]);

    // Blue noise has each rank once, and no low frequencies: white noise would stray by over 400 here.
    CHECK(ff_cuda_threshold_map(map, MAP_BLUE_NOISE) == 4096);
    for (int at = 0; at < 4096; at++) {
        int sum = 0;

        CHECK(!seen[map[at]]++);
        for (int i = 0; i < 64; i++)
            sum += map[(at / 64 + i / 8) % 64 * 64 + (at + i % 8) % 64];
        CHECKF(fabs(sum / 64.0 - 2047.5) < 250, "a mean of %g", sum / 64.0);
    }
}

/// New noise in each frame overflows the table of plans; the rows that stay must not notice.
TEST(dither_still_pixels_stay)
{
    static const char *const modes[] = {"yliluoma1", "yliluoma2", "yliluoma3", "knoll", "blue_noise", "bayer"};
    const int width = on_gpu() ? 1280 : 20, height = on_gpu() ? 900 : 8;

    for (int i = 0; i < FF_ARRAY_ELEMS(modes); i++) {
        const char *filter = text("dither_cuda=eink_acep7:format=pal8:dither=%s", modes[i]);
        AVFrame *clip[9]   = {0};
        const Graph *g;

        for (int n = 0; n < 8; n++) {
            clip[n] = noise_picture(AV_PIX_FMT_0RGB32, width, height);
            memmove(clip[n]->data[0], clip[0]->data[0], 2 * clip[0]->linesize[0]);
        }
        g = run_clips(filter, clip, NULL);
        for (int n = 1; n < 8; n++)
            for (int x = 0; x < 2 * width; x++)
                CHECK(index_at(g->out[n], x / 2, x % 2) == index_at(g->out[0], x / 2, x % 2));
        check_same_colours(g->out[7], run(filter, clip[7]));
        release();
    }
}
