/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds cuts.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/common.h"

#include "shots/cuts.h"

#define LEAST_DIFFERENCE 0.025 ///< of full scale; two shots differ by more, even dark ones
#define SAME_SCENE       0.9   ///< a correlation that other light keeps, and another shot does not have
#define REPEAT           0.1   ///< of a change: what compression makes of a frame that is shown again
#define MOVED_MISMATCH   0.35  ///< of the two pictures' deviations together; two shots match worse at any shift
#define LONGEST_STEP     (CUT_LATTICE / 4)
#define POINTS           (CUT_LATTICE * CUT_LATTICE)

static int is_same_scene(const CUDACuts *c, const float *now)
{
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;

    for (int i = 0; i < POINTS; i++) {
        x += c->before[i];
        y += now[i];
        xx += (double)c->before[i] * c->before[i];
        yy += (double)now[i] * now[i];
        xy += (double)c->before[i] * now[i];
    }
    return POINTS * xy - x * y > SAME_SCENE * sqrt((POINTS * xx - x * x) * (POINTS * yy - y * y));
}

static double deviation(const float *points)
{
    double sum = 0, squares = 0;

    for (int i = 0; i < POINTS; i++) {
        sum += points[i];
        squares += (double)points[i] * points[i];
    }
    return sqrt(fmax(POINTS * squares - sum * sum, 0)) / POINTS;
}

/// The mean difference where the two pictures overlap.
static double mismatch(const CUDACuts *c, const float *now, int dx, int dy)
{
    double sum = 0;

    for (int y = FFMAX(dy, 0); y < CUT_LATTICE + FFMIN(dy, 0); y++)
        for (int x = FFMAX(dx, 0); x < CUT_LATTICE + FFMIN(dx, 0); x++)
            sum += fabsf(now[y * CUT_LATTICE + x] - c->before[(y - dy) * CUT_LATTICE + x - dx]);
    return sum / ((CUT_LATTICE - abs(dx)) * (CUT_LATTICE - abs(dy)));
}

/// Whether the picture is much the one before, in its place or shifted. This tells animation from a slide show.
static int has_moved(const CUDACuts *c, const float *now)
{
    const double limit = MOVED_MISMATCH * (deviation(c->before) + deviation(now));

    for (int dy = -LONGEST_STEP; dy <= LONGEST_STEP; dy++)
        for (int dx = -LONGEST_STEP; dx <= LONGEST_STEP; dx++)
            if (mismatch(c, now, dx, dy) < limit)
                return 1;
    return 0;
}

/// Takes a frame that stands out from its nearest neighbours before it.
static enum CutVerdict suspect(CUDACuts *c, const CutPictures *pictures)
{
    float now[POINTS];
    int change = 1;

    c->suspect = 0;
    pictures->read(pictures->opaque, c->before, 1);
    pictures->read(pictures->opaque, now, 0);
    if (is_same_scene(c, now))
        return CUT_NONE;
    while (change < CUT_REACH && c->past[change] <= REPEAT * c->past[0])
        change++;
    if ((c->may_be_step = has_moved(c, now)) && c->ratio * c->past[change] > c->past[0])
        return CUT_NONE;
    c->suspect = c->past[0];
    c->waited  = 0;
    return CUT_SUSPECT;
}

/// Whether a frame after the suspect shows it to be motion or a flash.
static int clears(const CUDACuts *c, const CutPictures *pictures)
{
    float now[POINTS];

    if (c->ratio * c->past[0] > c->suspect)
        return 1;
    if (c->waited > CUT_NEIGHBOURS)
        return 0;
    pictures->read(pictures->opaque, now, 0);
    return is_same_scene(c, now);
}

enum CutVerdict ff_cuda_cuts_step(CUDACuts *c, double difference, const CutPictures *pictures)
{
    double most = 0;

    for (int i = 0; i < CUT_NEIGHBOURS; i++)
        most = FFMAX(most, c->past[i]);
    memmove(c->past + 1, c->past, sizeof(c->past) - sizeof(*c->past));
    c->past[0] = difference;
    if (c->ratio && difference >= FFMAX(c->ratio * most, LEAST_DIFFERENCE))
        return suspect(c, pictures);
    c->waited += c->suspect > 0;
    if (!c->suspect || clears(c, pictures)) {
        c->suspect = 0;
        return CUT_NONE;
    }
    c->may_be_step &= difference <= REPEAT * c->suspect;
    if (c->waited < (c->may_be_step ? CUT_REACH : CUT_NEIGHBOURS))
        return CUT_OPEN;
    c->suspect = 0;
    return CUT_FOUND;
}

int ff_cuda_cuts_end(CUDACuts *c)
{
    // The last frame alone might be a flash.
    const int is_cut = c->suspect && c->waited;

    c->suspect = 0;
    return is_cut;
}
