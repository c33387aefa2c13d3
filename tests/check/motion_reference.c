/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The background model in plain C. It shares the constants with the kernels, and no code.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "motion/masks_args.h"
#include "motion/model_args.h"
#include "motion_reference.h"

#define SQ(v) ((v) * (v))

/// Declares x, y and i.
#define FOR_CELLS(m)                             \
    for (int y = 0, i = 0; y < (m)->height; y++) \
        for (int x = 0; x < (m)->width; x++, i++)

enum { DY, DU, DV, TEXTURE, SLOPE, EDGE, LUMA, LUMA2, FEATURES };

typedef struct Kept {
    ModelColour background, rival;
    float noise[3], wide[3], unrest, stirred;
    uint8_t sample[MODEL_SAMPLES][3];
} Kept;

typedef struct Cell {
    ModelColour is;
    float own[FEATURES], row[FEATURES], wide[FEATURES];
    float learnt[2][3], limit[3], level;
    int is_old_colour, is_strong;
} Cell;

struct Reference {
    int width, height, margin, pitch, canvas;
    Kept *kept;
    int (*slope)[2]; ///< of the canvas
    Cell *cell;
    uint8_t *mask[MODEL_MASKS], *spare;
    int *label[2], *votes[2], *sums;
    ModelScene scene;
    float age, elapsed, samples_due;
    int first_sample;
    uint32_t number;
};

static float flare(float luma) { return fmaxf(luma, 0) + FLARE; }
static int index_of(const Reference *m, int x, int y)
{
    return av_clip(y, 0, m->height - 1) * m->width + av_clip(x, 0, m->width - 1);
}
static Cell *cell(const Reference *m, int x, int y) { return &m->cell[index_of(m, x, y)]; }
static int in(const Reference *m, int mask, int x, int y) { return m->mask[mask][index_of(m, x, y)]; }

static Kept *kept(const Reference *m, int x, int y)
{
    return &m->kept[(m->scene.shift[1] + av_clip(y, 0, m->height - 1)) * m->pitch + m->scene.shift[0] +
                    av_clip(x, 0, m->width - 1)];
}

static ModelColour lit(const Reference *m, ModelColour c)
{
    const ModelScene *s = &m->scene;

    return (ModelColour){av_clipf(c.y * s->gain + s->offset, -16, 240), c.u * s->chroma_gain, c.v * s->chroma_gain,
                         c.seen};
}

static void to_bytes(uint8_t bytes[3], ModelColour c)
{
    for (int k = 0; k < 3; k++)
        bytes[k] = av_clip_uint8((int)((float[]){c.y, c.u, c.v}[k] + (k ? 128.5F : 16.5F)));
}

static void frame_slope(const Reference *m, int x, int y, float is[2])
{
    is[0] = cell(m, x + 1, y)->is.y - cell(m, x - 1, y)->is.y;
    is[1] = cell(m, x, y + 1)->is.y - cell(m, x, y - 1)->is.y;
}

static void slopes(const Reference *m, int x, int y, float is[2], float was[2])
{
    int are_known = 1;

    frame_slope(m, x, y, is);
    for (int k = 0; k < 2; k++) {
        const ModelColour after = kept(m, x + !k, y + k)->background, before = kept(m, x - !k, y - k)->background;

        was[k] = after.y - before.y;
        are_known &= after.seen >= 0 && before.seen >= 0;
    }
    if (!are_known)
        is[0] = is[1] = was[0] = was[1] = 0;
}

static float mismatch(const Reference *m, const float is[2], const float was[2], float ratio)
{
    const float contrast = fminf(ratio, MOST_RATIO) * m->scene.gain;

    return SQ(is[0] - contrast * was[0]) + SQ(is[1] - contrast * was[1]);
}

static void keep_slope(int to[2], const float slope[2])
{
    for (int k = 0; k < 2; k++)
        to[k] = av_clip((int)slope[k], -SHAKE_SLOPE, SHAKE_SLOPE);
}

