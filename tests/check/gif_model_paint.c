/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A model of gif_cuda's search for phrases.
 */

#include "gif_model.h"

#define CODES 2048
#define QUEUE 64
#define FAR   32768 ///< stands for a transparent pixel, and negated for a canvas that must be painted

typedef struct Entry {
    int parent, index, child, sibling[2];
} Entry;

typedef struct Trial {
    int code, length;
    float excess;
    Shade carry;
} Trial;

typedef struct Spot {
    Shade target, canvas, spill;
    float least;
    int index;
} Spot;

typedef struct Strip {
    GIFModel *m;
    int top, columns, count, position;
    Shade palette[256], carry;
    Spot *spots;
    Entry entry[CODES];
    int runs[CODES], nb_runs; ///< the codes of nothing but transparent indices, which are no entry's children
    int code_bits;

    Trial queue[QUEUE], best;
    int head, tail, longest;
    float price, limit, recent_cost, best_cost;
} Strip;

static ModelPixel *pixel(const Strip *s, int i)
{
    return &s->m->pixels[(s->top + i / s->columns) * s->m->width + s->m->left + i % s->columns];
}

static Shade wanted_at(const Strip *s, int i)
{
    static const float shares[2][3] = {{0.14F, 0.48F, 0.28F}, {0.1F, 0.36F, 0.2F}};
    Shade wanted                    = s->spots[i].target;

    for (int k = 0; k < 3 && i >= s->columns; k++) {
        float sum = 0;

        for (int dx = -1; dx <= 1; dx++)
            if (i % s->columns + dx >= 0 && i % s->columns + dx < s->columns)
                sum = fmaf(s->spots[i - s->columns + dx].spill.c[k], shares[k > 0][dx + 1], sum);
        wanted.c[k] += sum;
    }
    return wanted;
}

static Shade error_at(const Strip *s, int i, int index, Shade carry)
{
    const Shade paint = index == s->m->count ? s->spots[i].canvas : s->palette[index];
    Shade error       = wanted_at(s, i);

    for (int k = 0; k < 3; k++)
        error.c[k] = error.c[k] - paint.c[k] + carry.c[k];
    return error;
}

static Shade carry_from(const Strip *s, int i, int index, Shade error)
{
    for (int k = 0; k < 3; k++)
        error.c[k] *= (k ? 0.2F : 0.42F) * (float)((i + 1) % s->columns ? index == s->m->count ? 0.8F : 1 : 0);
    return error;
}

/// The error of a pixel that has its index, as far as the three before it make it. Pixel first gets the given carry.
static Shade echoed_error(const Strip *s, int i, int first, Shade to_first)
{
    Shade carry = i - 3 <= first ? to_first : (Shade){0};

    for (int at = FFMAX(i - 3, first); at < i; at++)
        carry = carry_from(s, at, s->spots[at].index, error_at(s, at, s->spots[at].index, carry));
    return error_at(s, i, s->spots[i].index, carry);
}

static float excess_at(const Strip *s, int i, Shade error)
{
    const double usual = fmin(5760.0 / s->m->lambda, 1);
    const float square = error.c[0] * error.c[0];

    return fmaf((float)pixel(s, i)->weight / 32, shade_distance(error, (Shade){0}),
                fmaf((float)(1.6e-5 * usual * usual) * square, square, -s->spots[i].least));
}

/// Extends a trial by a pixel, and returns that pixel's excess.
static float extend(const Strip *s, Trial *t, int index)
{
    const int i        = s->position + t->length++;
    const Shade error  = error_at(s, i, index, t->carry);
    const float excess = excess_at(s, i, error);

    t->carry = carry_from(s, i, index, error);
    t->excess += excess;
    return excess;
}

static void consider(Strip *s, const Trial *t)
{
    const float each = (t->excess + fmaf(2, s->recent_cost, s->price)) * (1 / (float)(t->length + 12));
    const float cost = rintf(av_clipf(each, 2 - (1 << 20), (1 << 20) - 2));

    if (cost < s->best_cost || (cost == s->best_cost && t->code > s->best.code)) {
        s->best_cost = cost;
        s->best      = *t;
    }
}

static void enqueue(Strip *s, Trial t)
{
    if (s->tail - s->head < QUEUE)
        s->queue[s->tail++ % QUEUE] = t;
}

static int has_hope(const Strip *s, const Trial *t)
{
    return t->length < s->longest && t->excess <= fmaf(s->best_cost, t->length, 0.1F * s->price);
}

