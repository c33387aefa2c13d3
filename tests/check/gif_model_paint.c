/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A model of gif_cuda's search for phrases.
 */

#include "gif_model.h"

#define CODES     4096
#define QUEUE     128
#define FORBIDDEN INT32_MAX

typedef struct Entry {
    int parent, index, child, sibling[2];
} Entry;

typedef struct Trial {
    int code, length;
    int64_t excess;
    YCC carry, spill;
} Trial;

typedef struct Strip {
    GIFModel *m;
    int top, columns, count, position;
    YCC carry, *spills;
    int64_t *least;
    Entry entry[CODES];
    int code_bits;

    Trial queue[QUEUE];
    int head, tail, longest;
    int64_t price, limit, best_cost;
    int best_code;
} Strip;

static ModelPixel *pixel(const Strip *s, int i)
{
    return &s->m->pixels[(s->top + i / s->columns) * s->m->width + s->m->left + i % s->columns];
}

static uint32_t shown(const Strip *s, int i, int index)
{
    return index == s->m->count ? pixel(s, i)->canvas : 0xff000000 | s->m->palette[index];
}

/// The colour that the pixel after a trial's should have.
static YCC wanted_by(const Strip *s, const Trial *t)
{
    const int i = s->position + t->length;
    YCC wanted  = ycc(pixel(s, i)->target);

    for (int k = 0; k < 3 && pixel(s, i)->target; k++) {
        if (i >= s->columns)
            wanted.c[k] +=
                (s->spills[i - s->columns].c[k] + ((i + 1) % s->columns ? s->spills[i - s->columns + 1].c[k] : 0)) * 5 /
                16;
        wanted.c[k] += t->carry.c[k];
    }
    return wanted;
}

static int64_t excess_at(const Strip *s, int i, int64_t distance)
{
    return FFMAX(pixel(s, i)->weight * distance / 64 - s->least[i], -(1 << 20));
}

/// Extends a trial by a pixel, and returns that pixel's excess.
static int64_t extend(const Strip *s, Trial *t, int index)
{
    const int i = s->position + t->length, halves = index == s->m->count ? 1 : 2;
    const YCC paint = ycc(shown(s, i, index)), wanted = wanted_by(s, t);
    const int64_t excess = excess_at(s, i, ycc_distance(wanted, paint));

    for (int k = 0; k < 3; k++) {
        const int error = wanted.c[k] - paint.c[k];

        t->spill.c[k] = av_clip(error, -255, 255) * (k ? 3 : 4) * halves / 16;
        t->carry.c[k] = (i + 1) % s->columns ? (error * (k ? 9 : 12) * halves + 32) >> 6 : 0;
    }
    t->length++;
    t->excess += excess;
    return !pixel(s, i)->target != !shown(s, i, index) ? FORBIDDEN : excess;
}

static void consider(Strip *s, const Trial *t)
{
    const int64_t cost = av_clip64((t->excess + s->price) * (65536 / (t->length + 2)) >> 16, -(1 << 19), (1 << 19) - 2);

    if (cost < s->best_cost || (cost == s->best_cost && t->code > s->best_code)) {
        s->best_cost = cost;
        s->best_code = t->code;
    }
}

static void enqueue(Strip *s, Trial t)
{
    if (s->tail - s->head < QUEUE)
        s->queue[s->tail++ % QUEUE] = t;
}

static void pursue(Strip *s, Trial t, int code)
{
    t.code = code;
    if (code && t.length < s->longest && t.excess <= s->best_cost * t.length + s->price)
        enqueue(s, t);
}

/// Tries some phrases, and queues what follows from them: siblings of each side, and then children.
static void try_all(Strip *s, const Trial *before, int count)
{
    Trial after[32];
    int is_fair[32];

    for (int i = 0; i < 2 * count; i++)
        pursue(s, before[i % count], s->entry[before[i % count].code].sibling[i / count]);
    for (int i = 0; i < count; i++) {
        const int only_keeps = before[i].code == s->m->count && !s->m->is_exact;

        after[i] = before[i];
        if ((is_fair[i] =
                 extend(s, &after[i], s->entry[before[i].code].index) <= (only_keeps ? FORBIDDEN - 1 : s->limit)))
            pursue(s, after[i], s->entry[after[i].code].child);
    }
    for (int i = 0; i < count; i++)
        if (is_fair[i])
            consider(s, &after[i]);
}