static void find_shift(Reference *m)
{
    const int side = 2 * m->margin + 1, left = FFMIN(m->margin + 1, m->width / 4),
              top           = FFMIN(m->margin + 1, m->height / 4);
    int(*costs)[SHAKE_SIDE] = memset(m->scene.costs, 0, sizeof(m->scene.costs)), *shift = m->scene.shift, best[2] = {0};

    for (int n = 0; n < LATTICE_POINTS; n++) {
        const int column = n % LATTICE, row = n / LATTICE;
        const int x = left + (column * LATTICE + row * 13 % LATTICE) * (m->width - 2 * left) / LATTICE_POINTS;
        const int y = top + (row * LATTICE + column * 13 % LATTICE) * (m->height - 2 * top) / LATTICE_POINTS;
        float slope[2];
        int is[2];

        frame_slope(m, x, y, slope);
        keep_slope(is, slope);
        for (int v = 0; v < side; v++) {
            for (int u = 0; u < side; u++) {
                const int *was = m->slope[(y + v) * m->pitch + x + u];

                costs[v][u] += abs(is[0] - was[0]) + abs(is[1] - was[1]) - abs(was[0]) - abs(was[1]);
            }
        }
    }
    for (int n = 0; n < side * side; n++)
        if (costs[n / side][n % side] < costs[best[1]][best[0]])
            memcpy(best, (int[]){n % side, n / side}, sizeof(best));
    if (costs[best[1]][best[0]] < 0 &&
        costs[shift[1]][shift[0]] - costs[best[1]][best[0]] > SHAKE_DOUBT - costs[best[1]][best[0]] / 10)
        memcpy(shift, best, sizeof(best));
}

typedef struct Point {
    ModelColour is, was;
    float now[2], before[2], mismatch;
    int is_known, agrees;
} Point;

static void fit_light(ModelScene *s, const Point *points)
{
    for (int reach = 64; reach >= 2; reach /= 2) {
        int64_t sum[7] = {0};
        float mean[7], x, y;

        for (const Point *p = points; p < points + LATTICE_POINTS; p++) {
            const int64_t weight = (int)(256 / (1 + SQ((p->is.y - (p->was.y * s->gain + s->offset)) / reach)));
            const int was = 4 * p->was.y, is = 4 * p->is.y;
            const int terms[7] = {
                1, was, is, was * was, was * is, p->was.u * p->is.u + p->was.v * p->is.v, SQ(p->was.u) + SQ(p->was.v)};

            for (int k = 0; k < 7; k++)
                sum[k] += weight * terms[k];
        }
        for (int k = 0; k < 7; k++)
            mean[k] = (float)sum[k] / (float)(sum[0] + 1);
        x         = mean[1] / 4;
        y         = mean[2] / 4;
        s->gain   = av_clipf((mean[4] / 16 - x * y + 9 * flare(y) / flare(x)) / (mean[3] / 16 - x * x + 9), 0.25F, 4);
        s->offset = y - s->gain * x;
        s->chroma_gain = av_clipf((mean[5] + 9 * s->gain) / (mean[6] + 9), 0, 4);
    }
}

static int by_value(const void *a, const void *b) { return FFDIFFSIGN(*(const float *)a, *(const float *)b); }

/// To the middle of its quarter of an octave.
static float lower_quartile(float *values, int count)
{
    int exponent;
    float fraction;

    if (count < LEAST_EDGES)
        return 0;
    qsort(values, count, sizeof(*values), by_value);
    fraction = frexpf(av_clipf(values[count / 4], 0x1p-12F, 0x1.fp19F), &exponent);
    return ldexpf((floorf(8 * fraction) + 0.5F) / 8, exponent);
}