static void pursue(Strip *s, Trial t, int code)
{
    t.code = code;
    if (code && has_hope(s, &t))
        enqueue(s, t);
}

/// Tries some phrases, and queues what follows from them: children, and then siblings of each side.
static void try_all(Strip *s, const Trial *before, int count)
{
    Trial after[32];
    int is_fair[32];

    for (int i = 0; i < count; i++) {
        after[i] = before[i];
        if ((is_fair[i] = extend(s, &after[i], s->entry[before[i].code].index) <= s->limit))
            pursue(s, after[i], s->entry[after[i].code].child);
    }
    for (int i = 0; i < 2 * count; i++)
        pursue(s, before[i % count], s->entry[before[i % count].code].sibling[i / count]);
    for (int i = 0; i < count; i++)
        if (is_fair[i])
            consider(s, &after[i]);
}

/// They are queued by their index modulo 32: the first of each remainder, then the second, and so on.
static void try_roots(Strip *s)
{
    const Shade wanted  = wanted_at(s, s->position);
    Trial nearest       = {.carry = s->carry};
    float distance[256] = {0}, bound;
    int hopeful[8][32] = {0}, found[32] = {0};
    Shade aim;

    if (!s->m->count || !pixel(s, s->position)->target)
        return;
    for (int k = 0; k < 3; k++)
        aim.c[k] = wanted.c[k] + s->carry.c[k];
    for (int i = 0; i < s->m->count; i++)
        if (av_float2int(distance[i] = shade_distance(aim, s->palette[i])) / 256 <
            av_float2int(distance[nearest.code]) / 256)
            nearest.code = i;
    extend(s, &nearest, nearest.code);
    consider(s, &nearest);
    bound = fminf(s->limit, fmaf(0.1F, s->price, s->best_cost)) + s->spots[s->position].least;
    for (int i = 0; i < s->m->count; i++)
        if ((float)pixel(s, s->position)->weight / 32 * distance[i] <= bound)
            hopeful[found[i % 32]++][i % 32] = 1 + i;
    for (int i = 0; i < 256; i++)
        if (hopeful[i / 32][i % 32])
            enqueue(s, (Trial){hopeful[i / 32][i % 32] - 1, .carry = s->carry});
}

/// Tries the next 32 runs after start. Returns whether the longest of them has hope, and makes that the start.
static int try_runs(Strip *s, Trial *start)
{
    const int first = s->position + start->length, keep = s->m->count;
    Trial runs[32];
    int count = 0, goes_on = 0;

    for (; count < 32 && start->length + count < FFMIN(s->nb_runs, s->longest); count++) {
        const Shade error = echoed_error(s, first + count, first, start->carry);

        runs[count] = (Trial){s->runs[start->length + count], start->length + count + 1,
                              excess_at(s, first + count, error), carry_from(s, first + count, keep, error)};
        if (runs[count].excess > s->limit)
            break;
    }
    for (int apart = 1; apart < 32; apart *= 2) // the order in which a warp adds
        for (int i = count - 1; i >= apart; i--)
            runs[i].excess += runs[i - apart].excess;
    for (int i = 0; i < count; i++) {
        runs[i].excess += start->excess;
        consider(s, &runs[i]);
        if (!(goes_on = has_hope(s, &runs[i])))
            count = i + 1;
    }
    for (int i = 0; i < count; i++)
        pursue(s, runs[i], s->entry[runs[i].code].child);
    if (count < 32)
        return 0;
    *start = runs[31];
    return goes_on;
}

static void search(Strip *s, int next_code)
{
    Trial run = {.carry = s->carry}, kept = {s->m->count, .carry = s->carry};

    s->price     = (float)s->m->lambda * (float)(next_code + 7900) * (1.0F / 818);
    s->limit     = s->m->is_exact ? 0 : 0.35F * s->price;
    s->longest   = FFMIN(av_clip(s->columns - 1, 1, 184), s->count - s->position);
    s->best_cost = 1 << 20;
    extend(s, &kept, kept.code);
    if (!s->m->is_exact && s->spots[s->position].canvas.c[0] != -FAR)
        consider(s, &kept);
    try_roots(s);
    while (try_runs(s, &run))
        continue;
    while (s->head < s->tail) {
        Trial trials[32];
        int count = 0;

        while (count < 32 && s->head < s->tail)
            trials[count++] = s->queue[s->head++ % QUEUE];
        try_all(s, trials, count);
    }
    s->carry       = s->best.carry;
    s->recent_cost = fmaf(s->best_cost - s->recent_cost, 0.1F, s->recent_cost);
}

