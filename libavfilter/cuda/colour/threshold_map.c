/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Threshold maps: Bayer's, and blue noise by Ulichney's void-and-cluster method.
 */

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/lfg.h"
#include "libavutil/macros.h"
#include "libavutil/thread.h"

#include "colour/threshold_map.h"

#define SIDE  THRESHOLD_MAP_SIDE
#define SIZE  THRESHOLD_MAP_SIZE
#define REACH 6

/// Dots on a torus, each with a Gaussian glow. All integers, so the map is the same everywhere.
typedef struct Pattern {
    uint8_t dot[SIZE];
    int glow[SIZE];
    int row_best[2][SIDE]; ///< each row's largest void and tightest cluster, plus 1; 0 if unknown
} Pattern;

static int16_t blue_noise[SIZE];

static void toggle(Pattern *p, int at)
{
    static const int gaussian[REACH + 1] = {8192, 6560, 3368, 1109, 234, 32, 3}; // sigma 1.5
    const int sign                       = (p->dot[at] ^= 1) ? 1 : -1;

    for (int dy = -REACH; dy <= REACH; dy++) {
        const int y = (at / SIDE + dy) & (SIDE - 1);

        p->row_best[0][y] = p->row_best[1][y] = 0;
        for (int dx = -REACH; dx <= REACH; dx++)
            p->glow[y * SIDE + ((at + dx) & (SIDE - 1))] += sign * gaussian[abs(dy)] * gaussian[abs(dx)];
    }
}

static int score(const Pattern *p, int at, int remove)
{
    return p->dot[at] != remove ? INT_MIN : remove ? p->glow[at] : -p->glow[at];
}

static int best_in_row(Pattern *p, int y, int remove)
{
    if (!p->row_best[remove][y]) {
        int best = y * SIDE, most = INT_MIN;

        for (int at = y * SIDE; at < (y + 1) * SIDE; at++) {
            best = score(p, at, remove) > most ? at : best;
            most = FFMAX(most, score(p, at, remove));
        }
        p->row_best[remove][y] = best + 1;
    }
    return p->row_best[remove][y] - 1;
}

/// Removes the dot in the tightest cluster, or adds one in the largest void. Returns where.
static int toggle_extreme(Pattern *p, int remove)
{
    int best = best_in_row(p, 0, remove);

    for (int y = 1; y < SIDE; y++)
        if (score(p, best_in_row(p, y, remove), remove) > score(p, best, remove))
            best = best_in_row(p, y, remove);
    toggle(p, best);
    return best;
}

static void make_blue_noise(void)
{
    Pattern start = {0}, p;
    int dots      = 0;
    AVLFG lfg;

    av_lfg_init(&lfg, 1);
    while (dots < SIZE / 10) {
        const int at = av_lfg_get(&lfg) % SIZE;

        if (!start.dot[at]) {
            toggle(&start, at);
            dots++;
        }
    }
    for (int moves = 0; moves < SIZE; moves++) {
        const int removed = toggle_extreme(&start, 1);

        if (toggle_extreme(&start, 0) == removed)
            break;
    }
    p = start;
    for (int rank = dots - 1; rank >= 0; rank--)
        blue_noise[toggle_extreme(&p, 1)] = rank;
    for (int rank = dots; rank < SIZE; rank++)
        blue_noise[toggle_extreme(&start, 0)] = rank;
}

/// Each bit of the position, from the lowest, gives two bits of the rank, from the highest.
static int interleave(int high, int low, int bits)
{
    int rank = 0;

    for (int bit = 0; bit < bits; bit++)
        rank = rank << 2 | (high >> bit & 1) << 1 | (low >> bit & 1);
    return rank;
}

int ff_cuda_threshold_map(int16_t ranks[THRESHOLD_MAP_SIZE], enum ThresholdMap map)
{
    static AVOnce once = AV_ONCE_INIT;
    const int bits     = map == MAP_BAYER2 ? 1 : map == MAP_BAYER4 ? 2 : 3;

    if (map == MAP_BLUE_NOISE) {
        ff_thread_once(&once, make_blue_noise);
        memcpy(ranks, blue_noise, sizeof(blue_noise));
        return SIZE;
    }
    for (int i = 0; i < SIZE; i++)
        ranks[i] = interleave(i % SIDE ^ i / SIDE, i % SIDE, bits);
    return 1 << 2 * bits;
}