static void survey(Reference *m)
{
    ModelScene *s = &m->scene;
    Point points[LATTICE_POINTS];
    float values[LATTICE_POINTS];
    int edges = 0, agreeing = 0, lighter = 0, darker = 0, same = 0, level = 0, colour = 0, changed = 0, at_edges = 0,
        count = 0;

    for (int n = 0; n < LATTICE_POINTS; n++) {
        const int x = (2 * (n % LATTICE) + 1) * m->width / (2 * LATTICE),
                  y = (2 * (n / LATTICE) + 1) * m->height / (2 * LATTICE);
        Point *p    = &points[n];
        float along, is, was;

        p->is       = cell(m, x, y)->is;
        p->is_known = kept(m, x, y)->background.seen >= 0;
        p->was      = p->is_known ? kept(m, x, y)->background : p->is;
        slopes(m, x, y, p->now, p->before);
        along = p->now[0] * p->before[0] + p->now[1] * p->before[1];
        is    = SQ(p->now[0]) + SQ(p->now[1]);
        was   = SQ(p->before[0]) + SQ(p->before[1]);
        edges += was > EDGE_SLOPE;
        agreeing += p->agrees = was > EDGE_SLOPE && along > 0 && SQ(along) > 0.9F * is * was && is > 0.03F * was;
        lighter += p->is.y > p->was.y + 3;
        darker += p->is.y < p->was.y - 3;
        same += p->was.y > 3 * FLARE && fabsf(p->is.y - p->was.y) <= 3;
        level += (int)p->is.y;
        colour += (int)(SQ(p->was.u) + SQ(p->was.v));
    }
    s->gain = s->chroma_gain = 1;
    s->offset                = 0;
    if (FFMAX(lighter, darker) > LATTICE_POINTS * 3 / 5 && same < LATTICE_POINTS / 7 &&
        (edges < LEAST_EDGES || 2 * agreeing > edges))
        fit_light(s, points);
    for (Point *p = points; p < points + LATTICE_POINTS; p++) {
        const ModelColour was = lit(m, p->was);
        const int differs =
            p->is_known &&
            SQ(p->is.y - was.y) / SQ(LUMA_STEPS) + (SQ(p->is.u - was.u) + SQ(p->is.v - was.v)) / SQ(CHROMA_STEPS) > 1;

        changed += differs;
        at_edges += differs && p->agrees;
        values[p - points] = p->mismatch = mismatch(m, p->now, p->before, flare(p->is.y) / flare(was.y));
    }
    s->noise = lower_quartile(values, LATTICE_POINTS) / (4 * 0.288F);
    for (const Point *p = points; p < points + LATTICE_POINTS; p++) {
        const float edge = (SQ(p->before[0]) + SQ(p->before[1])) * SQ(s->gain);

        if (edge > 2 * EDGE_SLOPE + 16 * s->noise)
            values[count++] = p->mismatch / edge;
    }
    s->edge_noise   = 2 * lower_quartile(values, count);
    s->is_new_light = changed - s->nb_changed > LATTICE_POINTS / 4 && edges >= LEAST_EDGES &&
                      5 * agreeing > 3 * edges && 4 * at_edges > agreeing;
    s->nb_changed = s->is_new_light ? 0 : changed;
    s->recent_gain *= (s->gain * 5 * FLARE + s->offset + FLARE) / (6 * FLARE);
    s->recent_gain =
        s->is_new_light
            ? 1
            : av_clipf(s->recent_gain + (1 - s->recent_gain) * m->elapsed / (LIGHT_TIME + m->elapsed), DARKEST, 1);
    s->scale   = SQ(av_clipf(level / (LATTICE_POINTS * USUAL_LEVEL), LEAST_SCALE, 1));
    s->is_grey = colour < GREY_CHROMA * LATTICE_POINTS;
    s->is_calm &= m->age <= YOUNG_TIME && 1000 * s->nb_flickering <= MOST_FLICKER * m->width * m->height &&
                  1000 * s->nb_covered <= MOST_COVERED * m->width * m->height;
    s->nb_flickering = s->nb_covered = 0;
}

static float beyond(float is, float a, float b) { return is - av_clipf(is, fminf(a, b), fmaxf(a, b)); }

