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
#define MOVED_TONES      0.6   ///< the share of a motion's difference that is left when the points are sorted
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

static int by_value(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const float *)a, *(const float *)b);
}

/// Whether the picture has about the tones that it had, in other places. This tells animation from a slide show.
static int has_moved(const CUDACuts *c, float *now)
{
    double apart = 0, sorted = 0;
    float before[POINTS];

    memcpy(before, c->before, sizeof(before));
    for (int i = 0; i < POINTS; i++)
        apart += fabsf(now[i] - before[i]);
    qsort(before, POINTS, sizeof(float), by_value);
    qsort(now, POINTS, sizeof(float), by_value);
    for (int i = 0; i < POINTS; i++)
        sorted += fabsf(now[i] - before[i]);
    return sorted < MOVED_TONES * apart;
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
