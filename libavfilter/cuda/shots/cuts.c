/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds cuts.
 */

#include <math.h>
#include <string.h>

#include "libavutil/common.h"

#include "shots/cuts.h"

#define LEAST_DIFFERENCE 0.025 ///< of full scale; two shots differ by more, even dark ones
#define SAME_SCENE       0.9   ///< a correlation that other light keeps, and another shot does not have
#define POINTS           (CUT_LATTICE * CUT_LATTICE)

static int is_same_scene(const CUDACuts *c, const CutPictures *pictures)
{
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    float now[POINTS];

    pictures->read(pictures->opaque, now, 0);
    for (int i = 0; i < POINTS; i++) {
        x += c->before[i];
        y += now[i];
        xx += (double)c->before[i] * c->before[i];
        yy += (double)now[i] * now[i];
        xy += (double)c->before[i] * now[i];
    }
    return POINTS * xy - x * y > SAME_SCENE * sqrt((POINTS * xx - x * x) * (POINTS * yy - y * y));
}

enum CutVerdict ff_cuda_cuts_step(CUDACuts *c, double difference, const CutPictures *pictures)
{
    double most = 0;

    for (int i = 0; i < CUT_NEIGHBOURS; i++)
        most = FFMAX(most, c->past[i]);
    memmove(c->past + 1, c->past, sizeof(c->past) - sizeof(*c->past));
    c->past[0] = difference;
    if (c->ratio && difference >= FFMAX(c->ratio * most, LEAST_DIFFERENCE)) {
        pictures->read(pictures->opaque, c->before, 1);
        c->suspect        = difference;
        c->frames_to_wait = is_same_scene(c, pictures) ? 0 : CUT_NEIGHBOURS;
        return c->frames_to_wait ? CUT_SUSPECT : CUT_NONE;
    }
    if (c->frames_to_wait && (c->ratio * difference > c->suspect || is_same_scene(c, pictures)))
        c->frames_to_wait = 0;
    return !c->frames_to_wait ? CUT_NONE : --c->frames_to_wait ? CUT_OPEN : CUT_FOUND;
}

int ff_cuda_cuts_end(CUDACuts *c)
{
    // The last frame alone might be a flash.
    const int is_cut = c->frames_to_wait && c->frames_to_wait < CUT_NEIGHBOURS;

    c->frames_to_wait = 0;
    return is_cut;
}