static void differ(Reference *m)
{
    const float gain = m->scene.gain, earlier = 1 / m->scene.recent_gain;

    FOR_CELLS(m) {
        const ModelColour is = m->cell[i].is, was = lit(m, kept(m, x, y)->background);
        const float ratio = flare(is.y) / flare(was.y), shade = av_clipf(ratio, DARKEST, MOST_RATIO);
        float *d = memset(m->cell[i].own, 0, sizeof(m->cell[i].own)), now[2], before[2];

        slopes(m, x, y, now, before);
        keep_slope(m->slope[kept(m, x, y) - m->kept], before);
        d[LUMA]  = is.y;
        d[LUMA2] = SQ(is.y);
        if (was.seen < 0 || m->scene.is_new_light)
            continue;
        d[DY]      = is.y - was.y;
        d[DU]      = beyond(is.u, was.u * fminf(shade, 1), was.u * fmaxf(shade, earlier));
        d[DV]      = beyond(is.v, was.v * fminf(shade, 1), was.v * fmaxf(shade, earlier));
        d[TEXTURE] = fabsf(now[0]) + fabsf(now[1]) - (fabsf(before[0]) + fabsf(before[1])) * gain;
        d[SLOPE]   = mismatch(m, now, before, ratio);
        d[EDGE]    = (SQ(before[0]) + SQ(before[1])) * SQ(gain);
    }
    for (int is_down = 0; is_down < 2; is_down++) {
        FOR_CELLS(m) {
            float sum[FEATURES] = {0};

            for (int n = -WIDE_RADIUS; n <= WIDE_RADIUS; n++) {
                const float *from = is_down ? cell(m, x, y + n)->row : cell(m, x + n, y)->own;

                for (int k = 0; k < FEATURES; k++)
                    sum[k] += from[k];
            }
            for (int k = 0; k < FEATURES; k++)
                (is_down ? m->cell[i].wide : m->cell[i].row)[k] = sum[k] * (is_down ? 1.0F / WIDE_CELLS : 1);
        }
    }
}

static void classify(Reference *m, int x, int y, int i)
{
    static const float steps[2][3] = {{LUMA_STEPS, CHROMA_STEPS, SLOPE_STEPS},
                                      {WIDE_LUMA_STEPS, WIDE_CHROMA_STEPS, WIDE_TEXTURE_STEPS}};
    ModelScene *s                  = &m->scene;
    Cell *c                        = &m->cell[i];
    const Kept *k                  = kept(m, x, y);
    const float *d = c->own, *w = c->wide, at_edges = s->edge_noise * w[EDGE];
    const float least[3]    = {s->noise + at_edges / 4, s->noise / 2, 4 * s->noise + at_edges};
    const float value[2][3] = {{SQ(d[DY]), SQ(d[DU]) + SQ(d[DV]), d[SLOPE]},
                               {SQ(w[DY]), SQ(w[DU]) + SQ(w[DV]), SQ(w[TEXTURE])}};
    const float plain[2]    = {VARIANCES * s->noise + s->scale * SQ(LUMA_STEPS),
                               VARIANCES * s->noise + s->scale * SQ(CHROMA_STEPS)};
    const float ratio       = flare(c->is.y) / flare(c->is.y - d[DY]);
    const int may_be_light  = !s->is_grey && ratio > DARKEST && ratio * s->recent_gain < BRIGHTEST;
    const int is_restless = k->stirred > STIR_TIME, is_known = k->background.seen >= 0 && !s->is_new_light;
    const int stands_out = value[0][0] > s->scale * SQ(LUMA_STEPS) + VARIANCES * least[0],
              stays      = SQ(c->is.y - k->rival.y) < SQ(LUMA_STEPS);
    const int slack      = 2 * (int)sqrtf(floorf(s->noise));
    int matches          = 0, by_surface[2], differs[2], changed, object;
    uint8_t own[3];

    to_bytes(own, c->is);
    for (int n = 0; n < MODEL_SAMPLES; n++)
        matches += abs(own[0] - k->sample[n][0]) <= SAMPLE_LUMA + slack &&
                   abs(own[1] - k->sample[n][1]) + abs(own[2] - k->sample[n][2]) <= SAMPLE_CHROMA + slack;
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        const float *v = value[is_wide], *limit = c->limit;

        for (int n = 0; n < 3; n++) {
            const float noise = fmaxf(k->noise[n], least[n]);

            c->limit[n] = VARIANCES * (is_wide ? fmaxf(k->wide[n], (n == 1 ? 2 : 1) * noise / WIDE_CELLS) : noise) +
                          s->scale * SQ(steps[is_wide][n]);
            c->learnt[is_wide][n] = fminf(v[n], MOST_LEARNT * limit[n]);
        }
        by_surface[is_wide] = v[1] / limit[1] + v[2] / limit[2] > 1;
        differs[is_wide]    = v[1] / limit[1] + v[2] / limit[2] + v[0] / limit[0] > 1;
    }
    changed = differs[0] || (is_restless && (differs[1] || (!matches && !may_be_light)));
    object  = may_be_light ? by_surface[0] || (is_restless && (by_surface[1] || (!matches && value[0][1] > plain[1])))
                           : differs[0] || (is_restless && (differs[1] || !matches));
    if (differs[1] ? s->noise > NOISY : is_restless && matches >= 2)
        changed = object = differs[1];
    m->mask[MASK_CHANGED][i]   = is_known && changed;
    m->mask[MASK_OBJECT][i]    = is_known && object;
    m->mask[MASK_DISPLACED][i] = matches && value[0][0] > plain[0] && value[0][0] < 6 * (w[LUMA2] - SQ(w[LUMA])) &&
                                 2 * w[SLOPE] > SQ(SLOPE_STEPS);
    m->mask[MASK_ALIEN][i]    = !matches && value[0][0] / plain[0] + value[0][1] / plain[1] > 1;
    m->mask[MASK_RESTLESS][i] = is_restless;
    m->mask[MASK_SHIFTED][i]  = s->is_calm && stands_out && stays && matches && k->rival.seen > SHIFT_TIME &&
                               3 * SQ(d[DY] - w[DY]) > SQ(LUMA_STEPS);
    s->nb_flickering += stands_out && !stays;
    c->level         = flare(w[LUMA] - w[DY]);
    c->is_old_colour = 2 * matches >= MODEL_SAMPLES && value[0][0] > SQ(2 * SAMPLE_LUMA);
    c->is_strong =
        !is_restless && (value[1][1] > 4 * c->limit[1] || (ratio < DARKEST && value[1][0] > 4 * c->limit[0]));
}

