/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Takes the figures of each thumbnail.
 */

#include <math.h>
#include <string.h>

#include "libavutil/common.h"

#include "shots/strip.h"

#define BLACK          16
#define WHITE          235
#define DETAIL_NOISE   4  ///< the energy that rounding alone leaves in a detail
#define RELIEF_UNIT    10 ///< for a code value; a slope of one is noise, and counts against any shift
#define USUAL_CONTRAST 40 ///< the standard deviation of a levelled picture,
#define FLAT_CONTRAST  4  ///< unless it had as little as this, which is mostly noise
#define MOST_SHIFT     (CORE_MARGIN - 1)
#define CLEAR_MATCH    0.6 ///< the share of the change that a pan must leave, at most
#define FLOW_BLOCK     8   ///< the side of a block that moves as one

static void describe(StripPicture *p)
{
    const Thumbnail *t = &p->thumbnail;
    int squares[2]     = {0};

    for (int i = 0; i < CORE_PIXELS; i++) {
        const int x = CORE_MARGIN + i % CORE_SIDE, y = CORE_MARGIN + i / CORE_SIDE;
        const int value = av_clip(t->luma[y][x], BLACK, WHITE);

        p->detail[i] =
            4 * t->luma[y][x] - t->luma[y - 1][x] - t->luma[y + 1][x] - t->luma[y][x - 1] - t->luma[y][x + 1];
        squares[0] += (value - BLACK) * (value - BLACK);
        squares[1] += (value - WHITE) * (value - WHITE);
    }
    for (int i = 0; i < 2; i++)
        p->level[i] = sqrt((double)squares[i] / CORE_PIXELS);
    memset(p->patches, 0, sizeof(p->patches));
    for (int i = 0; i < COARSE_CELLS; i++) {
        const int x = CORE_MARGIN + 2 * (i % (CORE_SIDE / 2)), y = CORE_MARGIN + 2 * (i / (CORE_SIDE / 2));

        p->coarse[0][i] = (t->luma[y][x] + t->luma[y][x + 1] + t->luma[y + 1][x] + t->luma[y + 1][x + 1] + 2) / 4;
        p->coarse[1][i] = t->chroma[y / 2][x];
        p->coarse[2][i] = t->chroma[y / 2][x + 1];
        for (int k = 0; k < 3; k++)
            p->patches[k][(y - CORE_MARGIN) * PATCHES / CORE_SIDE * PATCHES +
                          (x - CORE_MARGIN) * PATCHES / CORE_SIDE] += p->coarse[k][i];
    }
}

static void make_reliefs(StripPicture *p)
{
    const int cells = COARSE_CELLS;
    double mean = 0, variance = 0, gain;

    for (int i = 0; i < COARSE_CELLS; i++)
        mean += p->coarse[0][i] / (double)cells;
    for (int i = 0; i < COARSE_CELLS; i++)
        variance += (p->coarse[0][i] - mean) * (p->coarse[0][i] - mean) / cells;
    gain = RELIEF_UNIT * USUAL_CONTRAST / sqrt(variance + FLAT_CONTRAST * FLAT_CONTRAST);
    for (int y = 0; y < THUMBNAIL_SIDE; y++) {
        for (int x = 0; x < THUMBNAIL_SIDE; x++) {
            p->relief[RELIEF_PLAIN][y][x]    = RELIEF_UNIT * p->thumbnail.luma[y][x];
            p->relief[RELIEF_LEVELLED][y][x] = lrint(gain * (p->thumbnail.luma[y][x] - mean));
        }
    }
}

static void find_tones(uint8_t *tones, const uint8_t *cells)
{
    int counts[256] = {0};

    for (int i = 0; i < COARSE_CELLS; i++)
        counts[cells[i]]++;
    for (int i = 0, value = 0, below = counts[0]; i < TONE_STEPS; tones[i++] = value)
        while (below <= (2 * i + 1) * COARSE_CELLS / (2 * TONE_STEPS))
            below += counts[++value];
}

static void add_line_changes(StripPicture *p, const Thumbnail *was)
{
    const Thumbnail *is = &p->thumbnail;

    for (int y = 0; y < THUMBNAIL_SIDE; y++) {
        for (int x = 0; x < THUMBNAIL_SIDE; x++) {
            const int change = abs(is->luma[y][x] - was->luma[y][x]);

            p->line_change[0][x] += change;
            p->line_change[1][y] += change;
        }
    }
}

static int mismatch(const StripPicture *p, const StripPicture *was, int dx, int dy)
{
    int sum = 0;

    for (int y = CORE_MARGIN; y < CORE_MARGIN + CORE_SIDE; y += 2)
        for (int x = CORE_MARGIN; x < CORE_MARGIN + CORE_SIDE; x += 2)
            sum += abs(p->thumbnail.luma[y][x] - was->thumbnail.luma[y + dy][x + dx]);
    return sum;
}

