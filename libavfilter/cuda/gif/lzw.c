/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * GIF's LZW on the host.
 */

#include "gif/lzw.h"

typedef struct Coder {
    GIFDictionary *d;
    const uint8_t *const *choices, *map;
    size_t at, count;
    uint32_t *words, bits;
    int code_bits, next;
} Coder;

static void put_code(Coder *c, uint32_t code)
{
    uint32_t *word = c->words + c->bits / 32;
    const int used = c->bits % 32;

    word[0] = used ? word[0] | code << used : code;
    if (used && used + c->code_bits > 32)
        word[1] = code >> (32 - used);
    c->bits += c->code_bits;
}

/// Follows all phrases that fit at once; no two are the same, so they fit a list. It moves on past the longest.
static int take_phrase(Coder *c)
{
    uint16_t lists[2][GIF_LZW_CODES];
    int turn = 0, count = 1 + (c->choices[0][c->at] != c->choices[1][c->at]);

    lists[0][0] = c->map[c->choices[0][c->at]];
    lists[0][1] = c->map[c->choices[1][c->at]];
    for (; ++c->at < c->count; turn ^= 1) {
        const int a = c->map[c->choices[0][c->at]], b = c->map[c->choices[1][c->at]];
        int longer = 0;

        for (int i = 0; i < count; i++) {
            const uint16_t *child = c->d->child[lists[turn][i]];

            longer += !!(lists[!turn][longer] = child[a]);
            longer += !!(lists[!turn][longer] = a != b ? child[b] : 0);
        }
        if (!longer)
            break;
        count = longer;
    }
    return lists[turn][0];
}

static void link_entry(GIFDictionary *d, int code, int parent, int index)
{
    d->parent[code] = parent;
    d->first[code]  = d->first[parent];
    d->last[code]   = index;
    if (!d->child[parent][index])
        d->child[parent][index] = code;
}

static void unlink_entry(GIFDictionary *d, int code)
{
    if (d->child[d->parent[code]][d->last[code]] == code)
        d->child[d->parent[code]][d->last[code]] = 0;
}

/// A decoder's new entry ends in the first index of the code that it reads; which may be that entry, as is guessed
/// first.
static void fill_dictionary(Coder *c, int depth)
{
    GIFDictionary *d = c->d;

    c->code_bits = depth + 1;
    c->next      = (1 << depth) + 2;
    for (int previous = -1, code; c->at < c->count && c->next < GIF_LZW_CODES; previous = code) {
        if (previous >= 0)
            link_entry(d, c->next, previous, d->first[previous]);
        put_code(c, code = take_phrase(c));
        if (previous >= 0) {
            unlink_entry(d, c->next);
            link_entry(d, c->next++, previous, d->first[code]);
        }
        c->code_bits += c->next == 1 << c->code_bits && c->next < GIF_LZW_CODES;
    }
    while (c->next > (1 << depth) + 2)
        unlink_entry(d, --c->next);
}

uint32_t ff_cuda_gif_lzw(GIFDictionary *d, uint32_t *words, const uint8_t *const choices[2], size_t count,
                         const uint8_t map[256], int depth)
{
    Coder c = {d, choices, map, .count = count};

    c.words = words;
    for (int i = 0; i < 1 << depth; i++)
        d->first[i] = i;
    while (c.at < count) {
        fill_dictionary(&c, depth);
        put_code(&c, (1 << depth) + (c.at == count));
    }
    return c.bits;
}