/// Returns the phrase's first index.
static int paint(Strip *s, int code)
{
    const Entry *e  = &s->entry[code];
    const int first = e->parent < 0 ? e->index : paint(s, e->parent), i = s->position++;
    const int keeps = e->index == s->m->count;
    Shade error;

    s->spots[i].index = e->index;
    error             = echoed_error(s, i, 0, (Shade){0});
    for (int k = 0; k < 3; k++)
        s->spots[i].spill.c[k] = truncf(av_clipf(error.c[k], -254, 254) * (keeps ? 0.4F : 0.5F));
    if (!keeps)
        pixel(s, i)->canvas = 0xff000000 | s->m->palette[e->index];
    return first;
}

static Spot prepare(const Strip *s, const ModelPixel *p)
{
    Spot spot = {p->target ? shade(p->target) : (Shade){{FAR}},
                 !p->target  ? (Shade){{FAR}}
                 : p->canvas ? shade(p->canvas)
                             : (Shade){{-FAR}},
                 .index = s->m->count};
    float least = 0x1p40F;

    for (int i = 0; i < s->m->count; i++) {
        float sum = shade_distance(s->palette[i], (Shade){0});

        for (int k = 2; k >= 0; k--)
            sum = fmaf(spot.target.c[k], -2 * s->palette[i].c[k], sum);
        least = fminf(least, sum);
    }
    least = s->m->is_exact ? 0 : fmaxf(least + shade_distance(spot.target, (Shade){0}), 0);
    if (p->target && p->canvas && !s->m->is_exact)
        spot.target.c[0] += (float)av_clip(rough(p->canvas, 0) - rough(p->last_target, 0), -64, 64) * 3 / 16;
    spot.least = 1.7F * ((float)p->weight / 32) *
                 fminf(av_int2float(av_float2int(least) & 0xffff0000), shade_distance(spot.target, spot.canvas));
    return spot;
}

static void adopt(Strip *s, int code)
{
    int *link = &s->entry[s->entry[code].parent].child;

    for (int bit = 0; *link; bit++)
        link = &s->entry[*link].sibling[code >> FFMIN(bit, 12) & 1];
    *link = code;
}

static void put_code(GIFModel *m, int code, int bits)
{
    for (int i = 0; i < bits; i++, m->bits++)
        m->codes[m->bits / 8] |= (code >> i & 1) << m->bits % 8;
}

/// Fills one dictionary, at most. Returns the size of the code that comes next.
static int paint_phrases(Strip *s)
{
    const int clear = 1 << s->m->depth;

    for (int i = 0; i < clear; i++)
        s->entry[i] = (Entry){-1, i};
    s->code_bits = s->m->depth + 1;
    s->runs[0]   = s->m->count;
    s->nb_runs   = 1;
    for (int next = clear + 1, previous = -1, first = 0; next < CODES && s->position < s->count;) {
        const int follows_run = previous == s->runs[s->nb_runs - 1];

        s->entry[next] = (Entry){previous, first};
        if (follows_run)
            s->runs[s->nb_runs++] = next;
        else if (previous >= 0)
            adopt(s, next);
        search(s, FFMAX(next, clear + 2));
        previous             = s->best.code;
        s->entry[next].index = first = paint(s, previous);
        if (follows_run && first != s->m->count)
            adopt(s, s->runs[--s->nb_runs]);
        put_code(s->m, previous, s->code_bits);
        s->code_bits += ++next == 1 << s->code_bits;
    }
    return s->code_bits;
}

void model_paint(GIFModel *m)
{
    const int strips = (m->width * m->height + 16383) / 16384, rows = (m->height + strips - 1) / strips;
    int code_bits = m->depth + 1;

    m->codes = scratch(m->width * m->height + 100, 2);
    m->bits  = 0;
    for (int top = m->top, bottom; top < m->bottom; top = bottom) {
        Strip *s = scratch(1, sizeof(*s));

        bottom   = FFMIN((top / rows + 1) * rows, m->bottom);
        *s       = (Strip){m, top, m->right - m->left, (m->right - m->left) * (bottom - top)};
        s->spots = scratch(s->count, sizeof(*s->spots));
        for (int i = 0; i < m->count; i++)
            s->palette[i] = shade(m->palette[i]);
        for (int i = 0; i < s->count; i++)
            s->spots[i] = prepare(s, pixel(s, i));
        while (s->position < s->count) {
            put_code(m, 1 << m->depth, code_bits);
            code_bits = paint_phrases(s);
        }
    }
    put_code(m, (1 << m->depth) + 1, code_bits);
}