static void vote(const Reference *m, uint8_t *out, const uint8_t *mask, int radius, int percent)
{
    const int pitch = m->width + 1;
    int *sum        = m->sums;

    FOR_CELLS(m)
        sum[(y + 1) * pitch + x + 1] = mask[i] + sum[y * pitch + x + 1] + sum[(y + 1) * pitch + x] - sum[y * pitch + x];
    FOR_CELLS(m) {
        const int left = FFMAX(x - radius, 0), right = FFMIN(x + radius + 1, m->width);
        const int top = FFMAX(y - radius, 0), bottom = FFMIN(y + radius + 1, m->height);
        const int count = sum[bottom * pitch + right] - sum[top * pitch + right] - sum[bottom * pitch + left] +
                          sum[top * pitch + left];

        out[i] = 100 * count + (percent == 100) > percent * (right - left) * (bottom - top);
    }
}

static void clean_masks(const Reference *m)
{
    static const int votes[][4] = {{MASK_OBJECT, MASK_SOLID, 2, 45},           {MASK_CHANGED, MASK_COVERED, 2, 50},
                                   {MASK_DISPLACED, MASK_STIRRED, 3, 12},      {MASK_ALIEN, MASK_INTRUDED, 5, 12},
                                   {MASK_RESTLESS, MASK_NEAR_RESTLESS, 3, 25}, {MASK_SHIFTED, MASK_OUTLINE, 2, 12}};
    uint8_t *const *mask        = m->mask;

    for (int n = 0; n < FF_ARRAY_ELEMS(votes); n++)
        vote(m, mask[votes[n][1]], mask[votes[n][0]], votes[n][2], votes[n][3]);
    for (int n = 0; n <= m->scene.is_calm; n++) {
        vote(m, m->spare, mask[n ? MASK_OUTLINE : MASK_SOLID], CLOSE_RADIUS, 0);
        vote(m, m->spare, m->spare, CLOSE_RADIUS, 100);
        if (!n)
            FOR_CELLS(m)
                m->spare[i] = (m->spare[i] & mask[MASK_CHANGED][i]) | mask[MASK_SOLID][i];
        vote(m, mask[n ? MASK_STANDING : MASK_CANDIDATE], m->spare, 3, 60);
    }
    FOR_CELLS(m)
        mask[MASK_COVERED][i] |= mask[MASK_CANDIDATE][i];
}

