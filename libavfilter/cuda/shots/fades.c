/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds fades through black or white.
 */

#include <math.h>

#include "libavutil/common.h"

#include "shots/gradual.h"

#define DEEPEST_LEVEL 30                     ///< a fade of few frames may miss black by this much
#define DEPTH         0.25                   ///< but by no more than this share of its brighter end,
#define OTHER_DEPTH   0.5                    ///< and this share of the other
#define LEAST_RISE    4                      ///< code values from there to either end
#define LEVEL_NOISE   1.5                    ///< by which a blank varies
#define LONGEST_HOLD  (3 * AV_TIME_BASE / 2) ///< after which the blank is a shot of its own
#define KNEE          0.3 ///< a ramp ends where its rise grows more slowly than this power of its length
#define LARGEST_STEP  0.7 ///< of the rise; a side with a larger one is a hard cut
#define PATIENCE      4   ///< pictures without progress that end a ramp

typedef struct Ramp {
    int64_t foot, top; ///< pictures
    double rise;
    int is_gradual;
} Ramp;

static double level_of(const Strip *s, int64_t n, int white)
{
    return ff_cuda_strip_at(s, n)->level[white];
}

static int is_there(const Strip *s, int64_t n)
{
    return n >= ff_cuda_strip_oldest(s) && n < s->count;
}

static Ramp climb(const Strip *s, int64_t bottom, int way, int white)
{
    const double base = level_of(s, bottom, white);
    double best = 0, step = 0;
    Ramp ramp = {bottom};

    while (is_there(s, ramp.foot + way) && level_of(s, ramp.foot + way, white) <= base + LEVEL_NOISE)
        ramp.foot += way;
    ramp.top = ramp.foot;
    for (int64_t n = ramp.foot + way;
         is_there(s, n) && llabs(n - ramp.top) <= PATIENCE && ff_cuda_strip_span(s, ramp.foot, n) <= LONGEST_TRANSITION;
         n += way) {
        const double rise = level_of(s, n, white) - base, merit = rise / pow(llabs(n - ramp.foot), KNEE);

        step = fmax(step, level_of(s, n, white) - level_of(s, n - way, white));
        if (merit > best) {
            best = merit;
            ramp = (Ramp){ramp.foot, n, rise, step < LARGEST_STEP * rise};
        }
    }
    return ramp;
}

Gradual ff_cuda_find_fade(const Strip *s, int through_white)
{
    int64_t bottom = s->count - 1;
    double base;
    Ramp down, up;

    // Back to the last picture that is near blank, and on to the deepest.
    while (is_there(s, bottom - 1) && s->count - bottom < STRIP_REACH &&
           (level_of(s, bottom, through_white) > DEEPEST_LEVEL ||
            level_of(s, bottom - 1, through_white) < level_of(s, bottom, through_white) + LEVEL_NOISE))
        bottom--;
    for (int64_t n = bottom; n < s->count; n++)
        if (level_of(s, n, through_white) < level_of(s, bottom, through_white))
            bottom = n;
    if ((base = level_of(s, bottom, through_white)) > DEEPEST_LEVEL)
        return (Gradual){KIND_NONE};
    down = climb(s, bottom, -1, through_white);
    up   = climb(s, bottom, 1, through_white);
    if (ff_cuda_strip_span(s, down.foot, up.foot) > LONGEST_HOLD) {
        // The ways into a blank shot and out of it are a fade each.
        if (base > BLANK_LEVEL)
            return (Gradual){KIND_NONE};
        if (up.rise < LEAST_RISE)
            up = (Ramp){.top = down.foot, .rise = down.rise};
        else
            down = (Ramp){.top = up.foot, .rise = up.rise};
    }
    if (!(down.is_gradual || up.is_gradual) || base > DEPTH * (base + fmax(down.rise, up.rise)) ||
        base > OTHER_DEPTH * (base + fmin(down.rise, up.rise)) || fmin(down.rise, up.rise) < LEAST_RISE)
        return (Gradual){KIND_NONE};
    return (Gradual){KIND_FADE, down.top, up.top, up.top - down.top};
}
