/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells a wipe with a straight edge from motion. Soft wipes of other shapes pass for dissolves.
 */

#include <math.h>

#include "libavutil/common.h"

#include "shots/gradual.h"

#define LINE_NOISE     (2 * THUMBNAIL_SIDE) ///< the change of a line in a still picture
#define LEAST_CONTRAST 0.5                  ///< of the change at the edge with that before and after it, from -1 to 1

static double change_of(const Strip *s, int axis, int line, int64_t from, int64_t to)
{
    return ff_cuda_strip_at(s, to)->line_change[axis][line] - ff_cuda_strip_at(s, from)->line_change[axis][line];
}

/// How much each line stands out at the moment when a straight edge of even speed would cross it.
static double contrast_of(const Strip *s, int64_t first, int steps, int axis, int backwards)
{
    double sum = 0;

    for (int i = 0; i < THUMBNAIL_SIDE; i++) {
        const int line     = backwards ? THUMBNAIL_SIDE - 1 - i : i;
        const int64_t from = first + i * steps / THUMBNAIL_SIDE;
        const int64_t to   = first + ((i + 1) * steps + THUMBNAIL_SIDE - 1) / THUMBNAIL_SIDE;
        const double edge  = change_of(s, axis, line, from, to);
        const double usual =
            (change_of(s, axis, line, from - WIPE_MARGIN, from) + change_of(s, axis, line, to, to + WIPE_MARGIN)) *
            (to - from) / (2 * WIPE_MARGIN);

        sum += (edge - usual) / (edge + usual + LINE_NOISE);
    }
    return sum / THUMBNAIL_SIDE;
}

Gradual ff_cuda_judge_wipe(const Strip *s, int64_t first, int64_t last)
{
    double best = 0;

    for (int way = 0; way < 4 && first >= WIPE_MARGIN; way++)
        best = fmax(best, contrast_of(s, first, last - first, way / 2, way % 2));
    return (Gradual){best >= LEAST_CONTRAST ? KIND_WIPE : KIND_NONE, first, last, best};
}