/// Numbers the 8-connected regions by their first cells, and clears their votes.
static void flood(const Reference *m, int which, const uint8_t *mask)
{
    int *label = memset(m->label[which], -1, sizeof(int) * m->width * m->height), *queue = m->votes[which];

    FOR_CELLS(m) {
        if (!mask[i] || label[i] >= 0)
            continue;
        queue[0] = label[i] = i;
        for (int head = 0, tail = 1; head < tail; head++) {
            for (int n = 0; n < 9; n++) {
                const int j = index_of(m, queue[head] % m->width + n % 3 - 1, queue[head] / m->width + n / 3 - 1);

                if (mask[j] && label[j] < 0)
                    label[queue[tail++] = j] = i;
            }
        }
    }
    memset(queue, 0, sizeof(int) * m->width * m->height);
}

static float contrast(ModelColour p, ModelColour q) { return fabsf(p.y - q.y) + fabsf(p.u - q.u) + fabsf(p.v - q.v); }

static void judge_outlines(Reference *m)
{
    flood(m, 0, m->mask[MASK_COVERED]);
    flood(m, 1, m->mask[MASK_CANDIDATE]);
    FOR_CELLS(m) {
        if (!m->mask[MASK_COVERED][i])
            continue;
        m->scene.nb_covered++;
        if (m->mask[MASK_CANDIDATE][i] && x % 4 == 0 && y % 4 == 0 && m->cell[i].is_strong)
            m->votes[1][m->label[1][i]] += 4 * VOTE_UNIT;
        for (int side = 0; side < 4; side++) {
            const int dx = (int[]){-1, 1, 0, 0}[side], dy = (int[]){0, 0, -1, 1}[side];

            if (!in(m, MASK_COVERED, x + dx, y + dy)) {
                const ModelColour is         = cell(m, x + 2 * dx, y + 2 * dy)->is,
                                  was        = kept(m, x + 2 * dx, y + 2 * dy)->background;
                const ModelColour is_inside  = cell(m, x - 3 * dx, y - 3 * dy)->is,
                                  was_inside = kept(m, x - 3 * dx, y - 3 * dy)->background;
                const float shade =
                    fmaxf(flare(was.y) / flare(is.y),
                          in(m, MASK_SOLID, x - 3 * dx, y - 3 * dy) ? 1 : flare(was_inside.y) / flare(is_inside.y));

                m->votes[0][m->label[0][i]] +=
                    (int)(contrast(was, was_inside) -
                          GHOST_CONTRAST * av_clipf(shade, 1, 1 / DARKEST) * contrast(is, is_inside));
            }
            if (m->mask[MASK_CANDIDATE][i] && !in(m, MASK_CANDIDATE, x + dx, y + dy)) {
                const Cell *p = cell(m, x - 2 * dx, y - 2 * dy), *q = cell(m, x + 3 * dx, y + 3 * dy);
                const float luma =
                    fminf(SQ(p->wide[DY] - q->wide[DY]), SQ(p->wide[DY] - q->wide[DY] / q->level * p->level));
                const float step =
                    luma / fmaxf(p->limit[0], q->limit[0]) +
                    (SQ(p->wide[DU] - q->wide[DU]) + SQ(p->wide[DV] - q->wide[DV])) / fmaxf(p->limit[1], q->limit[1]);

                m->votes[1][m->label[1][i]] +=
                    (int)(VOTE_UNIT * fminf(step, in(m, MASK_NEAR_RESTLESS, x + 3 * dx, y + 3 * dy) ? RESTLESS_VOTES
                                                                                                    : SHARP_VOTES)) -
                    VOTE_UNIT;
            }
        }
    }
}

