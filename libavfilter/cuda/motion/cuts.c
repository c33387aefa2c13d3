/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds cuts.
 */

#include <math.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "motion/cuts.h"

#define LEAST_DIFFERENCE 0.025
#define SAME_SCENE       0.9 ///< a correlation that other light keeps, and another shot does not have
#define POINTS           (CUT_LATTICE * CUT_LATTICE)

/// Luma, or green, on a lattice. Few frames need this, so it takes whole rows and no kernel.
static void read_lattice(CUDADevice *dev, float *points, const CUDAImage *image)
{
    CUDAPlane rows  = image->plane[0];
    const int pitch = rows.width * rows.step, spacing = FFMAX(rows.height / CUT_LATTICE, 1);
    uint8_t *bytes = av_calloc(pitch, CUT_LATTICE);

    rows.data += (ptrdiff_t)(spacing / 2) * rows.pitch;
    rows.pitch *= spacing;
    rows.height = FFMIN(rows.height, CUT_LATTICE);
    ff_cuda_fail(dev, bytes ? 0 : AVERROR(ENOMEM));
    ff_cuda_download_plane(dev, bytes, pitch, &rows);
    for (int i = 0; i < POINTS; i++) {
        const int x  = (2 * (i % CUT_LATTICE) + 1) * rows.width / (2 * CUT_LATTICE),
                  at = i / CUT_LATTICE % rows.height * pitch + x * rows.step;

        points[i] = !bytes              ? 0
                    : image->bytes == 2 ? *(const uint16_t *)&bytes[at] >> image->shift
                                        : bytes[at + image->is_rgb];
    }
    av_free(bytes);
}

static int is_same_scene(CUDADevice *dev, const CUDACuts *c, const CUDAImage *image)
{
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    float now[POINTS];

    read_lattice(dev, now, image);
    for (int i = 0; i < POINTS; i++) {
        x += c->before[i];
        y += now[i];
        xx += (double)c->before[i] * c->before[i];
        yy += (double)now[i] * now[i];
        xy += (double)c->before[i] * now[i];
    }
    return POINTS * xy - x * y > SAME_SCENE * sqrt((POINTS * xx - x * x) * (POINTS * yy - y * y));
}

enum CutVerdict ff_cuda_cuts_step(CUDADevice *dev, CUDACuts *c, const CUDAImage *frame, const CUDAImage *previous,
                                  double difference)
{
    double most = 0;

    for (int i = 0; i < CUT_NEIGHBOURS; i++)
        most = FFMAX(most, c->past[i]);
    memmove(c->past + 1, c->past, sizeof(c->past) - sizeof(*c->past));
    c->past[0] = difference;
    if (c->ratio && difference >= FFMAX(c->ratio * most, LEAST_DIFFERENCE)) {
        read_lattice(dev, c->before, previous);
        c->suspect        = difference;
        c->frames_to_wait = is_same_scene(dev, c, frame) ? 0 : CUT_NEIGHBOURS;
        return c->frames_to_wait ? CUT_SUSPECT : CUT_NONE;
    }
    if (c->frames_to_wait && (c->ratio * difference > c->suspect || is_same_scene(dev, c, frame)))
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