static void try_roots(Strip *s)
{
    const int colours     = pixel(s, s->position)->target ? s->m->count : 0;
    const YCC wanted      = wanted_by(s, &(Trial){.carry = s->carry});
    int64_t distance[256] = {0};
    int nearest           = 0;

    enqueue(s, (Trial){s->m->count, .carry = s->carry});
    for (int i = 0; i < colours; i++)
        if ((distance[i] = ycc_distance(wanted, ycc(s->m->palette[i]))) / 16 < distance[nearest] / 16)
            nearest = i;
    if (colours)
        consider(s, &(Trial){nearest, 1, excess_at(s, s->position, distance[nearest] / 16 * 16)});
    for (int i = 0; i < colours; i++)
        if (s->entry[i].child && excess_at(s, s->position, distance[i]) <= FFMIN(s->limit, s->best_cost + s->price))
            enqueue(s, (Trial){i, .carry = s->carry});
}

static int search(Strip *s)
{
    s->price     = (int64_t)s->m->lambda * s->code_bits;
    s->limit     = s->m->is_exact ? 0 : 2 * s->price;
    s->longest   = FFMIN(av_clip(s->columns - 1, 1, 224), s->count - s->position);
    s->best_cost = (1 << 19) - 1;
    s->best_code = s->m->count;
    try_roots(s);
    while (s->head < s->tail) {
        Trial trials[32];
        int count = 0;

        while (count < 32 && s->head < s->tail)
            trials[count++] = s->queue[s->head++ % QUEUE];
        try_all(s, trials, count);
    }
    return s->best_code;
}

/// Returns the phrase's first index.
static int paint(Strip *s, int code)
{
    const Entry *e  = &s->entry[code];
    const int first = e->parent < 0 ? e->index : paint(s, e->parent);
    Trial t         = {.carry = s->carry};

    extend(s, &t, e->index);
    s->carry                      = t.carry;
    s->spills[s->position]        = t.spill;
    pixel(s, s->position)->canvas = shown(s, s->position, e->index);
    s->position++;
    return first;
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
    for (int next = clear + 1, previous = -1, first = 0; next < CODES && s->position < s->count;) {
        s->entry[next] = (Entry){previous, first};
        if (previous >= 0) {
            int *link = &s->entry[previous].child;

            for (int bit = 0; *link; bit++)
                link = &s->entry[*link].sibling[next >> FFMIN(bit, 12) & 1];
            *link = next;
        }
        previous               = search(s);
        s->entry[next++].index = first = paint(s, previous);
        put_code(s->m, previous, s->code_bits);
        s->code_bits += next == 1 << s->code_bits && next < CODES;
    }
    return s->code_bits;
}

void model_paint(GIFModel *m)
{
    const int strips = (m->width * m->height + 24575) / 24576, rows = (m->height + strips - 1) / strips;
    int code_bits = m->depth + 1;

    m->codes = scratch(m->width * m->height + 100, 2);
    m->bits  = 0;
    for (int top = m->top, bottom; top < m->bottom; top = bottom) {
        Strip *s = scratch(1, sizeof(*s));

        bottom    = FFMIN((top / rows + 1) * rows, m->bottom);
        *s        = (Strip){m, top, m->right - m->left, (m->right - m->left) * (bottom - top)};
        s->spills = scratch(s->count, sizeof(*s->spills));
        s->least  = scratch(s->count, sizeof(*s->least));
        for (int i = 0; i < s->count; i++) {
            const ModelPixel *p = pixel(s, i);
            int64_t least       = p->target ? INT32_MAX : 0;

            for (int index = 0; index <= m->count; index++)
                if (shown(s, i, index))
                    least = FFMIN(least, ycc_distance(ycc(p->target), ycc(shown(s, i, index))));
            s->least[i] = p->weight * least / 64;
        }
        while (s->position < s->count) {
            put_code(m, 1 << m->depth, code_bits);
            code_bits = paint_phrases(s);
        }
    }
    put_code(m, (1 << m->depth) + 1, code_bits);
}