static void take_samples(const Reference *m, int x, int y, int count, int takes_any)
{
    for (int n = 0; n < count; n++) {
        const int k = (m->first_sample + n) % MODEL_SAMPLES, side = 2 * SAMPLE_RADIUS + 1;
        uint32_t hash = (index_of(m, x, y) * MODEL_SAMPLES + k + m->number * 7919) * 0x9e3779b1U;
        int j;

        hash = (hash ^ hash >> 15) * 0x85ebca77U;
        j    = index_of(m, x + (int)(hash >> 8 & 255) * side / 256 - SAMPLE_RADIUS,
                        y + (int)(hash >> 24) * side / 256 - SAMPLE_RADIUS);
        if (takes_any || !m->mask[MASK_COVERED][j] || (m->mask[MASK_RESTLESS][j] && !m->mask[MASK_CANDIDATE][j]))
            to_bytes(kept(m, x, y)->sample[k], m->cell[j].is);
    }
}

static void approach(ModelColour *c, ModelColour to, float share)
{
    *c = (ModelColour){c->y + (to.y - c->y) * share, c->u + (to.u - c->u) * share, c->v + (to.v - c->v) * share,
                       c->seen};
}

static void learn(const Reference *m, int x, int y, int i, int count)
{
    const ModelScene *s = &m->scene;
    const Cell *c       = &m->cell[i];
    Kept *k             = kept(m, x, y);
    ModelColour *b = &k->background, *r = &k->rival;
    const float elapsed = m->elapsed, moment = fminf(elapsed, STIR_TIME / 2);
    const int is_thing   = m->mask[MASK_CANDIDATE][i] && m->votes[1][m->label[1][i]] >= LEAST_VOTES * VOTE_UNIT;
    const int is_covered = m->mask[MASK_COVERED][i], is_restless = k->stirred > STIR_TIME;
    const int is_stirred =
        m->mask[MASK_STIRRED][i] && (!m->mask[MASK_INTRUDED][i] || (m->mask[MASK_NEAR_RESTLESS][i] && !is_thing));
    const int is_frozen     = s->is_calm && 3 * SQ(c->is.y - b->y) > SQ(LUMA_STEPS) + 3 * VARIANCES * s->noise;
    const int is_background = !is_frozen && (!is_covered || (is_restless && is_stirred));
    const int stays         = SQ(c->is.y - r->y) / (VARIANCES * k->noise[0] + SQ(LUMA_STEPS)) +
                          (SQ(c->is.u - r->u) + SQ(c->is.v - r->v)) / (VARIANCES * k->noise[1] + SQ(CHROMA_STEPS)) <
                      1;
    const int is_ghost = is_covered && (c->is_old_colour || m->votes[0][m->label[0][i]] > 0);
    const float share  = elapsed / (fminf(fminf(b->seen, m->age) + 1, NOISE_TIME) + elapsed);
    const float needed = !is_covered ? YOUNG_TIME
                         : is_ghost  ? GHOST_PATIENCE * b->seen
                                     : fmaxf(PATIENCE * b->seen, LEAST_PATIENCE);

    m->mask[MASK_RESULT][i] = is_thing || (s->is_calm && m->mask[MASK_STANDING][i]);
    if (b->seen < 0) {
        *b = *r = c->is;
        take_samples(m, x, y, MODEL_SAMPLES, 1);
        return;
    }
    k->stirred = av_clipf(k->stirred + moment * (is_stirred && !s->is_calm                           ? 1
                                                 : m->mask[MASK_STIRRED][i] && !stays && !s->is_calm ? FRINGE_RATE
                                                 : is_restless                                       ? -LULL_RATE
                                                                                                     : -CALM_RATE),
                          0, MOST_STIR);
    k->unrest  = av_clipf(k->unrest + moment * (is_thing && !stays ? 1 : -2), 0, 2 * UNREST_TIME);
    for (int n = 0; n < 6 && (is_background || (!is_frozen && k->unrest > UNREST_TIME)); n++) {
        float *noise = n < 3 ? &k->noise[n] : &k->wide[n - 3], is = c->learnt[n / 3][n % 3];

        *noise += (is - *noise) * (is > *noise ? share : share * (NOISE_TIME / LIGHT_TIME));
    }
    if (!is_covered || is_restless)
        take_samples(m, x, y, count, 0);
    if (is_background) {
        approach(b, c->is, elapsed / (fminf(b->seen, MEAN_TIME) + elapsed));
        b->seen = fminf(b->seen + elapsed, LONGEST_MEMORY);
        if ((r->seen -= elapsed / 4) <= 0 || !stays)
            *r = c->is;
        return;
    }
    if ((r->seen += stays ? elapsed : -4 * elapsed) <= 0)
        *r = (ModelColour){c->is.y, c->is.u, c->is.v, elapsed};
    else if (stays)
        approach(r, c->is, elapsed / fmaxf(fminf(r->seen, MEAN_TIME), elapsed));
    if (stays && r->seen > GHOST_TIME + needed) {
        FFSWAP(ModelColour, *b, *r);
        b->seen = fminf(b->seen, LONGEST_MEMORY);
        r->seen = fminf(r->seen, b->seen);
    }
}