/// In whole pixels, for a pan that is too fast for the slopes to tell.
static void find_pan(const StripPicture *p, const StripPicture *was, int pan[2])
{
    double least = CLEAR_MATCH * mismatch(p, was, 0, 0);

    pan[0] = pan[1] = 0;
    for (int dy = -MOST_SHIFT; dy <= MOST_SHIFT; dy++) {
        for (int dx = -MOST_SHIFT; dx <= MOST_SHIFT; dx++) {
            const int sum = mismatch(p, was, dx, dy);

            if (sum < least) {
                least  = sum;
                pan[0] = dx;
                pan[1] = dy;
            }
        }
    }
}

/// Fits one more shift to the block's change, as Lucas and Kanade do, and adds what is left of it.
static void add_unexplained(StripPicture *p, const StripPicture *was, const int pan[2], int k, int left, int top)
{
    enum { PIXELS = FLOW_BLOCK * FLOW_BLOCK };
    const int16_t(*a)[THUMBNAIL_SIDE] = was->relief[k], (*b)[THUMBNAIL_SIDE] = p->relief[k];
    double xx = PIXELS * RELIEF_UNIT * RELIEF_UNIT, yy = xx, xy = 0, xt = 0, yt = 0, shift[2];
    double dx[PIXELS], dy[PIXELS], dt[PIXELS];

    for (int i = 0; i < PIXELS; i++) {
        const int x = CORE_MARGIN + left + i % FLOW_BLOCK, y = CORE_MARGIN + top + i / FLOW_BLOCK;
        const int u = x + pan[0], v = y + pan[1];

        dx[i] = (a[v][u + 1] - a[v][u - 1] + b[y][x + 1] - b[y][x - 1]) / 4.0;
        dy[i] = (a[v + 1][u] - a[v - 1][u] + b[y + 1][x] - b[y - 1][x]) / 4.0;
        dt[i] = b[y][x] - a[v][u];
        xx += dx[i] * dx[i];
        yy += dy[i] * dy[i];
        xy += dx[i] * dy[i];
        xt += dx[i] * dt[i];
        yt += dy[i] * dt[i];
    }
    shift[0] = (yy * xt - xy * yt) / (xx * yy - xy * xy);
    shift[1] = (xx * yt - xy * xt) / (xx * yy - xy * xy);
    for (int i = 0; i < PIXELS; i++)
        p->unexplained[k][(top + i / FLOW_BLOCK) * CORE_SIDE + left + i % FLOW_BLOCK] +=
            lrint(dt[i] - shift[0] * dx[i] - shift[1] * dy[i]);
}

Likeness ff_cuda_strip_compare(const StripPicture *a, const StripPicture *b)
{
    int product = 0, distance = 0;

    for (int i = 0; i < CORE_PIXELS; i++)
        product += a->detail[i] * b->detail[i];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < COARSE_CELLS; i++)
            distance += (a->coarse[k][i] - b->coarse[k][i]) * (a->coarse[k][i] - b->coarse[k][i]);
    return (Likeness){(float)product / CORE_PIXELS + (a == b ? DETAIL_NOISE : 0), (float)distance / sizeof(a->coarse)};
}

double ff_cuda_strip_correlation(const StripPicture *a, const StripPicture *b, Likeness likeness)
{
    return likeness.product / sqrt((double)a->earlier->product * b->earlier->product);
}

void ff_cuda_strip_add(Strip *s, const Thumbnail *thumbnail, int64_t frame, int64_t time)
{
    StripPicture *p         = &s->pictures[s->count % STRIP_LENGTH];
    const StripPicture *was = s->count ? ff_cuda_strip_at(s, s->count - 1) : p;
    int pan[2];

    if (s->count)
        *p = *was;
    p->frame     = frame;
    p->time      = time;
    p->thumbnail = *thumbnail;
    describe(p);
    make_reliefs(p);
    find_pan(p, was, pan);
    for (int k = 0; k < 3; k++)
        find_tones(p->tones[k], p->coarse[k]);
    add_line_changes(p, &was->thumbnail);
    for (int k = 0; k < NB_RELIEFS; k++)
        for (int top = 0; top < CORE_SIDE; top += FLOW_BLOCK)
            for (int left = 0; left < CORE_SIDE; left += FLOW_BLOCK)
                add_unexplained(p, was, pan, k, left, top);
    for (int back = 0; back < STRIP_REACH && back <= s->count; back++)
        p->earlier[back] = ff_cuda_strip_compare(ff_cuda_strip_at(s, s->count - back), p);
    s->count++;
}