static void read_picture(const Reference *m, const uint8_t *picture)
{
    const int size = m->width * m->height;

    FOR_CELLS(m)
        m->cell[i].is = (ModelColour){picture[i] - 16, picture[size + i] - 128, picture[2 * size + i] - 128};
}

Reference *reference_start(int width, int height, const uint8_t *picture)
{
    Reference *m     = scratch(1, sizeof(*m));
    const int margin = av_clip(width / 20, 10, MOST_SHAKE), cells = width * height;

    *m       = (Reference){width, height, margin, width + 2 * margin, (width + 2 * margin) * (height + 2 * margin)};
    m->scene = (ModelScene){{margin, margin}, .recent_gain = 1, .is_calm = 1};
    m->kept  = scratch(m->canvas, sizeof(Kept));
    m->slope = scratch(m->canvas, sizeof(*m->slope));
    m->cell  = scratch(cells, sizeof(Cell));
    m->spare = scratch(cells, 1);
    m->sums  = scratch((size_t)(width + 1) * (height + 1), sizeof(int));
    for (int n = 0; n < MODEL_MASKS; n++)
        m->mask[n] = scratch(cells, 1);
    for (int n = 0; n < 2; n++) {
        m->label[n] = scratch(cells, sizeof(int));
        m->votes[n] = scratch(cells, sizeof(int));
    }
    for (int n = 0; n < m->canvas; n++)
        m->kept[n].background.seen = -1;
    read_picture(m, picture);
    FOR_CELLS(m) {
        float slope[2];

        kept(m, x, y)->background = kept(m, x, y)->rival = m->cell[i].is;
        take_samples(m, x, y, MODEL_SAMPLES, 1);
        frame_slope(m, x, y, slope);
        keep_slope(m->slope[kept(m, x, y) - m->kept], slope);
    }
    return m;
}

const uint8_t *reference_step(Reference *m, const uint8_t *picture, float elapsed)
{
    const ModelScene *s = &m->scene;
    int count;

    m->elapsed = elapsed;
    m->samples_due += elapsed * MODEL_SAMPLES / fminf(m->age + SAMPLE_TIME / 4, SAMPLE_TIME);
    count = FFMIN((int)m->samples_due, MODEL_SAMPLES);
    m->samples_due -= (int)m->samples_due;
    read_picture(m, picture);
    find_shift(m);
    survey(m);
    for (Kept *k = m->kept; k < m->kept + m->canvas && (s->gain != 1 || s->offset != 0 || s->chroma_gain != 1); k++)
        for (int n = 0; n < MODEL_SAMPLES; n++)
            to_bytes(k->sample[n],
                     lit(m, (ModelColour){k->sample[n][0] - 16, k->sample[n][1] - 128, k->sample[n][2] - 128}));
    differ(m);
    FOR_CELLS(m)
        classify(m, x, y, i);
    clean_masks(m);
    judge_outlines(m);
    for (Kept *k = m->kept; k < m->kept + m->canvas; k++) {
        k->background      = lit(m, k->background);
        k->rival           = lit(m, k->rival);
        k->background.seen = s->is_new_light ? -1 : k->background.seen;
    }
    FOR_CELLS(m)
        learn(m, x, y, i, count);
    m->first_sample = (m->first_sample + count) % MODEL_SAMPLES;
    m->age += elapsed;
    m->number++;
    return m->mask[MASK_RESULT];
}
